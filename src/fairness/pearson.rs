//! Pearson's chi-square test, and Holm's correction for testing several dice.

use rand::SeedableRng;
use rand_distr::{Binomial, Distribution};
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::function::gamma::gamma_ur;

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

pub(super) fn chi_square_tail(statistic: f64, degrees: usize) -> f64 {
    if statistic > 0.0 { gamma_ur(degrees as f64 / 2.0, statistic.min(1e300) / 2.0) } else { 1.0 }
}

/// The chance that rolls of the model stray at least as far as `observed`.
pub(super) fn p_value(observed: f64, rolls: u64, expected: &[f64], seed: u64) -> (f64, Method) {
    /// So many simulated logs that stray as far give the p-value to within 1%.
    const ENOUGH: u64 = 20_000;
    if expected.iter().all(|&count| count >= 5.0 - 1e-9) {
        return (chi_square_tail(observed, expected.len() - 1), Method::ChiSquare);
    }
    // Each face takes its share of the rolls that the faces before it left.
    let mut rest = 0.0;
    let shares = expected.iter().rev().map(|count| {
        rest += count;
        count / rest
    });
    let shares: Vec<f64> = shares.collect();
    let most = (4_000_000 / expected.len() as u64).clamp(2_000, 200_000);
    let (mut rng, mut tried, mut as_far) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0, 0);
    while tried < most && as_far < ENOUGH {
        let mut left = rolls;
        let counts = shares.iter().rev().map(|&share| {
            let count =
                Binomial::new(left, share).map_or(left, |binomial| binomial.sample(&mut rng));
            left -= count;
            count
        });
        // Equal statistics count, whatever the order of their terms did to the last digit.
        as_far += u64::from(statistic(counts, expected) >= observed * (1.0 - 1e-10));
        tried += 1;
    }
    ((as_far + 1) as f64 / (tried + 1) as f64, Method::Simulation)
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
