//! Best play: published values, advice, games against it, and games that have none.

use std::ops::ControlFlow;

use astragal::strategy::{Position, Strategist, Strategy};
use astragal::{
    Change, ErrorKind, Event, Limits, Program, Progress, Roller, Template, Value, games,
};

use crate::{advised, odds};

pub const PIG_TURN: &str = r#"var turn = 0
    repeat {
        choose move in {"hold", "roll"}
        let roll = if move == "roll" { d6 } else { 0 }
        turn = if roll == 1 { 0 } else { turn + roll }
    } until roll <= 1
    maximize turn"#;

pub fn game(name: &str, settings: &[(&str, &str)]) -> Program {
    Template::parse(games::find(name).unwrap().source()).unwrap().with(settings).unwrap()
}

pub fn solved(text: &str) -> Strategy {
    let strategy = Program::parse(text).and_then(|program| program.strategy());
    strategy.unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn fraction(strategy: &Strategy) -> String {
    strategy.exact_value().unwrap().to_string()
}

fn position(strategy: &Strategy, at: &[(&str, &str)]) -> Position {
    let advice = strategy.advice(at).unwrap();
    assert_eq!((advice.len(), advice[0].positions().len()), (1, 1), "{at:?}");
    advice[0].positions().next().unwrap()
}

fn best(strategy: &Strategy, at: &[(&str, &str)]) -> String {
    let position = position(strategy, at);
    position.options[position.best].option.to_string()
}

/// Neller and Presser, "Optimal Play of the Dice Game Pig", 2004.
#[test]
fn pig_for_two() {
    let piglet = game("pig-for-two", &[("goal", "4"), ("die", "d2")]).strategy().unwrap();
    assert_eq!(fraction(&piglet), "4/7");
    let pig = game("pig-for-two", &[]).strategy().unwrap();
    assert!((pig.value() - 0.5306).abs() < 5e-5 && pig.error() < 1e-9, "{pig:?}");
    // At the start a player holds at 21, and against 99 goes for the win.
    let at = |theirs, turn| [("player", "1"), ("mine", "0"), ("theirs", theirs), ("turn", turn)];
    assert_eq!(
        [at("0", "20"), at("0", "21"), at("99", "98")].map(|at| best(&pig, &at)),
        ["roll", "hold", "roll"]
    );
}

/// Bill Butler, at durangobill.com, gives 7.1432%.
#[test]
fn shut_the_box() {
    let value = game("shut-the-box", &[]).strategy().unwrap().value();
    assert_eq!(format!("{:.4}", 100.0 * value), "7.1432");
}

/// Question 4482277 of Mathematics Stack Exchange.
#[test]
fn threes() {
    assert_eq!(fraction(&game("threes", &[]).strategy().unwrap()), "504205555/80621568");
}

/// Verhoeff, "Optimal Solitaire Yahtzee Strategies", 1999.
#[test]
#[ignore = "takes half a minute; run it with `cargo test --release -- --ignored`"]
fn solitaire_yahtzee() {
    let strategy =
        Strategist::new().limits(Limits::new().threads(0)).solve(&game("yahtzee-solitaire", &[]));
    assert_eq!(format!("{:.4}", strategy.unwrap().value()), "254.5896");
}

#[test]
fn single_boxes_of_yahtzee() {
    let value =
        |boxes| fraction(&game("yahtzee-solitaire", &[("boxes", boxes)]).strategy().unwrap());
    // Each die is worth 14/3 for chance, and shows a 1 in three tries with a chance of 91/216.
    assert_eq!((value("pool(13)"), value("pool(1)")), ("70/3".into(), "455/216".into()));
    // Fifty times the chance of five alike, 347897/7558272.
    assert_eq!(value("pool(12)"), "8697425/3779136");
}

#[test]
fn a_game_that_needs_a_larger_budget_says_so_before_it_spends_one() {
    let strategist = Strategist::new().limits(Limits::new().on_progress(|progress| {
        assert!(matches!(progress, Progress::Budget(..0.2)));
        ControlFlow::Continue(())
    }));
    let error =
        strategist.solve(&game("yahtzee-solitaire", &[("boxes", "pool(1..19)")])).unwrap_err();
    // Each of the six further boxes doubles the work.
    assert!(matches!(advised(&error)[..], [Change::Budget(8.0..)]), "{error}");
}

#[test]
fn a_position_late_in_a_large_game_needs_little_of_the_budget() {
    let at = [
        ("open", "13"),
        ("upper", "63"),
        ("fifty", "0"),
        ("hand", "1,2,5,6,6"),
        ("passes_left", "1"),
    ];
    let strategist = Strategist::new().limits(Limits::new().budget(0.1));
    let strategy = strategist.solve_at(&game("yahtzee-solitaire", &[]), &at).unwrap();
    let position = strategy.advice(&at).unwrap()[0].positions().next().unwrap();
    // With only chance left, the 5 and the sixes stay, and two dice are worth 7.
    assert!(!strategy.is_whole());
    for impossible in [("hand", "1,2,3,4"), ("passes_left", "0")] {
        let at = at.map(|pair| if pair.0 == impossible.0 { impossible } else { pair });
        let strategy = strategist.solve_at(&game("yahtzee-solitaire", &[]), &at).unwrap();
        assert!(strategy.advice(&at).unwrap_err().message().starts_with("no choice is made"));
    }
    assert!((position.options[position.best].value.unwrap() - 24.0).abs() < 1e-9);
}

/// Ten rounds of Yahtzee's chance box, with enough states to be solved pass by pass.
#[test]
fn a_large_game_is_the_same_on_any_number_of_threads() {
    let text = "pool left = pool(1..10); var score = 0
        while size(left) > 0 {
            pool hand = 5d6
            repeat 2 { choose kept in subsets(hand); hand = pool(kept, (5 - size(kept))d6) }
            choose box in left
            score += hand + box
            left = without(left, pool(box))
        }
        maximize score";
    let program = Program::parse(text).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        Strategist::new().limits(Limits::new().threads(threads)).solve(&program).unwrap()
    });
    assert_eq!(one.value(), three.value());
    assert!(
        (one.value() - (10.0 * 70.0 / 3.0 + 55.0)).abs() <= one.error() + 1e-13
            && one.error() < 1e-9
    );
    assert!(one.advice(&[]).unwrap()[0].is_partial());
    let at = [("left", "4 7"), ("hand", "1, 3, 4, 5, 6"), ("passes_left", "1")];
    assert_eq!(best(&three, &at), "[4, 5, 6]");
    let mean = program.simulate(10, 1).unwrap()[0].mean().unwrap();
    assert!((mean - one.value()).abs() < 20.0, "{mean}");
}

