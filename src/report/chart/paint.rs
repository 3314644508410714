//! The page, the letters and the colours that all charts share.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::base::error::{Error, ErrorKind};

pub const WIDTH: u32 = 900;
pub const INK: RGBColor = RGBColor(40, 40, 40);
/// The palette of Okabe and Ito, which stays distinct under the common kinds of colour blindness.
pub const PALETTE: [RGBColor; 7] = [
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

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A white page with whatever `draw` puts on it.
pub fn render(height: u32, draw: impl FnOnce(&Area<'_>) -> Drawn) -> Result<String, Error> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    let drawn = page.fill(&WHITE).and_then(|()| draw(&page)).and_then(|()| page.present());
    drop(page);
    match drawn {
        Ok(()) => Ok(svg),
        Err(error) => Err(Error::plain(ErrorKind::Io, format!("cannot draw the chart: {error}"))),
    }
}

pub fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

pub fn nth_colour(index: usize, count: usize) -> RGBColor {
    if count <= PALETTE.len() {
        PALETTE[index]
    } else {
        along_ramp(index as f64 / (count - 1) as f64)
    }
}

fn along_ramp(share: f64) -> RGBColor {
    let along = share * (RAMP.len() - 1) as f64;
    let (from, to) = (RAMP[along.floor() as usize], RAMP[along.ceil() as usize]);
    let channel = |i: usize| (from[i] + (to[i] - from[i]) * along.fract()) as u8;
    RGBColor(channel(0), channel(1), channel(2))
}
