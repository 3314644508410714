//! Pearson's chi-square test, and Holm's correction for testing several dice.

use rand::SeedableRng;
use rand_distr::{Binomial, Distribution};
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::function::gamma::gamma_ur;

/// So many simulated logs give any p-value to within 0.005.
const USUAL_LOGS: usize = 40_000;
/// So many of them that stray as far give a small p-value to within a tenth of itself.
const ENOUGH_AS_FAR: usize = 400;
/// The faces times the simulated logs.
const MOST_DRAWS: usize = 4_000_000;

/// How a p-value was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// From the tail of the chi-square distribution.
    ChiSquare,
    /// By a seeded simulation, because some face is expected fewer than five times.
    Simulation,
}

pub(super) fn statistic(counts: impl Iterator<Item = u64>, expected: &[f64]) -> f64 {
    counts.zip(expected).map(|(count, expected)| (count as f64 - expected).powi(2) / expected).sum()
}

/// The p-value by the chi-square distribution, even where there are too few rolls for it.
#[cfg(feature = "logs")]
pub(super) fn rough_p_value(counts: &[u64], chances: impl IntoIterator<Item = f64>) -> f64 {
    let rolls = counts.iter().sum::<u64>() as f64;
    let expected: Vec<f64> = chances.into_iter().map(|chance| chance * rolls).collect();
    chi_square_tail(statistic(counts.iter().copied(), &expected), counts.len() - 1)
}

/// Never 0, however far out it is.
pub(super) fn chi_square_tail(statistic: f64, degrees: usize) -> f64 {
    if statistic > 0.0 {
        gamma_ur(degrees as f64 / 2.0, statistic.min(1e300) / 2.0).max(f64::MIN_POSITIVE)
    } else {
        1.0
    }
}

/// The test for all the samples that have one model and one number of rolls.
pub(super) struct Test {
    rolls: u64,
    expected: Vec<f64>,
    /// The share that each face takes of the rolls that the faces before it left.
    shares: Vec<f64>,
    rng: Xoshiro256PlusPlus,
    /// The statistics of the logs that have been simulated so far.
    simulated: Vec<f64>,
    most_logs: usize,
}

impl Test {
    /// `dice` is how many are checked together.
    pub fn new(chances: &[f64], rolls: u64, dice: usize, seed: u64) -> Self {
        let (mut shares, mut rest) = (Vec::new(), 0.0);
        for chance in chances.iter().rev() {
            rest += chance;
            shares.push(chance / rest);
        }
        shares.reverse();
        let affordable = (MOST_DRAWS / chances.len()).clamp(2_000, 200_000);
        Self {
            rolls,
            expected: chances.iter().map(|chance| chance * rolls as f64).collect(),
            shares,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            simulated: Vec::new(),
            // The smallest p-value must still tell after Holm's correction.
            most_logs: affordable.max(100 * dice),
        }
    }

    pub fn statistic(&self, counts: &[u64]) -> f64 {
        statistic(counts.iter().copied(), &self.expected)
    }

    /// The chance that rolls of the model stray at least as far as `observed`.
    pub fn p_value(&mut self, observed: f64) -> (f64, Method) {
        if self.expected.iter().all(|&count| count >= 5.0 - 1e-9) {
            return (chi_square_tail(observed, self.expected.len() - 1), Method::ChiSquare);
        }
        let (mut tried, mut as_far) = (0, 0);
        while tried < self.most_logs && (tried < USUAL_LOGS || as_far < ENOUGH_AS_FAR) {
            if tried == self.simulated.len() {
                self.simulate_log();
            }
            // Equal statistics count, whatever the order of their terms did to the last digit.
            as_far += usize::from(self.simulated[tried] >= observed * (1.0 - 1e-10));
            tried += 1;
        }
        ((as_far + 1) as f64 / (tried + 1) as f64, Method::Simulation)
    }

    fn simulate_log(&mut self) {
        let mut left = self.rolls;
        let counts = self.shares.iter().map(|&share| {
            let count = Binomial::new(left, share).map_or(left, |it| it.sample(&mut self.rng));
            left -= count;
            count
        });
        self.simulated.push(statistic(counts, &self.expected));
    }
}

/// Holm's adjusted p-values, in the same order.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut highest) = (vec![1.0; p_values.len()], 0.0f64);
    for (rank, &index) in order.iter().enumerate() {
        highest = highest.max((p_values.len() - rank) as f64 * p_values[index]);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}
