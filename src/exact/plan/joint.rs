//! Replaces bound pools by the answers that are read from them.
//!
//! `let p = 30d20` has 10^13 sorted throws, but two counts of it have under a thousand pairs. All
//! questions about a group of pools are answered together, just before the first is asked. If one
//! depends on a later roll or on another answer, they are answered in `stages`. Only where that
//! fails too does the state hold the whole sorted throw.

use super::group::{Group, Replaced, asks_about};
use super::steps::{Ask, Joint};
use super::{MAX_ARRANGED, Planner};
use crate::base::cost;
use crate::base::fault::{Result, Span};
use crate::lang::ir::{Expr, Kind, Mapper, Pool, Query, Slot, Stmt};
use crate::lang::passes::rewrite::{Rewriter, uses};

impl Planner<'_> {
    /// Takes out the pools that can be replaced. Returns each joint throw with the index of the
    /// statement that it goes before, in order.
    pub(super) fn join_pools(
        &mut self,
        stmts: &mut Vec<Stmt>,
        value: &mut Expr,
    ) -> Result<Vec<(usize, Joint)>> {
        let mut joints: Vec<(usize, Joint)> = Vec::new();
        let mut index = 0;
        while index < stmts.len() && stmts.len() <= MAX_ARRANGED {
            let Stmt::Bind(slot, _, site) = stmts[index] else {
                index += 1;
                continue;
            };
            if self.is_mutable(slot) {
                index += 1;
                continue;
            }
            self.meter.spend(
                cost::PLAN_NODE * (10.0 * stmts.len() as f64 + f64::from(value.facts.size)),
            )?;
            self.open_inner_blocks(slot, &mut stmts[index + 1..], value)?;
            let mut group = Group::gather(index, slot, stmts, value);
            // An earlier joint throw may read this pool's dice, which then have to be in the state.
            let is_needed_whole = joints
                .iter()
                .any(|(_, joint)| group.slots.iter().any(|slot| joint.reads.contains(slot)));
            let mut replaced = None;
            let has_variable = group.slots.iter().any(|&slot| self.is_mutable(slot));
            if !is_needed_whole && !has_variable && group.can_be_joined(stmts, value) {
                if let Some(at) = group.one_place(stmts, value, &joints) {
                    replaced = self.in_one_throw(&group, stmts, value, at, site.0);
                } else {
                    if super::stages::hoist_rolls(&group, stmts, value, &mut joints) {
                        group = Group::gather(index, slot, stmts, value);
                    }
                    replaced = match group.one_place(stmts, value, &joints) {
                        Some(at) => self.in_one_throw(&group, stmts, value, at, site.0),
                        None => self.in_stages(&group, stmts, value, &joints, site.0),
                    };
                }
            }
            let Some(replaced) = replaced.and_then(|replaced| without_binds(replaced, &group))
            else {
                index += 1;
                continue;
            };
            (*stmts, *value) = (replaced.stmts, replaced.value);
            joints.extend(replaced.joints);
            for (before, _) in &mut joints {
                *before -= group.binds.iter().filter(|&bind| bind < before).count();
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

    fn in_one_throw(
        &mut self,
        group: &Group,
        stmts: &[Stmt],
        value: &Expr,
        at: usize,
        span: Span,
    ) -> Option<Replaced> {
        let (mut stmts, mut value, mut asks) = (stmts.to_vec(), value.clone(), Vec::new());
        let mut needs = Vec::new();
        for place in group.binds[0]..=stmts.len() {
            let known = asks.len();
            let mut answer = |expr: &Expr| self.answer(group, expr, &mut asks);
            Rewriter { slots: &group.slots, on_expr: &mut answer, on_pool: &mut |_| None }
                .at(place, &mut stmts, &mut value);
            if asks.len() > known {
                needs.push((place, asks.len() - known));
            }
        }
        let joint = Joint::new(self.new_slot(), group.pools(&stmts), asks, None, span);
        (!needs.is_empty()).then(|| Replaced {
            stmts,
            value,
            joints: self.in_legs(joint, at, &needs),
        })
    }

    /// If `expr` is a question about the group, adds it to `asks`, and returns what reads its answer.
    pub(super) fn answer(
        &mut self,
        group: &Group,
        expr: &Expr,
        asks: &mut Vec<Ask>,
    ) -> Option<Expr> {
        let Kind::Read(query) = &expr.kind else { return None };
        if !asks_about(query, &group.slots) {
            return None;
        }
        // Equal questions have one answer, unless they roll dice of their own.
        let slot =
            match asks.iter().find(|ask| expr.is_fixed() && ask.query.as_ref() == Some(query)) {
                Some(asked) => asked.slot,
                None => {
                    let slot = self.new_slot();
                    asks.push(Ask { slot, query: Some(Query::clone(query)) });
                    slot
                }
            };
        // A question that fails is answered 0. Asked here about no dice, it fails in its proper place.
        let mut no_dice = |_| Some(Pool::Union(Vec::new()));
        let check = Rewriter { slots: &group.slots, on_expr: &mut |_| None, on_pool: &mut no_dice }
            .expr(expr);
        let checks =
            if self.is_safe(&check) { Vec::new() } else { vec![Stmt::Set(self.dummy, check)] };
        Some(Expr::block(checks, Expr::var(slot, expr.span), expr.span))
    }
}

/// Takes out the group's own statements. `None` if its pools are still used in some other way.
fn without_binds(mut replaced: Replaced, group: &Group) -> Option<Replaced> {
    for &index in group.binds.iter().rev() {
        replaced.stmts.remove(index);
    }
    let is_used = |&slot: &Slot| !uses(slot, &replaced.stmts, &replaced.value).is_empty();
    (!group.slots.iter().any(is_used)).then_some(replaced)
}
