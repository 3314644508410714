//! Writes a file whole or not at all, and never over something that should be kept.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::failure::{Failure, Outcome};
use super::signals;

/// Links beyond this many are taken to go round in a circle.
const MOST_LINKS: usize = 40;

/// A file that takes its name only when it is [finished](Self::finish).
pub struct NewFile {
    pub out: Box<dyn Write + Send>,
    path: PathBuf,
    /// `None` for a stream, which is written in place.
    draft: Option<TempPath>,
}

impl NewFile {
    pub fn create(path: &Path) -> Outcome<Self> {
        Self::try_create(path).map_err(|error| {
            let error = error.to_string();
            let cause = error.split(" (os error").next().unwrap_or_default();
            Failure::input(format!("cannot write the file {}: {cause}", path.display()))
                .help("choose a file name in a folder that exists, and that you may write to")
        })
    }

    fn try_create(path: &Path) -> io::Result<Self> {
        let stream = |out| Ok(Self { out, path: path.to_owned(), draft: None });
        if is_dash(path) || is_open_as(path, Handle::stdout) {
            return stream(Box::new(io::stdout()));
        }
        if is_open_as(path, Handle::stderr) {
            return stream(Box::new(io::stderr()));
        }
        let target = behind_links(path)?;
        if is_stream(&target) {
            return stream(Box::new(File::options().append(true).open(path)?));
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("that is the name of a folder"));
        }

        let path = target;
        let existing = fs::metadata(&path).ok().map(|existing| existing.permissions());
        if let Some(permissions) = &existing {
            // Renaming would get round both of these.
            if permissions.readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            File::options().append(true).open(&path)?;
        }
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        let mut drafts = signals::drafts();
        let create = |draft: &Path| File::create_new(draft);
        let (file, draft) =
            tempfile::Builder::new().prefix(".astragal-").make_in(folder, create)?.into_parts();
        drafts.push(draft.to_path_buf());
        if let Some(permissions) = existing {
            file.set_permissions(permissions)?;
        }
        Ok(Self { out: Box::new(file), path, draft: Some(draft) })
    }

    /// Fails now if the file could not be written later, or is one of the command's `inputs`.
    pub fn probe(path: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Outcome {
        let Some(path) = path.filter(|path| !is_dash(path)) else { return Ok(()) };
        let is_input = |input: &Path| {
            if is_dash(input) { is_open_as(path, Handle::stdin) } else { is_same(path, input) }
        };
        if inputs.iter().any(|input| is_input(input.as_ref())) {
            let message =
                format!("{} is being read, and writing to it would destroy it", path.display());
            return Err(Failure::input(message).help("choose another name for the new file"));
        }
        // Opening a pipe twice would end it for its reader.
        if behind_links(path).is_ok_and(|target| is_stream(&target)) && !path.is_dir() {
            return Ok(());
        }
        Self::create(path).map(drop)
    }

    /// Puts the file in place, if writing it went well.
    pub fn finish(self, written: io::Result<()>) -> Outcome {
        let Self { mut out, path, draft } = self;
        let mut placed = written.and_then(|()| out.flush());
        drop(out);
        if let (Ok(()), Some(draft)) = (&placed, draft) {
            placed = draft.persist(&path).map_err(io::Error::from);
        }
        placed.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => error.into(),
            _ => Failure::other(format!("cannot write the file {}: {error}", path.display())),
        })
    }

    pub fn save(path: &Path, content: &str) -> Outcome {
        let mut new = Self::create(path)?;
        let written = new.out.write_all(content.as_bytes());
        new.finish(written)
    }
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether two paths name one ordinary file, which need not exist yet.
pub fn is_same(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    !a.exists() && behind_links(a).is_ok_and(|a| behind_links(b).is_ok_and(|b| a == b))
}

/// Whether the shell has connected this standard stream to the file.
fn is_open_as(path: &Path, stream: fn() -> io::Result<Handle>) -> bool {
    path.is_file()
        && Handle::from_path(path).is_ok_and(|file| stream().is_ok_and(|own| own == file))
}

/// A device, a pipe, or a file that the shell has opened.
fn is_stream(path: &Path) -> bool {
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    is_descriptor || path.exists() && !path.is_file()
}

/// Where a path leads, even if nothing is there yet. A link stays, and its target changes.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if is_stream(&path) {
            return Ok(path);
        }
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its links go round in a circle"))
}
