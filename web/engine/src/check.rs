//! The requests that test a real die.

use astragal::Value;
use astragal::fairness::{self, Checker, Log, LogReader, Model, Sample};
use astragal::report::{self, data};
use serde_json::Value as Json;

use crate::failure::{Failure, Outcome, written};
use crate::request::{Check, Export, Layout};

/// More buttons than this are no way to enter a roll.
const MOST_FACES: usize = 120;

pub fn faces(die: &str) -> Outcome<Json> {
    let model = Model::parse(die)?;
    if model.faces().len() > MOST_FACES {
        return Err(Failure::plain("that die has too many faces to tap; paste its rolls as a log"));
    }
    Ok(model.faces().iter().map(|(face, _)| face.to_string()).collect())
}

pub fn run(check: &Check, bytes: &[u8], export: Option<Export>) -> Outcome<Json> {
    let log = match &check.taps {
        Some(taps) => tapped(&Model::parse(&check.die)?, taps)?,
        None => reader(check)?.read(bytes)?,
    };
    let reports = Checker::new().tolerance(check.tolerance).check(&log.samples)?;
    match export {
        None => Ok(data::check(&log, &reports, check.all)),
        Some(Export::Svg) => Ok(report::chart_check(&reports)?.into()),
        Some(export) => {
            let mut options = export.options();
            options.all_rows = check.all;
            written(|out| report::write_check(out, &log, &reports, &options))
        }
    }
}

fn tapped(model: &Model, taps: &[String]) -> Outcome<Log> {
    let value = |tap: &String| {
        let face = model.faces().iter().find(|(face, _)| face.to_string() == *tap);
        face.map_or_else(|| Value::from(tap.as_str()), |(face, _)| face.clone())
    };
    Ok(Sample::from_rolls("die", model, taps.iter().map(value))?.into())
}

fn reader(check: &Check) -> Outcome<LogReader> {
    let mut reader = LogReader::new().skip_invalid(check.skip_invalid).pooled(check.pooled);
    if !check.sheet.trim().is_empty() {
        reader = reader.sheet(&check.sheet);
    }
    if !check.die.trim().is_empty() {
        reader = reader.die(Model::parse(&check.die)?);
    }
    for name in &check.columns {
        reader = reader.column(name);
    }
    for name in &check.by {
        reader = reader.by(name);
    }
    Ok(match check.layout {
        None => reader,
        Some(Layout::Rolls) => reader.layout(fairness::Layout::Rolls),
        Some(Layout::Columns) => reader.layout(fairness::Layout::Columns),
        Some(Layout::Tally) => reader.layout(fairness::Layout::Tally),
    })
}
