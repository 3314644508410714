//! The library's hints, worded as flags and commands.

use clap::ValueEnum;

use crate::{Change, Dialect, Hint};

pub fn word(hint: &Hint) -> String {
    let advice = match hint.changes() {
        [Change::Simulate] => "use `astragal stats`".to_owned(),
        [Change::Solve] => "use `astragal odds`".to_owned(),
        [Change::Dialect(Dialect::AnyDice)] => "use `astragal odds --dialect anydice`".to_owned(),
        [Change::Dialect(Dialect::Astragal)] => "use `--dialect astragal`".to_owned(),
        changes => {
            let Some(flags) = changes.iter().map(flag).collect::<Option<Vec<_>>>() else {
                return hint.to_string();
            };
            // A setting may have to take the place of one that was given.
            let verb = if let [Change::Set { .. }] | [Change::At { .. }, ..] = changes {
                "use"
            } else {
                "add"
            };
            format!("{verb} `{}`", flags.join(" "))
        }
    };
    format!("{}, {advice}", hint.purpose())
}

fn flag(change: &Change) -> Option<String> {
    let or = |value: &Option<String>, stand_in: &str| quoted(value.as_deref().unwrap_or(stand_in));
    Some(match change {
        Change::Budget(scale) => format!("--budget {scale}"),
        Change::Tail(tail) => format!("--tail {tail:e}"),
        Change::Set { name, value } => format!("--set {}", quoted(&format!("{name}={value}"))),
        Change::At { name, value } => format!("--at {}", quoted(&format!("{name}={value}"))),
        Change::AllRows => "--all".to_owned(),
        Change::Die(die) => format!("--die {}", or(die, "DIE")),
        Change::Column(name) => format!("--column {}", or(name, "COLUMN")),
        Change::By(name) => format!("--by {}", or(name, "COLUMN")),
        Change::Faces(name) => format!("--faces {}", or(name, "COLUMN")),
        Change::Sides(name) => format!("--sides {}", quoted(name)),
        Change::Layout(layout) => format!("--layout {}", layout.to_possible_value()?.get_name()),
        Change::SkipRows(rows) => format!("--skip-rows {rows}"),
        Change::LastRow(line) => format!("--last-row {line}"),
        Change::Header(has) => format!("--header {}", if *has { "yes" } else { "no" }),
        Change::SkipInvalid => "--skip-invalid".to_owned(),
        Change::Sheet(name) => format!("--sheet {}", or(name, "NAME")),
        Change::Pooled => "--pooled".to_owned(),
        Change::Simulate | Change::Solve | Change::Dialect(_) => return None,
    })
}

/// A word that a shell passes on as it is.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "=.,_-".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
