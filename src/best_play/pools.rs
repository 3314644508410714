//! The different pools of a game, each with a number. All threads share them.
//!
//! Numbers depend on which thread comes first, so nothing may be ordered by them.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

type All = IndexSet<Arc<[i64]>, FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Pools(RwLock<All>);

impl Pools {
    fn read(&self) -> RwLockReadGuard<'_, All> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, sorted: &[i64]) -> Option<i64> {
        self.read().get_index_of(sorted).map(|number| number as i64)
    }

    /// The pool's number, and whether it is new.
    pub fn number(&self, sorted: &[i64]) -> (i64, bool) {
        if let Some(number) = self.find(sorted) {
            return (number, false);
        }
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let (number, is_new) = all.insert_full(sorted.into());
        (number as i64, is_new)
    }

    pub fn dice(&self, number: i64) -> Arc<[i64]> {
        self.read().get_index(number as usize).cloned().unwrap_or_default()
    }
}
