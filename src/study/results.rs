//! What a study found: the one model of which every table, export and chart is a view.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::case::Case;
use super::covariance;
use super::target::Target;
use crate::exact::odds::Odds;
use crate::lang::compiled::Output;
use crate::simulate::Tally;

/// How far the outcomes that are resolved may miss a variance, for a covariance to be given.
const VARIANCE_ERROR: f64 = 1e-6;

/// The exact odds of a [`Study`](super::Study), what came up when it was played, or both.
#[derive(Clone, Debug)]
pub struct Results {
    pub(super) entries: Vec<Entry>,
    /// `None` if nothing was played.
    pub(crate) runs: Option<Runs>,
    /// If the entries are those of the closest cases, and in that order.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) ranking: Option<Ranking>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "report"), expect(dead_code))]
pub(crate) struct Ranking {
    pub target: Target,
    /// How many cases were compared with it, and how many lack the figures for that.
    pub cases: usize,
    pub unranked: usize,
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
    /// If it is about one field of that output: its place there, and the field as an output.
    field: Option<(usize, Output)>,
    pub(super) odds: Option<Odds>,
    pub(super) tallies: Vec<Tally>,
    fields: OnceLock<Vec<Entry>>,
}

impl Results {
    /// An entry for each output of each case, in that order. There is at least one.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The results of just one of the [entries](Self::entries), if there is one at this place.
    pub fn only(&self, place: usize) -> Option<Self> {
        let entries = vec![self.entries.get(place)?.clone()];
        Some(Self { entries, runs: self.runs.clone(), ranking: None })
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
            entry.tallies.iter().zip(&runs.counts).any(|(tally, &count)| tally.plays() < count)
        };
        self.entries.iter().any(is_short)
    }

    /// Whether any of the programs has a `given`.
    #[cfg(feature = "report")]
    pub(crate) fn has_conditions(&self) -> bool {
        self.entries.iter().any(Entry::has_condition)
    }

    /// Whether any output is a record or a list.
    #[cfg(feature = "report")]
    pub(crate) fn has_joints(&self) -> bool {
        self.entries.iter().any(|entry| entry.output().is_joint())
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
            (entry.odds, entry.fields) = (solved.odds.clone(), OnceLock::new());
        }
        self
    }
}

impl Entry {
    /// An empty entry for each output of a case.
    pub(super) fn all_of(case: &Arc<Case>) -> Vec<Self> {
        (0..case.program().outputs().len()).map(|place| Self::empty(case, place)).collect()
    }

    fn empty(case: &Arc<Case>, place: usize) -> Self {
        let (case, tallies, fields) = (Arc::clone(case), Vec::new(), OnceLock::new());
        Self { case, place, field: None, odds: None, tallies, fields }
    }

    /// For a record or a list: the results for each of its [fields](Output::fields) by itself.
    pub fn fields(&self) -> &[Self] {
        self.fields.get_or_init(|| {
            let mut fields = Vec::new();
            for place in 0..self.output().fields().len() {
                fields.push(Self {
                    field: Some((place, self.output().field(place))),
                    odds: self.odds.as_ref().map(|odds| odds.fields()[place].clone()),
                    ..Self::empty(&self.case, self.place)
                });
            }
            for tally in &self.tallies {
                let parts = tally.of_parts(fields.len());
                fields.iter_mut().zip(parts).for_each(|(field, part)| field.tallies.push(part));
            }
            fields
        })
    }

    /// Which field of its output this is about, if it is about just one.
    #[cfg(feature = "report")]
    pub(crate) fn field(&self) -> Option<usize> {
        self.field.as_ref().map(|(place, _)| *place)
    }

    /// For a record or a list: the covariance of each two of its numeric fields, in a run or, with
    /// `None`, by the exact odds. `None` past 100 such fields, or if what is unresolved could move it.
    pub fn covariance(&self, run: Option<usize>) -> Option<Vec<Vec<f64>>> {
        if let Some(run) = run {
            let counts = self.tallies.get(run)?.counts();
            return covariance::matrix(|| counts.iter().map(|(it, n)| (it.clone(), *n as f64)));
        }
        let odds = self.odds.as_ref()?;
        let matrix = covariance::matrix(|| odds.outcomes().map(|(it, p)| (it, p.to_f64())))?;
        // A tail that hardly moves either variance hardly moves their covariance.
        let numeric = self.fields().iter().filter(|field| field.output().is_number());
        for (place, field) in numeric.enumerate() {
            let variance = field.odds.as_ref()?.variance()?;
            if (matrix[place][place] - variance).abs() > VARIANCE_ERROR * variance.max(1.0) {
                return None;
            }
        }
        Some(matrix)
    }

    /// Whether the program or this output has a `given`.
    #[cfg(feature = "report")]
    pub(crate) fn has_condition(&self) -> bool {
        self.case.program().has_condition() || self.output().condition.is_some()
    }

    /// The program and its settings.
    pub fn case(&self) -> &Case {
        &self.case
    }

    /// Which of the program's outputs this is.
    pub fn output(&self) -> &Output {
        self.field.as_ref().map_or(&self.case.program().outputs()[self.place], |(_, field)| field)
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
