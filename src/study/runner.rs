//! Runs every case of a study on one of the three engines.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, thread};

use super::case::{Case, Study};
use super::queue::{Queue, Solved};
use super::referral;
use super::results::{Entry, Results, Runs};
use super::strategies::{Strategies, Worth};
use crate::base::error::{Error, ErrorKind};
use crate::base::threads::thread_count;
use crate::best_play::Strategist;
use crate::exact::{Detail, Solver};
use crate::lang::compiled::Program;
use crate::roll::{Play, Roller};
use crate::simulate::{Series, Simulator, Tally};

const STACK_BYTES: usize = 8 << 20;

type Watcher<'a> = Box<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync + 'a>;

/// How far a [`Runner`] has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// One case is being solved, and has spent this share of its budget.
    Budget(f64),
    /// Several cases are being solved.
    Cases {
        /// How many are solved.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// Cases are being played.
    Plays {
        /// The plays that are finished, over all cases and runs.
        done: u64,
        /// The plays that were asked for.
        total: u64,
    },
}

/// One traced play of one case, from [`Runner::rolls`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Roll<'a> {
    /// What was played.
    pub case: &'a Case,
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
pub struct Runner<'a> {
    tail: Option<f64>,
    budget: f64,
    detail: Detail,
    threads: usize,
    watcher: Watcher<'a>,
}

impl<'a> Runner<'a> {
    /// A runner with the usual tail and budget, on the caller's thread alone.
    pub fn new() -> Self {
        let watcher = Box::new(|_| ControlFlow::Continue(()));
        Self { tail: None, budget: 1.0, detail: Detail::default(), threads: 1, watcher }
    }

    /// As [`Solver::tail`].
    #[must_use]
    pub fn tail(self, tail: f64) -> Self {
        Self { tail: Some(tail), ..self }
    }

    /// Scales the limits on work and memory.
    #[must_use]
    pub fn budget(self, scale: f64) -> Self {
        Self { budget: scale, ..self }
    }

    /// As [`Solver::detail`].
    #[must_use]
    pub fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Uses up to this many threads, the caller's included; 0 means one for each core. Results do
    /// not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `report` now and then, from any of the threads. If it breaks, solving fails with
    /// [`ErrorKind::Cancelled`], and playing returns [partial](Results::is_partial) results.
    #[must_use]
    pub fn on_progress(
        self,
        report: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'a,
    ) -> Self {
        Self { watcher: Box::new(report), ..self }
    }

