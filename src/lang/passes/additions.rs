//! Finds variables that are only ever added to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::ir::{Expr, Kind, Slot, Stmt};
use crate::lang::ops::{Binary, Unary};

/// The number c, if `expr` is c times `slot` plus something that does not depend on it.
pub(crate) fn slope(expr: &Expr, slot: Slot) -> Option<i64> {
    if !expr.reads(slot) {
        return Some(0);
    }
    let agreed = |deciders: &mut dyn Iterator<Item = &Expr>,
                  values: &mut dyn Iterator<Item = &Expr>,
                  last: &Expr| {
        let common = slope(last, slot)?;
        let mut values = values.map(|value| slope(value, slot));
        (deciders.filter(|decider| decider.reads(slot)).count() == 0
            && values.all(|other| other == Some(common)))
        .then_some(common)
    };
    match &expr.kind {
        Kind::Var(_) => Some(1),
        Kind::Unary(Unary::Negate, operand) => slope(operand, slot)?.checked_neg(),
        Kind::Chain(first, rest) if rest.iter().all(|(op, _)| op.is_additive()) => rest
            .iter()
            .try_fold(slope(first, slot)?, |sum, (op, term)| op.checked(sum, slope(term, slot)?)),
        Kind::Chain(first, rest) => match &rest[..] {
            [(Binary::Multiply, second)] => {
                let (factor, other) = first
                    .constant()
                    .map(|c| (c, second))
                    .or(second.constant().map(|c| (c, first)))?;
                slope(other, slot)?.checked_mul(factor)
            }
            _ => None,
        },
        Kind::If(arms, otherwise) => agreed(
            &mut arms.iter().map(|arm| &arm.0),
            &mut arms.iter().map(|arm| &arm.1),
            otherwise,
        ),
        Kind::Match(subject, arms, otherwise) => {
            agreed(&mut [subject].into_iter(), &mut arms.iter().map(|arm| &arm.value), otherwise)
        }
        Kind::Block(stmts, value)
            if stmts.iter().all(|stmt| !stmt.facts().reads.contains(&slot)) =>
        {
            slope(value, slot)
        }
        _ => None,
    }
}

/// The operator and the amount, if `value` is `slot + amount` or `slot - amount`.
pub(crate) fn addition(slot: Slot, value: &Expr) -> Option<(Binary, &Expr)> {
    let Kind::Chain(first, rest) = &value.kind else { return None };
    let [(op, amount)] = &rest[..] else { return None };
    (first.kind == Kind::Var(slot) && op.is_additive() && !amount.reads(slot))
        .then_some((*op, amount))
}

/// How some code treats each variable.
#[derive(Default)]
pub(crate) struct Usage {
    /// Read other than to add to it.
    pub read: FxHashSet<Slot>,
    pub added_to: FxHashSet<Slot>,
    /// How often it is set other than by adding.
    pub set: FxHashMap<Slot, usize>,
}

impl Usage {
    pub fn add_assignment(&mut self, slot: Slot, value: &Expr) {
        if value.reads(slot) && slope(value, slot) == Some(1) {
            self.added_to.insert(slot);
            self.read.extend(value.facts.reads.iter().filter(|&&other| other != slot));
        } else {
            *self.set.entry(slot).or_default() += 1;
            self.read.extend(&value.facts.reads);
        }
    }

    pub fn add_stmts(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Set(slot, value) => self.add_assignment(*slot, value),
                Stmt::If(arms, _) => {
                    self.read.extend(arms.iter().flat_map(|arm| &arm.0.facts.reads))
                }
                Stmt::Loop(source) => self.read.extend(&source.again.facts.reads),
                Stmt::Bind(..) | Stmt::Choose(_) | Stmt::Discard => {
                    self.read.extend(stmt.facts().reads);
                    stmt.writes()
                        .into_iter()
                        .for_each(|slot| *self.set.entry(slot).or_default() += 1);
                }
            }
            stmt.bodies().into_iter().for_each(|body| self.add_stmts(body));
        }
    }

    pub fn only_adds_to(&self, slot: Slot) -> bool {
        self.added_to.contains(&slot) && !self.read.contains(&slot) && !self.set.contains_key(&slot)
    }

    pub fn written(&self) -> impl Iterator<Item = Slot> {
        self.added_to.iter().chain(self.set.keys()).copied()
    }

    pub fn touched(&self) -> impl Iterator<Item = Slot> {
        self.written().chain(self.read.iter().copied())
    }
}
