//! The second engine: many plays at once, in SIMD columns and on several threads.
//!
//! | Files | Job |
//! | --- | --- |
//! | `schedule`, `sizes` | Cut a run into batches, and hand them to threads |
//! | `batch`, `engine` | Play one batch, in the narrowest lanes that will do or play by play |
//! | `column`, `arithmetic`, `indices`, `packing` | The loops over a column, which has one lane for each play |
//! | `machine`, `control` | Expressions and statements on columns |
//! | `dice`, `pool`, `stored`, `draw` | Throws and pools on columns |
//! | `spare` | Lets the arms of a branch share a roll |
//! | `transfer` | Packs the plays that a loop has left, or finishes them one by one |
//! | `given` | Refills a batch whose plays are discarded |
//! | `forever`, `settling` | Count the passes of endless games, once they are in their long run |
//! | `trial`, `watched`, `period` | Find a warm-up, where the long run is not known |
//! | `probe` | Tells whether simulating is worth advising |
//! | `tally`, `byte_count` | Count the results |

mod arithmetic;
mod batch;
mod byte_count;
mod column;
mod computed;
mod control;
mod dice;
mod draw;
mod engine;
mod forever;
mod given;
mod indices;
mod machine;
mod packing;
mod period;
mod pool;
mod probe;
mod schedule;
mod settling;
mod sizes;
mod spare;
mod stored;
mod tally;
#[cfg(test)]
mod tests;
mod transfer;
mod trial;
mod watched;

use std::fmt;
use std::ops::ControlFlow;

pub use tally::Tally;

use crate::base::error::Error;
use crate::base::threads::thread_count;
use crate::base::value::Value;
use crate::die::lane::Cpu;
use crate::lang::compiled::Program;

type Progress<'a> = Box<dyn Fn(u64) -> ControlFlow<()> + Send + Sync + 'a>;

/// Plays a program many times and counts the results.
///
/// For one seed the results are the same on every platform, instruction set and thread count,
/// within one release. Every die is really rolled.
///
/// ```
/// use astragal::{Program, Simulator};
///
/// let tallies = Simulator::new(42).threads(2).run(&Program::parse("2d6")?, 1_000_000)?;
/// assert_eq!(tallies[0].trials(), 1_000_000);
/// assert_eq!(tallies[0].by_count()[0].0, 7.into());
/// # Ok::<(), astragal::Error>(())
/// ```
pub struct Simulator<'a> {
    seed: u64,
    threads: usize,
    budget: f64,
    progress: Option<Progress<'a>>,
    cpu: Cpu,
}

impl<'a> Simulator<'a> {
    /// A simulator that runs on the caller's thread alone.
    pub fn new(seed: u64) -> Self {
        Self { seed, threads: 1, budget: 1.0, progress: None, cpu: Cpu::detect() }
    }

    /// Uses up to this many threads, the caller's included; 0 means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = thread_count(threads);
        self
    }

    /// Scales the limit of 10,000,000 steps in one play.
    #[must_use]
    pub fn budget(mut self, scale: f64) -> Self {
        self.budget = scale;
        self
    }

    /// Calls `report` often, from any of the threads, with the number of plays finished.
    /// If it breaks, the run stops and returns the plays so far.
    #[must_use]
    pub fn on_progress(
        mut self,
        report: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'a,
    ) -> Self {
        self.progress = Some(Box::new(report));
        self
    }

    /// Plays `plays` times, and returns a tally for each output. Plays that `given` discards do
    /// not count. With `forever`, a play is a pass, and the passes come from many long games.
    ///
    /// # Errors
    ///
    /// If a play fails as in [`Roller::roll`](crate::Roller::roll), or an output has more than
    /// 5,000,000 distinct values.
    pub fn run(&self, program: &Program, plays: u64) -> Result<Vec<Tally>, Error> {
        schedule::run(self, program, plays, None)
    }

    /// Like [`run`](Self::run), and also hands every play to `receive`, in order, a stretch at a
    /// time. If it breaks, the run stops; the tallies hold exactly the plays that it received.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut rolls = Vec::new();
    /// astragal::Simulator::new(1).run_series(&"2d6".parse()?, 10, |series| {
    ///     rolls.extend((0..series.plays()).map(|play| series.value(play, 0)));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(rolls.len(), 10);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_series(
        &self,
        program: &Program,
        plays: u64,
        mut receive: impl FnMut(&Series<'_>) -> ControlFlow<()> + Send,
    ) -> Result<Vec<Tally>, Error> {
        schedule::run(self, program, plays, Some(&mut receive))
    }
}

impl fmt::Debug for Simulator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulator")
            .field("seed", &self.seed)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// A stretch of consecutive plays from [`Simulator::run_series`].
#[derive(Debug)]
pub struct Series<'a> {
    program: &'a Program,
    outputs: &'a [Vec<i64>],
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
        self.program.value(self.program.outputs[output].is_text, self.outputs[output][play])
    }
}

impl Program {
    /// Plays `plays` times on this thread, and returns a tally for each output. [`Simulator`] has
    /// more options.
    ///
    /// # Errors
    ///
    /// As for [`Simulator::run`].
    pub fn simulate(&self, plays: u64, seed: u64) -> Result<Vec<Tally>, Error> {
        Simulator::new(seed).run(self, plays)
    }
}
