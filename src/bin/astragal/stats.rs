//! `astragal stats`: the Dice Roll Stats Calculator.

use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::path::Path;

use astragal::{Odds, Series, Simulator, Tally};

use crate::args::{self, Stats};
use crate::failure::{Failure, Outcome};
use crate::file::NewFile;
use crate::programs::{self, Case};
use crate::report::stats::Run;
use crate::report::{self, Format, chart, export};
use crate::terminal::{self, Work};

const GREETING: &str = "Welcome to the Dice Roll Stats Calculator!";
const PROMPT: &str = "How many times to roll the dice? (zero to exit) ";

pub fn run(args: &Stats) -> Outcome {
    if args.times.is_none() && args.programs.iter().any(|program| program == "-") {
        return Err(Failure::input(
            "standard input holds the program, so it cannot answer the prompt",
        )
        .help("add -n 1000"));
    }
    let cases = programs::load(&args.programs, &args.shared.set)?;
    if args.series.is_some() && cases.len() > 1 {
        let failure = Failure::input("--series saves the plays of one program, without a sweep");
        return Err(failure.help(
            "for several columns, give one program several outputs: 'output d6; output d8'",
        ));
    }
    NewFile::probe(args.series.as_deref())?;
    NewFile::probe(args.view.plot.as_deref())?;
    let expected =
        args.expected.then(|| crate::odds::solve(&cases, 1e-12, args.shared.budget)).transpose();
    let expected = expected.map_err(|failure| {
        failure.note("--expected needs the exact odds; without it, the plays are only counted")
    })?;
    let expected: Vec<Odds> = expected.into_iter().flatten().flatten().collect();
    // Each series is fresh. Its report shows a seed that gives it again.
    let seed =
        |series| args.shared.seed.map_or_else(rand::random, |seed: u64| seed.wrapping_add(series));
    if let Some(plays) = args.times {
        return play(args, &cases, &expected, plays, seed(0));
    }
    // Only a table can share standard output with the dialogue.
    let say = |text: &str| match args.shared.format {
        Format::Table => terminal::print(|out| Ok(out.write_all(text.as_bytes())?)),
        _ => Ok(io::stderr().write_all(text.as_bytes())?),
    };
    say(&format!("{GREETING}\n"))?;
    for series in 0.. {
        let Some(plays) = ask(&say)? else { break };
        say("\n")?;
        play(args, &cases, &expected, plays, seed(series))?;
        say("\n")?;
    }
    Ok(())
}

/// Asks until the answer is a count. `None` for zero, or at the end of input.
fn ask(say: &dyn Fn(&str) -> Outcome) -> Outcome<Option<u64>> {
    const LONGEST_ANSWER: u64 = 1024;
    let unreadable = |error| Failure::other(format!("cannot read the answer: {error}"));
    loop {
        say(PROMPT)?;
        let (mut answer, mut input) = (Vec::new(), io::stdin().lock());
        let length = input
            .by_ref()
            .take(LONGEST_ANSWER)
            .read_until(b'\n', &mut answer)
            .map_err(unreadable)?;
        if length as u64 == LONGEST_ANSWER && !answer.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
        }
        // A terminal has echoed the line end; a pipe has not.
        if length == 0 || !input.is_terminal() {
            say("\n")?;
        }
        match args::count(String::from_utf8_lossy(&answer).trim_start_matches('\u{feff}')) {
            _ if length == 0 => return Ok(None),
            Ok(count) => return Ok((count > 0).then_some(count)),
            Err(reason) => writeln!(io::stderr(), "Sorry, {reason}.")?,
        }
    }
}

fn play(args: &Stats, cases: &[Case], expected: &[Odds], plays: u64, seed: u64) -> Outcome {
    let work = Work::start(
        plays.saturating_mul(cases.len() as u64),
        "{wide_bar} {percent}%, {human_pos} rolls, {eta} left",
    );
    let mut tallies = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let simulator = Simulator::new(seed)
            .threads(args.threads.map_or(0, usize::from))
            .budget(args.shared.budget);
        let simulator = simulator.on_progress(|done| {
            work.report(plays.saturating_mul(index as u64).saturating_add(done))
        });
        tallies.push(match &args.series {
            Some(path) => play_into_file(&simulator, case, plays, path)?,
            None => simulator.run(&case.program, plays).map_err(|error| case.blame(error))?,
        });
    }
    drop(work);
    let is_partial = tallies.iter().flatten().any(|tally| tally.trials() < plays);
    let run = Run { results: report::entries(cases, tallies), expected, plays, seed, is_partial };
    if let Some(path) = args.view.plot.as_ref().filter(|_| !is_partial) {
        NewFile::save(path, &chart::distributions(&run.columns(), &args.view, &run.caption())?)?;
    }
    terminal::print(|out| Ok(run.write(out, args)?))?;
    if is_partial {
        let has_files = args.series.is_some() || args.view.plot.is_some();
        terminal::note(&format!(
            "interrupted, so these results are partial{}",
            if has_files { " and no file was written" } else { "" }
        ));
        return Err(Failure::silent(1));
    }
    Ok(())
}

fn play_into_file(
    simulator: &Simulator<'_>,
    case: &Case,
    plays: u64,
    path: &Path,
) -> Outcome<Vec<Tally>> {
    let new = NewFile::create(path)?;
    let outputs = case.program.outputs();
    let mut rows = export::CsvWriter::new(BufWriter::new(&new.file));
    let mut written = rows.row(outputs.iter().map(|output| export::text_cell(output.name())));
    let receive = |series: &Series<'_>| {
        if written.is_ok() {
            written = (0..series.plays()).try_for_each(|play| {
                rows.values((0..outputs.len()).map(|output| series.value(play, output)))
            });
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let tallies =
        simulator.run_series(&case.program, plays, receive).map_err(|error| case.blame(error))?;
    let written = written.and(rows.finish());
    if written.is_err() || tallies[0].trials() == plays {
        new.finish(written)?;
    }
    Ok(tallies)
}
