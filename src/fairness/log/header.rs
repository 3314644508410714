//! Finds where the titles end, which row is the header, and where the data begins.

use super::cell::{folded, is_name, whole_number};
use super::faces::Faces;
use super::headings::{self, GLUE};
use super::reader::LogReader;
use super::row::Row;
use crate::base::hint::{Change, Layout};
use crate::fairness::doubt::{Doubt, Result};

/// Titles and the header come within so many rows.
const MOST_TITLES: usize = 30;
/// So many rows such as `Sides,6` may stand above the header.
const MOST_SETTINGS: usize = 3;
const SAMPLE_ROWS: usize = 300;

/// The header, if there is one, and the place of the first row of data.
pub fn find(rows: &[&Row], options: &LogReader, faces: &Faces<'_>) -> Result<(Option<Row>, usize)> {
    let shape = Shape::of(rows, faces);
    let stated = match options.header {
        Some(false) => return Ok((None, 0)),
        Some(true) => Some(0),
        None => asked_for(rows.iter().copied(), options),
    };
    if let Some(place) = stated {
        return Ok((Some(shape.with_corner(rows[place])), place + 1));
    }
    let start = shape.rows_of_words(rows);
    let header = rows[..start].last().map(|row| shape.with_corner(row));
    let header = header.filter(|row| shape.is_header(row));
    let may_be_numbered = header.as_ref().is_none_or(|row| !row.merged.is_empty());
    match rows[start..] {
        [first, second, ..] if may_be_numbered && is_numbered(first, second, options, faces)? => {
            Ok((Some(shape.with_corner(first)), start + 1))
        }
        _ => Ok((header, start)),
    }
}

/// The place of the row that has every heading that the user asked for.
pub fn asked_for<'a>(rows: impl Iterator<Item = &'a Row>, options: &LogReader) -> Option<usize> {
    let names: Vec<String> = options.headings().map(|name| folded(name)).collect();
    let has_all =
        |row: &Row| names.iter().all(|name| row.cells.iter().any(|it| folded(it) == *name));
    rows.take(if names.is_empty() { 0 } else { MOST_TITLES }).position(has_all)
}

/// Whether a row such as `Student,1,2,3,4` or `H,T` is a header, though it has values in it.
fn is_numbered(row: &Row, below: &Row, options: &LogReader, faces: &Faces<'_>) -> Result<bool> {
    if faces.has_texts() {
        let count_faces = |row: &Row| row.cells.iter().filter_map(|it| faces.place(it)).count();
        return Ok(count_faces(row) > 1 && count_faces(below) == 0);
    }
    let numbers: Vec<i64> = row.cells.iter().filter_map(whole_number).collect();
    let counts_up = numbers.first().is_some_and(|first| (0..=3).contains(first))
        && numbers.windows(2).all(|two| two[0].checked_add(1) == Some(two[1]));
    let has_corner = whole_number(row.cell(0)).is_none();
    let starts_index = numbers.len() == 3 && below.cell(0) == "2";
    if !counts_up || row.cells.len() != below.cells.len() || starts_index {
        return Ok(false);
    }
    match (numbers.len() + usize::from(has_corner), options.layout) {
        // pandas heads its row numbers with nothing, and unnamed columns with 0, 1 and so on.
        _ if row.cell(0).is_empty() && !below.cell(0).is_empty() => Ok(true),
        (_, Some(Layout::Tally)) => Ok(numbers.len() > 2),
        (..3, _) => Ok(false),
        (..7, Some(Layout::Rolls)) if !has_corner => Ok(false),
        (5.., _) => Ok(true),
        _ if numbers[0] != 1 || numbers.len() < 3 => Ok(false),
        (_, Some(Layout::Columns)) => Ok(true),
        _ => {
            let titles =
                (row.line > options.skip_rows + 1).then_some(Change::SkipRows(row.line - 1));
            let stated =
                |has| titles.iter().cloned().chain([Change::Header(has)]).collect::<Vec<_>>();
            Err(Doubt::unclear(format!("line {} may be rolls, or a header of numbers", row.line))
                .or("if it is a header", stated(true))
                .or("if it is rolls", stated(false)))
        }
    }
}

/// The shape of the data, from rows that are surely past the titles.
struct Shape<'a> {
    sample: Vec<&'a Row>,
    /// For each column: whether most of its cells are data, or `None` if it is empty.
    has_data: Vec<Option<bool>>,
    faces: &'a Faces<'a>,
}

