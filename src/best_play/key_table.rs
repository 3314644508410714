//! A map from a few numbers to one. Its rows lie side by side, with nothing allocated for each.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// Keys that differ only in so many low bits of one number are neighbours in memory.
const NEAR_BITS: u32 = 3;

pub(super) struct KeyTable {
    /// The numbers in a key.
    width: usize,
    /// The place of the number that changes most from one lookup to the next.
    restless: usize,
    /// Each key, followed by its value.
    cells: Vec<i64>,
    /// Each row with its key's hash, so that growing need not read the keys.
    rows: HashTable<(u32, u32)>,
}

/// The table goes by the low bits of a hash, and tells neighbours apart by the high ones.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) | u64::from(hash.wrapping_mul(0x9e37_79b9)) << 32
}

impl KeyTable {
    pub fn new(width: usize) -> Self {
        Self::with_restless(width, width)
    }

    pub fn with_restless(width: usize, restless: usize) -> Self {
        Self { width, restless, cells: Vec::new(), rows: HashTable::new() }
    }

    #[inline]
    fn hash(&self, key: impl Iterator<Item = i64>) -> u32 {
        let (mut hasher, mut offset) = (FxHasher::default(), 0);
        for (place, mut number) in key.enumerate() {
            if place == self.restless {
                (offset, number) = (number as u32 % (1 << NEAR_BITS), number >> NEAR_BITS);
            }
            hasher.write_i64(number);
        }
        hasher.finish() as u32 ^ offset
    }

    pub fn len(&self) -> u32 {
        self.rows.len() as u32
    }

    #[inline]
    pub fn find(&self, key: impl Iterator<Item = i64> + Clone) -> Option<i64> {
        let hash = self.hash(key.clone());
        let is_same = |&(row, _): &(u32, u32)| key.clone().zip(self.key(row)).all(|(a, b)| a == *b);
        self.rows.find(widened(hash), is_same).map(|&(row, _)| self.value(row))
    }

    /// Adds a key that it does not have, and returns its row.
    #[inline]
    pub fn insert(&mut self, key: impl Iterator<Item = i64> + Clone, value: i64) -> u32 {
        let (row, hash) = (self.len(), self.hash(key.clone()));
        self.cells.extend(key);
        self.cells.push(value);
        self.rows.insert_unique(widened(hash), (row, hash), |&(_, hash)| widened(hash));
        row
    }

    #[inline]
    pub fn key(&self, row: u32) -> &[i64] {
        &self.cells[row as usize * (self.width + 1)..][..self.width]
    }

    #[inline]
    pub fn value(&self, row: u32) -> i64 {
        self.cells[row as usize * (self.width + 1) + self.width]
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.rows.clear();
    }
}
