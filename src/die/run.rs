//! Consecutive faces of equal weight.

use std::hash::Hash;

use dashu_int::UBig;

/// Consecutive faces of equal weight. Runs let a die of 10^18 sides take no memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub first: i64,
    pub len: u64,
    /// The weight of each face.
    pub weight: UBig,
}

impl Run {
    pub fn last(&self) -> i64 {
        self.first.wrapping_add_unsigned(self.len - 1)
    }

    /// The weight of the whole run.
    pub fn mass(&self) -> UBig {
        &self.weight * self.len
    }

    /// Cuts runs so that each of the `marks` that they hold is a run of its own.
    pub fn isolate(runs: &[Run], marks: impl IntoIterator<Item = i64>) -> Vec<Run> {
        let mut cuts: Vec<i64> =
            marks.into_iter().flat_map(|mark| [mark, mark.saturating_add(1)]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut pieces = Vec::new();
        for run in runs {
            let mut rest = run.clone();
            let inside = cuts.partition_point(|&cut| cut <= run.first)
                ..cuts.partition_point(|&cut| cut <= run.last());
            for &cut in &cuts[inside] {
                let len = cut.abs_diff(rest.first);
                pieces.push(Run { len, ..rest.clone() });
                (rest.first, rest.len) = (cut, rest.len - len);
            }
            pieces.push(rest);
        }
        pieces
    }
}
