//! Why a column of numbers may be something else than its neighbours. Such a column is asked about.

use super::cell::{count, parts};
use super::column::Column;
use super::headings::{self, COUNTS, DERIVED, NOTES, OTHER_NUMBERS, RESULTS, THROWS};
use super::table::Table;
use crate::fairness::infer::sides_in;

/// So many rolls show more than half of the faces of a small die, and more than seven of any.
const ENOUGH_ROLLS: usize = 30;
const FEW_FACES: usize = 7;
/// In so many rows, a die is not the highest or the lowest of a few by luck.
const ROWS_TO_COMPARE: usize = 16;
const MOST_COMPARED: usize = 8;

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
        [NOTES, OTHER_NUMBERS, DERIVED, COUNTS].iter().any(|it| headings::is(column.heading, it));
    let says_rolls = |it: &Column<'_>| headings::has(it.heading, RESULTS);
    let is_outranked = !says_rolls(column)
        && sides_in(column.heading).is_none()
        && others.iter().any(|it| headings::is(it.heading, RESULTS));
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
    } else if is_extreme(column, all, table) {
        Some("is always the highest or the lowest of its row")
    } else if sounds_odd || is_outranked || column.is_headed_as_label() {
        Some("does not sound like rolls")
    } else {
        None
    }
}

/// Whether a column has the die that was kept of those beside it.
fn is_extreme(column: &Column<'_>, all: &[&Column<'_>], table: &Table<'_>) -> bool {
    if !(3..=MOST_COMPARED).contains(&all.len()) || column.cells.len() < ROWS_TO_COMPARE {
        return false;
    }
    let (mut is_highest, mut is_lowest) = (true, true);
    for row in &table.body {
        let others = all.iter().filter(|it| it.index != column.index);
        let others = others.filter_map(|it| count(row.cell(it.index)));
        let own = count(row.cell(column.index));
        is_highest &= own == others.clone().max();
        is_lowest &= own == others.min();
    }
    is_highest || is_lowest
}

/// Whether a row of counts is worked out from another: its running total, each face times its
/// count, or its percentages.
pub fn is_derived(row: &[f64], source: &[f64]) -> bool {
    let total: f64 = source.iter().sum();
    let mut sum = 0.0;
    let (mut runs, mut multiplies, mut is_percent) = (true, true, (total - 100.0).abs() > 5.0);
    for ((&own, &count), face) in row.iter().zip(source).zip(1..) {
        sum += count;
        runs &= own == sum;
        multiplies &= own == count * f64::from(face);
        is_percent &= (own - 100.0 * count / total).abs() <= 0.5;
    }
    row.len() > 3 && total > 0.0 && (runs || multiplies || is_percent)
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
    } else if headings::names_other_numbers(column.heading) {
        Some("does not sound like counts")
    } else {
        None
    }
}
