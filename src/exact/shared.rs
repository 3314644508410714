//! Costly results that all of a solver's programs can use.
//!
//! Sharing saves time, but not budget: a program that takes a result pays the bill for finding it.
//! So that the bill is the same in every program, a shared task never touches the program's own
//! [`Memo`](super::eval::Memo). Its operands are found first, or it has a memo to itself.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::Cache;
use super::dist::Dist;
use super::eval::Evaluator;
use crate::base::fault::Result;
use crate::base::meter::Bill;
use crate::lang::ir::Expr;

/// Results that took this much work are offered to the solver's other programs.
const WORTH_SHARING: f64 = 50e3;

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
struct Key {
    expr: Expr,
    task: Task,
    /// The texts that the numbers may stand for.
    texts: Arc<[String]>,
    cut_bits: u64,
    exact_work_bits: Option<u64>,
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

struct Entry {
    dist: Arc<Dist>,
    bill: Bill,
    is_rounded: bool,
}

#[derive(Default)]
pub(super) struct SharedCache(Mutex<Cache<Key, Entry>>);

impl SharedCache {
    fn get(&self, key: &Key) -> Option<Arc<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(key)
    }

    fn insert(&self, key: Key, entry: Entry) {
        let bytes = entry.dist.bytes();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, &Arc::new(entry), bytes);
    }
}

impl Evaluator<'_> {
    /// What `compute` gives, at the cost that it has, though perhaps without calling it.
    pub(super) fn shared_or_computed(
        &mut self,
        expr: &Expr,
        task: Task,
        compute: impl FnOnce(&mut Self) -> Result<Arc<Dist>>,
    ) -> Result<Arc<Dist>> {
        if !expr.facts.reads.is_empty() || self.drops_overflow {
            return compute(self);
        }
        let texts = Arc::clone(&self.program.texts);
        let (cut_bits, exact_work_bits) =
            (self.context.cut.to_bits(), self.context.exact_work.map(f64::to_bits));
        let key = Key { expr: expr.clone(), task, texts, cut_bits, exact_work_bits };
        let meter = self.meter;
        // A program that cannot pay does the work, to be refused where it would be on its own.
        if let Some(known) = self.shared.get(&key)
            && meter.can_pay(&known.bill)
        {
            meter.pay(&known.bill)?;
            self.context.is_rounded.update(|was_rounded| was_rounded || known.is_rounded);
            // A copy, like a new result, is not the same object as any other. Mixing can tell.
            return Ok(Arc::new(Dist::clone(&known.dist)));
        }
        let (refusals, was_rounded) = (meter.refusals(), self.context.is_rounded.take());
        let (dist, bill) = meter.billed(|| compute(self));
        let is_rounded = self.context.is_rounded.get();
        self.context.is_rounded.set(was_rounded || is_rounded);
        let dist = dist?;
        // Another program would not learn where this one gets stuck, and may afford what this could not.
        if bill.work > WORTH_SHARING && dist.never.is_zero() && meter.refusals() == refusals {
            self.shared.insert(key, Entry { dist: Arc::clone(&dist), bill, is_rounded });
        }
        Ok(dist)
    }
}
