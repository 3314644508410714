//! The requests that test a real die.

use astragal::Value;
use astragal::fairness::{Checker, Log, LogReader, Model, Sample};
use astragal::report::{self, Options, data};

use crate::messages::{Check, Reading, Reply, Rolls, Tally};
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

pub fn preview(reading: &Reading, bytes: &[u8]) -> Outcome {
    // The grid stays while the die is half typed.
    let reader = with_die(reader(reading), &reading.die).unwrap_or_else(|_| reader(reading));
    Ok(Reply::Preview(reader.preview(bytes)))
}

pub fn run(check: &Check, bytes: &[u8], wanted: Wanted) -> Outcome {
    let log = match &check.rolls {
        Rolls::Tapped(tally) => {
            let model = Model::parse(&tally.die)?;
            Log::from(vec![Sample::from_rolls(&tally.name, &model, values(tally, &model))?])
        }
        Rolls::Log { reading, files } => {
            read(&with_die(reader(reading), &reading.die)?, files, bytes)?
        }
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

/// The reader takes the die from the label, so the file needs no option if it is a plain one.
pub fn tally_as_log(tally: &Tally) -> Outcome {
    let rolls = values(tally, &Model::parse(&tally.die)?);
    let (name, die) = (tally.name.trim(), tally.die.trim());
    let label = if name == die { die.to_owned() } else { format!("{name} ({die})") };
    Ok(Reply::Taps(data::rolls_as_csv(&label, &rolls)))
}

fn values(tally: &Tally, model: &Model) -> Vec<Value> {
    let value = |tap: &String| {
        let face = model.faces().iter().find(|(face, _)| face.to_string() == *tap);
        face.map_or_else(|| Value::from(tap.as_str()), |(face, _)| face.clone())
    };
    tally.rolls.iter().map(value).collect()
}

fn read(reader: &LogReader, files: &[(String, usize)], mut bytes: &[u8]) -> Outcome<Log> {
    if files.len() < 2 {
        return Ok(reader.read(bytes)?);
    }
    let mut next = |length: usize| bytes.split_off(..length).unwrap_or_default();
    Ok(reader.read_all(files.iter().map(|(name, length)| (name.clone(), next(*length))))?)
}

fn with_die(reader: LogReader, die: &str) -> Outcome<LogReader> {
    Ok(if die.trim().is_empty() { reader } else { reader.die(Model::parse(die)?) })
}

fn reader(reading: &Reading) -> LogReader {
    let mut reader = LogReader::new()
        .skip_rows(reading.skip_rows.into())
        .skip_invalid(reading.skip_invalid)
        .pooled(reading.pooled);
    reader = reading.sheet.iter().fold(reader, |reader, name| reader.sheet(name));
    reader = reading.separator.into_iter().fold(reader, LogReader::separator);
    reader = reading.last_row.into_iter().fold(reader, |it, line| it.last_row(line.into()));
    reader = reading.header.into_iter().fold(reader, LogReader::header);
    reader = reading.columns.iter().fold(reader, |reader, name| reader.column(name));
    reader = reading.by.iter().fold(reader, |reader, name| reader.by(name));
    reader = reading.faces.iter().fold(reader, |reader, name| reader.faces(name));
    reader = reading.sides.iter().fold(reader, |reader, name| reader.sides(name));
    reading.layout.into_iter().fold(reader, LogReader::layout)
}
