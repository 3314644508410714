//! Counts small numbers with SIMD.
//!
//! A lookup turns a byte into 0x01 if it is one value, and into 0x10 if it is the next. Adding those up
//! counts two values at once, in the two halves of a byte.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16};

use crate::die::bulk::BLOCK;
use crate::die::lane::Cpu;

/// The pairs of values that one pass counts: as many as stay in registers.
const MOST_PAIRS: usize = 6;
/// The place of a lookup that counts as nothing.
const NO_VALUE: u8 = 15;
/// Once fewer than one byte in so many is left, as in the tail of a game's length, passes do not pay.
const RARE: u64 = 512;
const MOST_IN_HALF_BYTE: usize = 15;
const MOST_IN_BYTE: usize = 255;

/// Adds to each place of `table` the number of bytes that equal its index. `bytes` are whole blocks,
/// and `table` has at most 240 places.
pub(super) fn count_bytes(cpu: Cpu, bytes: &[u8], table: &mut [u64]) {
    dispatch!(cpu.0, simd => {
        let mut left = bytes.len() as u64;
        for first in (0..table.len()).step_by(2 * MOST_PAIRS) {
            if left * RARE < bytes.len() as u64 {
                return count_rare(bytes, first as u8, table);
            }
            let end = table.len().min(first + 2 * MOST_PAIRS);
            let (totals, first) = (&mut table[first..end], first as u8);
            left -= match totals.len().div_ceil(2) {
                ..=2 => count_from::<_, 2>(simd, bytes, first, totals),
                3..=4 => count_from::<_, 4>(simd, bytes, first, totals),
                _ => count_from::<_, MOST_PAIRS>(simd, bytes, first, totals),
            };
        }
    });
}

/// Counts the bytes from `first` up one by one, in the few blocks that have any.
#[inline(always)]
fn count_rare(bytes: &[u8], first: u8, table: &mut [u64]) {
    for block in bytes.as_chunks::<BLOCK>().0 {
        if block.iter().fold(false, |found, &byte| found | (byte >= first)) {
            for &byte in block.iter().filter(|&&byte| byte >= first) {
                if let Some(count) = table.get_mut(usize::from(byte)) {
                    *count += 1;
                }
            }
        }
    }
}

/// Counts the values from `first` up into `totals`, and returns how many it found.
#[inline(always)]
fn count_from<S: Simd, const PAIRS: usize>(
    simd: S,
    bytes: &[u8],
    first: u8,
    totals: &mut [u64],
) -> u64 {
    let mut found = 0;
    let (zero, width) = (S::u8s::splat(simd, 0), S::u8s::LEN);
    let mut lookups = [zero; PAIRS];
    for (pair, lookup) in lookups.iter_mut().enumerate() {
        let places = (0x1001u128 << (16 * pair)).to_le_bytes();
        *lookup = S::u8s::block_splat(u8x16::from_slice(simd, &places));
    }
    for bytes in bytes.chunks(MOST_IN_BYTE * width) {
        let mut counts = [[zero; 2]; PAIRS];
        // A loop of a known length is unrolled.
        let groups = bytes.chunks_exact(MOST_IN_HALF_BYTE * width);
        add_group(simd, groups.remainder(), first, &lookups, &mut counts);
        for group in groups {
            add_group(simd, group, first, &lookups, &mut counts);
        }
        for (total, count) in totals.iter_mut().zip(counts.as_flattened()) {
            let count: u16 = count.as_slice().iter().map(|&count| u16::from(count)).sum();
            *total += u64::from(count);
            found += u64::from(count);
        }
    }
    found
}

/// Counts a group of vectors that is too short to overflow half a byte.
#[inline(always)]
fn add_group<S: Simd, const PAIRS: usize>(
    simd: S,
    group: &[u8],
    first: u8,
    lookups: &[S::u8s; PAIRS],
    counts: &mut [[S::u8s; 2]; PAIRS],
) {
    let mut halves = [S::u8s::splat(simd, 0); PAIRS];
    for bytes in group.chunks_exact(S::u8s::LEN) {
        let places = (S::u8s::from_slice(simd, bytes) - first).min(NO_VALUE);
        for pair in 0..PAIRS {
            halves[pair] += lookups[pair].swizzle_dyn_within_blocks(places);
        }
    }
    for pair in 0..PAIRS {
        counts[pair][0] += halves[pair] & 0x0f;
        counts[pair][1] += halves[pair] >> 4;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_agree_with_a_plain_loop_even_if_all_bytes_are_equal() {
        let varied: Vec<u8> = (0..64_000u32).map(|i| (i * i % 101) as u8).collect();
        let with_tail = [vec![2; 63_900], (0..100).collect()].concat();
        for bytes in [varied, with_tail, vec![13; 64_000]] {
            let mut table = [0; 95];
            count_bytes(Cpu::detect(), &bytes, &mut table);
            for (value, count) in (0u8..).zip(table) {
                assert_eq!(count, bytes.iter().filter(|&&byte| byte == value).count() as u64);
            }
        }
    }
}
