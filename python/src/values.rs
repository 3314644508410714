//! Outcomes, fractions and names, from Rust to Python and back.

use astragal::{Fraction, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// A numerator and a denominator as bytes, since Python refuses to read long decimals.
pub type Terms = (Vec<u8>, Vec<u8>);

/// A figure, with its fraction if that is known.
pub type Figure = (f64, Option<Terms>);

pub fn figure(value: f64, exact: Option<&Fraction>) -> Figure {
    (value, exact.map(Fraction::to_bytes))
}

/// Names with their values.
pub type Pairs = Vec<(String, String)>;

pub fn borrowed(pairs: &Pairs) -> Vec<(&str, &str)> {
    pairs.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
}

/// It becomes an `int`, a `str`, a `tuple` or `None`.
pub struct Outcome(pub Value);

impl<'py> IntoPyObject<'py> for Outcome {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::Number(number) => number.into_bound_py_any(py),
            Value::Text(text) => text.into_bound_py_any(py),
            Value::Pool(items) | Value::List(items) => {
                Ok(PyTuple::new(py, items.into_iter().map(Self))?.into_any())
            }
            Value::Record(fields) => {
                let values = fields.into_iter().map(|(_, value)| Self(value));
                Ok(PyTuple::new(py, values)?.into_any())
            }
            _ => Ok(py.None().into_bound(py)),
        }
    }
}

#[derive(FromPyObject)]
pub enum Face {
    Number(i64),
    Text(String),
}

impl From<Face> for Value {
    fn from(face: Face) -> Self {
        match face {
            Face::Number(number) => Self::Number(number),
            Face::Text(text) => Self::Text(text),
        }
    }
}
