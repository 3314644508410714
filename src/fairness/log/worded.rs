//! Tallies whose faces stand among words, as in the headings `Rolled a 1` to `Rolled a 6`.

use super::cell::{count, is_digits};
use super::column::Column;
use super::doubt::{Doubt, Result, invalid};
use super::headings::{self, COUNTS, DICE, NAMES, THROWS, number_in};
use super::row::Row;
use super::table::Table;
use super::tally::{are_counts, is_complete};
use super::{Layout, LogReader};
use crate::base::hint::Change;

/// Rewords the headings as `Face 1` and so on, if the columns are known to be counts of all faces.
pub fn name_faces(table: &mut Table<'_>, options: &LogReader) {
    let Some((columns, _)) = numbered_as_faces(table) else { return };
    let is_told = match options.layout {
        Some(layout) => layout == Layout::Tally,
        None => columns.iter().all(|column| column.is_headed(COUNTS)),
    };
    let places: Vec<usize> = columns.iter().map(|column| column.index).collect();
    if let Some(header) = table.header.as_mut().filter(|_| is_told && options.columns.is_empty()) {
        let renamed = header.cells.iter().enumerate().map(|(index, cell)| match number_in(cell) {
            Some(face) if places.contains(&index) => format!("Face {face}"),
            _ => cell.to_owned(),
        });
        header.cells = renamed.collect();
    }
}

/// Asks about such columns if their numbers look like counts, or have one sum in every row.
pub fn ask_if_counts(table: &Table<'_>) -> Result<()> {
    let Some((columns, places)) = numbered_as_faces(table) else { return Ok(()) };
    let numbers_other_things = headings::numbered(columns[0].heading())
        .is_some_and(|stem| [THROWS, DICE, NAMES].iter().any(|words| headings::is(stem, words)));
    let rows: Vec<Vec<&str>> = (table.body.iter())
        .map(|row| columns.iter().map(|column| row.cell(column.index)).collect())
        .collect();
    let sum = |row: &[&str]| row.iter().filter_map(|it| count(it)).fold(0, u64::saturating_add);
    let has_one_sum = rows.len() > 2 && rows.iter().all(|row| sum(row) == sum(&rows[0]));
    if !numbers_other_things
        && (has_one_sum || are_counts(&rows, &places, table.faces).unwrap_or(false))
    {
        return Err(Doubt::unclear("these columns could count the faces, or hold rolls")
            .or("if they count the faces", [Change::ReadAsTally])
            .or("if each column is a die", [Change::ReadAsColumns]));
    }
    Ok(())
}

/// `1: 9, 2: 11` is how many languages print a tally.
pub fn refuse_one_line(row: &Row) -> Result<()> {
    let is_key = |word: &&str| {
        word.strip_suffix(':').is_some_and(|key| is_digits(key.trim_matches(['{', '\'', '"'])))
    };
    if row.cells.iter().flat_map(str::split_whitespace).filter(is_key).count() > 3 {
        let error = invalid("this is a tally on one line");
        return Err(error.with_help("give each face a line of its own, as in `1: 9`").into());
    }
    Ok(())
}

/// The columns with a face among the words of their headings, and the faces' places, if each face
/// has one.
fn numbered_as_faces<'a>(table: &'a Table<'a>) -> Option<(Vec<Column<'a>>, Vec<usize>)> {
    let place = |column: Column<'a>| {
        let heading = column.heading();
        let is_worded =
            table.faces.counted(heading).is_none() && headings::sides_in(heading).is_none();
        Some((column, table.faces.place(number_in(heading)?).filter(|_| is_worded)?))
    };
    let (columns, places): (Vec<_>, Vec<_>) = table.columns().filter_map(place).unzip();
    is_complete(&places, table.faces).then_some((columns, places))
}
