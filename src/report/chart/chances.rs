//! Figures of the chance of each value.

use super::figure::{Figure, Mark, Scale, Series};
use crate::lang::program::Value;
use crate::report::distribution::{Distribution, Kind};
use crate::report::labels::Labels;
use crate::report::options::{Cumulative, Options};
use crate::report::rows::Rows;

/// More bars than this, side by side, are too thin to tell apart.
const MOST_BARS: usize = 160;

/// Bars for one distribution and for texts, and lines for several of numbers.
pub fn figure(
    blank: Figure,
    kind: Kind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) -> Figure {
    let rows = Rows::notable(distributions, options);
    let named = |value: &Value| match (kind, value) {
        (Kind::YesNo, Value::Number(1)) => "yes".into(),
        (Kind::YesNo, _) => "no".into(),
        _ => value.clone(),
    };
    let values: Vec<Value> = rows.rows.iter().map(|row| named(&row.low)).collect();
    let (scale, places) = Scale::for_values(&values);
    let cumulative = options.cumulative.filter(|_| kind != Kind::YesNo);
    let has_bars = kind != Kind::Number || distributions.len() == 1 && cumulative.is_none();

    let series = |distribution: &Distribution<'_>| Series {
        label: labels.of(distribution),
        mark: if has_bars { Mark::Bars } else { Mark::Line },
        points: points(&places, &rows.chances(distribution, cumulative)),
    };
    let y_label = match cumulative {
        None => "chance",
        Some(Cumulative::AtLeast) => "chance of this or more",
        Some(Cumulative::AtMost) => "chance of this or less",
    };
    Figure {
        x_label: x_label(distributions, labels),
        y_label: y_label.to_owned(),
        scale,
        series: distributions.iter().map(series).collect(),
        ..blank
    }
}

/// The runs of one entry as bars, or as lines if that would be too many, against its exact odds.
pub fn against_odds(
    blank: Figure,
    kind: Kind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) -> Figure {
    let mut figure = figure(blank, kind, distributions, labels, options);
    let runs = distributions.len() - 1;
    let places = match &figure.scale {
        Scale::Numbers { span, .. } => (span / figure.least_gap()) as usize,
        Scale::Names(names) => names.len(),
    };
    let has_bars = runs == 1 || places.saturating_mul(runs) <= MOST_BARS;
    for (series, distribution) in figure.series.iter_mut().zip(distributions) {
        series.label = labels.source(distribution).unwrap_or_else(|| "rolled".to_owned());
        series.mark = match distribution.run() {
            None => Mark::Levels,
            Some(_) if has_bars => Mark::Bars,
            Some(_) => Mark::Line,
        };
    }
    figure.y_label = figure.y_label.replace("chance", "share");
    figure
}

/// A line covers its own range, and falls to zero at the values in it that cannot come up.
fn points(places: &[f64], chances: &[Option<f64>]) -> Vec<(f64, f64)> {
    let Some(first) = chances.iter().position(Option::is_some) else { return Vec::new() };
    let last = chances.iter().rposition(Option::is_some).unwrap_or(first);
    (first..=last).map(|index| (places[index], chances[index].unwrap_or(0.0))).collect()
}

/// The output's name, if there is just one and the title does not already say it all.
fn x_label(distributions: &[Distribution<'_>], labels: &Labels<'_>) -> String {
    let entry = distributions[0].entry;
    let name = entry.output().name();
    let is_shared = distributions.iter().all(|each| each.entry.output().name() == name);
    let adds_to_title = entry.case().name.is_some() || labels.has_several_subjects();
    if is_shared && adds_to_title { name } else { "result" }.to_owned()
}

/// A bar for each question.
pub fn answers(blank: Figure, questions: &[Distribution<'_>], labels: &Labels<'_>) -> Figure {
    let point =
        |(place, question): (usize, &Distribution<'_>)| (place as f64, question.chance_of_yes());
    let points = questions.iter().enumerate().map(point).collect();
    Figure {
        x_label: "question".into(),
        y_label: "chance of yes".into(),
        scale: Scale::Names(questions.iter().map(|question| labels.of(question)).collect()),
        series: vec![Series { label: String::new(), mark: Mark::Bars, points }],
        ..blank
    }
}
