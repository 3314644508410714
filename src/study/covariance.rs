//! How the numeric fields of a record or a list vary together.

use crate::base::value::Value;

/// The work grows with the square of this.
const MOST_FIELDS: usize = 100;
/// A correlation below this is the rounding of floats.
const NOISE: f64 = 1e-13;

/// The covariance of each two numbers in the values, whose weights may have any sum.
pub(super) fn matrix<I: Iterator<Item = (Value, f64)>>(
    outcomes: impl Fn() -> I,
) -> Option<Vec<Vec<f64>>> {
    let origin = numbers(&outcomes().next()?.0);
    if origin.len() > MOST_FIELDS {
        return None;
    }
    // Measuring from one of the outcomes keeps huge numbers accurate.
    let offsets = |value: &Value| -> Vec<f64> {
        numbers(value).iter().zip(&origin).map(|(number, from)| (number - from) as f64).collect()
    };
    let (mut whole, mut sums) = (0.0, vec![0.0; origin.len()]);
    for (value, weight) in outcomes() {
        whole += weight;
        sums.iter_mut().zip(offsets(&value)).for_each(|(sum, offset)| *sum += weight * offset);
    }
    let mut matrix = vec![vec![0.0; origin.len()]; origin.len()];
    for (value, weight) in outcomes() {
        let mut centred = offsets(&value);
        centred.iter_mut().zip(&sums).for_each(|(offset, sum)| *offset -= sum / whole);
        for (row, down) in matrix.iter_mut().zip(&centred) {
            for (cell, across) in row.iter_mut().zip(&centred) {
                *cell += weight / whole * (down * across);
            }
        }
    }
    let deviations: Vec<f64> = (0..origin.len()).map(|field| matrix[field][field].sqrt()).collect();
    for (row, down) in matrix.iter_mut().zip(&deviations) {
        for (cell, across) in row.iter_mut().zip(&deviations) {
            if cell.abs() < NOISE * down * across {
                *cell = 0.0;
            }
        }
    }
    Some(matrix)
}

fn numbers(value: &Value) -> Vec<i128> {
    value.parts().into_iter().filter_map(Value::as_number).map(i128::from).collect()
}
