//! Finds the files that a program imports.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::file;
use crate::Import;

/// Finds a program's imports as the command does, for [`Template::with_imports`](crate::Template::with_imports).
/// `program` is the path of its file; without one, paths start from the current folder.
pub fn find_imports(
    program: Option<&str>,
) -> impl FnMut(Option<&str>, &str) -> Result<Import, String> {
    // A file keeps the name by which it was first reached.
    let mut names = HashMap::<PathBuf, String>::new();
    names.extend(program.and_then(|name| Some((fs::canonicalize(name).ok()?, name.to_owned()))));
    move |importer, written| {
        let folder = importer.and_then(|name| Path::new(name).parent()).unwrap_or(Path::new(""));
        let path = folder.join(written);
        // A pipe or a device might never end.
        let real = fs::canonicalize(&path).ok().filter(|real| real.is_file());
        let real = real.ok_or_else(|| no_such_file(&path, importer))?;
        let opened = File::open(&real).map_err(|error| file::unreadable(&path, &error))?;
        let text = file::program_text(opened, &path)?;
        let name = names.entry(real).or_insert_with(|| path.display().to_string());
        Ok(Import { name: name.clone(), text })
    }
}

fn no_such_file(path: &Path, importer: Option<&str>) -> String {
    let with_extension = path.with_extension("dice");
    let advice = if with_extension.is_file() {
        "end its name with `.dice`"
    } else if importer.is_some() {
        "the path starts from the folder of the file that imports it"
    } else {
        "the path starts from the current folder"
    };
    format!("there is no file {}; {advice}", path.display())
}
