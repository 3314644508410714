//! The exact fraction that the public interface hands out.

use std::fmt;
use std::hash::{Hash, Hasher};

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use dashu_ratio::{RBig, Relaxed};

/// An exact fraction of any size.
///
/// It prints in lowest terms: as `3/16`, or as `7` when it is whole.
///
/// ```
/// let chance = astragal::Die::default().probability(3);
/// assert_eq!(chance.to_string(), "1/6");
/// assert_eq!(chance.to_f64(), 1.0 / 6.0);
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
// Reduced only when printed: the gcd of huge numbers can cost more than finding them did.
pub struct Fraction(Relaxed);

impl Fraction {
    pub(crate) fn new(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Self {
        Self(Relaxed::from_parts(numerator.into(), denominator.into()))
    }

    pub(crate) fn from_ratio(ratio: RBig) -> Self {
        Self(ratio.relax())
    }

    pub(crate) fn to_ratio(&self) -> RBig {
        self.0.clone().canonicalize()
    }

    /// The numerator and the denominator in lowest terms, as little-endian bytes. The numerator is
    /// in two's complement, and the denominator has no sign.
    ///
    /// ```
    /// let mean = astragal::Program::parse("-d6")?.odds()?[0].exact_mean().unwrap().to_bytes();
    /// assert_eq!(mean, (vec![-7i8 as u8], vec![2]));
    /// assert_eq!(astragal::Fraction::from_bytes(&mean.0, &mean.1).unwrap().to_f64(), -3.5);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn to_bytes(&self) -> (Vec<u8>, Vec<u8>) {
        let (numerator, denominator) = self.to_ratio().into_parts();
        (numerator.to_le_bytes().into(), denominator.to_le_bytes().into())
    }

    /// The reverse of [`to_bytes`](Self::to_bytes); `None` if the denominator is zero.
    pub fn from_bytes(numerator: &[u8], denominator: &[u8]) -> Option<Self> {
        let denominator = UBig::from_le_bytes(denominator);
        (!denominator.is_zero()).then(|| Self::new(IBig::from_le_bytes(numerator), denominator))
    }

    /// The numerator in lowest terms, in decimal digits, since it may have thousands.
    ///
    /// ```
    /// let chance = astragal::Program::parse("2d6")?.odds()?[0].probability(4);
    /// assert_eq!((chance.numerator(), chance.denominator()), ("1".into(), "12".into()));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn numerator(&self) -> String {
        self.to_ratio().numerator().to_string()
    }

    /// The denominator in lowest terms, in decimal digits. It is positive.
    pub fn denominator(&self) -> String {
        self.to_ratio().denominator().to_string()
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// Whether this is exactly zero, which [`to_f64`](Self::to_f64) cannot tell for a tiny chance.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Whether this is exactly one.
    pub fn is_one(&self) -> bool {
        self.0 == Relaxed::ONE
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self::new(whole, UBig::ONE)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (numerator, denominator) = self.to_ratio().into_parts();
        f.pad(&if denominator.is_one() {
            numerator.to_string()
        } else {
            format!("{numerator}/{denominator}")
        })
    }
}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_ratio().hash(state);
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A percent from 0 to 100 as a share, with 99.9 meaning just that and not the nearest float.
pub(crate) fn share_of_percent(percent: f64) -> Option<RBig> {
    RBig::simplest_from_f64(percent)
        .filter(|_| (0.0..=100.0).contains(&percent))
        .map(|it| it / RBig::from(100))
}

/// The least common multiple of two positive numbers.
pub(crate) fn lcm(a: &UBig, b: &UBig) -> UBig {
    if a == b || b.is_one() { a.clone() } else { b / a.gcd(b) * a }
}

/// The greatest common divisor of all the numbers, or zero if none is positive.
pub(crate) fn common_divisor<'a>(numbers: impl IntoIterator<Item = &'a UBig>) -> UBig {
    let mut divisor = UBig::ZERO;
    for number in numbers.into_iter().filter(|number| !number.is_zero()) {
        // Mostly it divides the next number too, which one division shows.
        divisor =
            if divisor.is_zero() { number.clone() } else { (number % &divisor).gcd(&divisor) };
        if divisor.is_one() {
            break;
        }
    }
    divisor
}
