//! A probability that is cheap to add to.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use crate::budget::cost::{bytes, gcd_work, product_work, words};
use crate::budget::meter::Meter;
use crate::exact::table::{State, Table};
use crate::lang::source::Result;
use crate::weights::totals::{common_total, ratio, reduced};

/// A fraction that is not kept in lowest terms. The denominators that meet in a chain are equal or
/// differ by a small factor, so adding takes linear time, where reducing would take quadratic time.
#[derive(Clone, Debug)]
pub(super) struct Mass {
    pub weight: UBig,
    pub total: UBig,
    /// The length of the total when the fraction was last reduced.
    reduced_at: usize,
}

impl Default for Mass {
    fn default() -> Self {
        Self::new(UBig::ZERO, UBig::ONE)
    }
}

impl Mass {
    pub fn new(weight: UBig, total: UBig) -> Self {
        Self { weight, total, reduced_at: 0 }
    }

    pub fn bytes(&self) -> f64 {
        if self.weight.is_zero() { 0.0 } else { bytes(2.0, words(&self.total)) }
    }

    pub fn to_ratio(&self) -> RBig {
        ratio(&self.weight, &self.total)
    }

    /// Adds `other` times `factor`, and returns the work done.
    pub fn add(&mut self, other: &Mass, factor: &UBig) -> f64 {
        let added = &other.weight * factor;
        let mut work = 2.0 * product_work(words(&other.total), words(factor));
        self.reduced_at = self.reduced_at.max(other.reduced_at);
        if self.weight.is_zero() {
            (self.weight, self.total) = (added, other.total.clone());
        } else if self.total == other.total {
            self.weight += added;
        } else {
            let (own, others) = reduced(&self.total, &other.total);
            work += 4.0
                * gcd_work(
                    words(&self.total).max(words(&other.total)),
                    words(&own).min(words(&others)),
                );
            work += product_work(words(&self.total), words(&others))
                + product_work(words(&other.total), words(&own));
            self.weight = &self.weight * &others + added * own;
            self.total *= others;
        }
        work
    }

    /// Divides by a number, and returns the work done.
    pub fn divide(&mut self, divisor: &UBig) -> f64 {
        self.total *= divisor;
        let mut work = product_work(words(&self.total), words(divisor));
        // Reducing each time the length doubles keeps the waste to a constant factor.
        if self.total.bit_len() > 2 * self.reduced_at + 128 {
            work += gcd_work(words(&self.total), words(&self.total));
            (self.weight, self.total) = reduced(&self.weight, &self.total);
            self.reduced_at = self.total.bit_len();
        }
        work
    }
}

/// The table of some endings, over their common denominator.
pub(super) fn to_table(ends: Vec<(State, Mass)>, never: RBig, meter: &Meter<'_>) -> Result<Table> {
    let total = common_total(ends.iter().map(|(_, mass)| &mass.total), meter)?;
    meter.fit(bytes(ends.len() as f64, words(&total)))?;
    let mut rows = Vec::with_capacity(ends.len());
    for (state, mass) in ends.into_iter().filter(|(_, mass)| !mass.weight.is_zero()) {
        meter.spend(3.0 * product_work(words(&mass.total), words(&total) - words(&mass.total)))?;
        rows.push((state, &total / mass.total * mass.weight));
    }
    let mut table = Table { rows, total, never };
    table.reduce();
    Ok(table)
}
