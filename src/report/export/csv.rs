//! What every CSV report is written with.

use std::io::{self, Write};

use crate::base::csv_guard;
use crate::base::value::Value;
use crate::report::distribution::Distribution;
use crate::report::options::Options;
use crate::report::text::visible;

/// Text that a spreadsheet will not run as a formula.
pub fn text_cell(text: &str) -> String {
    csv_guard::guarded(&visible(text))
}

pub fn value_cell(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Missing => String::new(),
        _ => text_cell(&value.to_string()),
    }
}

/// The shortest text that reads back as the number; empty for `None`.
pub fn number_cell(number: impl Into<Option<f64>>) -> String {
    number
        .into()
        .map_or_else(String::new, |number| format!("{number:?}").trim_end_matches(".0").to_owned())
}

pub const SUMMARY_HEADER: [&str; 7] = ["mean", "variance", "min", "q1", "median", "q3", "max"];

/// The cells under [`SUMMARY_HEADER`].
pub fn summary_cells(distribution: &Distribution<'_>) -> Vec<String> {
    let (min, max) = distribution.range().unzip();
    let [q1, median, q3] = distribution.quartiles().map_or([None; 3], |all| all.map(Some));
    let mut cells = vec![number_cell(distribution.mean()), number_cell(distribution.variance())];
    for value in [min, q1, median, q3, max] {
        cells.push(value.map_or_else(String::new, |value| value.to_string()));
    }
    cells
}

/// A header with a column for each percentile after it, such as `p90`.
pub fn with_percentiles(mut header: Vec<String>, options: &Options) -> Vec<String> {
    header.extend(options.percentiles.iter().map(|percent| format!("p{percent}")));
    header
}

pub fn percentile_cells(distribution: &Distribution<'_>, options: &Options) -> Vec<String> {
    let cell = |(_, value): (f64, Option<i64>)| value.map(|it| it.to_string()).unwrap_or_default();
    let mut cells: Vec<String> = distribution.percentiles(options).into_iter().map(cell).collect();
    cells.resize(options.percentiles.len(), String::new());
    cells
}

pub struct CsvRows<W: Write>(csv::Writer<W>);

impl<W: Write> CsvRows<W> {
    pub fn new(out: W) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    /// Adds a cell that is already safe to the row.
    pub fn cell(&mut self, cell: &str) -> io::Result<()> {
        self.0.write_field(cell).map_err(to_io)
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.0.write_record(None::<&[u8]>).map_err(to_io)
    }

    /// Writes a row of cells that are already safe.
    pub fn row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) -> io::Result<()> {
        for cell in cells {
            self.cell(cell.as_ref())?;
        }
        self.end_row()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Keeps the kind of an I/O error, so that a closed pipe is still known as one.
fn to_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
