//! Whole games, solved exactly.

use std::collections::BTreeMap;

use astragal::{Change, Odds, Program, Solver, Template, Value, games};
use rand::prelude::*;

use crate::odds;

fn game(name: &str, settings: &[(&str, &str)]) -> Vec<Odds> {
    Template::parse(games::find(name).unwrap().source())
        .unwrap()
        .with(settings)
        .unwrap()
        .odds()
        .unwrap()
}

fn mean(odds: &Odds) -> String {
    odds.exact_mean().unwrap().to_string()
}

#[test]
fn delta() {
    let fair = &game("delta", &[])[0];
    assert_eq!((mean(fair), fair.exact_variance().unwrap().to_string()), ("7".into(), "30".into()));
    assert_eq!([1, 2, 3].map(|rolls| fair.probability(rolls).to_string()), ["0", "1/6", "5/36"]);
    assert_eq!(mean(&game("delta", &[("a", "dw{1, 2, 0.5, 1, 1.5, 2}")])[0]), "29/4");
}

#[test]
fn delta_lasts_the_sum_of_the_means_when_the_faces_share_no_divisor() {
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(5);
    for _ in 0..25 {
        let mut die = |first| {
            let weights: Vec<String> =
                (0..rng.random_range(1..6)).map(|_| rng.random_range(0..4).to_string()).collect();
            format!("dw{{{first}, {}, 1}}", weights.join(", "))
        };
        let (a, b) = (die(1), die(0));
        assert_eq!(
            mean(&game("delta", &[("a", &a), ("b", &b)])[0]),
            mean(&odds(&format!("{a} + {b}"))),
            "{a} and {b}"
        );
    }
}

#[test]
fn craps() {
    let [result, rolls] = &game("craps", &[])[..] else { panic!() };
    assert_eq!(
        (result.probability("win").to_string(), mean(rolls)),
        ("244/495".into(), "557/165".into())
    );
    assert!(result.unresolved().is_zero());
}

/// Project Euler's problem 84 gives the three likeliest squares, with d6 and with d4.
#[test]
fn monopoly() {
    let square = &game("monopoly", &[])[0];
    for (at, share) in [(10, 0.0624), (24, 0.0318), (0, 0.0309)] {
        assert!((square.probability(at).to_f64() - share).abs() < 0.0001, "square {at}");
    }
    assert!(square.probability(30).is_zero());

    let square = &game("monopoly", &[("die", "d4")])[0];
    let mut squares: Vec<i64> = (0..40).collect();
    squares.sort_by_key(|&at| std::cmp::Reverse(square.probability(at)));
    assert_eq!(squares[..3], [10, 15, 24]);
}

/// Osborne, "Markov Chains for the RISK Board Game Revisited", 2003.
#[test]
fn risk() {
    for (attackers, defenders, chance) in
        [("1", "1", 0.417), ("3", "2", 0.656), ("5", "5", 0.506), ("10", "10", 0.568)]
    {
        let wins = game("risk", &[("attackers", attackers), ("defenders", defenders)])[0]
            .probability(1)
            .to_f64();
        assert!((wins - chance).abs() < 0.0005, "{attackers} against {defenders}: {wins}");
    }
}

/// Althoen, King and Schilling, "How Long Is a Game of Snakes and Ladders?", 1993.
#[test]
fn chutes_and_ladders() {
    let turns = &game("chutes-and-ladders", &[])[0];
    assert_eq!(
        mean(turns),
        "225837582538403273407117496273279920181931269186581786048583/5757472998140039232950575874628786131130999406013041613400"
    );
    assert_eq!(turns.outcomes().next().unwrap().0, Value::Number(7));
}

/// OEIS A096256.
#[test]
fn yahtzee() {
    assert_eq!(game("yahtzee", &[])[0].probability(1).to_string(), "347897/7558272");
}

/// Neller, 2010.
#[test]
fn pig() {
    let score = &game("pig", &[])[0];
    assert_eq!(
        (mean(score), score.probability(0).to_string()),
        ("492303203/60466176".into(), "9440899/15116544".into())
    );
}

