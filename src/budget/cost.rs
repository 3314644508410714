//! What things cost. A unit of work is about a nanosecond.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// What any operation on a big number costs, however short it is.
pub(crate) const OVERHEAD: f64 = 40.0;

/// The work of putting one entry in a [`Gather`].
pub(crate) const GATHER_WORK: f64 = 120.0;

/// The length of a number in 64-bit words, with its fraction.
pub(crate) fn words(number: &UBig) -> f64 {
    match u64::try_from(number) {
        Ok(small) => (small.max(1) as f64).log2() / 64.0,
        Err(_) => number.bit_len() as f64 / 64.0,
    }
}

/// The work of multiplying numbers of these lengths.
pub(crate) fn product_work(a: f64, b: f64) -> f64 {
    let (short, long) = (a.min(b).max(1.0), a.max(b).max(1.0));
    // Long multiplication, Karatsuba and Toom, or a fast transform.
    OVERHEAD + long * short.min(8.0 * short.sqrt()).min(100.0 * short.log2().max(1.0))
}

/// The work of the greatest common divisor of numbers of these lengths.
pub(crate) fn gcd_work(a: f64, b: f64) -> f64 {
    let short = a.min(b).max(1.0);
    product_work(a, b) + short * (250.0 + 3.0 * short)
}

/// The memory of so many weighted values whose weights have this length.
pub(crate) fn bytes(count: f64, words: f64) -> f64 {
    count * (32.0 + if words > 2.0 { 9.0 * words + 32.0 } else { 0.0 })
}
