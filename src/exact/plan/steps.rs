//! What a plan is made of: steps on a table of states.

use std::rc::Rc;

use crate::base::fault::Span;
use crate::lang::ir::{Expr, Facts, Level, LoopKind, Part, Pool, Query, Slot};
use crate::lang::reading::Reading;

#[derive(Clone)]
pub(crate) struct Clock {
    pub slot: Slot,
    /// What each pass adds to it.
    pub step: i64,
    /// The loop goes on while this holds, and `other_tests` too. Only the clock changes it.
    pub test: Expr,
    pub other_tests: Expr,
}

/// Pools that are thrown together, and what is asked about them.
#[derive(Clone)]
pub(crate) struct Joint {
    /// A slot that no other joint throw has, to cache its results by.
    pub id: Slot,
    pub pools: Vec<(Slot, Pool)>,
    pub asks: Vec<Ask>,
    /// The stage before. Its asks are the first of these, and already have their answers.
    pub earlier: Option<Rc<Joint>>,
    /// It is one of several stages, which must all cut off explosions alike.
    pub is_stage: bool,
    /// If it is a leg of a walk. Its last ask then stands for the place that it gets to.
    pub leg: Option<Leg>,
    /// The variables that the pools and the questions read.
    pub reads: Vec<Slot>,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum Leg {
    /// The whole throw, and how many of its asks each leg answers.
    First(Rc<Joint>, Vec<usize>),
    /// The slot with the place where the leg before has stopped.
    From(Slot),
}

#[derive(Clone)]
pub(crate) struct Ask {
    /// Where the answer goes.
    pub slot: Slot,
    /// `None` asks for the whole sorted throw of the joint's one pool.
    pub query: Option<Query>,
}

impl Joint {
    pub(super) fn new(
        id: Slot,
        pools: Vec<(Slot, Pool)>,
        asks: Vec<Ask>,
        earlier: Option<Rc<Self>>,
        span: Span,
    ) -> Self {
        let mut joint =
            Self { id, pools, asks, earlier, is_stage: false, leg: None, reads: Vec::new(), span };
        let reads = Facts::of(|visit| joint.parts(visit)).reads;
        let known = joint.earlier.iter().flat_map(|earlier| &earlier.asks).map(|ask| ask.slot);
        joint.reads = reads.into_iter().filter(|&slot| !joint.binds(slot)).chain(known).collect();
        joint
    }

    pub fn new_asks(&self) -> &[Ask] {
        &self.asks[self.earlier.as_ref().map_or(0, |earlier| earlier.asks.len())..]
    }

    pub fn whole_throw(id: Slot, slot: Slot, pool: Pool, span: Span) -> Self {
        // The pool may read the variable that it replaces, so here it goes by the id.
        Self::new(id, vec![(id, pool)], vec![Ask { slot, query: None }], None, span)
    }

    /// A pool of which only the total is read is just a number, and sums have faster methods.
    pub fn into_action(self) -> Action {
        if let ([(_, pool)], [Ask { slot, query: Some(Query::Read(Reading::SUM, Pool::Var(_))) }]) =
            (&self.pools[..], &self.asks[..])
            && !self.is_stage
        {
            return Action::Set(
                *slot,
                Expr::read(Query::Read(Reading::SUM, pool.clone()), self.span),
            );
        }
        Action::Throw(self)
    }

    pub fn binds(&self, slot: Slot) -> bool {
        self.pools.iter().any(|(own, _)| *own == slot)
    }

    pub fn parts(&self, visit: &mut dyn FnMut(Part<'_>)) {
        self.pools.iter().for_each(|(_, pool)| pool.parts(Level::default(), visit));
        self.asks
            .iter()
            .flat_map(|ask| &ask.query)
            .for_each(|query| query.parts(Level::default(), visit));
    }
}

#[derive(Clone)]
pub(crate) struct Step {
    pub action: Action,
    /// The columns that nothing needs afterwards.
    pub forget: Vec<usize>,
}

impl Step {
    /// Whether it takes each state to just one.
    pub fn is_fixed(&self) -> bool {
        let all_fixed = |steps: &[Step]| steps.iter().all(Self::is_fixed);
        match &self.action {
            Action::Set(_, value) => value.is_fixed(),
            Action::If(arms, otherwise) => {
                arms.iter().all(|(test, body)| test.is_fixed() && all_fixed(body))
                    && all_fixed(otherwise)
            }
            _ => false,
        }
    }

    pub fn has_loop(&self) -> bool {
        match &self.action {
            Action::If(arms, otherwise) => {
                arms.iter().flat_map(|(_, body)| body).chain(otherwise).any(Self::has_loop)
            }
            action => matches!(action, Action::Loop(_)),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Action {
    Set(Slot, Expr),
    Throw(Joint),
    If(Vec<(Expr, Vec<Step>)>, Vec<Step>),
    Loop(Cycle),
    Discard,
    /// Adds a multiple of a value to the sum whose moments are sought.
    Reward(Expr, i64),
}

#[derive(Clone)]
pub(crate) struct Cycle {
    pub body: Vec<Step>,
    pub again: Expr,
    pub kind: LoopKind,
    pub first_own: Slot,
    pub span: Span,
    /// The columns that the loop reads or writes.
    pub touched: Vec<usize>,
    /// The columns that the next pass does not need.
    pub forget: Vec<usize>,
    /// The columns that the loop only adds to.
    pub counters: Vec<usize>,
    pub clock: Option<Clock>,
    /// The places in the body where a new segment starts.
    pub segments: Vec<usize>,
}

/// Which column of a state holds each of a block's variables.
pub(in crate::exact) struct StateLayout {
    /// The first slot of each column.
    pub slots: Vec<Slot>,
    /// Each slot with its column, ascending.
    pub columns: Vec<(Slot, usize)>,
    pub pools: Vec<Slot>,
    /// A last column says which moment a row is part of.
    pub has_layers: bool,
}

impl StateLayout {
    pub fn width(&self) -> usize {
        self.slots.len() + usize::from(self.has_layers)
    }

    /// Whether the weights are chances, which may be rounded, and not parts of moments.
    pub fn holds_chances(&self) -> bool {
        !self.has_layers
    }

    /// `None` for a variable of an outer block.
    #[inline]
    pub fn find(&self, slot: Slot) -> Option<usize> {
        let place = self.columns.binary_search_by_key(&slot, |&(slot, _)| slot).ok()?;
        Some(self.columns[place].1)
    }

    pub fn column(&self, slot: Slot) -> usize {
        self.find(slot).expect("a block has a column for each slot that it writes")
    }

    /// Ascending.
    pub fn columns_of(&self, slots: impl Iterator<Item = Slot>) -> Vec<usize> {
        let mut columns: Vec<usize> = slots.filter_map(|slot| self.find(slot)).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn holds_pool(&self, slot: Slot) -> bool {
        self.pools.contains(&slot)
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, forget: Vec::new() }
    }
}
