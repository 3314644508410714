//! `astragal check`.

use astragal::fairness::{self, Checker, LogReader, Model};

use crate::args::{Check, Layout};
use crate::failure::{Failure, Outcome};
use crate::file::{self, NewFile};
use crate::report::{self, Format, chart};
use crate::{programs, terminal};

pub fn run(args: &Check) -> Outcome {
    NewFile::probe(args.plot.as_deref())?;
    let mut reader = LogReader::new().skip_invalid(args.skip_invalid);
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
        reader = reader.layout(match layout {
            Layout::Rolls => fairness::Layout::Rolls,
            Layout::Columns => fairness::Layout::Columns,
            Layout::Tally => fairness::Layout::Tally,
        });
    }
    let log = reader.read(file::open(&args.file)?)?;
    let reports = Checker::new()
        .tolerance(args.tolerance)
        .seed(args.shared.seed.unwrap_or(0))
        .check(&log.samples)?;
    if let Some(path) = &args.plot {
        NewFile::save(path, &chart::checks(&reports)?)?;
    }
    // CSV has no place for how the file was read, and the user must still learn it.
    if args.shared.format == Format::Csv {
        log.notes.iter().for_each(|note| terminal::note(note));
    }
    terminal::print(|out| Ok(report::check::write(out, &log.notes, &reports, args.shared.format)?))
}

fn model(die: &String, args: &Check) -> Outcome<Model> {
    let cases = programs::load(std::slice::from_ref(die), &args.shared.set)?;
    let [case] = &cases[..] else {
        return Err(Failure::input("a log is checked against one die, so --set cannot sweep here")
            .help("give one value"));
    };
    let odds = crate::odds::solve(&cases, 1e-12, args.shared.budget)?;
    Ok(Model::from_odds(&case.title, &odds[0])?)
}
