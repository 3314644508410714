//! Figures as data.

use serde_json::{Value as Json, json};

use crate::report::chart::figure::{Figure, Height, Mark, Scale, Series, thinned};
use crate::report::options::Options;
use crate::report::text::{shorten, shorten_apart};

const MOST_FIGURES: usize = 12;
const MOST_SERIES: usize = 40;
/// Points are thinned to about the first in a series, and the second in a figure.
const MOST_IN_SERIES: usize = 300;
const MOST_IN_FIGURE: usize = 3000;
const LONGEST_LABEL: usize = 40;

pub fn all(figures: &[Figure], options: &Options) -> Vec<Json> {
    figures.iter().take(MOST_FIGURES).map(|each| figure(each, options)).collect()
}

fn figure(figure: &Figure, options: &Options) -> Json {
    let (scale, span) = match &figure.scale {
        // As text, since a JavaScript number would round it.
        Scale::Numbers { origin, span } => {
            (json!({"origin": origin.to_string(), "span": span}), *span)
        }
        Scale::Names(names) => {
            (json!({"names": shorten_apart(names, LONGEST_LABEL)}), names.len() as f64)
        }
    };
    let places = figure.some_series(MOST_SERIES);
    let shown: Vec<&Series> = places.iter().map(|&place| &figure.series[place]).collect();
    let most_points = MOST_IN_SERIES.min(MOST_IN_FIGURE / shown.len().max(1));
    let is_merged = shown.iter().any(|series| series.points.len() > most_points);
    let width = if is_merged { (span / most_points as f64).ceil() } else { 1.0 };
    let words = |height: f64| match figure.height {
        Height::Chance => options.percent(height),
        Height::Mean => options.decimal(height),
    };
    let labelled = shown.iter().zip(figure.labels(&places, LONGEST_LABEL));
    let all: Vec<Json> = labelled.map(|(each, label)| series(each, label, width, &words)).collect();
    json!({
        "title": shorten(&figure.title, 80),
        "xLabel": shorten(&figure.x_label, LONGEST_LABEL),
        "yLabel": figure.y_label,
        "isChance": figure.height == Height::Chance,
        "scale": scale,
        "gap": figure.least_gap().max(width),
        "series": all,
        "seriesInAll": figure.series.len(),
    })
}

fn series(series: &Series, label: String, width: f64, words: &dyn Fn(f64) -> String) -> Json {
    let mut points = Vec::new();
    if let Mark::Intervals(lows) = &series.mark {
        for (&(x, y), &low) in series.points.iter().zip(lows).step_by(width as usize) {
            let text = format!("{} to {}", words(low), words(y));
            points.push(json!({"x": x, "y": y, "low": low, "text": text}));
        }
    } else {
        for (x, y) in thinned(&series.points, width) {
            points.push(json!({"x": x, "y": y, "text": words(y)}));
        }
    }
    let mark = match series.mark {
        Mark::Bars => "bars",
        Mark::Line => "line",
        Mark::Levels => "levels",
        Mark::Intervals(_) => "intervals",
    };
    json!({"label": label, "mark": mark, "points": points})
}
