//! Solves the outputs of one program, or those of a family of programs together.

use super::algebra::Algebra;
use super::evaluator::Evaluator;
use super::family;
use super::figures::Figures;
use super::odds::{Detail, Odds};
use super::output::Search;
use super::shared::SharedCache;
use crate::base::fault::{Result, Span};
use crate::base::limits::{Limits, Progress};
use crate::base::meter::Meter;
use crate::base::weights::fixed::LEAST_TAIL;
use crate::base::weights::ordered::OrderedMap;
use crate::lang::compiled::{Compiled, Output};
use crate::lang::ir::{Expr, Slot, Stmt};
use crate::lang::ops::Unary;
use crate::lang::passes::prune::slice_outputs;

/// Fewer programs than this are solved one by one.
const LEAST_FAMILY: usize = 8;
/// A family that needs more than this share of one program's budget is solved one by one.
const SHARE_FOR_FAMILY: f64 = 0.5;

/// The exact engine with its options. Programs that it solves share their costly parts.
pub(crate) struct Exact {
    pub tail: f64,
    pub detail: Detail,
    /// See `Context::exact_work`.
    pub exact_work: Option<f64>,
    pub limits: Limits,
    shared: SharedCache,
}

impl Exact {
    pub fn new() -> Self {
        let (limits, shared) = Default::default();
        Self { tail: 1e-12, detail: Detail::Chances, exact_work: None, limits, shared }
    }

    pub fn with_limits(self, limits: Limits) -> Self {
        // What was found under a larger limit on steps may be refused now.
        Self { limits, shared: SharedCache::default(), ..self }
    }

    pub fn has_valid_tail(&self) -> bool {
        (1e-300..1.0).contains(&self.tail)
    }

    /// The odds of each output of a program without choices.
    pub fn solve(&self, program: &Compiled) -> Result<Vec<Odds>> {
        let report = |share| self.goes_on(share);
        let (watch, meter) = (|| report(0.0), Meter::new(self.limits.budget, &report));
        let solve = |program: &Compiled| -> Result<Vec<Odds>> {
            let evaluator =
                &mut Evaluator::new(program, &meter, &self.shared, self.limits.budget, &watch);
            let slices = slice_outputs(program, evaluator.planner.dummy, &meter)?;
            let mut search = Search::new(evaluator, self.tail, self.detail, self.exact_work);
            search.settle_condition()?;
            let outputs = slices.iter().zip(&program.outputs);
            outputs.map(|(slice, output)| search.odds(slice, output)).collect()
        };
        let (conditional, plain): (Vec<_>, Vec<_>) =
            program.outputs.iter().partition(|output| output.condition.is_some());
        if conditional.is_empty() {
            return solve(program);
        }
        let outputs = plain.into_iter().cloned().collect();
        let mut plain = solve(&Compiled { outputs, ..program.clone() })?.into_iter();
        let odds = |output: &Output| match output.condition {
            Some(condition) => Ok(solve(&under_condition(program, output, condition))?.remove(0)),
            None => Ok(plain.next().expect("it was solved with the others")),
        };
        program.outputs.iter().map(odds).collect()
    }

    /// Lends the engine's methods to a task.
    pub fn with_algebra<T>(&self, task: impl FnOnce(Algebra<'_>) -> T) -> T {
        let report = |share| self.goes_on(share);
        let meter = &Meter::new(self.limits.budget, &report);
        task(Algebra { meter, detail: self.detail, may_round: self.tail >= LEAST_TAIL })
    }

    fn goes_on(&self, share: f64) -> bool {
        self.limits.goes_on(Progress::Budget(share))
    }

    pub(super) fn with_evaluator<T>(
        &self,
        program: &Compiled,
        task: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> T {
        let report = |share| self.goes_on(share);
        let watch = || report(0.0);
        let meter = Meter::new(self.limits.budget, &report);
        task(&mut Evaluator::new(program, &meter, &self.shared, self.limits.budget, &watch))
    }

    /// The odds of those programs that can be solved together; see `family`.
    pub fn solve_families(&self, programs: &[&Compiled]) -> Vec<Option<Vec<Odds>>> {
        let mut solved: Vec<Vec<Option<Odds>>> =
            programs.iter().map(|it| vec![None; it.outputs.len()]).collect();
        let slices_of = |program: &&Compiled| {
            let has_loops = programs.len() >= LEAST_FAMILY
                && self.has_valid_tail()
                && program.condition.is_none()
                && program.goal.is_none()
                && program.outputs.iter().all(|it| it.slots().count() == 1 && !it.is_joint())
                && program.body.iter().any(|stmt| stmt.facts().loops);
            let meter = Meter::new(self.limits.budget, &|_| true);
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
                    let (program, output) = (programs[index], &programs[index].outputs[place]);
                    let odds = if !output.is_number() {
                        Odds::of_values(&dist, |raw| program.output_value(output, |_| raw), meter)
                            .ok()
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

/// The program with just this output, whose own condition discards the play.
fn under_condition(program: &Compiled, output: &Output, (holds, span): (Slot, Span)) -> Compiled {
    let mut alone = program.clone();
    let fails = Expr::unary(Unary::Not, Expr::var(holds, span), span);
    alone.body.push(Stmt::If(vec![(fails, vec![Stmt::Discard])], Vec::new()));
    alone.outputs = vec![Output { condition: None, ..output.clone() }];
    alone.condition = Some(span);
    alone
}
