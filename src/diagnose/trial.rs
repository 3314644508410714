//! Compiles mended texts, within one allowance of work.

use std::sync::Arc;

use crate::base::fault::{Fault, Result};
use crate::lang::check::{self, Input, Setting};
use crate::lang::source::{Origin, Source, Sources};
use crate::lang::syntax::ast::{Def, Script, Statement};
use crate::lang::syntax::parser;

/// The work that one error may spend on trials, in bytes parsed and nodes checked.
const ALLOWANCE: u64 = 4_000_000;
/// What even the shortest trial counts as, so that there are at most a few hundred.
const LEAST_COST: u64 = 10_000;
/// It passes for a number and for a pool.
const STAND_IN: &str = "d6";

pub(super) enum Verdict {
    /// It compiles, if these names are set.
    Valid { open_names: Vec<String> },
    /// It has this fault, whose spans are in this text.
    Faulty(Fault, Source),
    /// The allowance is spent, or the fault is in another text.
    Unknown,
}

pub(super) struct Trials<'a> {
    /// If the text under trial is a setting's, its name and the program.
    setting: Option<(&'a str, &'a str)>,
    settings: &'a [(&'a str, &'a str)],
    /// The `def`s that stand for the imports, and the texts that they are in.
    imported: &'a [Arc<Def>],
    earlier: Sources,
    most_nodes: u64,
    allowance: u64,
}

impl<'a> Trials<'a> {
    pub fn new(settings: &'a [(&'a str, &'a str)], most_nodes: u64) -> Self {
        let earlier = Sources::default();
        Self { setting: None, settings, imported: &[], earlier, most_nodes, allowance: ALLOWANCE }
    }

    pub fn with_imported(self, imported: &'a [Arc<Def>], sources: &Sources) -> Self {
        let earlier = if imported.is_empty() { Sources::default() } else { sources.as_earlier() };
        Self { imported, earlier, ..self }
    }

    pub fn of_setting(self, name: &'a str, program: &'a str) -> Self {
        Self { setting: Some((name, program)), ..self }
    }

    /// A name that the text leaves open is no fault: a setting or an earlier entry may supply it.
    pub fn run(&mut self, text: &str) -> Verdict {
        let mut open_names: Vec<String> = Vec::new();
        loop {
            let mut sources = self.earlier.clone();
            let fault = match self.compile(text, &open_names, &mut sources) {
                Ok(true) => return Verdict::Valid { open_names },
                Ok(false) => return Verdict::Unknown,
                Err(fault) => fault,
            };
            if let Some(name) = fault.name_to_set()
                && !open_names.iter().any(|open| open == name)
            {
                open_names.push(name.to_owned());
                continue;
            }
            let Some(source) = fault.span().map(|span| sources.source_of(span)) else {
                return Verdict::Unknown;
            };
            let is_in_text = match (&source.origin, self.setting) {
                (Origin::Setting(name), Some((tried, _))) => name == tried,
                (Origin::Program(_), None) => true,
                _ => false,
            };
            return if is_in_text {
                Verdict::Faulty(fault, source.clone())
            } else {
                Verdict::Unknown
            };
        }
    }

    /// Gives false if that would take more than the allowance.
    fn compile(
        &mut self,
        text: &str,
        open_names: &[String],
        sources: &mut Sources,
    ) -> Result<bool> {
        let program = self.setting.map_or(text, |(_, program)| program);
        let mut settings = self.settings.to_vec();
        for (name, value) in &mut settings {
            if self.setting.is_some_and(|(tried, _)| tried == *name) {
                *value = text;
            }
        }
        settings.extend(open_names.iter().map(|name| (name.as_str(), STAND_IN)));
        let bytes = program.len() + settings.iter().map(|(_, value)| value.len()).sum::<usize>();
        if !self.spend(LEAST_COST.max(bytes as u64)) {
            return Ok(false);
        }
        let mut script = parser::parse(sources.add(Origin::Program(None), program))?;
        let statements = &mut script.body.statements;
        statements.retain(|statement| !matches!(statement, Statement::Import { .. }));
        statements.splice(..0, self.imported.iter().cloned().map(Statement::Def));
        if has_only_defs(&script) {
            // That is a whole entry at a prompt.
            let output = parser::parse(sources.add(Origin::Earlier, "0"))?;
            script.body.statements.extend(output.body.statements);
        }
        let mut parsed = Vec::new();
        for (name, value) in settings {
            let script = parser::parse(sources.add(Origin::Setting(name.to_owned()), value))?;
            parsed.push(Setting { name, script });
        }
        let input = Input {
            script: &script,
            settings: &parsed,
            rules: &[],
            sources,
            most_nodes: self.most_nodes,
        };
        if !self.spend(check::expanded_size(input)?) {
            return Ok(false);
        }
        check::check(input).map(|_| true)
    }

    fn spend(&mut self, cost: u64) -> bool {
        let can_afford = cost <= self.allowance;
        self.allowance = self.allowance.saturating_sub(cost);
        can_afford
    }
}

fn has_only_defs(script: &Script) -> bool {
    let statements = &script.body.statements;
    !statements.is_empty() && statements.iter().all(|each| matches!(each, Statement::Def(_)))
}
