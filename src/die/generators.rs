//! Random bits in bulk: SFC64 (Doty-Humphrey), several generators side by side.
//!
//! In AVX2 a step takes 9 instructions, where xoshiro256++ takes 14. Its counter guarantees a period of
//! at least 2^64 from any seed.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

/// Fixed, so that results do not depend on the vector width.
pub(crate) const GENERATORS: usize = 8;

/// The three state words and the counter of each generator.
pub(crate) type State = [[u64; GENERATORS]; 4];

/// A state while it is in registers.
pub(crate) struct Generators<S: Simd>([u64x8<S>; 4]);

impl<S: Simd> Generators<S> {
    #[inline(always)]
    pub fn load(simd: S, [a, b, c, d]: &State) -> Self {
        Self([
            u64x8::from_slice(simd, a),
            u64x8::from_slice(simd, b),
            u64x8::from_slice(simd, c),
            u64x8::from_slice(simd, d),
        ])
    }

    #[inline(always)]
    pub fn store(self, state: &mut State) {
        let Self([a, b, c, d]) = self;
        *state = [a.into(), b.into(), c.into(), d.into()];
    }

    /// One word from each generator.
    #[inline(always)]
    pub fn step(&mut self) -> u64x8<S> {
        let [a, b, c, counter] = self.0;
        let words = a + b + counter;
        self.0 = [b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + words, counter + 1];
        words
    }
}
