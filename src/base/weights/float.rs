//! Numbers that are never negative, with 127 bits of precision at any scale.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::fixed::{self, BITS, Fixed};

/// `digits` times two to the power of `scale`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Float {
    /// Read as a chance, from a half to below one; or 0.
    digits: Fixed,
    scale: i64,
}

impl Float {
    pub const ZERO: Self = Self { digits: 0, scale: i64::MIN / 4 };
    pub const ONE: Self = Self { digits: fixed::ONE / 2, scale: 1 };
    /// One operation changes a result by less than this share of it, which is 2^-122.
    pub const ERROR: f64 = 1.0 / (1u128 << 122) as f64;

    #[inline]
    fn new(digits: Fixed, scale: i64) -> Self {
        match digits.leading_zeros() {
            Fixed::BITS => Self::ZERO,
            0 => Self { digits: digits >> 1, scale: scale + 1 },
            zeros => Self { digits: digits << (zeros - 1), scale: scale - i64::from(zeros - 1) },
        }
    }

    pub fn ratio(weight: &UBig, total: &UBig) -> Self {
        // With numbers of equal length, the quotient lies between a half and two.
        let (length, total_length) = (weight.bit_len(), total.bit_len());
        let digits = (weight << (BITS + total_length)) / (total << length);
        Self::new(digits.try_into().unwrap_or(Fixed::MAX), length as i64 - total_length as i64)
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        let (large, small) = if self.scale >= other.scale { (self, other) } else { (other, self) };
        let shift = (large.scale - small.scale).min(BITS as i64);
        Self::new(large.digits + (small.digits >> shift), large.scale)
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        Self::new(fixed::times(self.digits, other.digits), self.scale + other.scale)
    }

    /// `other` is not 0.
    pub fn over(self, other: Self) -> Self {
        let quotient = Self::ratio(&self.digits.into(), &other.digits.into());
        Self::new(quotient.digits, quotient.scale + self.scale - other.scale)
    }

    /// Rounds down, and to at most 1.
    pub fn to_fixed(self) -> Fixed {
        if self.scale > 0 { fixed::ONE } else { self.digits >> (-self.scale).min(BITS as i64) }
    }
}
