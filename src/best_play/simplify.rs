//! Takes out of a game what would only multiply its positions.

use rustc_hash::FxHashMap;

use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::exact::prune;
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Expr, Slot, Stmt};
use crate::lang::passes::additions::{Usage, slope};
use crate::lang::passes::readings::replace_by_readings;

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
    let (stmts, readings) = replace_by_readings(&stmts);
    let totals = running_totals(&stmts, goal);
    Ok(Simplified { stmts, readings, totals })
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
        let mut usage = Usage::default();
        usage.add_stmts(between);
        usage.only_adds_to(slot) && !stmts[end + 1..].iter().any(touches)
    };
    let totals = value.facts.reads.iter().copied().filter(|&slot| is_total(slot));
    totals.filter_map(|slot| Some((slot, slope(&value, slot)?))).collect()
}
