//! An engine that refuses a program may point to another. That is tried before it is passed on, so
//! that two engines never send a user to and fro.

use std::ops::ControlFlow;

use crate::base::error::Error;
use crate::base::hint::Change;
use crate::exact::Solver;
use crate::interpret::limits::TOO_MANY_STEPS;
use crate::lang::compiled::Program;
use crate::simulate::Simulator;

/// Where a game can get stuck among few states, this share of the budget finds out.
const SHARE_FOR_SOLVING: f64 = 0.1;

/// An error of the exact engine. `goes_on` says whether the caller still waits.
pub(super) fn from_solving(
    error: Error,
    program: &Program,
    budget: f64,
    goes_on: impl Fn() -> ControlFlow<()> + Send + Sync,
) -> Error {
    let simulator = Simulator::new(0).budget(budget).on_progress(|_| goes_on());
    if !error.advises(&Change::Simulate) || !simulator.would_refuse(program) {
        return error;
    }
    let words = match program.endless() {
        Some(_) => "playing cannot estimate it either, since trial games do not settle",
        None => "playing cannot estimate it either, since some plays are too long",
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
