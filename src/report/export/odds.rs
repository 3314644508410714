//! Exact odds as JSON and CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::csv::{
    CsvRows, SUMMARY_HEADER, number_cell, percentile_cells, summary_cells, value_cell,
    with_percentiles,
};
use super::fields::{FieldColumns, JointJson, summarized};
use super::identity::Identity;
use super::json::{self, FORMAT, Json, Percentiles, Streamed};
use crate::base::fraction::Fraction;
use crate::base::value::Value;
use crate::exact::odds::Odds;
use crate::report::distribution::{Distribution, Source};
use crate::report::numbers::chance;
use crate::report::options::{Cumulative, Options};
use crate::report::ways::Ways;
use crate::study::results::{Entry, Results};

#[derive(Serialize)]
struct OddsJson<R> {
    format: u32,
    results: R,
}

#[derive(Serialize)]
struct EntryJson<'a, O> {
    #[serde(flatten)]
    identity: Identity<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcomes: Option<O>,
    #[serde(skip_serializing_if = "Option::is_none")]
    out_of: Option<String>,
    unresolved: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rounded: bool,
    never_ends: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    stuck_state: Option<BTreeMap<&'a str, Json>>,
    #[serde(flatten)]
    given: Option<GivenJson>,
    mean: Option<f64>,
    mean_fraction: Option<String>,
    variance: Option<f64>,
    variance_fraction: Option<String>,
    quartiles: Option<[i64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percentiles: Option<Percentiles>,
    #[serde(flatten)]
    joint: Option<JointJson>,
}

#[derive(Serialize)]
struct GivenJson {
    given: f64,
    given_fraction: Option<String>,
}

#[derive(Serialize)]
struct OutcomeJson {
    value: Json,
    probability: f64,
    fraction: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    ways: Option<String>,
    #[serde(flatten)]
    running: Option<RunningJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RunningJson {
    AtLeast { at_least: f64, at_least_fraction: String },
    AtMost { at_most: f64, at_most_fraction: String },
}

struct Outcome {
    value: Value,
    fraction: Fraction,
    ways: Option<String>,
    running: Option<Fraction>,
}

/// The outcomes in ascending order, which for texts is that of their code points.
fn outcomes<'a>(
    distribution: &'a Distribution<'_>,
    options: &Options,
) -> Box<dyn Iterator<Item = Outcome> + 'a> {
    let (cumulative, ways) = (distribution.cumulative(options), Ways::of(distribution, options));
    let mut running = cumulative.map(|_| distribution.fractions(cumulative));
    let points = distribution.points().iter().zip(distribution.fractions(None));
    let outcomes = points.map(move |(point, fraction)| Outcome {
        value: distribution.value(point),
        fraction,
        ways: ways.as_ref().map(|ways| ways.count(&distribution.weight(point))),
        running: running.as_mut().and_then(Iterator::next),
    });
    if distribution.entry.output().is_number() {
        return Box::new(outcomes);
    }
    let mut sorted: Vec<Outcome> = outcomes.collect();
    sorted.sort_by(|a, b| a.value.cmp(&b.value));
    Box::new(sorted.into_iter())
}

fn solved(results: &Results) -> Vec<(Distribution<'_>, &Odds)> {
    let solved = results.entries().iter().filter_map(|entry| Some((entry, entry.odds()?)));
    solved.map(|(entry, odds)| (Distribution::new(entry, Source::Exact(odds)), odds)).collect()
}

/// The nearest `f64`, or the least positive one for a chance that is smaller still.
fn probability(fraction: &Fraction) -> f64 {
    fraction.to_f64().max(f64::from_bits(1))
}

pub fn json(out: &mut impl Write, results: &Results, options: &Options) -> io::Result<()> {
    let solved = solved(results);
    let entries =
        || solved.iter().map(|(distribution, odds)| entry_json(distribution, odds, options));
    json::write(out, &OddsJson { format: FORMAT, results: Streamed(entries) })
}

