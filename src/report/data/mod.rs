//! Reports as data, for Astragal's own page. `web/src/engine/replies.ts` has the shapes, which
//! change with the page and are no part of the stable interface.
//!
//! All of it is bounded in size, so that drawing it never stalls the page.

mod blocks;
mod errors;
mod figures;
mod rolls;
pub(crate) mod strategy;

use serde_json::{Value as Json, json};

pub use errors::error;
pub use rolls::roll;
pub use strategy::{round, strategy};

use super::check::{self, words};
use super::ignored::{Ignored, ignored};
use super::numbers::{chance, percent, short_fraction};
use super::options::Options;
use super::{chart, distribution, tables};
use crate::base::fraction::Fraction;
use crate::die::Die;
use crate::fairness::log::Log;
use crate::fairness::report::Report;
use crate::study::results::Results;

/// A check shows the details of only so many dice.
const MOST_DICE: usize = 6;
const MOST_DICE_IN_ALL: usize = 40;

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

/// How a log was read, and the verdicts. Unless `all` is set, only suspect dice get their details.
pub fn check(log: &Log, reports: &[Report], all: bool) -> Json {
    let mut shown = check::tables::suspects(reports, MOST_DICE);
    if all {
        let others =
            reports.iter().filter(|report| !shown.iter().any(|it| std::ptr::eq(*it, *report)));
        shown.extend(others.take(MOST_DICE_IN_ALL - shown.len()).collect::<Vec<_>>());
    }
    let overview = || {
        json!({
            "headline": words::overall(reports),
            "blocks": blocks::all(&check::tables::summary(reports, all)),
            "chart": check::overview::Overview::of(reports),
        })
    };
    let die = |report: &Report| {
        json!({
            "title": words::title(report),
            "verdict": words::verdict_name(report.verdict),
            "headline": words::headline(report),
            "finding": format!("{} {}", words::surprise(report, reports.len()), words::finding(report)),
            "warnings": words::warnings(report),
            "figures": figures::all(&[check::figure(report)], &Options::default()),
            "blocks": blocks::all(&check::tables::evidence(report, reports.len())),
            "fitted": report.fitted,
        })
    };
    json!({
        "notes": log.notes,
        "hints": log.hints.iter().map(errors::hint).collect::<Vec<_>>(),
        "overview": (reports.len() > 1).then(overview),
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
