//! Says where a choice's rules hold, so that none seems to cover more than was looked at.

use crate::base::hint::{Change, Hint};
use crate::base::value::Value;
use crate::base::words::{grouped, listed};
use crate::best_play::Advice;
use crate::best_play::scope::{Scope, values};
use crate::report::document::Block;

/// Such as "in the first pass, while a = 1". `None` if the advice holds for the whole game.
pub fn phrase(advice: &Advice) -> Option<String> {
    let mut parts = Vec::from_iter(advice.scope.passes());
    if !advice.at.is_empty() {
        parts.push(format!("while {}", values(&advice.at)));
    }
    if advice.scope == Scope::Followed {
        parts.extend(ranges(advice));
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// How far the numbers of a game without a last position were followed.
fn ranges(advice: &Advice) -> Option<String> {
    let mut ranges = Vec::new();
    for (place, (column, ranked)) in advice.columns.iter().zip(&advice.values).enumerate() {
        if let [first, .., last] = &ranked.values[..]
            && advice.is_number(place)
            && column.classes.is_none()
        {
            ranges.push(format!("{} from {first} to {last}", column.name));
        }
    }
    (!ranges.is_empty()).then(|| format!("for {}", listed(&ranges)))
}

/// What lies outside the tables, and how to see it.
pub fn remark(advice: &[Advice]) -> Option<Block> {
    let partial = advice.iter().find(|choice| choice.is_partial())?;
    let (words, purpose) = match &partial.scope {
        Scope::Followed => {
            let words = "Plays that go further are too rare to follow.";
            return partial.at.is_empty().then(|| Block::Text(words.to_owned()));
        }
        Scope::OnePass(_, count) => {
            let count = grouped(*count as u64);
            let words =
                format!("That is one of {count} such passes, which may call for other moves");
            (words, "to see another")
        }
        _ => ("Later passes may call for other moves".to_owned(), "to see one"),
    };
    Some(Block::Advice(words, Hint::new(purpose, at(partial.some_pass()?))))
}

pub fn at(state: Vec<(String, Value)>) -> Vec<Change> {
    state.into_iter().map(|(name, value)| Change::At { name, value: value.to_string() }).collect()
}
