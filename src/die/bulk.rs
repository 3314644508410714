//! Many rolls at once, from eight generators that run side by side.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::lane::{Cpu, Lane};
use super::sampler::{Alias, FEW_FACES, Sampler, Shortcut, Steps, below};

/// Rolls come in whole blocks of this many.
pub(crate) const BLOCK: usize = 64;
/// Generators that run side by side. Fixed, so that results do not depend on the vector width.
const GENERATORS: usize = 8;
/// Tickets drawn at a time: few enough to stay in the first-level cache.
const STRETCH: usize = 1024;

/// An unsigned integer that is drawn uniformly by multiply-shift with rejection.
trait Ticket: Copy + Ord + Default + Into<u64> {
    const BYTES: usize;
    fn wrap(value: u64) -> Self;
    /// The high and low halves of a product.
    fn product(self, other: Self) -> (Self, Self);
    /// The products of the words of `bytes` with those of `scales`.
    fn products(bytes: &[u8], scales: &[u8]) -> impl Iterator<Item = (Self, Self)>;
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
            fn product(self, other: Self) -> (Self, Self) {
                (
                    ((self as $double * other as $double) >> Self::BITS) as Self,
                    self.wrapping_mul(other),
                )
            }
            #[inline(always)]
            fn products(bytes: &[u8], scales: &[u8]) -> impl Iterator<Item = (Self, Self)> {
                let pairs = bytes.as_chunks().0.iter().zip(scales.as_chunks().0);
                pairs.map(|(&word, &scale)| {
                    Self::from_le_bytes(word).product(Self::from_le_bytes(scale))
                })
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
    bytes: Box<Aligned<[u8; STRETCH * 4]>>,
    /// The bound of the draw, once for each ticket. From a plain number, the compiler would
    /// multiply in lanes of twice the width.
    scales: Box<Aligned<[u8; STRETCH * 4]>>,
}

/// Keeps vector loads and stores within cache lines.
#[repr(align(64))]
struct Aligned<T>(T);

impl Stream {
    pub fn new(cpu: Cpu, seed: u64) -> Self {
        let buffer = || Box::new(Aligned([0; STRETCH * 4]));
        let (state, single) = (Default::default(), Xoshiro256PlusPlus::seed_from_u64(0));
        let mut stream = Self { cpu, state, single, bytes: buffer(), scales: buffer() };
        stream.restart(seed, 0);
        stream
    }

