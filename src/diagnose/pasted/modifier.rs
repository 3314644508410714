//! Splits the modifiers of a term as a reader would, without yet saying what they do.

use super::reader::{Reader, Reading};
use crate::lang::syntax::modifiers::{Tool, spellings_of};
use crate::lang::syntax::scanner::Scanner;

/// The words that take a plain number, or nothing, but never a comparison.
const WITHOUT_TEST: &str = "kh kl dh dl d ph pl min mi max ma sa sd s even odd";
/// Spellings that this language accepts, but that only one tool writes.
const TELLTALES: [(Reader, &str); 2] =
    [(Reader::Foundry, "x xo"), (Reader::Avrae, "e mi ma ph pl")];

/// One modifier, such as `ro<2`.
pub(super) struct Written<'a> {
    pub text: &'a str,
    /// Empty for a comparison that follows the dice directly.
    pub word: &'static str,
    /// In Foundry's `r2=1`, the 2.
    pub limit: Option<i64>,
    /// Empty for a bare number.
    pub sign: &'static str,
    pub number: Option<i64>,
}

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub(super) fn read_all<'a>(
    scan: &mut Scanner<'a>,
    reading: &mut Reading,
) -> Option<Vec<Written<'a>>> {
    let reader = reading.reader;
    if reader == Reader::DiceMaiden {
        return Some(read_dice_maidens(scan, reading));
    }
    let mut all: Vec<Written<'a>> = Vec::new();
    while let Some(word) = next_word(*scan, reader) {
        let mut written = read_one(scan, word, reader)?;
        let adjoins = all.last().is_some_and(|last| last.text.ends_with(char::is_alphabetic));
        if reader == Reader::Foundry && adjoins && written.number.is_some() {
            let keeps_one = has("k kh kl d dh dl", word) && written.number == Some(1);
            if !keeps_one {
                let text = written.text;
                reading.surprise(format!("read `{text}` as `{word}`, since it follows a letter"));
            }
            written = Written { limit: None, sign: "", number: None, ..written };
        }
        reading.has_telltale |=
            TELLTALES.iter().any(|(tool, words)| *tool == reader && has(words, word));
        all.push(written);
    }
    Some(all)
}

/// Each is a word and a plain number, and may stand apart.
fn read_dice_maidens<'a>(scan: &mut Scanner<'a>, reading: &mut Reading) -> Vec<Written<'a>> {
    let mut all = Vec::new();
    loop {
        let mut next = *scan;
        let is_spaced = !next.take_while(|c| c == ' ').is_empty();
        let start = next.here();
        let Some(word) = spellings_of(Tool::DiceMaiden).find(|word| next.eat(word)) else {
            return all;
        };
        let number = next.digits().parse().ok();
        let is_bare_explosion = has("e ie", word) && next.peek_word().is_empty();
        if number.is_none() && !is_bare_explosion {
            return all;
        }
        if is_spaced {
            reading.has_spaced_part = true;
            reading.choose("modify the dice");
        }
        let text = next.text(next.since(start));
        all.push(Written { text, word, limit: None, sign: "", number });
        *scan = next;
    }
}

fn next_word(mut scan: Scanner<'_>, reader: Reader) -> Option<&'static str> {
    let mut words = spellings_of(match reader {
        Reader::Foundry => Tool::Foundry,
        Reader::Roll20 => Tool::Roll20,
        Reader::Avrae => Tool::Avrae,
        Reader::Guess { .. } | Reader::DiceMaiden => Tool::Guess,
    });
    if reader == Reader::Avrae {
        return words.find(|word| scan.rest().starts_with(word));
    }
    if reader.is_lenient() && (scan.sees("!ph") || scan.sees("!pl")) {
        return Some("!");
    }
    if scan.sees("!=") && reader != Reader::Roll20 {
        // It compares, unless more modifiers follow.
        scan.advance(1);
        return (read_test(&mut scan).is_some() && at_word(scan)).then_some("!");
    }
    if let Some(word) = words.find(|word| scan.sees(word)) {
        return Some(word);
    }
    let (sign, _) = read_test(&mut scan)?;
    let counts = reader == Reader::Roll20 || (reader.is_like_roll20() && at_word(scan));
    (counts && !sign.is_empty()).then_some("")
}

fn at_word(scan: Scanner<'_>) -> bool {
    scan.peek().is_some_and(|c| c == '!' || (c.is_alphabetic() && c != 'd'))
        || scan.sees("dl")
        || scan.sees("dh")
}

fn read_one<'a>(scan: &mut Scanner<'a>, word: &'static str, reader: Reader) -> Option<Written<'a>> {
    let start = scan.advance(word.len());
    let takes_test = !has(WITHOUT_TEST, word) && (word != "k" || reader == Reader::Avrae);
    let mut test = if takes_test || scan.at_digit() { read_test(scan) } else { None };
    let mut limit = None;
    if reader == Reader::Foundry
        && has("r rr x xo", word)
        && let Some(("", first)) = test
        && let Some(second) = read_test(scan)
    {
        (limit, test) = (Some(first), Some(second));
    }
    let is_avraes_test = matches!(test, Some(("" | "<" | ">", _)));
    // What is left is a number too large, or one that is computed.
    let has_bare_sign =
        takes_test && test.is_none() && matches!(scan.peek(), Some('<' | '>' | '='));
    let has_other_operand = scan.at_digit() || scan.sees("(") || has_bare_sign;
    if has_other_operand || (reader == Reader::Avrae && !is_avraes_test) {
        return None;
    }
    let (sign, number) = test.unzip();
    let text = scan.text(scan.since(start));
    Some(Written { text, word, limit, sign: sign.unwrap_or(""), number })
}

/// A number, with the comparison before it if it has one.
fn read_test(scan: &mut Scanner<'_>) -> Option<(&'static str, i64)> {
    let mut after = *scan;
    let sign = ["<=", ">=", "<", ">", "="].into_iter().find(|sign| after.eat(sign));
    if sign.is_none() && !after.at_digit() {
        return None;
    }
    let number = after.integer().ok()?;
    *scan = after;
    Some((sign.unwrap_or(""), number))
}
