//! Numbers the different pools of a game, so that a state holds a pool as one number.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

const BYTES_PER_POOL: f64 = 64.0;

/// A pool is its sorted dice, or their faces with a count for each.
pub(crate) struct PoolStore<T> {
    all: IndexSet<Arc<[T]>, FxBuildHasher>,
    pub bytes: f64,
}

impl<T> Default for PoolStore<T> {
    fn default() -> Self {
        Self { all: IndexSet::default(), bytes: 0.0 }
    }
}

impl<T: Copy + Eq + Hash> PoolStore<T> {
    pub fn find(&self, pool: &[T]) -> Option<i64> {
        self.all.get_index_of(pool).map(|number| number as i64)
    }

    /// The pool's number, and whether it is new.
    pub fn number(&mut self, pool: &[T]) -> (i64, bool) {
        let (number, is_new) = self.all.insert_full(pool.into());
        if is_new {
            self.bytes += BYTES_PER_POOL + size_of_val(pool) as f64;
        }
        (number as i64, is_new)
    }

    /// `None` for the number of a variable that is not set yet.
    pub fn get(&self, number: i64) -> Option<&Arc<[T]>> {
        self.all.get_index(number as usize)
    }
}
