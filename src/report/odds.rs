//! The report of `astragal odds`.

use std::io::{self, Write};

use astragal::{Fraction, Odds, Value};
use serde::Serialize;

use super::column::{Column, choose_rows};
use super::export::{self, FORMAT, Json, Streamed, number_cell, value_cell};
use super::page::{Block, Page, Table};
use super::text::{self, chance, decimal, one_in, percent, short_fraction};
use super::{Entry, Format, Identity, compare};
use crate::args::{self, View};

type Solved<'a> = Entry<'a, Odds>;

pub fn write(out: &mut impl Write, results: &[Solved<'_>], args: &args::Odds) -> io::Result<()> {
    match args.shared.format {
        Format::Json => json(out, results, args),
        Format::Csv if args.summary => summary_csv(out, results),
        Format::Csv => csv(out, results, &args.view),
        format => page(results, args).write(out, format),
    }
}

pub fn columns<'a>(results: &[Solved<'a>]) -> Vec<Column<'a>> {
    results.iter().map(|entry| column(entry, &entry.result)).collect()
}

pub(super) fn column<'a, T>(entry: &Entry<'a, T>, odds: &Odds) -> Column<'a> {
    let points = odds.outcomes().map(|(value, fraction)| (value, chance(&fraction))).collect();
    let is_cut = !odds.unresolved().is_zero();
    Column {
        is_cut,
        mean: odds.mean(),
        variance: odds.variance(),
        quartiles: odds.quartiles(),
        ..Column::new(entry, points)
    }
}

