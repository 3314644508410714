//! The requests that test a real die.

use astragal::Value;
use astragal::fairness::{Checker, Log, LogReader, Model, Sample};
use astragal::report::{self, Options, data};

use crate::messages::{Check, Reply};
use crate::reply::{Failure, Outcome, Wanted, written};

/// More buttons than this are no way to enter a roll.
const MOST_FACES: usize = 120;

pub fn faces(die: &str) -> Outcome {
    let model = Model::parse(die)?;
    if model.faces().len() > MOST_FACES {
        return Err(Failure::plain("that die has too many faces to tap; paste its rolls as a log"));
    }
    Ok(Reply::Faces(model.faces().iter().map(|(face, _)| face.to_string()).collect()))
}

pub fn run(check: &Check, bytes: &[u8], wanted: Wanted) -> Outcome {
    let log = match &check.taps {
        Some(taps) => tapped(&Model::parse(&check.die)?, taps)?,
        None => reader(check)?.read(bytes)?,
    };
    let reports = Checker::new().tolerance(check.tolerance).check(&log.samples)?;
    let mut options = Options::default();
    options.all_rows = check.all;
    match wanted {
        Wanted::Data => Ok(Reply::Check(data::check(&log, &reports, check.all))),
        Wanted::Chart => Ok(Reply::File(report::chart_check(&reports)?)),
        Wanted::Text(format) => {
            written(options, format, |out, it| report::write_check(out, &log, &reports, it))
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
        Some(layout) => reader.layout(layout),
    })
}
