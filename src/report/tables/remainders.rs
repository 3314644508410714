//! Says what is in no outcome: the plays that never end, and the tail that was cut off.

use crate::base::hint::{Change, Hint};
use crate::base::words::listed;
use crate::exact::odds::Odds;
use crate::interpret::limits::RUNAWAY;
use crate::report::document::{Block, Document};
use crate::report::labels::Labels;
use crate::report::numbers::{chance, percent, short_fraction};
use crate::report::text;
use crate::study::results::Results;

/// The tail that is offered has so many more zeros, down to the least that the solver takes.
const FURTHER_ZEROS: f64 = 10.0;
const LEAST_EXPONENT: f64 = -300.0;

pub fn add(
    document: &mut Document,
    results: &Results,
    labels: &Labels<'_>,
    has_starred_range: bool,
) {
    let has_several = results.entries().len() > 1;
    let (mut unresolved, mut is_rounded, mut withheld) = (0.0f64, false, Vec::new());
    for entry in results.entries() {
        let Some(odds) = entry.odds() else { continue };
        if !odds.is_sketch {
            unresolved = unresolved.max(chance(&odds.unresolved()));
        }
        is_rounded |= odds.is_rounded();
        for odds in odds.fields().iter().chain([odds]) {
            for (name, is_given) in [
                ("mean", odds.mean().is_some()),
                ("deviation", odds.variance().is_some()),
                ("quartiles", odds.quartiles().is_some()),
            ] {
                if !is_given && odds.range().is_some() && !withheld.contains(&name) {
                    withheld.push(name);
                }
            }
        }
        if odds.never_ends().is_zero() {
            continue;
        }
        if has_several {
            document.text(format!("{} never ends: {}", labels.of_entry(entry), never_ends(odds)));
        } else {
            document.text(format!("Never ends: {}", never_ends(odds)));
        }
    }
    let star = if has_starred_range { "* " } else { "" };
    if results.entries().iter().any(|entry| entry.odds().is_some_and(|odds| odds.is_sketch)) {
        document.text(format!(
            "{star}The range goes on: a summary follows so long a count only to its quartiles."
        ));
    }
    if unresolved == 0.0 {
        return;
    }

    let up_to = if has_several { "up to " } else { "" };
    if !withheld.is_empty() {
        document.text(format!(
            "Not given, since the unresolved plays could change that: the {}.",
            listed(&withheld)
        ));
    }
    if is_rounded {
        document.text(format!("{star}Fractions would be too long here, so chances are rounded down and the rarest plays cut off: {up_to}{unresolved:.1e} is unresolved."));
        return;
    }
    let remark = format!("{star}A tail of {up_to}{unresolved:.1e} is unresolved");
    let exponent = unresolved.log10().floor() - FURTHER_ZEROS;
    let ranges = results.entries().iter().filter_map(|entry| entry.odds()?.range());
    let would_overflow = ranges.flat_map(<[i64; 2]>::from).any(|end| end.unsigned_abs() > RUNAWAY);
    match format!("1e{exponent}").parse() {
        // Counts are not worth a longer tail.
        Ok(tail) if exponent >= LEAST_EXPONENT && results.runs.is_none() && !would_overflow => {
            document.add(Block::Advice(remark, Hint::new("to shrink it", [Change::Tail(tail)])));
        }
        _ => document.text(remark + "."),
    }
}

/// The chance, and a state in which the play is stuck.
fn never_ends(odds: &Odds) -> String {
    let never = odds.never_ends();
    let mut words = percent(chance(&never));
    if let Some(fraction) = short_fraction(&never).filter(|text| text.contains('/')) {
        words += &format!(" ({fraction})");
    }
    match odds.stuck_state() {
        None | Some([]) => format!("{words}."),
        Some(state) => format!("{words}. It gets stuck, for example with {}.", text::state(state)),
    }
}