    /// Moves to the start of a seed's stream with this index.
    pub fn restart(&mut self, seed: u64, index: u64) {
        // Streams take stretches of one SplitMix64 sequence that do not overlap.
        const SPLITMIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        const WORDS: u64 = 4 * (GENERATORS as u64 + 1);
        let start = SplitMix64::seed_from_u64(seed).next_u64();
        let skipped = index.wrapping_mul(WORDS).wrapping_mul(SPLITMIX_STEP);
        let mut seeder = SplitMix64::seed_from_u64(start.wrapping_add(skipped));
        self.state = std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64()));
        self.single = Xoshiro256PlusPlus::from_rng(&mut seeder);
    }

    /// Fills `faces`, a whole number of blocks, with rolls of a die whose faces fit `T`.
    /// The rolls do not depend on `T`.
    pub fn roll<T: Lane>(&mut self, sampler: &Sampler, faces: &mut [T]) {
        match sampler {
            &Sampler::Fair { first, len } if len < 256 && suits_16_bits(len * len) => {
                self.fair_pairs(first, len as u16, faces)
            }
            &Sampler::Fair { first, len } if suits_16_bits(len) => {
                self.fair::<u16, T>(first, len, faces)
            }
            &Sampler::Fair { first, len } if len < 1 << 28 => {
                self.fair::<u32, T>(first, len, faces)
            }
            Sampler::Loaded { shortcut: Some(Shortcut::Steps(steps)), .. }
                if suits_16_bits(steps.tickets.into()) =>
            {
                self.climb::<u16, T>(steps, faces);
            }
            Sampler::Loaded { shortcut: Some(Shortcut::Steps(steps)), .. } => {
                self.climb::<u32, T>(steps, faces)
            }
            Sampler::Loaded { shortcut: Some(Shortcut::Table(table)), .. } => {
                self.read_table(table, faces)
            }
            Sampler::Loaded { alias, .. }
                if alias.lengths.is_empty() && alias.tickets < 1 << 28 =>
            {
                self.look_up(alias, faces)
            }
            _ => faces.fill_with(|| T::wrap(sampler.sample(&mut self.single))),
        }
    }

    fn read_table<T: Lane>(&mut self, table: &[i64], faces: &mut [T]) {
        let mut tickets = Aligned([0u32; STRETCH]);
        for faces in faces.chunks_mut(STRETCH) {
            self.draw(table.len() as u64, &mut tickets.0[..faces.len()], |ticket: u32| ticket);
            faces
                .iter_mut()
                .zip(&tickets.0)
                .for_each(|(face, &ticket)| *face = T::wrap(table[ticket as usize]));
        }
    }

    fn look_up<T: Lane>(&mut self, alias: &Alias, faces: &mut [T]) {
        let (mut indices, mut tickets) = (Aligned([0u32; STRETCH]), Aligned([0u32; STRETCH]));
        for faces in faces.chunks_mut(STRETCH) {
            self.draw(alias.cells.len() as u64, &mut indices.0[..faces.len()], |index: u32| index);
            self.draw(alias.tickets, &mut tickets.0[..faces.len()], |ticket: u32| ticket);
            for (face, (&index, &ticket)) in faces.iter_mut().zip(indices.0.iter().zip(&tickets.0))
            {
                let cell = &alias.cells[index as usize];
                *face = T::wrap(cell.firsts[usize::from(u64::from(ticket) >= cell.split)]);
            }
        }
    }

    fn fair<K: Ticket, T: Lane>(&mut self, first: i64, len: u64, faces: &mut [T]) {
        let first = T::wrap(first);
        self.draw(len, faces, move |ticket: K| first.plus(T::wrap(ticket.into() as i64)));
    }

    /// Makes two rolls from each 16 bits, as the digits of one draw below `len` squared.
    fn fair_pairs<T: Lane>(&mut self, first: i64, len: u16, faces: &mut [T]) {
        let (first, rejection) = (T::wrap(first), (len * len).wrapping_neg() % (len * len));
        let face = move |digit: u16| first.plus(T::wrap(digit.into()));
        self.set_scales::<u16>(len.into(), faces.len() / 2);
        for faces in faces.chunks_mut(2 * STRETCH) {
            let (left, right) = faces.split_at_mut(faces.len() / 2);
            let bytes = &mut self.bytes.0[..2 * left.len()];
            dispatch!(self.cpu.0, simd => random_bytes(simd, &mut self.state, bytes));
            let (words, scales, rng) =
                (bytes.as_chunks().0, self.scales.0.as_chunks().0, &mut self.single);
            self.cpu.run(
                #[inline(always)]
                move || {
                    let mut least = rejection;
                    for ((left, right), (&word, &scale)) in
                        left.iter_mut().zip(&mut *right).zip(words.iter().zip(scales))
                    {
                        let (high, rest) =
                            u16::product(u16::from_le_bytes(word), u16::from_le_bytes(scale));
                        let (low, rest) = u16::product(rest, u16::from_le_bytes(scale));
                        (*left, *right, least) = (face(high), face(low), least.min(rest));
                    }
                    let rest = |word: &[u8; 2]| u16::from_le_bytes(*word).wrapping_mul(len * len);
                    let blocks =
                        words.as_chunks::<{ BLOCK / 2 }>().0.iter().zip((0..).step_by(BLOCK / 2));
                    for (words, start) in blocks.take(if least < rejection { STRETCH } else { 0 }) {
                        if words.iter().map(rest).fold(rejection, u16::min) < rejection {
                            for lane in (start..)
                                .zip(words)
                                .filter(|(_, word)| rest(word) < rejection)
                                .map(|(lane, _)| lane)
                            {
                                [left[lane], right[lane]] =
                                    [(); 2].map(|()| face(below(rng, len.into()) as u16));
                            }
                        }
                    }
                },
            );
        }
    }

    fn set_scales<K: Ticket>(&mut self, bound: u64, count: usize) {
        let pattern =
            (if K::BYTES == 2 { bound | bound << 16 } else { bound } as u32).to_le_bytes();
        let scales = &mut self.scales.0[..count.min(STRETCH) * K::BYTES];
        self.cpu.run(
            #[inline(always)]
            || scales.as_chunks_mut().0.fill(pattern),
        );
    }

    fn climb<K: Ticket, T: Lane>(&mut self, steps: &Steps, faces: &mut [T]) {
        match steps.rises.len() {
            0..=5 => self.climb_up_to::<K, T, 5>(steps, faces),
            6..=11 => self.climb_up_to::<K, T, 11>(steps, faces),
            _ => self.climb_up_to::<K, T, { FEW_FACES as usize - 1 }>(steps, faces),
        }
    }

    /// With a fixed number of steps, some of them level, the whole staircase stays in registers.
    fn climb_up_to<K: Ticket, T: Lane, const STEPS: usize>(
        &mut self,
        steps: &Steps,
        faces: &mut [T],
    ) {
        let mut rises = [(K::default(), T::ZERO); STEPS];
        for (rise, &(start, by)) in rises.iter_mut().zip(&steps.rises) {
            *rise = (K::wrap(start.into()), T::wrap(by));
        }
        let first = T::wrap(steps.first);
        self.draw(
            steps.tickets.into(),
            faces,
            #[inline(always)]
            move |ticket: K| {
                let mut face = first;
                for (start, by) in rises {
                    face = face.plus(by & T::mask(ticket >= start));
                }
                face
            },
        );
    }

    /// Fills `out` with what `convert` makes of uniform tickets below `bound`.
    #[inline(always)]
    fn draw<K: Ticket, T>(&mut self, bound: u64, out: &mut [T], convert: impl Fn(K) -> T + Copy) {
        let rejection = K::wrap((1 << (8 * K::BYTES)) % bound);
        self.set_scales::<K>(bound, out.len());
        let scales = &self.scales.0[..];
        for out in out.chunks_mut(STRETCH) {
            let bytes = &mut self.bytes.0[..out.len() * K::BYTES];
            dispatch!(self.cpu.0, simd => random_bytes(simd, &mut self.state, bytes));
            let (bytes, rng) = (&*bytes, &mut self.single);
            self.cpu.run(
                #[inline(always)]
                move || {
                    let mut least = rejection;
                    for (out, (ticket, rest)) in out.iter_mut().zip(K::products(bytes, scales)) {
                        *out = convert(ticket);
                        least = least.min(rest);
                    }
                    if least == rejection {
                        return;
                    }
                    for (out, bytes) in out.chunks_mut(BLOCK).zip(bytes.chunks(BLOCK * K::BYTES)) {
                        if K::products(bytes, scales)
                            .fold(rejection, |least, (_, rest)| least.min(rest))
                            < rejection
                        {
                            let rejected = out
                                .iter_mut()
                                .zip(K::products(bytes, scales))
                                .filter(|(_, (_, rest))| *rest < rejection);
                            rejected
                                .for_each(|(out, _)| *out = convert(K::wrap(below(rng, bound))));
                        }
                    }
                },
            );
        }
    }
}

