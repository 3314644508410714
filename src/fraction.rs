//! The exact fraction that the public interface hands out.

use std::fmt;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// An exact fraction of any size, in lowest terms.
///
/// It prints as `3/16`, or as `7` when it is whole.
///
/// ```
/// let chance = astragal::Die::default().probability(3);
/// assert_eq!(chance.to_string(), "1/6");
/// assert_eq!(chance.to_f64(), 1.0 / 6.0);
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub(crate) RBig);

impl Fraction {
    pub(crate) fn new(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Self {
        Self(RBig::from_parts(numerator.into(), denominator.into()))
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// Whether this is exactly zero, which [`to_f64`](Self::to_f64) cannot tell for a tiny chance.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_int() {
            f.pad(&self.0.numerator().to_string())
        } else {
            f.pad(&format!("{}/{}", self.0.numerator(), self.0.denominator()))
        }
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The least common multiple of two positive numbers.
pub(crate) fn lcm(a: &UBig, b: &UBig) -> UBig {
    use dashu_int::ops::Gcd;
    if a == b || b.is_one() { a.clone() } else { a * (b / a.gcd(b)) }
}

/// The greatest common divisor of all the numbers, or zero if none is positive.
pub(crate) fn common_divisor<'a>(numbers: impl IntoIterator<Item = &'a UBig>) -> UBig {
    use dashu_int::ops::Gcd;
    let mut divisor = UBig::ZERO;
    for number in numbers.into_iter().filter(|number| !number.is_zero()) {
        divisor = divisor.gcd(number);
        if divisor.is_one() {
            break;
        }
    }
    divisor
}
