//! Finds the exact odds of a program, in either language.

use std::fmt;
use std::sync::Arc;

use super::handle::{AnyDice, Language, Program};
use crate::anydice;
use crate::base::error::{Error, ErrorKind};
use crate::base::fault::Result;
use crate::base::limits::Limits;
use crate::exact::{Detail, Exact, Odds};
use crate::lang::compiled::Output;

/// Finds the odds of programs: exactly or, where fractions would cost too much, as lower bounds.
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
pub struct Solver(pub(crate) Exact);

impl Solver {
    /// A solver with a tail of 10<sup>-12</sup> and the usual limits.
    pub fn new() -> Self {
        Self(Exact::new())
    }

    /// The most probability that may be left unresolved by cutting off explosions and counters, or
    /// by rounding. With `given`, it is a share of the plays that are kept.
    /// It must be at least 10<sup>-300</sup> and below 1.
    #[must_use]
    pub fn tail(mut self, tail: f64) -> Self {
        self.0.tail = tail;
        self
    }

    /// What to find. The default is [`Detail::Chances`].
    #[must_use]
    pub fn detail(mut self, detail: Detail) -> Self {
        self.0.detail = detail;
        self
    }

    /// Replaces all the limits. Each program has the whole budget.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self(self.0.with_limits(limits))
    }

    /// Changes just [`Limits::budget`].
    #[must_use]
    pub fn budget(self, scale: f64) -> Self {
        let limits = self.0.limits.clone().budget(scale);
        self.limits(limits)
    }

    /// Takes the rounded method wherever there is one, so that tests can hold it against the exact.
    /// It is no part of the stable interface.
    #[doc(hidden)]
    #[must_use]
    pub fn always_rounded(mut self) -> Self {
        self.0.exact_work = Some(0.0);
        self
    }

    /// The odds of each of the program's outputs, or of each that an AnyDice program gives.
    ///
    /// # Errors
    ///
    /// If overflow, division by zero or an invalid die can happen, no play meets a `given`, or the
    /// budget is too small.
    pub fn solve(&self, program: &Program) -> Result<Vec<Odds>, Error> {
        self.solve_and_name(program).map(|(odds, _)| odds)
    }

    /// For an AnyDice program, also a copy that has the outputs and the notes of this run.
    pub(crate) fn solve_and_name(
        &self,
        program: &Program,
    ) -> Result<(Vec<Odds>, Option<Program>), Error> {
        let exact = &self.0;
        if !exact.has_valid_tail() {
            let error =
                Error::plain(ErrorKind::Invalid, format!("the tail cannot be {:?}", exact.tail));
            return Err(error.with_help("choose a chance from 1e-300 to below 1, such as 1e-12"));
        }
        let solved = match &program.0 {
            Language::Astragal(playable) => {
                playable.without_choices(&exact.limits).and_then(|it| Ok((exact.solve(it)?, None)))
            }
            Language::AnyDice(anydice) => self.run_anydice(anydice),
        };
        solved.map_err(|fault| program.explain(&fault))
    }

    fn run_anydice(&self, program: &AnyDice) -> Result<(Vec<Odds>, Option<Program>)> {
        let (script, sources) = (Arc::clone(&program.script), program.sources.clone());
        let (named, notes) =
            self.0.with_algebra(|algebra| anydice::run(&script, &sources, algebra))?;
        let (outputs, odds) =
            named.into_iter().map(|(name, odds)| (Output::of_number(name, 0), odds)).unzip();
        let has_run = Arc::new(AnyDice { script, sources, outputs, notes });
        Ok((odds, Some(Program(Language::AnyDice(has_run)))))
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("tail", &self.0.tail).finish_non_exhaustive()
    }
}
