//! What solving a cycle needs of a float or a fraction.

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::Spread;
use crate::base::cost::{SWEPT_MOVE, gcd_work, words};

pub(super) trait Number: Clone + Default + PartialEq {
    const ONE: Self;
    const IS_EXACT: bool;

    fn chance(spread: &Spread, edge: usize) -> Self;
    fn whole(number: i64) -> Self;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    fn approximate(&self) -> f64;
    /// Whether it is the larger, by more than rounding may have done. That is `share` of `floor`
    /// and its own size together.
    fn exceeds(&self, other: &Self, share: f64, floor: f64) -> bool;
    /// The work of one operation on numbers like it.
    fn work(&self) -> f64;

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self = self.plus(&a.times(b));
    }
}

impl Number for f64 {
    const ONE: Self = 1.0;
    const IS_EXACT: bool = false;

    fn chance(spread: &Spread, edge: usize) -> Self {
        spread.chances[edge]
    }

    fn whole(number: i64) -> Self {
        number as f64
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn approximate(&self) -> f64 {
        *self
    }

    fn exceeds(&self, other: &Self, share: f64, floor: f64) -> bool {
        self - other > share * (floor + self.abs())
    }

    fn work(&self) -> f64 {
        SWEPT_MOVE
    }
}

impl Number for RBig {
    const ONE: Self = RBig::ONE;
    const IS_EXACT: bool = true;

    fn chance(spread: &Spread, edge: usize) -> Self {
        RBig::from_parts(spread.weights[edge].clone().into(), spread.total.clone())
    }

    fn whole(number: i64) -> Self {
        number.into()
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn approximate(&self) -> f64 {
        self.to_f64().value()
    }

    fn exceeds(&self, other: &Self, _: f64, _: f64) -> bool {
        self > other
    }

    fn work(&self) -> f64 {
        let length = words(self.denominator()).max(words(&self.numerator().unsigned_abs()));
        gcd_work(length, length)
    }
}
