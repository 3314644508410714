//! A record or a list of two fields as a grid: one down and one across.

use dashu_int::UBig;

use super::distribution::Distribution;
use super::options::Options;
use super::rows::Rows;
use crate::base::value::Value;

/// Up to this many distributions get a grid each.
const MOST_GRIDS: usize = 6;

pub struct Crossing<'a> {
    pub down: Side<'a>,
    pub across: Side<'a>,
    /// The weight in each row and column, out of the joint distribution's whole.
    pub cells: Vec<Vec<UBig>>,
}

pub struct Side<'a> {
    pub field: Distribution<'a>,
    pub rows: Rows,
    /// The weight in each of those, whatever the other field is.
    pub margin: Vec<UBig>,
    /// The row of each of the field's points.
    places: Vec<Option<usize>>,
}

impl<'a> Crossing<'a> {
    /// A grid for each distribution, if they are few, and have two fields of so many rows at most.
    pub fn of_all(
        joints: &[Distribution<'a>],
        options: &Options,
        most_rows: usize,
    ) -> Option<Vec<Self>> {
        if joints.len() > MOST_GRIDS || joints[0].entry.output().fields().len() != 2 {
            return None;
        }
        joints.iter().map(|joint| Self::new(joint, options, most_rows)).collect()
    }

    fn new(joint: &Distribution<'a>, options: &Options, most_rows: usize) -> Option<Self> {
        let mut sides = joint.fields().into_iter().map(|field| Side::new(field, options));
        let (mut down, mut across) = sides.next().zip(sides.next())?;
        let fits = |side: &Side<'_>| (1..=most_rows).contains(&side.margin.len());
        if !fits(&down) || !fits(&across) {
            return None;
        }
        let mut cells = vec![vec![UBig::ZERO; across.margin.len()]; down.margin.len()];
        for point in joint.points() {
            let (value, weight) = (joint.value(point), joint.weight(point));
            let parts = value.parts();
            if let (Some(row), Some(column)) =
                (down.add(parts[0], &weight), across.add(parts[1], &weight))
            {
                cells[row][column] += weight;
            }
        }
        Some(Self { down, across, cells })
    }
}

impl<'a> Side<'a> {
    fn new(field: Distribution<'a>, options: &Options) -> Self {
        let rows = Rows::for_side(&field, options);
        Self { margin: vec![UBig::ZERO; rows.rows.len()], places: rows.places(&field), field, rows }
    }

    /// Adds to the margin, and gives the row. A negligible value has none.
    fn add(&mut self, value: &Value, weight: &UBig) -> Option<usize> {
        let row = self.places[self.field.between(value, value)?.next()?]?;
        self.margin[row] += weight;
        Some(row)
    }

    pub fn name(&self) -> &'a str {
        self.field.entry.output().name()
    }

    pub fn labels(&self) -> Vec<String> {
        self.rows.rows.iter().map(|row| row.label(None)).collect()
    }
}
