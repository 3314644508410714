//! Is this die fair?

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use astragal::Value;
use astragal::fairness::{Checker, Layout, Log, LogReader, Model, Sample};
use pyo3::prelude::*;

use crate::error::{raise, unreadable};
use crate::report::{Report, Subject, named};
use crate::results::Results;
use crate::work::{Stop, interruptible};

/// `Reading` in `_check.py`.
#[derive(FromPyObject)]
pub struct Reading {
    column: Vec<String>,
    by: Vec<String>,
    faces: Option<String>,
    sides: Option<String>,
    layout: Option<String>,
    skip_rows: u64,
    last_row: Option<u64>,
    header: Option<bool>,
    separator: Option<char>,
    sheet: Option<String>,
    skip_invalid: bool,
    pooled: bool,
}

impl Reading {
    fn reader(self, die: Option<&Results>) -> PyResult<LogReader> {
        let model = die.map(Results::model).transpose().map_err(raise)?;
        let layout = self.layout.map(|word| named::<Layout>("layout", &word)).transpose()?;
        let mut reader = LogReader::new()
            .skip_rows(self.skip_rows)
            .skip_invalid(self.skip_invalid)
            .pooled(self.pooled);
        reader = model.into_iter().fold(reader, LogReader::die);
        reader = layout.into_iter().fold(reader, LogReader::layout);
        reader = self.sheet.iter().fold(reader, |reader, name| reader.sheet(name));
        reader = self.separator.into_iter().fold(reader, LogReader::separator);
        reader = self.last_row.into_iter().fold(reader, LogReader::last_row);
        reader = self.header.into_iter().fold(reader, LogReader::header);
        reader = self.column.iter().fold(reader, |reader, name| reader.column(name));
        reader = self.by.iter().fold(reader, |reader, name| reader.by(name));
        reader = self.faces.iter().fold(reader, |reader, name| reader.faces(name));
        Ok(self.sides.iter().fold(reader, |reader, name| reader.sides(name)))
    }
}

/// A file that ends when nobody waits for it.
struct Stoppable(File, Stop);

impl Read for Stoppable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_set() { Err(io::Error::other("interrupted")) } else { self.0.read(buffer) }
    }
}

#[pyfunction]
pub fn check_file(
    py: Python<'_>,
    path: PathBuf,
    die: Option<&Results>,
    reading: Reading,
    tolerance: f64,
) -> PyResult<Report> {
    let reader = reading.reader(die)?;
    check(py, tolerance, move |stop| {
        let file = File::open(&path).map_err(|error| unreadable(&path, &error))?;
        reader.read(Stoppable(file, stop)).map_err(raise)
    })
}

#[pyfunction]
pub fn check_text(
    py: Python<'_>,
    text: String,
    die: Option<&Results>,
    reading: Reading,
    tolerance: f64,
) -> PyResult<Report> {
    let reader = reading.reader(die)?;
    check(py, tolerance, move |_| reader.read(text.as_bytes()).map_err(raise))
}

/// A die with texts for faces. Without counts, each word is a roll.
#[pyfunction]
pub fn check_words(
    py: Python<'_>,
    words: Vec<String>,
    counts: Option<Vec<u64>>,
    die: &Results,
    tolerance: f64,
) -> PyResult<Report> {
    let model = die.model().map_err(raise)?;
    check(py, tolerance, move |_| {
        let sample = sample_of(&model, words, counts).map_err(raise)?;
        Ok(Log::from(vec![sample]))
    })
}

fn sample_of(
    model: &Model,
    words: Vec<String>,
    counts: Option<Vec<u64>>,
) -> Result<Sample, astragal::Error> {
    const NAME: &str = "die";
    let faces: Vec<Value> = words.into_iter().map(Value::Text).collect();
    match counts {
        Some(counts) => Sample::from_tally(NAME, model, faces.into_iter().zip(counts)),
        None => Sample::from_rolls(NAME, model, faces),
    }
}

fn check(
    py: Python<'_>,
    tolerance: f64,
    read: impl FnOnce(Stop) -> PyResult<Log> + Send + 'static,
) -> PyResult<Report> {
    interruptible(py, move |stop| {
        let log = read(stop)?;
        let reports = Checker::new().tolerance(tolerance).check(&log.samples).map_err(raise)?;
        Ok(Subject::Check(log, reports).into())
    })?
}
