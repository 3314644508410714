//! Confidence bounds for one face, and how many rolls make them narrow enough.

use std::f64::consts::SQRT_2;

use statrs::function::beta::beta_reg;
use statrs::function::erf::{erfc, erfc_inv};
use statrs::function::gamma::{gamma_lr, gamma_ur};

/// Past this variance of a count, or these rolls, the beta function loses accuracy.
const LARGE_SPREAD: f64 = 1e5;
const MANY_ROLLS: f64 = 1e10;

pub(super) fn normal_below(z: f64) -> f64 {
    erfc(-z / SQRT_2) / 2.0
}

/// The point that a normal value is above with the chance `tail`.
pub(super) fn normal_point(tail: f64) -> f64 {
    SQRT_2 * erfc_inv(2.0 * tail)
}

/// The Clopper-Pearson bounds of a chance, each wrong with a chance of at most `tail`.
pub(super) fn clopper_pearson(count: u64, rolls: u64, tail: f64) -> (f64, f64) {
    (bound(count as f64, rolls as f64, tail, -1.0), bound(count as f64, rolls as f64, tail, 1.0))
}

/// The lower bound if `side` is -1, and the upper if it is 1.
fn bound(c: f64, n: f64, tail: f64, side: f64) -> f64 {
    let spread = c * (n - c) / n;
    if c + side < 0.0 || c + side > n {
        return c / n;
    }
    if spread > LARGE_SPREAD {
        // Here its expansion in 1/n has no accuracy left to lose.
        let (a, b) = (c + (1.0 + side) / 2.0, n - c + (1.0 - side) / 2.0);
        return beta_point(a, b, side * normal_point(tail));
    }
    if n > MANY_ROLLS && c > n / 2.0 {
        return 1.0 - bound(n - c, n, tail, -side);
    }
    let beyond = |p: f64| match (n > MANY_ROLLS, side < 0.0) {
        (false, true) => beta_reg(c, n - c + 1.0, p),
        (false, false) => 1.0 - beta_reg(c + 1.0, n - c, p),
        // So small a share of so many rolls is a Poisson count.
        (true, true) => gamma_lr(c, n * p),
        (true, false) => gamma_ur(c + 1.0, n * p),
    };
    let (mut inside, mut outside) =
        (c / n, ((c + side * (12.0 * spread.sqrt() + 40.0)) / n).clamp(0.0, 1.0));
    for _ in 0..48 {
        let middle = (inside + outside) / 2.0;
        *(if beyond(middle) > tail { &mut inside } else { &mut outside }) = middle;
    }
    outside
}

/// The point of a beta distribution at a normal score, corrected for skew (Cornish and Fisher).
fn beta_point(a: f64, b: f64, z: f64) -> f64 {
    let n = a + b;
    let deviation = (a * b / (n + 1.0)).sqrt() / n;
    let skew = 2.0 * (b - a) * (n + 1.0).sqrt() / ((n + 2.0) * (a * b).sqrt());
    (a / n + deviation * (z + skew * (z * z - 1.0) / 6.0)).clamp(0.0, 1.0)
}

/// The least number of rolls at which a die with the chances `actual` is called within `tolerance`
/// of `ideal` four times in five; `None` if there is none.
pub(super) fn rolls_to_certify(ideal: &[f64], actual: &[f64], tolerance: f64) -> Option<u64> {
    let z = normal_point(0.05);
    let power = |n: f64| {
        let passes = |(&q, &p): (&f64, &f64)| {
            let scale = (n / (q * (1.0 - q)).max(f64::MIN_POSITIVE)).sqrt();
            let (above, below) = (q * (1.0 + tolerance) - p, p - q * (1.0 - tolerance));
            (normal_below(above * scale - z) + normal_below(below * scale - z) - 1.0).max(0.0)
        };
        ideal.iter().zip(actual).map(passes).product::<f64>()
    };
    let (mut too_few, mut enough) = (0u64, 1 << 60);
    if power(enough as f64) < 0.8 {
        return None;
    }
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        *(if power(middle as f64) >= 0.8 { &mut enough } else { &mut too_few }) = middle;
    }
    Some(enough)
}

/// About how many rolls show, four times in five, that a die with the chances `actual` is off;
/// `None` if it is not.
pub(super) fn rolls_to_reject(ideal: &[f64], actual: &[f64], tolerance: f64) -> Option<u64> {
    let z = normal_point(0.025 / ideal.len() as f64) + normal_point(0.2);
    let beyond = ideal
        .iter()
        .zip(actual)
        .map(|(&q, &p)| ((p - q).abs() - q * tolerance, p.max(q) * (1.0 - p.min(q))));
    let rolls = beyond
        .filter(|(excess, _)| *excess > 0.0)
        .map(|(excess, variance)| variance * (z / excess).powi(2));
    rolls.min_by(f64::total_cmp).filter(|&rolls| rolls < 1e18).map(|rolls| rolls.ceil() as u64)
}
