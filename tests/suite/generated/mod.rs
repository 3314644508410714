//! Random small programs, on which every engine must agree with brute force.

mod brute;
mod choices;
mod generate;
mod syntax;

use std::collections::BTreeMap;
use std::ops::Range;

use astragal::{Change, Error, ErrorKind, Limits, Odds, Program, Roller, Simulator, Solver, Value};

use crate::{advised, assert_plausible};
use syntax::Script;

/// Set `ASTRAGAL_PROGRAMS` to try more.
fn seeds() -> Range<u64> {
    0..std::env::var("ASTRAGAL_PROGRAMS").map_or(1600, |count| count.parse().unwrap())
}

/// Counts the programs that the budget was too small for. No other refusal is passed over.
#[derive(Default)]
struct Skipped(u64);

impl Skipped {
    fn unless_over_budget<T>(&mut self, result: Result<T, Error>, text: &str) -> Option<T> {
        let error = match result {
            Ok(found) => return Some(found),
            Err(error) => error,
        };
        // An explosion that is cut off can also need more than any budget.
        let wants_more = |change: &Change| matches!(change, Change::Budget(_) | Change::Simulate);
        assert!(advised(&error).iter().any(wants_more), "{text}\n{error}");
        self.0 += 1;
        None
    }

    /// The odds, unless they cost too much, or brute force holds the program's error against the truth.
    fn odds(&mut self, solver: Solver, program: &Program, text: &str) -> Option<Vec<Odds>> {
        match solver.solve(program) {
            Err(error) if matches!(error.kind(), ErrorKind::Arithmetic | ErrorKind::Invalid) => {
                None
            }
            solved => self.unless_over_budget(solved, text),
        }
    }

    #[track_caller]
    fn assert_few(&self, compared: u64, programs: u64) {
        let Self(skipped) = self;
        assert!(
            skipped * 10 <= programs && compared * 2 > programs,
            "{skipped} skipped, {compared} compared"
        );
    }
}

fn assert_matches(odds: &Odds, truth: &brute::Truth, text: &str) {
    let (slack, kept) = (truth.missing + 1e-10, odds.given().unwrap_or(1.0));
    let most_kept = 1.0 - truth.discarded;
    assert!(most_kept - slack <= kept && kept <= most_kept + 1e-10, "{kept} is kept in\n{text}");
    let numbers = |value: Value| value.parts().iter().map(|it| it.as_number().unwrap()).collect();
    let found: BTreeMap<Vec<i64>, f64> =
        odds.outcomes().map(|(value, chance)| (numbers(value), chance.to_f64())).collect();
    for value in found.keys().chain(truth.chances.keys()) {
        let (ours, theirs) =
            (&(kept * found.get(value).unwrap_or(&0.0)), truth.chances.get(value).unwrap_or(&0.0));
        assert!(
            theirs - 1e-10 <= *ours && *ours <= theirs + slack,
            "P({value:?}) is {ours}, not {theirs}, in\n{text}"
        );
    }
    let all = found.values().sum::<f64>() + odds.unresolved().to_f64() + odds.never_ends().to_f64();
    assert!((all - 1.0).abs() < 1e-12 && odds.unresolved().to_f64() <= 1e-12, "{text}");
    let fields = if odds.fields().is_empty() { std::slice::from_ref(odds) } else { odds.fields() };
    for (place, field) in fields.iter().enumerate() {
        let margin = found.iter().map(|(numbers, chance)| (numbers[place] as f64, *chance));
        assert_moments(field, margin.collect(), text);
    }
}

/// The true moments come from another method than the outcomes do.
fn assert_moments(odds: &Odds, found: Vec<(f64, f64)>, text: &str) {
    let ends = 1.0 - odds.never_ends().to_f64();
    if let (Some(mean), Some(variance)) = (odds.exact_mean(), odds.exact_variance()) {
        let listed: f64 = found.iter().map(|(value, chance)| value * chance / ends).sum();
        let spread: f64 =
            found.iter().map(|(value, chance)| (value - listed).powi(2) * chance / ends).sum();
        assert!(
            (mean.to_f64() - listed).abs() < 1e-6 * (1.0 + listed.abs()),
            "mean {mean}, not {listed}, in\n{text}"
        );
        assert!(
            (variance.to_f64() - spread).abs() < 1e-4 * (1.0 + spread),
            "variance {variance}, not {spread}, in\n{text}"
        );
    }
}

#[test]
fn the_exact_engine_agrees_with_brute_force() {
    against_brute_force(generate::script, seeds());
}

#[test]
fn conditional_odds_agree_with_brute_force() {
    against_brute_force(generate::with_conditions, 0..seeds().end / 2);
}

#[test]
fn pools_that_are_read_face_by_face_agree_with_brute_force() {
    against_brute_force(generate::by_faces, 0..seeds().end / 4);
}

