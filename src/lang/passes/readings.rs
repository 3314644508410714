//! Replaces a bound pool by the one number that is read from it, where that is all that is read.

use rustc_hash::FxHashMap;

use super::rewrite::Rewriter;
use crate::lang::ir::{Expr, Kind, Level, Mapper, Part, Pool, Query, Slot, Stmt};

/// Also returns the pools that are now a number, each with the reading that gave it.
pub(crate) fn replace_by_readings(stmts: &[Stmt]) -> (Vec<Stmt>, FxHashMap<Slot, Expr>) {
    let readings = sole_readings(stmts);
    let slots: Vec<Slot> = readings.keys().copied().collect();
    let mut on_expr = |expr: &Expr| {
        let slot = pool_read(expr).filter(|slot| readings.contains_key(slot))?;
        Some(Expr::var(slot, expr.span))
    };
    let mut stmts =
        Rewriter { slots: &slots, on_expr: &mut on_expr, on_pool: &mut |_| None }.stmts(stmts);
    read_at_once(&mut stmts, &readings);
    (stmts, readings)
}

/// Calls `visit` with each statement that is not within an expression.
fn each_stmt<'a>(stmts: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in stmts {
        visit(stmt);
        stmt.bodies().into_iter().for_each(|body| each_stmt(body, visit));
    }
}

/// The slot, if an expression reads one number from a bound pool and uses nothing else.
fn pool_read(expr: &Expr) -> Option<Slot> {
    let Kind::Read(query) = &expr.kind else { return None };
    let Query::Read(reading, Pool::Var(slot)) = &**query else { return None };
    reading.operands().all(|operand| operand.constant().is_some()).then_some(*slot)
}

fn sole_readings(stmts: &[Stmt]) -> FxHashMap<Slot, Expr> {
    /// `None` stands for a pool that is used in several ways.
    fn find_uses(part: Part<'_>, uses: &mut FxHashMap<Slot, Option<Expr>>) {
        match part {
            Part::PoolVar(slot, _) => drop(uses.insert(slot, None)),
            Part::Expr(expr, _) if !expr.facts.reads.is_empty() => match pool_read(expr) {
                Some(slot) => {
                    let known = uses.entry(slot).or_insert_with(|| Some(expr.clone()));
                    known.take_if(|known| known != expr);
                }
                None => expr.kind.parts(&mut |part| find_uses(part, uses)),
            },
            _ => {}
        }
    }
    let (mut uses, mut readings) = (FxHashMap::default(), FxHashMap::default());
    for stmt in stmts {
        stmt.parts(Level::default(), &mut |part| find_uses(part, &mut uses));
    }
    each_stmt(stmts, &mut |stmt| {
        if let Stmt::Bind(slot, ..) = stmt
            && let Some(Some(reading)) = uses.get(slot)
        {
            readings.insert(*slot, reading.clone());
        }
    });
    readings
}

fn read_at_once(stmts: &mut [Stmt], readings: &FxHashMap<Slot, Expr>) {
    for stmt in stmts {
        if let Stmt::Bind(slot, pool, site) = stmt
            && let Some(Kind::Read(query)) = readings.get(slot).map(|reading| &reading.kind)
            && let Query::Read(reading, _) = &**query
        {
            *stmt =
                Stmt::Set(*slot, Expr::read(Query::Read(reading.clone(), pool.clone()), site.0));
        }
        stmt.bodies_mut().into_iter().for_each(|body| read_at_once(body, readings));
    }
}
