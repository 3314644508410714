//! The text and the chart of any result.

use std::io;
use std::sync::Arc;

use astragal::fairness::{self, Log};
use astragal::report::{self, Cumulative, Format, Options, RollWriter};
use astragal::strategy::Advice;
use astragal::study::{Results, Roll, Strategies};
use clap::ValueEnum;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::raise;
use crate::hints;
use crate::work::interruptible;

pub enum Subject {
    Results(Arc<Results>),
    /// With its seed.
    Roll(Roll, u64),
    Advice(Strategies, Arc<[Advice]>),
    Rules(Strategies),
    Check(Log, Vec<fairness::Report>),
}

impl Subject {
    fn write(&self, out: &mut Vec<u8>, mut options: Options) -> io::Result<()> {
        match self {
            Self::Results(results) => report::write(out, results, &options),
            Self::Roll(roll, seed) => {
                let mut writer = RollWriter::new(out, 1, *seed, &options);
                writer.write(roll)?;
                writer.finish()
            }
            Self::Advice(strategies, advice) => {
                report::write_strategy(out, strategies, advice, &options)
            }
            Self::Rules(strategies) => {
                options.summary = true;
                report::write_strategy(out, strategies, &[], &options)
            }
            Self::Check(log, reports) => report::write_check(out, log, reports, &options),
        }
    }

    fn chart(&self, options: &Options) -> Option<Result<String, astragal::Error>> {
        match self {
            Self::Results(results) => Some(report::chart(results, options)),
            Self::Advice(_, advice) => Some(report::chart_strategy(advice)),
            Self::Check(_, reports) => Some(report::chart_check(reports)),
            Self::Roll(..) | Self::Rules(_) => None,
        }
    }
}

/// `View` in `_result.py`.
#[derive(FromPyObject)]
struct View {
    at_least: bool,
    at_most: bool,
    all_rows: bool,
    digits: Option<u8>,
    title: Option<String>,
}

impl From<View> for Options {
    fn from(view: View) -> Self {
        let mut options = Self::default();
        (options.all_rows, options.digits, options.title) =
            (view.all_rows, view.digits, view.title);
        options.word_hint = hints::word;
        if view.at_least {
            options.cumulative = Some(Cumulative::AtLeast);
        } else if view.at_most {
            options.cumulative = Some(Cumulative::AtMost);
        }
        options
    }
}

#[pyclass(frozen, module = "astragal._engine")]
pub struct Report(Arc<Subject>);

impl From<Subject> for Report {
    fn from(subject: Subject) -> Self {
        Self(Arc::new(subject))
    }
}

#[pymethods]
impl Report {
    fn text(&self, py: Python<'_>, format: &str, view: View) -> PyResult<String> {
        let (subject, mut options) = (Arc::clone(&self.0), Options::from(view));
        options.format = named::<Format>("format", format)?;
        let written = interruptible(py, move |_| {
            let mut out = Vec::new();
            subject.write(&mut out, options).map(|()| out)
        });
        Ok(String::from_utf8(written??)?)
    }

    fn chart(&self, py: Python<'_>, view: View) -> PyResult<String> {
        let subject = Arc::clone(&self.0);
        match interruptible(py, move |_| subject.chart(&view.into()))? {
            Some(chart) => chart.map_err(raise),
            None => Err(PyValueError::new_err("this result has no chart; print it instead")),
        }
    }
}

/// One of the words that the command line takes for this argument.
pub fn named<T: ValueEnum>(argument: &str, word: &str) -> PyResult<T> {
    T::from_str(word, false).map_err(|_| {
        let known = T::value_variants().iter().filter_map(T::to_possible_value);
        let known: Vec<String> = known.map(|it| format!("{:?}", it.get_name())).collect();
        PyValueError::new_err(format!("{argument} is one of {}, not {word:?}", known.join(", ")))
    })
}
