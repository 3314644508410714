//! One chart for many dice: a row for each, and a dot for how far each face is from its due.
//!
//! Places run from 0 at the left end of the axis to 1 at the right.

use super::words;
use crate::fairness::report::{FaceReport, Report};
use crate::report::numbers::round_step;
use crate::report::text::{self, shorten};

const MOST_DICE: usize = 52;
const MOST_DOTS: usize = 100;
/// A face that came up four times as often as it should is at the edge.
const FURTHEST: f64 = 3.0;
/// Dots that are closer than the first are one, and labels need the second.
const SAME_PLACE: f64 = 0.002;
const LABEL_ROOM: f64 = 0.03;

#[cfg_attr(
    feature = "page",
    derive(serde::Serialize, ts_rs::TS),
    serde(rename_all = "camelCase"),
    ts(rename = "Spread")
)]
pub struct Overview {
    pub caption: String,
    pub axis: &'static str,
    pub ticks: Vec<Tick>,
    pub rows: Vec<Row>,
}

#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS), serde(rename_all = "camelCase"))]
pub struct Tick {
    pub place: f64,
    pub label: String,
    pub is_due: bool,
}

#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS), serde(rename_all = "camelCase"))]
pub struct Row {
    pub name: String,
    pub verdict: &'static str,
    pub dots: Vec<Dot>,
}

#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS), serde(rename_all = "camelCase"))]
pub struct Dot {
    pub place: f64,
    pub stands_out: bool,
    pub label: Option<String>,
}

impl Overview {
    /// The dice in the order of the log or, if there are very many, the most suspect.
    pub fn of(reports: &[Report]) -> Self {
        let mut dice: Vec<&Report> = reports.iter().collect();
        if dice.len() > MOST_DICE {
            dice.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
            dice.truncate(MOST_DICE);
        }
        let all = dice.iter().flat_map(|die| die.faces.iter().map(|face| excess(face, die)));
        let (low, high) =
            all.fold((-0.01f64, 0.01f64), |(low, high), it| (low.min(it), high.max(it)));
        let step = round_step(100.0 * (high - low) / 5.0).max(1.0) / 100.0;
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        let place = |excess: f64| (excess / step - first) / (last - first);
        let tick = |steps: i32| {
            let (excess, is_due) = (f64::from(steps) * step, steps == 0);
            let label = if is_due { "as due".into() } else { format!("{:+.0}%", 100.0 * excess) };
            Tick { place: place(excess), label, is_due }
        };
        let part = if dice.len() < reports.len() { ", for the most suspect dice" } else { "" };
        Self {
            caption: format!(
                "A dot for each face{part}. Orange ones are further out than luck explains."
            ),
            axis: "how much more or less often a face came up than it should",
            ticks: (first as i32..=last as i32).map(tick).collect(),
            rows: dice.iter().map(|die| row(die, &place)).collect(),
        }
    }
}

/// How much more often a face came up than it should, as a share of that.
fn excess(face: &FaceReport, report: &Report) -> f64 {
    (face.count as f64 / report.rolls as f64 / face.chance - 1.0).min(FURTHEST)
}

fn row(report: &Report, place_of: &impl Fn(f64) -> f64) -> Row {
    let mut dots: Vec<Dot> = Vec::new();
    for face in &report.faces {
        let place = place_of(excess(face, report));
        let stands_out =
            report.is_biased() && !(face.interval.0..=face.interval.1).contains(&face.chance);
        let has_like_within = |distance: f64| {
            dots.iter().any(|it| it.stands_out == stands_out && (it.place - place).abs() < distance)
        };
        if has_like_within(SAME_PLACE) || dots.len() >= MOST_DOTS && !stands_out {
            continue;
        }
        let has_label = stands_out && !has_like_within(LABEL_ROOM);
        let label = has_label.then(|| shorten(&text::value(&face.value), 4));
        dots.push(Dot { place, stands_out, label });
    }
    Row { name: shorten(&report.name, 18), verdict: words::short_verdict(report), dots }
}
