//! Errors and hints as data.

use std::ops::Range;

use serde_json::{Value as Json, json};

use crate::base::error::Error;
use crate::base::hint::{Change, Dialect, Hint, Rewrite};

/// `text` is what the error's ranges point into. They are given in UTF-16, as JavaScript counts.
pub fn error(error: &Error, text: &str) -> Json {
    let range = |bytes: Range<usize>| {
        let units = |end: usize| Some(text.get(..end)?.encode_utf16().count());
        Some(json!({"from": units(bytes.start)?, "to": units(bytes.end)?}))
    };
    let rewrite = |rewrite: &Rewrite| {
        Some(json!({
            "label": rewrite.label(),
            "range": range(rewrite.range())?,
            "replacement": rewrite.replacement(),
        }))
    };
    // Hints and rewrites become buttons, so their lines of help would say it twice.
    let has_button = |line: &String| {
        error.hints().any(|hint| line.starts_with(hint.purpose()))
            || error.rewrites().any(|rewrite| line.starts_with(rewrite.label()))
    };
    json!({
        "message": error.message(),
        "help": error.help().iter().filter(|line| !has_button(line)).collect::<Vec<_>>(),
        "note": error.note(),
        "setting": error.setting(),
        "range": error.range().and_then(range),
        "rewrites": error.rewrites().filter_map(rewrite).collect::<Vec<_>>(),
        "hints": error.hints().map(hint).collect::<Vec<_>>(),
    })
}

pub fn hint(hint: &Hint) -> Json {
    json!({"purpose": hint.purpose(), "changes": hint.changes().iter().map(change).collect::<Vec<_>>()})
}

fn change(change: &Change) -> Json {
    let mut data = match change {
        Change::Budget(scale) => json!({"kind": "budget", "value": scale}),
        Change::Tail(tail) => json!({"kind": "tail", "value": tail}),
        Change::Simulate => json!({"kind": "simulate"}),
        Change::Solve => json!({"kind": "solve"}),
        Change::Set { name, value } => json!({"kind": "set", "name": name, "value": value}),
        Change::At { name, value } => json!({"kind": "at", "name": name, "value": value}),
        Change::Dialect(dialect) => {
            json!({"kind": "dialect", "isAnyDice": *dialect == Dialect::AnyDice})
        }
        Change::AllRows => json!({"kind": "allRows"}),
        Change::Die(die) => json!({"kind": "die", "value": die}),
        Change::Column(name) => json!({"kind": "column", "value": name}),
        Change::By(name) => json!({"kind": "by", "value": name}),
        Change::ReadAsRolls => json!({"kind": "layout", "value": "rolls"}),
        Change::ReadAsColumns => json!({"kind": "layout", "value": "columns"}),
        Change::ReadAsTally => json!({"kind": "layout", "value": "tally"}),
        Change::SkipInvalid => json!({"kind": "skipInvalid"}),
        Change::Sheet(name) => json!({"kind": "sheet", "value": name}),
        Change::Pooled => json!({"kind": "pooled"}),
    };
    data["words"] = change.to_string().into();
    data
}
