//! The values that some code cannot tell apart.
//!
//! If it asks only whether `roll > 1`, every such roll may as well be a 2.

use crate::lang::ops::Compare;

#[derive(Clone, Debug, Default)]
pub(crate) struct Classes {
    /// The values that start a new class, ascending.
    pub starts: Vec<i64>,
}

impl Classes {
    /// Tells apart the values that pass this test from those that fail it.
    pub fn split(&mut self, compare: Compare, constant: i64) {
        self.starts.extend(compare.changes_at(constant));
        self.starts.sort_unstable();
        self.starts.dedup();
    }

    /// The ends of a value's class, as far as it has any.
    #[inline]
    pub fn ends(&self, value: i64) -> (Option<i64>, Option<i64>) {
        let above = self.starts.partition_point(|&start| start <= value);
        (above.checked_sub(1).map(|own| self.starts[own]), self.starts.get(above).map(|it| it - 1))
    }

    /// The one value that stands for a value's class.
    #[inline]
    pub fn merged(&self, value: i64) -> i64 {
        let (low, high) = self.ends(value);
        low.or(high).unwrap_or(value)
    }
}
