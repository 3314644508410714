//! The totals that weights are out of.

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use crate::base::cost::{gcd_work, words};
use crate::base::fault::Result;
use crate::base::fraction::{common_divisor, lcm};
use crate::base::meter::Meter;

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

/// Divides out what all the weights share with their total, unless finding that would be the work.
pub(crate) fn reduce<K>(list: &mut [(K, UBig)], total: &mut UBig) {
    const MOST_WORDS: f64 = 100.0;
    if total.is_one() || words(total) >= MOST_WORDS {
        return;
    }
    let divisor =
        common_divisor([&*total].into_iter().chain(list.iter().map(|(_, weight)| weight)));
    if !divisor.is_one() {
        for (_, weight) in list {
            *weight /= &divisor;
        }
        *total /= divisor;
    }
}
