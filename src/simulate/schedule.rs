//! Cuts a run into batches and shares them among threads.
//!
//! A batch's size and random stream follow from its index alone, so it does not matter which
//! thread plays it.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::batch::{Batch, Batcher, Played};
use super::counter::{Counter, Totals};
use super::settling::{KeptStart, Settling};
use super::sizes::{Pacing, SMALL_BATCHES, first_play, lanes};
use super::tally::Tally;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::limits::{Limits, Progress};
use crate::base::threads::with_helpers;
use crate::base::value::Value;
use crate::die::bulk::BLOCK;
use crate::die::lane::Cpu;
use crate::interpret::limits::step_limit;
use crate::lang::compiled::Compiled;

/// The most batches that a thread takes at once.
const MAX_CLAIM: u64 = 8;

pub(crate) type Receiver<'a> = &'a mut (dyn FnMut(&Series<'_>) -> ControlFlow<()> + Send);

/// A stretch of consecutive plays from [`Simulator::run_series`](crate::Simulator::run_series).
pub struct Series<'a> {
    program: &'a Compiled,
    /// For each slot of the outputs.
    outputs: &'a [Vec<i64>],
    /// The place of each output's first slot.
    starts: &'a [usize],
}

impl Series<'_> {
    /// How many plays the stretch holds.
    pub fn plays(&self) -> usize {
        self.outputs[0].len()
    }

    /// What one play of the stretch gave for one output.
    ///
    /// # Panics
    ///
    /// If there is no such play or output.
    #[inline]
    pub fn value(&self, play: usize, output: usize) -> Value {
        let cells = &self.outputs[self.starts[output]..];
        self.program.output_value(&self.program.outputs[output], |cell| cells[cell][play])
    }

    /// What all its plays gave for one output, if that is a number in each of them.
    ///
    /// # Panics
    ///
    /// If there is no such output.
    pub fn numbers(&self, output: usize) -> Option<&[i64]> {
        let (cells, output) = (&self.outputs[self.starts[output]], &self.program.outputs[output]);
        (output.is_number() && output.condition.is_none()).then_some(cells)
    }
}

/// Some plays of a program without choices.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub program: &'a Compiled,
    pub start: &'a KeptStart,
    pub plays: u64,
    pub seed: u64,
    pub limits: &'a Limits,
    pub cpu: Cpu,
}

struct Run<'a, 'r> {
    job: Job<'a>,
    /// The plays in a full batch.
    lanes: u64,
    pacing: Option<Pacing>,
    next_batch: AtomicU64,
    finished: AtomicU64,
    discarded: AtomicU64,
    stopped: AtomicBool,
    /// The batch of `fault`. Later batches are abandoned, and earlier ones may replace it.
    failed_batch: AtomicU64,
    fault: Mutex<Option<Fault>>,
    totals: Mutex<Totals>,
    /// The batch that the receiver gets next.
    series: Option<Mutex<(u64, Receiver<'r>)>>,
    turn: Condvar,
}

impl Job<'_> {
    /// A tally for each output. `receiver` gets every play, in order.
    pub fn run(self, receiver: Option<Receiver<'_>>) -> Result<Vec<Tally>> {
        let Job { program, plays, limits, .. } = self;
        let mut run = Run {
            job: self,
            lanes: lanes(program) as u64,
            pacing: None,
            next_batch: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            discarded: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
            failed_batch: AtomicU64::new(u64::MAX),
            fault: Mutex::new(None),
            totals: Mutex::new(Totals::new(program.outputs.len())),
            series: receiver.map(|receiver| Mutex::new((0, receiver))),
            turn: Condvar::new(),
        };
        match run.find_pacing() {
            Ok(pacing) => run.pacing = pacing,
            Err(fault) if fault.kind() == ErrorKind::Cancelled => run.stop(),
            Err(fault) => return Err(fault),
        }
        let threads = (limits.threads as u64).min(plays.div_ceil(BLOCK as u64));
        with_helpers(threads as usize, |_| run.work(), || run.work());
        if let Some(fault) = lock(&run.fault).take() {
            return Err(fault);
        }
        Ok(lock(&run.totals).finish(program, run.discarded.load(Relaxed)))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Releases the other threads if a callback panics on this one.
struct StopOnPanic<'a, 'b, 'r>(&'a Run<'b, 'r>);

impl Drop for StopOnPanic<'_, '_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop();
        }
    }
}

impl Run<'_, '_> {
    fn find_pacing(&self) -> Result<Option<Pacing>> {
        let Job { program, cpu, limits, .. } = self.job;
        let Some(game) = program.endless() else { return Ok(None) };
        let progress = self.progress();
        let limits = &limits.for_part(move |_| progress);
        let settling = Settling { program, game, cpu, limits, watch: &|| self.report() };
        let start = settling.start(self.job.start)?;
        Ok(Some(Pacing::for_run(start, self.job.plays, program.output_slots().count())))
    }

