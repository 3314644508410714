//! The third engine: distributions in whole-number weights over one denominator. They are exact
//! where that is affordable, and otherwise lower bounds.
//!
//! - `output` solves one output, and `figures` says which of its figures are sure. `given` scales
//!   chances to the plays that are kept.
//! - `eval` gives the `dist` of an expression, adding independent parts with `sums`, or `rounded`.
//! - `pool` answers questions about pools without listing their throws.
//! - `block` runs statements on a `table` of states, as `plan` has arranged them.
//! - `loops` turns a loop into a `graph` for `markov`, and `rewards` finds a counter's moments.
//!   `forever` finds the long run of a loop that never ends, and `states` hands that to the simulator.
//! - `oracle` gives the outcomes of single rolls to the search for a strategy, and `algebra` lends the
//!   methods to AnyDice's language.
//! - `shared` and `family` let the programs of a sweep use each other's work.

mod algebra;
mod blame;
mod block;
mod cache;
mod context;
mod dist;
mod eval;
mod family;
mod figures;
mod forever;
mod given;
mod graph;
mod loops;
mod moments;
pub(crate) mod odds;
mod oracle;
mod output;
pub(crate) mod plan;
mod pool;
mod recurrence;
mod rewards;
mod rounded;
mod shared;
mod states;
mod sums;
mod table;
mod tail;
mod throws;

use std::fmt;
use std::ops::ControlFlow;

pub(crate) use crate::lang::passes::prune::prune;
pub(crate) use algebra::Algebra;
pub(crate) use dist::Dist;
pub use odds::Odds;
pub(crate) use oracle::{Oracle, Outcomes};

use crate::base::error::{Error, ErrorKind};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed::LEAST_TAIL;
use crate::base::weights::ordered::OrderedMap;
use crate::lang::compiled::Program;
use crate::lang::ir::Expr;
use crate::lang::passes::prune::slice_outputs;
use eval::Evaluator;
use figures::Figures;
use output::Search;
use shared::SharedCache;

/// Fewer programs than this are solved one by one.
const LEAST_FAMILY: usize = 8;
/// A family that needs more than this share of one program's budget is solved one by one.
const SHARE_FOR_FAMILY: f64 = 0.5;

/// How much of a distribution is wanted. Less is often much faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The mean, variance, range and quartiles. A number with more than two outcomes lists none.
    Summary,
    /// The chance of every outcome too.
    #[default]
    Chances,
    /// The same, to be printed as fractions. That work counts against the budget, and fractions
    /// that are too long for it are rounded.
    Fractions,
}

type Progress<'a> = Box<dyn Fn(f64) -> ControlFlow<()> + Send + Sync + 'a>;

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
pub struct Solver<'a> {
    tail: f64,
    budget: f64,
    detail: Detail,
    exact_work: Option<f64>,
    progress: Option<Progress<'a>>,
    shared: SharedCache,
}

impl<'a> Solver<'a> {
    /// A solver with a tail of 10<sup>-12</sup> and the usual budget.
    pub fn new() -> Self {
        Self {
            tail: 1e-12,
            budget: 1.0,
            detail: Detail::Chances,
            exact_work: None,
            progress: None,
            shared: SharedCache::default(),
        }
    }

    /// The most probability that may be left unresolved by cutting off explosions and counters, or
    /// by rounding. With `given`, it is a share of the plays that are kept.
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

    /// What to find. The default is [`Detail::Chances`].
    #[must_use]
    pub fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Takes the rounded method wherever there is one, so that tests can hold it against the exact.
    /// It is no part of the stable interface.
    #[doc(hidden)]
    #[must_use]
    pub fn always_rounded(self) -> Self {
        Self { exact_work: Some(0.0), ..self }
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
        if !(1e-300..1.0).contains(&self.tail) {
            let error =
                Error::plain(ErrorKind::Invalid, format!("the tail cannot be {:?}", self.tail));
            return Err(error.with_help("choose a chance from 1e-300 to below 1, such as 1e-12"));
        }
        let report = |share| self.goes_on(share);
        let meter = Meter::new(self.budget, &report);
        let algebra =
            Algebra { meter: &meter, detail: self.detail, may_round: self.tail >= LEAST_TAIL };
        let solved = match &program.anydice {
            Some(script) => {
                program.run_anydice(script, algebra).map(|(odds, named)| (odds, Some(named)))
            }
            None => self.solve_outputs(program).map(|odds| (odds, None)),
        };
        solved.map_err(|fault| program.sources.explain(&fault))
    }

