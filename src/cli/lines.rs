//! Reads the lines of a prompt, and keeps the prompt itself out of redirected output.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::failure::{Failure, Outcome};

/// More than the largest program. Input without line ends must not fill the memory.
const LONGEST_LINE: u64 = 17 << 20;

pub enum Line {
    Text(String),
    /// Ctrl-C, in the editor.
    Cancelled,
    End,
}

pub struct Lines {
    /// The editor draws on standard output, so it needs a terminal on both sides.
    editor: Option<DefaultEditor>,
}

impl Lines {
    pub fn open() -> Outcome<Self> {
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            return Ok(Self { editor: Some(DefaultEditor::new().map_err(broken)?) });
        }
        Ok(Self { editor: None })
    }

    pub fn read(&mut self, prompt: &str) -> Outcome<Line> {
        let Some(editor) = &mut self.editor else { return read_plain(prompt).map_err(broken) };
        match editor.readline(prompt) {
            Ok(line) => Ok(Line::Text(line)),
            Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(error) => Err(broken(error)),
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// Adds an entry to the history.
    pub fn remember(&mut self, entry: &str) -> Outcome {
        if let Some(editor) = &mut self.editor {
            editor.add_history_entry(entry).map_err(broken)?;
        }
        Ok(())
    }
}

fn read_plain(prompt: &str) -> io::Result<Line> {
    if io::stdin().is_terminal() {
        io::stderr().write_all(prompt.as_bytes())?;
    }
    let mut line = Vec::new();
    match io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 {
        0 => Ok(Line::End),
        LONGEST_LINE => Err(io::Error::other("a line is longer than any program may be")),
        _ => Ok(Line::Text(String::from_utf8_lossy(line.trim_ascii_end()).into_owned())),
    }
}

fn broken(error: impl std::fmt::Display) -> Failure {
    Failure::other(format!("cannot read the input: {error}"))
}