#[test]
fn gamblers_ruin_matches_its_closed_forms() {
    let walk = |step: &str, output: &str| {
        odds(&format!(
            "var x = 3; var n = 0; while x > 0 and x < 10 {{ x += {step}; n += 1 }}; {output}"
        ))
    };
    assert_eq!(walk("d{-1, 1}", "x == 10").probability(1).to_string(), "3/10");
    assert_eq!(walk("d{-1: 2, 1}", "x == 10").probability(1).to_string(), "7/1023");
    assert_eq!(mean(&walk("d{-1, 1}", "n")), "21");
    assert_eq!(mean(&walk("d{-1, 1}", "1 - 2 * n + x")), "-38");
}

#[test]
fn loops_nest_and_stand_in_defs() {
    let wait = "def wait { var n = 0; repeat { n += 1 } until d6 == 6; n }\n";
    let twice = odds(&format!("{wait}wait + wait"));
    assert_eq!(
        (mean(&twice), twice.exact_variance().unwrap().to_string()),
        ("12".into(), "60".into())
    );
    assert_eq!(
        mean(&odds(&format!("{wait}var all = 0; repeat {{ all += wait }} until d2 == 1; all"))),
        "12"
    );
    assert_eq!(
        mean(&odds("var n = 0; repeat { repeat { n += 1 } until d3 == 1 } until d2 == 1; n")),
        "6"
    );
}

#[test]
fn a_bounded_counter_is_exact() {
    let hits = odds(
        "var life = 3; var hits = 0; while life > 0 { if d6 > 4 { life -= d2; hits += 1 } }; hits",
    );
    assert!(hits.unresolved().is_zero());
    assert_eq!(hits.probability(3).to_string(), "1/4");
}

#[test]
fn a_long_wait_is_rounded_down_and_keeps_its_exact_mean() {
    let wait = odds("var n = 0; repeat { n += 1 } until d1000 == 1; n");
    assert_eq!((mean(&wait), wait.quartiles()), ("1000".into(), Some([288, 693, 1386])));
    assert!((wait.probability(5000).to_f64() / (0.001 * 0.999f64.powi(4999)) - 1.0).abs() < 1e-9);
    assert!(wait.unresolved().to_f64() <= 1e-12);
}

#[test]
fn a_game_that_may_never_end_says_where_it_sticks() {
    let game = "var x = d3; var n = 0; while x != 1 { x = if x == 2 { 2 } else { d2 }; n += 1 }";
    for output in ["x", "n"] {
        let odds = odds(&format!("{game}; {output}"));
        assert_eq!(odds.never_ends().to_string(), "1/2");
        assert_eq!(odds.stuck_state(), Some(&[("x".to_owned(), Value::Number(2))][..]));
    }
    let spin = "def spin { var x = d2; while x == 2 { x = 2 }; x }\n";
    assert_eq!(odds(&format!("{spin}spin + spin")).never_ends().to_string(), "3/4");
    assert_eq!(odds(&format!("{spin}output d6; output spin")).never_ends().to_string(), "1/2");
    assert_eq!(
        odds(&format!("{spin}var x = 0; repeat 2 {{ x = spin }}; x")).never_ends().to_string(),
        "3/4"
    );
    assert_eq!(odds("while 1 { }; 1").mean(), None);
}

#[test]
fn a_game_with_no_last_state_is_cut_off_if_its_plays_are_short() {
    // Tennis: p^4 (15 - 4p - 10p^2 / (1 - 2pq)) at p = 0.6.
    let tennis = odds(
        "var a = 0; var b = 0; repeat { if d5 <= 3 { a += 1 } else { b += 1 } } until max(a, b) >= 4 and abs(a - b) >= 2; a > b",
    );
    assert!((tennis.probability(1).to_f64() - 0.1296 * (12.6 - 3.6 / 0.52)).abs() < 1e-11);
    let doubling = odds("var stake = 1; while d10 == 1 { stake = stake * 2 }; stake");
    assert_eq!(
        (doubling.probability(4).to_string(), doubling.exact_mean()),
        ("9/1000".into(), None)
    );
    assert!(
        Program::parse("var stake = 1; while d10 > 1 { stake = stake * 2 }; stake")
            .unwrap()
            .odds()
            .is_err()
    );
}