    /// The exact odds of every output of every case. Cases share the work that they have in common,
    /// and one budget of memory: once their exact fractions fill it, those of later cases are rounded.
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`], from the first case that fails.
    pub fn odds(&self, study: &Study) -> Result<Results, Error> {
        self.keep_best_play(study)?;
        let mut entries = Vec::new();
        for (case, solved) in study.cases.iter().zip(self.solve_cases(study)) {
            let (solved, named) = solved.map_err(|error| {
                let goes_on = || (self.watcher)(Progress::Budget(1.0));
                let error = referral::from_solving(error, case.program(), self.budget, goes_on);
                case.choices.blame(error)
            })?;
            let case = named.map_or_else(|| Arc::clone(case), |program| case.with_program(program));
            for (mut entry, odds) in Entry::all_of(&case).into_iter().zip(solved) {
                entry.odds = Some(odds);
                entries.push(entry);
            }
        }
        Ok(Results { entries, runs: None })
    }

    /// Gets a study ready to be played: if it has one case with choices, finds and keeps the best play.
    /// The engines would do so themselves, but without this runner's threads and progress.
    ///
    /// # Errors
    ///
    /// If a program is AnyDice's, and as for [`Strategist::solve`].
    pub fn prepare(&self, study: &Study) -> Result<(), Error> {
        for program in study.cases().map(Case::program) {
            program.require_plays().map_err(|fault| program.sources.explain(&fault))?;
        }
        self.keep_best_play(study)
    }

    fn keep_best_play(&self, study: &Study) -> Result<(), Error> {
        let [case] = &study.cases[..] else { return Ok(()) };
        let goes_on = |share| (self.watcher)(Progress::Budget(share)).is_continue();
        let prepared = case.program().without_choices(self.budget, self.threads, &goes_on);
        prepared.map(drop).map_err(|fault| case.program().sources.explain(&fault))
    }

    /// The best play of every case, one after the other.
    ///
    /// # Errors
    ///
    /// As for [`Strategist::solve`], from the first case that fails.
    pub fn strategies(&self, study: &Study) -> Result<Strategies, Error> {
        let total = study.cases.len() as u64;
        let mut strategies = Strategies { worths: Vec::new(), only: None };
        for (done, case) in (0..).zip(&study.cases) {
            let report = |share| {
                (self.watcher)(if total == 1 {
                    Progress::Budget(share)
                } else {
                    Progress::Cases { done, total }
                })
            };
            let strategist = Strategist::new().budget(self.budget).threads(self.threads);
            let strategy = strategist.on_progress(report).solve(case.program());
            let strategy = strategy.map_err(|error| case.choices.blame(error))?;
            strategies.worths.push(Worth::new(case, &strategy));
            if total == 1 {
                case.program().at_best_play.get_or_init(|| Arc::new(strategy.program()));
                strategies.only = Some(strategy);
            }
        }
        Ok(strategies)
    }

    /// The odds of the cases in order, at least as far as the first that fails.
    fn solve_cases(&self, study: &Study) -> Vec<Solved> {
        let total = study.cases.len();
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let report = |share| {
            let cases = Progress::Cases { done: done.load(Relaxed) as u64, total: total as u64 };
            (self.watcher)(if total == 1 { Progress::Budget(share) } else { cases })
        };
        let mut solver = Solver::new().budget(self.budget).detail(self.detail).on_progress(report);
        if let Some(tail) = self.tail {
            solver = solver.tail(tail);
        }

        let programs: Vec<_> = study.cases().map(Case::program).collect();
        let together = solver.solve_families(&programs);
        let queue = Queue::new(self.budget);
        self.share_work(total, || {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(program) = programs.get(index) else { break };
                let turn = queue.turn(index);
                let solved = match together[index].clone() {
                    Some(odds) => Ok((odds, None)),
                    None => solver.solve_and_name(&own(program, study)),
                };
                if !turn.hand_in(solved) {
                    // The earlier cases are all under way, and the later ones no longer matter.
                    next.store(total, Relaxed);
                }
                done.fetch_add(1, Relaxed);
            }
        });
        queue.into_results()
    }

    /// Runs `work` on each thread, but on no more threads than there are jobs.
    fn share_work(&self, jobs: usize, work: impl Fn() + Sync) {
        if jobs == 1 || self.threads == 1 {
            return work();
        }
        let threads = thread_count(self.threads);
        thread::scope(|scope| {
            for _ in 1..threads.min(jobs) {
                // A thread that cannot start leaves its share to the others.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work);
            }
            work();
        });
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
        mut run: impl FnMut(&Simulator<'_>, &Program, u64) -> Result<Vec<Tally>, Error>,
    ) -> Result<Results, Error> {
        self.prepare(study)?;
        let per_case = counts.iter().copied().fold(0, u64::saturating_add);
        let total = per_case.saturating_mul(study.cases.len() as u64);
        let mut before: u64 = 0;
        let mut entries = Vec::new();
        for case in &study.cases {
            let (mut outputs, program) = (Entry::all_of(case), own(case.program(), study));
            for &plays in counts {
                let report = move |done| {
                    (self.watcher)(Progress::Plays { done: before.saturating_add(done), total })
                };
                let simulator = Simulator::new(seed).threads(self.threads).budget(self.budget);
                let tallies = run(&simulator.on_progress(report), &program, plays)
                    .map_err(|error| blame_play(error, case, self.budget))?;
                for (entry, tally) in outputs.iter_mut().zip(tallies) {
                    entry.tallies.push(tally);
                }
                before = before.saturating_add(plays);
            }
            entries.extend(outputs);
        }
        Ok(Results { entries, runs: Some(Runs { counts: counts.to_vec(), seed }) })
    }

    /// Plays each case so many times, with every die traced. Each case starts from the seed.
    ///
    /// An item is an error where [`Roller::roll`] would give one.
    pub fn rolls<'s>(
        &self,
        study: &'s Study,
        times: u64,
        seed: u64,
    ) -> impl Iterator<Item = Result<Roll<'s>, Error>> + use<'s> {
        let budget = self.budget;
        study.cases.iter().flat_map(move |case| {
            let mut roller = Roller::new(case.program(), seed).budget(budget);
            (1..=times).map(move |number| {
                let play = roller.roll().map_err(|error| blame_play(error, case, budget))?;
                Ok(Roll { case, number, play })
            })
        })
    }
}

fn blame_play(error: Error, case: &Case, budget: f64) -> Error {
    case.choices.blame(referral::from_playing(error, case.program(), budget))
}

/// A program keeps its best play or its long run, and those of a whole sweep would not fit the
/// memory. So a copy finds it.
fn own<'a>(program: &'a Program, study: &Study) -> Cow<'a, Program> {
    let keeps_much = program.has_choices || program.endless().is_some();
    if keeps_much && study.cases.len() > 1 {
        Cow::Owned(program.clone())
    } else {
        Cow::Borrowed(program)
    }
}

impl Default for Runner<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("tail", &self.tail)
            .field("budget", &self.budget)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
