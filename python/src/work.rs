//! Long work, which leaves Python free and stops at Ctrl-C.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use astragal::Limits;
use pyo3::prelude::*;

const BETWEEN_CHECKS: Duration = Duration::from_millis(50);
/// As large as that of a main thread, which the limit on nesting is made for.
const STACK_BYTES: usize = 8 << 20;
const LEAST_STACK_BYTES: usize = 1 << 20;

/// Runs short work on this thread, whose stack may be too small for a deeply nested program.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(LEAST_STACK_BYTES, STACK_BYTES, work)
}

/// Set once nobody waits for the work any more.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Limits that cancel the work then. With 0 threads, there is one for each core.
    pub fn limits(self, budget: f64, threads: usize) -> Limits {
        let report =
            move |_| if self.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        Limits::new().budget(budget).threads(threads).on_progress(report)
    }
}

/// Python handles a signal only on its main thread, so that must not be the one that works. What
/// an interrupted run has found so far is never returned.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Stop) -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    let stop = Stop::default();
    let watched = stop.clone();
    let worker =
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work(watched)))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(BETWEEN_CHECKS) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals())
                        .inspect_err(|_| stop.0.store(true, Relaxed))?;
                }
                Err(RecvTimeoutError::Disconnected) => {
                    panic::resume_unwind(worker.join().expect_err("it ended without a result"))
                }
            }
        }
    })
}
