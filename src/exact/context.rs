//! What every method needs to know: the budget, the cut, and when to give up being exact.

use std::cell::Cell;
use std::cmp::Reverse;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::dist::Dist;
use super::rounded;
use super::sums::joint_power;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::list::mass;
use crate::lang::ops::Binary;

pub(super) struct Context<'a> {
    pub meter: &'a Meter<'a>,
    pub texts: &'a [String],
    /// The most probability that one explosion or one counter may leave unresolved.
    pub cut: f64,
    /// The most that an exact method may spend where there is a rounded one. If there is such a
    /// limit, long weights are also rounded wherever they turn up.
    pub exact_work: Option<f64>,
    /// Some result has been rounded.
    pub is_rounded: Cell<bool>,
}

impl Context<'_> {
    pub fn note_rounding(&self) {
        self.is_rounded.set(true);
    }

    /// The exact result or, if that is past a limit, the rounded one. Exact methods foresee their
    /// cost, so little is spent on one that fails.
    pub fn exact_or_rounded<T>(
        &self,
        exact: impl FnOnce() -> Result<T>,
        rounded: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        match self.meter.within(self.exact_work.unwrap_or(f64::INFINITY), exact) {
            Err(fault) if fault.may_pass_if_rounded() => {
                self.note_rounding();
                rounded()
            }
            result => result,
        }
    }

    /// Rounds a distribution whose weights have grown long, unless all is still to be exact.
    pub fn shortened(&self, dist: Arc<Dist>) -> Result<Arc<Dist>> {
        if self.exact_work.is_none() || !dist.is_long() {
            return Ok(dist);
        }
        self.meter.spend(8.0 * dist.pass_work())?;
        self.note_rounding();
        Ok(Arc::new(dist.rounded()))
    }

    /// The sum of `n` independent copies.
    pub fn power(&self, item: &Dist, n: u64, cut: f64) -> Result<Dist> {
        self.exact_or_rounded(
            || item.power(n, cut, self.meter),
            || rounded::power(item, n, self.meter),
        )
    }

    /// The sum of as many independent items as `counts` says.
    pub fn compound(&self, counts: &Dist, item: &Dist) -> Result<Dist> {
        let exact = || counts.compound(item, self.cut, self.meter);
        if !item.never.is_zero() {
            return exact();
        }
        self.exact_or_rounded(exact, || rounded::compound(counts, item, self.meter))
    }

    /// The sum of so many independent copies each of some values.
    pub fn add_all(&self, terms: Vec<(u64, Arc<Dist>)>) -> Result<Arc<Dist>> {
        let is_many = |(count, dist): &(u64, Arc<Dist>)| {
            *count >= 8 && dist.weights.len() > 1 && !dist.is_cut && dist.never.is_zero()
        };
        let (many, mut others): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_many);
        let factors: Vec<_> =
            many.iter().map(|(count, dist)| (&dist.weights[..], *count)).collect();
        let is_joint = many.len() > 1 && self.exact_work.is_none();
        match if is_joint { joint_power(&factors, self.meter)? } else { None } {
            Some(weights) => {
                let total = mass(&weights);
                others.push((1, Arc::new(Dist::new(weights, total, RBig::ZERO))));
            }
            None => others.extend(many),
        }
        let power = |(count, dist): (u64, Arc<Dist>)| match count {
            1 => Ok(dist),
            _ => self.shortened(Arc::new(self.power(&dist, count, self.cut / 2.0)?)),
        };
        let mut sums = others.into_iter().map(power).collect::<Result<Vec<_>>>()?;
        // Rounds that pair sums of like size do less work than adding them one by one.
        while sums.len() > 1 {
            sums.sort_by_key(|sum| Reverse(sum.weights.len()));
            let add = |pair: &[Arc<Dist>]| match pair {
                [a, b] => self.shortened(Arc::new(a.combine(Binary::Add, b, self.meter)?)),
                _ => Ok(Arc::clone(&pair[0])),
            };
            sums = sums.rchunks(2).map(add).collect::<Result<_>>()?;
        }
        Ok(sums.pop().unwrap_or_else(|| Arc::new(Dist::point(0))))
    }
}
