//! Opens input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::failure::{Failure, Outcome};

/// More than the largest program takes in any encoding.
const MAX_FILE_BYTES: u64 = 34 << 20;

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
        Err(error) => Err(Failure::input(unreadable(path, &error))),
    }
}

/// The text of a program in a file, or on standard input for `-`.
pub fn read_text(path: &Path) -> Outcome<String> {
    program_text(open(path)?, path).map_err(Failure::input)
}

/// The text of a program in a file that is open, in whatever encoding it was saved.
///
/// # Errors
///
/// If the file cannot be read or is no text. The reason names it by `path`.
pub fn program_text(file: impl Read, path: &Path) -> Result<String, String> {
    let read = crate::decode_text(file.take(MAX_FILE_BYTES)).and_then(io::read_to_string);
    let text = read.map_err(|error| unreadable(path, &error))?;
    if text.contains('\0') {
        let name = path.display();
        return Err(format!("{name} is not a text file; save the program as plain text, in UTF-8"));
    }
    Ok(text)
}

pub fn unreadable(path: &Path, error: &io::Error) -> String {
    format!("cannot read the file {}: {error}", path.display())
}
