//! What newcomers write in words after a roll, and how this language spells it.

use crate::base::fault::{Fault, Span};
use crate::lang::syntax::scanner::Scanner;

/// A pattern, what it means, and its spelling. In a pattern, `|` parts synonyms, `?` marks what may
/// be left out, and `N` is a number, which is 1 if it is left out. "The" may stand anywhere.
type Phrase = (&'static str, &'static str, &'static str);

/// These join the dice before them.
const MODIFIERS: [Phrase; 8] = [
    ("drop|discard|remove N? lowest|low|worst N? die|dice?", "to drop the lowest", "dlN"),
    ("drop|discard|remove N? highest|high|best N? die|dice?", "to drop the highest", "dhN"),
    ("keep|take? N? highest|higher|high|best|top N? die|dice?", "to keep the highest", "khN"),
    ("keep|take? N? lowest|lower|low|worst N? die|dice?", "to keep the lowest", "klN"),
    ("reroll|rerolling N once?", "to reroll once", "roN"),
    ("reroll|rerolling N", "to reroll until clear", "rrN"),
    ("explode|explodes|exploding on? N", "to explode", "!N"),
    ("explode|explodes|exploding", "to explode", "!"),
];

/// These stand between two values.
const OPERATORS: [Phrase; 9] = [
    ("at least", "for at least", ">="),
    ("at most", "for at most", "<="),
    ("more|greater|higher than", "for more than", ">"),
    ("less|lower than", "for less than", "<"),
    ("vs.|vs|versus|against", "to beat it", ">"),
    ("vs.|vs|versus|against", "to meet or beat it", ">="),
    ("plus", "to add", "+"),
    ("minus", "to subtract", "-"),
    ("times", "to multiply", "*"),
];

const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];

/// Proposes the spelling of each phrase at `next`. `gap` is the space before it, if it follows dice.
pub(super) fn propose(mut fault: Fault, next: Scanner<'_>, gap: Option<Span>) -> Fault {
    let modifiers = gap.into_iter().flat_map(|gap| MODIFIERS.map(|phrase| (phrase, gap)));
    let operators = OPERATORS.map(|phrase| (phrase, next.here()));
    for ((pattern, label, spelling), start) in modifiers.chain(operators) {
        if let Some((end, number)) = matched(pattern, next) {
            fault = fault.rewrite(label, end.since(start), spelling.replace('N', &number));
        }
    }
    fault
}

/// Where the phrase ends, and its number.
fn matched<'a>(pattern: &str, mut end: Scanner<'a>) -> Option<(Scanner<'a>, String)> {
    let mut number = None;
    for part in pattern.split(' ') {
        let mut next = end;
        next.take_while(|c| c == ' ');
        if next.eat_keyword("the") {
            next.take_while(|c| c == ' ');
        }
        let is_found = match part.trim_end_matches('?') {
            "N" if number.is_some() => false,
            "N" => {
                number = eat_number(&mut next);
                number.is_some()
            }
            words => words.split('|').any(|word| {
                if word.ends_with('.') { next.eat(word) } else { next.eat_keyword(word) }
            }),
        };
        if is_found {
            end = next;
        } else if !part.ends_with('?') {
            return None;
        }
    }
    Some((end, number.unwrap_or(1).to_string()))
}

/// `3`, `three`, and the plurals of "reroll 1s" and "reroll ones".
fn eat_number(scan: &mut Scanner<'_>) -> Option<usize> {
    let word = scan.peek_word();
    let singular = word.trim_end_matches('s');
    let in_words = NUMBERS.iter().position(|known| known.eq_ignore_ascii_case(singular));
    let number = in_words.map(|place| place + 1).or(singular.parse().ok())?;
    let mut after = *scan;
    after.advance(word.len());
    after.take_while(|c| c == ' ');
    // In "drop lowest 6 times", the number is not one of dice.
    if after.eat_keyword("times") {
        return None;
    }
    scan.advance(word.len());
    Some(number)
}
