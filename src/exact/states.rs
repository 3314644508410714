//! The long run of all of an endless game's variables together, for the simulator to start from.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::evaluator::Evaluator;
use super::solve::Exact;
use crate::base::error::ErrorKind;
use crate::base::fault::Result;
use crate::base::fraction::Fraction;
use crate::base::weights::list::mass;
use crate::base::weights::totals::ratio;
use crate::interpret::start::{State, States};
use crate::lang::compiled::{Compiled, Endless};
use crate::lang::ir::{
    Chosen, DISCARDED, Expr, Kind, LoopKind, Pick, Policy, Pool, Query, SharedPolicy, Slot, Stmt,
};
use crate::lang::passes::prune::prune;
use crate::lang::reading::Reading;

/// Explosions are followed this far, so a turn of fate must be rarer than this to be missed.
const CUT: f64 = 1e-40;
/// No more than this share of the games may be left out.
const MOST_UNRESOLVED: f64 = 1e-12;

impl Exact {
    /// `None` if they cannot be found within this share of the budget.
    pub(crate) fn long_run_states(
        &self,
        program: &Compiled,
        game: Endless<'_>,
        share: f64,
    ) -> Result<Option<States>> {
        self.with_evaluator(program, |evaluator| {
            let meter = evaluator.meter;
            match meter.within(meter.share(share), || find(evaluator, game)) {
                Err(fault) if fault.kind() == ErrorKind::Cancelled => Err(fault),
                // The games meet any other error themselves, if it is likely enough.
                found => Ok(found.ok().flatten()),
            }
        })
    }
}

fn find(evaluator: &mut Evaluator<'_>, game: Endless<'_>) -> Result<Option<States>> {
    let (program, slots) = (evaluator.program, slots_that_matter(evaluator, game)?);
    let numbering = Arc::new(Numbering::default());
    let number = number_of_state(program, &slots, SharedPolicy(Arc::clone(&numbering) as _));
    let stmts = program.body[..=game.setup.len()].to_vec();
    evaluator.context.cut = CUT;
    evaluator.loops.shares_out_tails = true;
    // Chances to draw by need no fractions.
    evaluator.set_exact_work(Some(0.0));
    let dist = evaluator.dist(&Expr::block(stmts, number, program.span))?;

    let kept = ratio(&mass(&dist.weights), &dist.total).to_f64().value();
    let is_whole = dist.unresolved().to_f64().value() < MOST_UNRESOLVED * kept;
    if !is_whole || evaluator.stuck.is_some() {
        return Ok(None);
    }
    let states = numbering.0.lock().unwrap_or_else(PoisonError::into_inner);
    let mut chances = Vec::new();
    for (number, weight) in &dist.weights {
        let chance = Fraction::new(weight.clone(), dist.total.clone()).to_f64();
        chances.push((states[*number as usize].clone(), chance));
    }
    Ok(Some(States::new(slots, chances)))
}

/// The variables from before the loop that it or an output reads, other than to add to them.
fn slots_that_matter(evaluator: &Evaluator<'_>, game: Endless<'_>) -> Result<Vec<Slot>> {
    let (program, dummy) = (evaluator.program, evaluator.planner.dummy);
    let outputs = program.output_slots().map(|slot| Expr::var(slot, program.span));
    let outputs = Expr::new(Kind::All(outputs.collect()), program.span);
    let stmts = prune(&program.body, &outputs, dummy, &|_| true, evaluator.meter)?;
    let is_forever = |stmt: &Stmt| matches!(stmt, Stmt::Loop(it) if it.kind == LoopKind::Forever);
    let from_the_loop = stmts.iter().skip_while(|stmt| !is_forever(stmt));
    let mut slots: Vec<Slot> = from_the_loop.flat_map(|stmt| stmt.facts().reads).collect();
    slots.retain(|&slot| slot != DISCARDED && slot < game.passes.first_own);
    slots.sort_unstable();
    slots.dedup();
    Ok(slots)
}

/// The engine finds the distribution of one number, so a state becomes one, as a choice does.
fn number_of_state(program: &Compiled, slots: &[Slot], policy: SharedPolicy) -> Expr {
    let span = program.span;
    let as_pool = |&slot: &Slot| match program.variables[slot].is_pool {
        true => Pool::Var(slot),
        false => Pool::Of(Expr::number(1, span), Expr::var(slot, span)),
    };
    let known = slots.iter().map(as_pool).collect();
    let largest = u32::MAX.into();
    let chosen =
        Chosen { slot: DISCARDED, known, only_tests: false, most_dice: 1, largest, policy };
    Expr::read(Query::Read(Reading::SUM, Pool::Chosen(Box::new(chosen))), span)
}

/// Numbers the states in the order in which it is shown them.
#[derive(Default)]
struct Numbering(Mutex<IndexSet<State, FxBuildHasher>>);

impl Policy for Numbering {
    fn pick(&self, _: &Chosen, known: &[&[i64]]) -> Result<Option<Pick>> {
        let state = known.iter().map(|&dice| dice.into()).collect();
        let (number, _) = self.0.lock().unwrap_or_else(PoisonError::into_inner).insert_full(state);
        Ok(Some(Pick { option: smallvec![number as i64], player: 1 }))
    }
}
