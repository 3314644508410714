//! Axes with round ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::figure::Scale;
use crate::report::numbers::round_step;
use crate::report::text::shorten;

/// About the width of the plot itself.
pub const PIXELS: f64 = 700.0;
const PIXELS_PER_DIGIT: f64 = 11.0;
const PIXELS_PER_LETTER: usize = 8;
const MOST_NAMES: usize = 20;

/// A linear axis with ticks of our own choosing.
pub struct Axis {
    pub range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn along(scale: &Scale) -> Self {
        let (span, ticks) = match scale {
            Scale::Numbers { origin, span } => (*span, number_ticks(*origin, *span)),
            Scale::Names(names) => (names.len().saturating_sub(1) as f64, name_ticks(names)),
        };
        let margin = (span / 100.0).max(0.6);
        Self { range: -margin..span + margin, ticks }
    }

    pub fn of_chances(highest: f64) -> Self {
        let top = if highest > 1e-12 { (103.0 * highest).min(100.0) } else { 100.0 };
        let step = round_step(top / 8.0);
        let (steps, decimals) =
            ((top / step - 1e-9).ceil(), (-step.log10()).ceil().max(0.0) as usize);
        let ticks = (0..=steps as u32)
            .map(|k| f64::from(k) * step)
            .map(|percent| (percent / 100.0, format!("{percent:.decimals$}%")));
        Self { range: 0.0..steps * step / 100.0, ticks: ticks.collect() }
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
    let shown = names.iter().enumerate().step_by(step);
    shown.map(|(place, name)| (place as f64, shorten(name, room))).collect()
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
