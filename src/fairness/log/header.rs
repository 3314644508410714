//! Finds where the titles end, which row is the header, and where the data begins.

use super::cell::{is_date, whole_number};
use super::faces::Faces;
use super::headings;
use super::reader::LogReader;
use super::row::Row;

/// Titles and the header come within so many rows.
const MOST_TITLES: usize = 30;
/// So many rows such as `Sides,6` may stand above the header.
const MOST_SETTINGS: usize = 3;

/// What a row near the top looks like.
enum Look {
    /// Values and nothing else.
    Values,
    /// A title or a header.
    Words,
    /// Data, perhaps with a slip in it; or a setting above the header.
    Mixed,
    /// Words with a number among them, such as `300 rolls`.
    Title,
}

/// The shape of the data, from rows that are surely past the titles.
pub struct Shape<'a> {
    sample: Vec<&'a Row>,
    faces: &'a Faces<'a>,
}

impl<'a> Shape<'a> {
    /// `None` if no row has data.
    pub fn of(rows: &[&'a Row], faces: &'a Faces<'a>) -> Option<Self> {
        let mut shape = Self { sample: Vec::new(), faces };
        shape.sample = rows.iter().take(300).copied().filter(|row| shape.has_data(row)).collect();
        shape.sample.drain(..(shape.sample.len() / 2).min(MOST_TITLES / 3));
        (!shape.sample.is_empty()).then_some(shape)
    }

    /// How many rows stand above the data. The last of them may be the header.
    pub fn rows_above_data(&self, rows: &[&Row], options: &LogReader) -> usize {
        let top = &rows[..rows.len().min(MOST_TITLES)];
        if let Some(header) = top.iter().position(|row| has_chosen_heading(row, options)) {
            return header + 1;
        }
        let (mut above, mut mixed) = (0, 0);
        for (index, row) in top.iter().enumerate() {
            let follows_header = index > 0 && self.is_header_of(top[index - 1], row);
            match self.look(row, follows_header) {
                // pandas heads its index with nothing, and an unnamed column with 0.
                _ if index == 0 && row.cell(0).is_empty() && row.cell(1) == "0" => above = 1,
                Look::Values => break,
                Look::Words if mixed == 0 || row.filled().count() > 1 => {
                    (above, mixed) = (index + 1, 0);
                }
                Look::Title if mixed == 0 => above = index + 1,
                _ if mixed == MOST_SETTINGS => break,
                _ => mixed += 1,
            }
        }
        above
    }

    /// Whether a row above the data has a word over most columns of values.
    pub fn is_header(&self, row: &Row) -> bool {
        let width = self.sample.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let columns = || (0..width.min(100)).filter(|&column| self.column(column).next().is_some());
        let values: Vec<usize> = columns().filter(|&column| self.is_numeric(column)).collect();
        let named = values.iter().filter(|&&column| !row.cell(column).is_empty()).count();
        // An index or the names of the rows may go without a heading.
        let is_corner_empty = columns().next().is_some_and(|first| row.cell(first).is_empty());
        let headings = row.filled().count() + usize::from(is_corner_empty);
        headings >= columns().count().min(2)
            && 2 * named + usize::from(is_corner_empty) > values.len()
    }

    fn is_header_of(&self, above: &Row, row: &Row) -> bool {
        let is_as_wide = above.cells.len() == self.sample[0].cells.len();
        !self.has_data(above) && is_as_wide && above.line + 1 == row.line
    }

    fn has_data(&self, row: &Row) -> bool {
        row.cells.iter().any(|cell| self.faces.is_data(cell))
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &str> {
        let cells = self.sample.iter().map(move |row| row.cell(column));
        cells.filter(|cell| !self.faces.says_nothing(cell))
    }

    fn is_numeric(&self, column: usize) -> bool {
        let values = self.column(column).filter(|cell| self.faces.is_data(cell)).count();
        values > 0 && 2 * values >= self.column(column).count()
    }

    fn look(&self, row: &Row, follows_header: bool) -> Look {
        let (mut has_words, mut has_usual_word) = (false, false);
        let (mut misplaced, mut rolls) = (Vec::new(), Vec::new());
        for (column, cell) in row.filled().take(1000) {
            if self.faces.is_data(cell) || self.faces.says_nothing(cell) {
                if self.is_numeric(column) && self.faces.place(cell).is_some() {
                    rolls.push(whole_number(cell));
                }
                continue;
            }
            has_words = true;
            let is_like = |other: &str| other == cell || is_date(other) && is_date(cell);
            if self.is_numeric(column) || self.column(column).next().is_none() {
                misplaced.push((column, cell));
            } else if self.column(column).any(is_like) {
                has_usual_word = true;
            }
        }
        // `Roll,1,2,3` numbers the columns.
        let is_numbering =
            rolls.len() > 1 && rolls.windows(2).all(|two| two[0].map(|it| it + 1) == two[1]);
        let is_slip = |cell: &str| match cell.chars().count() {
            1 => follows_header,
            2 => cell.starts_with(char::is_numeric),
            3 | 4 => !cell.contains(char::is_alphabetic) && cell.contains(char::is_numeric),
            _ => false,
        };
        let is_among_rolls = |column| rolls.len() > 1 || column > 0 && !rolls.is_empty();
        match misplaced[..] {
            _ if !has_words => Look::Values,
            [(0, _)] if is_numbering => Look::Words,
            [(_, cell)] if is_slip(cell) => Look::Mixed,
            _ if has_usual_word => Look::Mixed,
            _ if !self.has_data(row) || is_numbering && rolls.len() > 3 => Look::Words,
            [] => Look::Mixed,
            [(column, _)] if follows_header || is_among_rolls(column) => Look::Mixed,
            _ => Look::Title,
        }
    }
}

/// Whether a row has every heading that the user asked for.
pub fn has_chosen_heading(row: &Row, options: &LogReader) -> bool {
    let names =
        || options.columns.iter().chain(&options.by).filter(|it| it.parse::<u64>().is_err());
    let is_there = |name: &String| {
        let name = name.trim().to_lowercase();
        row.cells.iter().any(|cell| cell.to_lowercase() == name)
    };
    names().next().is_some() && names().all(is_there)
}

/// Whether words between spaces are a phrase, such as `Rolls of my die`, and not headings.
pub fn is_phrase(row: &Row) -> bool {
    let names_the_log = row.cells.len() == 2
        && headings::is(row.cell(1), &["die", "dice", "rolls", "log"])
        && !headings::is(row.cell(0), headings::RESULTS);
    names_the_log || headings::has(&row.text(), &["of", "my", "the", "with", "from", "for", "our"])
}

/// Whether a row counts 1, 2, 3 over the columns. Two rolls are too often 1 and 2 to doubt them.
pub fn numbers_columns(row: &Row, below: &Row) -> bool {
    let counts_up = row.cells.iter().zip(1..).all(|(cell, number)| cell.parse() == Ok(number));
    let starts_index = row.cells.len() == 3 && below.cell(0) == "2";
    counts_up && row.cells.len() > 2 && row.cells.len() == below.cells.len() && !starts_index
}
