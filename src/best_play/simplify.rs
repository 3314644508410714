//! Takes out of a game what would only multiply its positions.

use rustc_hash::FxHashMap;

use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::exact::prune;
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Expr, Kind, Level, Mapper, Part, Pool, Query, Slot, Stmt};
use crate::lang::passes::additions::slope;
use crate::lang::passes::rewrite::Rewriter;

pub(super) struct Simplified {
    pub stmts: Vec<Stmt>,
    /// The pools that are now the one number that was read from them, each with that reading.
    pub readings: FxHashMap<Slot, Expr>,
    /// The variables that are only added to and then to the goal, each with its factor there.
    pub totals: FxHashMap<Slot, i64>,
}

/// `dummy` is a slot that nothing reads.
pub(super) fn simplify(
    program: &Compiled,
    goal: Slot,
    dummy: Slot,
    meter: &Meter<'_>,
) -> Result<Simplified> {
    let value = Expr::var(goal, program.span);
    let stmts = prune(&program.body, &value, dummy, &|_| false, meter)?;
    let readings = sole_readings(&stmts);
    let slots: Vec<Slot> = readings.keys().copied().collect();
    let mut on_expr = |expr: &Expr| {
        let slot = pool_read(expr).filter(|slot| readings.contains_key(slot))?;
        Some(Expr::var(slot, expr.span))
    };
    let mut stmts =
        Rewriter { slots: &slots, on_expr: &mut on_expr, on_pool: &mut |_| None }.stmts(&stmts);
    read_at_once(&mut stmts, &readings);
    let totals = running_totals(&stmts, goal);
    Ok(Simplified { stmts, readings, totals })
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

fn running_totals(stmts: &[Stmt], goal: Slot) -> FxHashMap<Slot, i64> {
    let find_goal = |(place, stmt): (usize, &Stmt)| match stmt {
        Stmt::Set(slot, value) if *slot == goal => Some((place, value.clone())),
        _ => None,
    };
    let Some((end, value)) = stmts.iter().enumerate().find_map(find_goal) else {
        return FxHashMap::default();
    };
    let is_total = |slot: Slot| {
        let touches =
            |stmt: &Stmt| stmt.writes().contains(&slot) || stmt.facts().reads.contains(&slot);
        let declared =
            stmts.iter().position(|stmt| matches!(stmt, Stmt::Set(set, _) if *set == slot));
        let between = &stmts[declared.map_or(end, |place| place + 1)..end];
        between.iter().any(touches)
            && only_add_to(between, slot)
            && !stmts[end + 1..].iter().any(touches)
    };
    let totals = value.facts.reads.iter().copied().filter(|&slot| is_total(slot));
    totals.filter_map(|slot| Some((slot, slope(&value, slot)?))).collect()
}

fn only_add_to(stmts: &[Stmt], slot: Slot) -> bool {
    stmts.iter().all(|stmt| match stmt {
        Stmt::Set(set, value) if *set == slot => slope(value, slot) == Some(1),
        Stmt::If(arms, otherwise) => {
            arms.iter().all(|(condition, body)| !condition.reads(slot) && only_add_to(body, slot))
                && only_add_to(otherwise, slot)
        }
        Stmt::Loop(source) => !source.again.reads(slot) && only_add_to(&source.body, slot),
        _ => !stmt.facts().reads.contains(&slot),
    })
}
