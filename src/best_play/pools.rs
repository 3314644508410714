//! The different pools of a game, each with a number. All threads share them.
//!
//! Numbers depend on which thread comes first, so nothing may be ordered by them.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use crate::interpret::pool_store::PoolStore;

#[derive(Default)]
pub(crate) struct Pools(RwLock<PoolStore<i64>>);

impl Pools {
    fn read(&self) -> RwLockReadGuard<'_, PoolStore<i64>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, sorted: &[i64]) -> Option<i64> {
        self.read().find(sorted)
    }

    /// The pool's number, and whether it is new.
    pub fn number(&self, sorted: &[i64]) -> (i64, bool) {
        if let Some(number) = self.find(sorted) {
            return (number, false);
        }
        self.0.write().unwrap_or_else(PoisonError::into_inner).number(sorted)
    }

    pub fn largest_die(&self) -> Option<i64> {
        let store = self.read();
        (0..).map_while(|number| store.get(number)).filter_map(|dice| dice.last().copied()).max()
    }

    pub fn dice(&self, number: i64) -> Arc<[i64]> {
        self.read().get(number).cloned().unwrap_or_default()
    }
}
