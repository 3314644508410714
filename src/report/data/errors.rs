//! Errors and hints as data.

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Error;
use crate::base::hint::{self, Change};

#[derive(Default, Serialize, TS)]
pub struct Problem {
    pub message: String,
    help: Vec<String>,
    rewrites: Vec<Rewrite>,
    hints: Vec<Hint>,
    note: Option<String>,
    setting: Option<String>,
    range: Option<Range>,
    /// The fault is in this field of the page, and not in the program.
    pub field: Option<&'static str>,
}

/// In UTF-16, as JavaScript counts.
#[derive(Serialize, TS)]
pub struct Range {
    from: usize,
    to: usize,
}

#[derive(Serialize, TS)]
pub struct Rewrite {
    label: String,
    range: Range,
    replacement: String,
}

#[derive(Serialize, TS)]
pub struct Hint {
    purpose: String,
    changes: Vec<Change>,
    /// All of it, as a sentence.
    words: String,
}

impl Problem {
    pub fn plain(message: &str) -> Self {
        Self { message: message.to_owned(), ..Self::default() }
    }

    /// `text` is what the error's ranges point into.
    pub fn in_text(error: &Error, text: &str) -> Self {
        let units = |end: usize| Some(text.get(..end)?.encode_utf16().count());
        let range = |bytes: std::ops::Range<usize>| {
            Some(Range { from: units(bytes.start)?, to: units(bytes.end)? })
        };
        let rewrite = |it: &hint::Rewrite| {
            let (label, replacement) = (it.label.clone(), it.replacement.clone());
            Some(Rewrite { label, range: range(it.range())?, replacement })
        };
        // Hints and rewrites become buttons, so their lines of help would say it twice.
        let has_button = |line: &String| {
            error.hints().any(|hint| line.starts_with(hint.purpose()))
                || error.rewrites().any(|rewrite| line.starts_with(rewrite.label()))
        };
        let message = match error.import().zip(error.position()) {
            Some((name, (line, _))) => format!("in {name}, line {line}: {}", error.message()),
            None => error.message().to_owned(),
        };
        Self {
            help: error.help().iter().filter(|line| !has_button(line)).cloned().collect(),
            note: error.note().map(str::to_owned),
            setting: error.setting().map(str::to_owned),
            range: error.range().and_then(range),
            rewrites: error.rewrites().filter_map(rewrite).collect(),
            hints: error.hints().map(Hint::from).collect(),
            ..Self::plain(&message)
        }
    }
}

impl From<&hint::Hint> for Hint {
    fn from(hint: &hint::Hint) -> Self {
        Self {
            purpose: hint.purpose().to_owned(),
            changes: hint.changes().to_vec(),
            words: hint.to_string(),
        }
    }
}
