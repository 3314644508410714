//! Why a column of numbers may be something else than its neighbours. Such a column is asked about.

use super::cell::{count, parts};
use super::column::Column;
use super::headings::{self, COUNTS, NOTES, OTHER_NUMBERS, THROWS};
use super::table::Table;

/// So many rolls show more than half of the faces of a small die, and more than seven of any.
const ENOUGH_ROLLS: usize = 30;
const FEW_FACES: usize = 7;

pub fn of_rolls(
    column: &Column<'_>,
    all: &[&Column<'_>],
    table: &Table<'_>,
) -> Option<&'static str> {
    let (faces, length) = (&table.faces, column.cells.len());
    let others = [all[0], all[all.len() / 2], all[all.len() - 1]];
    let is_roll = |cell: &str| faces.is_run(cell) || faces.place(cell).is_some();
    let holds_rolls = |cell: &str| is_roll(cell) || parts(cell).all(is_roll);
    let is_throw = |it: &Column<'_>| headings::is_numbered(it.heading, THROWS);
    let follows_gap = all.binary_search_by_key(&column.index, |it| it.index + 1).is_err();
    let sounds_odd =
        [NOTES, OTHER_NUMBERS, COUNTS].iter().any(|it| headings::is(column.heading, it));
    let has_few_faces = column.distinct() <= (faces.len() / 2).min(FEW_FACES);

    if table.header.is_some() && column.heading.is_empty() {
        Some("has no heading")
    } else if length > 5 && column.share(holds_rolls) < 0.7 {
        Some("has many values that the die cannot show")
    } else if column.is_regular() && !others.iter().all(|it| it.is_regular()) {
        Some("is too regular to be rolls")
    } else if length >= 12 && column.has_sizes() {
        Some("has only the sizes of dice")
    } else if follows_gap && 2 * length <= all[0].cells.len() {
        Some("is short and stands apart, like a table beside the rolls")
    } else if table.header.is_some()
        && column.has_lists(table)
        && !others.iter().all(|it| it.has_lists(table))
    {
        Some("has several values to a cell, unlike other columns")
    } else if faces.model.is_some() && length >= ENOUGH_ROLLS && has_few_faces {
        Some("has only a few of the die's faces")
    } else if all.len() > 3 && is_throw(others[1]) && !is_throw(column) {
        Some("is not one of the numbered rolls")
    } else if sounds_odd || column.is_headed_as_label() {
        Some("does not sound like rolls")
    } else {
        None
    }
}

/// For a tally with its faces down the column `key`.
pub fn of_counts(
    column: &Column<'_>,
    first: &Column<'_>,
    key: &Column<'_>,
) -> Option<&'static str> {
    let counts = || column.cells.iter().map(|cell| count(cell));
    if column.heading.is_empty() && !first.heading.is_empty() {
        Some("has no heading")
    } else if column.cells.len() > 4 && counts().is_sorted_by(|a, b| a < b) {
        Some("only rises")
    } else if column.distinct() == 1 && first.distinct() > 1 {
        Some("is the same for every face")
    } else if !key.heading.is_empty() && column.heading == key.heading {
        Some("has the heading of the faces")
    } else if headings::has(column.heading, OTHER_NUMBERS) {
        Some("does not sound like counts")
    } else {
        None
    }
}
