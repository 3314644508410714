//! The tests of the public interface, in one binary so that it is linked once.

mod anydice;
#[cfg(feature = "cli")]
mod binding;
mod charts;
#[cfg(feature = "cli")]
mod cli;
mod die;
#[cfg(feature = "cli")]
mod docs;
mod fairness;
#[cfg(feature = "cli")]
mod figures;
#[cfg(all(feature = "cli", unix))]
mod files;
mod games;
mod generated;
mod hints;
mod language;
mod large;
mod layers;
mod limits;
#[cfg(feature = "logs")]
mod logs;
mod odds;
#[cfg(feature = "cli")]
mod reports;
mod rules;
mod simulate;
mod strategy;
mod study;
mod thumb;
mod values;
#[cfg(feature = "cli")]
mod views;

use astragal::{Change, Error, Odds, Program};

/// The odds of a program's first output.
fn odds(text: &str) -> Odds {
    let solved = Program::parse(text).and_then(|program| program.odds());
    solved.unwrap_or_else(|error| panic!("{text}\n{error}")).remove(0)
}

/// Every change that an error's hints advise.
fn advised(error: &Error) -> Vec<Change> {
    error.hints().flat_map(|hint| hint.changes().to_vec()).collect()
}

/// Fails if `count` of `trials` is further from `chance` than luck explains once in ten million.
#[track_caller]
fn assert_plausible(count: u64, trials: u64, chance: f64, what: &str) {
    let expected = trials as f64 * chance;
    let slack = 5.5 * (expected * (1.0 - chance)).max(0.0).sqrt()
        + if chance > 0.0 && chance < 1.0 { 5.0 } else { 0.0 };
    assert!(
        (count as f64 - expected).abs() <= slack,
        "{what}: {count} of {trials}, expected {expected}"
    );
}
