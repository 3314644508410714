//! Turns a doubt into a question: what each offer would count, and the first rows.

use super::column::Column;
use super::offers;
use super::reader::LogReader;
use super::row::Head;
use super::table::Table;
use crate::base::error::{Error, ErrorKind};
use crate::base::hint::{Change, Hint};
use crate::base::words::grouped;
use crate::fairness::Sample;
use crate::fairness::doubt::{Doubt, listed, quoted};
use crate::fairness::infer::counted::NAMELESS;

const MOST_OFFERS: usize = 5;
const SHOWN_ROWS: usize = 5;
const SHOWN_COLUMNS: usize = 10;
const SHOWN_CHARACTERS: usize = 14;

pub fn ask(doubt: Doubt, options: &LogReader, head: &Head, sheets: &[(String, Head)]) -> Error {
    let Doubt { mut error, mut offers } = doubt;
    let mut has_columns = false;
    if let Ok(table) = Table::new(head, options) {
        let columns = Column::all(&table);
        has_columns = columns.len() > 1;
        offers = offers::widen(&offers, &table, &columns);
    }
    let mut tries: Vec<(Hint, &Head)> = offers.iter().map(|offer| (offer.clone(), head)).collect();
    for (name, head) in sheets.iter().take(MOST_OFFERS) {
        let sheet = Change::Sheet(Some(name.clone()));
        tries.push((Hint::new("if the rolls are on another sheet", [sheet]), head));
    }
    let mut shown: Vec<Vec<Sample>> = Vec::new();
    let mut held_back = None;
    for (offer, head) in tries {
        let Some((offer, log)) = offers::follow(&offer, options, head) else {
            held_back = held_back.or_else(|| offers::held_back(&offer, options, head));
            continue;
        };
        if shown.len() < MOST_OFFERS && !shown.iter().any(|other| are_same(other, &log.samples)) {
            let purpose = format!("{} ({})", offer.purpose(), describe(&log.samples, head));
            error = error.with_hint(purpose, offer.changes());
            shown.push(log.samples);
        }
    }
    if let Some(help) = held_back {
        error = error.with_help(help);
    }

    // What the user must fill in cannot be tried.
    let is_unclear = error.kind() == ErrorKind::Ambiguous && has_columns;
    if is_unclear && options.columns.is_empty() {
        offers.push(Hint::new("to choose what is read", [Change::Column(None)]));
    }
    for offer in offers {
        let is_open = match offer.changes() {
            [Change::Die(None)] => options.die.is_none() && options.sides.is_none(),
            [change] => {
                matches!(change, Change::Column(None) | Change::By(None) | Change::Faces(None))
            }
            _ => false,
        };
        if is_open {
            error = error.with_hint(offer.purpose(), offer.changes());
        }
    }
    if is_unclear || shown.is_empty() && has_columns {
        for line in first_rows(head) {
            error = error.with_note(&line);
        }
    }
    error
}

fn are_same(some: &[Sample], others: &[Sample]) -> bool {
    let is_same = |(a, b): (&Sample, &Sample)| a.counts() == b.counts() && a.model() == b.model();
    some.len() == others.len() && some.iter().zip(others).all(is_same)
}

fn describe(samples: &[Sample], head: &Head) -> String {
    let rolls = match samples.iter().map(Sample::rolls).sum() {
        1 => "1 roll".to_owned(),
        many => format!("{} rolls", grouped(many)),
    };
    let dice = match samples {
        [only] if only.name() == NAMELESS => only.model().name().to_owned(),
        [only] => format!("{} as {}", quoted(only.name()), only.model().name()),
        [_, _] | [_, _, _] => listed(samples.iter().map(|it| quoted(it.name()))),
        _ => format!("{} dice", samples.len()),
    };
    format!("{rolls} of {dice}{}", if head.is_whole { "" } else { " in the first rows" })
}

/// A grid of the first rows, under the numbers of their columns.
fn first_rows(head: &Head) -> Vec<String> {
    let says_something = |first: &str| !first.is_empty() && !first.starts_with("# ");
    let rows = head.rows.iter().filter(|row| row.cells_before == 0 && says_something(row.first()));
    let rows: Vec<_> = rows.take(SHOWN_ROWS).collect();
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut lines = vec![format!("{:>9}", "column")];
    lines.extend(rows.iter().map(|row| format!("{:>9}", format!("line {}", row.line))));
    for column in 0..width.min(SHOWN_COLUMNS) {
        let mut cells = vec![(column + 1).to_string()];
        cells.extend(
            rows.iter().map(|row| row.cell(column).chars().take(SHOWN_CHARACTERS).collect()),
        );
        let widest = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &format!(" | {cell:widest$}");
        }
    }
    let more = if width > SHOWN_COLUMNS { " | …" } else { "" };
    let lines = lines.iter().map(|line| format!("{line}{more}").trim_end().to_owned());
    ["the log starts like this:".to_owned()].into_iter().chain(lines).collect()
}