impl<'a> Shape<'a> {
    fn of(rows: &[&'a Row], faces: &'a Faces<'a>) -> Self {
        let mut sample: Vec<&Row> = rows.iter().copied().take(SAMPLE_ROWS).collect();
        sample.retain(|row| row.cells.iter().any(|cell| faces.is_data(cell)));
        let skipped = (sample.len() / 2).min(MOST_TITLES / 3);
        // A column may end early, so the width is that of any row that is all data.
        let is_plain = |row: &&&Row| row.cells.iter().all(|cell| faces.is_data(cell));
        let wide = sample.iter().filter(is_plain).chain(&sample[skipped..]);
        let width = wide.map(|row| row.cells.len()).max().unwrap_or(0);
        sample.drain(..skipped);
        let mut leads: Vec<Option<i32>> = vec![None; width];
        for (column, cell) in sample.iter().flat_map(|row| row.filled()) {
            if !faces.says_nothing(cell) {
                *leads[column].get_or_insert(0) += if faces.is_data(cell) { 1 } else { -1 };
            }
        }
        Self { sample, has_data: leads.iter().map(|it| it.map(|lead| lead >= 0)).collect(), faces }
    }

    /// How many rows stand above the data. The last of them may be the header.
    fn rows_of_words(&self, rows: &[&Row]) -> usize {
        let mut start = 0;
        for (place, row) in rows.iter().enumerate().take(MOST_TITLES) {
            let header = rows[..start].last().filter(|above| self.is_header(above));
            let follows_header = header.is_some_and(|above| above.line + 1 == row.line);
            let is_setting = row.filled().count() == 2 && is_name(row.cell(0));
            if self.is_words(row, follows_header) {
                start = place + 1;
            } else if !is_setting || self.recurs(row) || place >= start + MOST_SETTINGS {
                break;
            }
        }
        start
    }

    /// Whether a row has words where the data has values, and is no row of data with a slip in it.
    fn is_words(&self, row: &Row, follows_header: bool) -> bool {
        let (mut words, mut values) = (Vec::new(), 0);
        for (column, cell) in row.filled() {
            if self.has_data.get(column) == Some(&Some(false)) {
                continue;
            } else if self.faces.is_data(cell) || self.faces.says_nothing(cell) {
                values += 1;
            } else {
                words.push((column, cell));
            }
        }
        let are_slips = words.iter().all(|(_, word)| word.chars().count() < 3);
        let starts_with_word = words.first().is_some_and(|(column, _)| *column == 0) && !are_slips;
        let is_same_shape = row.cells.len() > 1 || self.has_data.len() == 1;
        if follows_header && (are_slips && is_same_shape || self.recurs(row)) {
            return false;
        }
        values == 0 || words.len() > values || starts_with_word
    }

    /// Whether a row starts with the same word as a row of data does.
    fn recurs(&self, row: &Row) -> bool {
        is_name(row.cell(0))
            && self.sample.iter().filter(|it| it.cell(0) == row.cell(0)).count() > 1
    }

    /// Whether a row above the data has a heading over most columns of values.
    fn is_header(&self, row: &Row) -> bool {
        let width = self.has_data.len();
        if !row.starts.is_empty() {
            let is_phrase = headings::has(&row.text(), GLUE);
            return !is_phrase && row.cells.len() == width;
        }
        let data = || (0..width).filter(|&column| self.has_data[column] == Some(true));
        let corner = usize::from(row.cell(0).is_empty());
        let named = data().filter(|&column| !row.cell(column).is_empty()).count();
        let used = self.has_data.iter().flatten().count();
        row.filled().count() + corner >= used.min(2) && 2 * named + corner > data().count()
    }

    /// Between spaces, R and pandas leave out the heading of their row numbers.
    fn with_corner(&self, header: &Row) -> Row {
        let mut header = header.clone();
        let numbers = || self.sample.iter().map(|row| whole_number(row.cell(0)));
        let rises =
            numbers().all(|number| number.is_some()) && numbers().is_sorted_by(|a, b| a < b);
        let lacks_one = !header.starts.is_empty() && header.cells.len() + 1 == self.has_data.len();
        if lacks_one && rises {
            header.cells = [""].into_iter().chain(&header.cells).collect();
            header.starts.insert(0, 0);
        }
        header
    }
}
