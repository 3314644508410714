//! What stops a reading, and the wording that messages and notes share.

use std::io;

use crate::base::error::{Error, ErrorKind};
use crate::base::hint::{Change, Hint};
use crate::base::words;

const MOST_QUOTED_BYTES: usize = 40;
pub const MOST_LISTED: usize = 6;

pub type Result<T> = std::result::Result<T, Doubt>;

/// An error, with the options that may get past it. None is offered before it has been tried.
pub struct Doubt {
    pub error: Error,
    pub offers: Vec<Hint>,
}

impl From<Error> for Doubt {
    fn from(error: Error) -> Self {
        Self { error, offers: Vec::new() }
    }
}

impl Doubt {
    /// The log has several readings, or none that explains all of it.
    pub fn unclear(message: impl AsRef<str>) -> Self {
        Error::plain(ErrorKind::Ambiguous, message).into()
    }

    pub fn invalid(message: impl AsRef<str>) -> Self {
        invalid(message).into()
    }

    /// Adds an offer. Its condition starts with "if".
    pub fn or(mut self, condition: impl Into<String>, changes: impl Into<Vec<Change>>) -> Self {
        self.offers.push(Hint::new(condition, changes));
        self
    }

    pub fn help(self, help: impl AsRef<str>) -> Self {
        Self { error: self.error.with_help(help), ..self }
    }
}

pub fn invalid(message: impl AsRef<str>) -> Error {
    Error::plain(ErrorKind::Invalid, message)
}

pub fn past_limit(message: impl AsRef<str>) -> Error {
    Error::plain(ErrorKind::Limit, message)
}

pub fn unreadable(error: impl Into<io::Error>) -> Error {
    Error::plain(ErrorKind::Io, format!("cannot read the log: {}", error.into()))
}

pub fn test_as(die: &str) -> Change {
    Change::Die(Some(die.to_owned()))
}

/// A cell or a line in quotes, cut short if it is long.
pub fn quoted(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(MOST_QUOTED_BYTES)];
    format!("\"{start}{}\"", if start.len() < text.len() { "…" } else { "" })
}

/// `a`, `a and b`, or `a, b, c and 5 more`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MOST_LISTED).collect();
    listed_with_more(shown, items.count() as u64)
}

pub fn listed_with_more(mut shown: Vec<String>, more: u64) -> String {
    if more > 0 {
        shown.push(format!("{more} more"));
    }
    words::listed(&shown)
}
