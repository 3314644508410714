//! Replaces bound pools by the answers that are read from them.
//!
//! `let p = 30d20` has 10^13 sorted throws, but two counts of it have under a thousand pairs. All
//! questions about a group of pools are answered together, just before the first is asked. That
//! fails if a question depends on a later roll; then the state holds the whole sorted throw.

use super::rewrite::{Rewriter, uses};
use super::{Action, MAX_ARRANGED};
use crate::exact::eval::Evaluator;
use crate::lang::ir::{Expr, Facts, Kind, Level, Part, Pool, Query, Slot, Stmt};
use crate::lang::ops::Reading;
use crate::lang::source::{Result, Span};

/// Pools that are thrown together, and what is asked about them.
#[derive(Clone)]
pub(in crate::exact) struct Joint {
    /// A slot that no other joint throw has, to cache its results by.
    pub id: Slot,
    pub pools: Vec<(Slot, Pool)>,
    pub asks: Vec<Ask>,
    /// The variables that the pools and the questions read.
    pub reads: Vec<Slot>,
    pub span: Span,
}

#[derive(Clone)]
pub(in crate::exact) struct Ask {
    /// Where the answer goes.
    pub slot: Slot,
    /// `None` asks for the whole sorted throw of the pool in `slot`.
    pub query: Option<Query>,
}

impl Joint {
    fn new(id: Slot, pools: Vec<(Slot, Pool)>, asks: Vec<Ask>, span: Span) -> Self {
        let mut joint = Self { id, pools, asks, reads: Vec::new(), span };
        let reads = Facts::of(|visit| joint.parts(visit)).reads;
        joint.reads = reads.into_iter().filter(|&slot| !joint.binds(slot)).collect();
        joint
    }

    pub fn whole_throw(id: Slot, slot: Slot, pool: Pool, span: Span) -> Self {
        Self::new(id, vec![(slot, pool)], vec![Ask { slot, query: None }], span)
    }

