//! Standard output, notes, and what kind of terminal they go to.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use super::failure::Outcome;
use crate::report::visible;

/// Writes results to standard output.
pub fn print(write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> Outcome) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write(&mut out);
    out.flush()?;
    written
}

pub fn note(text: &str) {
    // A note that cannot be shown is no reason to stop.
    let _ = writeln!(io::stderr(), "note: {}", visible(text));
}

/// The columns that a table may take.
pub fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    asked.or_else(measured).unwrap_or(80).clamp(40, 400)
}

pub fn has_colour() -> bool {
    io::stdout().is_terminal()
        && anstream::stdout().current_choice() != anstream::ColorChoice::Never
}
