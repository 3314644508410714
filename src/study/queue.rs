//! Gathers the odds of a study's cases from several threads, under one budget of memory.
//!
//! Results are taken in the order of the cases, so what is rounded does not depend on the threads.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::base::error::{Error, ErrorKind};
use crate::base::hint::Change;
use crate::base::meter::BYTES;
use crate::exact::odds::Odds;
use crate::program::Program;

/// Rounded results may fill so much more, once exact ones have filled the budget.
const ROOM_FOR_ROUNDED: f64 = 1.5;

/// The odds of a case, and the program that names them if that is not the case's own.
pub(super) type Solved = Result<(Vec<Odds>, Option<Program>), Error>;

pub(super) struct Queue {
    budget: f64,
    state: Mutex<State>,
    moved: Condvar,
}

#[derive(Default)]
struct State {
    results: Vec<Solved>,
    bytes: f64,
    /// A case has failed, or its thread has.
    is_closed: bool,
}

/// The place of one case in the queue.
pub(super) struct Turn<'a> {
    queue: &'a Queue,
    index: usize,
}

impl Queue {
    pub fn new(budget: f64) -> Self {
        Self { budget, state: Mutex::default(), moved: Condvar::new() }
    }

    pub fn turn(&self, index: usize) -> Turn<'_> {
        Turn { queue: self, index }
    }

    /// The results in order, as far as the first that failed.
    pub fn into_results(self) -> Vec<Solved> {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).results
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn make_fit(&self, mut odds: Vec<Odds>, held: &mut f64) -> Result<Vec<Odds>, Error> {
        let size = |odds: &[Odds]| odds.iter().map(Odds::bytes).sum::<f64>();
        if *held + size(&odds) > BYTES * self.budget {
            odds = odds.into_iter().map(Odds::into_rounded).collect();
        }
        *held += size(&odds);
        if *held <= ROOM_FOR_ROUNDED * BYTES * self.budget {
            return Ok(odds);
        }
        Err(Error::plain(
            ErrorKind::Limit,
            "all these odds together need more memory than the budget allows",
        )
        .with_help("ask for a summary, or for fewer cases")
        .with_hint("to allow more memory", [Change::Budget((10.0 * self.budget).ceil())]))
    }
}

impl Turn<'_> {
    /// Waits for the earlier cases. Returns whether later ones are still wanted.
    pub fn hand_in(self, solved: Solved) -> bool {
        let queue = self.queue;
        let is_early = |state: &mut State| !state.is_closed && state.results.len() < self.index;
        let mut state =
            queue.moved.wait_while(queue.lock(), is_early).unwrap_or_else(PoisonError::into_inner);
        if !state.is_closed {
            let solved = solved
                .and_then(|(odds, named)| Ok((queue.make_fit(odds, &mut state.bytes)?, named)));
            state.is_closed = solved.is_err();
            state.results.push(solved);
        }
        !state.is_closed
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        // The other threads must not wait for one that has panicked.
        if std::thread::panicking() {
            self.queue.lock().is_closed = true;
        }
        self.queue.moved.notify_all();
    }
}
