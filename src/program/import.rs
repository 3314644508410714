//! Puts the `def`s of other files in the place of `import`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::fault::{Fault, Result, Span};
use crate::lang::source::{Origin, Sources};
use crate::lang::syntax::ast::{Def, Statement};
use crate::lang::syntax::parser;

const MOST_IMPORTS: usize = 1000;
const MOST_DEPTH: usize = 100;

/// A file that is imported, as [`Template::with_imports`](crate::Template::with_imports) is given it.
#[derive(Clone, Debug)]
pub struct Import {
    /// What errors call it. One file must always have one name, however its path is written.
    pub name: String,
    /// All that it holds.
    pub text: String,
}

/// From the name of the file that imports, and the path that it gives, to the file or a reason.
pub(super) type Find<'a> = dyn FnMut(Option<&str>, &str) -> Result<Import, String> + 'a;

pub(super) struct Importer<'a> {
    sources: &'a mut Sources,
    find: &'a mut Find<'a>,
    /// The bytes of text that may still be added.
    room: usize,
    /// The files that are being read, the innermost last.
    open: Vec<String>,
    done: FxHashSet<String>,
    imports: usize,
}

impl<'a> Importer<'a> {
    pub fn new(sources: &'a mut Sources, find: &'a mut Find<'a>, room: usize) -> Self {
        Self { sources, find, room, open: Vec::new(), done: FxHashSet::default(), imports: 0 }
    }

    /// The statements of the file with this name, with its imports resolved.
    pub fn resolve(
        &mut self,
        name: Option<&str>,
        statements: Vec<Statement>,
    ) -> Result<Vec<Statement>> {
        self.open.extend(name.map(str::to_owned));
        let mut resolved = Vec::new();
        for statement in statements {
            match statement {
                Statement::Import { path, .. } => {
                    resolved.extend(self.defs_of(name, path)?.into_iter().map(Statement::Def));
                }
                other => resolved.push(other),
            }
        }
        self.open.pop();
        Ok(resolved)
    }

    fn defs_of(&mut self, importer: Option<&str>, path: Span) -> Result<Vec<Arc<Def>>> {
        self.imports += 1;
        if self.imports > MOST_IMPORTS || self.open.len() > MOST_DEPTH {
            let fault = Fault::limit("a program can have 1,000 imports, at most 100 files deep");
            return Err(fault.at(path).help("put the `def`s into fewer files"));
        }
        let written = self.sources.text(path).trim_matches('"');
        let Import { name, text } =
            (self.find)(importer, written).map_err(|reason| Fault::name(path, reason))?;
        if let Some(first) = self.open.iter().position(|open| *open == name) {
            let circle = self.open[first..].join(" → ");
            return Err(Fault::invalid(
                path,
                format!("these imports go in a circle: {circle} → {name}"),
            )
            .help("move the `def`s that they share to a file of their own, and import that"));
        }
        if !self.done.insert(name.clone()) {
            return Ok(Vec::new());
        }
        self.room = self.room.checked_sub(text.len()).ok_or_else(|| {
            Fault::limit("with what it imports, the program is past the limit on its text")
                .at(path)
                .help("shorten what repeats with `def`, `of` or a loop")
        })?;
        let script = parser::parse(self.sources.add(Origin::Imported(name.clone()), &text))?;
        let statements = self.resolve(Some(&name), script.body.statements)?;
        let def = |statement| if let Statement::Def(def) = statement { Some(def) } else { None };
        Ok(statements.into_iter().filter_map(def).collect())
    }
}
