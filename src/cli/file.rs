//! Opens input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::failure::{Failure, Outcome};

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> Outcome<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    match File::open(path) {
        Ok(_) if path.is_dir() => {
            Err(Failure::input(format!("{} is a folder, not a file", path.display())))
        }
        Ok(file) => Ok(Box::new(file)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(Failure::input(format!("there is no file {}", path.display()))
                .help("check its name and its folder"))
        }
        Err(error) => {
            Err(Failure::input(format!("cannot read the file {}: {error}", path.display())))
        }
    }
}
