//! How often each value came up.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use crate::base::fraction::share_of_percent;
use crate::base::value::Value;

/// How often each value of one output came up in a simulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    pub(super) counts: Vec<(Value, u64)>,
    /// The sum of the counts.
    pub(super) trials: u64,
    /// The plays that the program's `given` started again.
    pub(super) restarted: u64,
    /// Those in which the output's own `given` did not hold.
    pub(super) unmet: u64,
}

impl Tally {
    /// The number of plays.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// The number of plays that a `given`, of the program or of this output, left out. They are
    /// not among the [`trials`](Self::trials).
    pub fn discarded(&self) -> u64 {
        self.restarted + self.unmet
    }

    /// The plays that ran to their end, whether or not they gave this output.
    pub(crate) fn plays(&self) -> u64 {
        self.trials() + self.unmet
    }

    /// Each value that came up with its count, in ascending order of value.
    pub fn counts(&self) -> &[(Value, u64)] {
        &self.counts
    }

    /// The same, with the highest count first, and the highest value first among equal counts.
    pub fn by_count(&self) -> Vec<(Value, u64)> {
        let mut counts: Vec<_> = self.counts.iter().rev().cloned().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    /// How often one value came up.
    pub fn count(&self, value: impl Into<Value>) -> u64 {
        self.place_of(&value.into()).map_or(0, |place| self.counts[place].1)
    }

    /// The place of a value among the counts, if it came up.
    pub(crate) fn place_of(&self, value: &Value) -> Option<usize> {
        self.counts.binary_search_by(|(other, _)| other.cmp(value)).ok()
    }

    /// The mean; `None` for texts, or if there were no plays.
    pub fn mean(&self) -> Option<f64> {
        self.moments().map(|(mean, _)| mean)
    }

    /// The variance, divided by the number of plays; `None` for texts, or if there were no plays.
    pub fn variance(&self) -> Option<f64> {
        self.moments().map(|(_, variance)| variance)
    }

    /// The least values that a quarter, half and three quarters of the plays do not exceed; `None`
    /// for texts, or if there were no plays.
    pub fn quartiles(&self) -> Option<[i64; 3]> {
        Some([self.percentile(25.0)?, self.percentile(50.0)?, self.percentile(75.0)?])
    }

    /// The least value that so many percent of the plays, from 0 to 100, do not exceed.
    pub fn percentile(&self, percent: f64) -> Option<i64> {
        let wanted = (share_of_percent(percent)? * RBig::from(self.trials())).ceil();
        let (wanted, mut so_far) = (u64::try_from(wanted).ok()?, 0);
        for (value, count) in &self.counts {
            so_far += count;
            if so_far >= wanted {
                return value.as_number();
            }
        }
        None
    }

    /// The tally of each of so many parts of the values.
    pub(crate) fn of_parts(&self, parts: usize) -> Vec<Self> {
        let mut all = vec![BTreeMap::new(); parts];
        for (value, count) in &self.counts {
            for (counts, part) in all.iter_mut().zip(value.parts()) {
                *counts.entry(part).or_default() += count;
            }
        }
        let tally = |counts: BTreeMap<&Value, u64>| Self {
            counts: counts.into_iter().map(|(value, count)| (value.clone(), count)).collect(),
            ..*self
        };
        all.into_iter().map(tally).collect()
    }

    fn moments(&self) -> Option<(f64, f64)> {
        let trials = i128::from(self.trials());
        let numbers = || {
            self.counts
                .iter()
                .filter_map(|(value, count)| Some((i128::from(value.as_number()?), *count)))
        };
        numbers().next()?;
        // Measuring from the mean's whole part keeps the variance of huge values accurate.
        let sum: i128 = numbers().map(|(value, count)| value * i128::from(count)).sum();
        let (whole, part) = (sum / trials, (sum % trials) as f64 / trials as f64);
        let squares: f64 = numbers()
            .map(|(value, count)| ((value - whole) as f64 - part).powi(2) * count as f64)
            .sum();
        Some((sum as f64 / trials as f64, squares / trials as f64))
    }
}
