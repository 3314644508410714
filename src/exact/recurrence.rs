//! Powers of a polynomial, and products of such powers, one coefficient at a time.
//!
//! Q = P^n satisfies U z Q' = W Q, with U = P and W = n z P'. That gives each coefficient of Q from
//! earlier ones, at one product for each term of U. Times (1 - z)^2, U has terms only where the
//! weights change, so a fair die needs three however many sides it has.

use std::collections::BTreeMap;

use dashu_int::{IBig, Sign, UBig};

use crate::base::cost::{OVERHEAD, bytes, product_work};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::list::Weights;
use crate::base::weights::polynomial::add_product;

pub(super) struct Recurrence {
    /// For each lag, its coefficients in W and in U.
    lags: BTreeMap<u64, (IBig, IBig)>,
    /// Q's first coefficient, as bases with their exponents.
    first: Vec<(UBig, u64)>,
}

impl Recurrence {
    /// For `base` to the power `n`. The exponents of `base` start at 0.
    pub fn new(base: &[(i64, UBig)], n: u64) -> Self {
        let mut changes = Vec::new();
        for (index, (k, weight)) in base.iter().enumerate() {
            let before = index
                .checked_sub(1)
                .map(|i| &base[i])
                .filter(|(j, _)| *j == k - 1)
                .map_or(UBig::ZERO, |(_, other)| other.clone());
            if before != *weight {
                changes.push((*k as u64, IBig::from(weight.clone()) - before));
            }
            if base.get(index + 1).is_none_or(|(next, _)| *next != k + 1) {
                changes.push((*k as u64 + 1, -IBig::from(weight.clone())));
            }
        }
        let mut recurrence = Self { lags: BTreeMap::new(), first: vec![(base[0].1.clone(), n)] };
        if changes.len() * 2 < base.len() {
            // With A = (1 - z) P: U = (1 - z) A and W = n z ((1 - z) A' + A).
            for (j, a) in changes {
                recurrence.add(j, &a * j * n, a.clone());
                recurrence.add(j + 1, (&a - &a * j) * n, -a);
            }
        } else {
            base.iter().for_each(|(j, p)| {
                recurrence.add(*j as u64, (p * *j as u64 * n).into(), p.clone().into())
            });
        }
        recurrence
    }

    fn add(&mut self, lag: u64, w: IBig, u: IBig) {
        let (own_w, own_u) = self.lags.entry(lag).or_default();
        *own_w += w;
        *own_u += u;
    }

    pub fn len(&self) -> usize {
        self.lags.len()
    }

    /// For the product of two: U = U1 U2 and W = W1 U2 + W2 U1.
    pub fn times(&self, other: &Self) -> Self {
        let mut product =
            Self { lags: BTreeMap::new(), first: [&self.first[..], &other.first].concat() };
        for (i, (w1, u1)) in &self.lags {
            other
                .lags
                .iter()
                .for_each(|(j, (w2, u2))| product.add(i + j, w1 * u2 + w2 * u1, u1 * u2));
        }
        product
    }

    /// The work of one coefficient, given the lengths of Q's coefficients and of U's.
    pub fn step_work(&self, result_words: f64, base_words: f64) -> f64 {
        let each = 0.7 * product_work(result_words, base_words.ceil())
            + if base_words > 1.0 { 2.0 * OVERHEAD } else { 0.0 };
        (self.lags.len() + 4) as f64 * each + 4.0 * OVERHEAD
    }

    /// The terms of Q that are not zero, stopping early once they add up to `enough`.
    pub fn run(
        &self,
        degree: u64,
        enough: Option<UBig>,
        (result_words, base_words): (f64, f64),
        meter: &Meter<'_>,
    ) -> Result<Weights> {
        let powers = self.first.iter().map(|(base, n)| meter.raise(base, *n));
        let first: UBig = powers.product::<Result<_>>()?;
        let (mut found, mut q) = (first.clone(), vec![first]);
        let leading = self.lags[&0].1.clone().into_parts().1;
        // At step k, a lag j's factor is W_j - (k - j) U_j.
        let mut lags: Vec<(u64, IBig, &IBig)> =
            self.lags.iter().skip(1).map(|(&j, (w, u))| (j, w.clone(), u)).collect();
        let (mut gains, mut losses) = (Vec::new(), Vec::new());
        for k in 1..=degree {
            if enough.as_ref().is_some_and(|enough| found >= *enough) {
                break;
            }
            meter.spend(self.step_work(result_words, base_words))?;
            meter.fit(bytes(k as f64, result_words))?;
            for (j, factor, u) in lags.iter_mut().take_while(|(j, ..)| *j <= k) {
                let ((sign, digits), earlier) =
                    (factor.as_sign_words(), q[(k - *j) as usize].as_words());
                let sum = if sign == Sign::Positive { &mut gains } else { &mut losses };
                sum.resize(sum.len().max(digits.len() + earlier.len() + 1), 0);
                add_product(sum, earlier, digits);
                *factor -= *u;
            }
            q.push((UBig::from_words(&gains) - UBig::from_words(&losses)) / (&leading * k));
            gains.clear();
            losses.clear();
            if enough.is_some() {
                found += &q[k as usize];
            }
        }
        Ok((0..).zip(q).filter(|(_, weight)| !weight.is_zero()).collect())
    }
}
