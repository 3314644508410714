//! One chart for many dice: a row for each, and a dot for how far each face is from its due.

use plotters::prelude::*;

use super::words;
use crate::error::Error;
use crate::fairness::report::{FaceReport, Report};
use crate::report::chart::svg::{self, Area, Drawn, INK, PALETTE, font};
use crate::report::numbers::round_step;
use crate::report::text::{self, shorten};

const MOST_DICE: usize = 52;
const MOST_DOTS: usize = 100;
/// A face that came up four times as often as it should is at the edge.
const FURTHEST: f64 = 3.0;
const TOP: i32 = 84;
const BOTTOM: i32 = 64;
const LEFT: i32 = 190;
const RIGHT: i32 = 750;
const GREY: RGBColor = RGBColor(225, 225, 225);

/// The dice in the order of the log or, if there are very many, the most suspect.
fn shown(reports: &[Report]) -> Vec<&Report> {
    let mut shown: Vec<&Report> = reports.iter().collect();
    if shown.len() > MOST_DICE {
        shown.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        shown.truncate(MOST_DICE);
    }
    shown
}

/// How much more often a face came up than it should, as a share of that.
fn excess(face: &FaceReport, report: &Report) -> f64 {
    (face.count as f64 / report.rolls as f64 / face.chance - 1.0).min(FURTHEST)
}

pub fn draw(reports: &[Report]) -> Result<String, Error> {
    let dice = shown(reports);
    let step = if dice.len() > 12 { 19 } else { 44 };
    let height = TOP + step * dice.len() as i32 + BOTTOM;
    svg::render(height as u32, |area| {
        let part = if dice.len() < reports.len() { ", for the most suspect dice" } else { "" };
        area.draw_text(&shorten(&words::overall(reports), 100), &font(21), (30, 16))?;
        let caption =
            format!("A dot for each face{part}. Orange ones are further out than luck explains.");
        area.draw_text(&caption, &font(16), (30, 44))?;
        let all =
            dice.iter().flat_map(|report| report.faces.iter().map(|face| excess(face, report)));
        let (low, high) =
            all.fold((-0.01f64, 0.01f64), |(low, high), it| (low.min(it), high.max(it)));
        let place = draw_axis(area, low, high, height - BOTTOM)?;
        for (report, row) in dice.iter().zip(0..) {
            draw_die(area, report, TOP + step * row + step / 2, &place)?;
        }
        Ok(())
    })
}

/// Returns where an excess is drawn.
fn draw_axis(
    area: &Area<'_>,
    low: f64,
    high: f64,
    bottom: i32,
) -> Drawn<impl Fn(f64) -> i32 + use<>> {
    let step = round_step(100.0 * (high - low) / 6.0).max(1.0) / 100.0;
    let (first, last) = ((low / step).floor(), (high / step).ceil());
    let place = move |excess: f64| {
        LEFT + (f64::from(RIGHT - LEFT) * (excess / step - first) / (last - first)) as i32
    };
    for tick in first as i32..=last as i32 {
        let excess = f64::from(tick) * step;
        let (x, colour) = (place(excess), if tick == 0 { INK } else { GREY });
        area.draw(&PathElement::new([(x, TOP - 4), (x, bottom + 4)], colour))?;
        let label =
            if tick == 0 { "as due".to_owned() } else { format!("{:+.0}%", 100.0 * excess) };
        area.draw_text(&label, &font(16), (x - 18, bottom + 10))?;
    }
    area.draw_text(
        "how much more or less often a face came up than it should",
        &font(17),
        (LEFT + 70, bottom + 36),
    )?;
    Ok(place)
}

fn draw_die(area: &Area<'_>, report: &Report, y: i32, place: &impl Fn(f64) -> i32) -> Drawn {
    area.draw(&PathElement::new([(LEFT, y), (RIGHT, y)], GREY))?;
    area.draw_text(&shorten(&report.name, 18), &font(16), (30, y - 6))?;
    area.draw_text(words::short_verdict(report), &font(16), (RIGHT + 24, y - 6))?;
    let mut drawn = Vec::new();
    for face in &report.faces {
        let x = place(excess(face, report));
        let stands_out =
            report.is_biased() && !(face.interval.0..=face.interval.1).contains(&face.chance);
        let is_crowded =
            drawn.iter().any(|&(other, stood_out)| stood_out && x.abs_diff(other) < 16);
        if drawn.contains(&(x, stands_out)) || drawn.len() >= MOST_DOTS && !stands_out {
            continue;
        }
        drawn.push((x, stands_out));
        let colour = if stands_out { PALETTE[3].mix(1.0) } else { PALETTE[0].mix(0.55) };
        area.draw(&Circle::new((x, y), 4, colour.filled()))?;
        if stands_out && !is_crowded {
            area.draw_text(&shorten(&text::value(&face.value), 4), &font(14), (x + 5, y - 12))?;
        }
    }
    Ok(())
}
