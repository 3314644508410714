//! What to say about a value that the die cannot show.

use super::cell::is_formula;
use super::doubt::{Doubt, invalid, quoted, test_as};
use super::plan::{Dice, Plan, Role};
use super::table::{Column, Table};
use super::{column, rivals};
use crate::base::hint::Change;

#[cold]
pub fn cannot_show(table: &Table<'_>, plan: &Plan, line: u64, column: usize, cell: &str) -> Doubt {
    let faces = table.faces;
    if is_formula(cell) {
        let error = invalid(format!("line {line}: a formula has no value"));
        return Doubt::from(error)
            .help("open the file in a spreadsheet program, and save it again");
    }
    let what = match faces.model {
        Some(model) => format!("a value that {} can show", model.name()),
        None => "a face of any common die".to_owned(),
    };
    let mut doubt = Doubt::from(invalid(format!("line {line}: {} is not {what}", quoted(cell))));
    let is_mostly_valid = |it: &Column<'_>| it.share(|cell| faces.place(cell).is_some()) > 0.9;
    let (valid, others): (Vec<_>, Vec<_>) =
        plan.with(Role::Rolls, table).into_iter().partition(is_mostly_valid);
    if plan.dice == Dice::ByColumn && !valid.is_empty() && !others.is_empty() {
        let condition = format!("if {} is to be left out", column::mention_all(&others));
        doubt = doubt.or(condition, column::choose(&valid));
    }
    if let Some(die) = rivals::die_of_digits(table.column(column).cells()) {
        doubt = doubt.or("if each digit is a roll", [test_as(&die)]);
    }
    if matches!(cell, "+" | "-" | "−") {
        doubt = doubt.or("if they are Fate dice", [test_as("dF")]);
    }
    doubt
        .help("correct it if it is a slip, and check the die if it is not")
        .or("if such values are no rolls", [Change::SkipInvalid])
        .or("if another die was rolled, such as `4dF`", [Change::Die(None)])
}
