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
use super::forever::Pacing;
use super::settling::Settling;
use super::sizes::{SMALL_BATCHES, first_play, lanes};
use super::tally::{Counter, Totals};
use super::{Series, Simulator, Tally};
use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result};
use crate::die::bulk::BLOCK;
use crate::interpret::limits::step_limit;
use crate::lang::compiled::Program;

/// The most batches that a thread takes at once.
const MAX_CLAIM: u64 = 8;
const STACK_BYTES: usize = 8 << 20;

pub(super) type Receiver<'a> = &'a mut (dyn FnMut(&Series<'_>) -> ControlFlow<()> + Send);

struct Run<'a, 'r> {
    options: &'a Simulator<'a>,
    program: &'a Program,
    plays: u64,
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

pub(super) fn run(
    options: &Simulator<'_>,
    program: &Program,
    plays: u64,
    receiver: Option<Receiver<'_>>,
) -> Result<Vec<Tally>, Error> {
    let goes_on = |_| options.progress.as_ref().is_none_or(|report| report(0).is_continue());
    let program = program
        .require_plays()
        .and_then(|()| program.without_choices(options.budget, options.threads, &goes_on))
        .map_err(|fault| program.sources.explain(&fault))?;
    let mut run = Run {
        options,
        program,
        plays,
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
        Err(fault) => run.fail(0, fault),
    }
    thread::scope(|scope| {
        for _ in 1..(options.threads as u64).min(plays.div_ceil(BLOCK as u64)) {
            // Results do not depend on the number of threads, so one that cannot start is no loss.
            if thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || run.work())
                .is_err()
            {
                break;
            }
        }
        run.work();
    });
    let fault = lock(&run.fault).take();
    fault.map_or_else(
        || Ok(lock(&run.totals).finish(program, run.discarded.load(Relaxed))),
        |fault| Err(program.sources.explain(&fault)),
    )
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
        let (program, cpu, budget) = (self.program, self.options.cpu, self.options.budget);
        let Some(game) = program.endless() else { return Ok(None) };
        let start = Settling { program, game, cpu, budget, watch: &|| self.report() }.start()?;
        Ok(Some(Pacing::for_run(start, self.plays, program.outputs.len())))
    }

    fn work(&self) {
        let _guard = StopOnPanic(self);
        let current = AtomicU64::new(0);
        let watch = || self.report() && self.wants(current.load(Relaxed));
        let mut batcher =
            Batcher::new(self.program, self.options.cpu, step_limit(self.options.budget), &watch);
        let mut counters = vec![Counter::new(self.options.cpu); self.program.outputs.len()];
        let played = (|| {
            while let Some(batches) = self.claim() {
                let mut finished = 0;
                for batch in batches.take_while(|&batch| self.first_play(batch) < self.plays) {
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
        (self.first_play(first) < self.plays && self.report() && self.wants(first))
            .then_some(first..first + size)
    }

    /// Plays and counts one batch, and returns its number of plays.
    fn play(&self, batch: u64, batcher: &mut Batcher<'_>, counters: &mut [Counter]) -> Result<u64> {
        if !self.wants(batch) {
            return Err(Fault::cancelled());
        }
        let plays = self.first_play(batch + 1).min(self.plays) - self.first_play(batch);
        let (seed, plays_of_run, pacing) = (self.options.seed, self.plays, self.pacing.as_ref());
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
            if (turn.1)(&Series { program: self.program, outputs: &outputs }).is_break() {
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

    /// Tells the caller how far the run is, and returns whether to go on.
    fn report(&self) -> bool {
        let progress = self.options.progress.as_ref();
        let go_on = progress.is_none_or(|report| report(self.finished.load(Relaxed)).is_continue());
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
