//! The ground that SIMD code stands on.
//!
//! Most loops are plain Rust over slices. [`Cpu::run`] compiles each of them once for every
//! instruction set and picks one at run time, so all sets give identical results.
//!
//! A release has no link-time optimisation. A bounds check or a call that is left in such a loop can
//! make it many times slower, so run the benchmark after changing one.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{Level, Simd, dispatch};

/// The instruction set in use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(pub Level);

impl Cpu {
    pub fn detect() -> Self {
        // By way of the macro, so that the crate's `--cfg` flags can turn a set off.
        Self(dispatch!(Level::new(), simd => simd.level()))
    }

    /// Runs `kernel`, an `#[inline(always)]` closure, with this CPU's instructions enabled.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        // Other targets have one set, which all their code uses. SSE4 gains too little on SSE2 to be
        // worth compiling every kernel once more.
        #[cfg(target_arch = "x86_64")]
        match (self.0.as_avx512(), self.0.as_avx2()) {
            (Some(simd), _) => return simd.vectorize(kernel),
            (_, Some(simd)) => return simd.vectorize(kernel),
            _ => {}
        }
        kernel()
    }
}

/// An integer type that fills a SIMD lane.
pub(crate) trait Lane:
    Copy
    + Ord
    + Debug
    + Into<i64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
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
lane!(i8, i16, i64);
