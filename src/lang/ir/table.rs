//! What each die of a pool turns into.

use std::collections::BTreeMap;

use super::{Arm, Expr, Kind};

/// A die that has no value here is left out of the pool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    /// The value of the die `first + i` is at `i`.
    pub first: i64,
    pub values: Vec<Option<i64>>,
}

impl Table {
    #[inline]
    pub fn get(&self, die: i64) -> Option<i64> {
        *self.values.get(usize::try_from(die.checked_sub(self.first)?).ok()?)?
    }

    pub fn entries(&self) -> impl Iterator<Item = (i64, Option<i64>)> {
        (self.first..).zip(self.values.iter().copied())
    }

    /// A table for the same dice.
    pub fn with(&self, value: impl FnMut((i64, Option<i64>)) -> Option<i64>) -> Self {
        Self { first: self.first, values: self.entries().map(value).collect() }
    }

    /// The value of one die, or `missing`.
    pub fn look_up(&self, die: Expr, missing: i64) -> Expr {
        let span = die.span;
        if let Some(die) = die.constant() {
            return Expr::number(self.get(die).unwrap_or(missing), span);
        }
        let mut patterns: BTreeMap<i64, Vec<(i64, i64)>> = BTreeMap::new();
        for (die, value) in self.entries() {
            let ranges = patterns.entry(value.unwrap_or(missing)).or_default();
            match ranges.last_mut() {
                Some((_, high)) if *high + 1 == die => *high = die,
                _ => ranges.push((die, die)),
            }
        }
        let arm = |(value, patterns)| Arm { patterns, value: Expr::number(value, span) };
        let mut arms: Vec<Arm> = patterns.into_iter().map(arm).collect();
        let last = arms.pop().map_or_else(|| Expr::number(missing, span), |arm| arm.value);
        Expr::new(Kind::Match(die, arms, last), span)
    }
}
