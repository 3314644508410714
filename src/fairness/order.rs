//! Signs that the rolls are not independent, which every other figure assumes.

use std::collections::VecDeque;

use statrs::function::beta::beta_reg;
use statrs::function::factorial::ln_factorial;
use statrs::function::gamma::{gamma_lr, gamma_ur};

use super::bounds::normal_below;
use super::pearson::chi_square_tail;

/// How often each warning is raised on honest rolls, at most.
const FALSE_ALARMS: f64 = 0.001;

/// Something odd about the order of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The rolls are sorted, or grouped by face.
    Sorted,
    /// A face follows itself too often or too rarely.
    #[non_exhaustive]
    Repeats {
        /// How often a roll equals the one before.
        seen: u64,
        /// How often it would in a random order.
        expected: f64,
    },
    /// The two halves of the log differ.
    Drift,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    rolls: u64,
    last: Option<usize>,
    rises: u64,
    falls: u64,
    /// The counts so far at some points from just before the middle on. The middle moves with every
    /// roll, and one of these is always within 2% of it.
    snapshots: VecDeque<(u64, Vec<u64>)>,
    next_snapshot: u64,
}

impl Order {
    /// Adds a roll of the face at `place` to `counts`.
    #[inline]
    pub fn record(&mut self, counts: &mut [u64], place: usize) {
        counts[place] += 1;
        self.rolls += 1;
        let last = self.last.replace(place).unwrap_or(place);
        self.rises += u64::from(place > last);
        self.falls += u64::from(place < last);
        if self.rolls >= self.next_snapshot {
            self.next_snapshot = self.rolls + 1 + self.rolls / 32;
            self.snapshots.push_back((self.rolls, counts.to_vec()));
            while self.snapshots.get(1).is_some_and(|(rolls, _)| 2 * rolls <= self.rolls) {
                self.snapshots.pop_front();
            }
        }
    }

    /// The same order, for counts that are cut down to these places.
    #[cfg(feature = "logs")]
    pub fn of_places(mut self, places: &[usize]) -> Self {
        for (_, counts) in &mut self.snapshots {
            *counts = places.iter().map(|&place| counts[place]).collect();
        }
        self
    }

    pub fn warnings(&self, counts: &[u64]) -> Vec<Warning> {
        let sorted = self.is_sorted(counts).then_some(Warning::Sorted);
        [sorted, self.odd_repeats(counts), self.drifts(counts).then_some(Warning::Drift)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn is_sorted(&self, counts: &[u64]) -> bool {
        let seen = counts.iter().filter(|&&count| count > 0).count() as u64;
        // Of all orders of these rolls: two are sorted, and one is grouped for each order of the faces.
        let orders =
            if self.rises == 0 || self.falls == 0 { 2f64.ln() } else { ln_factorial(seen) };
        let chance = orders + counts.iter().map(|&count| ln_factorial(count)).sum::<f64>()
            - ln_factorial(self.rolls);
        self.rises + self.falls + 1 == seen && chance < FALSE_ALARMS.ln()
    }

    /// Compares the repeats with their exact mean and variance over all orders of these rolls.
    fn odd_repeats(&self, counts: &[u64]) -> Option<Warning> {
        let (n, seen) = (self.rolls as f64, self.rolls.checked_sub(1 + self.rises + self.falls)?);
        let power_sum = |power| counts.iter().map(|&count| (count as f64).powi(power)).sum::<f64>();
        let (squares, cubes) = (power_sum(2), power_sum(3));
        let expected = (squares - n) / n;
        let variance = (squares * (squares + n * (n + 1.0)) - 2.0 * n * cubes - n.powi(3))
            / (n * n * (n - 1.0));
        // When one face is nearly all the rolls, a single neighbouring pair moves the count by two.
        let is_coarse = expected > n / 2.0 && (seen as f64 - expected).abs() < 8.0;
        let is_testable = variance > 1e-9 && expected > 0.0 && !is_coarse;
        (is_testable && smaller_tail(seen as f64, expected, variance) < FALSE_ALARMS / 2.0)
            .then_some(Warning::Repeats { seen, expected })
    }

    /// Pearson's test of the two halves. Faces too rare for it are pooled.
    fn drifts(&self, counts: &[u64]) -> bool {
        let Some((early_rolls, early)) =
            self.snapshots.iter().min_by_key(|(rolls, _)| (2 * rolls).abs_diff(self.rolls))
        else {
            return false;
        };
        let share = *early_rolls as f64 / self.rolls as f64;
        let pairs = counts.iter().zip(early).map(|(&all, &early)| (all as f64, early as f64));
        let (mut cells, rare): (Vec<_>, Vec<_>) = pairs.partition(|(all, _)| *all >= 10.0);
        cells.extend(
            Some(rare.iter().fold((0.0, 0.0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1)))
                .filter(|pooled| pooled.0 >= 10.0),
        );
        let statistic: f64 = cells
            .iter()
            .map(|(all, early)| (early - all * share).powi(2) / (all * share * (1.0 - share)))
            .sum();
        cells.len() > 1 && chi_square_tail(statistic, cells.len() - 1) < FALSE_ALARMS
    }
}

/// The chance of a count as far out as `seen`, on its side, by the binomial or Poisson
/// distribution with this mean and variance.
fn smaller_tail(seen: f64, mean: f64, variance: f64) -> f64 {
    if variance > 1e4 {
        return normal_below(-((seen - mean).abs() - 0.5) / variance.sqrt());
    }
    let success = 1.0 - variance / mean;
    let trials = mean / success;
    match (success > 1e-3, seen > mean) {
        (true, true) => beta_reg(seen, (trials - seen).max(0.0) + 1.0, success),
        (true, false) => beta_reg(trials - seen, seen + 1.0, 1.0 - success),
        (false, true) => gamma_lr(seen, mean),
        (false, false) => gamma_ur(seen + 1.0, mean),
    }
}