    /// A pool of which only the total is read is just a number, and sums have faster methods.
    pub fn into_action(self) -> Action {
        if let ([(_, pool)], [Ask { slot, query: Some(Query::Read(Reading::Sum, Pool::Var(_))) }]) =
            (&self.pools[..], &self.asks[..])
        {
            return Action::Set(
                *slot,
                Expr::read(Query::Read(Reading::Sum, pool.clone()), self.span),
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

/// The pool variables that some code holds itself, and not inside an expression.
fn pool_variables(parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> Vec<Slot> {
    let mut slots = Vec::new();
    parts(&mut |part| {
        slots.extend(if let Part::PoolVar(slot, _) = part { Some(slot) } else { None })
    });
    slots
}

fn asks_about(query: &Query, group: &[Slot]) -> bool {
    pool_variables(|visit| query.parts(Level::default(), visit))
        .iter()
        .any(|slot| group.contains(slot))
}

/// The questions about a group of pools in `part`, each with its place.
fn questions(group: &[Slot], part: Part<'_>, outer: Level, found: &mut Vec<(Expr, Level)>) {
    let Part::Expr(expr, level) = part else { return };
    match &expr.kind {
        _ if !group.iter().any(|&slot| expr.reads(slot)) => {}
        Kind::Read(query) if asks_about(query, group) => {
            found.push((expr.clone(), outer.around(level)))
        }
        kind => kind.parts(&mut |part| questions(group, part, outer.around(level), found)),
    }
}

impl Evaluator<'_> {
    /// Takes out the pools that can be replaced. Returns each joint throw with the index of the
    /// statement that it goes before, in order.
    pub(super) fn join_pools(
        &mut self,
        stmts: &mut Vec<Stmt>,
        value: &mut Expr,
    ) -> Result<Vec<(usize, Joint)>> {
        let mut joints: Vec<(usize, Joint)> = Vec::new();
        for index in 0..if stmts.len() > MAX_ARRANGED { 0 } else { stmts.len() } {
            let Stmt::Bind(slot, _, site) = stmts[index] else { continue };
            self.meter.spend(1000.0 * stmts.len() as f64 + 100.0 * f64::from(value.facts.size))?;
            self.open_inner_blocks(slot, &mut stmts[index + 1..], value)?;
            let written_by_joints = |slot| {
                joints
                    .iter()
                    .find(|(_, joint)| joint.asks.iter().any(|ask| ask.slot == slot))
                    .map(|(at, _)| *at)
            };
            let Some(group) = Group::gather(index, stmts, value, &written_by_joints) else {
                continue;
            };
            // An earlier joint throw may read this pool's dice, which then have to be in the state.
            if !joints
                .iter()
                .any(|(_, joint)| group.slots.iter().any(|slot| joint.reads.contains(slot)))
            {
                let mut rewritten = (stmts.clone(), value.clone());
                if let Some(joint) =
                    self.replace_questions(&group, &mut rewritten.0, &mut rewritten.1, site.0)
                {
                    (*stmts, *value) = rewritten;
                    joints.push((group.before, joint));
                }
            }
        }
        joints.sort_by_key(|(before, _)| *before);
        Ok(joints)
    }

    /// Sinks the `let`s of the blocks that read a pool, such as the parameters of a `def`.
    fn open_inner_blocks(
        &mut self,
        slot: Slot,
        stmts: &mut [Stmt],
        value: &mut Expr,
    ) -> Result<()> {
        let mut outcome = Ok(());
        let mut open = |expr: &Expr| {
            let Kind::Block(stmts, value) = &expr.kind else { return None };
            let (mut stmts, mut value) = (stmts.clone(), value.clone());
            let sunk = self
                .open_inner_blocks(slot, &mut stmts, &mut value)
                .and_then(|()| self.sink(stmts, &mut value));
            sunk.map(|stmts| Expr::block(stmts, value, expr.span))
                .map_err(|fault| outcome = Err(fault))
                .ok()
        };
        Rewriter { slots: &[slot], on_expr: &mut open, on_pool: &mut |_| None }.rest(stmts, value);
        outcome
    }

    /// `None` if the pools are also used in another way.
    fn replace_questions(
        &mut self,
        group: &Group,
        stmts: &mut [Stmt],
        value: &mut Expr,
        span: Span,
    ) -> Option<Joint> {
        let mut pools = Vec::new();
        for &index in &group.binds {
            if let Stmt::Bind(slot, pool, _) =
                std::mem::replace(&mut stmts[index], Stmt::If(Vec::new(), Vec::new()))
            {
                pools.push((slot, pool));
            }
        }
        let mut asks: Vec<Ask> = Vec::new();
        let mut answer = |expr: &Expr| {
            let Kind::Read(query) = &expr.kind else { return None };
            if !asks_about(query, &group.slots) {
                return None;
            }
            // Equal questions have one answer, unless they roll dice of their own.
            let asked =
                asks.iter().find(|ask| expr.is_fixed() && ask.query.as_ref() == Some(query));
            let slot = asked.map(|ask| ask.slot).unwrap_or_else(|| {
                asks.push(Ask { slot: self.player.new_slot(), query: Some(Query::clone(query)) });
                asks[asks.len() - 1].slot
            });
            // A question that fails is answered 0. Asked here about no dice, it fails in its proper place.
            let mut emptied = Rewriter {
                slots: &group.slots,
                on_expr: &mut |_| None,
                on_pool: &mut |_| Some(Pool::Union(Vec::new())),
            };
            let check = emptied.expr(expr);
            let is_safe =
                check.is_fixed() && check.facts.reads.is_empty() && self.fixed(&check).is_ok();
            let checks = if is_safe { Vec::new() } else { vec![Stmt::Set(self.discard, check)] };
            Some(Expr::block(checks, Expr::var(slot, expr.span), expr.span))
        };
        Rewriter { slots: &group.slots, on_expr: &mut answer, on_pool: &mut |_| None }
            .rest(stmts, value);
        let is_done =
            !asks.is_empty() && group.slots.iter().all(|&slot| uses(slot, stmts, value).is_empty());
        is_done.then(|| Joint::new(self.player.new_slot(), pools, asks, span))
    }
}

/// Bound pools that questions or other pools tie together.
struct Group {
    slots: Vec<Slot>,
    /// The statements that bind them, ascending.
    binds: Vec<usize>,
    /// The statement before which all is known that they and their questions read.
    before: usize,
}

impl Group {
    /// `joint_write` gives the place where an earlier joint throw writes a slot.
    fn gather(
        first: usize,
        stmts: &[Stmt],
        value: &Expr,
        joint_write: &dyn Fn(Slot) -> Option<usize>,
    ) -> Option<Self> {
        let bound = |index: usize| {
            if let Stmt::Bind(slot, pool, _) = &stmts[index] { Some((*slot, pool)) } else { None }
        };
        let mut group = Self { slots: vec![bound(first)?.0], binds: vec![first], before: first };
        let found = loop {
            let (mut found, top) = (Vec::new(), Level::default());
            let others = (first..stmts.len()).filter(|index| !group.binds.contains(index));
            others.clone().for_each(|index| {
                stmts[index].parts(top, &mut |part| questions(&group.slots, part, top, &mut found))
            });
            questions(&group.slots, Part::Expr(value, top), top, &mut found);
            let held =
                |slot| group.binds.iter().any(|&index| stmts[index].facts().reads.contains(&slot));
            let is_tied = |&index: &usize| {
                bound(index).is_some_and(|(slot, pool)| {
                    held(slot)
                        || found.iter().any(|(question, _)| question.reads(slot))
                        || pool_variables(|visit| pool.parts(top, visit))
                            .iter()
                            .any(|slot| group.slots.contains(slot))
                })
            };
            let Some(index) = others.into_iter().find(is_tied) else { break found };
            group.slots.extend(bound(index).map(|(slot, _)| slot));
            group.binds.push(index);
        };
        group.binds.sort_unstable();

        let mut is_nested = false;
        let mut look = |part: Part<'_>| {
            is_nested |=
                matches!(part, Part::Expr(e, _) if group.slots.iter().any(|&slot| e.reads(slot)))
        };
        found.iter().for_each(|(question, _)| question.kind.parts(&mut look));
        group.binds.iter().for_each(|&index| stmts[index].parts(Level::default(), &mut look));
        let rolls_again = found.iter().any(|(question, level)| {
            question.facts.loops || question.facts.rolls && level.repeated
        });
        if is_nested || rolls_again {
            return None;
        }

        // A slot that a question reads and the code around it does not is set by a block inside it.
        let outside: Vec<Slot> = stmts[first..]
            .iter()
            .flat_map(|s| s.facts().reads)
            .chain(value.facts.reads.iter().copied())
            .collect();
        let asked: Vec<Slot> =
            found.iter().flat_map(|(question, _)| question.facts.reads.iter().copied()).collect();
        let is_written = |slot: Slot, range: std::ops::Range<usize>| {
            !group.slots.contains(&slot)
                && (joint_write(slot).is_some_and(|at| range.start < at && at <= range.end)
                    || stmts[range].iter().any(|stmt| stmt.writes().contains(&slot)))
        };
        let reads_group = |index: &usize| {
            stmts[*index].facts().reads.iter().any(|slot| group.slots.contains(slot))
        };
        let first_use = (first..stmts.len())
            .filter(|index| !group.binds.contains(index))
            .find(reads_group)
            .unwrap_or(stmts.len());
        group.before = [first_use, first].into_iter().find(|&at| {
            let is_stable = |&index: &usize| {
                stmts[index]
                    .facts()
                    .reads
                    .iter()
                    .all(|&slot| !is_written(slot, index.min(at)..index.max(at)))
            };
            group.binds.iter().all(is_stable)
                && asked
                    .iter()
                    .all(|&slot| outside.contains(&slot) && !is_written(slot, at..stmts.len()))
        })?;
        Some(group)
    }
}
