//! The plays of one output, for numpy.

use std::ops::ControlFlow;

use astragal::{Series, Value};
use indexmap::IndexSet;
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::values::Outcome;

/// The plays, and the values that they stand for. If there are none, they stand for themselves.
pub type Arrays<'py> = (Bound<'py, PyArray1<i64>>, Vec<Outcome>);

pub struct Sample {
    plays: Vec<i64>,
    values: IndexSet<Value>,
}

impl Sample {
    pub fn with_room(count: usize) -> PyResult<Self> {
        let mut plays = Vec::new();
        plays.try_reserve_exact(count).map_err(|_| {
            let message =
                format!("{count} plays do not fit the memory; to count them, use `stats`");
            PyMemoryError::new_err(message)
        })?;
        Ok(Self { plays, values: IndexSet::new() })
    }

    pub fn add(&mut self, series: &Series<'_>, output: usize) -> ControlFlow<()> {
        if let Some(numbers) = series.numbers(output) {
            self.plays.extend_from_slice(numbers);
            return ControlFlow::Continue(());
        }
        for play in 0..series.plays() {
            let value = series.value(play, output);
            if value != Value::Missing {
                self.plays.push(self.values.insert_full(value).0 as i64);
            }
        }
        ControlFlow::Continue(())
    }

    pub fn into_arrays(self, py: Python<'_>) -> Arrays<'_> {
        (self.plays.into_pyarray(py), self.values.into_iter().map(Outcome).collect())
    }
}
