//! Random bits in bulk: xoshiro256++ (Blackman and Vigna, 2019), several generators side by side.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

/// Fixed, so that results do not depend on the vector width.
pub(crate) const GENERATORS: usize = 8;

/// The four state words of each generator.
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
        for (words, state) in self.0.into_iter().zip(state) {
            words.store_slice(state);
        }
    }

    /// One word from each generator.
    #[inline(always)]
    pub fn step(&mut self) -> u64x8<S> {
        let [mut a, mut b, mut c, mut d] = self.0;
        let sum = a + d;
        let words = ((sum << 23) | (sum >> 41)) + a;
        let shifted = b << 17;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        self.0 = [a, b, c, (d << 45) | (d >> 19)];
        words
    }
}
