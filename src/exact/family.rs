//! Solves at once the programs of a sweep that differ only in where one loop starts.
//!
//! Risk from every pair of armies is one chain. Solved from its end backwards, it gives the odds from
//! all its states for the cost of a few single games.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::dist::Dist;
use super::evaluator::Evaluator;
use super::graph::Graph;
use super::plan::Action;
use super::state_table::StateTable;
use crate::base::cost::{bytes, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::totals::common_total;
use crate::lang::ir::{Expr, Kind, Slot, Stmt};
use crate::markov::{Explorer, Status};

/// Each value of the output takes a pass over the chain, which pays only if it serves so many programs.
const PROGRAMS_PER_VALUE: usize = 4;

/// An output's block without the constants that it starts by setting.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Pattern<'a> {
    slots: Vec<Slot>,
    rest: &'a [Stmt],
    value: &'a Expr,
}

/// The pattern of an output's block that has a loop, and its constants.
pub(super) fn split(slice: &Expr) -> Option<(Pattern<'_>, Vec<i64>)> {
    let Kind::Block(stmts, value) = &slice.kind else { return None };
    let constant = |stmt: &Stmt| match stmt {
        Stmt::Set(slot, value) => Some((*slot, value.constant()?)),
        _ => None,
    };
    let (slots, constants): (Vec<Slot>, Vec<i64>) = stmts.iter().map_while(constant).unzip();
    let rest = &stmts[slots.len()..];
    slice.facts.loops.then_some((Pattern { slots, rest, value }, constants))
}

/// The distribution of `slice` with each list of constants in place of its own. `None` unless they
/// are all exact and the block ends with a loop that has no counters.
pub(super) fn solve(
    evaluator: &mut Evaluator<'_>,
    slice: &Expr,
    pattern: &Pattern<'_>,
    members: &[Vec<i64>],
) -> Result<Option<Vec<Arc<Dist>>>> {
    let (plan, meter) = (evaluator.plan(slice)?, evaluator.meter);
    let (layout, value) = (&plan.layout, &plan.value);
    let Some((condition, cycle, forget)) = plan.last_loop() else { return Ok(None) };
    let sets = |(step, slot): (&super::plan::Step, &Slot)| matches!(&step.action, Action::Set(set, value) if set == slot && value.constant().is_some());
    let starts_alike = plan.steps.len() == pattern.slots.len() + 1
        && plan.steps.iter().zip(&pattern.slots).all(sets);
    if !starts_alike
        || !cycle.counters.is_empty()
        || !value.is_fixed()
        || condition.is_some_and(|it| !it.is_fixed())
    {
        return Ok(None);
    }

    // A member whose loop is never entered has its value at once.
    let (mut starts, mut known) = (Vec::new(), Vec::new());
    for constants in members {
        let mut table = StateTable::start(layout);
        for (&slot, &constant) in pattern.slots.iter().zip(constants) {
            table.rows[0].0[layout.column(slot)] = constant;
        }
        evaluator.load(layout, &pattern.slots, &table.rows[0].0);
        if condition.map_or(Ok(1), |condition| evaluator.fixed(condition))? == 0 {
            evaluator.load(layout, &value.facts.reads, &table.rows[0].0);
            known.push(Some(evaluator.fixed(value)?));
        } else {
            table.forget(&cycle.forget);
            starts.append(&mut table.rows);
            known.push(None);
        }
    }

    let mut graph = Graph::new(evaluator, cycle.pass(layout, forget), &starts, &UBig::ONE);
    let mut values = Vec::new();
    while values.len() < graph.chain.len() {
        let node = values.len();
        graph.explore(node)?;
        values.push(None);
        if let Some(state) =
            graph.state(node).filter(|_| graph.chain.status(node) == Status::Ended).cloned()
        {
            graph.evaluator.load(layout, &value.facts.reads, &state);
            values[node] = Some(graph.evaluator.fixed(value)?);
        }
    }
    let mut distinct: Vec<i64> = values.iter().flatten().copied().collect();
    distinct.sort_unstable();
    distinct.dedup();
    if distinct.len() * PROGRAMS_PER_VALUE > members.len() {
        return Ok(None);
    }

    let (components, mut held) = (graph.chain.components(), 0.0);
    let mut chances = vec![Vec::new(); starts.len()];
    for value in distinct {
        let found = graph.chain.chances_from_starts(
            |node| values[node] == Some(value),
            &components,
            meter,
        )?;
        for (of_start, (weight, total)) in
            chances.iter_mut().zip(found).filter(|(_, (weight, _))| !weight.is_zero())
        {
            held += bytes(2.0, words(&total));
            of_start.push((value, weight, total));
        }
        meter.fit(held)?;
    }
    let (mut chances, mut dists) = (chances.into_iter(), Vec::new());
    for value in known {
        let dist = match value {
            Some(value) => Dist::point(value),
            None => over_one_total(chances.next().unwrap_or_default(), meter)?,
        };
        if dist.is_cut {
            return Ok(None);
        }
        dists.push(Arc::new(dist));
    }
    Ok(Some(dists))
}

fn over_one_total(chances: Vec<(i64, UBig, UBig)>, meter: &Meter<'_>) -> Result<Dist> {
    let common = common_total(chances.iter().map(|(.., total)| total), meter)?;
    let weights =
        chances.into_iter().map(|(value, weight, total)| (value, &common / total * weight));
    Ok(Dist::new(weights.collect(), common.clone(), RBig::ZERO))
}
