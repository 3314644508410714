//! The distribution of one value, and the ways to combine independent ones.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use super::moments::Moments;
use super::sums;
use super::tail::Span;
use crate::base::cost::{GATHER_WORK, OVERHEAD, bytes, gcd_work, product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed;
use crate::base::weights::list::{Gather, Weights, mass, merge};
use crate::base::weights::ordered::OrderedMap;
use crate::base::weights::totals::{self, common_total, ratio};
use crate::lang::ops::{self, Binary, Compare};

/// The chance of each value. What is missing from `total` either never ends or is unresolved.
#[derive(Clone, Debug)]
pub(crate) struct Dist {
    pub weights: Weights,
    pub total: UBig,
    pub never: RBig,
    /// Some of the probability is unresolved.
    pub is_cut: bool,
    /// The true moments of a cut distribution, where they are known.
    true_moments: Option<Moments>,
    /// Where the unresolved part lies. If it has two ends, plays do reach them.
    pub(super) tail: Span,
}

/// The chance that at least one of two independent things never ends.
pub(super) fn either_never(a: &RBig, b: &RBig) -> RBig {
    if a.is_zero() { b.clone() } else { a + b - a * b }
}

impl Dist {
    pub fn point(value: i64) -> Self {
        Self {
            weights: vec![(value, UBig::ONE)],
            total: UBig::ONE,
            never: RBig::ZERO,
            is_cut: false,
            true_moments: None,
            tail: Span::ANYWHERE,
        }
    }

    /// One with no outcomes at all, and nothing unresolved.
    pub fn empty() -> Self {
        Self { weights: Vec::new(), ..Self::point(0) }
    }

    pub fn new(mut weights: Weights, mut total: UBig, never: RBig) -> Self {
        totals::reduce(&mut weights, &mut total);
        let missing = &total - mass(&weights);
        let is_cut =
            if never.is_zero() { !missing.is_zero() } else { ratio(&missing, &total) != never };
        Self { weights, total, never, is_cut, true_moments: None, tail: Span::ANYWHERE }
    }

    /// Attaches the true moments, which `find` is asked for only if they are needed.
    pub(super) fn with_moments(mut self, find: impl FnOnce() -> Option<Moments>) -> Self {
        if self.is_cut {
            self.true_moments = find();
        }
        self
    }

    /// Says where the unresolved part lies. If that is one value, it is resolved.
    pub(super) fn with_tail(mut self, tail: Span) -> Self {
        if let Some((value, _)) =
            tail.ends().filter(|(low, high)| low == high && self.is_cut && self.never.is_zero())
        {
            self.weights.push((value, &self.total - mass(&self.weights)));
            merge(&mut self.weights);
            return Self::new(self.weights, self.total, self.never);
        }
        Self { tail, ..self }
    }

    /// Where all the values lie, resolved or not.
    pub(super) fn span(&self) -> Span {
        let resolved = self.weights.first().zip(self.weights.last());
        match resolved.map(|(low, high)| Span::between(low.0, high.0)) {
            Some(resolved) if self.is_cut => resolved.or(self.tail),
            Some(resolved) => resolved,
            None => self.tail,
        }
    }

    pub fn is_long(&self) -> bool {
        self.total.bit_len() > 2 * fixed::BITS
    }

    /// The same with short weights that are lower bounds.
    pub fn rounded(&self) -> Self {
        let mut weights = self.weights.clone();
        fixed::round_all(&mut weights, &self.total);
        Self::new(weights, fixed::ONE.into(), self.never.clone())
            .with_moments(|| self.moments())
            .with_tail(self.span())
    }

    /// The same among a share of the plays that holds all its outcomes, and `never` more.
    pub fn among(&self, share: &RBig, never: &RBig) -> Self {
        let (part, whole) = (share.numerator().unsigned_abs(), share.denominator());
        let weights = self.weights.iter().map(|(value, weight)| (*value, weight * whole));
        let scaled = Self::new(weights.collect(), &self.total * part, never / share);
        let moments = || Some(Moments(self.moments()?.0.map(|moment| moment / share)));
        Self { tail: self.tail, ..scaled.with_moments(moments) }
    }

    /// The true moments, if they are known.
    pub(super) fn moments(&self) -> Option<Moments> {
        if self.is_cut {
            self.true_moments.clone()
        } else {
            Some(Moments::of(&self.weights, &self.total))
        }
    }

    pub fn unresolved(&self) -> RBig {
        if self.is_cut {
            ratio(&(&self.total - mass(&self.weights)), &self.total) - &self.never
        } else {
            RBig::ZERO
        }
    }

    /// The value, if it is certain.
    pub fn certain(&self) -> Option<i64> {
        self.weights.first().filter(|(_, weight)| *weight == self.total).map(|(value, _)| *value)
    }

    /// The weights of the values that are not zero, and of zero.
    pub fn truth(&self) -> (UBig, UBig) {
        let zero = self.weights.binary_search_by_key(&0, |(value, _)| *value);
        let zero = zero.map_or(UBig::ZERO, |index| self.weights[index].1.clone());
        (mass(&self.weights) - &zero, zero)
    }

    pub fn bytes(&self) -> f64 {
        200.0 + bytes(self.weights.len() as f64, words(&self.total))
    }

    /// The work of one pass over the weights.
    pub fn pass_work(&self) -> f64 {
        (self.weights.len() + 4) as f64 * (OVERHEAD + words(&self.total))
    }

    /// The work of finding its mean, variance and quartiles.
    pub fn figures_work(&self) -> f64 {
        4.0 * self.pass_work() + gcd_work(words(&self.total), words(&self.total))
    }

    pub fn map(&self, f: impl Fn(i64) -> Result<i64>, meter: &Meter<'_>) -> Result<Self> {
        meter.spend(2.0 * self.pass_work())?;
        let mapped = self.weights.iter().map(|(value, weight)| Ok((f(*value)?, weight.clone())));
        let mut weights = mapped.collect::<Result<_>>()?;
        merge(&mut weights);
        Ok(Self::new(weights, self.total.clone(), self.never.clone()))
    }

    pub fn negated(&self, meter: &Meter<'_>) -> Result<Self> {
        self.combine(Binary::Multiply, &Self::point(-1), meter)
    }

    /// The distribution of `op` on two independent values.
    pub fn combine(&self, op: Binary, other: &Self, meter: &Meter<'_>) -> Result<Self> {
        let (a, b) = (&self.weights[..], &other.weights[..]);
        let combined = if let Some(right) = other.certain() {
            self.map(|left| op.apply(left, right), meter)?
        } else if let Some(left) = self.certain() {
            other.map(|right| op.apply(left, right), meter)?
        } else {
            meter.spend(
                (a.len() + b.len() + 8) as f64
                    * product_work(words(&self.total), words(&other.total)),
            )?;
            let weights = match op {
                Binary::Add => sums::convolve(a, b, meter)?,
                Binary::Subtract if b.first().is_some_and(|(least, _)| *least > i64::MIN) => {
                    let negated: Weights =
                        b.iter().rev().map(|(value, weight)| (-value, weight.clone())).collect();
                    sums::convolve(a, &negated, meter)?
                }
                Binary::Compare(compare) => compared(compare, a, b),
                Binary::Min | Binary::Max => extreme(op, a, b),
                _ => sums::pairwise(|x, y| op.apply(x, y), a, b, meter)?,
            };
            Self::new(weights, &self.total * &other.total, either_never(&self.never, &other.never))
        };
        let tail = if combined.is_cut { self.tail_of(op, other) } else { Span::ANYWHERE };
        Ok(combined.with_tail(tail).with_moments(|| match op {
            Binary::Add => Some(self.moments()?.plus(&other.moments()?)),
            Binary::Subtract => {
                Some(self.moments()?.plus(&other.moments()?.times(&Self::point(-1).moments()?)))
            }
            Binary::Multiply => Some(self.moments()?.times(&other.moments()?)),
            _ => None,
        }))
    }

    /// Where `op` gives its result if either value is unresolved.
    fn tail_of(&self, op: Binary, other: &Self) -> Span {
        let apply = |a: Span, b: Span| match (op, self.certain(), other.certain()) {
            (Binary::Add, ..) => a.plus(b),
            (Binary::Subtract, ..) => a.plus(b.times(-1)),
            (Binary::Multiply, Some(factor), _) => b.times(factor),
            (Binary::Multiply, _, Some(factor)) => a.times(factor),
            (Binary::Min, ..) => a.min(b),
            (Binary::Max, ..) => a.max(b),
            _ => Span::ANYWHERE,
        };
        let (own, others) = (apply(self.tail, other.span()), apply(self.span(), other.tail));
        match (self.is_cut, other.is_cut) {
            (true, true) => own.or(others),
            (true, false) => own,
            (false, _) => others,
        }
    }

    /// The sum of `n` independent copies. If this is cut already, up to `cut` more may be cut off.
    pub fn power(&self, n: u64, cut: f64, meter: &Meter<'_>) -> Result<Self> {
        let result_words = words(&self.total) * n as f64;
        meter.fit(bytes(4.0, result_words))?;
        let weights = sums::power(&self.weights, n, if self.is_cut { cut } else { 0.0 }, meter)?;
        let total = meter.raise(&self.total, n)?;
        meter.spend(product_work(result_words, result_words))?;
        let sum = Self::new(weights, total, self.never_in(n, meter)?);
        // One copy is unresolved, or the sum is above those that were kept.
        let mut tail = self.tail.plus(self.span().times(n.saturating_sub(1) as i64));
        if let Some((last, _)) = sum.weights.last().filter(|_| self.is_cut) {
            tail = tail.or(Span::between(*last, *last));
        }
        Ok(sum.with_tail(tail).with_moments(|| self.moments_of_sum(&Self::point(n as i64))))
    }

    /// The true moments of the sum of as many of these as `count` says.
    pub(super) fn moments_of_sum(&self, count: &Self) -> Option<Moments> {
        self.moments()?.repeated(&count.moments()?)
    }

    /// The chance that one of `n` independent copies never ends.
    pub fn never_in(&self, n: u64, meter: &Meter<'_>) -> Result<RBig> {
        if self.never.is_zero() {
            return Ok(RBig::ZERO);
        }
        let (ends, total) = (RBig::ONE - &self.never).into_parts();
        let length = words(&total) * n as f64;
        meter.spend(gcd_work(length, length))?;
        let all_end = meter.raise(&ends.into_parts().1, n)?;
        Ok(RBig::ONE - ratio(&all_end, &meter.raise(&total, n)?))
    }

    /// The sum of as many independent items as this distribution says.
    pub fn compound(&self, item: &Self, cut: f64, meter: &Meter<'_>) -> Result<Self> {
        let (Some((least, _)), Some((most, _))) = (self.weights.first(), self.weights.last())
        else {
            return Ok(self.clone());
        };
        ops::count(*least)?;
        if self.certain().is_some() || !item.never.is_zero() {
            let sums = self.weights.iter().map(|(n, weight)| {
                Ok((weight.clone(), Arc::new(item.power(*n as u64, cut, meter)?)))
            });
            return self.mix(sums.collect::<Result<_>>()?, meter);
        }
        let weights = sums::compound(&self.weights, &item.weights, &item.total, meter)?;
        let total = &self.total * meter.raise(&item.total, *most as u64)?;
        let sum = Self::new(weights, total, self.never.clone());
        Ok(sum.with_moments(|| item.moments_of_sum(self)))
    }

    /// Replaces this distribution's weights, which `parts` share out, with distributions.
    pub fn mix(&self, parts: Vec<(UBig, Arc<Dist>)>, meter: &Meter<'_>) -> Result<Self> {
        mix(parts, &self.total, &self.never, meter)
    }
}

/// The distribution that is each part with the chance of its weight out of `total`.
pub(super) fn mix(
    parts: Vec<(UBig, Arc<Dist>)>,
    total: &UBig,
    never: &RBig,
    meter: &Meter<'_>,
) -> Result<Dist> {
    let parts = distinct(parts);
    if let [(weight, only)] = &parts[..]
        && weight == total
    {
        return Ok(Dist::clone(only));
    }
    let common = common_total(parts.iter().map(|(_, part)| &part.total), meter)?;
    let (mut weights, mut all_never) =
        (Gather::new(bytes(1.0, words(total) + words(&common))), never.clone());
    for (weight, part) in &parts {
        let scale = &common / &part.total * weight;
        meter.spend(
            (part.weights.len() + 2) as f64
                * (product_work(words(&scale), words(&part.total)) + GATHER_WORK),
        )?;
        part.weights
            .iter()
            .try_for_each(|(value, weight)| weights.push(*value, weight * &scale, meter))?;
        if !part.never.is_zero() {
            all_never += ratio(weight, total) * &part.never;
        }
    }
    let mixed = Dist::new(weights.finish(), total * common, all_never);
    if !mixed.is_cut {
        return Ok(mixed);
    }
    let shared_out: UBig = parts.iter().map(|(weight, _)| weight).sum();
    if ratio(&shared_out, total) + never != RBig::ONE {
        return Ok(mixed);
    }
    let tail =
        parts.iter().filter(|(_, part)| part.is_cut).map(|(_, part)| part.tail).reduce(Span::or);
    Ok(mixed.with_tail(tail.unwrap_or(Span::ANYWHERE)).with_moments(|| {
        parts.iter().try_fold(Moments([RBig::ZERO; 3]), |sum, (weight, part)| {
            Some(sum.or(&Moments(part.moments()?.0.map(|moment| moment * ratio(weight, total)))))
        })
    }))
}

/// The parts that have any weight, each once. They stay in order, since the work of mixing them
/// depends on it.
fn distinct(parts: Vec<(UBig, Arc<Dist>)>) -> Vec<(UBig, Arc<Dist>)> {
    let mut distinct = OrderedMap::default();
    for (weight, part) in parts {
        if !weight.is_zero() {
            let (sum, _) = distinct.entry(Arc::as_ptr(&part)).or_insert((UBig::ZERO, part));
            *sum += weight;
        }
    }
    distinct.into_values().collect()
}

/// For each value of `a`: the value, its weight, and the weights of `b` below it and equal to it.
fn ranked<'a>(
    a: &'a [(i64, UBig)],
    b: &'a [(i64, UBig)],
) -> impl Iterator<Item = (i64, &'a UBig, UBig, UBig)> {
    let (mut others, mut below) = (b.iter().peekable(), UBig::ZERO);
    a.iter().map(move |(value, weight)| {
        while let Some((_, lower)) = others.next_if(|(other, _)| other < value) {
            below += lower;
        }
        let equal = others
            .peek()
            .filter(|(other, _)| other == value)
            .map_or(UBig::ZERO, |(_, weight)| weight.clone());
        (*value, weight, below.clone(), equal)
    })
}

