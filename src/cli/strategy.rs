//! `astragal strategy`.

use super::failure::{Failure, Outcome};
use super::new_file::NewFile;
use super::{args, options, programs, progress, terminal};
use crate::report;

pub fn run(args: &args::Strategy) -> Outcome {
    let (program, shared) = (std::slice::from_ref(&args.program), &args.shared);
    let study = programs::load(program, &shared.set)?;
    let at = args.at.iter().map(|at| name_and_value(at)).collect::<Outcome<Vec<_>>>()?;
    if study.cases().len() > 1 && (!at.is_empty() || args.plot.is_some()) {
        return Err(Failure::input("a sweep gives only values, so --at and --plot cannot apply")
            .help("give each --set one value"));
    }
    NewFile::probe(args.plot.as_deref(), program)?;
    let needed = if args.summary { &[] } else { &at[..] };
    let strategies = progress::runner(shared.budget, args.threads).strategies_at(&study, needed)?;

    let mut advice = Vec::new();
    if let Some(strategy) = strategies.strategy().filter(|_| !args.summary || args.plot.is_some()) {
        advice = strategy.advice(&at)?;
    }
    if let Some(path) = &args.plot {
        NewFile::save(path, &report::chart_strategy(&advice)?)?;
    }
    let mut options = options::for_format(shared.format);
    (options.summary, options.all_rows, options.digits) = (args.summary, args.all, args.digits);
    let shown = if args.summary { &[] } else { &advice[..] };
    terminal::print(|out| Ok(report::write_strategy(out, &strategies, shown, &options)?))?;
    if args.summary && args.plot.is_none() && !at.is_empty() {
        terminal::note("--at has no effect here: a summary has only the value of the whole game");
    }
    if shared.seed.is_some() {
        terminal::note("--seed has no effect here: finding the best play rolls no dice");
    }
    Ok(())
}

fn name_and_value(at: &str) -> Outcome<(&str, &str)> {
    // A name may be a reading such as `count(p >= 5)`, but a value has no `=`.
    let pair = at.rsplit_once('=').map(|(name, value)| (name.trim(), value));
    pair.filter(|(name, _)| !name.is_empty()).ok_or_else(|| {
        Failure::input(format!("--at {at} is not of the form NAME=VALUE"))
            .help("write --at turn=12, or --at hand=1,3,3")
    })
}
