//! Draws figures as SVG.

use plotters::prelude::*;

use super::axis::{Axis, PIXELS};
use super::figure::{Figure, Mark, Series, thinned};
use super::heat_svg;
use super::paint::{Area, Drawn, INK, PALETTE, WIDTH, font, nth_colour, render};
use crate::base::error::Error;
use crate::report::text::shorten;

const HEIGHT: u32 = 500;
const MOST_LEGEND_ENTRIES: usize = 18;
const LONGEST_TITLE: usize = 150;
/// The most that a title's letters times their size may be.
const TITLE_ROOM: usize = 1800;
const LONGEST_LABEL: usize = 28;
type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;

/// The figures, one under the other.
pub fn draw(figures: &[Figure]) -> Result<String, Error> {
    render(HEIGHT * figures.len() as u32, |page| {
        for (figure, area) in figures.iter().zip(page.split_evenly((figures.len(), 1))) {
            draw_figure(figure, &area)?;
        }
        Ok(())
    })
}

fn draw_figure(figure: &Figure, area: &Area<'_>) -> Drawn {
    // A long title gets smaller letters.
    let title = shorten(&figure.title, LONGEST_TITLE);
    let size = (TITLE_ROOM / title.chars().count().max(1)).min(24);
    area.draw_text(&title, &font(size as u32), (30, 16))?;
    if !figure.caption.is_empty() {
        area.draw_text(&shorten(&figure.caption, 115), &font(16), (30, 42))?;
    }
    if figure.series.iter().any(|series| series.mark == Mark::Cells) {
        return heat_svg::draw(figure, area);
    }
    let has_legend = figure.series.len() > 1;
    let in_legend = figure.some_series(MOST_LEGEND_ENTRIES);
    let labels = figure.labels(&in_legend, LONGEST_LABEL);
    let remark = (in_legend.len() < figure.series.len())
        .then(|| format!("{} of {} named", in_legend.len(), figure.series.len()));
    let letters = labels.iter().chain(&remark).map(|label| label.chars().count() as u32);
    let longest_label = letters.max().unwrap_or(0);
    let legend_width = if has_legend { 50 + 8 * longest_label } else { 20 };
    let (left, legend) = area.margin(64, 8, 8, 0).split_horizontally(WIDTH - 8 - legend_width);

    let (x_axis, y_axis) = (Axis::along(figure), Axis::upright(figure));
    let pixel = (x_axis.range.end - x_axis.range.start) / PIXELS;
    let mut plot = ChartBuilder::on(&left)
        .margin(10)
        .x_label_area_size(46)
        .y_label_area_size(84)
        .build_cartesian_2d(x_axis, y_axis)?;
    plot.configure_mesh()
        .disable_x_mesh()
        .bold_line_style(RGBColor(225, 225, 225))
        .light_line_style(TRANSPARENT)
        .label_style(font(16))
        .axis_desc_style(font(17))
        .x_desc(shorten(&figure.x_label, 70))
        .y_desc(shorten(&figure.y_label, 40))
        .draw()?;
    for index in 0..figure.series.len() {
        draw_series(&mut plot, figure, index, pixel)?;
    }
    if has_legend {
        draw_legend(figure, in_legend.into_iter().zip(labels).collect(), remark, &legend)?;
    }
    Ok(())
}

/// `pixel` is the width of a pixel in places.
fn draw_series(plot: &mut Plot<'_, '_>, figure: &Figure, index: usize, pixel: f64) -> Drawn {
    let Series { mark, points, .. } = &figure.series[index];
    let colour = colour(figure, index);
    // A bar or a level is as wide as the step between values, but never thinner than two pixels.
    let gap = figure.least_gap();
    let step = if pixel < 0.2 * gap { 0.8 * gap } else { (2.5 * pixel).max(gap) };
    match mark {
        Mark::Cells => {}
        Mark::Bars => {
            let bars =
                figure.series.iter().filter(|series| series.mark == Mark::Bars).count() as f64;
            let (left, width) = (step * (index as f64 / bars - 0.5), step / bars);
            let bar =
                |(x, y)| Rectangle::new([(x + left, 0.0), (x + left + width, y)], colour.filled());
            let shown = thinned(points, pixel).into_iter().filter(|point| point.1 != 0.0);
            plot.draw_series(shown.map(bar))?;
        }
        Mark::Line => {
            let dot = if points.len() <= 60 && figure.series.len() <= 20 { 3 } else { 0 };
            let line = LineSeries::new(thinned(points, pixel), colour.filled().stroke_width(2));
            plot.draw_series(line.point_size(dot))?;
        }
        Mark::Levels => {
            let (arm, style) = (step * 0.6, colour.stroke_width(3));
            let level = |(x, y): (f64, f64)| PathElement::new([(x - arm, y), (x + arm, y)], style);
            plot.draw_series(thinned(points, pixel).into_iter().map(level))?;
        }
        Mark::Intervals(lows) => {
            let arm = (0.3 / pixel).min(12.0).floor() * pixel / 2.0;
            let whisker = |(&(x, high), &low): (&(f64, f64), &f64)| {
                let (left, right) = (x - arm, x + arm);
                let path =
                    [(left, low), (right, low), (x, low), (x, high), (left, high), (right, high)];
                PathElement::new(path, colour.stroke_width(1))
            };
            plot.draw_series(points.iter().zip(lows).step_by(points.len() / 200 + 1).map(whisker))?;
        }
    }
    Ok(())
}

/// Each entry is the place of a series, with its label.
fn draw_legend(
    figure: &Figure,
    entries: Vec<(usize, String)>,
    remark: Option<String>,
    area: &Area<'_>,
) -> Drawn {
    let line = |number: usize| 18 + 21 * number as i32;
    if let Some(remark) = remark {
        area.draw_text(&remark, &font(16), (4, line(entries.len())))?;
    }
    for (number, (index, label)) in entries.into_iter().enumerate() {
        let y = line(number);
        let [(left, top), (right, bottom)] = match figure.series[index].mark {
            Mark::Bars | Mark::Cells => [(4, -6), (24, 6)],
            Mark::Line | Mark::Levels => [(4, -2), (24, 2)],
            Mark::Intervals(_) => [(13, -8), (15, 8)],
        };
        let corners = [(left, y + top), (right, y + bottom)];
        area.draw(&Rectangle::new(corners, colour(figure, index).filled()))?;
        area.draw_text(&label, &font(16), (31, y - 5))?;
    }
    Ok(())
}

fn colour(figure: &Figure, index: usize) -> RGBColor {
    let has_levels = figure.series.iter().any(|series| series.mark == Mark::Levels);
    let has_several_runs = figure.series.get(1).is_some_and(|second| second.mark != Mark::Levels);
    match figure.series[index].mark {
        Mark::Intervals(_) => INK,
        Mark::Levels if has_several_runs => INK,
        Mark::Levels => PALETTE[3],
        Mark::Bars if has_levels && !has_several_runs => PALETTE[4],
        _ => nth_colour(index, figure.series.len()),
    }
}
