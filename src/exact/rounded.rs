//! Sums in fixed point, for when the exact weights would be too long. Outcomes that round to nothing
//! are dropped, so the work follows the width of the bell, and not of the whole range.

use dashu_int::UBig;

use super::dist::Dist;
use super::sums::convolve;
use crate::base::cost::{self, OVERHEAD};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed::{self, Fixed};
use crate::base::weights::list::{Slice, Weights, merge};
use crate::lang::ops::{self, Binary};

/// Longer lists are multiplied faster as two huge numbers than pair by pair.
const MOST_PAIRS: f64 = 3e7;

fn short_weights(dist: &Dist) -> Weights {
    let mut weights = dist.weights.clone();
    fixed::round_all(&mut weights, &dist.total);
    weights
}

fn sum(a: Slice<'_>, b: Slice<'_>, meter: &Meter<'_>) -> Result<Weights> {
    if a.len() as f64 * b.len() as f64 <= MOST_PAIRS
        && let (Some(a_row), Some(b_row)) = (dense(a), dense(b))
    {
        meter.spend(a_row.len() as f64 * b_row.len() as f64 * cost::ROUNDED_PRODUCT / 2.0)?;
        let (first, last) = (
            Binary::Add.apply(a[0].0, b[0].0)?,
            Binary::Add.apply(a[a.len() - 1].0, b[b.len() - 1].0)?,
        );
        let sums = if std::ptr::eq(a, b) { square(&a_row) } else { product(&a_row, &b_row) };
        let some = (first..=last).zip(sums).filter(|(_, weight)| *weight > 0);
        return Ok(some.map(|(value, weight)| (value, weight.into())).collect());
    }
    let mut weights = convolve(a, b, meter)?;
    meter.spend(weights.len() as f64 * OVERHEAD)?;
    fixed::round_all(&mut weights, &(UBig::ONE << (2 * fixed::BITS)));
    Ok(weights)
}

/// A weight for every value from the first to the last, unless most would be zero.
fn dense(weights: Slice<'_>) -> Option<Vec<Fixed>> {
    let first = weights.first()?.0;
    let span = usize::try_from(weights.last()?.0.abs_diff(first))
        .ok()
        .filter(|&span| span < 2 * weights.len())?;
    let mut row = vec![0; span + 1];
    for (value, weight) in weights {
        row[value.abs_diff(first) as usize] = Fixed::try_from(weight).ok()?;
    }
    Some(row)
}

/// The sum of the products of `a` forwards with `b` backwards.
fn crossed(a: &[Fixed], b: &[Fixed]) -> Fixed {
    a.iter().zip(b.iter().rev()).map(|(&a, &b)| fixed::times(a, b)).sum()
}

fn product(a: &[Fixed], b: &[Fixed]) -> Vec<Fixed> {
    let term = |place: usize| {
        crossed(&a[(place + 1).saturating_sub(b.len())..], &b[..b.len().min(place + 1)])
    };
    (0..a.len() + b.len() - 1).map(term).collect()
}

fn square(a: &[Fixed]) -> Vec<Fixed> {
    let term = |place: usize| {
        let lower = &a[(place + 1).saturating_sub(a.len())..place.div_ceil(2)];
        let middle =
            if place.is_multiple_of(2) { fixed::times(a[place / 2], a[place / 2]) } else { 0 };
        2 * crossed(lower, &a[..a.len().min(place + 1)]) + middle
    };
    // The sum of fair dice is the same from either end.
    if a.iter().eq(a.iter().rev()) {
        let half: Vec<Fixed> = (0..a.len()).map(term).collect();
        return half.iter().chain(half.iter().rev().skip(1)).copied().collect();
    }
    (0..2 * a.len() - 1).map(term).collect()
}

/// Fails if so many items can overflow, however unlikely that is. Refuses a bell that is too wide.
fn check_size(item: &Dist, most: u64, meter: &Meter<'_>) -> Result<()> {
    const DEVIATIONS: f64 = 20.0;
    for (value, _) in item.weights.first().into_iter().chain(item.weights.last()) {
        Binary::Multiply.apply(*value, most as i64)?;
    }
    // A rare face hardly widens it, so go by the faces that are not rare.
    let usual = item
        .weights
        .iter()
        .filter(|(_, weight)| weight * 100u8 * item.weights.len() >= item.total)
        .count();
    let width = DEVIATIONS * (most as f64 / 12.0).sqrt() * usual.saturating_sub(1) as f64;
    let length = 4.0 * width.min(most as f64 * usual as f64);
    meter.fit(length * 10.0 * size_of::<u64>() as f64)
}

/// The sum of `n` independent copies, by repeated squaring.
pub(super) fn power(item: &Dist, n: u64, meter: &Meter<'_>) -> Result<Dist> {
    if n == 0 {
        return Ok(Dist::point(0));
    }
    check_size(item, n, meter)?;
    let base = short_weights(item);
    let mut weights = base.clone();
    for bit in (0..n.ilog2()).rev() {
        weights = sum(&weights, &weights, meter)?;
        if n >> bit & 1 == 1 {
            weights = sum(&weights, &base, meter)?;
        }
    }
    let all = Dist::new(weights, fixed::ONE.into(), item.never_in(n, meter)?);
    Ok(all
        .with_tail(item.span().times(n as i64))
        .with_moments(|| item.moments_of_sum(&Dist::point(n as i64))))
}

/// The sum of as many independent items as `counts` says. The items always end.
pub(super) fn compound(counts: &Dist, item: &Dist, meter: &Meter<'_>) -> Result<Dist> {
    let shares = short_weights(counts);
    let most = ops::count(shares.last().map_or(0, |(most, _)| *most))?;
    check_size(item, most, meter)?;
    // The sums of 1, 2, 4 and so on items.
    let mut doublings = vec![short_weights(item)];
    while most >> doublings.len() > 0 {
        let last = &doublings[doublings.len() - 1];
        doublings.push(sum(last, last, meter)?);
    }
    let mut all =
        Dist::new(mix_sums(&shares, &doublings, meter)?, fixed::ONE.into(), counts.never.clone());
    if let Some((least, most)) = counts.span().ends() {
        all = all.with_tail(item.span().times(least).or(item.span().times(most)));
    }
    Ok(all.with_moments(|| item.moments_of_sum(counts)))
}

/// Mixes the sums for some counts, by the low bits of the counts, for which there are doublings.
fn mix_sums(counts: Slice<'_>, doublings: &[Weights], meter: &Meter<'_>) -> Result<Weights> {
    let Some((largest, smaller)) = doublings.split_last().filter(|_| !counts.is_empty()) else {
        return Ok(counts.iter().map(|(_, weight)| (0, weight.clone())).collect());
    };
    let (without, with) =
        counts.split_at(counts.partition_point(|(count, _)| count >> smaller.len() & 1 == 0));
    let mut weights = mix_sums(without, smaller, meter)?;
    weights.extend(sum(&mix_sums(with, smaller, meter)?, largest, meter)?);
    merge(&mut weights);
    Ok(weights)
}
