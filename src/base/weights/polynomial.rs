//! A dense polynomial with big coefficients, stored in one flat array of words.
//!
//! Adding a shifted multiple of one polynomial to another is the inner loop of pools, counters and
//! random counts. Here it needs no allocation for each coefficient.

use dashu_int::ops::BitTest;
use dashu_int::{DoubleWord, UBig, Word};

use crate::base::fault::{Result, overflow};

/// Widths, precision and work are counted in units of this many bits, whatever the machine's
/// [`Word`] holds, so that results and refusals are the same everywhere.
pub(crate) const UNIT_BITS: usize = 64;
const WORDS_PER_UNIT: usize = UNIT_BITS / Word::BITS as usize;

#[derive(Clone, Debug)]
pub(crate) struct Polynomial {
    /// The exponent of the first coefficient.
    low: i64,
    /// Words in each coefficient. The owner sees to it that every coefficient fits.
    stride: usize,
    words: Vec<Word>,
}

/// A width, in units, that holds every number up to `bound`.
pub(crate) fn width_for(bound: &UBig) -> usize {
    bound.bit_len().div_ceil(UNIT_BITS).max(1)
}

#[inline]
fn units(words: &[Word]) -> u64 {
    words.len().div_ceil(WORDS_PER_UNIT) as u64
}

impl Polynomial {
    /// With coefficients that are `width` units wide.
    pub fn new(width: usize) -> Self {
        Self { low: 0, stride: width * WORDS_PER_UNIT, words: Vec::new() }
    }

    /// From terms in ascending order.
    pub fn from_terms(terms: &[(i64, UBig)], width: usize) -> Self {
        let mut series = Self::new(width);
        if let (Some((low, _)), Some((high, _))) = (terms.first(), terms.last()) {
            series.cover(*low, *high);
            for (exponent, coefficient) in terms {
                let words = coefficient.as_words();
                series.words[exponent.abs_diff(*low) as usize * series.stride..][..words.len()]
                    .copy_from_slice(words);
            }
        }
        series
    }

    /// The constant 1.
    pub fn one() -> Self {
        Self::from_terms(&[(0, UBig::ONE)], 1)
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    pub fn bytes(&self) -> f64 {
        size_of_val(&self.words[..]) as f64 + 128.0
    }

    /// The terms that are not zero, in ascending order.
    pub fn terms(&self) -> impl Iterator<Item = (i64, UBig)> {
        let coefficients = self.words.chunks_exact(self.stride).map(significant).zip(0..);
        coefficients
            .filter(|(words, _)| !words.is_empty())
            .map(|(words, i)| (self.low + i, UBig::from_words(words)))
    }

    pub fn sum(&self) -> UBig {
        let mut sum = vec![0; self.stride + WORDS_PER_UNIT];
        self.words
            .chunks_exact(self.stride)
            .for_each(|words| add_product(&mut sum, significant(words), &[1]));
        UBig::from_words(&sum)
    }

    /// Adds `other`, times `factor`, with every exponent raised by `shift`. Returns the work done.
    pub fn add_scaled(&mut self, other: &Polynomial, shift: i64, factor: &UBig) -> Result<f64> {
        if other.words.is_empty() {
            return Ok(0.0);
        }
        let low = other.low.checked_add(shift).ok_or_else(overflow)?;
        self.cover(low, low.checked_add(other.len() as i64 - 1).ok_or_else(overflow)?);
        let targets = self.words[low.abs_diff(self.low) as usize * self.stride..]
            .chunks_exact_mut(self.stride);
        let (factor, mut products) = (factor.as_words(), 0);
        for (index, target) in targets.take(other.len()).enumerate() {
            let source = significant(&other.words[index * other.stride..][..other.stride]);
            products += units(source);
            if source.len() >= factor.len() {
                add_product(target, source, factor);
            } else {
                add_product(target, factor, source);
            }
        }
        let count = other.len() as u64;
        Ok(((products + 3 * count) * units(factor) + 6 * count) as f64)
    }

    /// The product with z + z^2 + ... + z^`len`, by a sliding window.
    pub fn slide(&self, len: usize) -> Self {
        let (stride, count) = (self.stride, self.len());
        let mut words = Vec::with_capacity((count + len) * stride);
        let mut window: Vec<Word> = vec![0; stride];
        for index in 0..if count == 0 || len == 0 { 0 } else { count + len - 1 } {
            if let Some(leaving) = index.checked_sub(len) {
                let mut borrow = false;
                for (sum, &word) in window.iter_mut().zip(&self.words[leaving * stride..]) {
                    (*sum, borrow) = sum.borrowing_sub(word, borrow);
                }
            }
            let mut carry = false;
            for (sum, &word) in
                window.iter_mut().zip(self.words.get(index * stride..).unwrap_or_default())
            {
                (*sum, carry) = sum.carrying_add(word, carry);
            }
            words.extend_from_slice(&window);
        }
        Self { low: self.low + 1, stride, words }
    }

    fn cover(&mut self, low: i64, high: i64) {
        if self.words.is_empty() {
            self.low = low;
        } else if low < self.low {
            self.words
                .splice(..0, std::iter::repeat_n(0, low.abs_diff(self.low) as usize * self.stride));
            self.low = low;
        }
        let needed = (high.abs_diff(self.low) as usize + 1) * self.stride;
        if needed > self.words.len() {
            self.words.resize(needed, 0);
        }
    }

    /// Drops the lowest units of each coefficient, which rounds it down, and then trims both ends.
    pub fn round_down(&self, dropped_units: usize) -> Self {
        let dropped = dropped_units * WORDS_PER_UNIT;
        let kept = || self.words.chunks_exact(self.stride).map(|words| &words[dropped..]);
        let is_zero = |words: &&[Word]| significant(words).is_empty();
        let leading = kept().take_while(is_zero).count();
        let len = (self.len() - leading).saturating_sub(kept().rev().take_while(is_zero).count());
        let words = kept().skip(leading).take(len).flatten().copied().collect();
        Self { low: self.low.saturating_add(leading as i64), stride: self.stride - dropped, words }
    }

    /// The product of two series of one width, found as the product of two huge integers.
    pub fn times(&self, other: &Polynomial) -> Self {
        let packed = UBig::from_words(&self.words);
        let product = if std::ptr::eq(self, other) {
            packed.sqr()
        } else {
            packed * UBig::from_words(&other.words)
        };
        let mut words = product.as_words().to_vec();
        words.resize(words.len().next_multiple_of(self.stride), 0);
        Self { low: self.low + other.low, stride: self.stride, words }
    }
}

#[inline]
fn significant(words: &[Word]) -> &[Word] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]
}

/// Adds `long * short` to `target`, which has room for the result.
#[inline]
pub(crate) fn add_product(target: &mut [Word], long: &[Word], short: &[Word]) {
    for (place, &digit) in short.iter().enumerate() {
        let (row, above) = target[place..].split_at_mut(long.len());
        let mut carry: Word = 0;
        for (index, &word) in long.iter().enumerate() {
            let sum = &mut row[index];
            let product = DoubleWord::from(word) * DoubleWord::from(digit) + DoubleWord::from(*sum);
            let product = product + DoubleWord::from(carry);
            (*sum, carry) = (product as Word, (product >> Word::BITS) as Word);
        }
        let mut above = above.iter_mut();
        while carry != 0 {
            let sum = above.next().expect("the width holds every coefficient");
            let overflowed;
            (*sum, overflowed) = sum.overflowing_add(carry);
            carry = overflowed.into();
        }
    }
}
