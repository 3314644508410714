//! Chances in fixed point. Every operation rounds down, so a result is always a lower bound.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// A chance, out of [`ONE`].
pub(crate) type Fixed = u128;

pub(crate) const BITS: usize = 127;
pub(crate) const ONE: Fixed = 1 << BITS;
/// Rounding may lose more than a smaller tail allows.
pub(crate) const LEAST_TAIL: f64 = 1e-27;

/// The weight out of [`ONE`] that is at most `weight` out of `total`.
pub(crate) fn rounded(weight: &UBig, total: &UBig) -> UBig {
    let bits = total.bit_len() - 1;
    if bits >= BITS && total.trailing_zeros() == Some(bits) {
        weight >> (bits - BITS)
    } else {
        (weight << BITS) / total
    }
}

/// Rounds a list to a total of [`ONE`], and drops what is left without weight.
pub(crate) fn round_all<K>(list: &mut Vec<(K, UBig)>, total: &UBig) {
    list.retain_mut(|(_, weight)| {
        *weight = rounded(weight, total);
        !weight.is_zero()
    });
}

/// `weight` is at most `total`.
pub(crate) fn chance(weight: &UBig, total: &UBig) -> Fixed {
    Fixed::try_from(rounded(weight, total)).unwrap_or(ONE)
}

pub(crate) fn from_f64(chance: f64) -> Fixed {
    (chance * ONE as f64) as Fixed
}

#[inline]
pub(crate) fn times(a: Fixed, b: Fixed) -> Fixed {
    let product = |a: u64, b: u64| Fixed::from(a) * Fixed::from(b);
    let (a_high, b_high) = ((a >> 64) as u64, (b >> 64) as u64);
    (product(a_high, b_high)
        + (product(a_high, b as u64) >> 64)
        + (product(a as u64, b_high) >> 64))
        << 1
}

/// `a` is at most `b`.
pub(crate) fn over(a: Fixed, b: Fixed) -> Fixed {
    if b == ONE { a } else { chance(&a.into(), &b.into()) }
}