fn page(results: &[Solved<'_>], args: &args::Odds) -> Page {
    let (columns, mut page) = (columns(results), Page::default());
    let title = compare::title(&columns);
    match (&columns[..], &results[0].result) {
        ([only], odds) if only.is_yes_no => {
            let fraction = short_fraction(&odds.probability(1))
                .filter(|fraction| !only.is_cut && fraction.contains('/'));
            let (chance, shown) = (
                only.chance_of_yes(),
                fraction.as_ref().map_or_else(String::new, |text| format!(" ({text})")),
            );
            let in_words = if only.is_cut && chance == 0.0 {
                "not outside the tail".into()
            } else {
                one_in(chance, fraction.as_deref())
            };
            page.add(Block::Code(format!("{title}: {}{shown}, {in_words}", percent(chance))));
        }
        ([only], odds) => {
            page.add(Block::Title(title));
            if !only.points.is_empty() && (!args.summary || only.mean.is_none()) {
                add_distribution(&mut page, &columns, odds, &args.view);
            }
            let mean = only.mean.map(|mean| match odds.exact_mean().map(short_fraction) {
                Some(Some(fraction)) if fraction.contains('/') => {
                    format!("{} ({fraction})", decimal(mean))
                }
                Some(_) => decimal(mean),
                None => format!("about {}", decimal(mean)),
            });
            if let Some(summary) = only.summary(mean) {
                (!args.summary).then(|| page.add(Block::Gap));
                page.text(summary);
                odds.exact_variance()
                    .and_then(short_fraction)
                    .inspect(|variance| page.text(format!("variance {variance}")));
            }
        }
        _ => {
            page.add(Block::Title(title));
            compare::add(&mut page, &columns, &args.view, args.summary);
        }
    }
    add_remainders(&mut page, results, &columns);
    page
}

fn add_distribution(page: &mut Page, columns: &[Column<'_>], odds: &Odds, view: &View) {
    let (rows, remark) = choose_rows(columns, view);
    let mut table = Table::new([
        if odds.mean().is_some() { view.value_heading() } else { "value" },
        "percent",
        "fraction",
    ]);
    let mut exact = cumulative(odds, view).unwrap_or_else(|| Box::new(odds.outcomes())).peekable();
    for (row, chance) in rows.iter().zip(columns[0].chances(&rows, view)) {
        while exact.next_if(|(value, _)| *value < row.low).is_some() {}
        let fraction = exact
            .peek()
            .filter(|_| row.low == row.high && !columns[0].is_cut)
            .and_then(|(_, fraction)| short_fraction(fraction));
        table.row([row.label(view), percent(chance.unwrap_or(0.0)), fraction.unwrap_or_default()]);
        table.bar(chance.unwrap_or(0.0));
    }
    page.add(table.without_empty_columns());
    remark.into_iter().for_each(|remark| page.text(remark));
}

/// Says what is in no outcome: the plays that never end, and the tail that was cut off.
fn add_remainders(page: &mut Page, results: &[Solved<'_>], columns: &[Column<'_>]) {
    for Entry { label, result: odds, .. } in
        results.iter().filter(|entry| !entry.result.never_ends().is_zero())
    {
        let never = odds.never_ends();
        let fraction = short_fraction(&never)
            .filter(|text| text.contains('/'))
            .map_or_else(String::new, |text| format!(" ({text})"));
        let state = odds
            .stuck_state()
            .unwrap_or_default()
            .iter()
            .map(|(name, value)| format!("{name} = {}", text::value(value)));
        let state = Some(state.collect::<Vec<_>>().join(", ")).filter(|state| !state.is_empty());
        let whose =
            if results.len() > 1 { format!("{label} never ends") } else { "Never ends".to_owned() };
        let stuck = state
            .map_or_else(String::new, |state| format!(" It gets stuck, for example with {state}."));
        page.text(format!("{whose}: {}{fraction}.{stuck}", percent(chance(&never))));
    }
    let unresolved =
        results.iter().map(|entry| chance(&entry.result.unresolved())).fold(0.0, f64::max);
    if unresolved > 0.0 {
        let mark = if columns
            .iter()
            .any(|column| column.is_cut && column.mean.is_some() && !column.is_yes_no)
        {
            "* "
        } else {
            ""
        };
        let most = if results.len() > 1 { "up to " } else { "" };
        page.text(format!("{mark}An endless tail with a chance of {most}{unresolved:.1e} is unresolved (see --tail)."));
    }
}

type Outcomes<'a> = Box<dyn Iterator<Item = (Value, Fraction)> + 'a>;

/// The cumulative chances, if the view asks for them and the values are numbers.
fn cumulative<'a>(odds: &'a Odds, view: &View) -> Option<Outcomes<'a>> {
    odds.mean()?;
    match (view.at_least, view.at_most) {
        (true, _) => Some(Box::new(odds.outcomes_at_least())),
        (_, true) => Some(Box::new(odds.outcomes_at_most())),
        _ => None,
    }
}

/// Each outcome, with its cumulative chance if the view asks for one.
fn outcomes<'a>(
    odds: &'a Odds,
    view: &View,
) -> impl Iterator<Item = (Value, Fraction, Option<Fraction>)> + use<'a> {
    let mut sums = cumulative(odds, view);
    odds.outcomes().map(move |(value, fraction)| {
        (value, fraction, sums.as_mut().and_then(Iterator::next).map(|(_, sum)| sum))
    })
}

