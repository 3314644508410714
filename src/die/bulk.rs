//! Many rolls at once.
//!
//! The loops here are plain Rust over fixed-size blocks. [`Cpu::run`] compiles each of them once
//! for every instruction set and picks one at run time, so all sets give identical results.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{Level, dispatch};
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::sampler::{Sampler, Steps, below};

/// Rolls come in whole blocks of this many.
pub(crate) const BLOCK: usize = 64;
/// Generators that run side by side. Fixed, so that results do not depend on the vector width.
const GENERATORS: usize = 8;
/// Tickets drawn at a time: few enough to stay in the first-level cache.
const STRETCH: usize = 1024;

/// The instruction set in use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(pub Level);

impl Cpu {
    pub fn detect() -> Self {
        Self(Level::new())
    }

    /// Runs `kernel`, an `#[inline(always)]` closure, with this CPU's instructions enabled.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        dispatch!(self.0, _ => kernel())
    }
}

/// An integer type that fills a SIMD lane.
pub(crate) trait Lane:
    Copy + Ord + Debug + Into<i64> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    const MIN: Self;
    const MAX: Self;
    const BITS: u32;
    /// The low bits of `value`.
    fn wrap(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;

    /// All ones if `condition` holds, else zero.
    #[inline(always)]
    fn mask(condition: bool) -> Self {
        if condition { !Self::ZERO } else { Self::ZERO }
    }

    #[inline(always)]
    fn fit(value: i64) -> Option<Self> {
        Some(Self::wrap(value)).filter(|&narrow| narrow.into() == value)
    }
}

