//! Lists the lanes of a mask, without a branch for each.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u16x8};

use crate::die::bulk::BLOCK;
use crate::die::lane::{Cpu, Lane};

/// For each byte, the places of its bits that are set, and then zeros.
static PLACES: [[u16; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bits, mut found) = (byte, 0);
        while bits != 0 {
            places[byte][found] = bits.trailing_zeros() as u16;
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        byte += 1;
    }
    places
};

/// The indices of the `count` lanes of `mask` that are set.
pub(super) fn indices_of_set<T: Lane>(cpu: Cpu, mask: &[T], count: usize) -> Vec<u16> {
    // Eight indices are written at a time, and those that are not needed are overwritten.
    let mut indices = vec![0; count + 8];
    let room = &mut indices[..];
    dispatch!(cpu.0, simd => {
        let (room, mut found, mut first) = (room, 0, u16x8::splat(simd, 0));
        for block in mask.as_chunks::<BLOCK>().0 {
            let mut bytes = [0; BLOCK];
            for lane in 0..BLOCK {
                bytes[lane] = block[lane].into() as u8;
            }
            let bits = u8x64::from_slice(simd, &bytes).simd_eq(u8::MAX).to_bitmask();
            for byte in bits.to_le_bytes() {
                let places = u16x8::from_slice(simd, &PLACES[usize::from(byte)]) + first;
                places.store_slice(&mut room[found..][..8]);
                found += byte.count_ones() as usize;
                first += 8;
            }
        }
    });
    indices.truncate(count);
    indices
}
