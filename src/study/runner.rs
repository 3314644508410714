//! Runs every case of a study on one of the three engines.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::case::{Case, Study};
use super::queue::{Queue, Solved};
use super::referral;
use super::results::{Entry, Results, Runs};
use super::strategies::{Strategies, Worth};
use crate::base::error::{Error, ErrorKind};
use crate::base::limits::{Limits, Progress};
use crate::base::threads::with_helpers;
use crate::exact::Detail;
use crate::program::Program;
use crate::program::roller::Roller;
use crate::program::simulator::Simulator;
use crate::program::solver::Solver;
use crate::program::strategy::Strategist;
use crate::roll::Play;
use crate::simulate::{Series, Tally};

/// One traced play of one case, from [`Runner::rolls`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Roll {
    /// What was played.
    pub case: Arc<Case>,
    /// Counts the plays of the case from 1.
    pub number: u64,
    /// What came up.
    pub play: Play,
}

/// Solves or plays a [`Study`].
///
/// ```
/// use astragal::Template;
/// use astragal::study::{Runner, Study};
///
/// let study = Study::new(&[Template::parse("2d6")?], &[])?;
/// let runner = Runner::new();
/// let results = runner.stats(&study, &[10, 100_000], 42)?.with_expected(&runner.odds(&study)?);
/// let entry = &results.entries()[0];
/// assert!(entry.distance(1) < entry.distance(0));
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Runner {
    tail: Option<f64>,
    detail: Detail,
    limits: Limits,
}

impl Runner {
    /// A runner with the usual tail and limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Solver::tail`].
    #[must_use]
    pub fn tail(self, tail: f64) -> Self {
        Self { tail: Some(tail), ..self }
    }

