//! Draws figures as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::report::column::round_step;
use crate::report::text::shorten;

const WIDTH: u32 = 900;
const HEIGHT: u32 = 500;
/// About the width of the plot itself. Points closer than one of these pixels are merged.
const PIXELS: f64 = 700.0;
const MOST_LEGEND_ENTRIES: usize = 18;
const INK: RGBColor = RGBColor(40, 40, 40);
/// The palette of Okabe and Ito, which stays distinct under the common kinds of colour blindness.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
];
/// For more series than that, a ramp through five stops of viridis.
const RAMP: [[f64; 3]; 5] = [
    [68.0, 1.0, 84.0],
    [59.0, 82.0, 139.0],
    [33.0, 145.0, 140.0],
    [94.0, 201.0, 98.0],
    [210.0, 226.0, 27.0],
];

#[derive(Default)]
pub struct Figure {
    pub title: String,
    pub caption: String,
    pub x_label: String,
    pub y_label: String,
    pub scale: Scale,
    pub series: Vec<Series>,
}

/// What the places along the x axis stand for.
pub enum Scale {
    /// Place 0 is `origin`. Counting from there keeps huge values apart in an `f64`.
    Numbers {
        origin: i64,
        span: f64,
    },
    Names(Vec<String>),
}

impl Default for Scale {
    fn default() -> Self {
        Self::Names(Vec::new())
    }
}

pub struct Series {
    pub label: String,
    pub mark: Mark,
    /// Places with their chances, ascending.
    pub points: Vec<(f64, f64)>,
}

#[derive(PartialEq)]
pub enum Mark {
    Bars,
    Line,
    /// A short level line at each point.
    Levels,
    /// A whisker from each point down to its lower end here.
    Intervals(Vec<f64>),
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The figures, one under the other.
pub fn draw(figures: &[Figure]) -> Outcome<String> {
    let mut svg = String::new();
    let drawn = (|| {
        let page = SVGBackend::with_string(&mut svg, (WIDTH, HEIGHT * figures.len() as u32))
            .into_drawing_area();
        page.fill(&WHITE)?;
        figures
            .iter()
            .zip(page.split_evenly((figures.len(), 1)))
            .try_for_each(|(figure, area)| figure.draw(&area))?;
        page.present()
    })();
    drawn.map(|()| svg).map_err(|error| Failure::other(format!("cannot draw the chart: {error}")))
}

fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

impl Figure {
    fn draw(&self, area: &Area<'_>) -> Drawn {
        area.draw_text(&shorten(&self.title, 72), &font(24), (30, 16))?;
        if !self.caption.is_empty() {
            area.draw_text(&shorten(&self.caption, 115), &font(16), (30, 42))?;
        }
        let longest_label = self
            .series
            .iter()
            .map(|series| shorten(&series.label, 28).chars().count())
            .max()
            .unwrap_or(0);
        let legend_width = if self.series.len() > 1 { 50 + 8 * longest_label as u32 } else { 20 };
        let (plot, legend) = area.margin(64, 8, 8, 0).split_horizontally(WIDTH - 8 - legend_width);
        let highest = self
            .series
            .iter()
            .flat_map(|series| &series.points)
            .map(|point| point.1)
            .fold(0.0, f64::max);
        let (x_axis, y_axis) = (self.scale.axis(), Axis::of_chances(highest));
        // A bar or a level is as wide as the step between values, but never thinner than two pixels.
        let pixel = (x_axis.range.end - x_axis.range.start) / PIXELS;
        let mut chart = ChartBuilder::on(&plot)
            .margin(10)
            .x_label_area_size(46)
            .y_label_area_size(84)
            .build_cartesian_2d(x_axis, y_axis)?;
        (chart
            .configure_mesh()
            .disable_x_mesh()
            .bold_line_style(RGBColor(225, 225, 225))
            .light_line_style(TRANSPARENT))
        .label_style(font(16))
        .axis_desc_style(font(17))
        .x_desc(shorten(&self.x_label, 70))
        .y_desc(&self.y_label)
        .draw()?;
        let bar_count =
            self.series.iter().filter(|series| series.mark == Mark::Bars).count() as f64;
        let step = if pixel < 0.2 { 0.8 } else { (2.5 * pixel).max(1.0) };
        for (index, Series { mark, points, .. }) in self.series.iter().enumerate() {
            let colour = self.colour(index);
            match mark {
                Mark::Bars => {
                    let left = step * (index as f64 / bar_count - 0.5);
                    let bar = |(x, y): (f64, f64)| {
                        Rectangle::new(
                            [(x + left, 0.0), (x + left + step / bar_count, y)],
                            colour.filled(),
                        )
                    };
                    chart.draw_series(
                        thinned(points, pixel).into_iter().filter(|point| point.1 > 0.0).map(bar),
                    )?;
                }
                Mark::Line => {
                    let dot = if points.len() <= 60 && self.series.len() <= 20 { 3 } else { 0 };
                    chart.draw_series(
                        LineSeries::new(thinned(points, pixel), colour.filled().stroke_width(2))
                            .point_size(dot),
                    )?;
                }
                Mark::Levels => {
                    let level = |(x, y): (f64, f64)| {
                        PathElement::new(
                            [(x - step * 0.6, y), (x + step * 0.6, y)],
                            colour.stroke_width(3),
                        )
                    };
                    chart.draw_series(thinned(points, pixel).into_iter().map(level))?;
                }
                Mark::Intervals(lows) => {
                    let cap = (0.3 / pixel).min(12.0) as u32;
                    let whisker = |(&(x, high), &low): (&(f64, f64), &f64)| {
                        let (arm, style) = (f64::from(cap) * pixel / 2.0, colour.stroke_width(1));
                        PathElement::new(
                            [
                                (x - arm, low),
                                (x + arm, low),
                                (x, low),
                                (x, high),
                                (x - arm, high),
                                (x + arm, high),
                            ],
                            style,
                        )
                    };
                    chart.draw_series(
                        points.iter().zip(lows).step_by(points.len() / 200 + 1).map(whisker),
                    )?;
                }
            }
        }
        if self.series.len() > 1 { self.draw_legend(&legend) } else { Ok(()) }
    }

