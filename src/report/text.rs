//! Users' text made harmless.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::lang::program::Value;

/// The most dice of a pool that are written out.
const MOST_DICE: usize = 20;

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