#[test]
fn a_total_without_bound_is_followed_as_far_as_it_matters() {
    let strategy = solved(PIG_TURN);
    let holding_at_twenty = game("pig", &[]).odds().unwrap()[0].mean().unwrap();
    assert!(
        (strategy.value() - holding_at_twenty).abs() <= strategy.error() && strategy.error() < 1e-9
    );
    assert_eq!(
        ["19", "20", "500"].map(|turn| best(&strategy, &[("turn", turn)])),
        ["roll", "hold", "hold"]
    );
}

#[test]
fn explosions_have_a_proven_error() {
    // Keep 5 or more, since a new roll has a mean of 4.2: 2/3 * 4.2 + 5/6 + (6 + 4.2) / 6.
    let strategy = solved("var r = d6!; choose again in {0, 1}; if again { r = d6! }; maximize r");
    assert!(strategy.exact_value().is_none() && strategy.error() < 1e-12);
    assert!((strategy.value() - 16.0 / 3.0).abs() <= strategy.error() + 1e-15);
}

/// Dubins and Savage: in a losing game bold play is best, and from a quarter it wins p squared.
#[test]
fn a_large_cycle_of_bets() {
    let text = "var purse = 64
        while purse > 0 and purse < 256 {
            choose stake in 0..min(purse, 256 - purse)
            purse += if d5 <= 2 { stake } else { -stake }
        }
        maximize purse == 256";
    let strategy = solved(text);
    assert!((strategy.value() - 0.16).abs() < 1e-12 && strategy.error() < 1e-9);
    assert_eq!(best(&strategy, &[("purse", "64")]), "64");
}