    fn draw_legend(&self, area: &Area<'_>) -> Drawn {
        let shown =
            self.series.iter().enumerate().step_by(self.series.len().div_ceil(MOST_LEGEND_ENTRIES));
        for ((index, series), y) in shown.zip((18..).step_by(21)) {
            let [(left, top), (right, bottom)] = match series.mark {
                Mark::Bars => [(4, -6), (24, 6)],
                Mark::Line | Mark::Levels => [(4, -2), (24, 2)],
                Mark::Intervals(_) => [(13, -8), (15, 8)],
            };
            area.draw(&Rectangle::new(
                [(left, y + top), (right, y + bottom)],
                self.colour(index).filled(),
            ))?;
            area.draw_text(&shorten(&series.label, 28), &font(16), (31, y - 5))?;
        }
        Ok(())
    }

    fn colour(&self, index: usize) -> RGBColor {
        match self.series[index].mark {
            Mark::Intervals(_) => INK,
            Mark::Bars if self.series.iter().any(|series| series.mark == Mark::Levels) => {
                PALETTE[4]
            }
            Mark::Levels => PALETTE[3],
            _ if self.series.len() <= PALETTE.len() => PALETTE[index],
            _ => {
                let along = index as f64 / (self.series.len() - 1) as f64 * (RAMP.len() - 1) as f64;
                let (from, to) = (RAMP[along.floor() as usize], RAMP[along.ceil() as usize]);
                let channel = |i: usize| (from[i] + (to[i] - from[i]) * along.fract()) as u8;
                RGBColor(channel(0), channel(1), channel(2))
            }
        }
    }
}

/// One point for each pixel, at the mean height of those in it.
fn thinned(points: &[(f64, f64)], pixel: f64) -> Vec<(f64, f64)> {
    let pixels = points.chunk_by(|a, b| (a.0 / pixel).floor() == (b.0 / pixel).floor());
    let mean = |points: &[(f64, f64)]| {
        points.iter().map(|point| point.1).sum::<f64>() / points.len() as f64
    };
    pixels.map(|points| (points[points.len() / 2].0, mean(points))).collect()
}

impl Scale {
    fn axis(&self) -> Axis {
        let (span, ticks) = match self {
            Self::Numbers { origin, span } => {
                let (low, high) = (i128::from(*origin), i128::from(*origin) + *span as i128);
                let digits = low.to_string().len().max(high.to_string().len()) as f64;
                let step = round_step((span * (digits + 1.0) * 11.0 / PIXELS).max(1.0)) as i128;
                let values = (low.div_euclid(step)..=high.div_euclid(step))
                    .map(|k| k * step)
                    .filter(|&value| value >= low);
                (*span, values.map(|value| ((value - low) as f64, value.to_string())).collect())
            }
            Self::Names(names) => {
                let step = names.len().div_ceil(20).max(1);
                let room = (PIXELS as usize / 8 * step / names.len().max(1)).max(4);
                let ticks = names
                    .iter()
                    .enumerate()
                    .step_by(step)
                    .map(|(place, name)| (place as f64, shorten(name, room)));
                (names.len().saturating_sub(1) as f64, ticks.collect())
            }
        };
        let margin = (span / 100.0).max(0.6);
        Axis { range: -margin..span + margin, ticks }
    }
}

/// A linear axis with ticks of our own choosing.
struct Axis {
    range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    fn of_chances(highest: f64) -> Self {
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
