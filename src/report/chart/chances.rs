//! Figures of the chance of each value.

use super::figure::{Figure, Mark, Scale, Series};
use crate::base::value::Value;
use crate::report::distribution::{Distribution, OutputKind};
use crate::report::labels::Labels;
use crate::report::options::{Cumulative, Options};
use crate::report::rows::Rows;

/// More bars than this, side by side, are too thin to tell apart.
const MOST_BARS: usize = 160;
/// On an axis this short, a line has a point at every whole number, for a reader to point at.
const MOST_MARKED: f64 = 250.0;

/// Bars for one distribution and for texts, and lines for several of numbers.
pub fn figure(
    blank: Figure,
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) -> Figure {
    let mut figure = bars(blank, kind, distributions, labels, options);
    if kind == OutputKind::Number && (distributions.len() > 1 || options.cumulative.is_some()) {
        for (place, distribution) in distributions.iter().enumerate() {
            make_line(&mut figure, place, distribution, options);
        }
    }
    figure
}

fn bars(
    blank: Figure,
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) -> Figure {
    let rows = Rows::notable(distributions, options);
    let named = |value: &Value| match (kind, value) {
        (OutputKind::YesNo, Value::Number(1)) => "yes".into(),
        (OutputKind::YesNo, _) => "no".into(),
        _ => value.clone(),
    };
    let values: Vec<Value> = rows.rows.iter().map(|row| named(&row.low)).collect();
    let (scale, places) = Scale::for_values(&values);
    let cumulative = options.cumulative.filter(|_| kind != OutputKind::YesNo);

    let series = |distribution: &Distribution<'_>| Series {
        label: labels.of(distribution),
        mark: Mark::Bars,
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
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) -> Figure {
    let mut figure = bars(blank, kind, distributions, labels, options);
    let runs = distributions.len() - 1;
    let places = match &figure.scale {
        Scale::Numbers { span, .. } => (span / figure.least_gap()) as usize,
        Scale::Names(names) => names.len(),
    };
    let has_bars =
        runs == 1 || kind != OutputKind::Number || places.saturating_mul(runs) <= MOST_BARS;
    for (place, distribution) in distributions.iter().enumerate() {
        let series = &mut figure.series[place];
        series.label = labels.source(distribution).unwrap_or_else(|| "rolled".to_owned());
        match distribution.run() {
            None => series.mark = Mark::Levels,
            Some(_) if has_bars => {}
            Some(_) => make_line(&mut figure, place, distribution, options),
        }
    }
    figure.y_label = figure.y_label.replace("chance", "share");
    figure
}

/// Makes a series a line that is true at every whole number of the axis.
fn make_line(
    figure: &mut Figure,
    place: usize,
    distribution: &Distribution<'_>,
    options: &Options,
) {
    let Scale::Numbers { origin, span } = figure.scale else { return };
    let (points, last) = (distribution.points(), origin.saturating_add_unsigned(span as u64));
    // Between these corners the line is level.
    let mut corners = vec![origin, last];
    for point in points {
        corners.extend([point.key.saturating_sub(1), point.key, point.key.saturating_add(1)]);
    }
    if span <= MOST_MARKED {
        corners.extend(origin..=last);
    }
    corners.retain(|value| (origin..=last).contains(value));
    corners.sort_unstable();
    corners.dedup();

    let running = options.cumulative.map(|way| distribution.running_chances(way));
    let running = running.unwrap_or_default();
    let height = |value: i64| {
        let below = points.partition_point(|point| point.key < value);
        let own = points.get(below).filter(|point| point.key == value);
        let up_to = below + usize::from(own.is_some());
        match options.cumulative {
            None => own.map(|point| point.chance),
            Some(Cumulative::AtLeast) => running.get(below).copied(),
            Some(Cumulative::AtMost) => running[..up_to].last().copied(),
        }
    };
    let point = |value: i64| (value.abs_diff(origin) as f64, height(value).unwrap_or(0.0));
    let series = &mut figure.series[place];
    (series.mark, series.points) = (Mark::Line, corners.into_iter().map(point).collect());
}

/// A series covers its own range, with zero at the values in it that cannot come up.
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