/// The variables mix so well that elimination would fill its whole matrix.
#[test]
fn a_dense_cycle_is_swept() {
    let text = "var a = 0; var b = 0; var turns = 0
        repeat {
            choose risk in {4, 5}
            a = (a * 3 + d6) % 61; b = (b + a * d4) % 59; turns += 1
        } until d20 <= risk
        minimize turns";
    let strategy = solved(text);
    assert!((strategy.value() - 4.0).abs() <= strategy.error() && strategy.error() < 1e-9);
}

#[test]
fn values_that_a_large_game_merges_can_still_be_asked_for() {
    let text = "var score = 0
        repeat 40 { let r = d20; choose take in {0, 1} where r > 10 or not take; score += take * d6 }
        maximize score % 200";
    let (strategy, at) = (solved(text), [("score", "7"), ("r", "17"), ("passes_left", "2")]);
    let position = position(&strategy, &at);
    assert!(position.state.contains(&("r".into(), 17.into())));
    assert_eq!(position.options[1].value, Some(7.0 + 3.5 + 1.75));
}

#[test]
fn the_first_of_equal_options_is_taken_unless_it_stalls() {
    let text =
        r#"repeat { choose move in {"wait", "go", "run"} } until move != "wait"; minimize d6"#;
    assert_eq!(best(&solved(text), &[]), "go");
    assert_eq!(best(&solved("choose x in {5, 2, 5, 8}; maximize x % 3"), &[]), "5");
}

#[test]
fn a_free_reroll_stops_as_soon_as_it_is_good_enough() {
    for die in ["d20", "d6!"] {
        let strategy = solved(&format!(
            r#"var r = 0; repeat {{ r = {die}; choose m in {{"again", "keep"}} }} until m == "keep"
            maximize r >= 10"#
        ));
        assert!((strategy.value() - 1.0).abs() < 1e-12 && strategy.error() < 1e-9);
        let moves = ["9", "10", "11", "20"].map(|r| best(&strategy, &[("r", r)]));
        assert_eq!(moves, ["again", "keep", "keep", "keep"]);
    }
}

