//! Draws the overview of many dice as SVG.

use plotters::prelude::*;

use super::overview::{Overview, Row};
use super::words;
use crate::base::error::Error;
use crate::fairness::report::Report;
use crate::report::chart::paint::{self, Area, Drawn, INK, PALETTE, font};
use crate::report::text::shorten;

const TOP: i32 = 84;
const BOTTOM: i32 = 64;
const LEFT: i32 = 190;
const RIGHT: i32 = 750;
const GREY: RGBColor = RGBColor(225, 225, 225);

pub fn draw(reports: &[Report]) -> Result<String, Error> {
    let overview = Overview::of(reports);
    let step = if overview.rows.len() > 12 { 19 } else { 44 };
    let bottom = TOP + step * overview.rows.len() as i32;
    paint::render((bottom + BOTTOM) as u32, |area| {
        area.draw_text(&shorten(&words::overall(reports), 100), &font(21), (30, 16))?;
        area.draw_text(&overview.caption, &font(16), (30, 44))?;
        for tick in &overview.ticks {
            let (x, colour) = (pixel(tick.place), if tick.is_due { INK } else { GREY });
            area.draw(&PathElement::new([(x, TOP - 4), (x, bottom + 4)], colour))?;
            area.draw_text(&tick.label, &font(16), (x - 18, bottom + 10))?;
        }
        area.draw_text(overview.axis, &font(17), (LEFT + 70, bottom + 36))?;
        for (row, index) in overview.rows.iter().zip(0..) {
            draw_row(area, row, TOP + step * index + step / 2)?;
        }
        Ok(())
    })
}

fn pixel(place: f64) -> i32 {
    LEFT + (f64::from(RIGHT - LEFT) * place) as i32
}

fn draw_row(area: &Area<'_>, row: &Row, y: i32) -> Drawn {
    area.draw(&PathElement::new([(LEFT, y), (RIGHT, y)], GREY))?;
    area.draw_text(&row.name, &font(16), (30, y - 6))?;
    area.draw_text(row.verdict, &font(16), (RIGHT + 24, y - 6))?;
    for dot in &row.dots {
        let x = pixel(dot.place);
        let colour = if dot.stands_out { PALETTE[3].mix(1.0) } else { PALETTE[0].mix(0.55) };
        area.draw(&Circle::new((x, y), 4, colour.filled()))?;
        if let Some(label) = &dot.label {
            area.draw_text(label, &font(14), (x + 5, y - 12))?;
        }
    }
    Ok(())
}
