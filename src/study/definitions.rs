//! `def`s that are kept from one text to the next, as at a prompt.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::error::Error;
use crate::lang::source::Sources;
use crate::lang::syntax::ast::{Def, Statement};
use crate::program::template::{Parsed, Template};

/// In order: each sees only the ones before it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    defs: Vec<Arc<Def>>,
    /// The texts that they were written in.
    sources: Sources,
}

impl Definitions {
    pub fn has(&self, name: &str) -> bool {
        self.defs.iter().any(|def| self.sources.text(def.name) == name)
    }

    /// Parses the next text, on its own.
    pub fn parse(&self, text: &str) -> Result<Template, Error> {
        Template::read(self.sources.as_earlier(), None, text, 1.0)
    }

    /// These and the `def`s of a text from [`parse`](Self::parse). A new version of a `def` takes
    /// the old one's place, so that the `def`s which use it still see it.
    pub fn with(&self, entry: &Template) -> Self {
        let sources = entry.sources.clone();
        let mut defs = self.defs.clone();
        for new in entry.defs() {
            match defs.iter_mut().find(|old| sources.text(old.name) == sources.text(new.name)) {
                Some(old) => *old = Arc::clone(new),
                None => defs.push(Arc::clone(new)),
            }
        }
        Self { defs, sources }
    }

    /// Puts each `def` after the ones that it uses. The checker refuses those that form a circle.
    pub fn put_in_order(&mut self) {
        let mut waiting = std::mem::take(&mut self.defs);
        while !waiting.is_empty() {
            let names: FxHashSet<&str> =
                waiting.iter().map(|def| self.sources.text(def.name)).collect();
            let (ready, blocked): (Vec<_>, Vec<_>) = waiting
                .into_iter()
                .partition(|def| !self.names_used_by(def).any(|name| names.contains(name)));
            if ready.is_empty() {
                self.defs.extend(blocked);
                return;
            }
            self.defs.extend(ready);
            waiting = blocked;
        }
    }

    fn names_used_by<'a>(&'a self, def: &'a Def) -> impl Iterator<Item = &'a str> {
        let is_parameter =
            |name| def.parameters.iter().any(|own| self.sources.text(own.name) == name);
        let names = def.footprint.mentions.iter().map(|&span| self.sources.text(span));
        names.filter(move |name| !is_parameter(*name))
    }

    /// A program that holds them all, to check them with.
    pub fn as_program(&self) -> Result<Template, Error> {
        let mut program = Template::read(self.sources.clone(), None, "0", 1.0)?;
        if let Parsed::Astragal(script) = &mut program.parsed {
            script.body.statements.splice(..0, self.defs.iter().cloned().map(Statement::Def));
        }
        Ok(program)
    }

    /// The entry that these were made [`with`](Self::with), after the `def`s that it needs.
    pub fn supply(&self, mut entry: Template) -> Template {
        let Parsed::Astragal(script) = &mut entry.parsed else { return entry };
        let mentions = &script.footprint.mentions;
        let mut wanted: FxHashSet<&str> =
            mentions.iter().map(|&span| self.sources.text(span)).collect();
        let mut needed = Vec::new();
        for def in self.defs.iter().rev() {
            if wanted.contains(self.sources.text(def.name)) {
                wanted.extend(self.names_used_by(def));
                needed.push(Statement::Def(Arc::clone(def)));
            }
        }
        let statements = &mut script.body.statements;
        statements.retain(|statement| !matches!(statement, Statement::Def(_)));
        statements.splice(..0, needed.into_iter().rev());
        entry
    }
}