fn entry_json<'a>(
    distribution: &'a Distribution<'_>,
    odds: &'a Odds,
    options: &'a Options,
) -> EntryJson<'a, impl Serialize + 'a> {
    let cumulative = distribution.cumulative(options);
    let list = move || outcomes(distribution, options).map(move |o| outcome_json(o, cumulative));
    let variable = |(name, value): &'a (String, Value)| (name.as_str(), Json(value.clone()));
    EntryJson {
        identity: Identity::of(distribution.entry),
        outcomes: if options.summary { None } else { Some(Streamed(list)) },
        out_of: out_of(distribution, options),
        unresolved: odds.unresolved().to_string(),
        rounded: odds.is_rounded(),
        never_ends: odds.never_ends().to_string(),
        stuck_state: odds.stuck_state().map(|state| state.iter().map(variable).collect()),
        given: odds.given().map(|given| GivenJson {
            given,
            given_fraction: odds.exact_given().map(Fraction::to_string),
        }),
        mean: odds.mean(),
        mean_fraction: odds.exact_mean().map(Fraction::to_string),
        variance: odds.variance(),
        variance_fraction: odds.exact_variance().map(Fraction::to_string),
        quartiles: odds.quartiles(),
        percentiles: Percentiles::of(distribution, options),
        joint: JointJson::of(distribution, options),
    }
}

fn out_of(distribution: &Distribution<'_>, options: &Options) -> Option<String> {
    Ways::of(distribution, options).filter(|_| !options.summary).map(|ways| ways.out_of.to_string())
}

fn outcome_json(outcome: Outcome, cumulative: Option<Cumulative>) -> OutcomeJson {
    let running = |(sum, way): (Fraction, Cumulative)| {
        let (chance, fraction) = (probability(&sum), sum.to_string());
        match way {
            Cumulative::AtLeast => {
                RunningJson::AtLeast { at_least: chance, at_least_fraction: fraction }
            }
            Cumulative::AtMost => {
                RunningJson::AtMost { at_most: chance, at_most_fraction: fraction }
            }
        }
    };
    OutcomeJson {
        value: Json(outcome.value),
        probability: probability(&outcome.fraction),
        fraction: outcome.fraction.to_string(),
        ways: outcome.ways,
        running: outcome.running.zip(cumulative).map(running),
    }
}

pub fn csv(out: &mut impl Write, results: &Results, options: &Options) -> io::Result<()> {
    if options.summary {
        return summary_csv(out, results, options);
    }
    let mut header = vec!["value", "probability", "fraction", "unresolved", "never_ends"];
    header.extend(options.cumulative.map(Cumulative::field));
    let has_conditions = results.has_conditions();
    header.extend(has_conditions.then_some("given"));
    if options.ways {
        header.extend(["ways", "out_of"]);
    }
    let fields = FieldColumns::new(results.entries().iter().map(Entry::output));
    let mut rows = CsvRows::new(out);
    rows.row(fields.after(Identity::of(&results.entries()[0]).header(&header)))?;

    for (distribution, odds) in solved(results) {
        let identity = Identity::of(distribution.entry).cells();
        let (remainders, given) = (remainders(odds), has_conditions.then(|| given(odds)));
        let (is_cut, field_cells) =
            (distribution.is_cut(), fields.cells_of(distribution.entry.output()));
        let out_of = out_of(&distribution, options).unwrap_or_default();
        for Outcome { value, fraction, ways, running } in outcomes(&distribution, options) {
            let exact = if is_cut { String::new() } else { fraction.to_string() };
            let mut own = vec![value_cell(&value), number_cell(probability(&fraction)), exact];
            own.extend(remainders.clone());
            own.extend(options.cumulative.map(|_| number_cell(running.as_ref().map(probability))));
            own.extend(given.clone());
            if options.ways {
                own.extend([ways.unwrap_or_default(), out_of.clone()]);
            }
            rows.row(identity.iter().chain(&own).chain(&field_cells(&value)))?;
        }
    }
    rows.finish()
}

fn summary_csv(out: &mut impl Write, results: &Results, options: &Options) -> io::Result<()> {
    let mut header = [&SUMMARY_HEADER[..], &["unresolved", "never_ends"]].concat();
    let (has_conditions, has_joints) = (results.has_conditions(), results.has_joints());
    header.extend(has_conditions.then_some("given"));
    header.extend(has_joints.then_some("field"));
    let mut rows = CsvRows::new(out);
    rows.row(with_percentiles(Identity::of(&results.entries()[0]).header(&header), options))?;
    for (distribution, odds) in solved(results) {
        let identity = Identity::of(distribution.entry).cells();
        for (part, field) in summarized(distribution) {
            let mut own = summary_cells(&part);
            own.extend(remainders(odds));
            own.extend(has_conditions.then(|| given(odds)));
            own.extend(has_joints.then_some(field));
            own.extend(percentile_cells(&part, options));
            rows.row(identity.iter().chain(&own))?;
        }
    }
    rows.finish()
}

fn remainders(odds: &Odds) -> [String; 2] {
    [odds.unresolved(), odds.never_ends()].map(|fraction| number_cell(chance(&fraction)))
}

fn given(odds: &Odds) -> String {
    number_cell(odds.given().unwrap_or(1.0))
}
