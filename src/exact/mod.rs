//! The third engine: exact distributions, in whole-number weights over one denominator.
//!
//! - `eval` gives the `dist` of an expression, adding independent parts with `sums`.
//! - `pool` answers questions about pools without listing their throws.
//! - `block` runs statements on a `table` of states, as `plan` has arranged them.
//! - `chain` solves loops as absorbing Markov chains.
//! - `meter` counts the work against the budget.
//! - `shared` lets one program use what another has found.

mod block;
mod cache;
mod chain;
mod dist;
mod eval;
pub(crate) mod odds;
mod plan;
mod pool;
mod recurrence;
mod shared;
mod sums;
mod table;

use std::fmt;
use std::ops::ControlFlow;

pub use odds::Odds;

use crate::budget::meter::Meter;
use crate::error::{Error, ErrorKind};
use crate::hint::Change;
use crate::lang::program::Program;
use crate::lang::source::{Fault, Result};
use eval::Evaluator;
use shared::SharedCache;

type Progress<'a> = Box<dyn Fn(f64) -> ControlFlow<()> + Send + Sync + 'a>;

/// Finds the exact odds of programs.
///
/// One solver can serve several threads, and programs that have a costly part in common, such as
/// those of a sweep, then share the work. Each is still charged for all that it uses, so whether it
/// fits the budget does not depend on the others.
///
/// ```
/// use astragal::{Program, Solver};
///
/// let odds = Solver::new().tail(1e-6).solve(&Program::parse("d6!")?)?;
/// assert_eq!(odds[0].exact_mean().unwrap().to_string(), "21/5");
/// assert!(odds[0].unresolved().to_f64() <= 1e-6);
/// # Ok::<(), astragal::Error>(())
/// ```
pub struct Solver<'a> {
    tail: f64,
    budget: f64,
    progress: Option<Progress<'a>>,
    shared: SharedCache,
}

impl<'a> Solver<'a> {
    /// A solver with a tail of 10<sup>-12</sup> and the usual budget.
    pub fn new() -> Self {
        Self { tail: 1e-12, budget: 1.0, progress: None, shared: SharedCache::default() }
    }

    /// The most probability that may be left unresolved when explosions and counters are cut off.
    /// It must be at least 10<sup>-300</sup> and below 1.
    #[must_use]
    pub fn tail(mut self, tail: f64) -> Self {
        self.tail = tail;
        self
    }

    /// Scales the budget of each program, which is worth about 30 seconds and 2 GiB.
    #[must_use]
    pub fn budget(mut self, scale: f64) -> Self {
        self.budget = scale;
        // What was found under a larger limit on steps may be refused now.
        self.shared = SharedCache::default();
        self
    }

    /// Calls `report` now and then with the share of the budget that is spent. If it breaks,
    /// solving fails with [`ErrorKind::Cancelled`].
    #[must_use]
    pub fn on_progress(
        mut self,
        report: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'a,
    ) -> Self {
        self.progress = Some(Box::new(report));
        self
    }

    /// The odds of each of the program's outputs.
    ///
    /// # Errors
    ///
    /// If overflow, division by zero or an invalid die can happen, or the budget is too small.
    pub fn solve(&self, program: &Program) -> Result<Vec<Odds>, Error> {
        self.solve_outputs(program).map_err(|fault| program.sources.explain(&fault))
    }

    fn solve_outputs(&self, program: &Program) -> Result<Vec<Odds>> {
        if !(1e-300..1.0).contains(&self.tail) {
            let fault = Fault::new(ErrorKind::Invalid, format!("the tail cannot be {}", self.tail));
            return Err(fault.help("choose a chance from 1e-300 to below 1, such as 1e-12"));
        }
        let report =
            |share| self.progress.as_ref().is_none_or(|report| report(share).is_continue());
        let watch = || report(0.0);
        let meter = Meter::new(self.budget, &report);
        let mut evaluator = Evaluator::new(program, &meter, &self.shared, self.budget, &watch);
        let slices = plan::slice_outputs(program, evaluator.discard, &meter)?;
        let mut all = Vec::new();
        for (slice, output) in slices.iter().zip(&program.outputs) {
            // How many cuts add up is not known beforehand, so try again if together they are too much.
            let mut cut = self.tail / 4.0;
            let dist = loop {
                evaluator.set_cut(cut);
                let dist = evaluator.output(slice)?;
                let unresolved = dist.unresolved().to_f64().value();
                if unresolved <= self.tail {
                    break dist;
                }
                cut *= self.tail / unresolved / 2.0;
                if cut < 1e-320 || cut < self.tail * 1e-60 {
                    let fault = Fault::limit(
                        "too much of this game depends on explosions that are cut off",
                    );
                    return Err(fault
                        .help("a loop may wait for a roll that is all but impossible")
                        .hint("to see whether it ends in practice", Change::Simulate));
                }
            };
            meter.keep(dist.bytes())?;
            all.push(Odds::new(program, output, dist, evaluator.stuck.clone(), &meter)?);
        }
        Ok(all)
    }
}

impl Default for Solver<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("tail", &self.tail)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}

impl Program {
    /// The exact odds of each output. [`Solver`] has more options.
    ///
    /// ```
    /// let odds = astragal::Program::parse("4d6kh3")?.odds()?;
    /// assert_eq!(odds[0].probability(18).to_string(), "7/432");
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`].
    pub fn odds(&self) -> Result<Vec<Odds>, Error> {
        Solver::new().solve(self)
    }
}
