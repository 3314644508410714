//! A sheet of a workbook. A small file can unpack to gigabytes, or put one cell a million rows
//! away, so its size is checked as it grows.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::base::error::Error;
use crate::fairness::doubt::{invalid, past_limit};
use crate::fairness::log::faces::Faces;
use crate::fairness::log::row::Row;

pub const MAX_FILE_BYTES: u64 = 32 << 20;
pub const MAX_UNPACKED_BYTES: u64 = 256 << 20;
const MAX_CELLS: u64 = 10_000_000;

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    pub rows: Vec<Row>,
}

/// What has been read of all the sheets.
#[derive(Default)]
pub struct Size {
    cells: u64,
    bytes: u64,
}

impl Size {
    fn grow(&mut self, cells: u64, bytes: u64) -> Result<(), Error> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes = self.bytes.saturating_add(bytes);
        if self.cells > MAX_CELLS || self.bytes > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        Ok(())
    }
}

impl Sheet {
    /// Takes cells in reading order. Rows and columns count from 0.
    pub fn put(&mut self, row: u64, column: u64, text: &str, size: &mut Size) -> Result<(), Error> {
        let (text, line) = (text.trim(), row.saturating_add(1));
        if text.is_empty() {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.line < line) {
            self.rows.push(Row { line, ..Row::default() });
        }
        let row = self.rows.last_mut().expect("there is a row");
        let gap = column.checked_sub(row.cells.len() as u64).filter(|_| row.line == line);
        let gap = gap.ok_or_else(|| broken("its cells are out of order"))?;
        size.grow(gap.saturating_add(1), text.len() as u64)?;
        row.cells.extend((0..gap).map(|_| ""));
        row.cells.push_field(text);
        Ok(())
    }

    /// Copies the value of a merged cell to all of it, in the rows that have anything.
    pub fn merge(
        &mut self,
        rows: RangeInclusive<u64>,
        columns: RangeInclusive<u64>,
        size: &mut Size,
    ) -> Result<(), Error> {
        let (left, right) = (*columns.start() as usize, (*columns.end()).min(MAX_CELLS) as usize);
        let Ok(top) = self.rows.binary_search_by_key(rows.start(), |row| row.line - 1) else {
            return Ok(());
        };
        let value = self.rows[top].cell(left).to_owned();
        for row in self.rows[top..].iter_mut().take_while(|row| rows.contains(&(row.line - 1))) {
            let width = row.cells.len().max(right + 1);
            size.grow(width as u64, (value.len() as u64).saturating_mul(width as u64))?;
            let cell = |it: usize| if (left..=right).contains(&it) { &value } else { row.cell(it) };
            row.cells = (0..width).map(cell).collect();
            row.merged.extend(left.saturating_add(1)..=right);
        }
        Ok(())
    }

    /// Whether so many cells could be rolls or counts.
    pub fn has_data(&self, faces: &Faces<'_>, cells: usize) -> bool {
        let all = self.rows.iter().flat_map(|row| &row.cells);
        all.filter(|cell| faces.is_data(cell)).nth(cells - 1).is_some()
    }
}

pub fn number_text(number: f64) -> String {
    // With three decimals, it would pass for thousands.
    if number.fract() == 0.0 { number.to_string() } else { format!("{number:.15}") }
}

pub fn broken(error: impl Display) -> Error {
    invalid(format!("this spreadsheet cannot be read: {error}"))
        .with_help("save it again as .xlsx, .ods or CSV")
}

pub fn too_large() -> Error {
    past_limit("the spreadsheet is past 32 MiB, 256 MiB unpacked, or 10,000,000 cells")
        .with_help("save the sheet as CSV, which can be any size")
}
