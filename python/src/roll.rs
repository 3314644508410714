//! One play, with its dice.

use std::ops::ControlFlow;
use std::sync::Arc;

use astragal::study::{self, Runner, Study};
use astragal::{Limits, Play, RolledDie, Roller};
use pyo3::prelude::*;

use crate::error::raise_worded;
use crate::hints::{USUAL_STEPS, word_for_roll};
use crate::report::{Report, Subject};
use crate::values::Outcome;
use crate::work::{interruptible, with_stack};

/// The fields of `RolledDie` in `_roll.py`.
type DieFields = (Outcome, bool, bool, bool, bool, bool, Vec<i64>);

#[pyclass(frozen, module = "astragal._engine")]
pub struct Roll {
    play: Play,
    study: Arc<Study>,
    seed: u64,
    budget: f64,
}

impl Roll {
    pub fn new(
        py: Python<'_>,
        study: &Arc<Study>,
        seed: u64,
        steps: Option<u64>,
    ) -> PyResult<Self> {
        let budget = steps.map_or(1.0, |steps| steps as f64 / USUAL_STEPS);
        // Most plays take far less time than a thread takes to start. One that is still going at
        // its first report of progress starts again, from the same seed.
        let brief = Limits::new().budget(budget).on_progress(|_| ControlFlow::Break(()));
        let mut roller = Roller::new(study.first().program(), seed).limits(brief);
        let play = match with_stack(|| roller.roll()) {
            Ok(play) => play,
            Err(_) => in_full(py, study, seed, budget)?.play,
        };
        Ok(Self { play, study: Arc::clone(study), seed, budget })
    }
}

fn in_full(py: Python<'_>, study: &Arc<Study>, seed: u64, budget: f64) -> PyResult<study::Roll> {
    let study = Arc::clone(study);
    let roll = interruptible(py, move |stop| {
        let mut rolls = Runner::new().limits(stop.limits(budget, 0)).rolls(&study, 1, seed);
        rolls.next().expect("a study has a case")
    });
    roll?.map_err(|error| raise_worded(error, word_for_roll))
}

#[pymethods]
impl Roll {
    #[getter]
    fn values(&self) -> Vec<Outcome> {
        self.play.values().iter().cloned().map(Outcome).collect()
    }

    #[getter]
    fn is_truncated(&self) -> bool {
        self.play.is_truncated()
    }

    fn dice(&self) -> Vec<DieFields> {
        let fields = |die: &RolledDie| {
            let RolledDie { dropped, rerolled, exploded, success, failure, .. } = *die;
            let (value, faces) = (Outcome(die.value.clone()), die.faces.clone());
            (value, dropped, rerolled, exploded, success, failure, faces)
        };
        self.play.dice().map(fields).collect()
    }

    fn report(&self, py: Python<'_>) -> PyResult<Report> {
        Ok(Subject::Roll(in_full(py, &self.study, self.seed, self.budget)?, self.seed).into())
    }
}
