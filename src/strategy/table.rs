//! A map from a few numbers to one. Its rows lie side by side, with nothing allocated for each.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

pub(super) struct Table {
    /// The numbers in a key.
    width: usize,
    /// Each key, followed by its value.
    cells: Vec<i64>,
    rows: HashTable<u32>,
}

#[inline]
fn hash(key: impl Iterator<Item = i64>) -> u64 {
    let mut hasher = FxHasher::default();
    key.for_each(|number| hasher.write_i64(number));
    hasher.finish()
}

impl Table {
    pub fn new(width: usize) -> Self {
        Self { width, cells: Vec::new(), rows: HashTable::new() }
    }

    pub fn len(&self) -> u32 {
        self.rows.len() as u32
    }

    #[inline]
    pub fn find(&self, key: impl Iterator<Item = i64> + Clone) -> Option<i64> {
        let is_same = |row: &u32| key.clone().zip(self.key(*row)).all(|(a, b)| a == *b);
        self.rows.find(hash(key.clone()), is_same).map(|&row| self.value(row))
    }

    /// Adds a key that it does not have, and returns its row.
    pub fn insert(&mut self, key: impl Iterator<Item = i64> + Clone, value: i64) -> u32 {
        let (row, width) = (self.len(), self.width);
        self.cells.extend(key.clone());
        self.cells.push(value);
        let key_of = |row: u32| self.cells[row as usize * (width + 1)..][..width].iter().copied();
        self.rows.insert_unique(hash(key), row, |&row| hash(key_of(row)));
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
