//! Options that may get past a doubt. Each is tried on the first rows before it is offered.

use super::column::{self, Column, Kind, mention_all};
use super::headings::{self, THROWS};
use super::reader::{Log, LogReader};
use super::reading::Role;
use super::row::Head;
use super::table::Table;
use super::{count, oddity, samples, shapes};
use crate::base::hint::{Change, Hint, Layout};
use crate::fairness::Sample;
use crate::fairness::doubt::{Result, test_as};
use crate::fairness::infer::rivals::highest;
use crate::fairness::infer::seem_biased;

/// The columns of a wider table are not tried one by one.
const MOST_TRIED: usize = 12;

/// The offers of a doubt, with those that its table suggests. The likeliest come first.
pub fn widen(offers: &[Hint], table: &Table<'_>, columns: &[Column<'_>]) -> Vec<Hint> {
    let values: Vec<&Column<'_>> = columns.iter().filter(|it| it.kind == Kind::Values).collect();
    let mut plain = values.clone();
    plain.retain(|it| oddity::of_rolls(it, &values, table).is_none());
    let is_of_rolls = match shapes::choose(table, columns) {
        Ok(reading) => reading.values() == Role::Rolls && table.header.is_some(),
        Err(_) => offers.iter().any(|it| it.changes() == [Change::Layout(Layout::Columns)]),
    };
    let mut all = offers.to_vec();
    if is_of_rolls && values.len() > 1 && table.options.columns.is_empty() {
        let labels: Vec<Hint> = columns.iter().filter_map(as_label).take(2).collect();
        let place = if plain.len() < values.len() { 0 } else { all.len() };
        all.splice(place..place, fewer_columns(table, &labels, &values, &plain));
    }
    if values.len() == 1 || !values.iter().any(|it| it.has_lists(table)) {
        all.push(Hint::new("if the numbers are counts", [Change::Layout(Layout::Counts)]));
    }
    all.extend(columns.last().and_then(die_of_words));
    all
}

/// An offer with whatever more it takes to work, and what it then counts.
pub fn follow(offer: &Hint, options: &LogReader, head: &Head) -> Option<(Hint, Log)> {
    let doubt = match trial(&options.following(offer)?, head) {
        Ok(log) => return is_harmless(offer, &log).then(|| (offer.clone(), log)),
        Err(_) if offer.changes() == [Change::Layout(Layout::Counts)] => return None,
        Err(doubt) => doubt,
    };
    let keeps_layout = |it: &&Hint| !it.changes().iter().any(|it| matches!(it, Change::Layout(_)));
    doubt.offers.iter().filter(keeps_layout).find_map(|next| {
        let purpose = format!("{}, and {}", offer.purpose(), next.purpose());
        let both = Hint::new(purpose, [offer.changes(), next.changes()].concat());
        let log = trial(&options.following(&both)?, head).ok()?;
        is_harmless(&both, &log).then_some((both, log))
    })
}

/// What to say of an offer to read counts that is held back only because they are uneven.
pub fn held_back(offer: &Hint, options: &LogReader, head: &Head) -> Option<String> {
    let layout = match offer.changes() {
        [Change::Layout(Layout::Tally)] => "tally",
        [Change::Layout(Layout::Counts)] => "counts",
        _ => return None,
    };
    trial(&options.following(offer)?, head).ok()?;
    Some(format!("only {}, choose the layout `{layout}`: it would find bias", offer.purpose()))
}

fn trial(options: &LogReader, head: &Head) -> Result<Log> {
    let table = Table::new(head, options)?;
    let columns = Column::all(&table);
    let counts = count::run(&shapes::choose(&table, &columns)?, &mut Vec::new().into_iter())?;
    samples::finish(counts, options)
}

/// Bias could be an offer's own doing, so only one that assumes next to nothing may find any.
fn is_harmless(offer: &Hint, log: &Log) -> bool {
    let rolls: u64 = log.samples.iter().map(Sample::rolls).sum();
    let counts = || log.samples.iter().map(Sample::counts);
    let assumes_little = match offer.changes() {
        [Change::SkipInvalid] => {
            50 * log.skipped <= rolls.max(50) && counts().all(|it| !it.contains(&0))
        }
        [Change::Sides(_), Change::Column(_)] => counts().all(|it| 2 * highest(it) >= it.len()),
        _ => false,
    };
    let skips_most = log.skipped > 3 * rolls;
    assumes_little || !skips_most && !seem_biased(&log.samples)
}

/// Offers to read only the columns that pass for dice by themselves, with another as their label.
fn fewer_columns(
    table: &Table<'_>,
    labels: &[Hint],
    values: &[&Column<'_>],
    plain: &[&Column<'_>],
) -> Vec<Hint> {
    let offer = |label: Option<&Hint>, chosen: &[&Column<'_>]| {
        let (lead, changes) = label.map_or(("if", &[][..]), |it| (it.purpose(), it.changes()));
        let purpose = format!("{lead} the rolls are in {}", mention_all(chosen));
        Hint::new(purpose, [changes, &column::choose(chosen)].concat())
    };
    let mut offers = Vec::new();
    for label in labels.iter().map(Some).chain([None]) {
        let is_die = |it: &&Column<'_>| {
            let alone = table.options.following(&offer(label, &[it]));
            alone.is_some_and(|options| trial(&options, table.head).is_ok())
        };
        let mut dice = plain.to_vec();
        let are_numbered = dice.iter().all(|it| headings::is_numbered(it.heading, THROWS));
        if values.len() <= MOST_TRIED && !are_numbered {
            dice.retain(is_die);
        }
        if (1..values.len()).contains(&dice.len()) {
            offers.push(offer(label, &dice));
        }
    }
    // Each may still pass for another die, or hold all the rolls of its row.
    let is_odd_one_out = offers.is_empty() && plain.len() < values.len();
    offers.extend(plain.iter().filter(|_| is_odd_one_out).take(3).map(|it| offer(None, &[it])));
    offers.extend(values.iter().find(|it| it.has_lists(table)).map(|it| offer(None, &[it])));
    offers
}

/// The start of an offer, if a column may say which die a row is of.
fn as_label(column: &Column<'_>) -> Option<Hint> {
    let (name, key) = (column.mention(), column.key());
    if column.has_sizes() && column.cells.len() > 1 {
        Some(Hint::new(format!("if {name} has the size of each die, and"), [Change::Sides(key)]))
    } else if column.is_headed_as_label() {
        Some(Hint::new(format!("if {name} names the dice, and"), [Change::By(Some(key))]))
    } else {
        None
    }
}

/// A few words over and over may be the faces.
fn die_of_words(column: &Column<'_>) -> Option<Hint> {
    let mut words: Vec<&str> = column.cells.iter().flat_map(|cell| cell.split(' ')).collect();
    let rolls = words.len();
    words.sort_unstable();
    words.dedup();
    let are_few = (2..=6).contains(&words.len()) && rolls > 2 * words.len();
    let are_plain = words.iter().all(|word| word.chars().all(char::is_alphabetic));
    let die = match &words[..] {
        ["+", "-", ..] | ["-1", "0", "1"] => "dF".to_owned(),
        _ if are_few && are_plain => format!("d{{\"{}\"}}", words.join("\", \"")),
        _ => return None,
    };
    Some(Hint::new("if these are its faces", [test_as(&die)]))
}