/// Whether 16 random bits pick one of `bound` tickets with few enough redraws to be the fast way.
fn suits_16_bits(bound: u64) -> bool {
    bound < 1 << 16 && (1 << 16) % bound < 128
}

/// Steps xoshiro256++ (Blackman and Vigna, 2019) in every generator at once.
#[inline(always)]
fn random_bytes<S: Simd>(simd: S, state: &mut [[u64; GENERATORS]; 4], bytes: &mut [u8]) {
    let mut words = [u64x8::splat(simd, 0); 4];
    for (words, state) in words.iter_mut().zip(&*state) {
        *words = u64x8::from_slice(simd, state);
    }
    let [mut a, mut b, mut c, mut d] = words;
    for bytes in bytes.as_chunks_mut::<64>().0 {
        let sum = a + d;
        let word = ((sum << 23) | (sum >> 41)) + a;
        let word = if cfg!(target_endian = "big") { simd.swap_bytes_u64x8(word) } else { word };
        word.to_bytes().store_slice(bytes);
        let shifted = b << 17;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = (d << 45) | (d >> 19);
    }
    for (words, state) in [a, b, c, d].into_iter().zip(state) {
        words.store_slice(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_is_xoshiro256plusplus() {
        let mut state = Stream::new(Cpu::detect(), 7).state;
        let seeds: [[u8; 32]; GENERATORS] = std::array::from_fn(|lane| {
            std::array::from_fn(|i| state[i / 8][lane].to_le_bytes()[i % 8])
        });
        let mut references = seeds.map(Xoshiro256PlusPlus::from_seed);
        let mut bytes = [0; 640];
        dispatch!(Cpu::detect().0, simd => random_bytes(simd, &mut state, &mut bytes));
        for (i, word) in bytes.as_chunks().0.iter().enumerate() {
            assert_eq!(u64::from_le_bytes(*word), references[i % GENERATORS].next_u64());
        }
    }
}
