//! Reads a roll as another dice tool would, and writes that meaning in this language.
//!
//! `message` takes off the command and the comment, and `formula` reads what is left. Each dice
//! term goes through `modifier`, `step` and `spell`, and `arithmetic` writes what joins the terms.
//!
//! Nothing here decides what a program means. The readings become rewrites and notes.

pub(crate) mod arithmetic;
pub(crate) mod formula;
mod group;
mod message;
mod modifier;
pub(crate) mod reader;
mod spell;
pub(crate) mod step;

pub(super) use message::Message;
pub(super) use reader::{Reader, Reading};

use crate::lang::syntax::scanner::Scanner;
use formula::Formula;

/// A longer text is no pasted roll, and is not worth reading many times over.
pub(crate) const MAX_ROLL: usize = 1000;

/// Reads the one dice term or group that `text` starts with, and gives its length too.
pub(super) fn read_term(text: &str, reader: Reader) -> Option<(Reading, usize)> {
    let text = &text[..text.floor_char_boundary(MAX_ROLL)];
    let mut formula = Formula::new(Scanner::over(text), reader);
    let term = formula.operand()?;
    let mut reading = formula.reading;
    reading.text = arithmetic::total(&term, &mut reading);
    Some((reading, text.len() - formula.scan.rest().len()))
}
