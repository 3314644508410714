//! Makes a reply that is a file, or a problem.

use std::io;

use astragal::Error;
use astragal::report::data::Problem;
use astragal::report::{Format, Options};

use crate::messages::Reply;

pub type Outcome<T = Reply> = Result<T, Failure>;

pub struct Failure(pub Box<Problem>);

impl Failure {
    pub fn plain(message: &str) -> Self {
        Self(Problem::plain(message).into())
    }

    /// A fault in what was typed beside the program.
    pub fn in_field(field: &'static str, message: &str) -> Self {
        Self::plain(message).about(field)
    }

    pub fn about(mut self, field: &'static str) -> Self {
        self.0.field = Some(field);
        self
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Problem::in_text(&error, "").into())
    }
}

/// The form that a job's results are wanted in.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Data,
    Chart,
    Text(Format),
}

/// What a report writes with these options, in this format.
pub fn written(
    mut options: Options,
    format: Format,
    write: impl FnOnce(&mut Vec<u8>, &Options) -> io::Result<()>,
) -> Outcome {
    let mut bytes = Vec::new();
    options.format = format;
    write(&mut bytes, &options).map_err(|error| Failure::plain(&error.to_string()))?;
    Ok(Reply::File(String::from_utf8_lossy(&bytes).into()))
}
