//! Where programs come from: a text, a file with its imports, or the bundled games.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;

use astragal::{Dialect, Import, Template, cli};
use pyo3::prelude::*;

use crate::error::{Error, raise, unreadable};
use crate::work::with_stack;

/// From the name of a file and a path that it imports, to the name and the text of what that is.
/// A program keeps these, so that it needs no file when it is unpickled.
type Imports = HashMap<(Option<String>, String), (String, String)>;

#[derive(FromPyObject)]
pub struct Source {
    text: String,
    pub name: Option<String>,
    is_anydice: bool,
    imports: Imports,
}

impl Source {
    pub fn parse(&self) -> Result<Template, astragal::Error> {
        let dialect = if self.is_anydice { Dialect::AnyDice } else { Dialect::Astragal };
        let template = Template::parse_in(dialect, self.name.as_deref(), &self.text)?;
        template.with_imports(|importer, path| {
            match self.imports.get(&(importer.map(str::to_owned), path.to_owned())) {
                Some((name, text)) => Ok(Import { name: name.clone(), text: text.clone() }),
                None => Err("a text reads no file; save it, and use `Program.load`".to_owned()),
            }
        })
    }
}

/// The text of a file, and of all that it imports.
#[pyfunction]
pub fn read_program(py: Python<'_>, name: &str, is_anydice: bool) -> PyResult<(String, Imports)> {
    let path = PathBuf::from(name);
    py.detach(|| {
        let file = File::open(&path).map_err(|error| unreadable(&path, &error))?;
        let text = cli::program_text(file, &path).map_err(Error::new_err)?;
        let mut imports = Imports::new();
        if !is_anydice {
            let mut find = cli::find_imports(Some(name));
            let keep = |importer: Option<&str>, written: &str| {
                let found = find(importer, written)?;
                let key = (importer.map(str::to_owned), written.to_owned());
                imports.insert(key, (found.name.clone(), found.text.clone()));
                Ok(found)
            };
            with_stack(|| Template::parse_named(name, &text)?.with_imports(keep)).map_err(raise)?;
        }
        Ok((text, imports))
    })
}

/// Whether a valid program can stand in brackets within another, on one line.
#[pyfunction]
pub fn is_expression(text: &str) -> bool {
    !text.contains(['\n', '\r', '#'])
        && with_stack(|| Template::parse(&format!("1 + ({text})")).is_ok())
}

/// The name and the source of each bundled game.
#[pyfunction]
pub fn games() -> Vec<(&'static str, &'static str)> {
    astragal::games::all().iter().map(|game| (game.name(), game.source())).collect()
}
