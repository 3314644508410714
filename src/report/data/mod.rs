//! Reports as data, for Astragal's own page. `web/src/engine/replies.ts` has the shapes, which
//! change with the page and are no part of the stable interface.
//!
//! All of it is bounded in size, so that drawing it never stalls the page.

mod blocks;
mod errors;
mod figures;
mod rolls;

use serde_json::{Value as Json, json};

pub use errors::error;
pub use rolls::roll;

use super::check::{self, words};
use super::ignored::{Ignored, ignored};
use super::numbers::{chance, percent, short_fraction};
use super::options::Options;
use super::{chart, distribution, tables};
use crate::die::Die;
use crate::fairness::log::Log;
use crate::fairness::report::Report;
use crate::fraction::Fraction;
use crate::study::results::Results;

/// A check shows the details of only so many dice.
const MOST_DICE: usize = 12;

/// The figures and tables of exact or counted results.
pub fn results(results: &Results, options: &Options) -> Json {
    let sections = distribution::by_kind(results);
    let ignored = ignored(results, options, true);
    let why =
        |each: &Ignored| json!({"option": format!("{:?}", each.option), "reason": each.reason});
    json!({
        "figures": figures::all(&chart::figures(results, &sections, options), options),
        "blocks": blocks::all(&tables::page(results, &sections, options)),
        "ignored": ignored.iter().map(why).collect::<Vec<_>>(),
    })
}

/// How a log was read, and the verdict on each die.
pub fn check(log: &Log, reports: &[Report]) -> Json {
    let mut shown: Vec<&Report> = reports.iter().collect();
    if shown.len() > MOST_DICE {
        shown.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        shown.truncate(MOST_DICE);
    }
    let die = |report: &Report| {
        json!({
            "title": words::title(report),
            "verdict": words::verdict_name(report.verdict),
            "headline": words::headline(report),
            "finding": words::verdict(report),
            "warnings": words::warnings(report),
            "figures": figures::all(&[check::figure(report)], &Options::default()),
            "blocks": blocks::all(&check::tables::evidence(report, reports.len())),
            "fitted": report.fitted,
        })
    };
    json!({
        "notes": log.notes,
        "summary": blocks::all(&check::tables::summary(reports)),
        "dice": shown.into_iter().map(die).collect::<Vec<_>>(),
        "diceInAll": reports.len(),
    })
}

/// Each face's chance, and the end of its interval of [0, 1).
pub fn intervals(die: &Die) -> Json {
    let exact = |fraction: &Fraction| {
        short_fraction(fraction).unwrap_or_else(|| format!("{:.6}", fraction.to_f64()))
    };
    let face = |(upper, face): (Fraction, u64)| {
        let probability = die.probability(face);
        json!({
            "percent": percent(chance(&probability)),
            "fraction": exact(&probability),
            "upper": upper.to_f64(),
            "upperFraction": exact(&upper),
        })
    };
    die.upper_bounds().zip(1..).map(face).collect()
}
