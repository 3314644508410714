//! Draws maps of the best option as SVG.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::map::Map;
use crate::base::error::Error;
use crate::report::chart::paint::{self, Area, Drawn, INK, font, nth_colour};

const HEIGHT: i32 = 560;
const TOP: i32 = 96;
const BOTTOM: i32 = 490;
const LEFT: i32 = 130;
const RIGHT: i32 = 700;
const MOST_LEGEND_ENTRIES: usize = 18;

pub fn draw(maps: &[Map]) -> Result<String, Error> {
    paint::render(HEIGHT as u32 * maps.len() as u32, |page| {
        let areas = page.split_evenly((maps.len(), 1));
        maps.iter().zip(areas).try_for_each(|(map, area)| draw_map(map, &area))
    })
}

fn draw_map(map: &Map, area: &Area<'_>) -> Drawn {
    area.draw_text(&map.title, &font(24), (30, 16))?;
    area.draw_text(&map.caption, &font(16), (30, 44))?;
    let x = |cell: f64| LEFT + (f64::from(RIGHT - LEFT) * cell / map.x.cells as f64).round() as i32;
    let y =
        |cell: f64| BOTTOM - (f64::from(BOTTOM - TOP) * cell / map.y.cells as f64).round() as i32;
    let colour = |option| nth_colour(option, map.options.len()).filled();
    for strip in &map.strips {
        let (left, low, high) = (strip.x as f64, strip.y as f64, (strip.y + strip.height) as f64);
        area.draw(&Rectangle::new(
            [(x(left), y(high)), (x(left + 1.0), y(low))],
            colour(strip.option),
        ))?;
    }
    area.draw(&PathElement::new([(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], INK))?;

    let anchored = |size, across| font(size).pos(Pos::new(across, VPos::Center));
    for (cell, label) in &map.x.ticks {
        area.draw_text(label, &anchored(16, HPos::Center), (x(*cell as f64 + 0.5), BOTTOM + 16))?;
    }
    for (cell, label) in &map.y.ticks {
        area.draw_text(label, &anchored(16, HPos::Right), (LEFT - 8, y(*cell as f64 + 0.5)))?;
    }
    area.draw_text(&map.x.name, &anchored(17, HPos::Center), ((LEFT + RIGHT) / 2, BOTTOM + 44))?;
    area.draw_text(&map.y.name, &anchored(17, HPos::Center), (LEFT, TOP - 16))?;

    let step = map.options.len().div_ceil(MOST_LEGEND_ENTRIES);
    for ((option, label), y) in
        map.options.iter().enumerate().step_by(step).zip((TOP + 8..).step_by(22))
    {
        area.draw(&Rectangle::new([(RIGHT + 20, y - 7), (RIGHT + 40, y + 7)], colour(option)))?;
        area.draw_text(label, &anchored(16, HPos::Left), (RIGHT + 47, y))?;
    }
    Ok(())
}
