//! Users' text made harmless.

use std::collections::HashSet;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::value::Value;

/// The most dice of a pool that are written out.
const MOST_DICE: usize = 20;
const MOST_SHARED_WORDS: usize = 100;

/// Characters that would steer a terminal, reorder a line, or break an XML file.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text made safe for a terminal: characters that would steer it are spelled out, as in
/// `\u{1b}`.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The visible text, cut to a width with an ellipsis.
pub fn shorten(text: &str, most: usize) -> String {
    let text = visible(text);
    if text.width() <= most {
        return text;
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= most
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Texts cut to a width so that no two look alike: at the end, in the middle or at the start,
/// or else with numbers.
pub fn shorten_apart(texts: &[impl AsRef<str>], most: usize) -> Vec<String> {
    let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
    let are_apart = |shown: &Vec<String>| shown.iter().collect::<HashSet<_>>().len() == shown.len();
    let plain = texts.iter().map(|text| shorten(text, most)).collect();
    let shared = shared_words(&texts);
    let from_difference = texts.iter().map(|it| shorten(&format!("…{}", &it[shared..]), most));
    let both_ends = texts.iter().map(|text| without_middle(text, most)).collect();
    let numbered = (1..).zip(&texts).map(|(number, it)| shorten(&format!("{number}: {it}"), most));
    let found = [plain, both_ends, from_difference.collect()].into_iter().find(are_apart);
    found.unwrap_or_else(|| numbered.collect())
}

/// The length of the whole words that all the texts start with.
fn shared_words(texts: &[&str]) -> usize {
    let first = texts.first().copied().unwrap_or_default();
    let ends = first.match_indices(' ').map(|(at, _)| at + 1);
    let is_shared = |end: &usize| texts.iter().all(|text| text.starts_with(&first[..*end]));
    ends.take(MOST_SHARED_WORDS).take_while(is_shared).last().unwrap_or(0)
}

fn without_middle(text: &str, most: usize) -> String {
    let text = visible(text);
    if text.width() <= most {
        return text;
    }
    let backwards = shorten(&text.chars().rev().collect::<String>(), most - most / 3 + 1);
    shorten(&text, most / 3).chars().chain(backwards.chars().rev().skip(1)).collect()
}

/// A value for a table. A text that would not be seen gets its quotes.
pub fn value(value: &Value) -> String {
    match value {
        Value::Text(text) if text.trim() != text || text.is_empty() => format!("\"{text}\""),
        Value::Pool(dice) => {
            let mut shown: Vec<String> = dice.iter().take(MOST_DICE).map(self::value).collect();
            if dice.len() > MOST_DICE {
                shown.push(format!("… {} in all", dice.len()));
            }
            format!("[{}]", shown.join(", "))
        }
        _ => value.to_string(),
    }
}

/// `hp = 3, turn = 2`
pub fn state(variables: &[(String, Value)]) -> String {
    let each = variables.iter().map(|(name, held)| format!("{name} = {}", value(held)));
    each.collect::<Vec<_>>().join(", ")
}
