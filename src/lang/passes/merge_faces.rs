//! Gives one value to the faces that a game cannot tell apart.
//!
//! A pool variable is a state, and ten d10 make 92,378 of them. If its dice are only ever tested
//! with `>= 8`, they may as well be `d{1: 7, 8: 3}`, which make 11.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dashu_int::UBig;

use super::classes::Classes;
use crate::die::faces::Faces;
use crate::die::run::Run;
use crate::lang::ir::{DieRule, Expr, Kind, Level, Part, Pool, Query, Slot, Stmt};
use crate::lang::ops::Test;
use crate::lang::pool_op::{Filter, PoolOp};
use crate::lang::reading::{Reading, Score};
use crate::lang::throw::Throw;

pub(crate) fn merge_faces(stmts: &mut [Stmt], value: &Expr, is_mutable: &dyn Fn(Slot) -> bool) {
    let mut uses = Uses { pools: linked_pools(stmts, is_mutable), classes: Classes::default() };
    if !uses.pools.is_empty() && uses.stmts(stmts).and(uses.expr(value)).is_some() {
        uses.rewrite(stmts);
    }
}

/// The pool variables that change, and the pools that they give dice to or take them from.
fn linked_pools(stmts: &[Stmt], is_mutable: &dyn Fn(Slot) -> bool) -> BTreeSet<Slot> {
    let mut links = Vec::new();
    find_links(stmts, &mut links);
    let mut pools =
        BTreeSet::from_iter(links.iter().map(|link| link[0]).filter(|&slot| is_mutable(slot)));
    while let Some(link) = links.iter().position(|it| it.iter().any(|slot| pools.contains(slot))) {
        pools.extend(links.swap_remove(link));
    }
    pools
}

/// For each pool that is bound, its slot and then those of the pools that it is made from.
fn find_links(stmts: &[Stmt], links: &mut Vec<Vec<Slot>>) {
    for stmt in stmts {
        if let Stmt::Bind(slot, pool, _) = stmt {
            let mut link = vec![*slot];
            pool.parts(Level::default(), &mut |part| {
                if let Part::PoolVar(source, _) = part {
                    link.push(source);
                }
            });
            links.push(link);
        }
        stmt.bodies().into_iter().for_each(|body| find_links(body, links));
    }
}

/// Its walks give `None` at a use of the pools that could tell any two faces apart.
struct Uses {
    pools: BTreeSet<Slot>,
    classes: Classes,
}

impl Uses {
    fn stmts(&mut self, stmts: &[Stmt]) -> Option<()> {
        for stmt in stmts {
            match stmt {
                Stmt::Bind(slot, pool, _) if self.pools.contains(slot) => self.pool(pool)?,
                Stmt::If(arms, otherwise) => {
                    for (condition, body) in arms {
                        self.expr(condition).and(self.stmts(body))?;
                    }
                    self.stmts(otherwise)?;
                }
                Stmt::Loop(source) => self.stmts(&source.body).and(self.expr(&source.again))?,
                _ => self.parts(|visit| stmt.parts(Level::default(), visit))?,
            }
        }
        Some(())
    }

    fn expr(&mut self, expr: &Expr) -> Option<()> {
        if !expr.facts.reads.iter().any(|slot| self.pools.contains(slot)) {
            return Some(());
        }
        if let Kind::Read(query) = &expr.kind {
            match &**query {
                Query::Read(Reading::SIZE, pool) => return self.pool(pool),
                Query::Read(Reading::Additive(Score::Successes(success, None)), pool) => {
                    return self.test(success).and(self.pool(pool));
                }
                _ => {}
            }
        }
        self.parts(|visit| expr.kind.parts(visit))
    }

    fn pool(&mut self, pool: &Pool) -> Option<()> {
        match pool {
            Pool::Var(_) => Some(()),
            Pool::Union(pools) => pools.iter().try_for_each(|pool| self.pool(pool)),
            Pool::Op(PoolOp::Only(pool, filter)) => self.filter(filter).and(self.pool(pool)),
            Pool::Draw(count, pool, _) => self.expr(count).and(self.pool(pool)),
            // Uses are ranges, so they keep the order of the dice.
            Pool::Op(PoolOp::Keep(pool, keep)) => {
                keep.operands().try_for_each(|operand| self.expr(operand)).and(self.pool(pool))
            }
            _ => self.parts(|visit| pool.parts(Level::default(), visit)),
        }
    }

    fn parts(&mut self, parts: impl FnOnce(&mut dyn FnMut(Part<'_>))) -> Option<()> {
        let mut is_blind = true;
        parts(&mut |part| match part {
            Part::Expr(expr, _) => is_blind &= self.expr(expr).is_some(),
            Part::PoolVar(slot, _) => is_blind &= !self.pools.contains(&slot),
            _ => {}
        });
        is_blind.then_some(())
    }

    fn filter(&mut self, filter: &Filter<Expr>) -> Option<()> {
        match filter {
            Filter::Test(test) => self.test(test),
            Filter::All(parts) | Filter::Any(parts) => {
                parts.iter().try_for_each(|part| self.filter(part))
            }
        }
    }

    fn test(&mut self, test: &Test<Expr>) -> Option<()> {
        self.classes.split(test.compare, test.value.constant()?);
        Some(())
    }

    fn rewrite(&self, stmts: &mut [Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Bind(slot, pool, _) if self.pools.contains(slot) => self.rewrite_pool(pool),
                _ => stmt.bodies_mut().into_iter().for_each(|body| self.rewrite(body)),
            }
        }
    }

    /// Dice that are left as they are still fall in the right classes.
    fn rewrite_pool(&self, pool: &mut Pool) {
        match pool {
            Pool::Dice(_, DieRule::Fixed(throw), _) if throw.is_plain() => {
                let faces = Arc::new(self.merged(&throw.faces));
                *throw = Arc::new(Throw { faces, ..Throw::clone(throw) });
            }
            Pool::Union(pools) => pools.iter_mut().for_each(|pool| self.rewrite_pool(pool)),
            Pool::Op(PoolOp::Only(pool, _) | PoolOp::Keep(pool, _)) => self.rewrite_pool(pool),
            _ => {}
        }
    }

    fn merged(&self, faces: &Faces) -> Faces {
        let mut weights = BTreeMap::<i64, UBig>::new();
        for run in Run::isolate(faces.runs(), self.classes.starts.iter().copied()) {
            let (start, _) = self.classes.ends(run.first);
            *weights.entry(start.unwrap_or(faces.lowest())).or_default() += run.mass();
        }
        let runs = weights.into_iter().map(|(first, weight)| Run { first, len: 1, weight });
        Faces::new(runs).expect("the die has the weight that it had")
    }
}
