//! Counted plays as JSON and CSV.

use std::cmp::Reverse;
use std::io::{self, Write};

use serde::Serialize;

use super::csv::{
    CsvRows, SUMMARY_HEADER, number_cell, percentile_cells, summary_cells, value_cell,
    with_percentiles,
};
use super::fields::{FieldColumns, JointJson, summarized};
use super::identity::Identity;
use super::json::{self, FORMAT, Json, Percentiles, Streamed};
use crate::base::value::Value;
use crate::report::distribution::{Distribution, Source};
use crate::report::numbers::chance;
use crate::report::options::{Cumulative, Options, Sort};
use crate::report::rows::{Row, Rows};
use crate::simulate::Tally;
use crate::study::results::{Entry, Results};

#[derive(Serialize)]
struct StatsJson<R> {
    format: u32,
    seed: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    results: R,
}

#[derive(Serialize)]
struct RunJson<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    trials: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    discarded: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcomes: Option<Vec<Outcome>>,
    /// The possible values that did not come up, if the exact odds are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    unseen: Option<Vec<Outcome>>,
    mean: Option<f64>,
    mean_interval: Option<[f64; 2]>,
    variance: Option<f64>,
    quartiles: Option<[i64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percentiles: Option<Percentiles>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<f64>,
    #[serde(flatten)]
    joint: Option<JointJson>,
}

#[derive(Serialize)]
struct Outcome {
    value: Json,
    count: u64,
    interval: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_most: Option<f64>,
}

/// One run of one entry.
struct Counted<'a> {
    entry: &'a Entry,
    run: usize,
    tally: &'a Tally,
}

impl<'a> Counted<'a> {
    fn all(results: &'a Results) -> impl Iterator<Item = Self> {
        results.entries().iter().flat_map(|entry| {
            entry.tallies().iter().enumerate().map(move |(run, tally)| Self { entry, run, tally })
        })
    }

    fn distribution(&self) -> Distribution<'a> {
        Distribution::new(self.entry, Source::Counted { run: self.run, tally: self.tally })
    }

    /// The values that came up.
    fn outcomes(&self, options: &Options) -> Vec<Outcome> {
        let distribution = self.distribution();
        let running = distribution.cumulative(options).map(|way| distribution.running_chances(way));
        let mut outcomes = Vec::new();
        for (place, point) in distribution.points().iter().enumerate() {
            let share = running.as_ref().map(|shares| shares[place]);
            outcomes.push(self.outcome(
                distribution.value(point),
                distribution.count(point),
                share,
                options,
            ));
        }
        self.sorted(outcomes, options)
    }

    /// Texts that are not sorted by count go by their code points.
    fn sorted(&self, mut outcomes: Vec<Outcome>, options: &Options) -> Vec<Outcome> {
        outcomes.sort_by(|a, b| a.value.0.cmp(&b.value.0));
        let adds_up_numbers = options.cumulative.is_some() && self.entry.output().is_number();
        if options.sort != Some(Sort::Value) && !adds_up_numbers {
            outcomes.reverse();
            outcomes.sort_by_key(|outcome| Reverse(outcome.count));
        }
        outcomes
    }

    /// The values that could have come up and did not, ascending.
    fn unseen(&self, options: &Options) -> Option<Vec<Outcome>> {
        let values = self.entry.odds()?.outcomes().map(|(value, _)| value);
        let unseen = values.filter(|value| self.tally.count(value.clone()) == 0);
        let rows = Rows::of(unseen.collect());
        let cumulative = self.distribution().cumulative(options);
        let shares = rows.chances(&self.distribution(), cumulative);
        let outcome = |(row, share): (Row, Option<f64>)| {
            self.outcome(row.low, 0, cumulative.map(|_| share.unwrap_or(0.0)), options)
        };
        Some(rows.rows.into_iter().zip(shares).map(outcome).collect())
    }

    fn outcome(
        &self,
        value: Value,
        count: u64,
        running: Option<f64>,
        options: &Options,
    ) -> Outcome {
        Outcome {
            probability: self.entry.odds().map(|odds| chance(&odds.probability(value.clone()))),
            interval: self.entry.interval(self.run, value.clone()),
            value: Json(value),
            count,
            at_least: running.filter(|_| options.cumulative == Some(Cumulative::AtLeast)),
            at_most: running.filter(|_| options.cumulative == Some(Cumulative::AtMost)),
        }
    }

    fn json(&self, options: &Options) -> RunJson<'a> {
        RunJson {
            identity: Identity::of(self.entry),
            trials: self.tally.trials(),
            discarded: self.entry.has_condition().then(|| self.tally.discarded()),
            outcomes: if options.summary { None } else { Some(self.outcomes(options)) },
            unseen: if options.summary { None } else { self.unseen(options) },
            mean: self.tally.mean(),
            mean_interval: self.entry.mean_interval(self.run),
            variance: self.tally.variance(),
            quartiles: self.tally.quartiles(),
            distance: self.entry.distance(self.run),
            percentiles: Percentiles::of(&self.distribution(), options),
            joint: JointJson::of(&self.distribution(), options),
        }
    }
}

