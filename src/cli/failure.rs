//! Why a command stopped, and the exit status for it.

use std::io::{self, Write};

use crate::report::visible;
use anstyle::{AnsiColor, Style};

use super::hints;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    /// Ready for standard error, colours included.
    text: String,
    status: u8,
}

impl Failure {
    fn new(message: &str, status: u8) -> Self {
        let red = AnsiColor::BrightRed.on_default().bold();
        Self { text: format!("{red}error{red:#}: {}", visible(message)), status }
    }

    /// Bad input, or a limit.
    pub fn input(message: impl AsRef<str>) -> Self {
        Self::new(message.as_ref(), 2)
    }

    pub fn other(message: impl AsRef<str>) -> Self {
        Self::new(message.as_ref(), 1)
    }

    /// Ends the program with a status, when all has been said.
    pub fn silent(status: u8) -> Self {
        Self { text: String::new(), status }
    }

    pub fn help(self, help: impl AsRef<str>) -> Self {
        self.add("help", help.as_ref())
    }

    pub fn note(self, note: impl AsRef<str>) -> Self {
        self.add("note", note.as_ref())
    }

    fn add(mut self, label: &str, line: &str) -> Self {
        let bold = Style::new().bold();
        self.text += &format!("\n  = {bold}{label}{bold:#}: {}", visible(line));
        self
    }

    pub fn is_bad_input(&self) -> bool {
        self.status == 2
    }

    pub fn report(&self) -> u8 {
        if !self.text.is_empty() {
            // There is nowhere left to report a failure to report.
            let _ = writeln!(anstream::stderr(), "{}", self.text);
        }
        self.status
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        match error.kind() {
            crate::ErrorKind::Cancelled => Self::other("interrupted"),
            crate::ErrorKind::Io => Self::other(error.message()),
            _ => Self { text: error.worded(hints::word).to_colored_string(), status: 2 },
        }
    }
}

/// A failure to write the results. A closed pipe only means that the reader has seen enough.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::silent(0),
            _ => Self::other(format!("cannot write the results: {error}")),
        }
    }
}