    /// As [`Solver::detail`].
    #[must_use]
    pub fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Replaces all the limits. If playing is stopped, its results are [partial](Results::is_partial).
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The exact odds of every output of every case. Cases share the work that they have in common,
    /// and one budget of memory: once their exact fractions fill it, those of later cases are rounded.
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`], from the first case that fails.
    pub fn odds(&self, study: &Study) -> Result<Results, Error> {
        let mut entries = Vec::new();
        for (case, solved) in study.cases.iter().zip(self.solve_cases(study)) {
            let (solved, named) = solved.map_err(|error| {
                let error = referral::from_solving(error, case.program(), &self.limits);
                case.combination.blame(error)
            })?;
            let case = named.map_or_else(|| Arc::clone(case), |program| case.with_program(program));
            for (mut entry, odds) in Entry::all_of(&case).into_iter().zip(solved) {
                entry.odds = Some(odds);
                entries.push(entry);
            }
        }
        Ok(Results { entries, runs: None, ranking: None })
    }

    /// Gets a study ready to be played: if it has one case with choices, finds and keeps the best play.
    /// The engines would do so themselves, in the middle of their own progress.
    ///
    /// # Errors
    ///
    /// If a program is AnyDice's, and as for [`Strategist::solve`].
    pub fn prepare(&self, study: &Study) -> Result<(), Error> {
        match &study.cases[..] {
            [case] => case.program().prepare(&self.limits),
            cases => cases.iter().try_for_each(|case| case.program().require_plays()),
        }
    }

    /// The best play of every case, one after the other.
    ///
    /// # Errors
    ///
    /// As for [`Strategist::solve`], from the first case that fails.
    pub fn strategies(&self, study: &Study) -> Result<Strategies, Error> {
        self.strategies_at(study, &[])
    }

    /// The same, as far as [`Strategist::solve_at`] goes.
    ///
    /// # Errors
    ///
    /// As for [`strategies`](Self::strategies).
    pub fn strategies_at(&self, study: &Study, at: &[(&str, &str)]) -> Result<Strategies, Error> {
        let total = study.cases.len() as u64;
        let mut strategies = Strategies { worths: Vec::new(), only: None, rules: None };
        for (done, case) in (0..).zip(&study.cases) {
            let limits = match total {
                1 => self.limits.clone(),
                _ => self.limits.for_part(move |_| Progress::Cases { done, total }),
            };
            let strategy =
                Strategist::new().limits(limits).solve_at(&own(case.program(), study), at);
            let strategy = strategy.map_err(|error| case.combination.blame(error))?;
            strategies.worths.push(Worth::new(case, &strategy));
            if total == 1 {
                strategies.only = Some(strategy);
            }
        }
        Ok(strategies)
    }

    /// A strategist with its limits.
    pub fn strategist(&self) -> Strategist {
        Strategist::new().limits(self.limits.clone())
    }

    /// The odds of the cases in order, at least as far as the first that fails.
    fn solve_cases(&self, study: &Study) -> Vec<Solved> {
        let total = study.cases.len();
        let (next, done) = (AtomicUsize::new(0), Arc::new(AtomicU64::new(0)));
        let mut limits = self.limits.clone();
        if total > 1 {
            let (done, total) = (Arc::clone(&done), total as u64);
            // The threads go to the cases.
            limits = limits
                .threads(1)
                .for_part(move |_| Progress::Cases { done: done.load(Relaxed), total });
        }
        let mut solver = Solver::new().limits(limits).detail(self.detail);
        if let Some(tail) = self.tail {
            solver = solver.tail(tail);
        }

        let programs: Vec<_> = study.cases().map(Case::program).collect();
        let compiled: Option<Vec<_>> = programs.iter().map(|program| program.compiled()).collect();
        let together = solver.0.solve_families(&compiled.unwrap_or_default());
        let queue = Queue::new(self.limits.budget);
        let work = || {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(program) = programs.get(index) else { break };
                let turn = queue.turn(index);
                let solved = match together.get(index).cloned().flatten() {
                    Some(odds) => Ok((odds, None)),
                    None => solver.solve_and_name(&own(program, study)),
                };
                if !turn.hand_in(solved) {
                    // The earlier cases are all under way, and the later ones no longer matter.
                    next.store(total, Relaxed);
                }
                done.fetch_add(1, Relaxed);
            }
        };
        with_helpers(self.limits.threads.min(total), |_| work(), work);
        queue.into_results()
    }

    /// Plays every case in one run for each of the `counts`. Each run starts from the seed, so it
    /// gives the same tally as it would alone.
    ///
    /// # Errors
    ///
    /// As for [`Simulator::run`], or if there are no counts.
    pub fn stats(&self, study: &Study, counts: &[u64], seed: u64) -> Result<Results, Error> {
        if counts.is_empty() {
            return Err(Error::plain(ErrorKind::Invalid, "no number of plays was given"));
        }
        self.play(study, counts, seed, |simulator, program, plays| simulator.run(program, plays))
    }

    /// Like [`stats`](Self::stats) with one count, and also hands every play to `receive`, case by
    /// case, as [`Simulator::run_series`] does.
    ///
    /// # Errors
    ///
    /// As for [`Simulator::run`].
    pub fn series(
        &self,
        study: &Study,
        plays: u64,
        seed: u64,
        mut receive: impl FnMut(&Series<'_>) -> ControlFlow<()> + Send,
    ) -> Result<Results, Error> {
        self.play(study, &[plays], seed, |simulator, program, plays| {
            simulator.run_series(program, plays, &mut receive)
        })
    }

    fn play(
        &self,
        study: &Study,
        counts: &[u64],
        seed: u64,
        mut run: impl FnMut(&Simulator, &Program, u64) -> Result<Vec<Tally>, Error>,
    ) -> Result<Results, Error> {
        self.prepare(study)?;
        let per_case = counts.iter().copied().fold(0, u64::saturating_add);
        let total = per_case.saturating_mul(study.cases.len() as u64);
        let mut before: u64 = 0;
        let mut entries = Vec::new();
        for case in &study.cases {
            let (mut outputs, program) = (Entry::all_of(case), own(case.program(), study));
            for &plays in counts {
                let limits = self.limits.for_part(move |progress| {
                    let done = if let Progress::Plays { done, .. } = progress { done } else { 0 };
                    Progress::Plays { done: before.saturating_add(done), total }
                });
                let tallies = run(&Simulator::new(seed).limits(limits), &program, plays)
                    .map_err(|error| blame_play(error, case, self.limits.budget))?;
                for (entry, tally) in outputs.iter_mut().zip(tallies) {
                    entry.tallies.push(tally);
                }
                before = before.saturating_add(plays);
            }
            entries.extend(outputs);
        }
        Ok(Results { entries, runs: Some(Runs { counts: counts.to_vec(), seed }), ranking: None })
    }

    /// Plays each case so many times, with every die traced. Each case starts from the seed.
    ///
    /// An item is an error where [`Roller::roll`] would give one.
    pub fn rolls(
        &self,
        study: &Study,
        times: u64,
        seed: u64,
    ) -> impl Iterator<Item = Result<Roll, Error>> + use<> {
        let limits = self.limits.clone();
        study.cases.clone().into_iter().flat_map(move |case| {
            let budget = limits.budget;
            let mut roller = Roller::new(case.program(), seed).limits(limits.clone());
            (1..=times).map(move |number| {
                let play = roller.roll().map_err(|error| blame_play(error, &case, budget))?;
                Ok(Roll { case: Arc::clone(&case), number, play })
            })
        })
    }
}

fn blame_play(error: Error, case: &Case, budget: f64) -> Error {
    case.combination.blame(referral::from_playing(error, case.program(), budget))
}

/// A program keeps its best play or its long run, and those of a whole sweep would not fit the
/// memory. So a copy finds it.
fn own(program: &Program, study: &Study) -> Program {
    if study.cases.len() > 1 { program.detached() } else { program.clone() }
}
