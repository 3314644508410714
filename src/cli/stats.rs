//! `astragal stats`: the Dice Roll Stats Calculator.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use super::args::Stats;
use super::failure::{Failure, Outcome};
use super::new_file::{self, NewFile};
use super::{answers, options, programs, progress, terminal};
use crate::report::Format;
use crate::report::{self, SeriesWriter};
use crate::study::{Results, Runner, Study, parse_count};
use crate::{ErrorKind, Series};

const GREETING: &str = "Welcome to the Dice Roll Stats Calculator!";
const PROMPT: &str = "How many times to roll the dice? (zero to exit) ";

pub fn run(args: &Stats) -> Outcome {
    programs::refuse_anydice(args.dialect)?;
    if args.times.is_empty() && args.programs.iter().any(|program| program == "-") {
        return Err(Failure::input(
            "standard input holds the program, so it cannot answer the prompt",
        )
        .help("add -n 1000"));
    }
    let study = programs::load_in(args.dialect, &args.programs, &args.shared.set)?;
    check_files(args, &study)?;
    progress::runner(args.shared.budget, args.view.threads).prepare(&study)?;
    let expected = expected(args, &study)?;
    // Each series is fresh. Its report shows a seed that gives it again.
    let seed =
        |series| args.shared.seed.map_or_else(rand::random, |seed: u64| seed.wrapping_add(series));
    if !args.times.is_empty() {
        return play(args, &study, expected.as_ref(), &args.times, seed(0));
    }
    // Only a table can share standard output with the dialogue.
    let say = |text: &str| match args.shared.format {
        Format::Table if !has_series_on_stdout(args) => {
            terminal::print(|out| Ok(out.write_all(text.as_bytes())?))
        }
        _ => Ok(io::stderr().write_all(text.as_bytes())?),
    };
    if args.series.is_some() && !has_series_on_stdout(args) || args.view.plot.is_some() {
        terminal::note(
            "a file holds one series of rolls, so each answer replaces what the last one saved",
        );
    }
    say(&format!("{GREETING}\n"))?;
    for series in 0.. {
        let Some(plays) = ask(&say)? else { break };
        say("\n")?;
        play(args, &study, expected.as_ref(), &[plays], seed(series))?;
        say("\n")?;
    }
    Ok(())
}

/// Fails before the work begins if its files could not be written.
fn check_files(args: &Stats, study: &Study) -> Outcome {
    if args.series.is_some() && study.cases().len() > 1 {
        let failure = Failure::input("--series saves the plays of one program, without a sweep");
        return Err(failure.help(
            "for several columns, give one program several outputs: 'output d6; output d8'",
        ));
    }
    if args.series.is_some() && args.view.closest.is_some() {
        return Err(Failure::input("--series saves one case, and --closest compares several")
            .help("leave one of them out"));
    }
    if args.series.is_some() && args.times.len() > 1 {
        return Err(Failure::input("--series saves the plays of one run").help("give -n once"));
    }
    if let (Some(series), Some(plot)) = (&args.series, &args.view.plot)
        && new_file::is_same(series, plot)
    {
        return Err(
            Failure::input("--series and --plot name the same file").help("give each its own")
        );
    }
    let mut inputs = args.programs.clone();
    inputs.extend(study.first().program().imports().map(str::to_owned));
    if args.times.is_empty() {
        // The answers to the prompt.
        inputs.push("-".to_owned());
    }
    NewFile::probe(args.series.as_deref(), &inputs)?;
    NewFile::probe(args.view.plot.as_deref(), &inputs)
}

/// With `--series -`, standard output holds the series alone, so that it can be piped.
fn has_series_on_stdout(args: &Stats) -> bool {
    args.series.as_deref().is_some_and(new_file::is_dash)
}

/// Asks until the answer is a count. `None` for zero, or at the end of input.
fn ask(say: &dyn Fn(&str) -> Outcome) -> Outcome<Option<u64>> {
    while let Some(answer) = answers::ask(PROMPT, say)? {
        match parse_count(&answer) {
            Ok(count) => return Ok((count > 0).then_some(count)),
            Err(error) => writeln!(io::stderr(), "Sorry, {}.", error.message())?,
        }
    }
    Ok(None)
}

/// The exact odds, if they were asked for or there are runs to measure against them.
fn expected(args: &Stats, study: &Study) -> Outcome<Option<Results>> {
    if !args.expected && args.times.len() < 2 {
        return Ok(None);
    }
    match progress::runner(args.shared.budget, args.view.threads).odds(study) {
        Ok(odds) => Ok(Some(odds)),
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error.into()),
        Err(error) if !args.expected => {
            terminal::note(&format!("the runs are shown without distances: {}", error.message()));
            Ok(None)
        }
        Err(error) => Err(Failure::from(error)
            .note("--expected needs the exact odds; without it, the plays are only counted")),
    }
}

fn play(
    args: &Stats,
    study: &Study,
    expected: Option<&Results>,
    counts: &[u64],
    seed: u64,
) -> Outcome {
    let runner = progress::runner(args.shared.budget, args.view.threads);
    let mut results = match &args.series {
        Some(path) => play_into_file(&runner, study, counts[0], seed, path)?,
        None => runner.stats(study, counts, seed)?,
    };
    drop(runner);
    if let Some(expected) = expected {
        results = results.with_expected(expected);
    }
    if let Some(target) = args.view.closest.filter(|_| !results.is_partial()) {
        results = results.closest(target)?;
    }

    let options = options::for_view(&args.view, args.shared.format);
    if let Some(path) = args.view.plot.as_ref().filter(|_| !results.is_partial()) {
        NewFile::save(path, &report::chart(&results, &options)?)?;
    }
    if has_series_on_stdout(args) {
        report::write(&mut anstream::stderr().lock(), &results, &options)?;
    } else {
        terminal::print(|out| Ok(report::write(out, &results, &options)?))?;
    }
    options::note_ignored(&results, &options, &args.view);
    if results.is_partial() {
        let has_series_file = args.series.is_some() && !has_series_on_stdout(args);
        let has_files = has_series_file || args.view.plot.is_some();
        let files = if has_files { " and no file was written" } else { "" };
        terminal::note(&format!("interrupted, so these results are partial{files}"));
        return Err(Failure::silent(1));
    }
    Ok(())
}

fn play_into_file(
    runner: &Runner,
    study: &Study,
    plays: u64,
    seed: u64,
    path: &Path,
) -> Outcome<Results> {
    let mut new = NewFile::create(path)?;
    let mut writer = SeriesWriter::new(BufWriter::new(&mut new.out), study.first().program())?;
    let mut written = Ok(());
    let results = runner.series(study, plays, seed, |series: &Series<'_>| {
        written = writer.write(series);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    let written = written.and(writer.finish());
    if written.is_err() || !results.is_partial() {
        new.finish(written)?;
    }
    Ok(results)
}
