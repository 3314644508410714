//! Sums of independent values, as products of polynomials. Each function estimates the work of its
//! methods, refuses what is too large, and takes the cheapest.

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use super::recurrence::Recurrence;
use crate::base::cost::{GATHER_WORK, OVERHEAD, bytes, product_work, words};
use crate::base::fault::{Result, overflow};
use crate::base::meter::Meter;
use crate::base::weights::list::{Gather, Slice, Weights, mass};
use crate::base::weights::polynomial::{Polynomial, width_for};
use crate::lang::ops::Binary;

/// The weights of `op` on every pair of values.
pub(super) fn pairwise(
    op: impl Fn(i64, i64) -> Result<i64>,
    a: Slice<'_>,
    b: Slice<'_>,
    meter: &Meter<'_>,
) -> Result<Weights> {
    let (a_words, b_words) = (words(&mass(a)), words(&mass(b)));
    let row_work = b.len() as f64 * (product_work(a_words, b_words) + GATHER_WORK);
    meter.afford(a.len() as f64 * row_work)?;
    let mut results = Gather::new(bytes(1.0, a_words + b_words));
    for (x, p) in a {
        meter.spend(row_work)?;
        for (y, q) in b {
            results.push(op(*x, *y)?, p * q, meter)?;
        }
    }
    Ok(results.finish())
}

/// Values seen as `first + stride * k`, for k from 0 to `degree`.
#[derive(Clone, Copy)]
struct Grid {
    first: i64,
    stride: u64,
    degree: f64,
}

impl Grid {
    fn stride(weights: Slice<'_>, start: u64) -> u64 {
        let gaps = weights.windows(2).map(|pair| pair[0].0.abs_diff(pair[1].0));
        gaps.fold(start, |stride, gap| if stride == 1 { 1 } else { stride.gcd(gap) })
    }

    fn new(weights: Slice<'_>, stride: u64) -> Self {
        let (first, last, stride) = (weights[0].0, weights[weights.len() - 1].0, stride.max(1));
        Self { first, stride, degree: (first.abs_diff(last) / stride) as f64 }
    }

    fn steps(self, weights: Slice<'_>) -> Weights {
        weights
            .iter()
            .map(|(value, weight)| {
                ((value.abs_diff(self.first) / self.stride) as i64, weight.clone())
            })
            .collect()
    }

    fn values(self, terms: impl Iterator<Item = (i64, UBig)>) -> Weights {
        terms
            .map(|(k, weight)| (self.first.wrapping_add_unsigned(k as u64 * self.stride), weight))
            .collect()
    }
}

/// The weights of the sum of two independent values.
pub(super) fn convolve(a: Slice<'_>, b: Slice<'_>, meter: &Meter<'_>) -> Result<Weights> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let pairs = long.len() as f64 * short.len() as f64;
    if short.len() < 2 || pairs < 32.0 {
        return pairwise(|x, y| Binary::Add.apply(x, y), short, long, meter);
    }
    let first = Binary::Add.apply(a[0].0, b[0].0)?;
    Binary::Add.apply(a[a.len() - 1].0, b[b.len() - 1].0)?;
    let stride = Grid::stride(a, Grid::stride(b, 0));
    let (long_grid, short_grid) = (Grid::new(long, stride), Grid::new(short, stride));
    let (long_mass, short_mass) = (mass(long), mass(short));
    let (long_words, short_words) = (words(&long_mass).max(1.0), words(&short_mass).max(1.0));
    let width = width_for(&(long_mass * short_mass));
    let degree = long_grid.degree + short_grid.degree;

    let by_pairs = pairs * (product_work(long_words, short_words) + GATHER_WORK);
    let packing = degree * (OVERHEAD + 4.0 * width as f64);
    let by_rows =
        packing + short.len() as f64 * long_grid.degree * (4.0 + long_words * short_words);
    let by_packing =
        packing + product_work(long_grid.degree * width as f64, short_grid.degree * width as f64);
    if by_pairs <= by_rows.min(by_packing) {
        return pairwise(|x, y| Binary::Add.apply(x, y), short, long, meter);
    }
    meter.afford(by_rows.min(by_packing))?;
    // A fast transform needs several times the room of its result.
    meter.fit(
        bytes(degree, width as f64)
            + degree * width as f64 * if by_rows < by_packing { 8.0 } else { 40.0 },
    )?;
    let rows = Polynomial::from_terms(&long_grid.steps(long), width);
    let product = if by_rows < by_packing {
        let mut product = Polynomial::new(width);
        for (shift, weight) in short_grid.steps(short) {
            meter.spend(product.add_scaled(&rows, shift, &weight)?)?;
        }
        product
    } else {
        meter.spend(by_packing)?;
        match std::ptr::eq(a, b) {
            true => rows.times(&rows),
            false => rows.times(&Polynomial::from_terms(&short_grid.steps(short), width)),
        }
    };
    Ok(Grid { first, stride, degree }.values(product.terms()))
}

