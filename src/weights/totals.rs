//! The totals that weights are out of.

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use crate::budget::Result;
use crate::budget::cost::{gcd_work, words};
use crate::budget::meter::Meter;
use crate::fraction::lcm;

pub(crate) fn ratio(weight: &UBig, total: &UBig) -> RBig {
    RBig::from_parts(weight.clone().into(), total.clone())
}

/// The least common multiple of some totals.
pub(crate) fn common_total<'a>(
    totals: impl IntoIterator<Item = &'a UBig>,
    meter: &Meter<'_>,
) -> Result<UBig> {
    let mut common = UBig::ONE;
    for total in totals {
        if *total != common {
            // Totals mostly differ by a small factor, and then Euclid is done in a few steps.
            let before = words(&common);
            common = lcm(&common, total);
            meter.spend(gcd_work(words(total), words(&common) - before.min(words(total))))?;
        }
    }
    Ok(common)
}

/// `a / b` in lowest terms, as two numbers.
pub(crate) fn reduced(a: &UBig, b: &UBig) -> (UBig, UBig) {
    let divisor = a.gcd(b);
    (a / &divisor, b / divisor)
}