macro_rules! lane {
    ($($int:ty),*) => {$(
        impl Lane for $int {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MIN: Self = <$int>::MIN;
            const MAX: Self = <$int>::MAX;
            const BITS: u32 = <$int>::BITS;
            #[inline(always)]
            fn wrap(value: i64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}
lane!(i16, i32, i64);

/// An unsigned integer that is drawn uniformly by multiply-shift with rejection.
trait Ticket: Copy + Ord + Default + Into<u64> {
    const BYTES: usize;
    fn wrap(value: u64) -> Self;
    fn read(bytes: &[u8]) -> Self;
    fn high_product(self, other: Self) -> Self;
    fn low_product(self, other: Self) -> Self;
}

macro_rules! ticket {
    ($int:ty, $double:ty) => {
        impl Ticket for $int {
            const BYTES: usize = size_of::<$int>();
            #[inline(always)]
            fn wrap(value: u64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(std::array::from_fn(|i| bytes[i]))
            }
            #[inline(always)]
            fn high_product(self, other: Self) -> Self {
                ((self as $double * other as $double) >> Self::BITS) as Self
            }
            #[inline(always)]
            fn low_product(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    };
}
ticket!(u16, u32);
ticket!(u32, u64);

/// One of the independent streams of randomness that a seed gives.
pub(crate) struct Stream {
    cpu: Cpu,
    /// The four state words of each xoshiro256++ generator.
    state: [[u64; GENERATORS]; 4],
    /// For redraws, and for everything that is rolled one die at a time.
    pub single: Xoshiro256PlusPlus,
}

/// Keeps vector loads and stores within cache lines.
#[repr(align(64))]
struct Aligned<T>(T);

impl Stream {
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

    /// Fills `faces`, a whole number of blocks, with rolls of a die whose faces fit `T`.
    /// The rolls do not depend on `T`.
    pub fn roll<T: Lane>(&mut self, sampler: &Sampler, faces: &mut [T]) {
        match sampler {
            &Sampler::Fair { first, len } if suits_16_bits(len) => self.fair::<u16, T>(first, len, faces),
            &Sampler::Fair { first, len } if len < 1 << 28 => self.fair::<u32, T>(first, len, faces),
            Sampler::Loaded { steps: Some(steps), .. } if suits_16_bits(steps.tickets.into()) => {
                self.climb::<u16, T>(steps, faces);
            }
            Sampler::Loaded { steps: Some(steps), .. } => self.climb::<u32, T>(steps, faces),
            Sampler::Loaded { alias, .. } => {
                // A local copy of the generator stays in registers.
                let mut rng = self.single.clone();
                faces.iter_mut().for_each(|face| *face = T::wrap(alias.sample(&mut rng)));
                self.single = rng;
            }
            Sampler::Fair { .. } => faces.fill_with(|| T::wrap(sampler.sample(&mut self.single))),
        }
    }

    fn fair<K: Ticket, T: Lane>(&mut self, first: i64, len: u64, faces: &mut [T]) {
        let first = T::wrap(first);
        self.draw(
            len,
            faces,
            #[inline(always)]
            |tickets: &[K], faces| {
                for (face, &ticket) in faces.iter_mut().zip(tickets) {
                    *face = first.plus(T::wrap(ticket.into() as i64));
                }
            },
        );
    }

    fn climb<K: Ticket, T: Lane>(&mut self, steps: &Steps, faces: &mut [T]) {
        self.draw(
            steps.tickets.into(),
            faces,
            #[inline(always)]
            |tickets: &[K], faces| {
                faces.fill(T::wrap(steps.first));
                for &(start, rise) in &steps.rises {
                    let (start, rise) = (K::wrap(start.into()), T::wrap(rise));
                    for (face, &ticket) in faces.iter_mut().zip(tickets) {
                        *face = face.plus(rise & T::mask(ticket >= start));
                    }
                }
            },
        );
    }

    /// Draws a uniform ticket below `bound` for each face, and has `convert` turn them into faces.
    #[inline(always)]
    fn draw<K: Ticket, T>(&mut self, bound: u64, faces: &mut [T], convert: impl Fn(&[K], &mut [T])) {
        let (scale, rejection) = (K::wrap(bound), K::wrap((1 << (8 * K::BYTES)) % bound));
        let mut bytes = Aligned([0u8; STRETCH * 4]);
        let mut tickets = Aligned([K::default(); STRETCH]);
        self.cpu.run(
            #[inline(always)]
            || {
                for faces in faces.chunks_mut(STRETCH) {
                    let bytes = &mut bytes.0[..faces.len() * K::BYTES];
                    let tickets = &mut tickets.0[..faces.len()];
                    random_bytes(&mut self.state, bytes);
                    let blocks = tickets.chunks_exact_mut(BLOCK).zip(bytes.chunks_exact(BLOCK * K::BYTES));
                    for (tickets, bytes) in blocks {
                        let mut rejected = false;
                        for (ticket, word) in tickets.iter_mut().zip(bytes.chunks_exact(K::BYTES)) {
                            *ticket = K::read(word).high_product(scale);
                            rejected |= K::read(word).low_product(scale) < rejection;
                        }
                        if rejected {
                            redraw(&mut self.single, tickets, bytes, scale, rejection);
                        }
                    }
                    convert(tickets, faces);
                }
            },
        );
    }
}

/// Whether 16 random bits pick one of `bound` tickets with few enough redraws to be the fast way.
fn suits_16_bits(bound: u64) -> bool {
    bound < 1 << 16 && (1 << 16) % bound < 128
}

#[cold]
fn redraw<K: Ticket>(rng: &mut impl Rng, tickets: &mut [K], bytes: &[u8], scale: K, rejection: K) {
    for (ticket, word) in tickets.iter_mut().zip(bytes.chunks_exact(K::BYTES)) {
        if K::read(word).low_product(scale) < rejection {
            *ticket = K::wrap(below(rng, scale.into()));
        }
    }
}

/// Steps xoshiro256++ (Blackman and Vigna, 2019) in every generator at once.
#[inline(always)]
fn random_bytes(state: &mut [[u64; GENERATORS]; 4], bytes: &mut [u8]) {
    let [mut a, mut b, mut c, mut d] = *state;
    for words in bytes.as_chunks_mut::<8>().0.as_chunks_mut::<GENERATORS>().0 {
        for i in 0..GENERATORS {
            words[i] = a[i].wrapping_add(d[i]).rotate_left(23).wrapping_add(a[i]).to_le_bytes();
            let shifted = b[i] << 17;
            c[i] ^= a[i];
            d[i] ^= b[i];
            b[i] ^= c[i];
            a[i] ^= d[i];
            c[i] ^= shifted;
            d[i] = d[i].rotate_left(45);
        }
    }
    *state = [a, b, c, d];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_is_xoshiro256plusplus() {
        let mut state = Stream::new(Cpu::detect(), 7, 0).state;
        let seeds: [[u8; 32]; GENERATORS] =
            std::array::from_fn(|lane| std::array::from_fn(|i| state[i / 8][lane].to_le_bytes()[i % 8]));
        let mut references = seeds.map(Xoshiro256PlusPlus::from_seed);
        let mut bytes = [0; 640];
        random_bytes(&mut state, &mut bytes);
        for (i, word) in bytes.as_chunks().0.iter().enumerate() {
            assert_eq!(u64::from_le_bytes(*word), references[i % GENERATORS].next_u64());
        }
    }
}