fn json(out: &mut impl Write, results: &[Solved<'_>], args: &args::Odds) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<R> {
        format: u32,
        results: R,
    }
    #[derive(Serialize)]
    struct Item<'a, O> {
        #[serde(flatten)]
        identity: Identity<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        outcomes: Option<O>,
        unresolved: String,
        never_ends: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        stuck_state: Option<std::collections::BTreeMap<&'a str, Json>>,
        mean: Option<f64>,
        mean_fraction: Option<String>,
        variance: Option<f64>,
        variance_fraction: Option<String>,
        quartiles: Option<[i64; 3]>,
    }
    #[derive(Serialize)]
    struct Outcome {
        value: Json,
        probability: f64,
        fraction: String,
        #[serde(flatten)]
        cumulative: Option<Cumulative>,
    }
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Cumulative {
        AtLeast { at_least: f64, at_least_fraction: String },
        AtMost { at_most: f64, at_most_fraction: String },
    }
    let outcome = |(value, fraction, sum): (Value, Fraction, Option<Fraction>)| Outcome {
        value: Json(value),
        probability: probability(&fraction),
        fraction: fraction.to_string(),
        cumulative: sum.map(|sum| match args.view.at_least {
            true => Cumulative::AtLeast {
                at_least: probability(&sum),
                at_least_fraction: sum.to_string(),
            },
            false => {
                Cumulative::AtMost { at_most: probability(&sum), at_most_fraction: sum.to_string() }
            }
        }),
    };
    let items = || {
        results.iter().map(|entry @ Entry { result: odds, .. }| Item {
            identity: entry.identity(),
            outcomes: (!args.summary)
                .then_some(Streamed(move || outcomes(odds, &args.view).map(outcome))),
            unresolved: odds.unresolved().to_string(),
            never_ends: odds.never_ends().to_string(),
            stuck_state: odds.stuck_state().map(|state| {
                state.iter().map(|(name, value)| (&**name, Json(value.clone()))).collect()
            }),
            mean: odds.mean(),
            mean_fraction: odds.exact_mean().map(Fraction::to_string),
            variance: odds.variance(),
            variance_fraction: odds.exact_variance().map(Fraction::to_string),
            quartiles: odds.quartiles(),
        })
    };
    export::json(out, &Report { format: FORMAT, results: Streamed(items) })
}

/// The nearest `f64`, or the least positive one for a chance that is smaller still.
fn probability(fraction: &Fraction) -> f64 {
    fraction.to_f64().max(f64::from_bits(1))
}

fn csv(out: &mut impl Write, results: &[Solved<'_>], view: &View) -> io::Result<()> {
    let is_cumulative = view.is_cumulative();
    let mut header = results[0].identity().header(&[
        "value",
        "probability",
        "fraction",
        "unresolved",
        "never_ends",
    ]);
    header.extend(is_cumulative.then(|| view.value_heading().replace(' ', "_")));
    let rows = results.iter().flat_map(|entry @ Entry { result: odds, .. }| {
        let (is_exact, rest) = (odds.unresolved().is_zero(), remainders(odds));
        outcomes(odds, view).map(move |(value, fraction, sum)| {
            let own = [
                value_cell(&value),
                number_cell(probability(&fraction)),
                if is_exact { fraction.to_string() } else { String::new() },
            ];
            let sum = is_cumulative.then(|| number_cell(sum.as_ref().map(probability)));
            entry.identity().cells(own.into_iter().chain(rest.clone()).chain(sum))
        })
    });
    export::csv(out, &header, rows)
}

fn remainders(odds: &Odds) -> [String; 2] {
    [odds.unresolved(), odds.never_ends()].map(|fraction| number_cell(chance(&fraction)))
}

fn summary_csv(out: &mut impl Write, results: &[Solved<'_>]) -> io::Result<()> {
    let header = results[0].identity().header(&[
        "mean",
        "variance",
        "min",
        "q1",
        "median",
        "q3",
        "max",
        "unresolved",
        "never_ends",
    ]);
    let rows = results.iter().map(|entry @ Entry { result: odds, .. }| {
        let end =
            |outcome: Option<(Value, Fraction)>| outcome.and_then(|(value, _)| value.as_number());
        let quartiles = odds.quartiles().map_or([None; 3], |quartiles| quartiles.map(Some));
        let values = [end(odds.outcomes().next())]
            .into_iter()
            .chain(quartiles)
            .chain([end(odds.outcomes().next_back())]);
        let values = values.map(|value| value.map_or_else(String::new, |value| value.to_string()));
        entry.identity().cells(
            [odds.mean(), odds.variance()]
                .map(number_cell)
                .into_iter()
                .chain(values)
                .chain(remainders(odds)),
        )
    });
    export::csv(out, &header, rows)
}
