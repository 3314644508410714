//! Turns a doubt into an error. Each reading is tried on the head first, and is offered with what
//! it would count.

use super::count::Counted;
use super::doubt::{Doubt, listed, quoted};
use super::reader::{Layout, LogReader};
use super::row::Head;
use crate::base::error::{Error, ErrorKind};
use crate::base::hint::{Change, Hint};
use crate::fairness::model::Model;
use crate::fairness::pearson::{chi_square_tail, statistic};
use crate::fairness::sample::Sample;

/// A reading may meet further doubts, and is followed through so many.
const MOST_FURTHER_DOUBTS: usize = 2;
/// Nobody types more options than this.
const MOST_CHANGES: usize = 12;
const SHOWN_ROWS: usize = 4;
const SHOWN_CELLS: usize = 8;

pub struct OtherSheet<'a> {
    pub name: &'a str,
    pub head: Head,
}

pub fn explain(doubt: Doubt, options: &LogReader, head: &Head, sheets: &[OtherSheet<'_>]) -> Error {
    let Doubt { mut error, readings } = doubt;
    let mut tried: Vec<(Hint, Counted, &Head)> = Vec::new();
    for reading in &readings {
        if let Some((hint, counted)) = follow(reading, options, head, MOST_FURTHER_DOUBTS)
            && !tried.iter().any(|(_, other, _)| are_same(&other.log.samples, &counted.log.samples))
        {
            tried.push((hint, counted, head));
        }
    }
    for sheet in sheets.iter().take(5) {
        let reading = Hint::new(
            "if the rolls are on another sheet",
            [Change::Sheet(Some(sheet.name.to_owned()))],
        );
        if let Some((hint, counted)) = follow(&reading, options, &sheet.head, MOST_FURTHER_DOUBTS) {
            tried.push((hint, counted, &sheet.head));
        }
    }
    for (hint, counted, head) in &tried {
        error = error
            .with_hint(format!("{} ({})", hint.purpose(), describe(counted, head)), hint.changes());
    }
    // What the user must fill in cannot be tried.
    if tried.is_empty() || error.kind() == ErrorKind::Ambiguous {
        for open in readings
            .iter()
            .filter(|it| it.changes() == [Change::Die(None)] && options.die.is_none())
        {
            error = error.with_hint(open.purpose(), open.changes());
        }
    }
    if error.kind() == ErrorKind::Ambiguous || tried.len() != 1 && !head.rows.is_empty() {
        error = error.with_note("The first rows are:");
        let starts = head.rows.iter().filter(|row| row.cells_before == 0);
        for row in starts.filter(|row| row.filled().next().is_some()).take(SHOWN_ROWS) {
            let cells: Vec<String> = row
                .cells
                .iter()
                .take(SHOWN_CELLS)
                .map(|it| it.chars().take(20).collect())
                .collect();
            let more = if row.cells.len() > SHOWN_CELLS { " | …" } else { "" };
            error = error.with_note(&format!("  {}{more}", cells.join(" | ")));
        }
    }
    error
}

/// The reading with whatever more it takes to work, and what it then counts.
fn follow(
    reading: &Hint,
    options: &LogReader,
    head: &Head,
    further: usize,
) -> Option<(Hint, Counted)> {
    match changed(options, reading.changes())?.count(head, &mut [].iter()) {
        Ok(counted) => {
            // To skip many numbers is to bend the counts.
            let is_bent = counted.skipped_numbers > (rolls(&counted) / 10).max(2);
            // A die that is only reached through other doubts must explain the rolls.
            let is_far_fetched = further < MOST_FURTHER_DOUBTS
                && reading.changes().iter().any(|change| matches!(change, Change::Die(_)))
                && counted.log.samples.iter().any(is_far_off);
            (!is_bent && !is_far_fetched).then(|| (reading.clone(), counted))
        }
        Err(_) if further == 0 => None,
        Err(doubt) => doubt
            .readings
            .iter()
            .find_map(|next| follow(&joined(reading, next)?, options, head, further - 1)),
    }
}

/// `None` if the second reading takes back what the first said.
fn joined(first: &Hint, next: &Hint) -> Option<Hint> {
    let is_column = |change: &Change| matches!(change, Change::Column(_));
    let mut changes = first.changes().to_vec();
    if !next.changes().iter().any(is_column) {
        changes.extend_from_slice(next.changes());
        return Some(Hint::new(format!("{}, and {}", first.purpose(), next.purpose()), changes));
    }
    // A later choice of columns narrows an earlier one.
    changes.retain(|change| !is_column(change));
    changes.extend_from_slice(next.changes());
    (!changes.contains(&Change::ReadAsColumns)).then(|| Hint::new(first.purpose(), changes))
}

/// The options with some changes; `None` if one would overrule what is already chosen.
fn changed(options: &LogReader, changes: &[Change]) -> Option<LogReader> {
    let mut new = options.clone();
    for change in changes {
        new = match change {
            Change::Die(Some(die)) if new.die.is_none() => new.die(Model::parse(die).ok()?),
            Change::Sheet(Some(sheet)) if new.sheet.is_none() => new.sheet(sheet),
            Change::Column(Some(name)) if options.columns.is_empty() => new.column(name),
            Change::By(Some(name)) if !new.by.contains(name) => new.by(name),
            Change::ReadAsRolls if new.layout.is_none() => new.layout(Layout::Rolls),
            Change::ReadAsColumns if new.layout.is_none() => new.layout(Layout::Columns),
            Change::ReadAsTally if new.layout.is_none() => new.layout(Layout::Tally),
            Change::SkipInvalid if !new.skip_invalid => new.skip_invalid(true),
            _ => return None,
        };
    }
    (changes.len() <= MOST_CHANGES).then_some(new)
}

fn are_same(some: &[Sample], others: &[Sample]) -> bool {
    let is_same = |(a, b): (&Sample, &Sample)| a.counts() == b.counts() && a.model() == b.model();
    some.len() == others.len() && some.iter().zip(others).all(is_same)
}

fn is_far_off(sample: &Sample) -> bool {
    let rolls = sample.rolls() as f64;
    let expected: Vec<f64> =
        sample.model().faces().iter().map(|(_, chance)| chance * rolls).collect();
    chi_square_tail(statistic(sample.counts().iter().copied(), &expected), expected.len() - 1)
        < 1e-6
}

fn rolls(counted: &Counted) -> u64 {
    counted.log.samples.iter().map(Sample::rolls).sum()
}

fn describe(counted: &Counted, head: &Head) -> String {
    let rolls = rolls(counted);
    let mut text = match &counted.log.samples[..] {
        [only] if only.name() == "die" => format!("{rolls} rolls of {}", only.model().name()),
        [only] => format!("{rolls} rolls of {} as {}", quoted(only.name()), only.model().name()),
        dice if dice.len() <= 3 => {
            format!("{rolls} rolls of {}", listed(dice.iter().map(|it| quoted(it.name()))))
        }
        dice => format!("{rolls} rolls of {} dice", dice.len()),
    };
    if counted.skipped > 0 {
        text += &format!(", {} skipped", counted.skipped);
    }
    if !head.is_whole {
        text += " in the first rows";
    }
    text
}
