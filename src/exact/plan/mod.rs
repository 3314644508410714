//! Arranges a block so that its table of states stays small.
//!
//! 1. `prune` drops what the value does not need.
//! 2. `sink` moves a roll that is used once to where it is used.
//! 3. `joint` replaces a bound pool by the few numbers that are read from it.
//! 4. `liveness` says when a variable can be forgotten, and which ones a loop only counts in.

mod joint;
mod linear;
mod liveness;
mod prune;
mod rewrite;
mod sink;

pub(super) use joint::{Ask, Joint};
pub(super) use prune::slice_outputs;

use super::eval::Evaluator;
use crate::lang::ir::{Expr, Kind, Slot, Stmt};
use crate::lang::source::{Result, Span};

/// Longer lists of statements are run as they are, since arranging them takes quadratic time.
const MAX_ARRANGED: usize = 2000;

pub(super) struct Plan {
    pub layout: Layout,
    pub steps: Vec<Step>,
    pub value: Expr,
    /// The same block with its value as a sum of rewards, if it adds up variables that only grow by addition.
    pub for_moments: Option<(Layout, Vec<Step>)>,
}

#[derive(Clone)]
pub(super) struct Step {
    pub action: Action,
    /// The columns that nothing needs afterwards.
    pub forget: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Action {
    Set(Slot, Expr),
    Throw(Joint),
    If(Vec<(Expr, Vec<Step>)>, Vec<Step>),
    Loop(Cycle),
    /// Adds a multiple of a value to the sum whose moments are sought.
    Reward(Expr, i64),
}

#[derive(Clone)]
pub(super) struct Cycle {
    pub body: Vec<Step>,
    pub again: Expr,
    pub counted: bool,
    pub first_own: Slot,
    pub span: Span,
    /// The columns that the loop reads or writes.
    pub touched: Vec<usize>,
    /// The columns that the next pass does not need.
    pub forget: Vec<usize>,
    /// The columns that the loop only adds to.
    pub counters: Vec<usize>,
}

/// Which column of a state holds each of a block's variables.
pub(super) struct Layout {
    /// Ascending.
    slots: Vec<Slot>,
    pools: Vec<Slot>,
    spare_columns: usize,
}

impl Layout {
    pub fn width(&self) -> usize {
        self.slots.len() + self.spare_columns
    }

    /// `None` for a variable of an outer block.
    #[inline]
    pub fn find(&self, slot: Slot) -> Option<usize> {
        self.slots.binary_search(&slot).ok()
    }

    pub fn column(&self, slot: Slot) -> usize {
        self.find(slot).expect("a block has a column for each slot that it writes")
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

impl Evaluator<'_> {
    pub(super) fn plan(&mut self, block: &Expr) -> Result<Plan> {
        let Kind::Block(stmts, value) = &block.kind else { unreachable!("only blocks have plans") };
        self.meter.spend(200.0 * f64::from(block.facts.size))?;
        let mut value = value.clone();
        let stmts = prune::prune(stmts, &value, self.discard, &|_| true, self.meter)?;
        let stmts = self.sink(stmts, &mut value)?;
        let mut steps = self.lower(stmts, &mut value)?;
        let for_moments = linear::as_rewards(&steps, &value).and_then(|mut steps| {
            let layout = liveness::annotate(&mut steps, None, self.discard, 1);
            liveness::drop_counters(&mut steps).then_some((layout, steps))
        });
        let layout = liveness::annotate(&mut steps, Some(&value), self.discard, 0);
        Ok(Plan { layout, steps, value, for_moments })
    }

    /// Turns statements into steps. `value` is evaluated after them, and may be rewritten too.
    fn lower(&mut self, mut stmts: Vec<Stmt>, value: &mut Expr) -> Result<Vec<Step>> {
        let mut joints = self.join_pools(&mut stmts, value)?.into_iter().peekable();
        let mut steps = Vec::new();
        for (index, stmt) in stmts.into_iter().enumerate() {
            while let Some((_, joint)) = joints.next_if(|(before, _)| *before == index) {
                steps.push(joint.into_action().into());
            }
            let mut nothing = Expr::number(0, value.span);
            let action = match stmt {
                Stmt::Set(slot, value) => Action::Set(slot, value),
                Stmt::Bind(slot, pool, site) => {
                    Action::Throw(Joint::whole_throw(self.player.new_slot(), slot, pool, site.0))
                }
                Stmt::If(arms, otherwise) if arms.is_empty() && otherwise.is_empty() => continue,
                Stmt::If(arms, otherwise) => {
                    let arms = arms
                        .into_iter()
                        .map(|(condition, body)| Ok((condition, self.lower(body, &mut nothing)?)));
                    Action::If(arms.collect::<Result<_>>()?, self.lower(otherwise, &mut nothing)?)
                }
                Stmt::Loop(mut source) => Action::Loop(Cycle {
                    body: self.lower(source.body, &mut source.again)?,
                    again: source.again,
                    counted: source.counted,
                    first_own: source.first_own,
                    span: source.site.0,
                    touched: Vec::new(),
                    forget: Vec::new(),
                    counters: Vec::new(),
                }),
            };
            steps.push(action.into());
        }
        steps.extend(joints.map(|(_, joint)| joint.into_action().into()));
        Ok(steps)
    }
}
