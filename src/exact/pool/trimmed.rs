//! The sum of the highest or lowest of some fair dice, such as `100d20kh50`.
//!
//! Take each face in turn as the last one kept. Some j dice are beyond it, the other kept dice show
//! it, and no more than the dropped number fall short of it. The sum over j is a polynomial in the
//! faces beyond, so Horner's rule finds it with additions alone.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::binomial::choose;
use super::handful::raised;
use super::shape::Shape;
use crate::base::cost::{bytes, product_work, words};
use crate::base::fault::{Result, overflow};
use crate::base::weights::polynomial::{Polynomial, width_for};
use crate::exact::context::Context;
use crate::exact::dist::Dist;
use crate::lang::pool_op::Keep;

/// `None` if the dice are not fair, or the ones kept are not at one end.
pub(super) fn trimmed_sum(
    context: &Context<'_>,
    shape: &Shape,
    keep: Keep<i64>,
) -> Result<Option<Dist>> {
    let Shape::Dice(n, throw) = shape else { return Ok(None) };
    let (n, range) = (*n, keep.range(*n));
    let (kept, from_top) = (range.end - range.start, range.end == n);
    let ([run], true) = (throw.faces.runs(), throw.is_plain()) else { return Ok(None) };
    if kept == 0 {
        return Ok(None);
    }
    if !from_top && range.start > 0 {
        // The fold that takes over has a state for each number of dice left, and for each sum.
        let length = words(throw.faces.total()) * n as f64;
        let branches = (kept as f64).powi(3) / 6.0 * (run.len as f64 - 3.0).max(0.0);
        context.meter.afford(branches * (length / 3.0).powi(2))?;
        return Ok(None);
    }
    let (sides, dropped) = (run.len, n - kept);
    let length = words(throw.faces.total()) * n as f64;
    let (k, faces) = (kept as f64, sides as f64);
    let face_work = |beyond: f64| {
        (k * k * beyond / 2.0 + k) * (8.0 + 2.0 * length)
            + (k + 4.0) * 3.0 * product_work(length, length)
    };
    context.meter.fit(bytes(3.0 * k * faces, length))?;
    context.meter.afford(faces * face_work(faces / 2.0))?;

    let total = raised(context, throw.faces.total(), n)?;
    let one = Polynomial::one();
    let (most_beyond, mut sums) = (choose(n, kept - 1), Polynomial::new(width_for(&total)));
    for short in 0..sides {
        let beyond = sides - 1 - short;
        // The ways for m dice to show this face or fall short, with at most `dropped` short:
        // all of them at m = dropped, and `excess` is what one more die adds that is too many.
        let mut ways = raised(context, &UBig::from(short + 1), dropped)?;
        let mut excess = raised(context, &UBig::from(short), dropped + 1)?;
        let (mut places, mut sum) = (most_beyond.clone(), Polynomial::new(width_for(&total)));
        for (m, j) in (dropped + 1..).zip((0..kept).rev()) {
            context.meter.spend(face_work(beyond as f64) / k)?;
            ways = ways * (short + 1) - &excess;
            excess = excess * m / (m - dropped);
            sum = sum.slide(beyond as usize);
            // With no face beyond, only j = 0 is a way, and the others need not fit.
            if beyond > 0 || j == 0 {
                sum.add_scaled(&one, 0, &(&places * &ways))?;
            }
            places = places * j / (m + 1);
        }
        sums.add_scaled(&sum, (short * kept) as i64, &UBig::ONE)?;
    }
    let (end, sign) = if from_top { (run.first, 1) } else { (run.last(), -1) };
    let value = |steps: i64| {
        i64::try_from(i128::from(end) * i128::from(kept) + i128::from(sign * steps))
            .map_err(|_| overflow())
    };
    let mut weights: Vec<_> =
        sums.terms().map(|(steps, weight)| Ok((value(steps)?, weight))).collect::<Result<_>>()?;
    // The terms ascend, so their values then descend.
    if !from_top {
        weights.reverse();
    }
    Ok(Some(Dist::new(weights, total, RBig::ZERO)))
}
