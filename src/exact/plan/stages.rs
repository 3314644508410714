//! Asks about a bound pool in stages, where a question depends on an earlier answer or a later roll.
//!
//! Each stage asks all the questions so far, and keeps the throws that agree with the answers that
//! the state already has. So `count(p == highest(1, p))` needs a fold for each highest face, and no
//! list of the throws.

use std::rc::Rc;

use super::Planner;
use super::group::{Group, Replaced, read_outside};
use super::steps::Joint;
use crate::base::fault::Span;
use crate::lang::ir::{DieRule, Expr, Kind, Level, Part, Pool, Query, Slot, Stmt};
use crate::lang::passes::rewrite::Rewriter;
use crate::lang::reading::Reading;

/// Each stage repeats the earlier ones, so with more of them the throws are better listed.
const MOST_STAGES: usize = 8;

impl Planner<'_> {
    /// `None` if what a question reads may change before the last one is asked.
    pub(super) fn in_stages(
        &mut self,
        group: &Group,
        stmts: &[Stmt],
        value: &Expr,
        joints: &[(usize, Joint)],
        span: Span,
    ) -> Option<Replaced> {
        let mut new = Replaced { stmts: stmts.to_vec(), value: value.clone(), joints: Vec::new() };
        let (pools, outside) = (group.pools(stmts), read_outside(&stmts[group.binds[0]..], value));
        if are_better_listed(&pools) {
            return None;
        }
        let (mut asks, mut earlier) = (Vec::new(), None::<Rc<Joint>>);
        for at in group.others(stmts).chain([stmts.len()]) {
            loop {
                let (known, mut has_changed) = (asks.len(), false);
                let mut innermost = |expr: &Expr| {
                    let is_innermost = !group.is_read_within(|visit| expr.kind.parts(visit));
                    let answer =
                        if is_innermost { self.answer(group, expr, &mut asks) } else { None };
                    has_changed |= answer.is_some();
                    answer
                };
                let mut rewriter = Rewriter {
                    slots: &group.slots,
                    on_expr: &mut innermost,
                    on_pool: &mut |_| None,
                };
                rewriter.at(at, &mut new.stmts, &mut new.value);
                if !has_changed {
                    break;
                }
                if asks.len() == known {
                    continue;
                }
                let stage = Joint {
                    is_stage: true,
                    ..Joint::new(self.new_slot(), pools.clone(), asks.clone(), earlier.take(), span)
                };
                let is_ready = |&slot: &Slot| {
                    asks[..known].iter().any(|ask| ask.slot == slot)
                        || outside.contains(&slot)
                            && !group.changes(slot, at..stmts.len(), stmts, joints)
                };
                if !stage.reads.iter().all(is_ready) || new.joints.len() == MOST_STAGES {
                    return None;
                }
                earlier = Some(Rc::new(stage.clone()));
                new.joints.push((at, stage));
            }
        }
        let is_stable = |&bind: &usize| {
            let reads = stmts[bind].facts().reads;
            reads.iter().all(|&slot| !group.changes(slot, bind..stmts.len(), stmts, joints))
        };
        (earlier.is_some() && group.binds.iter().all(is_stable)).then_some(new)
    }
}

/// A few exploding dice have so many answers that a fold for each costs more than all their throws.
fn are_better_listed(pools: &[(Slot, Pool)]) -> bool {
    const FACES_PER_SIDE: f64 = 12.0;
    const FEW_THROWS: f64 = 3e5;
    let (mut throws, mut explodes) = (1.0, false);
    for (_, pool) in pools {
        match pool {
            Pool::Dice(count, DieRule::Fixed(throw), _)
                if let Some(count @ ..=20) = count.constant() =>
            {
                let sides: f64 = throw.faces.runs().iter().map(|run| run.len as f64).sum();
                let faces = sides * if throw.explode.is_some() { FACES_PER_SIDE } else { 1.0 };
                throws *=
                    (0..count).map(|die| (faces + die as f64) / (die + 1) as f64).product::<f64>();
                explodes |= throw.explode.is_some();
            }
            _ if !pool.facts().rolls => {}
            _ => return false,
        }
    }
    explodes && throws <= FEW_THROWS
}

/// Moves rolls such as the `d10` of `count(p >= d10)` out of their inner blocks, to stand before
/// their statements. Returns whether any moved.
pub(super) fn hoist_rolls(
    group: &Group,
    stmts: &mut Vec<Stmt>,
    value: &mut Expr,
    joints: &mut [(usize, Joint)],
) -> bool {
    let places: Vec<usize> = group.others(stmts).chain([stmts.len()]).collect();
    let mut has_moved = false;
    for at in places.into_iter().rev() {
        let (mut blocks, top) = (Vec::new(), Level::default());
        match stmts.get(at) {
            Some(stmt) => stmt.parts(top, &mut |part| find_blocks(group, part, top, &mut blocks)),
            None => find_blocks(group, Part::Expr(value, top), top, &mut blocks),
        }
        // A statement other than an assignment may change what a roll reads, before the roll.
        let is_plain = !matches!(stmts.get(at), Some(Stmt::If(..) | Stmt::Loop(_)));
        blocks.retain(|(block, level)| can_move(block, is_plain && !level.conditional));
        let mut rolls = Vec::new();
        for (block, _) in &blocks {
            let Kind::Block(own, inner) = &block.kind else { continue };
            if blocks.iter().filter(|(other, _)| other == block).count() > 1 {
                continue;
            }
            let mut open = |expr: &Expr| (expr == block).then(|| inner.clone());
            let mut rewriter =
                Rewriter { slots: &group.slots, on_expr: &mut open, on_pool: &mut |_| None };
            rewriter.at(at, stmts, value);
            rolls.extend(own.iter().cloned());
        }
        for (before, _) in joints.iter_mut().filter(|(before, _)| *before > at) {
            *before += rolls.len();
        }
        has_moved |= !rolls.is_empty();
        stmts.splice(at..at, rolls);
    }
    has_moved
}

/// The outermost blocks that read the group and run at most once.
fn find_blocks(group: &Group, part: Part<'_>, outer: Level, found: &mut Vec<(Expr, Level)>) {
    let Part::Expr(expr, level) = part else { return };
    let level = outer.around(level);
    match &expr.kind {
        _ if level.repeated || !group.is_read_by(expr) => {}
        Kind::Block(..) => found.push((expr.clone(), level)),
        kind => kind.parts(&mut |part| find_blocks(group, part, level, found)),
    }
}

/// Whether a block only sets numbers, in ways that do no harm earlier, or where it would not run.
fn can_move(block: &Expr, always_runs: bool) -> bool {
    let Kind::Block(stmts, _) = &block.kind else { return false };
    let cannot_fail = |value: &Expr| match &value.kind {
        Kind::Read(query) => {
            matches!(&**query, Query::Read(Reading::SUM, Pool::Dice(count, DieRule::Fixed(throw), _))
            if count.constant() == Some(1) && throw.is_plain())
        }
        _ => false,
    };
    stmts.iter().all(|stmt| matches!(stmt, Stmt::Set(_, value) if always_runs && !value.facts.loops || cannot_fail(value)))
}
