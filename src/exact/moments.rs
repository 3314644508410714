//! The moments of a value, from which its mean and its variance follow.

use dashu_int::{IBig, UBig, Word};
use dashu_ratio::RBig;

use crate::base::weights::polynomial::add_product;

/// Room for a value's square, and for the carries of adding up.
const SPARE_WORDS: usize = (3 * u64::BITS / Word::BITS) as usize;

/// The sums of p, p x and p x^2 over the plays that end.
#[derive(Clone, Debug)]
pub(super) struct Moments(pub [RBig; 3]);

impl Moments {
    pub fn of(weights: &[(i64, UBig)], total: &UBig) -> Self {
        // Sums in place spare each value several allocations.
        let longest = weights.iter().map(|(_, weight)| weight.as_words().len()).max().unwrap_or(0);
        let [mut all, mut gains, mut losses, mut squares] =
            std::array::from_fn(|_| vec![0; longest + SPARE_WORDS]);
        for (value, weight) in weights {
            let (weight, size) = (weight.as_words(), UBig::from(value.unsigned_abs()));
            add_product(&mut all, weight, &[1]);
            add_product(if *value < 0 { &mut losses } else { &mut gains }, weight, size.as_words());
            add_product(&mut squares, weight, size.sqr().as_words());
        }
        let whole = |words: &[Word]| IBig::from(UBig::from_words(words));
        let sums = [whole(&all), whole(&gains) - whole(&losses), whole(&squares)];
        Self(sums.map(|sum| RBig::from_parts(sum, total.clone())))
    }

    /// Of the sum of two independent values.
    pub fn plus(&self, other: &Self) -> Self {
        let ([a0, a1, a2], [b0, b1, b2]) = (&self.0, &other.0);
        Self([a0 * b0, a0 * b1 + a1 * b0, a0 * b2 + a1 * b1 * UBig::from(2u8) + a2 * b0])
    }

    /// Of the product of two independent values.
    pub fn times(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| &self.0[i] * &other.0[i]))
    }

    /// Of a value that is this one in some plays and `other` in others.
    pub fn or(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| &self.0[i] + &other.0[i]))
    }

    /// Of the sum of a random number of these, if they always end.
    pub fn repeated(&self, count: &Self) -> Option<Self> {
        let ([ends, mean, square], [c0, c1, c2]) = (&self.0, &count.0);
        ends.is_one().then(|| Self([c0.clone(), c1 * mean, c1 * square + (c2 - c1) * mean * mean]))
    }
}