    fn work(&self) {
        let _guard = StopOnPanic(self);
        let current = AtomicU64::new(0);
        let watch = || self.report() && self.wants(current.load(Relaxed));
        let mut batcher = Batcher::new(
            self.job.program,
            self.job.cpu,
            step_limit(self.job.limits.budget),
            &watch,
        );
        let mut counters = Vec::from_iter(
            self.job
                .program
                .outputs
                .iter()
                .map(|it| Counter::new(self.job.cpu, it.slots().count())),
        );
        let played = (|| {
            while let Some(batches) = self.claim() {
                let mut finished = 0;
                for batch in batches.take_while(|&batch| self.first_play(batch) < self.job.plays) {
                    current.store(batch, Relaxed);
                    finished += self.play(batch, &mut batcher, &mut counters)?;
                }
                self.finished.fetch_add(finished, Relaxed);
            }
            Ok(())
        })();
        let counted = lock(&self.totals).absorb(&mut counters);
        for (batch, result) in [(current.load(Relaxed), played), (u64::MAX - 1, counted)] {
            if let Err(fault) = result {
                self.fail(batch, fault);
            }
        }
    }

    /// The index of a batch's first play.
    fn first_play(&self, batch: u64) -> u64 {
        if let Some(pacing) = &self.pacing {
            return batch.saturating_mul(pacing.plays_in_batch() as u64);
        }
        first_play(batch, self.lanes)
    }

    fn claim(&self) -> Option<Range<u64>> {
        // Claims grow with the run, so that threads finish together and yet seldom meet here.
        let size = match self.series {
            Some(_) => 1,
            None => (self.next_batch.load(Relaxed).saturating_sub(SMALL_BATCHES) / 64)
                .clamp(1, MAX_CLAIM),
        };
        let first = self.next_batch.fetch_add(size, Relaxed);
        (self.first_play(first) < self.job.plays && self.report() && self.wants(first))
            .then_some(first..first + size)
    }

    /// Plays and counts one batch, and returns its number of plays.
    fn play(&self, batch: u64, batcher: &mut Batcher<'_>, counters: &mut [Counter]) -> Result<u64> {
        if !self.wants(batch) {
            return Err(Fault::cancelled());
        }
        let plays = self.first_play(batch + 1).min(self.job.plays) - self.first_play(batch);
        let (seed, plays_of_run, pacing) = (self.job.seed, self.job.plays, self.pacing.as_ref());
        let Played { results, discarded } = batcher.play(Batch {
            seed,
            index: batch,
            plays: plays as usize,
            plays_of_run,
            pacing,
        })?;
        if let Some(series) = &self.series {
            let outputs = results.to_numbers();
            let waiting = |(next, _): &mut (u64, Receiver<'_>)| *next != batch && self.wants(batch);
            let mut turn =
                self.turn.wait_while(lock(series), waiting).unwrap_or_else(PoisonError::into_inner);
            if !self.wants(batch) {
                return Err(Fault::cancelled());
            }
            let widths = counters.iter().map(Counter::width);
            let starts: Vec<usize> =
                widths.scan(0, |end, width| Some(std::mem::replace(end, *end + width))).collect();
            if (turn.1)(&Series { program: self.job.program, outputs: &outputs, starts: &starts })
                .is_break()
            {
                self.stopped.store(true, Relaxed);
            }
            turn.0 += 1;
            self.turn.notify_all();
        }
        results.count_into(counters);
        if discarded > 0 {
            self.discarded.fetch_add(discarded, Relaxed);
        }
        if counters.iter().any(Counter::is_large) {
            lock(&self.totals).absorb(counters)?;
        }
        Ok(plays)
    }

    fn wants(&self, batch: u64) -> bool {
        !self.stopped.load(Relaxed) && batch < self.failed_batch.load(Relaxed)
    }

    fn progress(&self) -> Progress {
        Progress::Plays { done: self.finished.load(Relaxed), total: self.job.plays }
    }

    /// Tells the caller how far the run is, and returns whether to go on.
    fn report(&self) -> bool {
        let go_on = self.job.limits.goes_on(self.progress());
        if !go_on {
            self.stop();
        }
        go_on
    }

    fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    fn fail(&self, batch: u64, fault: Fault) {
        if fault.kind() != ErrorKind::Cancelled {
            let mut earliest = lock(&self.fault);
            if batch < self.failed_batch.fetch_min(batch, Relaxed) {
                *earliest = Some(fault);
            }
        }
        self.wake();
    }

    fn wake(&self) {
        // Taking the lock first means that no thread is between its test and its wait.
        drop(self.series.as_ref().map(lock));
        self.turn.notify_all();
    }
}
