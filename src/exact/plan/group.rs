//! Bound pools that questions or other pools tie together, and when they can be thrown.

use std::ops::Range;

use super::steps::Joint;
use crate::lang::ir::{Expr, Kind, Level, Part, Pool, Query, Slot, Stmt};
use crate::lang::passes::rewrite::uses;

/// The pool variables that some code holds itself, and not inside an expression.
fn pool_variables(parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> Vec<Slot> {
    let mut slots = Vec::new();
    parts(&mut |part| {
        slots.extend(if let Part::PoolVar(slot, _) = part { Some(slot) } else { None })
    });
    slots
}

pub(super) fn asks_about(query: &Query, group: &[Slot]) -> bool {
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

pub(super) struct Group {
    pub slots: Vec<Slot>,
    /// The statements that bind them, ascending.
    pub binds: Vec<usize>,
    /// The outermost questions about them, each with where it stands.
    questions: Vec<(Expr, Level)>,
}

impl Group {
    /// The group of the pool that the statement at `first` binds.
    pub fn gather(first: usize, slot: Slot, stmts: &[Stmt], value: &Expr) -> Self {
        let mut group = Self { slots: vec![slot], binds: vec![first], questions: Vec::new() };
        loop {
            group.find_questions(stmts, value);
            let tied = group
                .others(stmts)
                .find_map(|index| Some((index, group.tied_slot(&stmts[index], stmts)?)));
            let Some((index, slot)) = tied else { break };
            group.slots.push(slot);
            group.binds.push(index);
        }
        group.binds.sort_unstable();
        group
    }

    /// The places of the statements after its first, other than its own.
    pub fn others(&self, stmts: &[Stmt]) -> impl Iterator<Item = usize> {
        (self.binds[0]..stmts.len()).filter(|index| !self.binds.contains(index))
    }

    fn find_questions(&mut self, stmts: &[Stmt], value: &Expr) {
        let (mut found, top) = (Vec::new(), Level::default());
        for index in self.others(stmts) {
            stmts[index].parts(top, &mut |part| questions(&self.slots, part, top, &mut found));
        }
        questions(&self.slots, Part::Expr(value, top), top, &mut found);
        self.questions = found;
    }

    /// The slot that a statement binds, if that pool belongs to the group.
    fn tied_slot(&self, stmt: &Stmt, stmts: &[Stmt]) -> Option<Slot> {
        let Stmt::Bind(slot, pool, _) = stmt else { return None };
        let is_held = self.binds.iter().any(|&index| stmts[index].facts().reads.contains(slot));
        let is_asked = self.questions.iter().any(|(question, _)| question.reads(*slot));
        let holds = pool_variables(|visit| pool.parts(Level::default(), visit));
        (is_held || is_asked || holds.iter().any(|slot| self.slots.contains(slot))).then_some(*slot)
    }

    pub fn pools(&self, stmts: &[Stmt]) -> Vec<(Slot, Pool)> {
        let pool = |&index: &usize| match &stmts[index] {
            Stmt::Bind(slot, pool, _) => Some((*slot, pool.clone())),
            _ => None,
        };
        self.binds.iter().filter_map(pool).collect()
    }

    pub fn is_read_by(&self, expr: &Expr) -> bool {
        self.slots.iter().any(|&slot| expr.reads(slot))
    }

    /// Whether some code has an operand that asks about the group in its turn.
    pub fn is_read_within(&self, parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> bool {
        let mut is_read = false;
        parts(&mut |part| is_read |= matches!(part, Part::Expr(expr, _) if self.is_read_by(expr)));
        is_read
    }

    /// Whether the pools can be thrown together at all, with each question answered once.
    pub fn can_be_joined(&self, stmts: &[Stmt], value: &Expr) -> bool {
        let rolls_again = |(question, level): &(Expr, Level)| {
            question.facts.loops || question.facts.rolls && level.repeated
        };
        let is_nested = |&index: &usize| {
            self.is_read_within(|visit| stmts[index].parts(Level::default(), visit))
        };
        let is_listed = |&slot: &Slot| {
            uses(slot, &stmts[self.binds[0]..], value).iter().any(|level| level.is_listed)
        };
        !self.questions.iter().any(rolls_again)
            && !self.binds.iter().any(is_nested)
            && !self.slots.iter().any(is_listed)
    }

    /// The statement before which all is known that the pools and all their questions read.
    pub fn one_place(
        &self,
        stmts: &[Stmt],
        value: &Expr,
        joints: &[(usize, Joint)],
    ) -> Option<usize> {
        if self
            .questions
            .iter()
            .any(|(question, _)| self.is_read_within(|visit| question.kind.parts(visit)))
        {
            return None;
        }
        let first = self.binds[0];
        let outside = read_outside(&stmts[first..], value);
        let reads_group = |&index: &usize| {
            stmts[index].facts().reads.iter().any(|slot| self.slots.contains(slot))
        };
        // A throw that can fail must do so in the plays that are discarded later, too.
        let is_due = |index: &usize| reads_group(index) || stmts[*index].may_discard();
        let first_use = self.others(stmts).find(is_due).unwrap_or(stmts.len());
        [first_use, first].into_iter().find(|&at| {
            let is_stable = |&index: &usize| {
                let between = index.min(at)..index.max(at);
                stmts[index]
                    .facts()
                    .reads
                    .iter()
                    .all(|&slot| !self.changes(slot, between.clone(), stmts, joints))
            };
            let mut asked = self.questions.iter().flat_map(|(question, _)| &question.facts.reads);
            self.binds.iter().all(is_stable)
                && asked.all(|&slot| {
                    outside.contains(&slot) && !self.changes(slot, at..stmts.len(), stmts, joints)
                })
        })
    }

    /// Whether one of these statements, or a joint throw among them, writes a slot outside the group.
    pub fn changes(
        &self,
        slot: Slot,
        range: Range<usize>,
        stmts: &[Stmt],
        joints: &[(usize, Joint)],
    ) -> bool {
        let is_answer = |(at, joint): &(usize, Joint)| {
            range.start < *at
                && *at <= range.end
                && joint.new_asks().iter().any(|ask| ask.slot == slot)
        };
        !self.slots.contains(&slot)
            && (joints.iter().any(is_answer)
                || stmts[range.clone()].iter().any(|stmt| stmt.writes().contains(&slot)))
    }
}

/// What some code reads. A slot that a question reads and this does not is set by an inner block.
pub(super) fn read_outside(stmts: &[Stmt], value: &Expr) -> Vec<Slot> {
    stmts
        .iter()
        .flat_map(|stmt| stmt.facts().reads)
        .chain(value.facts.reads.iter().copied())
        .collect()
}

/// The rest of a block, with the pools of one group replaced by joint throws.
pub(super) struct Replaced {
    /// The group's own statements are still there.
    pub stmts: Vec<Stmt>,
    pub value: Expr,
    /// Each with the place of the statement that it goes before.
    pub joints: Vec<(usize, Joint)>,
}
