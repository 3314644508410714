//! `astragal odds`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use astragal::{Odds, Solver};
use rayon::prelude::*;

use crate::args;
use crate::failure::Outcome;
use crate::file::NewFile;
use crate::programs::{self, Case};
use crate::report::{self, chart};
use crate::terminal::{self, Work};

pub fn run(args: &args::Odds) -> Outcome {
    let cases = programs::load(&args.programs, &args.shared.set)?;
    NewFile::probe(args.view.plot.as_deref())?;
    let results = report::entries(&cases, solve(&cases, args.tail, args.shared.budget)?);
    if let Some(path) = &args.view.plot {
        NewFile::save(
            path,
            &chart::distributions(&report::odds::columns(&results), &args.view, "")?,
        )?;
    }
    terminal::print(|out| Ok(report::odds::write(out, &results, args)?))
}

/// The odds of each case's outputs. Several cases share work, and use all cores.
pub fn solve(cases: &[Case], tail: f64, budget: f64) -> Outcome<Vec<Vec<Odds>>> {
    const STEPS: f64 = 1000.0;
    let work = match cases.len() {
        1 => Work::start(STEPS as u64, "solving {wide_bar} {percent}% of the budget"),
        count => Work::start(count as u64, "solving {wide_bar} {pos} of {len}"),
    };
    let solved = AtomicU64::new(0);
    let progress = |share: f64| {
        work.report(if cases.len() == 1 { (share * STEPS) as u64 } else { solved.load(Relaxed) })
    };
    let solver = Solver::new().tail(tail).budget(budget).on_progress(progress);
    // After a failure only earlier cases still matter, so that the error shown is always the first.
    let failed = AtomicU64::new(u64::MAX);
    let solve = |(index, case): (usize, &Case)| {
        if failed.load(Relaxed) < index as u64 {
            return Ok(Vec::new());
        }
        let odds = solver.solve(&case.program).map_err(|error| case.blame(error));
        failed.fetch_min(if odds.is_err() { index as u64 } else { u64::MAX }, Relaxed);
        solved.fetch_add(1, Relaxed);
        odds
    };
    let pool = (cases.len() > 1)
        .then(|| rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build().ok())
        .flatten();
    let Some(pool) = pool else { return cases.iter().enumerate().map(solve).collect() };
    let mut results: Vec<_> = pool.install(|| {
        cases.iter().enumerate().par_bridge().map(|case| (case.0, solve(case))).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, odds)| odds).collect()
}
