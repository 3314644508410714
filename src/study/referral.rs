//! An engine that refuses a program may point to another. That is tried before it is passed on, so
//! that two engines never send a user to and fro.

use crate::base::error::Error;
use crate::base::hint::Change;
use crate::base::limits::{Limits, Progress};
use crate::interpret::limits::TOO_MANY_STEPS;
use crate::lang::compiled::Compiled;
use crate::program::solver::Solver;
use crate::program::{Program, Simulator};
use crate::simulate::has_too_long_plays;

/// Where a game can get stuck among few states, this share of the budget finds out.
const SHARE_FOR_SOLVING: f64 = 0.1;

/// An error of the exact engine.
pub(super) fn from_solving(error: Error, program: &Program, limits: &Limits) -> Error {
    let may_be_long = |it: &&Compiled| it.loops && !it.has_choices;
    let Some(compiled) = program.compiled().filter(may_be_long) else { return error };
    if !error.advises(&Change::Simulate) {
        return error;
    }
    let simulator = Simulator::new(0).limits(limits.for_part(|_| Progress::Budget(1.0)));
    let words = match program.is_endless() {
        true if simulator.run(program, 1).is_err_and(|error| error.is_limit()) => {
            "playing cannot estimate it either, since trial games do not settle"
        }
        false if has_too_long_plays(compiled, limits) => {
            "playing cannot estimate it either, since some plays are too long"
        }
        _ => return error,
    };
    error.instead_of(&Change::Simulate, words)
}

/// An error met in play.
pub(super) fn from_playing(error: Error, program: &Program, budget: f64) -> Error {
    let solve = || Solver::new().budget(SHARE_FOR_SOLVING * budget).solve(program);
    let is_too_long = error.message().starts_with(TOO_MANY_STEPS);
    if !is_too_long || !solve().is_err_and(|error| error.is_limit()) {
        return error;
    }
    let words = "if a variable can wander off, bound it, or end the loop after so many passes";
    error.instead_of(&Change::Solve, words)
}
