//! Draws a heat map as SVG.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figure::{Figure, Scale};
use super::paint::{Area, Drawn, INK, font};
use crate::report::numbers::{percent, rounded_percent};
use crate::report::text::{shorten, shorten_apart};

const TOP: i32 = 96;
const BOTTOM: i32 = 436;
const LEFT: i32 = 150;
const RIGHT: i32 = 770;
const MOST_ROW_LABELS: usize = 20;
const PIXELS_PER_LETTER: usize = 9;
/// A cell at least this wide and high has its percent written in it.
const ROOM_FOR_TEXT: (i32, i32) = (40, 17);
const LIGHTEST: [f64; 3] = [232.0, 241.0, 250.0];
const DARKEST: [f64; 3] = [8.0, 64.0, 129.0];

pub fn draw(figure: &Figure, area: &Area<'_>) -> Drawn {
    let Scale::Names(columns) = &figure.scale else { return Ok(()) };
    let rows = figure.series.len();
    let x = |column: f64| LEFT + (f64::from(RIGHT - LEFT) * column / columns.len() as f64) as i32;
    let y = |row: f64| TOP + (f64::from(BOTTOM - TOP) * row / rows as f64) as i32;
    let chances = figure.series.iter().flat_map(|series| &series.points).map(|point| point.1);
    let highest = chances.fold(f64::MIN_POSITIVE, f64::max);
    let has_texts = x(1.0) - LEFT >= ROOM_FOR_TEXT.0 && y(1.0) - TOP >= ROOM_FOR_TEXT.1;

    for (row, series) in figure.series.iter().enumerate() {
        let row = row as f64;
        for &(column, chance) in &series.points {
            let corners = [(x(column), y(row)), (x(column + 1.0) - 1, y(row + 1.0) - 1)];
            area.draw(&Rectangle::new(corners, shade(chance / highest).filled()))?;
            if has_texts {
                let ink = if chance / highest > 0.6 { &WHITE } else { &INK };
                let style = anchored(14, HPos::Center).color(ink);
                area.draw_text(
                    &rounded_percent(chance, 1),
                    &style,
                    (x(column + 0.5), y(row + 0.5)),
                )?;
            }
        }
    }

    let labels = figure.labels(&Vec::from_iter(0..rows), 16);
    for (row, label) in labels.iter().enumerate().step_by(rows.div_ceil(MOST_ROW_LABELS)) {
        area.draw_text(label, &anchored(16, HPos::Right), (LEFT - 8, y(row as f64 + 0.5)))?;
    }
    let labels = shorten_apart(columns, 14);
    let letters = labels.iter().map(|label| label.chars().count() + 1).max().unwrap_or(1);
    let step = (letters * PIXELS_PER_LETTER * labels.len()).div_ceil((RIGHT - LEFT) as usize);
    for (column, label) in labels.iter().enumerate().step_by(step) {
        area.draw_text(label, &anchored(16, HPos::Center), (x(column as f64 + 0.5), BOTTOM + 16))?;
    }
    let names = [
        (&figure.x_label, (LEFT + RIGHT) / 2, BOTTOM + 42),
        (&figure.y_label, LEFT - 20, TOP - 16),
    ];
    for (name, x, y) in names {
        area.draw_text(&shorten(name, 28), &anchored(17, HPos::Center), (x, y))?;
    }
    draw_key(highest, area)
}

/// The shades, from the likeliest cell's down.
fn draw_key(highest: f64, area: &Area<'_>) -> Drawn {
    for (step, share) in (0..).zip([1.0, 0.75, 0.5, 0.25, 0.05]) {
        let y = TOP + 10 + 24 * step;
        area.draw(&Rectangle::new(
            [(RIGHT + 20, y - 10), (RIGHT + 44, y + 10)],
            shade(share).filled(),
        ))?;
        area.draw_text(&percent(share * highest), &anchored(16, HPos::Left), (RIGHT + 50, y))?;
    }
    Ok(())
}

fn anchored(size: u32, across: HPos) -> TextStyle<'static> {
    font(size).pos(Pos::new(across, VPos::Center))
}

fn shade(share: f64) -> RGBColor {
    let channel = |i: usize| (LIGHTEST[i] + (DARKEST[i] - LIGHTEST[i]) * share) as u8;
    RGBColor(channel(0), channel(1), channel(2))
}