#[test]
fn a_state_space_without_end_names_its_variable() {
    let program = Program::parse(
        "var coin = 1; var purse = 1; while purse > 0 { coin = d2; purse += 2 * coin - 3 }; coin",
    )
    .unwrap();
    let error = Solver::new().budget(0.01).solve(&program).unwrap_err();
    assert!(error.message().contains("`purse` grows"), "{error}");
    assert_eq!(crate::advised(&error), [Change::Simulate, Change::Budget(1.0)]);
}

#[test]
fn a_chain_of_a_million_states_needs_no_deep_stack() {
    assert_eq!(
        odds("var x = 0; while x < 1000000 { x += d2 - 1 }; x").probability(1_000_000).to_string(),
        "1"
    );
}

/// Moves the chances on, turn by turn, until nothing that matters is left in play. `next` gives
/// each later state with its chance, and `result` says how a state has ended.
fn play_out<S: Ord>(
    start: S,
    next: impl Fn(&S) -> Vec<(S, f64)>,
    result: impl Fn(&S) -> Option<i64>,
) -> BTreeMap<i64, f64> {
    let (mut playing, mut ended) = (BTreeMap::from([(start, 1.0)]), BTreeMap::new());
    while playing.values().sum::<f64>() > 1e-11 {
        for (state, chance) in std::mem::take(&mut playing) {
            for (later, share) in next(&state) {
                match result(&later) {
                    Some(result) => *ended.entry(result).or_default() += chance * share,
                    None => *playing.entry(later).or_default() += chance * share,
                }
            }
        }
    }
    ended
}

#[track_caller]
fn assert_chances(odds: &Odds, truth: &BTreeMap<i64, f64>) {
    assert_eq!(odds.outcomes().len(), truth.len());
    for (&value, chance) in truth {
        assert!(
            (odds.probability(value).to_f64() - chance).abs() < 1e-9,
            "{odds:?}, not {truth:?}"
        );
    }
}

#[test]
fn left_center_right() {
    for (players, chips) in [(2, 3), (3, 3), (4, 1)] {
        let next = |(held, turn): &(Vec<usize>, usize)| {
            let dice = held[*turn].min(3) as u32;
            let throw = |faces: usize| {
                let mut held = held.clone();
                for face in (0..dice).map(|die| faces / 6usize.pow(die) % 6).filter(|&it| it < 3) {
                    held[*turn] -= 1;
                    held[(turn + 1) % players] += usize::from(face == 0);
                    held[(turn + players - 1) % players] += usize::from(face == 1);
                }
                ((held, (turn + 1) % players), 6f64.powi(-(dice as i32)))
            };
            (0..6usize.pow(dice)).map(throw).collect()
        };
        let winner = |(held, _): &(Vec<usize>, usize)| {
            let holders: Vec<i64> = (1..).zip(held).filter(|it| *it.1 > 0).map(|it| it.0).collect();
            (holders.len() == 1).then(|| holders[0])
        };
        let settings = [("players", &*players.to_string()), ("chips", &*chips.to_string())];
        let truth = play_out((vec![chips; players], 0), next, winner);
        assert_chances(&game("left-center-right", &settings)[0], &truth);
    }
}

#[test]
fn party() {
    // The monster is the last of the four.
    let (guards, dice) = ([13, 11, 9, 11], [8, 6, 4, 8]);
    let next = |&(hp, turn): &([i64; 4], usize)| {
        let targets: Vec<usize> =
            if turn < 3 { vec![3] } else { (0..3).filter(|&it| hp[it] > 0).collect() };
        let mut later = Vec::new();
        for &target in &targets {
            let hits = if hp[turn] > 0 { f64::from(21 - guards[target]) / 20.0 } else { 0.0 };
            for damage in 0..=dice[turn] {
                let mut after = hp;
                after[target] = (hp[target] - damage).max(0);
                let chance = if damage == 0 { 1.0 - hits } else { hits / dice[turn] as f64 };
                later.push(((after, (turn + 1) % 4), chance / targets.len() as f64));
            }
        }
        later
    };
    let standing = |(hp, _): &([i64; 4], usize)| {
        let standing = hp[..3].iter().filter(|&&it| it > 0).count() as i64;
        (standing == 0 || hp[3] == 0).then_some(standing)
    };
    assert_chances(&game("party", &[])[1], &play_out(([8, 6, 4, 24], 0), next, standing));
}
