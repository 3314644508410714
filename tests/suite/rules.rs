//! Pools that change, decks, conditions and long runs.

use astragal::study::{Runner, Study};
use astragal::{Change, Error, Limits, Program, Simulator, Solver, Template, Value};

use crate::{advised, assert_plausible, odds};

const DECK: &str = "4 of (1..13)";

fn mean(text: &str) -> String {
    odds(text).exact_mean().unwrap().to_string()
}

/// What `odds` and `stats` say against a program.
fn refusals(text: &str) -> [Error; 2] {
    let program = Program::parse(text).unwrap();
    [
        Solver::new().budget(0.02).solve(&program).expect_err(text),
        Simulator::new(1).limits(Limits::new().budget(0.01)).run(&program, 100).expect_err(text),
    ]
}

#[test]
fn poker_hands_have_their_known_counts() {
    for (test, hands) in [
        ("sets(h, 2) == 2", 123_552),
        ("sets(h, 4) == 1", 624),
        ("size(distinct(h)) == 4", 1_098_240),
    ] {
        let text = format!("let h = draw(5, {DECK}); ({test}) * 2598960");
        assert_eq!(mean(&text), hands.to_string(), "{test}");
    }
}

#[test]
fn a_deck_runs_down_to_its_first_ace() {
    // The four aces cut the other 48 cards into five runs, each with a mean of 48/5.
    let text = "pool deck = pool(4 of 1, 48 of 0); var cards = 0
        repeat { let card = draw(1, deck); deck = without(deck, card); cards += 1 } until card == 1
        cards";
    assert_eq!(mean(text), "53/5");
}

#[test]
fn keeping_sixes_gives_each_die_three_tries() {
    let text = "pool hand = 5d6
        repeat 2 { let kept = only(hand == 6); hand = pool(kept, (5 - size(kept))d6) }
        count(hand == 6)";
    assert_eq!(mean(text), "455/216");
    let tally = &Program::parse(text).unwrap().simulate(20_000, 1).unwrap()[0];
    assert_plausible(tally.count(0), 20_000, (5.0f64 / 6.0).powi(15), "no six");
}

#[test]
fn a_large_pool_that_is_only_tested_has_few_states() {
    let text = "pool hand = 20d10
        repeat 2 { let kept = only(hand >= 8); hand = pool(kept, (20 - size(kept))d10) }
        count(hand == 10)";
    // A die shows a 10 at once, after one failure or after two: (1 + 0.7 + 0.49) / 10.
    assert_eq!(mean(text), "219/50");
}

#[test]
fn likely_slips_get_a_note() {
    for (text, note) in [("given 2d6 > 6; 2d6", "dice of its own"), ("draw(3, d20)", "a deck")] {
        assert!(Program::parse(text).unwrap().notes()[0].contains(note), "{text}");
    }
}

#[test]
fn collecting_all_faces_takes_a_harmonic_sum() {
    let text = "pool seen = pool(); var rolls = 0
        while size(seen) < 6 { seen = distinct(pool(seen, d6)); rolls += 1 }
        rolls";
    assert_eq!(mean(text), "147/10");
}

#[test]
fn for_takes_its_options_once_and_in_order() {
    for (options, step, digits) in [
        ("2..n", "x", "23"),
        ("n..2", "x", "0"),
        ("{3, 1, n}", "x", "313"),
        ("pool(3, 1, 3)", "x", "133"),
        ("subsets(pool(2, 2, 5))", "size(x) + 1", "122334"),
    ] {
        let text =
            format!("var n = 3; var t = 0; for x in {options} {{ t = 10 * t + {step}; n = 9 }}; t");
        assert_eq!(mean(&text), digits, "{options}");
    }
}

#[test]
fn new_words_are_still_free_as_names() {
    let text = "def only(x) = x + 1; def draw = 2; var pool = 3; let nth = 4; pool += only(draw)
        let distinct = 5; let subsets = 6; pool + nth + distinct + subsets";
    assert_eq!(mean(text), "21");
}

