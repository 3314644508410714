//! Series files: every play of a simulation, in order.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use super::csv::{CsvRows, text_cell, value_cell};
use crate::base::value::Value;
use crate::program::Program;
use crate::simulate::Series;

/// Writes plays as CSV: a header of the outputs' names, and then a row for each play. A record or a
/// list has a column for each field.
pub struct SeriesWriter<W: Write> {
    rows: CsvRows<W>,
    /// How many columns each output has.
    widths: Vec<usize>,
    /// Kept, so that a number needs no allocation.
    cell: String,
}

impl<W: Write> SeriesWriter<W> {
    /// Starts with the header.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn new(out: W, program: &Program) -> io::Result<Self> {
        let mut rows = CsvRows::new(out);
        let outputs = program.outputs();
        for output in outputs {
            let names = match outputs {
                [only] if only.is_joint() => only.fields(),
                _ => (0..output.cells.len())
                    .map(|cell| output.name.clone() + &output.form.path(cell))
                    .collect(),
            };
            names.iter().try_for_each(|name| rows.cell(&text_cell(name)))?;
        }
        rows.end_row()?;
        let widths = outputs.iter().map(|output| output.cells.len()).collect();
        Ok(Self { rows, widths, cell: String::new() })
    }

    /// Adds a stretch of plays of that program.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(&mut self, series: &Series<'_>) -> io::Result<()> {
        for play in 0..series.plays() {
            for (output, &width) in self.widths.iter().enumerate() {
                match series.value(play, output) {
                    Value::Number(number) => {
                        self.cell.clear();
                        write!(self.cell, "{number}").map_err(io::Error::other)?;
                        self.rows.cell(&self.cell)?;
                    }
                    Value::Missing => (0..width).try_for_each(|_| self.rows.cell(""))?,
                    other => other
                        .parts()
                        .into_iter()
                        .try_for_each(|it| self.rows.cell(&value_cell(it)))?,
                }
            }
            self.rows.end_row()?;
        }
        Ok(())
    }

    /// Writes what is still buffered.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn finish(self) -> io::Result<()> {
        self.rows.finish()
    }
}

impl<W: Write> fmt::Debug for SeriesWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SeriesWriter").finish_non_exhaustive()
    }
}
