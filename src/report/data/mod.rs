//! Reports as data, for Astragal's own page, whose TypeScript types are generated from these. They
//! change with the page and are no part of the stable interface.
//!
//! All of it is bounded in size, so that drawing it never stalls the page.

mod blocks;
mod check;
mod errors;
mod figures;
mod rolls;
mod strategy;

use serde::Serialize;
use ts_rs::TS;

pub use crate::fairness::log::preview::Preview;
pub use check::{Checked, check, rolls_as_csv};
pub use errors::Problem;
pub use rolls::{Play, roll};
pub use strategy::{BestPlay, Round, round, strategy};

use super::ignored::{Ignored, ignored};
use super::numbers::{chance, percent, short_fraction};
use super::options::Options;
use super::{chart, distribution, tables};
use crate::base::fraction::Fraction;
use crate::die::Die;
use crate::die::weight::Weight;
use crate::lang::built_ins::BUILT_INS;
use crate::study;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    figures: Vec<figures::Figure>,
    blocks: Vec<blocks::Block>,
    notes: Vec<String>,
    /// Why some of the options have no effect.
    ignored: Vec<Ignored>,
    pub is_preview: bool,
    pub lacks_odds: bool,
}

/// A face's chance, and the end of its interval of [0, 1).
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Interval {
    percent: String,
    fraction: String,
    upper: f64,
    upper_fraction: String,
}

/// The figures and tables of exact or counted results.
pub fn results(results: &study::Results, options: &Options) -> Results {
    let sections = distribution::by_kind(results.entries());
    Results {
        figures: figures::all(&chart::figures(results, &sections, options), options),
        blocks: blocks::all(&tables::document(results, &sections, options)),
        notes: results.notes().map(str::to_owned).collect(),
        ignored: ignored(results, options, true),
        is_preview: false,
        lacks_odds: false,
    }
}

/// The die with these weights, each a decimal or a fraction as in a program.
pub fn die(weights: &[String]) -> Result<Die, String> {
    let exact = |text: &String| {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let both = Weight::from_decimal(above).zip(Weight::from_decimal(below));
        both.and_then(|(above, below)| above.divided_by(below))
            .ok_or_else(|| format!("{text} is no weight; write one such as 2, 0.5 or 1/3"))
    };
    let exact: Vec<Weight> = weights.iter().map(exact).collect::<Result<_, _>>()?;
    Die::from_exact(&exact).map_err(|error| error.to_string())
}

pub fn intervals(die: &Die) -> Vec<Interval> {
    let exact = |it: &Fraction| short_fraction(it).unwrap_or_else(|| format!("{:.6}", it.to_f64()));
    let face = |(upper, face): (Fraction, u64)| Interval {
        percent: percent(chance(&die.probability(face))),
        fraction: exact(&die.probability(face)),
        upper: upper.to_f64(),
        upper_fraction: exact(&upper),
    };
    die.upper_bounds().zip(1..).map(face).collect()
}

/// A call of each built-in function, and what it gives.
pub fn built_ins() -> Vec<(&'static str, &'static str)> {
    BUILT_INS.iter().map(|it| (it.usage, it.gives)).collect()
}