/// Elchanan Mossel's puzzle, to which many answer 3.
#[test]
fn a_condition_in_a_loop_discards_the_whole_play() {
    let text = "var n = 0; repeat { let r = d6; given r % 2 == 0; n += 1 } until r == 6; n";
    assert_eq!(mean(text), "3/2");
    assert_eq!(odds(text).exact_given().unwrap().to_string(), "1/4");
    let program = Program::parse(text).unwrap();
    let on = |threads| Simulator::new(1).threads(threads).run(&program, 50_000).unwrap().remove(0);
    let tally = on(1);
    assert_eq!((tally.trials(), tally.discarded()), (50_000, on(2).discarded()));
    assert_plausible(tally.trials(), tally.trials() + tally.discarded(), 0.25, "kept");
    assert_plausible(tally.count(1), 50_000, 2.0 / 3.0, "a six at once");
}

#[test]
fn a_condition_applies_to_earlier_outputs() {
    assert_eq!(mean("let r = d6; output r; given r > 4"), "11/2");
}

#[test]
fn the_tail_is_a_share_of_the_kept_plays() {
    // After twenty sixes, the die starts afresh.
    let rare = odds("let r = d6!; given r > 120; r");
    assert!((rare.probability(121).to_f64() - 1.0 / 6.0).abs() < 1e-12);
    assert!(rare.unresolved().to_f64() <= 1e-12);
    assert!((rare.given().unwrap() * 6f64.powi(20) - 1.0).abs() < 1e-9);
}

#[test]
fn an_impossible_condition_is_an_error() {
    let [exact, simulated] = refusals("let r = d6; given r > 6; r");
    assert!(exact.message().contains("given"), "{exact}");
    assert!(simulated.message().contains("too seldom"), "{simulated}");
}

#[test]
fn long_runs_of_cycles_and_of_several_fates() {
    for (text, value, share) in [
        ("var x = 0; forever { x = (x + 1) % 7 }; x", 3, "1/7"),
        ("var x = 0; forever { x = (x + 1) % 100 }; x < 40", 1, "2/5"),
        ("var x = 0; forever { if x == 0 { x = d{0, 1, 2, 2} } }; x", 2, "2/3"),
        // The Ehrenfest urn has a period of two, and binomial shares.
        ("var x = 0; forever { if d4 <= x { x -= 1 } else { x += 1 } }; x", 2, "3/8"),
        ("pool p = pool(1); forever { p = draw(1, without(pool(1..3), p)) }; p", 1, "1/3"),
        ("let c = d6; given c > 4; var x = 0; forever { x = c - x }; x", 5, "1/4"),
    ] {
        let chance = odds(text).probability(value);
        assert_eq!(chance.to_string(), share, "{text}");
        let tally = &Program::parse(text).unwrap().simulate(40_000, 1).unwrap()[0];
        assert_plausible(tally.count(value), 40_000, chance.to_f64(), text);
    }
}

#[test]
fn rounded_long_runs_are_lower_bounds() {
    let text = "var x = 0; forever { x = (x * d3 + d7) % 150 }; x";
    let rounded = Solver::new().budget(0.002).solve(&Program::parse(text).unwrap());
    let (rounded, exact) = (rounded.unwrap().remove(0), odds(text));
    assert!(rounded.is_rounded() && !exact.is_rounded());
    assert!(rounded.unresolved().to_f64() < 1e-12);
    for value in (0..150).map(Value::from) {
        assert!(rounded.probability(value.clone()) <= exact.probability(value));
    }
}

#[test]
fn a_variable_that_grows_for_ever_is_named() {
    for text in [
        "var x = 0; forever { x += d6 }; x",
        "var x = 0; forever { x += d{-1, 1} }; x > 0",
        "var x = 1; forever { x = x * d{1, 2} }; x",
        "pool x = pool(); forever { x = pool(x, 1) }; size(x)",
    ] {
        for error in refusals(text) {
            assert!(error.message().contains("`x` seems to grow"), "{text}\n{error}");
        }
    }
    assert_eq!(mean("var x = 0; var t = 0; forever { x = d6; t += x }; x"), "7/2");
}

/// The share of 100,000 passes in which the first output is 1.
fn simulated_share(text: &str, budget: f64) -> Result<f64, Error> {
    let tallies = Simulator::new(1)
        .limits(Limits::new().budget(budget))
        .run(&Program::parse(text)?, 100_000)?;
    Ok(tallies[0].count(1) as f64 / 100_000.0)
}

