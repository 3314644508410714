//! Remembers results by the code that gave them and the values that it depends on.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const MAX_BYTES: f64 = 96e6;

pub(super) type Inputs = SmallVec<[i64; 4]>;

/// Starts afresh when it is full, so its memory is bounded.
pub(super) struct Cache<K, V> {
    entries: FxHashMap<K, Arc<V>>,
    bytes: f64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), bytes: 0.0 }
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.entries.get(key).cloned()
    }

    pub fn insert(&mut self, key: K, value: &Arc<V>, bytes: f64) {
        self.bytes += bytes;
        if self.bytes > MAX_BYTES {
            *self = Self { bytes, ..Self::default() };
        }
        self.entries.insert(key, Arc::clone(value));
    }
}
