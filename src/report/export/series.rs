//! Series files: every play of a simulation, in order.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use super::csv::{CsvRows, text_cell, value_cell};
use crate::base::value::Value;
use crate::program::Program;
use crate::simulate::Series;

/// Writes plays as CSV: a header of the outputs' names, and then a row for each play.
pub struct SeriesWriter<W: Write> {
    rows: CsvRows<W>,
    outputs: usize,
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
        rows.row(program.outputs().iter().map(|output| text_cell(output.name())))?;
        Ok(Self { rows, outputs: program.outputs().len(), cell: String::new() })
    }

    /// Adds a stretch of plays of that program.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(&mut self, series: &Series<'_>) -> io::Result<()> {
        for play in 0..series.plays() {
            for output in 0..self.outputs {
                self.cell.clear();
                match series.value(play, output) {
                    Value::Number(number) => {
                        write!(self.cell, "{number}").map_err(io::Error::other)?;
                    }
                    text => self.cell = value_cell(&text),
                }
                self.rows.cell(&self.cell)?;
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
