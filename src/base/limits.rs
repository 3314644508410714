//! What long work may cost, and how it is watched and stopped.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The limits on work, and a way to watch or cancel it. Every engine takes the same, and
/// [`Template::parse_within`](crate::Template::parse_within) takes the budget.
///
/// ```
/// use astragal::{ErrorKind, Limits, Program, Solver};
/// use std::ops::ControlFlow;
///
/// let limits = Limits::new().budget(0.1).on_progress(|_| ControlFlow::Break(()));
/// let error = Solver::new().limits(limits).solve(&Program::parse("1000d6")?).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Cancelled);
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone)]
pub struct Limits {
    pub(crate) budget: f64,
    pub(crate) threads: usize,
    watcher: Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>,
}

/// How far some work has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// One program is being solved, and has spent this share of its budget.
    Budget(f64),
    /// The cases of a study are being solved.
    Cases {
        /// How many are solved.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// Programs are being played.
    Plays {
        /// The plays that are finished, over all cases and runs.
        done: u64,
        /// The plays that were asked for.
        total: u64,
    },
}

impl Limits {
    /// The usual budget, on the caller's thread alone.
    pub fn new() -> Self {
        Self { budget: 1.0, threads: 1, watcher: Arc::new(|_| ControlFlow::Continue(())) }
    }

    /// Scales every limit. A budget of 1 is worth about 30 seconds and 2 GiB for solving, and
    /// 10,000,000 steps for one play. It allows a program 16 MiB of text and 10,000,000 nodes once
    /// its `def`s are expanded, which a larger budget does not raise.
    #[must_use]
    pub fn budget(self, scale: f64) -> Self {
        Self { budget: scale, ..self }
    }

    /// Uses up to this many threads, the caller's included; 0 means one for each core. Results do
    /// not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { threads: if threads == 0 { cores() } else { threads }, ..self }
    }

    /// Calls `report` now and then, from any of the threads. If it breaks, a simulation returns the
    /// plays so far, and other work fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    #[must_use]
    pub fn on_progress(
        self,
        report: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Arc::new(report), ..self }
    }

    /// Reports the progress, and returns whether to go on.
    pub(crate) fn goes_on(&self, progress: Progress) -> bool {
        (self.watcher)(progress).is_continue()
    }

    /// The limits for a part of the work, whose progress `as_whole` turns into that of all of it.
    pub(crate) fn for_part(
        &self,
        as_whole: impl Fn(Progress) -> Progress + Send + Sync + 'static,
    ) -> Self {
        let watcher = Arc::clone(&self.watcher);
        self.clone().on_progress(move |progress| watcher(as_whole(progress)))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Limits {{ budget: {}, threads: {}, .. }}", self.budget, self.threads)
    }
}
