//! What one play may cost. Every limit follows from the one on steps.

use crate::base::fault::{Fault, Result};
use crate::base::hint::Change;

pub(crate) const DEFAULT_STEPS: f64 = 10_000_000.0;
/// Only repeated doubling reaches such a number.
pub(crate) const RUNAWAY: u64 = 1 << 31;
const DICE_HELD_PER_STEP: u64 = 4;
/// So generous that only a play that would seem to hang uses them up.
const OPERATIONS_PER_STEP: u64 = 1000;
/// The operations that it takes to read one die of a bound pool, which may have to be sorted.
pub(super) const DIE_READ: u64 = 10;

pub(crate) const TOO_MANY_STEPS: &str = "one play took more than";

pub(crate) fn step_limit(budget: f64) -> u64 {
    (DEFAULT_STEPS * budget).round() as u64
}

#[cold]
pub(crate) fn too_many_steps(limit: u64) -> Fault {
    Fault::limit(format!("{TOO_MANY_STEPS} {limit} steps (dice, loop passes and items of `of`)"))
        .hint("if it is meant to be that long", tenfold_budget(limit))
        .hint("to see if it may never end, and where it gets stuck", Change::Solve)
}

/// So many plays were discarded, and so many kept, before the work ran out.
pub(crate) fn too_rare(discarded: u64, kept: u64, limit: u64) -> Fault {
    let plays = discarded + kept;
    Fault::limit(format!("`given` holds too seldom to sample: in {kept} of {plays} plays"))
        .hint("for the exact odds, which need no luck", Change::Solve)
        .hint("to try for longer", tenfold_budget(limit))
}

/// `evidence` says how far a variable of `forever` has got.
pub(crate) fn grows_for_ever(name: &str, is_pool: bool, evidence: &str) -> Fault {
    let fault = Fault::limit(format!("`{name}` seems to grow without bound: {evidence}"));
    fault.help(if is_pool {
        format!("a long run needs a limit on its dice, as in `{name} = highest(10, {name})`")
    } else {
        format!(
            "in the loop, cap it with `{name} = max(-100, min({name}, 100))`, or wrap it round with `{name} = {name} % 40`; for a rate, output what one pass adds"
        )
    })
}

#[inline]
pub(super) fn check_operations(operations: u64, limit: u64) -> Result<()> {
    let most = limit.saturating_mul(OPERATIONS_PER_STEP);
    if operations > most { Err(too_many_operations(limit)) } else { Ok(()) }
}

#[cold]
fn too_many_operations(limit: u64) -> Fault {
    Fault::limit("one play reads its pools or works out its expressions too many times")
        .help("read a large pool once, before the loop, and keep the answer with `let`")
        .hint("if it is meant to be that long", tenfold_budget(limit))
}

pub(super) fn check_held(dice: u64, limit: u64) -> Result<()> {
    let most = limit.saturating_mul(DICE_HELD_PER_STEP);
    if dice <= most {
        return Ok(());
    }
    let fault = Fault::limit(format!("one play holds more than {most} dice"));
    Err(fault.hint("if it is meant to hold so many", tenfold_budget(limit)))
}

/// Makes room for more dice. A raised budget may allow more of them than the machine can hold.
#[inline]
pub(super) fn reserve(dice: &mut Vec<i64>, more: u64) -> Result<()> {
    let has_room = usize::try_from(more).is_ok_and(|more| dice.try_reserve(more).is_ok());
    if has_room { Ok(()) } else { Err(out_of_memory(more.saturating_add(dice.len() as u64))) }
}

#[cold]
fn out_of_memory(dice: u64) -> Fault {
    Fault::limit(format!("there is not enough memory to hold {dice} dice"))
        .help("use a smaller pool, or throw it in parts with a loop")
}

pub(crate) fn tenfold_budget(limit: u64) -> Change {
    Change::Budget((10.0 * limit as f64 / DEFAULT_STEPS).ceil().max(1.0))
}
