//! Axes with round ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::figure::{Figure, Height, Mark, Scale};
use crate::report::numbers::round_step;
use crate::report::text::shorten_apart;

/// About the width of the plot itself.
pub const PIXELS: f64 = 700.0;
const PIXELS_PER_DIGIT: f64 = 11.0;
const PIXELS_PER_LETTER: usize = 8;
const MOST_NAMES: usize = 20;
const MOST_STEPS: f64 = 8.0;

/// A linear axis with ticks of our own choosing.
pub struct Axis {
    pub range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn along(figure: &Figure) -> Self {
        let (span, ticks) = match &figure.scale {
            Scale::Numbers { origin, span } => (*span, number_ticks(*origin, *span)),
            Scale::Names(names) => (names.len().saturating_sub(1) as f64, name_ticks(names)),
        };
        let margin = (span / 100.0).max(0.6 * figure.least_gap());
        Self { range: -margin..span + margin, ticks }
    }

    pub fn upright(figure: &Figure) -> Self {
        let heights =
            || figure.series.iter().flat_map(|series| &series.points).map(|point| point.1);
        let lowest = heights().reduce(f64::min).unwrap_or(0.0);
        let highest = heights().reduce(f64::max).unwrap_or(0.0);
        if figure.height == Height::Chance {
            let top = if highest > 1e-12 { (1.03 * highest).min(1.0) } else { 1.0 };
            return Self::between(0.0, top, 100.0, "%");
        }
        // Bars stand on zero. Lines leave it out if it would press them flat.
        let has_bars = figure.series.iter().any(|series| series.mark == Mark::Bars);
        let (spread, size) = (highest - lowest, lowest.abs().max(highest.abs()));
        if size < 1e-12 {
            Self::between(0.0, 1.0, 1.0, "")
        } else if !has_bars && spread < size / 4.0 && spread > size * 1e-4 {
            Self::between(lowest, highest, 1.0, "")
        } else {
            Self::between(lowest.min(0.0), highest.max(0.0), 1.0, "")
        }
    }

    /// The round ticks that span these heights, labelled as so many times their size, with a unit.
    fn between(low: f64, high: f64, times: f64, unit: &str) -> Self {
        let step = round_step((high - low) * times / MOST_STEPS);
        let first = (low * times / step + 1e-9).floor() as i64;
        let last = (high * times / step - 1e-9).ceil() as i64;
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let mut ticks = Vec::new();
        for steps in first..=last {
            let shown = steps as f64 * step;
            let is_long = step >= 1e6 && steps != 0;
            let label =
                if is_long { format!("{:e}", shown as f32) } else { format!("{shown:.decimals$}") };
            ticks.push((shown / times, label + unit));
        }
        Self { range: first as f64 * step / times..last as f64 * step / times, ticks }
    }
}

fn number_ticks(origin: i64, span: f64) -> Vec<(f64, String)> {
    let (low, high) = (i128::from(origin), i128::from(origin) + span as i128);
    let digits = low.to_string().len().max(high.to_string().len()) as f64;
    let step = round_step((span * (digits + 1.0) * PIXELS_PER_DIGIT / PIXELS).max(1.0)) as i128;
    let values = (low.div_euclid(step)..=high.div_euclid(step)).map(|steps| steps * step);
    let tick = |value: i128| ((value - low) as f64, value.to_string());
    values.filter(|&value| value >= low).map(tick).collect()
}

fn name_ticks(names: &[String]) -> Vec<(f64, String)> {
    let step = names.len().div_ceil(MOST_NAMES).max(1);
    let room = (PIXELS as usize / PIXELS_PER_LETTER * step / names.len().max(1)).max(4);
    let shown: Vec<&String> = names.iter().step_by(step).collect();
    let places = (0..names.len()).step_by(step).map(|place| place as f64);
    places.zip(shorten_apart(&shown, room)).collect()
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * (value - self.range.start)
            / (self.range.end - self.range.start))
            .round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks
            .iter()
            .filter(|_| !hint.weight().allow_light_points())
            .map(|(place, _)| *place)
            .collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|(place, _)| place == value)
            .map(|(_, label)| label.clone())
            .unwrap_or_default()
    }
}
