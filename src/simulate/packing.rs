//! Moves the lanes of a mask together, and back to their places.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i8x16, i16x8, i64x4};

use crate::die::lane::Cpu;

/// Whole vectors are read and written, so `packed` must be as long as `mask`.
pub(super) trait Pack: Sized {
    /// Copies the lanes of `mask` to the start of `packed`, and leaves rubbish after them.
    fn pack(cpu: Cpu, mask: &[Self], spread: &[Self], packed: &mut [Self]);
    /// Copies the start of `packed` to the lanes of `mask`.
    fn unpack(cpu: Cpu, mask: &[Self], spread: &mut [Self], packed: &[Self]);
}

macro_rules! pack {
    ($int:ty, $vector:ident, $lanes:literal) => {
        impl Pack for $int {
            fn pack(cpu: Cpu, mask: &[Self], spread: &[Self], packed: &mut [Self]) {
                dispatch!(cpu.0, simd => {
                    let (masks, spread) = (mask.as_chunks::<$lanes>().0, spread.as_chunks::<$lanes>().0);
                    let (packed, mut done) = (packed, 0);
                    for (mask, values) in masks.iter().zip(spread) {
                        let mask = $vector::from_slice(simd, mask).simd_lt(0);
                        let together = $vector::from_slice(simd, values).compress(mask);
                        together.store_slice(&mut packed[done..][..$lanes]);
                        done += mask.to_bitmask().count_ones() as usize;
                    }
                })
            }

            fn unpack(cpu: Cpu, mask: &[Self], spread: &mut [Self], packed: &[Self]) {
                dispatch!(cpu.0, simd => {
                    let (masks, spread) = (mask.as_chunks::<$lanes>().0, spread.as_chunks_mut::<$lanes>().0);
                    let (packed, mut done) = (packed, 0);
                    for (mask, values) in masks.iter().zip(spread) {
                        let mask = $vector::from_slice(simd, mask).simd_lt(0);
                        let together = $vector::from_slice(simd, &packed[done..][..$lanes]);
                        together.expand_merge(mask, $vector::from_slice(simd, values)).store_slice(values);
                        done += mask.to_bitmask().count_ones() as usize;
                    }
                })
            }
        }
    };
}
pack!(i8, i8x16, 16);
pack!(i16, i16x8, 8);
pack!(i64, i64x4, 4);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::die::lane::Lane;

    fn agrees_with_a_plain_loop<T: Lane + Pack>() {
        let column =
            |of_lane: fn(i64) -> i64| -> Vec<T> { (0..256).map(of_lane).map(T::wrap).collect() };
        let (values, others) = (column(|lane| lane), column(|lane| 100 - lane));
        for mask in [column(|_| 0), column(|_| -1), column(|lane| -(lane * lane % 7 % 2))] {
            let chosen: Vec<usize> = (0..256).filter(|&lane| mask[lane] != T::ZERO).collect();
            let (mut packed, mut spread) = (others.clone(), others.clone());
            T::pack(Cpu::detect(), &mask, &values, &mut packed);
            T::unpack(Cpu::detect(), &mask, &mut spread, &packed);
            let mut expected = others.clone();
            for (place, &lane) in chosen.iter().enumerate() {
                assert_eq!(packed[place], values[lane]);
                expected[lane] = values[lane];
            }
            assert_eq!(spread, expected);
        }
    }

    #[test]
    fn lanes_move_together_and_back_in_every_width() {
        agrees_with_a_plain_loop::<i8>();
        agrees_with_a_plain_loop::<i16>();
        agrees_with_a_plain_loop::<i64>();
    }
}
