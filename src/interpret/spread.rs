//! How widely the variables of a game range, to say which of them make it too large.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

/// With fewer states than this, the cost lies inside single steps.
pub(crate) const MANY_STATES: usize = 1000;
const SAMPLED_STATES: usize = 100_000;

/// The values that one column of the states has.
pub(crate) struct Spread {
    pub column: usize,
    pub values: usize,
    pub low: i64,
    pub high: i64,
}

/// The columns that vary, those with the most values first. `state` gives `None` for one that does
/// not count, and `measure` turns a column's value into what its ends are given in.
pub(crate) fn widest<'s>(
    states: Range<usize>,
    state: impl Fn(usize) -> Option<&'s [i64]>,
    columns: usize,
    measure: impl Fn(usize, i64) -> i64,
) -> Vec<Spread> {
    let step = states.len() / SAMPLED_STATES + 1;
    let sample: Vec<&[i64]> = states.step_by(step).filter_map(state).collect();
    let mut spreads = Vec::new();
    for column in 0..columns {
        let values: FxHashSet<i64> = sample.iter().map(|state| state[column]).collect();
        let measures = || values.iter().map(|&value| measure(column, value));
        if let (Some(low), Some(high), 2..) = (measures().min(), measures().max(), values.len()) {
            spreads.push(Spread { column, values: values.len(), low, high });
        }
    }
    spreads.sort_by_key(|spread| Reverse(spread.values));
    spreads
}