#[test]
fn a_misspelt_option_gets_a_note() {
    let notes = |text| {
        let game = format!(r#"choose x in {{"hold", "roll"}}; maximize x == "{text}""#);
        Program::parse(&game).unwrap().notes().len()
    };
    assert_eq!((notes("Roll"), notes("roll")), (1, 0));
}

#[test]
fn a_running_total_is_in_no_position() {
    let strategy =
        solved("var t = 10; repeat 2 { let r = 2d6; choose x in {r, 7}; t += x }; minimize t");
    let position = position(&strategy, &[("r", "5"), ("passes_left", "1")]);
    let worths: Vec<_> = position.options.iter().map(|offer| (offer.value, offer.loss)).collect();
    assert_eq!(worths, [(Some(5.0), Some(0.0)), (Some(7.0), Some(2.0))]);
    assert!(strategy.has_running_total() && strategy.advice(&[("u", "10")]).is_err());
    assert_eq!(best(&strategy, &[("r", "9"), ("passes_left", "1"), ("t", "15")]), "7");
}

#[test]
fn every_output_follows_the_one_strategy() {
    let text =
        "let r = d6; choose again in {0, 1}; output again; maximize if again { d6 } else { r }";
    assert_eq!(odds(text).probability(1).to_string(), "1/2");
    let program = Program::parse(text).unwrap();
    let play = Roller::new(&program, 1).roll().unwrap();
    let is_choice = |event: &&Event| matches!(event, Event::Choice { player: 1, .. });
    assert_eq!(play.events().iter().filter(is_choice).count(), 1);
}

#[test]
fn a_round_grades_the_moves_and_plays_the_opponent() {
    let strategy = solved("choose a in 1..3; choose b in 1..3 where b != a as 2; maximize a - b");
    assert_eq!(strategy.play(1, &[]).unwrap().waiting.unwrap().best, 2);
    let round = strategy.play(1, &[0]).unwrap();
    assert_eq!((round.play.values(), round.loss()), (&[Value::from(-2)][..], Some(3.0)));
    assert_eq!(round.decisions.iter().map(|it| it.is_yours).collect::<Vec<_>>(), [true, false]);
    assert_eq!(strategy.play(1, &[3]).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn the_words_of_choices_are_still_free_as_names() {
    let text = "def maximize(x) = x; let where = 2; let as = 3; var minimise = 1; minimise += 1\nmaximize(where + as) - minimise";
    assert_eq!(odds(text).mean(), Some(3.0));
    let open = Template::parse("maximize - 1").unwrap().with(&[("maximize", "5")]).unwrap();
    assert!(open.goal().is_none());
}

#[test]
fn solving_can_be_cancelled_and_bounded() {
    let pig = game("pig-for-two", &[]);
    let stopped =
        Strategist::new().limits(Limits::new().on_progress(|_| ControlFlow::Break(()))).solve(&pig);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(pig.roll_within(&mut rand::rng(), 1000).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn games_without_a_best_play_say_why() {
    let explain = |text: &str| {
        let solve =
            |program: Program| Strategist::new().limits(Limits::new().budget(0.01)).solve(&program);
        format!("{}\n\n", Program::parse(text).and_then(solve).expect_err(text))
    };
    let games = [
        "d6",
        "choose x in 1..3; output x",
        "choose x in 1..3; maximize x; minimize x",
        "choose x in {\"a\", \"b\"}; maximize x",
        "choose x in 3; maximize x",
        "choose x in d6; maximize x",
        "choose x in 1..6 where x > d6; maximize x",
        "choose x in 1..6 if x > 2; maximize x",
        "choose x in 1..3 as 3; maximize x",
        "let p = d3; choose x in 1..3 as p; maximize x",
        "def f { choose x in 1..3; x }; maximize f",
        "let r = d6; given r > 1; choose x in 1..3; maximize x",
        "let r = d6; choose x in 1..5 where x > r; maximize x",
        "choose x in 0..2; maximize 6 // x",
        "var n = 0; repeat { choose on in {1, 0}; n += 1 } until not on; maximize n",
        "var n = 0; repeat { choose on in {1, 0}; n += 1 } until not on; maximize n * n",
        "repeat { choose stop in {0, 1} as 2 } until stop; maximize d6",
        "var at = 0; while at != 5 { choose step in {2, 4}; at = (at + step) % 6 }; maximize at",
        "choose x in 1..2; while x == 2 {}; maximize x",
        "choose x in {hold, roll}; maximize x == hold",
        "var r = 0; repeat { r = d6!; choose on in {1, 0} } until not on; maximize r",
        "var pot = 1; repeat { choose on in {1, 0}; if on { pot = pot * 4 * (d3 == 1) } } until not on or not pot; maximize pot",
        "choose part in subsets(pool(1..40)); maximize part",
    ];
    insta::assert_snapshot!(games.map(explain).concat());
}

/// With the odds on one's side, the least stake is best (Ross, 1974).
#[test]
fn a_bet_of_nothing_does_not_hide_the_best_bet() {
    let strategy = solved(
        "var m = 3
         while m > 0 and m < 100 {
           choose bet in 0..min(m, 100 - m)
           if d10 <= 6 { m += bet } else { m -= bet }
         }
         maximize m >= 100",
    );
    for position in strategy.advice(&[]).unwrap()[0].positions() {
        assert_eq!(position.options[position.best].option, 1.into(), "{:?}", position.state);
    }
}
