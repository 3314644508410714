//! Random words from which tickets are drawn without bias.
//!
//! A word times a bound has a ticket in its high half (Lemire, 2019), and its low half is a word for the
//! next ticket (Brackett-Rozinsky and Lemire, 2025). A few words would favour some tickets, and are
//! replaced before any is drawn.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x32, u32x16};
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::generators::{GENERATORS, Generators, State};
use super::lane::Cpu;

/// Words that are made at a time: few enough to stay in the first-level cache.
pub(super) const STRETCH: usize = 1024;
pub(super) const MOST_TICKETS: usize = 4;
/// Of all 16-bit words, fewer than this may need replacing. With more, fewer tickets are faster.
const MOST_REPLACED: u32 = 128;

pub(super) trait Word: Copy + PartialEq + Default {
    fn wrap(value: u64) -> Self;
    fn low_product(self, other: Self) -> Self;
    fn high_product(self, other: Self) -> Self;
    /// Fills `words`, a whole number of pairs of vectors, so that each picks one of `cases` without bias.
    fn fill(words: &mut [Self], cases: u64, source: &mut Source);
}

/// Where words come from.
pub(crate) struct Source {
    pub(super) cpu: Cpu,
    pub(super) state: State,
    /// For replacements, and for everything that is rolled one die at a time.
    pub single: Xoshiro256PlusPlus,
}

impl Source {
    /// The start of a seed's stream with this index.
    pub fn new(cpu: Cpu, seed: u64, index: u64) -> Self {
        // Streams take stretches of one SplitMix64 sequence that do not overlap.
        const SPLITMIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        const WORDS: u64 = 4 * (GENERATORS as u64 + 1);
        let start = SplitMix64::seed_from_u64(seed).next_u64();
        let skipped = index.wrapping_mul(WORDS).wrapping_mul(SPLITMIX_STEP);
        let mut seeder = SplitMix64::seed_from_u64(start.wrapping_add(skipped));
        let state = std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64()));
        Self { cpu, state, single: Xoshiro256PlusPlus::from_rng(&mut seeder) }
    }
}

macro_rules! word {
    ($int:ty, $double:ty, $vector:ident, $lanes:literal) => {
        impl Word for $int {
            #[inline(always)]
            fn wrap(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn low_product(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn high_product(self, other: Self) -> Self {
                ((self as $double * other as $double) >> Self::BITS) as Self
            }

            fn fill(words: &mut [Self], cases: u64, source: &mut Source) {
                let (least, cases) = (((1 << Self::BITS) % cases) as Self, cases as Self);
                dispatch!(source.cpu.0, simd => {
                    let mut generators = Generators::load(simd, &source.state);
                    let (all_least, all_cases) = ($vector::splat(simd, least), $vector::splat(simd, cases));
                    // Biased words are rare, so two vectors share one test.
                    for pair in words.as_chunks_mut::<$lanes>().0.as_chunks_mut::<2>().0 {
                        let mut lowest = $vector::splat(simd, Self::MAX);
                        for words in pair.iter_mut() {
                            let vector: $vector<_> = if cfg!(target_endian = "big") {
                                generators.step().swap_bytes().bitcast::<$vector<_>>().swap_bytes()
                            } else {
                                generators.step().bitcast()
                            };
                            vector.store_slice(words);
                            lowest = lowest.min(vector * all_cases);
                        }
                        if lowest.simd_ge(all_least).all_true() {
                            continue;
                        }
                        let mut biased = 0;
                        for (half, words) in pair.iter().enumerate() {
                            let is_biased = ($vector::from_slice(simd, words) * all_cases).simd_lt(all_least);
                            biased |= is_biased.to_bitmask() << (half * $lanes);
                        }
                        while biased != 0 {
                            let word = source.single.next_u64() as Self;
                            if word.wrapping_mul(cases) >= least {
                                let place = biased.trailing_zeros() as usize;
                                pair[place / $lanes][place % $lanes] = word;
                                biased &= biased - 1;
                            }
                        }
                    }
                    generators.store(&mut source.state);
                })
            }
        }
    };
}
word!(u16, u32, u16x32, 32);
word!(u32, u64, u32x16, 16);

/// How many tickets below `bound` a 16-bit word gives.
pub(super) fn tickets_in_short_word(bound: u8) -> usize {
    let suits = |&tickets: &usize| {
        let cases = u32::from(bound).pow(tickets as u32);
        (1 << 16) % cases < MOST_REPLACED
    };
    (2..=MOST_TICKETS).rev().find(suits).unwrap_or(1)
}

/// A stretch of words, aligned so that vectors stay within cache lines.
#[repr(C, align(64))]
pub(super) struct Words<W> {
    pub words: [W; STRETCH],
    /// The bound, once for each word. From a plain number, the compiler would multiply in lanes of
    /// twice the width.
    pub bounds: [W; STRETCH],
}

impl<W: Word> Words<W> {
    pub fn new() -> Box<Self> {
        Box::new(Self { words: [W::default(); STRETCH], bounds: [W::default(); STRETCH] })
    }

    /// Makes the first `count` words anew, each for so many tickets below `bound`.
    pub fn refill(&mut self, count: usize, bound: u64, tickets: usize, source: &mut Source) {
        if self.bounds[0] != W::wrap(bound) {
            source.cpu.run(
                #[inline(always)]
                || self.bounds.fill(W::wrap(bound)),
            );
        }
        W::fill(&mut self.words[..count], bound.pow(tickets as u32), source);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected words are those of NumPy's `SFC64` from the same state.
    #[test]
    fn each_lane_is_sfc64() {
        let expected =
            [(0, 4), (2, 0x1b00_0042), (19, 0xcd52_7698_dd82_1546), (999, 0xb4f7_75bd_a8a5_cc02)];
        for lane in 0..GENERATORS {
            let mut source = Source::new(Cpu::detect(), 7, 0);
            for (state, word) in source.state.iter_mut().zip([1, 2, 3, 1]) {
                state[lane] = word;
            }
            let mut halves = [0; 2 * GENERATORS * 1000];
            u32::fill(&mut halves, 1, &mut source);
            for (step, word) in expected {
                let [low, high] = halves.as_chunks().0[step * GENERATORS + lane];
                assert_eq!(u64::from(high) << 32 | u64::from(low), word);
            }
        }
    }

    /// A bias of one word in 65,536 would hide from any test of frequencies.
    #[test]
    fn the_words_that_are_kept_give_every_case_equally_often() {
        let mut source = Source::new(Cpu::detect(), 7, 0);
        for bound in [3, 6, 10, 20, 100] {
            let (mut words, tickets) = (vec![0; 1 << 21], tickets_in_short_word(bound));
            let cases = usize::from(bound).pow(tickets as u32);
            u16::fill(&mut words, cases as u64, &mut source);
            let mut is_kept = vec![false; 1 << 16];
            words.iter().for_each(|&word| is_kept[usize::from(word)] = true);
            let mut counts = vec![0; cases];
            for mut word in (0..=u16::MAX).filter(|&word| is_kept[usize::from(word)]) {
                let mut case = 0;
                for _ in 0..tickets {
                    case = case * usize::from(bound) + usize::from(word.high_product(bound.into()));
                    word = word.low_product(bound.into());
                }
                counts[case] += 1;
            }
            assert!(counts.iter().all(|&count| count == (1 << 16) / cases), "{bound}");
        }
    }
}
