//! `astragal strategy`.

use super::failure::{Failure, Outcome};
use super::new_file::NewFile;
use super::{args, ask, options, programs, progress, terminal};
use crate::report::{self, Format};

pub fn run(args: &args::Strategy) -> Outcome {
    let (program, shared) = (std::slice::from_ref(&args.program), &args.shared);
    let study = programs::load(program, &shared.set)?;
    let at = args.at.iter().map(|at| name_and_value(at)).collect::<Outcome<Vec<_>>>()?;
    let rules = args.rule.iter().map(|it| choice_and_rule(it)).collect::<Outcome<Vec<_>>>()?;
    let has_rules = args.simple.is_some() || !rules.is_empty();
    if study.cases().len() > 1 && (!at.is_empty() || args.plot.is_some() || has_rules || args.ask) {
        let message =
            "a sweep gives only values, so it takes no --at, --ask, --plot, --rule or --simple";
        return Err(Failure::input(message).help("give each --set one value"));
    }
    if args.ask && args.program == "-" {
        return Err(Failure::input("standard input is needed for your positions")
            .help("save the game as a .dice file, and give its name"));
    }
    NewFile::probe(args.plot.as_deref(), program)?;
    let mut options = options::for_format(shared.format);
    (options.summary, options.all_rows, options.digits) = (args.summary, args.all, args.digits);
    let runner = progress::runner(shared.budget, args.threads);
    let needed = if args.summary || has_rules { &[] } else { &at[..] };
    let strategies = runner.strategies_at(&study, needed)?;
    if args.ask {
        drop(runner);
        return ask::run(&strategies, &options);
    }

    // Rules that are asked for take the place of the tables.
    let has_tables = !args.summary && (!has_rules || !at.is_empty() || args.all);
    let (mut advice, mut graded) = (Vec::new(), None);
    if let Some(strategy) = strategies.strategy() {
        if has_tables || args.plot.is_some() {
            advice = strategy.advice(&at)?;
        }
        let (strategist, is_read) =
            (runner.strategist(), !matches!(shared.format, Format::Json | Format::Csv));
        graded = match args.simple {
            Some(most) => Some(strategist.simple_rules(strategy, most.into())?),
            None if has_rules => Some(strategist.grade(strategy, &rules)?),
            None if has_tables && is_read => report::opening_rules(&strategist, strategy, &advice)?,
            None => None,
        };
    }
    drop(runner);
    let strategies = strategies.with_rules(graded);
    options.summary = !has_tables;
    if let Some(path) = &args.plot {
        NewFile::save(path, &report::chart_strategy(&advice)?)?;
    }
    let shown = if has_tables { &advice[..] } else { &[] };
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

fn choice_and_rule(rule: &str) -> Outcome<(&str, &str)> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let pair = rule.split_once('=').map(|(name, option)| (name.trim(), option));
    pair.filter(|(name, _)| is_name(name)).ok_or_else(|| {
        Failure::input("--rule must start with the name of a choice, and `=`")
            .help(r#"write --rule 'move=if turn < 20 { "roll" } else { "hold" }'"#)
    })
}
