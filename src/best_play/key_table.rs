//! A map from a few numbers to one. Its rows lie side by side, with nothing allocated for each.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// Keys that differ only in so many low bits of one number are neighbours in memory.
const NEAR_BITS: u32 = 3;

pub(super) struct KeyTable {
    /// The numbers in a key.
    pub width: usize,
    /// The place of the number that changes most from one lookup to the next.
    pub restless: usize,
    len: u32,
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
        Self { width, restless, len: 0, cells: Vec::new(), rows: HashTable::new() }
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
        self.len
    }

    #[inline]
    pub fn find(&self, key: impl Iterator<Item = i64> + Clone) -> Option<i64> {
        let hash = self.hash(key.clone());
        let is_same = |&(row, own): &(u32, u32)| {
            let known = self.key(row);
            own == hash && key.clone().enumerate().all(|(place, number)| number == known[place])
        };
        self.rows.find(widened(hash), is_same).map(|&(row, _)| self.value(row))
    }

    /// Adds a key that it does not have, and returns its row.
    #[inline]
    pub fn insert(&mut self, key: impl Iterator<Item = i64> + Clone, value: i64) -> u32 {
        let (hash, row) = (self.hash(key.clone()), self.push(key, value));
        self.rows.insert_unique(widened(hash), (row, hash), |&(_, hash)| widened(hash));
        row
    }

    /// The same, for a key that it need not find.
    #[inline]
    pub fn push(&mut self, key: impl Iterator<Item = i64>, value: i64) -> u32 {
        key.for_each(|number| self.cells.push(number));
        self.cells.push(value);
        self.len += 1;
        self.len - 1
    }

    /// It keeps its rows, but no longer finds them.
    pub fn drop_index(&mut self) {
        self.rows = HashTable::new();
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
        self.len = 0;
    }
}
