//! Opens input, and writes files whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Outcome};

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

/// A file that takes its name only when it is [finished](Self::finish).
pub struct NewFile {
    pub file: File,
    path: PathBuf,
    /// `None` for a device or a pipe, which must not be replaced.
    draft: Option<TempPath>,
}

impl NewFile {
    pub fn create(path: &Path) -> Outcome<Self> {
        Self::try_create(path).map_err(|error| {
            let failure = Failure::input(format!(
                "cannot write the file {}: {}",
                path.display(),
                error.to_string().split(" (os error").next().unwrap_or_default()
            ));
            failure.help("choose a file name in a folder that exists, and that you may write to")
        })
    }

    fn try_create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self { file: File::create(path)?, path: path.to_owned(), draft: None });
        }
        // Follow a link, so that the link stays and its target changes.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        let create = |draft: &Path| File::create_new(draft);
        let (file, draft) =
            tempfile::Builder::new().prefix(".astragal-").make_in(folder, create)?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, path, draft: Some(draft) })
    }

    /// Fails now if the file could not be written later.
    pub fn probe(path: Option<&Path>) -> Outcome {
        let is_special = |path: &&Path| path.exists() && !path.is_file() && !path.is_dir();
        path.filter(|path| !is_special(path)).map_or(Ok(()), |path| Self::create(path).map(drop))
    }

    /// Puts the file in place, if writing it went well.
    pub fn finish(self, written: io::Result<()>) -> Outcome {
        let Self { file, path, draft } = self;
        drop(file);
        let placed = written.and_then(|()| draft.map_or(Ok(()), |draft| Ok(draft.persist(&path)?)));
        placed.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => error.into(),
            _ => Failure::other(format!("cannot write the file {}: {error}", path.display())),
        })
    }

    pub fn save(path: &Path, content: &str) -> Outcome {
        let mut new = Self::create(path)?;
        let written = new.file.write_all(content.as_bytes());
        new.finish(written)
    }
}