/// The weights of the sum of `n` independent values. If `spare` is above zero, the highest sums may
/// be left out, up to that share of the weight.
pub(super) fn power(base: Slice<'_>, n: u64, spare: f64, meter: &Meter<'_>) -> Result<Weights> {
    if n == 0 {
        return Ok(vec![(0, UBig::ONE)]);
    }
    if n == 1 || base.is_empty() {
        return Ok(base.to_vec());
    }
    let times_n =
        |value: i64| i64::try_from(i128::from(value) * i128::from(n)).map_err(|_| overflow());
    let first = times_n(base[0].0)?;
    times_n(base[base.len() - 1].0)?;
    let grid = Grid::new(base, Grid::stride(base, 0));
    let (base_words, degree) = (words(&mass(base)), grid.degree * n as f64);
    let result_words = base_words * n as f64;
    // There are no more sums than there are ways to choose the values.
    let choices =
        (1..base.len().min(200)).fold(1.0, |ways, k| ways * (n as f64 + k as f64) / k as f64);
    let count = choices.min(degree + 1.0);
    meter.fit(bytes(if spare > 0.0 { count.min(n as f64) } else { count }, result_words))?;

    let recurrence = Recurrence::new(&grid.steps(base), n);
    let by_recurrence = (degree + 1.0) * recurrence.step_work(result_words, base_words);
    let half = degree * result_words.max(1.0) / 2.0;
    let by_squaring = 1.5 * product_work(half, half) + 2.0 * degree * OVERHEAD;
    let repeats = if choices < degree { 1.0 } else { base.len() as f64 / 2.0 };
    let by_adding =
        count * repeats * n as f64 * (product_work(result_words, base_words) + GATHER_WORK);
    if spare > 0.0 && by_recurrence <= by_adding || by_recurrence <= by_squaring.min(by_adding) {
        meter.afford(if spare > 0.0 { 0.0 } else { by_recurrence })?;
        let enough = if spare > 0.0 {
            let all = meter.raise(&mass(base), n)?;
            Some(&all - (&all >> -spare.log2().floor() as usize))
        } else {
            None
        };
        let lengths = (result_words, base_words);
        let terms = if enough.is_none() && is_symmetric(base) {
            mirrored(recurrence.run(degree as u64 / 2, None, lengths, meter)?, degree as i64)
        } else {
            recurrence.run(degree as u64, enough, lengths, meter)?
        };
        return Ok(Grid { first, ..grid }.values(terms.into_iter()));
    }
    meter.afford(by_squaring.min(by_adding))?;
    if by_adding < by_squaring {
        return (1..n).try_fold(base.to_vec(), |sum, _| convolve(&sum, base, meter));
    }
    (0..n.ilog2()).rev().try_fold(base.to_vec(), |sum, bit| {
        let square = convolve(&sum, &sum, meter)?;
        if n >> bit & 1 == 1 { convolve(&square, base, meter) } else { Ok(square) }
    })
}

/// Whether the weights read the same from both ends, as a fair die's do. Then so do its powers.
fn is_symmetric(base: Slice<'_>) -> bool {
    let (low, high) = (base[0].0, base[base.len() - 1].0);
    base.iter().zip(base.iter().rev()).all(|((rising, weight), (falling, other))| {
        rising.abs_diff(low) == high.abs_diff(*falling) && weight == other
    })
}

/// All the terms of a symmetric polynomial, from those up to its middle.
fn mirrored(mut terms: Weights, degree: i64) -> Weights {
    let below_middle = terms.partition_point(|(step, _)| 2 * step < degree);
    terms.reserve(below_middle);
    for index in (0..below_middle).rev() {
        let (step, weight) = terms[index].clone();
        terms.push((degree - step, weight));
    }
    terms
}