fn compared(compare: Compare, a: &[(i64, UBig)], b: &[(i64, UBig)]) -> Weights {
    let (mut greater, mut equal) = (UBig::ZERO, UBig::ZERO);
    for (_, weight, below, same) in ranked(a, b) {
        greater += weight * below;
        equal += weight * same;
    }
    let less = mass(a) * mass(b) - &greater - &equal;
    let cases =
        [(-1, less), (0, equal), (1, greater)].into_iter().filter(|(_, weight)| !weight.is_zero());
    let mut weights =
        cases.map(|(order, weight)| (compare.holds(order, 0).into(), weight)).collect();
    merge(&mut weights);
    weights
}

/// The weights of the minimum or the maximum. A tie goes to `a`.
fn extreme(op: Binary, a: &[(i64, UBig)], b: &[(i64, UBig)]) -> Weights {
    let mut weights = Vec::new();
    for (own, others, wins_ties) in [(a, b, true), (b, a, false)] {
        let all = mass(others);
        weights.extend(ranked(own, others).map(|(value, weight, below, equal)| {
            let beaten = if op == Binary::Max { below } else { &all - below - &equal };
            (value, weight * if wins_ties { beaten + equal } else { beaten })
        }));
    }
    weights.retain(|(_, weight)| !weight.is_zero());
    merge(&mut weights);
    weights
}
