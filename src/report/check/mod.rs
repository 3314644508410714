//! Reports on the fairness of real dice.

mod export;
pub(super) mod overview;
mod overview_svg;
pub(super) mod tables;
pub(super) mod words;

use std::io::{self, Write};

use super::chart::figure::{Figure, Height, Mark, Scale, Series};
use super::chart::svg;
use super::options::{Format, Options};
use crate::base::error::Error;
use crate::base::value::Value;
use crate::fairness::log::Log;
use crate::fairness::report::{FaceReport, Report};

/// Writes the verdict on the dice of a log, and how it was read; CSV leaves out the second. Tables
/// have details only for the suspect dice, and no method, unless [`Options::all_rows`] is set.
///
/// # Errors
///
/// If `out` fails.
pub fn write_check(
    out: &mut impl Write,
    log: &Log,
    reports: &[Report],
    options: &Options,
) -> io::Result<()> {
    match options.format {
        Format::Json => export::json(out, log, reports),
        Format::Csv => export::csv(out, reports),
        Format::Table | Format::Markdown | Format::Html => {
            tables::document(log, reports, options.all_rows).write(out, options)
        }
    }
}

/// An SVG chart. For one die it has the share of each face against the model's, with the intervals.
/// Several dice get a row each, with a dot for each face.
///
/// # Errors
///
/// If the chart cannot be drawn.
pub fn chart_check(reports: &[Report]) -> Result<String, Error> {
    match reports {
        [only] => svg::draw(&[figure(only)]),
        _ => overview_svg::draw(reports),
    }
}

pub(super) fn figure(report: &Report) -> Figure {
    let faces: Vec<Value> = report.faces.iter().map(|face| face.value.clone()).collect();
    let (scale, places) = Scale::for_values(&faces);
    let series = |label: &str, mark, height: &dyn Fn(&FaceReport) -> f64| Series {
        label: label.to_owned(),
        mark,
        points: places.iter().copied().zip(report.faces.iter().map(height)).collect(),
    };
    let lows = report.faces.iter().map(|face| face.interval.0).collect();
    Figure {
        title: words::title(report),
        caption: words::headline(report).to_owned(),
        x_label: "face".into(),
        y_label: "share of the rolls".into(),
        series: vec![
            series("observed", Mark::Bars, &|face| face.count as f64 / report.rolls as f64),
            series("expected", Mark::Levels, &|face| face.chance),
            series("95% interval", Mark::Intervals(lows), &|face| face.interval.1),
        ],
        height: Height::Chance,
        scale,
    }
}
