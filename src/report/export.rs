//! JSON and CSV.

use std::fmt::Write as _;
use std::io::{self, Write};

use astragal::Value;
use serde::{Serialize, Serializer};

use super::text::{is_hidden, visible};

/// The version of every JSON report. Fields may be added, but never changed.
pub const FORMAT: u32 = 1;

pub fn json(out: &mut impl Write, report: &impl Serialize) -> io::Result<()> {
    json_part(out, report)?;
    writeln!(out)
}

pub fn json_part(out: &mut impl Write, part: &impl Serialize) -> io::Result<()> {
    Ok(part.serialize(&mut serde_json::Serializer::with_formatter(out, EscapeHidden))?)
}

/// JSON allows raw characters that a terminal would act on.
struct EscapeHidden;

impl serde_json::ser::Formatter for EscapeHidden {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|c| {
            if is_hidden(c) { write!(out, "\\u{:04x}", c as u32) } else { write!(out, "{c}") }
        })
    }
}

/// A list that is written as it is made, since it may have millions of items.
pub struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A value as a JSON number or string.
pub struct Json(pub Value);

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_number() {
            Some(number) => serializer.serialize_i64(number),
            None => serializer.collect_str(&self.0),
        }
    }
}

/// Text that a spreadsheet will not run as a formula.
pub fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", visible(text))
}

pub fn value_cell(value: &Value) -> String {
    value.as_number().map_or_else(|| text_cell(&value.to_string()), |number| number.to_string())
}

/// The shortest text that reads back as the number; empty for `None`.
pub fn number_cell(number: impl Into<Option<f64>>) -> String {
    number
        .into()
        .map_or_else(String::new, |number| format!("{number:?}").trim_end_matches(".0").to_owned())
}

pub fn csv<S: AsRef<str>>(
    out: &mut impl Write,
    header: &[S],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut writer = CsvWriter::new(out);
    writer.row(header)?;
    rows.into_iter().try_for_each(|row| writer.row(row))?;
    writer.finish()
}

pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    number: String,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W) -> Self {
        Self { writer: csv::Writer::from_writer(out), number: String::new() }
    }

    /// Writes cells that are already safe.
    pub fn row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) -> io::Result<()> {
        cells
            .into_iter()
            .try_for_each(|cell| self.writer.write_field(cell.as_ref()))
            .map_err(to_io)?;
        self.writer.write_record(None::<&[u8]>).map_err(to_io)
    }

    /// Writes values, with no allocation for a number.
    pub fn values(&mut self, values: impl Iterator<Item = Value>) -> io::Result<()> {
        for value in values {
            self.number.clear();
            match value.as_number() {
                Some(number) => write!(self.number, "{number}").map_err(io::Error::other)?,
                None => self.number = value_cell(&value),
            }
            self.writer.write_field(&self.number).map_err(to_io)?;
        }
        self.row(None::<&str>)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still known as one.
fn to_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