#[test]
fn long_runs_agree_with_brute_force() {
    against_brute_force(generate::endless, 0..seeds().end / 2);
}

fn against_brute_force(generate: fn(u64) -> Script, seeds: Range<u64>) {
    let (mut compared, mut failing, mut skipped) = (0, 0, Skipped::default());
    for seed in seeds.clone() {
        let script = generate(seed);
        let text = script.text();
        let Some(truths) = brute::solve(&script) else { continue };
        let program = Program::parse(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        match Solver::new().budget(0.005).solve(&program) {
            Ok(all) => {
                assert!(!truths[0].can_fail, "no error in\n{text}");
                all.iter()
                    .zip(&truths)
                    .for_each(|(odds, truth)| assert_matches(odds, truth, &text));
                compared += 1;
            }
            Err(error) if error.kind() == ErrorKind::Limit => {
                skipped.unless_over_budget::<()>(Err(error), &text);
            }
            Err(error) => {
                let keeps_none = truths.iter().any(|truth| truth.chances.is_empty());
                let may_fail =
                    truths[0].can_fail || truths.iter().any(|it| it.missing > 1e-13) || keeps_none;
                assert!(may_fail, "{text}\n{error}");
                failing += 1;
            }
        }
    }
    assert!(failing > 0);
    skipped.assert_few(compared + failing, seeds.end);
}

#[test]
fn rounded_results_are_lower_bounds_on_the_exact_ones() {
    rounded_against_exact(generate::script, seeds());
    rounded_against_exact(generate::with_conditions, 0..seeds().end / 4);
    rounded_against_exact(generate::by_faces, 0..seeds().end / 10);
    rounded_against_exact(generate::endless, 0..seeds().end / 4);
}

fn rounded_against_exact(generate: fn(u64) -> Script, seeds: Range<u64>) {
    let (mut rounded, mut compared, mut skipped) = (0, 0, Skipped::default());
    for seed in seeds.clone() {
        let text = generate(seed).text();
        let program = Program::parse(&text).unwrap();
        let solver = Solver::new().budget(0.002).tail(1e-15);
        let Some(exact) = skipped.odds(solver, &program, &text) else { continue };
        let bounded = Solver::new().budget(0.02).always_rounded().solve(&program);
        let Some(bounded) = skipped.unless_over_budget(bounded, &text) else { continue };
        compared += 1;
        for (exact, bounded) in exact.iter().zip(&bounded) {
            assert_bounds(bounded, exact, &text);
            rounded += u64::from(bounded.is_rounded());
        }
    }
    assert!(rounded * 10 > seeds.end, "{rounded} were rounded");
    skipped.assert_few(compared, seeds.end);
}

fn assert_bounds(bounded: &Odds, exact: &Odds, text: &str) {
    let (slack, lost) = (exact.unresolved().to_f64(), bounded.unresolved().to_f64());
    assert!(lost <= 1e-12, "{text}");
    for (value, _) in bounded.outcomes().chain(exact.outcomes()) {
        let (ours, truth) = (bounded.probability(value.clone()), exact.probability(value));
        assert!(ours <= truth || slack > 0.0 && ours.to_f64() <= truth.to_f64() + 2e-15, "{text}");
        assert!(truth.to_f64() <= ours.to_f64() + lost + 1e-15, "{text}");
    }
    assert!((bounded.never_ends().to_f64() - exact.never_ends().to_f64()).abs() < 2e-12, "{text}");
    if let (Some(ours), Some(truth)) = (bounded.exact_variance(), exact.exact_variance()) {
        assert_eq!((ours, bounded.exact_mean()), (truth, exact.exact_mean()), "{text}");
    }
    if let (Some(ours), Some(truth), Some(variance)) =
        (bounded.mean(), exact.mean(), exact.variance())
    {
        assert!((ours - truth).abs() < 2e-9 * (1.0 + truth.abs() + variance.sqrt()), "{text}");
    }
    if let (Some(ours), Some(truth)) = (bounded.quartiles(), exact.quartiles()) {
        assert_eq!(ours, truth, "{text}");
    }
}

#[test]
fn the_roller_and_the_simulator_agree_with_the_exact_engine() {
    engines_against_exact(generate::script, seeds());
    engines_against_exact(generate::with_conditions, 0..seeds().end / 4);
}

fn engines_against_exact(generate: fn(u64) -> Script, seeds: Range<u64>) {
    const PLAYS: u64 = 10_000;
    const ROLLS: u64 = 300;
    let (mut compared, mut skipped) = (0, Skipped::default());
    for seed in seeds.clone() {
        let text = generate(seed).text();
        let program = Program::parse(&text).unwrap();
        let Some(all) = skipped.odds(Solver::new().budget(0.002), &program, &text) else {
            continue;
        };
        let kept = all[0].given().unwrap_or(1.0);
        if !all[0].never_ends().is_zero() || kept < 0.05 {
            continue;
        }
        let tallies = Simulator::new(seed).limits(Limits::new().budget(1e-4)).run(&program, PLAYS);
        let Some(tallies) = skipped.unless_over_budget(tallies, &text) else { continue };
        assert_plausible(PLAYS, PLAYS + tallies[0].discarded(), kept.min(1.0), &text);
        let mut roller = Roller::new(&program, seed);
        let plays: Vec<_> = (0..ROLLS).map(|_| roller.roll().unwrap()).collect();
        for (index, (odds, tally)) in all.iter().zip(&tallies).enumerate() {
            let kept_plays = plays.iter().filter(|it| it.values()[index] != Value::Missing).count();
            assert_plausible(
                tally.trials(),
                PLAYS,
                (odds.given().unwrap_or(1.0) / kept).min(1.0),
                &text,
            );
            assert!(
                tally.counts().iter().all(|(value, _)| !odds.probability(value.clone()).is_zero()),
                "{text}"
            );
            for (value, chance) in odds.outcomes().filter(|(_, chance)| chance.to_f64() > 0.01) {
                assert_plausible(
                    tally.count(value.clone()),
                    tally.trials(),
                    chance.to_f64(),
                    &format!("simulated {value} in\n{text}\n"),
                );
                let rolled = plays.iter().filter(|play| play.values()[index] == value).count();
                assert_plausible(
                    rolled as u64,
                    kept_plays as u64,
                    chance.to_f64(),
                    &format!("rolled {value} in\n{text}\n"),
                );
            }
        }
        compared += 1;
    }
    skipped.assert_few(compared, seeds.end);
}

#[test]
fn simulated_long_runs_agree_with_exact_ones() {
    // The passes of one game are not independent, so only the games count as trials.
    const PASSES: u64 = 10_000;
    const GAMES: u64 = 400;
    let (mut compared, mut skipped) = (0, Skipped::default());
    for seed in 0..seeds().end / 40 {
        let text = generate::endless(seed).text();
        let program = Program::parse(&text).unwrap();
        let Some(all) = skipped.odds(Solver::new().budget(0.02), &program, &text) else {
            continue;
        };
        let tallies =
            match Simulator::new(seed).limits(Limits::new().budget(0.02)).run(&program, PASSES) {
                Err(_) if !all[0].never_ends().is_zero() => continue,
                tallies => tallies.unwrap_or_else(|error| panic!("{text}\n{error}")),
            };
        for (odds, tally) in all.iter().zip(&tallies) {
            assert_eq!(tally.trials() + tally.discarded(), PASSES);
            for (value, share) in odds.outcomes() {
                let share = share.to_f64() * odds.given().unwrap_or(1.0);
                assert_plausible(tally.count(value) * GAMES / PASSES, GAMES, share, &text);
            }
        }
        compared += 1;
    }
    skipped.assert_few(compared, seeds().end / 40);
}

#[test]
fn mutated_programs_and_arbitrary_text_never_panic() {
    use rand::prelude::*;
    let pieces: Vec<&str> = "d d6 ! !! != ( ) { } [ ] \" , ; \n .. - + / // % < >= = => _ kh dl t f ro rr x e min 0 1 9 \
        99999999999 9223372036854775807 1e9 .5 # of if else match let var def output repeat until while for in pool given forever import where : .a [1] × “ ２ é \u{1b} \0"
        .split(' ')
        .chain([" "])
        .collect();
    let (mut rng, mut accepted) = (rand::rngs::SmallRng::seed_from_u64(1), 0);
    for seed in 0..seeds().end * 3 {
        let mut text = if seed % 3 == 0 { String::new() } else { generate::script(seed).text() };
        for _ in 0..rng.random_range(1..if text.is_empty() { 9 } else { 3 }) {
            let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + rng.random_range(0..3));
            text.replace_range(start..end, pieces.choose(&mut rng).unwrap());
        }
        match Program::parse(&text) {
            Err(error) => assert!(
                error.to_string().starts_with("error: ") && !error.to_string().contains('\u{1b}')
            ),
            Ok(program) => {
                accepted += 1;
                let rolled = Roller::new(&program, seed)
                    .limits(Limits::new().budget(0.001))
                    .roll()
                    .map(|play| play.values().len());
                let simulated = Simulator::new(seed)
                    .limits(Limits::new().budget(0.001))
                    .run(&program, 100)
                    .map(|all| all.len());
                let solved = Solver::new().budget(0.001).solve(&program).map(|all| all.len());
                assert!(
                    [rolled, simulated, solved]
                        .into_iter()
                        .flatten()
                        .all(|count| count == program.outputs().len())
                );
            }
        }
    }
    assert!(accepted > 30, "{accepted}");
}
