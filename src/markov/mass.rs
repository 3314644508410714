//! A probability that is cheap to add to.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use crate::base::cost::{bytes, gcd_work, product_work, words};
use crate::base::weights::totals::{ratio, reduced};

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
        let mut work = 2.0 * product_work(words(&other.total), words(factor));
        self.reduced_at = self.reduced_at.max(other.reduced_at);
        if self.weight.is_zero() {
            (self.weight, self.total) = (&other.weight * factor, other.total.clone());
        } else if self.total == other.total {
            self.weight += &other.weight * factor;
        } else {
            let (own, others) = in_proportion(&self.total, &other.total);
            let (length, other_length) = (words(&self.total), words(&other.total));
            work += 4.0 * gcd_work(length.max(other_length), words(&own).min(words(&others)));
            work += product_work(length, words(&others)) + product_work(other_length, words(&own));
            if !others.is_one() {
                self.weight *= &others;
                self.total *= others;
            }
            self.weight += &other.weight * (own * factor);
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

/// `a / b` in lowest terms. Mostly one divides the other, which is quick to find.
fn in_proportion(a: &UBig, b: &UBig) -> (UBig, UBig) {
    let (large, small) = (a.max(b), a.min(b));
    // The leading digits give the quotient, and a product checks it sooner than a long division.
    let kept = large.bit_len() - small.bit_len() + 64;
    let dropped = small.bit_len().saturating_sub(kept);
    let quotient = (large >> dropped) / (small >> dropped);
    match (small * &quotient == *large, a > b) {
        (true, true) => (quotient, UBig::ONE),
        (true, false) => (UBig::ONE, quotient),
        (false, _) => reduced(a, b),
    }
}