/// The weights of the sum of many copies each of several values, such as `300d6 + 200d8`. `None`
/// if it is less work to find each power and multiply them.
pub(super) fn joint_power(
    factors: &[(Slice<'_>, u64)],
    meter: &Meter<'_>,
) -> Result<Option<Weights>> {
    const MOST_LAGS: usize = 200;
    let stride = factors.iter().fold(0, |stride, (base, _)| Grid::stride(base, stride));
    let (mut recurrence, mut first, mut reach) = (None::<Recurrence>, 0.0, 0.0);
    let (mut degree, mut base_words, mut result_words) = (0.0, 0.0, 0.0);
    for &(base, n) in factors {
        let grid = Grid::new(base, stride);
        let own = Recurrence::new(&grid.steps(base), n);
        let earlier_lags = recurrence.as_ref().map_or(1, Recurrence::len);
        if own.len().saturating_mul(earlier_lags) > 10 * MOST_LAGS {
            return Ok(None);
        }
        recurrence = Some(recurrence.map(|others| others.times(&own)).unwrap_or(own));
        first += grid.first as f64 * n as f64;
        reach += (base[0].0 as f64).abs().max((base[base.len() - 1].0 as f64).abs()) * n as f64;
        degree += grid.degree * n as f64;
        base_words += words(&mass(base));
        result_words += words(&mass(base)) * n as f64;
    }
    let half = degree * result_words.max(1.0) / 2.0;
    // Sums this small are exact in an `f64`, and cannot overflow.
    let is_cheaper = |recurrence: &Recurrence| {
        reach < 1e15
            && recurrence.len() <= MOST_LAGS
            && degree * recurrence.step_work(result_words, base_words) < product_work(half, half)
    };
    let Some(recurrence) = recurrence.filter(is_cheaper) else { return Ok(None) };
    if factors.iter().any(|(base, _)| Grid::new(base, stride).degree > 16.0 * base.len() as f64) {
        return Ok(None);
    }
    meter.fit(bytes(degree, result_words))?;
    meter.afford(degree * recurrence.step_work(result_words, base_words))?;
    let terms = recurrence.run(degree as u64, None, (result_words, base_words), meter)?;
    Ok(Some(Grid { first: first as i64, stride: stride.max(1), degree }.values(terms.into_iter())))
}

/// The weights of the sum of a random number of independent items. `counts` is not empty and has no
/// negative value. The result's total is the counts' times `item_total` to the largest count.
pub(super) fn compound(
    counts: Slice<'_>,
    item: Slice<'_>,
    item_total: &UBig,
    meter: &Meter<'_>,
) -> Result<Weights> {
    let (least, most) = (counts[0].0 as u64, counts[counts.len() - 1].0 as u64);
    let (Some((low, _)), Some((high, _))) = (item.first(), item.last()) else {
        return match &counts[0] {
            (0, weight) => Ok(vec![(0, weight * meter.raise(item_total, most)?)]),
            _ => Ok(Vec::new()),
        };
    };
    let range = ((*high).max(0) as f64 - (*low).min(0) as f64).max(1.0);
    let (steps, item_words) = ((most - least) as f64, words(item_total));
    let result_words = steps * item_words + words(&mass(counts)) + 1.0;
    let by_horner = steps
        * (steps * range / 2.0 + 1.0)
        * item.len() as f64
        * (4.0 + result_words * item_words.max(1.0) / 2.0);
    let is_dense = range <= 16.0 * item.len() as f64 && steps <= 16.0 * counts.len() as f64;
    if !is_dense || item.len() == 1 {
        meter.fit(bytes(counts.len() as f64, most as f64 * item_words))?;
        let mut sums = Gather::new(bytes(1.0, most as f64 * item_words));
        for (count, weight) in counts {
            let sum = power(item, *count as u64, 0.0, meter)?;
            let scale = weight * meter.raise(item_total, most - *count as u64)?;
            meter.spend(
                sum.len() as f64
                    * (product_work(words(&scale), *count as f64 * item_words) + GATHER_WORK),
            )?;
            sum.into_iter()
                .try_for_each(|(value, weight)| sums.push(value, weight * &scale, meter))?;
        }
        return Ok(sums.finish());
    }
    meter.afford(by_horner)?;
    meter.fit(bytes(steps * range, result_words))?;
    // Horner's rule, from the largest count down to the least.
    let mut pending = counts.iter().rev().peekable();
    let (mut sum, mut scale, mut bound) = (Polynomial::new(1), UBig::ONE, mass(counts));
    for count in (least..=most).rev() {
        let mut next = Polynomial::new(width_for(&bound));
        for (value, weight) in item {
            meter.spend(next.add_scaled(&sum, *value, weight)?)?;
        }
        if let Some((_, weight)) = pending.next_if(|(next, _)| *next as u64 == count) {
            next.add_scaled(&Polynomial::one(), 0, &(weight * &scale))?;
        }
        (sum, scale, bound) = (next, scale * item_total, bound * item_total);
    }
    convolve(&sum.terms().collect::<Weights>(), &power(item, least, 0.0, meter)?, meter)
}
