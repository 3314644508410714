//! Says how many of the plays `given` keeps.

use crate::base::words::grouped;
use crate::exact::odds::Odds;
use crate::report::document::{Block, Document, Table};
use crate::report::labels::Labels;
use crate::report::numbers::{counted, percent, short_fraction};
use crate::study::results::{Entry, Results};

/// With more cases than this, only the least and the greatest share are given.
const MOST_ROWS: usize = 20;

pub fn add(document: &mut Document, results: &Results, labels: &Labels<'_>) {
    let has_own = results.entries().iter().any(|entry| entry.output().condition.is_some());
    // Unless an output has a condition of its own, the first speaks for its case.
    let speakers: Vec<&Entry> =
        results.entries().iter().filter(|it| has_own || it.place == 0).collect();
    let cases: Vec<&Entry> =
        speakers.iter().copied().filter(|entry| entry.has_condition()).collect();
    let label =
        |entry: &Entry| if has_own { labels.of_entry(entry) } else { labels.of_case(entry.case()) };
    match cases[..] {
        [] => {}
        [entry] if speakers.len() == 1 => document.text(sentence(entry)),
        _ if cases.len() > MOST_ROWS => {
            let shares = || cases.iter().map(|entry| share(entry));
            let (least, most) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
            document.text(format!(
                "These are among the plays in which what is given holds: {} to {} of all.",
                percent(least),
                percent(most)
            ));
        }
        _ => {
            document.add(Block::Gap);
            document.text("These are among the plays in which what is given holds:");
            document.table(table(&cases, label));
        }
    }
}

fn sentence(entry: &Entry) -> String {
    if entry.tallies().is_empty() {
        let chance = entry.odds().map(chance).unwrap_or_default();
        return format!("These are among the plays in which what is given holds: {chance} of all.");
    }
    let discarded = counted(counts(entry).1, "play");
    let exact = entry.odds().map(|odds| format!("; its chance is {}", chance(odds)));
    format!(
        "Discarded: {discarded}. What is given held in {} of all{}.",
        percent(share(entry)),
        exact.unwrap_or_default()
    )
}

fn table(cases: &[&Entry], label: impl Fn(&Entry) -> String) -> Table {
    let mut table = Table::new(["", "of all plays", "discarded"]);
    for entry in cases {
        let label = label(entry);
        table.row(match entry.odds().filter(|_| entry.tallies().is_empty()) {
            Some(odds) => [label, chance(odds), String::new()],
            None => [label, percent(share(entry)), grouped(counts(entry).1)],
        });
    }
    table.without_empty_columns()
}

/// The plays of all runs that were kept, and those that were discarded.
fn counts(entry: &Entry) -> (u64, u64) {
    let tallies = entry.tallies().iter();
    tallies.fold((0, 0), |(kept, lost), tally| (kept + tally.trials(), lost + tally.discarded()))
}

/// The share of the plays that were kept or, without any, the chance of that.
fn share(entry: &Entry) -> f64 {
    match counts(entry) {
        (0, 0) => entry.odds().and_then(Odds::given).unwrap_or(0.0),
        (kept, discarded) => kept as f64 / (kept as f64 + discarded as f64),
    }
}

fn chance(odds: &Odds) -> String {
    let percent = percent(odds.given().unwrap_or(1.0).max(f64::MIN_POSITIVE));
    match odds.exact_given().and_then(short_fraction) {
        Some(fraction) if fraction.contains('/') => format!("{percent} ({fraction})"),
        _ => percent,
    }
}
