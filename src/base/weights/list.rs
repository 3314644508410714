//! Lists of weighted things.

use std::hash::{BuildHasher, Hash};

use dashu_int::UBig;
use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;

use crate::base::fault::Result;
use crate::base::meter::Meter;

const FIRST_MERGE: usize = 1 << 14;

/// Values in ascending order, each with a positive weight.
pub(crate) type Weights = Vec<(i64, UBig)>;
pub(crate) type Slice<'a> = &'a [(i64, UBig)];

pub(crate) fn mass<K>(weights: &[(K, UBig)]) -> UBig {
    weights.iter().map(|(_, weight)| weight).sum()
}

/// Sorts weighted things, and adds up the weights of equal ones.
pub(crate) fn merge<K: Ord>(list: &mut Vec<(K, UBig)>) {
    list.sort_by(|a, b| a.0.cmp(&b.0));
    list.dedup_by(|later, first| {
        let equal = later.0 == first.0;
        if equal {
            first.1 += std::mem::take(&mut later.1);
        }
        equal
    });
}

/// A list that merges equal things as it grows, so that its memory follows the distinct ones.
pub(crate) struct Gather<K> {
    list: Vec<(K, UBig)>,
    merge_at: usize,
    /// The places of the first things in the list, if they are looked up.
    places: Option<HashTable<u32>>,
    /// The memory of one entry.
    entry_bytes: f64,
}

impl<K: Ord + Hash> Gather<K> {
    pub fn new(entry_bytes: f64) -> Self {
        Self { list: Vec::new(), merge_at: FIRST_MERGE, places: None, entry_bytes }
    }

    /// Until the list is first merged, it looks each thing up. That is quicker than sorting them
    /// while they fit the cache.
    pub fn expect_repeats(&mut self) {
        self.places = Some(HashTable::new());
    }

    pub fn push(&mut self, key: K, weight: UBig, meter: &Meter<'_>) -> Result<()> {
        if let Some(places) = &mut self.places {
            let (list, hash) = (&mut self.list, |key: &K| FxBuildHasher.hash_one(key));
            let key_at = |&place: &u32| &list[place as usize].0;
            match places.entry(hash(&key), |it| *key_at(it) == key, |it| hash(key_at(it))) {
                Entry::Occupied(known) => {
                    list[*known.get() as usize].1 += weight;
                    return Ok(());
                }
                Entry::Vacant(free) => drop(free.insert(list.len() as u32)),
            }
        }
        self.list.push((key, weight));
        if self.list.len() >= self.merge_at || self.list.len() as f64 * self.entry_bytes > 1e9 {
            self.places = None;
            merge(&mut self.list);
            self.merge_at = self.merge_at.max(self.list.len() * 3 / 2);
            meter.fit(self.merge_at.min(self.list.len() * 3 / 2) as f64 * self.entry_bytes)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<(K, UBig)> {
        merge(&mut self.list);
        self.list
    }
}
