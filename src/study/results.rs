//! What a study found: the one model of which every table, export and chart is a view.

use std::sync::Arc;

use indexmap::IndexSet;

use super::case::Case;
use crate::exact::odds::Odds;
use crate::lang::compiled::Output;
use crate::simulate::Tally;

/// The exact odds of a [`Study`](super::Study), what came up when it was played, or both.
#[derive(Clone, Debug)]
pub struct Results {
    pub(super) entries: Vec<Entry>,
    /// `None` if nothing was played.
    pub(crate) runs: Option<Runs>,
}

/// How the cases were played.
#[derive(Clone, Debug)]
pub(crate) struct Runs {
    /// The plays that were asked for, in each run.
    pub counts: Vec<u64>,
    pub seed: u64,
}

/// The results for one output of one case.
#[derive(Clone, Debug)]
pub struct Entry {
    case: Arc<Case>,
    /// The output's place in its program.
    pub(crate) place: usize,
    pub(super) odds: Option<Odds>,
    pub(super) tallies: Vec<Tally>,
}

impl Results {
    /// An entry for each output of each case, in that order. There is at least one.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The [notes](crate::Program::notes) of all the programs, each once. An AnyDice program has them
    /// only here, since they come from its run.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        let all = self.entries.iter().flat_map(|entry| entry.case.program().notes());
        all.map(String::as_str).collect::<IndexSet<_>>().into_iter()
    }

    /// The seed that gives the same counts again; `None` if nothing was played.
    pub fn seed(&self) -> Option<u64> {
        self.runs.as_ref().map(|runs| runs.seed)
    }

    /// Whether playing was stopped early, so that some tally holds fewer plays than were asked for.
    pub fn is_partial(&self) -> bool {
        let Some(runs) = &self.runs else { return false };
        let is_short = |entry: &Entry| {
            entry.tallies.iter().zip(&runs.counts).any(|(tally, &count)| tally.trials() < count)
        };
        self.entries.iter().any(is_short)
    }

    /// Whether any of the programs has a `given`.
    #[cfg(feature = "report")]
    pub(crate) fn has_conditions(&self) -> bool {
        self.entries.iter().any(|entry| entry.case.program().has_condition())
    }

    /// These counts with the exact odds beside them.
    ///
    /// # Panics
    ///
    /// If `exact` comes from another study.
    #[must_use]
    pub fn with_expected(mut self, exact: &Self) -> Self {
        for (entry, solved) in self.entries.iter_mut().zip(&exact.entries) {
            assert!(Arc::ptr_eq(&entry.case, &solved.case), "the odds are of another study");
            entry.odds = solved.odds.clone();
        }
        self
    }
}

impl Entry {
    /// An empty entry for each output of a case.
    pub(super) fn all_of(case: &Arc<Case>) -> Vec<Self> {
        let entry = |place| Self { case: Arc::clone(case), place, odds: None, tallies: Vec::new() };
        (0..case.program().outputs().len()).map(entry).collect()
    }

    /// The program and its settings.
    pub fn case(&self) -> &Case {
        &self.case
    }

    /// Which of the program's outputs this is.
    pub fn output(&self) -> &Output {
        &self.case.program().outputs()[self.place]
    }

    /// The exact odds, if they were asked for.
    pub fn odds(&self) -> Option<&Odds> {
        self.odds.as_ref()
    }

    /// What came up in each run; empty if nothing was played.
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// How far a run is from the exact odds, from 0 to 1: the share of its plays that would have
    /// to change for the two to match, which is the total variation distance. `None` without the
    /// odds, or without plays.
    pub fn distance(&self, run: usize) -> Option<f64> {
        let (odds, tally) = (self.odds.as_ref()?, self.tallies.get(run)?);
        let trials = tally.trials();
        if trials == 0 {
            return None;
        }
        // What some values have too much is just what the others lack.
        let mut excess = 0.0;
        for (value, count) in tally.counts() {
            let share = *count as f64 / trials as f64;
            excess += (share - odds.probability(value.clone()).to_f64()).max(0.0);
        }
        Some(excess)
    }
}
