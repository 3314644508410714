//! `astragal check`.

use std::path::PathBuf;

use super::args::Check;
use super::failure::{Failure, Outcome};
use super::new_file::NewFile;
use super::{file, options, programs, progress, terminal};
use crate::fairness::{Checker, Log, LogReader, Model};
use crate::report;
use crate::report::Format;

pub fn run(args: &Check) -> Outcome {
    NewFile::probe(args.plot.as_deref(), &args.files)?;
    let log = read(&reader(args)?, &args.files)?;
    let reports = Checker::new()
        .tolerance(args.tolerance)
        .seed(args.shared.seed.unwrap_or(0))
        .check(&log.samples)?;
    if let Some(path) = &args.plot {
        NewFile::save(path, &report::chart_check(&reports)?)?;
    }
    // CSV has no place for how the file was read, and the user must still learn it.
    if args.shared.format == Format::Csv {
        for note in [&log.reading].into_iter().chain(&log.warnings).chain(&log.notes) {
            terminal::note(note);
        }
    }
    let mut options = options::for_format(args.shared.format);
    options.all_rows = args.all;
    terminal::print(|out| Ok(report::write_check(out, &log, &reports, &options)?))
}

fn reader(args: &Check) -> Outcome<LogReader> {
    let mut reader = LogReader::new()
        .skip_rows(args.skip_rows)
        .skip_invalid(args.skip_invalid)
        .pooled(args.pooled);
    match &args.die {
        Some(die) => reader = reader.die(model(die, args)?),
        None if args.shared.set.is_empty() => {}
        None => {
            return Err(Failure::input(
                "--set changes the program given with --die, and there is none",
            )
            .help("add `--die`, or leave out `--set`"));
        }
    }
    reader = args.sheet.iter().fold(reader, |reader, name| reader.sheet(name));
    reader = args.separator.into_iter().fold(reader, LogReader::separator);
    reader = args.last_row.into_iter().fold(reader, LogReader::last_row);
    reader = args.header.into_iter().fold(reader, LogReader::header);
    reader = args.column.iter().fold(reader, |reader, name| reader.column(name));
    reader = args.by.iter().fold(reader, |reader, name| reader.by(name));
    reader = args.faces.iter().fold(reader, |reader, name| reader.faces(name));
    reader = args.sides.iter().fold(reader, |reader, name| reader.sides(name));
    Ok(args.layout.into_iter().fold(reader, LogReader::layout))
}

fn read(reader: &LogReader, paths: &[PathBuf]) -> Outcome<Log> {
    if let [only] = paths {
        return Ok(reader.read(file::open(only)?)?);
    }
    let mut files = Vec::new();
    for (place, path) in paths.iter().enumerate() {
        let is_same = |other: &PathBuf| {
            other == path || same_file::is_same_file(other, path).unwrap_or(false)
        };
        if paths[..place].iter().any(is_same) {
            return Err(Failure::input(format!("{} is given twice", path.display()))
                .help("give each file once"));
        }
        // A folder is only named where it tells files apart.
        let is_unique = paths.iter().filter(|it| it.file_name() == path.file_name()).count() == 1;
        let name = path.file_name().filter(|_| is_unique).unwrap_or(path.as_os_str());
        files.push((name.to_string_lossy().into_owned(), file::open(path)?));
    }
    Ok(reader.read_all(files)?)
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
