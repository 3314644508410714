//! The library's hints, worded as calls and keyword arguments.

use astragal::{Change, Dialect, Hint};
use clap::ValueEnum;
use indexmap::IndexMap;

/// What a budget of 1 allows one play.
pub const USUAL_STEPS: f64 = 1e7;

pub fn word(hint: &Hint) -> String {
    let advice = match hint.changes() {
        [Change::Simulate] => "call `.stats(n)`".to_owned(),
        [Change::Solve] => "call `.odds()`".to_owned(),
        [Change::Tail(tail)] => format!("call `.odds(tail={tail:e})`"),
        [Change::AllRows] => "print `.report(all_rows=True)`".to_owned(),
        [Change::Dialect(Dialect::AnyDice)] => "use `Program.anydice(text)`".to_owned(),
        [Change::Dialect(Dialect::Astragal)] => "use `Program(text)`".to_owned(),
        changes => match (changes.first(), arguments(changes)) {
            (Some(Change::At { .. }), Some(all)) => format!("call `.advice({all})`"),
            (Some(Change::Set { .. }), Some(all)) => format!("pass `{all}` to `Program`"),
            (_, Some(all)) => format!("pass `{all}`"),
            (_, None) => return hint.to_string(),
        },
    };
    format!("{}, {advice}", hint.purpose())
}

/// A roll takes its budget as a number of steps.
pub fn word_for_roll(hint: &Hint) -> String {
    match hint.changes() {
        [Change::Budget(scale)] => {
            format!("{}, pass `limit={:.0}`", hint.purpose(), scale * USUAL_STEPS)
        }
        _ => word(hint),
    }
}

/// `a=1, b=[2, 3]`, where `b` is changed twice.
fn arguments(changes: &[Change]) -> Option<String> {
    let mut by_name = IndexMap::<&str, Vec<String>>::new();
    for change in changes {
        let (name, value) = argument(change)?;
        by_name.entry(name).or_default().push(value);
    }
    let mut written = Vec::new();
    for (name, values) in by_name {
        let value = match &values[..] {
            [only] => only.clone(),
            _ => format!("[{}]", values.join(", ")),
        };
        let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        written.push(match is_identifier {
            true => format!("{name}={value}"),
            false => format!("**{{{}: {value}}}", quoted(name)),
        });
    }
    Some(written.join(", "))
}

fn argument(change: &Change) -> Option<(&str, String)> {
    let or_open = |value: &Option<String>| value.as_deref().map_or("...".to_owned(), quoted);
    let is_number = |value: &str| value.parse::<i64>().is_ok();
    Some(match change {
        Change::Budget(scale) => ("budget", scale.to_string()),
        Change::Set { name, value } | Change::At { name, value } if is_number(value) => {
            (name, value.clone())
        }
        Change::Set { name, value } => (name, format!("Die({})", quoted(value))),
        Change::At { name, value } => (name, quoted(value)),
        Change::Die(die) => ("die", or_open(die)),
        Change::Column(name) => ("column", or_open(name)),
        Change::By(name) => ("by", or_open(name)),
        Change::Faces(name) => ("faces", or_open(name)),
        Change::Sides(name) => ("sides", quoted(name)),
        Change::Layout(layout) => ("layout", quoted(layout.to_possible_value()?.get_name())),
        Change::SkipRows(rows) => ("skip_rows", rows.to_string()),
        Change::LastRow(line) => ("last_row", line.to_string()),
        Change::Header(has) => ("header", if *has { "True" } else { "False" }.to_owned()),
        Change::SkipInvalid => ("skip_invalid", "True".to_owned()),
        Change::Sheet(name) => ("sheet", or_open(name)),
        Change::Pooled => ("pooled", "True".to_owned()),
        _ => return None,
    })
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
