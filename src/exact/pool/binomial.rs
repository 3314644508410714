//! How many of some dice show one face, in fixed point.

use std::ops::RangeInclusive;

use dashu_int::UBig;

use crate::base::cost::{bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::polynomial::UNIT_BITS;

/// The precision of a rounded fold.
pub(super) const UNITS: usize = 2;
/// The terms are found with so many more bits, which keeps their errors out of sight.
const SPARE_BITS: usize = 160;

pub(super) fn one() -> UBig {
    UBig::ONE << (UNITS * UNIT_BITS)
}

/// Lower bounds on the chances of the counts that are not all but impossible.
pub(super) struct Binomial {
    first: i64,
    chances: Vec<UBig>,
}

impl Binomial {
    /// For `n` dice, where the face has the weight `weight` and the others `rest`.
    pub fn new(n: i64, weight: &UBig, rest: &UBig, meter: &Meter<'_>) -> Result<Self> {
        if rest.is_zero() {
            return Ok(Self { first: n, chances: vec![one()] });
        }
        let likeliest = weight * (n as u64 + 1) / (weight + rest);
        let mode = i64::try_from(likeliest).unwrap_or(n).min(n);
        let rise = |k: i64| (weight * (n - k) as u64, rest * (k + 1) as u64);
        Self::around(mode, 0..=n, rise, meter)
    }

    /// For `n` dice drawn from a bag with `own` copies of the face and so many `others`.
    pub fn drawn(n: i64, own: i64, others: i64, meter: &Meter<'_>) -> Result<Self> {
        let (least, most) = ((n - others).max(0), n.min(own));
        if least == most {
            return Ok(Self { first: least, chances: vec![one()] });
        }
        let mode = (n as u128 + 1) * (own as u128 + 1) / (own as u128 + others as u128 + 2);
        let product = |a: i64, b: i64| UBig::from(a as u128 * b as u128);
        let rise = |k: i64| (product(own - k, n - k), product(k + 1, others - n + k + 1));
        Self::around(mode as i64, least..=most, rise, meter)
    }

    /// `rise` gives the chance of k + 1 over that of k, as a numerator and a denominator.
    fn around(
        mode: i64,
        counts: RangeInclusive<i64>,
        rise: impl Fn(i64) -> (UBig, UBig),
        meter: &Meter<'_>,
    ) -> Result<Self> {
        // Outwards from the mode the terms only fall, so each rounding adds less than 1 to an error.
        let side = |ratios: &mut dyn Iterator<Item = (UBig, UBig)>| -> Result<Vec<UBig>> {
            let (mut terms, mut term) = (Vec::new(), one() << SPARE_BITS);
            for (up, down) in ratios {
                meter.spend(4.0 * product_work(5.0, words(&up).max(words(&down))))?;
                term = term * up / down;
                if term.is_zero() {
                    break;
                }
                terms.push(term.clone());
                meter.fit(bytes(terms.len() as f64, 5.0))?;
            }
            Ok(terms)
        };
        let (least, n) = counts.into_inner();
        let below = side(&mut (least..mode).rev().map(&rise).map(|(up, down)| (down, up)));
        let above = side(&mut (mode..n).map(&rise));
        let mut terms = below?;
        let first = mode - terms.len() as i64;
        terms.reverse();
        terms.push(one() << SPARE_BITS);
        terms.extend(above?);
        let errors = UBig::from(n as u64 + 1) * (terms.len() + 1);
        let all = terms.iter().sum::<UBig>() + errors;
        let mut chances: Vec<UBig> = terms.into_iter().map(|term| term * one() / &all).collect();
        while chances.pop_if(|chance| chance.is_zero()).is_some() {}
        let skipped = chances.iter().take_while(|chance| chance.is_zero()).count();
        Ok(Self { first: first + skipped as i64, chances: chances.split_off(skipped) })
    }

    pub fn counts(&self) -> RangeInclusive<i64> {
        self.first..=self.first + (self.chances.len() as i64 - 1)
    }

    pub fn exactly(&self, count: i64) -> &UBig {
        &self.chances[(count - self.first) as usize]
    }

    pub fn at_least(&self, count: i64) -> UBig {
        self.chances[(count - self.first) as usize..].iter().sum()
    }
}

/// The number of ways to choose `k` of `n`.
pub(crate) fn choose(n: u64, k: u64) -> UBig {
    (0..k.min(n - k)).fold(UBig::ONE, |ways, taken| ways * (n - taken) / (taken + 1))
}

/// The same, paid for.
pub(crate) fn choices(n: u64, k: u64, meter: &Meter<'_>) -> Result<UBig> {
    let factors = k.min(n - k) as f64;
    meter.spend(factors * 2.0 * product_work(factors * words(&n.into()), 1.0))?;
    Ok(choose(n, k))
}
