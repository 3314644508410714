//! Plays a program many times.

use std::ops::ControlFlow;

use super::handle::Program;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::die::lane::Cpu;
use crate::simulate::{Job, Receiver, Series, Tally};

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
#[derive(Clone, Debug)]
pub struct Simulator {
    seed: u64,
    limits: Limits,
}

impl Simulator {
    /// A simulator with the usual limits.
    pub fn new(seed: u64) -> Self {
        Self { seed, limits: Limits::new() }
    }

    /// Replaces all the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Changes just [`Limits::threads`].
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { limits: self.limits.threads(threads), ..self }
    }

    /// Plays `plays` times, and returns a tally for each output. Plays that `given` discards do
    /// not count. With `forever`, a play is a pass, and the passes come from many long games.
    ///
    /// # Errors
    ///
    /// If a play fails as in [`Roller::roll`](crate::Roller::roll), or an output has more than
    /// 5,000,000 distinct values.
    pub fn run(&self, program: &Program, plays: u64) -> Result<Vec<Tally>, Error> {
        self.play(program, plays, None)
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
        self.play(program, plays, Some(&mut receive))
    }

    fn play(
        &self,
        program: &Program,
        plays: u64,
        receiver: Option<Receiver<'_>>,
    ) -> Result<Vec<Tally>, Error> {
        let (seed, limits, cpu) = (self.seed, &self.limits, Cpu::detect());
        program.with_plays(|playable| {
            let program = playable.without_choices(limits)?;
            Job { program, start: &playable.start, plays, seed, limits, cpu }.run(receiver)
        })
    }
}
