//! One play. Most callers want only its values, so it is played again for its dice.

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use astragal::study::{Roll, Runner, Study};
use astragal::{Limits, RolledDie, Roller};
use pyo3::prelude::*;

use crate::error::raise_worded;
use crate::hints::{USUAL_STEPS, word_for_roll};
use crate::report::{Report, Subject};
use crate::values::Outcome;
use crate::work::{interruptible, with_stack};

/// The fields of `RolledDie` in `_roll.py`.
pub type DieFields = (Outcome, bool, bool, bool, bool, bool, Vec<i64>);

/// Most plays take far less time than a thread takes to start. So each is tried here until its
/// first report of progress, and only then starts again as long work.
static BRIEF: LazyLock<Limits> =
    LazyLock::new(|| Limits::new().on_progress(|_| ControlFlow::Break(())));

pub struct Play<'a> {
    study: &'a Arc<Study>,
    seed: u64,
    budget: f64,
}

impl<'a> Play<'a> {
    pub fn new(study: &'a Arc<Study>, seed: u64, steps: Option<u64>) -> Self {
        Self { study, seed, budget: steps.map_or(1.0, |steps| steps as f64 / USUAL_STEPS) }
    }

    pub fn values(&self, py: Python<'_>) -> PyResult<Vec<Outcome>> {
        let values = match with_stack(|| self.brief().values()) {
            Ok(values) => values,
            Err(_) => self.long(py)?.play.values().to_vec(),
        };
        Ok(values.into_iter().map(Outcome).collect())
    }

    /// With whether some are missing.
    pub fn dice(&self, py: Python<'_>) -> PyResult<(Vec<DieFields>, bool)> {
        let play = match with_stack(|| self.brief().roll()) {
            Ok(play) => play,
            Err(_) => self.long(py)?.play,
        };
        let fields = |die: &RolledDie| {
            let RolledDie { dropped, rerolled, exploded, success, failure, .. } = *die;
            let (value, faces) = (Outcome(die.value.clone()), die.faces.clone());
            (value, dropped, rerolled, exploded, success, failure, faces)
        };
        Ok((play.dice().map(fields).collect(), play.is_truncated()))
    }

    pub fn report(&self, py: Python<'_>) -> PyResult<Report> {
        Ok(Subject::Roll(self.long(py)?, self.seed).into())
    }

    fn brief(&self) -> Roller {
        let limits = BRIEF.clone().budget(self.budget);
        Roller::new(self.study.first().program(), self.seed).limits(limits)
    }

    fn long(&self, py: Python<'_>) -> PyResult<Roll> {
        let (study, seed, budget) = (Arc::clone(self.study), self.seed, self.budget);
        let roll = interruptible(py, move |stop| {
            let mut rolls = Runner::new().limits(stop.limits(budget, 0)).rolls(&study, 1, seed);
            rolls.next().expect("a study has a case")
        });
        roll?.map_err(|error| raise_worded(error, word_for_roll))
    }
}
