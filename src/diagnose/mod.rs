//! Advice that has been tried out: the rewrites of an error, and notes on pasted rolls.
//!
//! `pasted` knows how other dice tools read a roll. The parser and the checker only propose edits. Here each is made and compiled, and the faults
//! that remain are mended in the same spirit, so that what the user sees works in one step.

mod anydice;
mod edit;
mod notes;
pub(crate) mod pasted;
mod search;
mod trial;

pub(crate) use anydice::difference as anydice_difference;
pub(crate) use notes::notes;

use std::sync::Arc;

use crate::base::error::Error;
use crate::base::fault::Fault;
use crate::base::hint::Rewrite;
use crate::lang::source::{Origin, Source, Sources};
use crate::lang::syntax::ast::Def;
use edit::Edit;
use pasted::Message;
use search::Search;
use trial::Trials;

/// A mended line is shown whole up to this many bytes.
const MAX_SHOWN: usize = 300;

/// The error for a fault in `program` or in one of its settings, with the rewrites that work.
pub(crate) fn explain(
    sources: &Sources,
    fault: &Fault,
    program: &Source,
    settings: &[(&str, &str)],
    imported: &[Arc<Def>],
    most_nodes: u64,
) -> Error {
    let trials = Trials::new(settings, most_nodes).with_imported(imported, sources);
    let source = fault.span().map_or(program, |span| sources.source_of(span));
    let trials = match &source.origin {
        Origin::Program(_) => trials,
        Origin::Setting(name) => trials.of_setting(name, program.text()),
        Origin::Earlier | Origin::Imported(_) | Origin::Rule(_) => return sources.explain(fault),
    };
    let Search { mended, partial, .. } = Search::run(trials, source, fault);
    let mut error = sources.bare_error(fault);
    for mend in &mended {
        let edit = Edit::between(source.text(), &mend.text);
        let label = mend.label();
        error = error.with_help(format!("{label}: {}", shown(source.text(), &mend.text, &edit)));
        let range = source.typed_range(edit.range);
        error = error.with_rewrite(Rewrite { label, range, replacement: edit.replacement });
    }
    if mended.is_empty() {
        for (label, edit) in &partial {
            let replacement = edit.replacement.trim();
            let help = format!("{label}, write `{replacement}`; more may need mending after that");
            error = error.with_help(help);
        }
    }
    let is_unmended = mended.is_empty() && partial.is_empty();
    for remark in Message::new(source.text()).iter().flat_map(notes::unwritable_readings) {
        error = error.with_help(remark);
    }
    fault.add_help(error, is_unmended)
}

/// The first line that an edit changes, which for most rolls is the whole program.
fn shown(old: &str, new: &str, edit: &Edit) -> String {
    let mut old_lines = old.lines();
    let mut changed = new.lines().filter(|&line| old_lines.next() != Some(line));
    let mut line = changed.next().unwrap_or_default().trim();
    if line.len() > MAX_SHOWN {
        line = edit.replacement.trim().lines().next().unwrap_or_default();
    }
    let more = if edit.replacement.trim().contains('\n') { ", with more edits below" } else { "" };
    format!("`{line}`{more}")
}
