//! The chances of two fields together, as a heat map.

use super::figure::{Figure, Mark, Scale, Series};
use crate::report::crossing::Crossing;
use crate::report::distribution::Distribution;
use crate::report::numbers::share;
use crate::report::options::Options;
use crate::report::rows::LONG_SIDE;

/// `None` if these cannot be drawn as heat maps.
pub fn grids<'a>(joints: &[Distribution<'a>], options: &Options) -> Option<Vec<Crossing<'a>>> {
    // A picture has no room for every row.
    Crossing::of_all(joints, &Options { all_rows: false, ..options.clone() }, LONG_SIDE)
}

/// A series for each row, with a point for each cell that can come up.
pub fn figure(blank: Figure, grid: &Crossing<'_>, joint: &Distribution<'_>) -> Figure {
    let (whole, mut series) = (joint.whole(), Vec::new());
    for (label, row) in grid.down.labels().into_iter().zip(&grid.cells) {
        let possible = row.iter().enumerate().filter(|(_, weight)| !weight.is_zero());
        let points = possible.map(|(column, it)| (column as f64, share(it, &whole))).collect();
        series.push(Series { label, mark: Mark::Cells, points });
    }
    Figure {
        x_label: grid.across.name().to_owned(),
        y_label: grid.down.name().to_owned(),
        scale: Scale::Names(grid.across.labels()),
        series,
        ..blank
    }
}
