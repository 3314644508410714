//! `astragal check`.

use super::args::Check;
use super::failure::{Failure, Outcome};
use super::new_file::NewFile;
use super::{file, options, programs, progress, terminal};
use crate::fairness::{Checker, LogReader, Model};
use crate::report;
use crate::report::Format;

pub fn run(args: &Check) -> Outcome {
    NewFile::probe(args.plot.as_deref(), &[&args.file])?;
    let mut reader = LogReader::new().skip_invalid(args.skip_invalid).pooled(args.pooled);
    if let Some(sheet) = &args.sheet {
        reader = reader.sheet(sheet);
    }
    reader = args.column.iter().fold(reader, |reader, name| reader.column(name));
    reader = args.by.iter().fold(reader, |reader, name| reader.by(name));
    match &args.die {
        Some(die) => reader = reader.die(model(die, args)?),
        None if args.shared.set.is_empty() => {}
        None => {
            return Err(Failure::input(
                "--set changes the program given with --die, and there is none",
            ));
        }
    }
    if let Some(layout) = args.layout {
        reader = reader.layout(layout);
    }
    let log = reader.read(file::open(&args.file)?)?;
    let reports = Checker::new()
        .tolerance(args.tolerance)
        .seed(args.shared.seed.unwrap_or(0))
        .check(&log.samples)?;
    if let Some(path) = &args.plot {
        NewFile::save(path, &report::chart_check(&reports)?)?;
    }
    // CSV has no place for how the file was read, and the user must still learn it.
    if args.shared.format == Format::Csv {
        for note in &log.notes {
            terminal::note(note);
        }
    }
    let mut options = options::for_format(args.shared.format);
    options.all_rows = args.all;
    terminal::print(|out| Ok(report::write_check(out, &log, &reports, &options)?))
}

fn model(die: &String, args: &Check) -> Outcome<Model> {
    let study = programs::load(std::slice::from_ref(die), &args.shared.set)?;
    if study.cases().len() > 1 {
        return Err(Failure::input("a log is checked against one die, so --set cannot sweep here")
            .help("give one value"));
    }
    let results = progress::runner(args.shared.budget, None).odds(&study)?;
    let odds: Vec<_> = results.entries().iter().filter_map(|entry| entry.odds().cloned()).collect();
    Ok(Model::from_odds(&study.first().title(), &odds)?)
}
