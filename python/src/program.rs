//! A checked program, and the questions that it can be asked.

use std::sync::Arc;

use astragal::study::{Runner, Study};
use astragal::{Argument, CustomDie, Fraction, Output};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::raise;
use crate::report::Report;
use crate::results::Results;
use crate::roll::{DieFields, Play};
use crate::sample::{self, Sample};
use crate::source::Source;
use crate::strategy::Strategy;
use crate::values::{Face, Outcome, Pairs, Terms, borrowed};
use crate::work::{interruptible, with_stack};

/// The classes of these names in `_expression.py`.
#[derive(FromPyObject)]
enum Setting {
    Code { code: String },
    Text { text: String },
    Faces { faces: Vec<(Face, Terms)> },
}

impl Setting {
    fn into_argument(self) -> PyResult<Argument> {
        match self {
            Self::Code { code } => Ok(Argument::Source(code)),
            Self::Text { text } => Ok(Argument::Text(text)),
            Self::Faces { faces } => {
                let weighed = faces.into_iter().filter_map(|(face, (numerator, denominator))| {
                    Some((face, Fraction::from_bytes(&numerator, &denominator)?))
                });
                let die = CustomDie::new(weighed);
                die.map(Argument::Die).map_err(|error| PyValueError::new_err(error.to_string()))
            }
        }
    }
}

#[pyclass(frozen, module = "astragal._engine")]
pub struct Program(Arc<Study>);

impl Program {
    fn checked(&self) -> &astragal::Program {
        self.0.first().program()
    }
}

#[pymethods]
impl Program {
    /// `shown` are the settings as reports name them.
    #[new]
    fn new(
        py: Python<'_>,
        source: Source,
        settings: Vec<(String, Setting)>,
        shown: Pairs,
    ) -> PyResult<Self> {
        // The limits on a program's size keep this short.
        py.detach(|| {
            let (names, settings): (Vec<_>, Vec<_>) = settings.into_iter().unzip();
            let mut arguments = Vec::new();
            for (name, setting) in names.iter().zip(settings) {
                arguments.push((name.as_str(), setting.into_argument()?));
            }
            let program = with_stack(|| source.parse()?.bind(&arguments)).map_err(raise)?;
            Ok(Self(Arc::new(Study::of(program, source.name.as_deref(), &borrowed(&shown)))))
        })
    }

    #[getter]
    fn outputs(&self) -> Vec<&str> {
        self.checked().outputs().iter().map(Output::name).collect()
    }

    #[getter]
    fn notes(&self) -> &[String] {
        self.checked().notes()
    }

    /// Whether every output is a number.
    #[getter]
    fn is_number(&self) -> bool {
        self.checked().outputs().iter().all(Output::is_number)
    }

    fn odds(&self, py: Python<'_>, tail: f64, budget: f64) -> PyResult<Results> {
        let study = Arc::clone(&self.0);
        let results = interruptible(py, move |stop| {
            Runner::new().tail(tail).limits(stop.limits(budget, 0)).odds(&study)
        });
        Ok(results?.map_err(raise)?.into())
    }

    fn stats(
        &self,
        py: Python<'_>,
        plays: u64,
        seed: u64,
        budget: f64,
        threads: usize,
    ) -> PyResult<Results> {
        let study = Arc::clone(&self.0);
        let results = interruptible(py, move |stop| {
            Runner::new().limits(stop.limits(budget, threads)).stats(&study, &[plays], seed)
        });
        Ok(results?.map_err(raise)?.into())
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        output: usize,
        plays: usize,
        seed: u64,
        budget: f64,
        threads: usize,
    ) -> PyResult<sample::Arrays<'py>> {
        let (study, sample) = (Arc::clone(&self.0), Sample::with_room(plays)?);
        let sample = interruptible(py, move |stop| {
            let runner = Runner::new().limits(stop.limits(budget, threads));
            let mut sample = sample;
            runner.series(&study, plays as u64, seed, |series| sample.add(series, output))?;
            Ok(sample)
        });
        Ok(sample?.map_err(raise)?.into_arrays(py))
    }

    fn roll(&self, py: Python<'_>, seed: u64, steps: Option<u64>) -> PyResult<Vec<Outcome>> {
        Play::new(&self.0, seed, steps).values(py)
    }

    fn dice_of_roll(
        &self,
        py: Python<'_>,
        seed: u64,
        steps: Option<u64>,
    ) -> PyResult<(Vec<DieFields>, bool)> {
        Play::new(&self.0, seed, steps).dice(py)
    }

    fn report_of_roll(&self, py: Python<'_>, seed: u64, steps: Option<u64>) -> PyResult<Report> {
        Play::new(&self.0, seed, steps).report(py)
    }

    fn strategy(&self, py: Python<'_>, budget: f64) -> PyResult<Strategy> {
        let study = Arc::clone(&self.0);
        let strategies = interruptible(py, move |stop| {
            Runner::new().limits(stop.limits(budget, 0)).strategies(&study)
        });
        Ok(strategies?.map_err(raise)?.into())
    }
}
