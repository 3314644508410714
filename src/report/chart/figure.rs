//! What a chart shows, as plain data.

use crate::base::value::Value;
use crate::report::text;

#[derive(Clone, Default)]
pub struct Figure {
    pub title: String,
    pub caption: String,
    pub x_label: String,
    pub y_label: String,
    pub height: Height,
    pub scale: Scale,
    pub series: Vec<Series>,
}

/// What the heights stand for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Height {
    #[default]
    Chance,
    Mean,
}

/// What the places along the x axis stand for.
#[derive(Clone)]
pub enum Scale {
    /// Place 0 is `origin`. Counting from there keeps huge values apart in an `f64`.
    Numbers {
        origin: i64,
        span: f64,
    },
    Names(Vec<String>),
}

#[derive(Clone)]
pub struct Series {
    pub label: String,
    pub mark: Mark,
    /// Places with their heights, ascending.
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, PartialEq)]
pub enum Mark {
    Bars,
    Line,
    /// A short level line at each point.
    Levels,
    /// One row of a heat map, whose heights are shades.
    Cells,
    /// A whisker from each point down to its lower end here.
    #[cfg_attr(not(feature = "logs"), expect(dead_code))]
    Intervals(Vec<f64>),
}

impl Figure {
    /// The least distance between neighbouring bars or levels.
    pub fn least_gap(&self) -> f64 {
        let wide = self.series.iter().filter(|series| series.mark != Mark::Line);
        let gaps = wide.flat_map(|series| series.points.windows(2)).map(|two| two[1].0 - two[0].0);
        gaps.reduce(f64::min).unwrap_or(1.0).max(1.0)
    }

    /// The places of at most so many of the series, from all along them.
    pub fn some_series(&self, most: usize) -> Vec<usize> {
        let count = self.series.len();
        let mut step = count.div_ceil(most).max(1);
        // A step that shares a factor with the length of a sweep would meet only some of its values.
        while (2..=step).any(|it| step.is_multiple_of(it) && count.is_multiple_of(it)) {
            step += 1;
        }
        (0..count).step_by(step).collect()
    }

    /// The labels of some series, cut to a width and still different.
    pub fn labels(&self, places: &[usize], width: usize) -> Vec<String> {
        let labels: Vec<&str> = places.iter().map(|&place| &*self.series[place].label).collect();
        text::shorten_apart(&labels, width)
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::Names(Vec::new())
    }
}

impl Scale {
    /// A scale that holds these values, and the place of each on it.
    pub fn for_values(values: &[Value]) -> (Self, Vec<f64>) {
        let numbers: Option<Vec<i64>> = values.iter().map(Value::as_number).collect();
        let numbers = numbers.unwrap_or_default();
        let Some(&origin) = numbers.iter().min() else {
            let places = (0..values.len()).map(|place| place as f64).collect();
            return (Self::Names(values.iter().map(text::value).collect()), places);
        };
        let places: Vec<f64> =
            numbers.iter().map(|number| number.abs_diff(origin) as f64).collect();
        (Self::Numbers { origin, span: places.iter().copied().fold(0.0, f64::max) }, places)
    }
}

/// The lowest and the highest point in each pixel, which look just as all of them would.
pub fn thinned(points: &[(f64, f64)], pixel: f64) -> Vec<(f64, f64)> {
    let mut kept = Vec::new();
    for points in points.chunk_by(|a, b| (a.0 / pixel).floor() == (b.0 / pixel).floor()) {
        let (mut lowest, mut highest) = (0, 0);
        for (place, point) in points.iter().enumerate() {
            if point.1 < points[lowest].1 {
                lowest = place;
            } else if point.1 > points[highest].1 {
                highest = place;
            }
        }
        kept.push(points[lowest.min(highest)]);
        if lowest != highest {
            kept.push(points[lowest.max(highest)]);
        }
    }
    kept
}
