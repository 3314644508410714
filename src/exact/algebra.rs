//! The engine's methods on whole distributions, for a language that computes with them.
//!
//! Fractions are kept while they are of a length to work with. After that, chances are lower bounds.

use std::cell::Cell;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::context::Context;
use super::dist::{Dist, mix};
use super::figures::Figures;
use super::output::{CHEAP_WORK, MANY_DICE};
use super::pool::sum_at_places;
use super::{Detail, Odds, sums};
use crate::base::cost::{product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::lang::pool_op::Keep;

/// A die that is fed into itself doubles the length of its fractions each time. Past so many bits,
/// they are rounded to so many, which keeps any chance that a float could hold.
const LONGEST_BITS: usize = 20_000;
const ROUNDED_BITS: usize = 1100;

#[derive(Clone, Copy)]
pub(crate) struct Algebra<'a> {
    pub meter: &'a Meter<'a>,
    pub detail: Detail,
    /// The tail is large enough for rounding.
    pub may_round: bool,
}

impl Algebra<'_> {
    fn context(&self, exact_work: Option<f64>) -> Context<'_> {
        Context {
            meter: self.meter,
            texts: &[],
            cut: 0.0,
            exact_work,
            is_rounded: Cell::new(false),
        }
    }

    /// `op` on two independent values.
    pub fn pairwise(
        &self,
        a: &Dist,
        b: &Dist,
        op: impl Fn(i64, i64) -> Result<i64>,
    ) -> Result<Dist> {
        let weights = sums::pairwise(op, &a.weights, &b.weights, self.meter)?;
        Ok(Dist::new(weights, &a.total * &b.total, RBig::ZERO))
    }

    /// Each part with the chance of its weight out of `total`.
    pub fn mix(&self, parts: Vec<(UBig, Arc<Dist>)>, total: &UBig) -> Result<Dist> {
        mix(parts, total, &RBig::ZERO, self.meter)
    }

    /// The same, rounded if its fractions are too long.
    pub fn shortened(&self, die: Arc<Dist>) -> Result<Arc<Dist>> {
        if die.total.bit_len() <= LONGEST_BITS || !self.may_round {
            return Ok(die);
        }
        let each = product_work(words(&die.total), (ROUNDED_BITS / 64) as f64);
        self.meter.spend(die.weights.len() as f64 * each)?;
        let rounded =
            |(value, weight): &(i64, UBig)| (*value, (weight << ROUNDED_BITS) / &die.total);
        let weights = die.weights.iter().map(rounded).filter(|(_, weight)| !weight.is_zero());
        Ok(Arc::new(Dist::new(weights.collect(), UBig::ONE << ROUNDED_BITS, RBig::ZERO)))
    }

    /// The sum of so many dice.
    pub fn sum(&self, count: u64, die: &Dist) -> Result<Dist> {
        self.sum_within(count, die, None)
    }

    fn sum_within(&self, count: u64, die: &Dist, exact_work: Option<f64>) -> Result<Dist> {
        if self.may_round {
            self.context(exact_work).power(die, count, 0.0)
        } else {
            die.power(count, 0.0, self.meter)
        }
    }

    /// See [`sum_at_places`].
    pub fn at_places(
        &self,
        dice: &[(u64, Arc<Dist>)],
        parts: &[(Keep<i64>, i64)],
    ) -> Result<Arc<Dist>> {
        sum_at_places(&self.context(None), dice, parts)
    }

    /// The odds of the sum of so many dice.
    pub fn odds(&self, count: u64, die: &Arc<Dist>) -> Result<Odds> {
        let is_summary = self.detail == Detail::Summary;
        let exact_work = (is_summary && count >= MANY_DICE as u64).then_some(CHEAP_WORK);
        let dist = match count {
            0 | 1 => Arc::clone(die),
            _ => Arc::new(self.sum_within(count, die, exact_work)?),
        };
        self.meter.spend(dist.figures_work())?;
        let (figures, is_rounded) = (Figures::of(&dist, || i64::MAX as f64), dist.is_cut);
        let mut odds = Odds::of_numbers(dist, figures).with_causes(is_rounded, None);
        if is_rounded {
            odds = odds.into_rounded();
        }
        odds.finished(self.detail, self.may_round, self.meter)
    }
}
