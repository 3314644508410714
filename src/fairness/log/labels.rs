//! Finds the column of words that says which die each row is of.

use super::cell::words;
use super::column::mention_all;
use super::doubt::{Doubt, Result};
use super::headings::{self, DICE, NAMES, THROWS};
use super::plan::{Dice, Plan, Role};
use super::reader::LogReader;
use super::table::{Column, Table};
use crate::base::hint::{Change, Hint};

/// So many columns such as `Roll 1` are no set of dice.
const MANY_THROWS: usize = 5;

pub fn choose(plan: &mut Plan, options: &LogReader, table: &Table<'_>) -> Result<()> {
    if options.layout.is_some() {
        return Ok(());
    }
    let rolls = plan.with(Role::Rolls, table);
    let is_row_of_rolls = is_row_of_rolls(table, &rolls);
    if let Some(&label) = plan.with(Role::Label, table).first() {
        // A label with one row cannot have a die in each column.
        let has_one_row = options.by.len() == 1 && label.distinct() == table.body.len();
        if is_row_of_rolls || has_one_row {
            plan.dice = Dice::Together;
        }
        return Ok(());
    }
    let mut names: Vec<Column<'_>> =
        plan.open(table).into_iter().filter(|&it| could_be_label(it)).collect();
    names.sort_by_key(|&column| !names_dice(column));
    if is_row_of_rolls {
        return label_rows(plan, options, table, &names);
    }
    // A word that is different in every row is a note.
    let rows = table.body.len();
    names.retain(|&it| 2 * it.distinct() <= rows || rows < 8 && is_headed_as_label(it));
    let varied: Vec<Column<'_>> = names.iter().copied().filter(|it| it.distinct() > 1).collect();
    let is_complete =
        |label: Column<'_>| label.len() >= rolls.iter().map(|it| it.len()).max().unwrap_or(0);
    let is_chosen = !options.columns.is_empty();
    let is_only_column = rolls.len() == 1;
    let label = match varied[..] {
        // One label so far may have company after the head.
        [] if is_only_column && !is_chosen => names.first().copied().filter(|&it| is_complete(it)),
        [] => None,
        [first, ..] if is_chosen && !names_dice(first) => {
            let by = Change::By(Some(first.key()));
            plan.hints
                .push(Hint::new(format!("for a die for each label in {}", first.mention()), [by]));
            None
        }
        [only] if is_only_column && is_complete(only) => Some(only),
        [first, ..] if options.pooled => Some(first).filter(|&it| is_complete(it)),
        _ => return Err(which_label(&varied)),
    };
    if let Some(label) = label {
        plan.set(label, Role::Label);
    }
    Ok(())
}

/// Whether each row holds several rolls of one die, as that of a student does.
fn is_row_of_rolls(table: &Table<'_>, rolls: &[Column<'_>]) -> bool {
    let is_several =
        |cell: &str| table.faces.is_run(cell) && cell.len() > 3 || words(cell).nth(2).is_some();
    match rolls {
        [only] => only.share(is_several) > 0.5,
        _ if table.header.is_some() => rolls.iter().all(is_numbered_throw),
        _ => rolls.len() > 2,
    }
}

fn label_rows(
    plan: &mut Plan,
    options: &LogReader,
    table: &Table<'_>,
    names: &[Column<'_>],
) -> Result<()> {
    let rolls = plan.with(Role::Rolls, table);
    let rows = table.body.len();
    let is_usable = |label: &&Column<'_>| {
        let has_few_rolls = label.distinct() == rows && rolls.len() == 2;
        label.len() == rows && label.distinct() > 1 && !has_few_rolls
    };
    // Of a class and a name, the name tells more rows apart.
    if let Some(&label) = names.iter().rev().filter(is_usable).max_by_key(|it| it.distinct()) {
        plan.set(label, Role::Label);
        plan.dice = Dice::Together;
    } else if plan.dice == Dice::ByColumn
        && rolls.len() >= MANY_THROWS
        && !options.pooled
        && options.columns.is_empty()
    {
        let mut doubt = Doubt::unclear("each row has numbered rolls, but no name");
        if let Some(first) = table.columns().next().filter(|it| plan.role(it.index) != Role::Rolls)
        {
            doubt = doubt.or("if each row is a die", [Change::By(Some(first.key()))]);
        }
        return Err(doubt
            .or("if all are rolls of one die", [Change::ReadAsRolls])
            .or("if each column is a die", [Change::ReadAsColumns]));
    }
    Ok(())
}

fn could_be_label(column: Column<'_>) -> bool {
    let numbers_throws =
        |cell: &str| headings::numbered(cell).is_some_and(|stem| headings::is(stem, THROWS));
    let is_full = 10 * column.len() >= 9 * column.table.body.len();
    column.holds_names()
        && column.share(numbers_throws) < 0.5
        && (is_full || is_headed_as_label(column))
        && !column.is_index(None)
}

fn is_headed_as_label(column: Column<'_>) -> bool {
    column.is_headed(DICE) || column.is_headed(NAMES)
}

/// Whether a column is about dice, by its heading or by labels such as `d20`.
fn names_dice(column: Column<'_>) -> bool {
    column.is_headed(DICE) || column.share(|cell| headings::sides_in(cell).is_some()) >= 0.5
}

fn which_label(labels: &[Column<'_>]) -> Doubt {
    let by = |column: &Column<'_>| Change::By(Some(column.key()));
    let mut doubt = Doubt::unclear(format!(
        "it is unclear what the labels in {} tell apart",
        mention_all(labels)
    ));
    // Dice of different sizes must not be mixed by any advice.
    let has_sizes = labels[0].share(|cell| headings::sides_in(cell).is_some()) >= 0.5;
    for label in labels.iter().take(if has_sizes { 1 } else { 3 }) {
        doubt = doubt.or(format!("if {} names the dice", label.mention()), [by(label)]);
    }
    if let [first, second, ..] = labels {
        let mut both = [first, second];
        both.sort_by_key(|column| column.index);
        doubt = doubt.or("if each pair of labels is a die", both.map(by));
    }
    if has_sizes {
        return doubt;
    }
    doubt
        .or("if each column is a die, whatever the label", [Change::ReadAsColumns])
        .or("if all are rolls of one die", [Change::ReadAsRolls])
}

/// Whether the heading numbers the rolls of a row, as `Roll 1` does and `Die 1` does not.
pub fn is_numbered_throw(column: &Column<'_>) -> bool {
    headings::numbered(column.heading())
        .is_some_and(|stem| stem.is_empty() || headings::is(stem, THROWS))
}
