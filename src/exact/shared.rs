//! Costly results that all of a solver's programs can use.
//!
//! Sharing saves time, but not budget: a program that takes a result pays the bill for finding it.
//! So that the bill is the same in every program, a shared task never touches the program's own
//! [`Memo`](super::evaluator::Memo). Its operands are found first, or it has a memo to itself.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::Cache;
use super::dist::Dist;
use crate::base::meter::Bill;
use crate::lang::ir::Expr;

/// A piece of the work on an expression.
#[derive(PartialEq, Eq)]
pub(super) enum Task {
    /// Answering a question about pools whose operands are known.
    Answer,
    /// Adding up known terms.
    Sum,
    /// Applying the operator at this place in a chain.
    Operator(usize),
    /// Running a whole block. Its plan depends on which of the program's variables are mutable.
    Block(Arc<[bool]>),
}

#[derive(PartialEq, Eq)]
pub(crate) struct Key {
    pub expr: Expr,
    pub task: Task,
    /// The texts that the numbers may stand for.
    pub texts: Arc<[String]>,
    pub cut_bits: u64,
    pub exact_work_bits: Option<u64>,
}

impl Hash for Key {
    // The lists are left out, since they may be long and seldom differ.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.expr.hash(state);
        self.cut_bits.hash(state);
        if let Task::Operator(place) = self.task {
            place.hash(state);
        }
    }
}

pub(crate) struct Entry {
    pub dist: Arc<Dist>,
    pub bill: Bill,
    pub is_rounded: bool,
}

#[derive(Default)]
pub(super) struct SharedCache(Mutex<Cache<Key, Entry>>);

impl SharedCache {
    pub(crate) fn get(&self, key: &Key) -> Option<Arc<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(key)
    }

    pub(crate) fn insert(&self, key: Key, entry: Entry) {
        let bytes = entry.dist.bytes();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, &Arc::new(entry), bytes);
    }
}
