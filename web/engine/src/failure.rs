//! Why a request got no answer.

use std::io;

use astragal::Error;
use astragal::report::data;
use serde_json::{Value as Json, json};

pub type Outcome<T> = Result<T, Failure>;

pub struct Failure(pub Json);

impl Failure {
    pub fn plain(message: &str) -> Self {
        Self(json!({"message": message, "help": [], "rewrites": [], "hints": []}))
    }

    /// A fault in what was typed beside the program.
    pub fn in_field(field: &str, message: &str) -> Self {
        let mut failure = Self::plain(message);
        failure.0["field"] = field.into();
        failure
    }

    /// An error whose ranges point into `text`.
    pub fn in_text(error: &Error, text: &str) -> Self {
        Self(data::error(error, text))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::in_text(&error, "")
    }
}

/// What a report writes, as one text.
pub fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Outcome<Json> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|error| Failure::plain(&error.to_string()))?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
