//! How an endless game is brought into its long run, before its passes are counted.

use crate::lang::ir::Slot;

pub(crate) enum Start {
    /// The long run is known, and each game is put into one of its states.
    Known(States),
    WarmUp(WarmUp),
}

#[derive(Clone, Copy)]
pub(crate) struct WarmUp {
    pub passes: u64,
    /// A game adds a random share of each, so that a periodic one is met in each of its phases.
    pub phases: [u64; 2],
}

/// The dice of each variable, ascending. A number is one die.
pub(crate) type State = Box<[Box<[i64]>]>;

pub(crate) struct States {
    pub slots: Vec<Slot>,
    states: Vec<State>,
    /// The chance of each state and of those before it.
    running_totals: Vec<f64>,
}

impl States {
    /// The chances need not add up to 1. There is at least one.
    pub fn new(slots: Vec<Slot>, chances: Vec<(State, f64)>) -> Self {
        let (mut states, mut running_totals, mut total) = (Vec::new(), Vec::new(), 0.0);
        for (state, chance) in chances {
            total += chance;
            states.push(state);
            running_totals.push(total);
        }
        Self { slots, states, running_totals }
    }

    /// The state that a random word stands for.
    pub fn pick(&self, word: u64) -> &State {
        let last = self.states.len() - 1;
        let point = word as f64 / u64::MAX as f64 * self.running_totals[last];
        &self.states[self.running_totals[..last].partition_point(|&total| total <= point)]
    }
}