    fn solve_outputs(&self, program: &Program) -> Result<Vec<Odds>> {
        let program = program.without_choices(self.budget, 1, &|share| self.goes_on(share))?;
        self.with_evaluator(program, |evaluator| {
            let slices = slice_outputs(program, evaluator.planner.dummy, evaluator.meter)?;
            let Self { tail, detail, exact_work, .. } = *self;
            let mut search = Search::new(evaluator, tail, detail, exact_work);
            search.settle_condition()?;
            slices
                .iter()
                .zip(&program.outputs)
                .map(|(slice, output)| search.odds(slice, output))
                .collect()
        })
    }

    fn goes_on(&self, share: f64) -> bool {
        self.progress.as_ref().is_none_or(|report| report(share).is_continue())
    }

    fn with_evaluator<T>(
        &self,
        program: &Program,
        task: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> T {
        let report = |share| self.goes_on(share);
        let watch = || report(0.0);
        let meter = Meter::new(self.budget, &report);
        task(&mut Evaluator::new(program, &meter, &self.shared, self.budget, &watch))
    }

    /// The odds of those programs that can be solved together; see `family`.
    pub(crate) fn solve_families(&self, programs: &[&Program]) -> Vec<Option<Vec<Odds>>> {
        let mut solved: Vec<Vec<Option<Odds>>> =
            programs.iter().map(|it| vec![None; it.outputs.len()]).collect();
        let slices_of = |program: &&Program| {
            let has_loops = programs.len() >= LEAST_FAMILY
                && (1e-300..1.0).contains(&self.tail)
                && program.condition.is_none()
                && program.goal.is_none()
                && program.body.iter().any(|stmt| stmt.facts().loops);
            let meter = Meter::new(self.budget, &|_| true);
            let slices =
                has_loops.then(|| slice_outputs(program, program.variables.len(), &meter).ok());
            slices.flatten().unwrap_or_default()
        };
        let slices: Vec<Vec<Expr>> = programs.iter().map(slices_of).collect();
        let mut families = OrderedMap::<_, (Vec<(usize, usize)>, Vec<Vec<i64>>)>::default();
        for (index, program) in programs.iter().enumerate() {
            for (place, slice) in slices[index].iter().enumerate() {
                if let Some((pattern, constants)) = family::split(slice) {
                    let (places, members) = families.entry((pattern, &program.texts)).or_default();
                    places.push((index, place));
                    members.push(constants);
                }
            }
        }
        for ((pattern, _), (places, members)) in
            families.iter().filter(|(_, (it, _))| it.len() >= LEAST_FAMILY)
        {
            let (first, place) = places[0];
            self.with_evaluator(programs[first], |evaluator| {
                let meter = evaluator.meter;
                evaluator.context.cut = self.tail / 4.0;
                let solve = || family::solve(evaluator, &slices[first][place], pattern, members);
                // Whatever goes wrong does so again in the program that it belongs to.
                let dists = meter.within(meter.share(SHARE_FOR_FAMILY), solve).ok().flatten();
                for (&(index, place), dist) in places.iter().zip(dists.into_iter().flatten()) {
                    let odds = if programs[index].outputs[place].is_text {
                        Odds::of_texts(programs[index], &dist, meter).ok()
                    } else {
                        let figures = Figures::of(&dist, || 0.0);
                        Some(Odds::of_numbers(dist, figures))
                    };
                    solved[index][place] = if self.detail == Detail::Summary {
                        odds.map(Odds::into_summary)
                    } else {
                        odds
                    };
                }
            });
        }
        solved.into_iter().map(|outputs| outputs.into_iter().collect()).collect()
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
