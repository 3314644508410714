//! Finds the column of words that says which die each row is of.

use super::cell::is_name;
use super::column::{Column, Kind, mention_all};
use super::headings::{self, DICE, THROWS};
use super::reading::{Reading, Role};
use crate::base::hint::{Change, Layout};
use crate::fairness::doubt::{Doubt, Result};
use crate::fairness::infer::sides_in;

/// So many columns such as `Roll 1` are no set of dice.
const MANY_THROWS: usize = 5;

/// Whether each row holds several rolls of one die, as that of a student does.
pub fn has_row_of_rolls(reading: &Reading<'_>) -> bool {
    let (table, rolls) = (reading.table, reading.with(Role::Rolls));
    let is_throw = |it: &&Column<'_>| {
        headings::is_numbered(it.heading, THROWS) || table.faces.is_value(it.heading)
    };
    match rolls[..] {
        [] => false,
        [only] => only.share(|cell| table.faces.is_run(cell) || table.faces.is_list(cell)) > 0.5,
        _ if table.header.is_some() => rolls.iter().all(is_throw),
        _ => rolls.len() > 2,
    }
}

pub fn find<'a>(reading: &Reading<'a>) -> Result<Option<&'a Column<'a>>> {
    let (table, rolls) = (reading.table, reading.with(Role::Rolls));
    let (options, rows) = (table.options, table.body.len());
    let is_leading = |it: &Column<'_>| rolls.first().is_some_and(|first| it.index < first.index);
    let mut names = reading.open(&[Kind::Names]);
    names.retain(|it| {
        // A label may be written only where it changes. That is refused, but must not pass for notes.
        let starts_block = is_leading(it) && is_name(table.body[0].cell(it.index));
        starts_block || 10 * it.cells.len() >= 9 * rows
    });
    names.sort_by_key(|column| !names_dice(column));

    // Of a class and a name, the name tells more rows apart.
    let owner = names.iter().rev().filter(|it| is_leading(it)).max_by_key(|it| it.distinct());
    let is_owner = |it: &&Column<'_>| {
        it.distinct() == rows || it.is_headed_as_label() || table.header.is_none()
    };
    let owner = owner.copied().filter(is_owner);
    // Beside a single roll, a word that is different in every row is a note.
    let may_vary_later = !table.head.is_whole && names.len() == 1;
    names.retain(|it| {
        let repeats = 2 * it.distinct() <= rows || it.is_headed_as_label() && rows < 8;
        repeats && (it.distinct() > 1 || may_vary_later)
    });

    let has_owned_throws = rolls.len() > 1 && owner.is_some() && has_row_of_rolls(reading);
    if !options.columns.is_empty() && !has_owned_throws {
        return Ok(names.first().copied().filter(|it| names_dice(it)));
    }
    let has_many_throws = table.header.is_some() && rolls.len() >= MANY_THROWS;
    match (&names[..], has_row_of_rolls(reading)) {
        (_, true) if owner.is_some() => Ok(owner),
        (_, _) if options.pooled => Ok(names.first().copied().filter(|it| it.cells.len() == rows)),
        ([], true) if has_many_throws => Err(nameless_rows(&reading.columns[0])),
        ([], _) => Ok(None),
        ([only], _) if rolls.len() == 1 => Ok(Some(only)),
        _ => Err(which_label(&names)),
    }
}

/// Whether a column is about dice, by its heading or by labels such as `d20`.
fn names_dice(column: &Column<'_>) -> bool {
    headings::is(column.heading, DICE) || column.share(|cell| sides_in(cell).is_some()) >= 0.5
}

fn nameless_rows(first: &Column<'_>) -> Doubt {
    Doubt::unclear("each row has numbered rolls, but no name")
        .or("if each row is a die", [Change::By(Some(first.key()))])
        .or("if all are rolls of one die", [Change::Layout(Layout::Rolls)])
        .or("if each column is a die", [Change::Layout(Layout::Columns)])
}

fn which_label(labels: &[&Column<'_>]) -> Doubt {
    let by = |column: &Column<'_>| Change::By(Some(column.key()));
    let words = mention_all(labels);
    let mut doubt = Doubt::unclear(format!("it is unclear what the words in {words} tell apart"));
    for label in labels.iter().take(3) {
        doubt = doubt.or(format!("if {} names the dice", label.mention()), [by(label)]);
    }
    if let [first, second, ..] = labels {
        doubt = doubt.or("if each pair of labels is a die", [by(first), by(second)]);
    }
    doubt
        .or("if each column is a die, whatever the words", [Change::Layout(Layout::Columns)])
        .or("if all are rolls of one die", [Change::Layout(Layout::Rolls)])
        .or("to choose the labels", [Change::By(None)])
}