pub fn json(
    out: &mut impl Write,
    results: &Results,
    seed: u64,
    options: &Options,
) -> io::Result<()> {
    let runs = || Counted::all(results).map(|counted| counted.json(options));
    let (seed, partial) = (seed.to_string(), results.is_partial());
    json::write(out, &StatsJson { format: FORMAT, seed, partial, results: Streamed(runs) })
}

pub fn csv(
    out: &mut impl Write,
    results: &Results,
    seed: u64,
    options: &Options,
) -> io::Result<()> {
    if options.summary {
        return summary_csv(out, results, seed, options);
    }
    let first = &results.entries()[0];
    let mut header = vec!["value", "count", "share", "trials", "seed"];
    header.extend(first.odds().map(|_| "probability"));
    header.extend(options.cumulative.map(Cumulative::field));
    let has_conditions = results.has_conditions();
    header.extend(has_conditions.then_some("discarded"));
    let fields = FieldColumns::new(results.entries().iter().map(Entry::output));
    let mut rows = CsvRows::new(out);
    rows.row(fields.after(Identity::of(first).header(&header)))?;

    for counted in Counted::all(results) {
        let (identity, trials) = (Identity::of(counted.entry).cells(), counted.tally.trials());
        let field_cells = fields.cells_of(counted.entry.output());
        let mut outcomes = counted.outcomes(options);
        if let Some(unseen) = counted.unseen(options) {
            outcomes.extend(unseen);
            outcomes = counted.sorted(outcomes, options);
        }
        for outcome in outcomes {
            let mut cells = identity.clone();
            cells.extend([value_cell(&outcome.value.0), outcome.count.to_string()]);
            cells.push(number_cell(outcome.count as f64 / trials.max(1) as f64));
            cells.extend([trials.to_string(), seed.to_string()]);
            cells.extend(outcome.probability.map(number_cell));
            cells.extend(
                options.cumulative.map(|_| number_cell(outcome.at_least.or(outcome.at_most))),
            );
            cells.extend(has_conditions.then(|| counted.tally.discarded().to_string()));
            cells.extend(field_cells(&outcome.value.0));
            rows.row(cells)?;
        }
    }
    rows.finish()
}

fn summary_csv(
    out: &mut impl Write,
    results: &Results,
    seed: u64,
    options: &Options,
) -> io::Result<()> {
    let first = &results.entries()[0];
    let mut header = [&SUMMARY_HEADER[..], &["trials", "seed"]].concat();
    if first.odds().is_some() {
        header.extend(["expected_mean", "expected_variance", "distance"]);
    }
    let (has_conditions, has_joints) = (results.has_conditions(), results.has_joints());
    header.extend(has_conditions.then_some("discarded"));
    header.extend(has_joints.then_some("field"));
    let mut rows = CsvRows::new(out);
    rows.row(with_percentiles(Identity::of(first).header(&header), options))?;
    for counted in Counted::all(results) {
        for (part, field) in summarized(counted.distribution()) {
            let mut cells = Identity::of(counted.entry).cells();
            cells.extend(summary_cells(&part));
            cells.extend([counted.tally.trials().to_string(), seed.to_string()]);
            if let Some(odds) = part.entry.odds() {
                cells.extend([odds.mean(), odds.variance(), part.distance()].map(number_cell));
            }
            cells.extend(has_conditions.then(|| counted.tally.discarded().to_string()));
            cells.extend(has_joints.then_some(field));
            cells.extend(percentile_cells(&part, options));
            rows.row(cells)?;
        }
    }
    rows.finish()
}
