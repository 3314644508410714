//! Tallies whose faces stand among words, as in the headings `Rolled a 1` to `Rolled a 6`.

use rustc_hash::FxHashSet;
use statrs::function::factorial::ln_factorial;

use super::cell::{count, is_digits};
use super::doubt::{Doubt, Result, invalid};
use super::faces::{COMMON_DICE, Faces, common_die};
use super::headings::{self, COUNTS, DICE, NAMES, THROWS, number_in};
use super::reader::{Layout, LogReader};
use super::rivals::SLIP;
use super::row::Row;
use super::table::{Column, Table};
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

/// Whether the numbers of each die scatter as counts do, or as rolls do. Asks if they could be either.
pub fn are_counts(dice: &[Vec<&str>], places: &[usize], faces: &Faces<'_>) -> Result<bool> {
    let cells = || dice.iter().flatten().filter(|cell| !faces.says_nothing(cell));
    let rolls = || cells().filter(|cell| is_roll(cell, faces));
    if 2 * rolls().count() <= cells().count() {
        return Ok(true);
    }
    let highest = rolls().filter_map(|cell| faces.place(cell)).max().unwrap_or(0);
    let sides = if faces.model.is_some() { faces.len() } else { common_die(highest) };
    // The logarithm of how much likelier they are as counts. Each further mean that is fitted costs one.
    let mut evidence = 1.0 - dice.len() as f64;
    for cells in dice {
        let numbers: Vec<(u64, &str)> =
            cells.iter().filter_map(|&cell| Some((count(cell)?, cell))).collect();
        let mean =
            numbers.iter().map(|(count, _)| *count as f64).sum::<f64>() / numbers.len() as f64;
        for &(count, cell) in &numbers {
            let poisson = count as f64 * mean.max(SLIP).ln() - mean - ln_factorial(count);
            let as_roll = if is_roll(cell, faces) { 1.0 / sides as f64 } else { SLIP };
            evidence += poisson.max(SLIP.ln()) - as_roll.ln();
        }
    }
    let exceeds_faces = places.iter().all(|&place| place < highest);
    if evidence > f64::ln(if exceeds_faces { 3.0 } else { 100.0 }) {
        return Ok(true);
    }
    // A few counts of a loaded die can scatter in any way.
    if evidence < SLIP.ln() && cells().count() > 100 {
        return Ok(false);
    }
    Err(tally_or_rolls())
}

/// Whether these are all the faces of the die, or of a common die or sum, each once.
pub fn is_complete(places: &[usize], faces: &Faces<'_>) -> bool {
    let (Some(&low), Some(&high)) = (places.iter().min(), places.iter().max()) else {
        return false;
    };
    let is_common = low == 1 && COMMON_DICE.contains(&high)
        || [(2, 12), (3, 18), (0, 9)].contains(&(low, high));
    let wanted = if faces.model.is_some() { faces.len() } else { high - low + 1 };
    (faces.model.is_some() || is_common)
        && places.len() == wanted
        && places.iter().collect::<FxHashSet<_>>().len() == wanted
}

pub(crate) fn is_roll(cell: &str, faces: &Faces<'_>) -> bool {
    let is_zero = faces.model.is_none() && faces.place(cell) == Some(0);
    faces.place(cell).is_some() && !is_zero && count(cell).is_none_or(|count| count < 1000)
}

pub(crate) fn tally_or_rolls() -> Doubt {
    Doubt::unclear("this could be a tally of faces with their counts, or numbered rolls")
        .or("if they are faces and counts", [Change::ReadAsTally])
        .or("if they are rolls of one die", [Change::ReadAsRolls])
        .or("if each column is a die", [Change::ReadAsColumns])
}
