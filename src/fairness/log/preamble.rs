//! Finds where the titles and the header end, and the data begins.

use super::cell::{Faces, count, is_date, is_missing, names_one_of, whole_number};
use super::head::{Row, is_roll_like};
use super::lines::Line;

/// Titles and the header come within so many lines.
const MOST_TITLES: usize = 30;

/// The shape of the data, from rows that are surely past the titles.
struct Shape<'a> {
    sample: Vec<&'a Row>,
    faces: &'a Faces<'a>,
}

enum Kind {
    /// Values and nothing else.
    Values,
    /// Words and nothing else: a title or a header.
    Words,
    /// It could be data, perhaps with a slip in it; or a line such as `Sides,6` above the header.
    Doubtful,
    /// Words with a number among them, such as `300 rolls`.
    Title,
}

pub(super) fn first_data_row(rows: &[Row], faces: &Faces<'_>) -> usize {
    let mut shape = Shape { sample: Vec::new(), faces };
    shape.sample =
        rows.iter().take(300).filter(|row| shape.has_data(row) && !row.is_summary(faces)).collect();
    if shape.sample.is_empty() {
        return if faces.place("").is_some() { 0 } else { rows.len() };
    }
    shape.sample.drain(..(shape.sample.len() / 2).min(MOST_TITLES / 3));
    let (mut start, mut doubtful) = (0, 0);
    for (index, row) in rows.iter().enumerate().take(MOST_TITLES) {
        // pandas heads an index with nothing, and an unnamed column with 0.
        if index == 0
            && row.cell(0).is_empty()
            && row.cell(1) == "0"
            && shape.column(0).next().is_some()
        {
            start = 1;
            continue;
        }
        let above = index.checked_sub(1).map(|above| &rows[above]);
        let follows_header = above.is_some_and(|above| {
            !shape.has_data(above)
                && above.cells.len() == shape.sample[0].cells.len()
                && above.line + 1 == row.line
        });
        match shape.kind(row, follows_header) {
            Kind::Values => break,
            Kind::Words if doubtful == 0 || row.filled().count() > 1 => {
                (start, doubtful) = (index + 1, 0)
            }
            Kind::Title if doubtful == 0 => start = index + 1,
            _ if doubtful == 3 => break,
            _ => doubtful += 1,
        }
    }
    start
}

impl Shape<'_> {
    fn is_data(&self, cell: &str) -> bool {
        is_roll_like(cell, self.faces) || count(cell, false).is_some()
    }

    fn has_data(&self, row: &Row) -> bool {
        row.filled().any(|(_, cell)| self.is_data(cell))
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().map(move |row| row.cell(column)).filter(|cell| !is_missing(cell))
    }

    fn is_numeric(&self, column: usize) -> bool {
        let values = self.column(column).filter(|cell| self.is_data(cell)).count();
        values > 0 && 2 * values >= self.column(column).count()
    }

    fn kind(&self, row: &Row, follows_header: bool) -> Kind {
        let words: Vec<_> = row.filled().filter(|(_, cell)| !self.is_data(cell)).collect();
        let is_usual = |&(column, cell): &(usize, &str)| {
            !self.is_numeric(column)
                && self.column(column).any(|other| other == cell || is_date(other) && is_date(cell))
        };
        let misplaced: Vec<_> = words
            .iter()
            .filter(|(column, _)| self.is_numeric(*column) || self.column(*column).next().is_none())
            .collect();
        let rolls: Vec<_> = row
            .filled()
            .filter(|&(column, cell)| self.is_numeric(column) && self.faces.place(cell).is_some())
            .collect();
        let numbers: Vec<i64> = rolls.iter().filter_map(|(_, cell)| whole_number(cell)).collect();
        // `Roll,1,2,3` numbers the dice.
        let is_numbering =
            numbers.len() > 1 && numbers.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let is_slip = |cell: &str| {
            cell.len() < 5 && !cell.contains(char::is_alphabetic) && cell.contains(char::is_numeric)
                || cell.len() == 2 && cell.starts_with(char::is_numeric)
        };
        match misplaced[..] {
            _ if words.is_empty() => Kind::Values,
            [(0, _)] if is_numbering => Kind::Words,
            [(_, cell)] if is_slip(cell) || follows_header && cell.len() == 1 => Kind::Doubtful,
            _ if words.iter().any(is_usual) => Kind::Doubtful,
            _ if !self.has_data(row) => Kind::Words,
            [] => Kind::Doubtful,
            [(column, _)]
                if follows_header || numbers.len() > 1 || *column > 0 && !rolls.is_empty() =>
            {
                Kind::Doubtful
            }
            _ => Kind::Title,
        }
    }
}

/// Whether words between spaces are a phrase, such as `Rolls of my die`, and not headings.
pub(super) fn reads_as_title(row: &Row) -> bool {
    let has_small_word =
        names_one_of(&row.cells.join(" "), &["of", "my", "the", "with", "from", "for", "our"]);
    has_small_word
        || row.cells.last().is_some_and(|last| {
            ["die", "dice", "rolls", "log"].contains(&&*last.to_lowercase())
                && row.cells.len() == 2
                && !names_one_of(row.cell(0), &["roll", "result", "value", "face"])
        })
}

/// Whether the line above the data is a comment such as `# red,blue`, with a word for each column.
pub(super) fn is_commented_header(lines: &[Line], data: &Row, separator: char) -> bool {
    let comment = lines
        .iter()
        .find(|line| line.number + 1 == data.line)
        .and_then(|line| line.text.strip_prefix('#'));
    comment.is_some_and(|comment| {
        let words: Vec<&str> = comment.trim().split(separator).collect();
        words.len() == data.cells.len()
            && words.iter().all(|word| !word.contains(' '))
            && (separator != ' '
                || words.len() == 2
                    && !reads_as_title(&Row {
                        line: 0,
                        cells: words.iter().map(|word| (*word).to_owned()).collect(),
                    }))
    })
}
