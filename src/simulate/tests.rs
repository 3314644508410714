//! Every instruction set and every lane width must give the same plays.

use fearless_simd::Level;

use super::arithmetic::Number;
use super::engine::Engine;
use super::machine::{Machine, Stop};
use super::schedule::Job;
use super::sizes::{Pacing, Round};
use crate::die::lane::Cpu;
use crate::games;
use crate::interpret::start::{Start, WarmUp};
use crate::lang::check::compiled;
use crate::lang::compiled::Compiled;

fn programs() -> impl Iterator<Item = Compiled> {
    let rolls = [
        "2d6 + d20 - d1000",
        "dw{1, 2, 0.5, 1, 1.5, 2} + d{1..300: 7, 301..1000: 2} + d{1..30: 70001, 31}",
        "dw{1, 2, 0.5, 1, 1.5, 2} + 5d8 - d{1..30: 2, 31}",
        "4d6ro1!kh3 * d4 // d3 % 7",
        "round((d100 - 50) / (d7 - 8)) + ceil((d100 - 50) / d7)",
        "let p = (d4)d6!p; beats(p, 3d6) + longest_run(without(p, 2d6)) + sets(p, 2)",
        "pool p = draw(3, pool(1..9)); p = pool(only(p > 4), d6); given p > 5; size(distinct(p))",
        "let k = match d6 { 200 | 40000 => 1, _ => 3 }; draw(1, (k)d6)",
        "var n = 3; match d100 { 128..999 => n = 1, _ => n = 4 }; draw(2, (n)d6)",
        "let n = d{4, 6, 8}; 2d(n) + 2d(n)ro<=(d2)kh1",
        "var x = 0; forever { x = d6 - x // 2 }; x",
    ];
    let short_games = ["delta", "craps", "risk", "chutes-and-ladders", "yahtzee", "pig"];
    rolls
        .into_iter()
        .chain(short_games.map(|name| games::find(name).unwrap().source()))
        .map(compiled)
}

#[test]
fn simd_agrees_with_the_portable_fallback() {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    for program in programs() {
        let run = |level| {
            let (start, limits, cpu) = (&Default::default(), &Default::default(), Cpu(level));
            Job { program: &program, start, plays: 10_001, seed: 7, limits, cpu }.run(None).unwrap()
        };
        let portable = run(Level::fallback());
        assert!(
            levels.iter().all(|&level| run(level) == portable),
            "{}",
            program.sources.text(program.span)
        );
    }
}

/// The first output of some plays; `None` if its numbers do not fit `T`.
fn plays<T: Number>(program: &Compiled) -> Option<Vec<i64>> {
    let round = Round { seed: 7, stream: 3, plays: 1000 };
    let mut machine = Machine::<T>::new(program, Cpu::detect(), 1 << 40, &|| true);
    let start = Start::WarmUp(WarmUp { passes: 20, phases: [3, 5] });
    let pacing = Pacing { start: start.into(), passes: 20, games: 64 };
    let kept = match program.endless() {
        Some(game) => machine.play_passes(round, game, &pacing),
        None => machine.play_and_sift(round),
    };
    match kept {
        Ok(mut kept) => Some(kept.numbers.remove(0)),
        Err(Stop::TooNarrow) => None,
        Err(_) => panic!("{}", program.sources.text(program.span)),
    }
}

#[test]
fn wide_lanes_agree_with_narrow_ones() {
    let mut too_large_for_bytes = 0;
    for program in programs() {
        let widest = plays::<i64>(&program);
        assert_eq!(plays::<i16>(&program), widest, "{}", program.sources.text(program.span));
        match plays::<i8>(&program) {
            None => too_large_for_bytes += 1,
            narrowest => assert_eq!(narrowest, widest, "{}", program.sources.text(program.span)),
        }
    }
    assert!((2..=5).contains(&too_large_for_bytes), "{too_large_for_bytes}");
}
