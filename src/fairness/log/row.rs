//! A row of cells, wherever it came from.

use csv::StringRecord;

use crate::base::error::Error;

/// The head is long enough for the tally of any one die.
const HEAD_ROWS: usize = 10_100;
const HEAD_CELLS: usize = 200_000;

#[derive(Clone, Default)]
pub struct Row {
    pub line: u64,
    pub cells: StringRecord,
    /// A very long line comes in pieces. This many of its cells were in earlier ones.
    pub cells_before: usize,
    /// In text that is laid out with spaces, where on its line each cell starts.
    pub starts: Vec<usize>,
    /// In a sheet, the columns whose cell is merged with the one on its left.
    pub merged: Vec<usize>,
    /// The row ended with a comment, which is not among the cells.
    pub has_comment: bool,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    pub fn first(&self) -> &str {
        self.filled().next().map_or("", |(_, cell)| cell)
    }

    /// The first cells, for a message.
    pub fn text(&self) -> String {
        self.filled().take(40).map(|(_, cell)| cell).collect::<Vec<_>>().join(" ")
    }

    /// A row that is short of cells, with each cell under the heading that is nearest to it.
    pub fn aligned_with(&self, header: &Row) -> Option<Row> {
        let (count, columns) = (self.starts.len(), header.starts.len());
        if count == 0 || count >= columns {
            return None;
        }
        let mut cells = StringRecord::new();
        for (index, (cell, &start)) in self.cells.iter().zip(&self.starts).enumerate() {
            // Cells may be flush left or flush right.
            let distance = |column: usize| {
                let (from, length) = (header.starts[column], header.cell(column).chars().count());
                from.abs_diff(start).min((from + length).abs_diff(start + cell.chars().count()))
            };
            let last_column = columns - (count - index);
            while cells.len() < last_column && distance(cells.len() + 1) < distance(cells.len()) {
                cells.push_field("");
            }
            cells.push_field(cell);
        }
        Some(Row { cells, line: self.line, ..Row::default() })
    }
}

pub trait Rows {
    /// Fills `row` with the next row, or returns false at the end.
    fn read(&mut self, row: &mut Row) -> Result<bool, Error>;
}

impl Rows for std::vec::IntoIter<Row> {
    fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        Ok(self.next().map(|next| *row = next).is_some())
    }
}

/// The first rows of a log, which decide how it is read.
pub struct Head {
    pub rows: Vec<Row>,
    /// They are all the rows there are.
    pub is_whole: bool,
}

impl Head {
    /// Passes over the lines that are to be skipped.
    pub fn take(source: &mut dyn Rows, skipped: u64) -> Result<Self, Error> {
        let (mut rows, mut cells) = (Vec::new(), 0);
        while rows.len() < HEAD_ROWS && cells < HEAD_CELLS {
            let mut row = Row::default();
            if !source.read(&mut row)? {
                return Ok(Self { rows, is_whole: true });
            }
            if row.line > skipped {
                cells += row.cells.len();
                rows.push(row);
            }
        }
        Ok(Self { rows, is_whole: false })
    }
}
