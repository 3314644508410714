//! The mean, the variance and the quartiles of a distribution, as far as they are sure.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::dist::Dist;
use super::moments::Moments;
use crate::base::fraction::Fraction;

/// The most that the unresolved tail may be able to move a mean, as a share of its size or of the
/// deviation, and a variance, as a share of itself.
const MEAN_ERROR: f64 = 1e-9;
const VARIANCE_ERROR: f64 = 1e-7;
/// A running total that only so small a tail keeps from a quarter is taken to equal it.
pub(super) const TIE: f64 = 1e-24;

/// A figure is `None` if the tail could move it.
#[derive(Clone, Default)]
pub(super) struct Figures {
    pub mean: Option<Fraction>,
    pub variance: Option<Fraction>,
    /// The mean and the variance are the true ones.
    pub are_exact: bool,
    pub quartiles: Option<[i64; 3]>,
    /// A larger tail than this would give no figure that is missing.
    pub useful_tail: f64,
}

impl Figures {
    /// `size` gives the most that the size of an unresolved value may be.
    pub fn of(dist: &Dist, size: impl FnOnce() -> f64) -> Self {
        let known = dist.moments();
        let are_exact = known.is_some();
        let Moments([ends, first, second]) =
            known.unwrap_or_else(|| Moments::of(&dist.weights, &dist.total));
        if ends.is_zero() {
            return Self { useful_tail: 1.0, ..Self::default() };
        }
        let mean = first / &ends;
        let variance = second / &ends - mean.sqr();
        let (mut has_mean, mut has_variance, mut useful_tail) = (true, true, 0.0);
        if !are_exact {
            let (mean, variance) = (mean.to_f64().value(), variance.to_f64().value());
            let unresolved = (dist.unresolved() / ends).to_f64().value();
            let distance = match dist.span().ends() {
                Some((low, high)) => high as f64 - low as f64,
                None => size() + mean.abs(),
            };
            let tail_for_variance = VARIANCE_ERROR * variance.max(1.0) / (distance * distance);
            has_variance = unresolved <= tail_for_variance;
            let deviation = if has_variance { variance.sqrt() } else { 0.0 };
            let tail_for_mean = MEAN_ERROR * mean.abs().max(deviation).max(1.0) / distance;
            has_mean = unresolved <= tail_for_mean;
            has_variance &= has_mean;
            useful_tail = if has_mean { tail_for_variance } else { tail_for_mean };
        }
        let quartiles = quartiles(dist);
        Self {
            mean: has_mean.then(|| Fraction::from_ratio(mean)),
            variance: has_variance.then(|| Fraction::from_ratio(variance)),
            are_exact,
            quartiles,
            useful_tail: if quartiles.is_some() { useful_tail } else { 1.0 },
        }
    }

    pub fn are_complete(&self) -> bool {
        self.variance.is_some() && self.quartiles.is_some()
    }

    /// These, with the gaps filled from `others`.
    pub fn or(self, others: Self) -> Self {
        let quartiles = self.quartiles.or(others.quartiles);
        if self.variance.is_some() || others.mean.is_none() {
            Self { quartiles, useful_tail: others.useful_tail, ..self }
        } else {
            Self { quartiles, ..others }
        }
    }
}

fn quartiles(dist: &Dist) -> Option<[i64; 3]> {
    let quarters = [1u8, 2, 3].map(|quarters| RBig::from_parts(quarters.into(), 4u8.into()));
    quantiles(dist, quarters)
}

/// The least values whose running totals reach these ascending shares of the plays that end, if
/// they are the same wherever the tail lies.
pub(super) fn quantiles<const N: usize>(dist: &Dist, shares: [RBig; N]) -> Option<[i64; N]> {
    let unresolved = dist.unresolved();
    let is_tiny = unresolved.to_f64().value() <= TIE;
    let weight_of =
        |share: RBig| UBig::try_from((share.relax() * &dist.total).ceil()).unwrap_or_default();
    let mut rows = dist.weights.iter();
    let (mut row, mut sum) = (None, UBig::ZERO);
    let mut quantiles = [0; N];
    for (quantile, share) in quantiles.iter_mut().zip(shares) {
        let share = (RBig::ONE - &dist.never) * share;
        let perhaps = weight_of(&share - &unresolved);
        let surely = if is_tiny { perhaps.clone() } else { weight_of(share) };
        while row.is_none() || sum < surely {
            row = rows.next();
            sum += &row?.1;
        }
        let (value, weight) = row?;
        *quantile = *value;
        if &sum - weight >= perhaps && !dist.tail.starts_at(*value) {
            return None;
        }
    }
    Some(quantiles)
}
