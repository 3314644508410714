//! Exact odds, and counted plays.

use std::sync::Arc;

use astragal::study::{self, Entry};
use astragal::{Value, fairness::Model};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::report::{Report, Subject};
use crate::values::{Figure, Outcome, Terms, figure};

/// Of all the outputs of a program, or of one.
#[pyclass(frozen, module = "astragal._engine")]
pub struct Results(Arc<study::Results>);

impl From<study::Results> for Results {
    fn from(results: study::Results) -> Self {
        Self(Arc::new(results))
    }
}

impl Results {
    fn first(&self) -> &Entry {
        &self.0.entries()[0]
    }

    pub fn model(&self) -> Result<Model, astragal::Error> {
        let odds = self.0.entries().iter().filter_map(|entry| entry.odds().cloned());
        Model::from_odds(&self.first().case().title(), &odds.collect::<Vec<_>>())
    }
}

#[pymethods]
impl Results {
    #[getter]
    fn outputs(&self) -> Vec<&str> {
        self.0.entries().iter().map(|entry| entry.output().name()).collect()
    }

    #[getter]
    fn notes(&self) -> Vec<&str> {
        self.0.notes().collect()
    }

    fn only(&self, output: usize) -> PyResult<Self> {
        self.0.only(output).map(Self::from).ok_or_else(|| PyIndexError::new_err(output))
    }

    fn report(&self) -> Report {
        Subject::Results(Arc::clone(&self.0)).into()
    }

    // The rest is about the first output.

    #[getter]
    fn fields(&self) -> Vec<String> {
        self.first().output().fields()
    }

    #[getter]
    fn is_number(&self) -> bool {
        self.first().output().is_number()
    }

    fn odds(&self) -> Odds {
        let odds = self.first().odds().expect("only exact results are asked").clone();
        Odds { values: odds.values().collect(), odds }
    }

    fn counts(&self) -> Vec<(Outcome, u64)> {
        let counts = self.first().tallies()[0].counts();
        counts.iter().map(|(value, count)| (Outcome(value.clone()), *count)).collect()
    }

    /// The mean and the variance of the plays.
    fn moments(&self) -> Option<(f64, f64)> {
        let tally = &self.first().tallies()[0];
        tally.mean().zip(tally.variance())
    }
}

#[pyclass(frozen, module = "astragal._engine")]
pub struct Odds {
    odds: astragal::Odds,
    values: Vec<Value>,
}

#[pymethods]
impl Odds {
    fn outcomes(&self) -> Vec<Outcome> {
        self.values.iter().cloned().map(Outcome).collect()
    }

    /// The chance of the outcome at this place.
    fn chance(&self, place: usize) -> Terms {
        self.odds.probability(self.values[place].clone()).to_bytes()
    }

    fn at_least(&self, number: i64) -> Terms {
        self.odds.at_least(number).to_bytes()
    }

    fn at_most(&self, number: i64) -> Terms {
        self.odds.at_most(number).to_bytes()
    }

    fn percentile(&self, percent: f64) -> Option<i64> {
        self.odds.percentile(percent)
    }

    fn mean(&self) -> Option<Figure> {
        Some(figure(self.odds.mean()?, self.odds.exact_mean()))
    }

    fn variance(&self) -> Option<Figure> {
        Some(figure(self.odds.variance()?, self.odds.exact_variance()))
    }

    fn given(&self) -> Option<Figure> {
        Some(figure(self.odds.given()?, self.odds.exact_given()))
    }

    fn unresolved(&self) -> Terms {
        self.odds.unresolved().to_bytes()
    }

    fn never_ends(&self) -> Terms {
        self.odds.never_ends().to_bytes()
    }
}
