//! Figures as data.

use serde::Serialize;
use ts_rs::TS;

use crate::report::chart::figure::{self as drawn, Height, Mark, thinned};
use crate::report::options::Options;
use crate::report::text::{shorten, shorten_apart};

const MOST_FIGURES: usize = 12;
const MOST_SERIES: usize = 40;
/// Points are thinned to about the first in a series, and the second in a figure.
const MOST_IN_SERIES: usize = 300;
const MOST_IN_FIGURE: usize = 3000;
const LONGEST_LABEL: usize = 40;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Figure {
    title: String,
    x_label: String,
    y_label: String,
    is_chance: bool,
    scale: Scale,
    /// The room that a bar has along the x axis.
    gap: f64,
    series: Vec<Series>,
    series_in_all: usize,
}

/// A point's `x` counts from the origin, or is a place among the names.
#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum Scale {
    /// The origin is a text, since a JavaScript number would round it.
    Numbers {
        origin: String,
        span: f64,
    },
    Names {
        names: Vec<String>,
    },
}

#[derive(Serialize, TS)]
pub struct Series {
    label: String,
    #[ts(type = r#""bars" | "line" | "levels" | "intervals" | "cells""#)]
    mark: &'static str,
    points: Vec<Point>,
}

#[derive(Serialize, TS)]
pub struct Point {
    x: f64,
    y: f64,
    low: Option<f64>,
    text: String,
}

pub fn all(figures: &[drawn::Figure], options: &Options) -> Vec<Figure> {
    figures.iter().take(MOST_FIGURES).map(|each| figure(each, options)).collect()
}

fn figure(figure: &drawn::Figure, options: &Options) -> Figure {
    let (scale, span) = match &figure.scale {
        &drawn::Scale::Numbers { origin, span } => {
            (Scale::Numbers { origin: origin.to_string(), span }, span)
        }
        drawn::Scale::Names(names) => {
            (Scale::Names { names: shorten_apart(names, LONGEST_LABEL) }, names.len() as f64)
        }
    };
    let places = figure.some_series(MOST_SERIES);
    let shown: Vec<&drawn::Series> = places.iter().map(|&place| &figure.series[place]).collect();
    let most_points = MOST_IN_SERIES.min(MOST_IN_FIGURE / shown.len().max(1));
    let is_merged = shown.iter().any(|series| series.points.len() > most_points);
    let width = if is_merged { (span / most_points as f64).ceil() } else { 1.0 };
    let words = |height: f64| match figure.height {
        Height::Chance => options.percent(height),
        Height::Mean => options.decimal(height),
    };
    let labelled = shown.iter().zip(figure.labels(&places, LONGEST_LABEL));
    let series = labelled.map(|(each, label)| series(each, label, width, &words)).collect();
    Figure {
        title: shorten(&figure.title, 80),
        x_label: shorten(&figure.x_label, LONGEST_LABEL),
        y_label: shorten(&figure.y_label, LONGEST_LABEL),
        is_chance: figure.height == Height::Chance,
        scale,
        gap: figure.least_gap().max(width),
        series,
        series_in_all: figure.series.len(),
    }
}

fn series(
    series: &drawn::Series,
    label: String,
    width: f64,
    words: &dyn Fn(f64) -> String,
) -> Series {
    let mut points = Vec::new();
    if let Mark::Intervals(lows) = &series.mark {
        for (&(x, y), &low) in series.points.iter().zip(lows).step_by(width as usize) {
            let text = format!("{} to {}", words(low), words(y));
            points.push(Point { x, y, low: Some(low), text });
        }
    } else {
        for (x, y) in thinned(&series.points, width) {
            points.push(Point { x, y, low: None, text: words(y) });
        }
    }
    let mark = match series.mark {
        Mark::Bars => "bars",
        Mark::Line => "line",
        Mark::Levels => "levels",
        Mark::Cells => "cells",
        Mark::Intervals(_) => "intervals",
    };
    Series { label, mark, points }
}
