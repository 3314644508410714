//! The shapes with single rolls: a list, columns, long form, and a row for each student.

use super::cell::parts;
use super::column::{self, Column, Kind};
use super::headings::{self, GLUE};
use super::reading::{Dice, Reading, Role};
use super::table::Table;
use super::{labels, oddity};
use crate::base::hint::{Change, Layout};
use crate::fairness::doubt::{Doubt, Result, quoted};

pub fn find<'a>(table: &'a Table<'a>, columns: &'a [Column<'a>]) -> Result<Reading<'a>> {
    let options = table.options;
    let mut reading = Reading::stated(table, columns, Layout::Rolls)?;
    let is_chosen = !options.columns.is_empty();
    if !is_chosen {
        refuse_rolls_in_text(&reading)?;
        reading.set(&without_total(reading.open(&[Kind::Values]), table), Role::Rolls);
    }
    let rolls = reading.with(Role::Rolls);
    if !is_chosen && options.layout.is_none() && rolls.len() > 1 {
        refuse_odd_columns(&rolls, table)?;
    }
    let is_settled = matches!(options.layout, Some(Layout::Rolls | Layout::Columns));
    if !is_settled && options.by.is_empty() {
        reading.set(labels::find(&reading)?.as_slice(), Role::Label);
    }
    // A label with one row cannot have a die in each column.
    let has_own_rows = |label: &&Column<'_>| {
        labels::has_row_of_rolls(&reading)
            || rolls.len() > 1 && label.distinct() == table.body.len()
    };
    let has_headings = table.header.is_some() || is_chosen;
    reading.dice = match options.layout {
        Some(Layout::Columns) => Dice::ByColumn,
        Some(Layout::Rolls) => Dice::Together,
        _ if has_headings && !reading.with(Role::Label).iter().any(has_own_rows) => Dice::ByColumn,
        _ => Dice::Together,
    };
    if !has_headings && reading.dice == Dice::Together {
        reading.beyond = Role::Rolls;
        reading.set(&reading.with(Role::Unseen), Role::Rolls);
    }
    reading.layout = match reading.dice {
        _ if options.layout == Some(Layout::Digits) || are_run_together(&rolls, table) => {
            Layout::Digits
        }
        Dice::ByColumn => Layout::Columns,
        _ => Layout::Rolls,
    };
    Ok(reading)
}

fn refuse_odd_columns(rolls: &[&Column<'_>], table: &Table<'_>) -> Result<()> {
    for column in rolls {
        if let Some(why) = oddity::of_rolls(column, rolls, table) {
            return Err(Doubt::unclear(format!("{} {why}", column.mention()))
                .or("if each column is a die all the same", [Change::Layout(Layout::Columns)]));
        }
    }
    Ok(())
}

/// In `5d8 (7, 2, 5)` or `Ann 2, 5, 1` the first roll shares its cell, as in `Group 2, 5, 1` none does.
fn refuse_rolls_in_text(reading: &Reading<'_>) -> Result<()> {
    let table = reading.table;
    let words_before_roll = |cell| {
        let (words, last) = str::rsplit_once(cell, [' ', '(', '['])?;
        let is_roll = table.faces.place(last.trim_matches(['*', ')', ']'])).is_some();
        (is_roll && !words.is_empty()).then_some(words)
    };
    for column in reading.open(&[Kind::Text, Kind::Names]) {
        let mut words: Vec<&str> =
            column.cells.iter().copied().filter_map(words_before_roll).collect();
        let is_usual = 2 * words.len() > table.body.len();
        words.dedup();
        let is_cut = column.cells[0].contains(['(', '[']) || words.len() > 1;
        if is_usual && is_cut && table.header.is_none() {
            return Err(Doubt::unclear(format!(
                "{} may have a roll in it",
                quoted(column.cells[0])
            ))
            .help("give each roll a cell of its own, or write lines like `Ann: 2, 5, 1`")
            .or("if it is only a name", [Change::By(Some(column.key()))]));
        }
    }
    Ok(())
}

/// The parts without their total, or the total alone if only that fits the die.
fn without_total<'a>(mut columns: Vec<&'a Column<'a>>, table: &Table<'_>) -> Vec<&'a Column<'a>> {
    if let Some(total) = column::total(&columns, table) {
        let fits = |it: &&Column<'_>| it.share(|cell| table.faces.place(cell).is_some()) == 1.0;
        let (sum, parts): (Vec<_>, Vec<_>) = columns.iter().partition(|it| it.index == total);
        columns = if sum.iter().all(fits) && !parts.iter().all(fits) { sum } else { parts };
    }
    columns
}

/// A stray `66` among single digits is a slip, not two rolls.
fn are_run_together(rolls: &[&Column<'_>], table: &Table<'_>) -> bool {
    let (mut in_runs, mut others) = (0, 0);
    for part in rolls.iter().flat_map(|column| &column.cells).flat_map(|cell| parts(cell)) {
        if table.faces.is_run(part) {
            in_runs += part.len();
        } else {
            others += 1;
        }
    }
    in_runs > 4 * others
}

/// Whether the line above a list has a word for each of its columns, as `# red,blue` does.
pub fn has_loose_headings(reading: &Reading<'_>) -> bool {
    let table = reading.table;
    let above = table.head.rows.iter().find(|row| row.line + 1 == table.first_line);
    above.is_some_and(|row| {
        let words = row.filled().filter(|(_, cell)| *cell != "#").count();
        words >= reading.columns.len() && !headings::has(&row.text(), GLUE)
    })
}