#[test]
fn slow_games_are_counted_from_their_long_run() {
    let ruin = "var m = 100; forever { if m > 0 and m < 200 { m += d{-1, 1} } }";
    for (text, share) in [
        (&*format!("{ruin}; m == 0 or m == 200"), 1.0),
        (&*format!("{ruin}; m == 0"), 0.5),
        (
            "var x = 200; forever { x = max(0, min(400, x + d{-1, 1})) }; abs(x - 200) <= 50",
            101.0 / 401.0,
        ),
        ("var hour = 0; forever { hour = (hour + 1) % 8760 }; hour < 2190", 0.25),
        ("var x = 0; forever { if d1000000000 == 1 { x = 1 } }; x", 1.0),
        (
            "let p = 2d2; var x = 0; forever { if d1000000 == 1 { x = p } }; x == count(p == 1)",
            0.25,
        ),
    ] {
        let count = (100_000.0 * simulated_share(text, 1.0).unwrap()).round() as u64;
        assert_plausible(count, 100_000, share, text);
    }
}

#[test]
fn a_rare_explosion_decides_the_long_run() {
    for text in [
        "var hp = 50; forever { if hp > 0 { hp = min(50, hp + 8 - d4!) } }; hp <= 0",
        "var x = 0; forever { if x < 70 { x = d6! } }; x >= 70",
    ] {
        assert_eq!(simulated_share(text, 1.0).unwrap(), 1.0, "{text}");
    }
}

/// The values of `y` are too many for the exact engine to find the long run of these.
#[test]
fn a_game_without_a_known_long_run_is_warmed_up_or_refused() {
    let game = |start, pass: &str, question| {
        format!(
            "var x = {start}; var y = 0; forever {{ y = d1000000000; {pass} }}; {question} and y > 0"
        )
    };
    for (text, share) in [
        (game(0, "x = max(0, x + d{-1: 2, 1})", "x == 0"), 0.5),
        (game(0, "x = max(0, min(x + d{-1, 1}, 29))", "x < 15"), 0.5),
        (game(0, "x = (x + 1) % 40", "x < 10"), 0.25),
        (game(0, "x = (x + 1) % 1300", "x < 325"), 0.25),
    ] {
        assert!((simulated_share(&text, 0.2).unwrap() - share).abs() < 0.03, "{text}");
    }
    for text in [
        game(500, "if x > 0 and x < 1000 { x += d{-1, 1} }", "x == 0"),
        game(0, "x += d{-1, 1}", "x > 0"),
        game(0, "x = (x + 1) % 6000", "x < 1500"),
        game(0, "if d200000 == 1 { x = 1 }", "x == 1"),
        game(0, "if d1000000000 == 1 { x = 1 }", "x == 1"),
        game(0, "x = max(x, d6!)", "x > 100"),
    ] {
        let error = simulated_share(&text, 0.05).expect_err(&text);
        assert!(error.message().contains("`x`"), "{text}\n{error}");
    }
}

#[test]
fn the_engines_do_not_send_a_fair_walk_to_each_other() {
    for text in [
        "var x = 1; var t = 0; while x != 0 { x += d{-1, 1}; t += 1 }; t",
        "var x = 0; forever { x += d{-1, 1} }; x",
    ] {
        let study = Study::new(&[Template::parse(text).unwrap()], &[]).unwrap();
        let runner = Runner::new().limits(Limits::new().budget(0.01));
        assert!(!advised(&runner.odds(&study).unwrap_err()).contains(&Change::Simulate), "{text}");
        let error = runner.stats(&study, &[100_000], 1).unwrap_err();
        assert!(!advised(&error).contains(&Change::Solve), "{text}");
    }
    let stuck = Study::new(&[Template::parse("var x = d2; while x == 1 { }; x").unwrap()], &[]);
    let error = Runner::new()
        .limits(Limits::new().budget(0.01))
        .stats(&stuck.unwrap(), &[100], 1)
        .unwrap_err();
    assert!(advised(&error).contains(&Change::Solve));
}
