//! Questions that are too large for fractions, and figures that a tail could move.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use astragal::study::{Runner, Setting, Study};
use astragal::{
    Change, Detail, Error, ErrorKind, Limits, Odds, Program, Progress, Solver, Template, games,
};

fn solved(solver: Solver, text: &str) -> Odds {
    let program = Program::parse(text).unwrap();
    solver.solve(&program).unwrap_or_else(|error| panic!("{text}\n{error}")).remove(0)
}

fn odds(text: &str) -> Odds {
    solved(Solver::new(), text)
}

fn summary(text: &str) -> Odds {
    solved(Solver::new().detail(Detail::Summary), text)
}

/// With a budget that makes a small question a large one.
fn on_a_shoestring(budget: f64, text: &str) -> Odds {
    let odds = solved(Solver::new().budget(budget), text);
    assert!(odds.is_rounded() && odds.unresolved().to_f64() <= 1e-12, "{text}");
    odds
}

#[track_caller]
fn assert_close(found: Option<f64>, wanted: f64) {
    assert!((found.unwrap() / wanted - 1.0).abs() < 1e-9, "{found:?} is not {wanted}");
}

fn exact_figures(odds: &Odds) -> [String; 2] {
    [odds.exact_mean(), odds.exact_variance()].map(|figure| figure.unwrap().to_string())
}

#[test]
fn a_huge_sum_keeps_its_exact_figures() {
    let coins = odds("100000d2");
    assert_eq!(exact_figures(&coins), ["150000", "25000"]);
    assert_eq!(coins.range(), Some((100_000, 200_000)));
    assert_eq!(coins.quartiles(), Some([149_893, 150_000, 150_107]));
    // C(2n, n) / 4^n is (1 - 1/8n) / sqrt(pi n), to within 1/n^2.
    let middle = (1.0 - 1.0 / 400_000.0) / (std::f64::consts::PI * 50_000.0).sqrt();
    assert_close(Some(coins.probability(150_000).to_f64()), middle);
}

#[test]
fn a_summary_of_a_sum_is_exact_and_lists_nothing() {
    // An odd number of dice has its median at a tie.
    let (short, whole) = (summary("301d6 - 2"), odds("301d6 - 2"));
    assert_eq!((short.quartiles(), short.range()), (whole.quartiles(), whole.range()));
    assert_eq!(exact_figures(&short), exact_figures(&whole));
    assert!(short.unresolved().is_zero() && short.outcomes().len() == 0);
    assert_eq!(summary("d20 > 5").probability(1).to_string(), "3/4");
}

#[test]
fn a_random_number_of_dice_is_rounded_where_it_must_be() {
    let text = "((d4)d12)d10";
    let (bounded, exact) = (solved(Solver::new().always_rounded(), text), odds(text));
    assert_eq!(exact_figures(&bounded), exact_figures(&exact));
    assert_eq!(bounded.range(), Some((1, 480)));
    assert_close(Some(bounded.probability(90).to_f64()), exact.probability(90).to_f64());
}

#[test]
fn a_few_dice_dropped_from_very_many_are_the_extreme_ones() {
    assert_close(on_a_shoestring(0.01, "600d6dh1dl2").mean(), 2100.0 - 6.0 - 2.0);
}

#[test]
fn a_counted_loop_keeps_only_its_likely_states() {
    // The chance of no streak of k heads, by the usual recurrence, summed over k.
    let flips = 150;
    let mut mean = 0.0;
    for streak in 1..=flips {
        let mut none = vec![1.0; streak];
        for length in streak..=flips {
            none.push((1..=streak).map(|back| none[length - back] / 2f64.powi(back as i32)).sum());
        }
        mean += 1.0 - none[flips];
    }
    let flip = "if d2 == 1 { run += 1; best = max(best, run) } else { run = 0 }";
    for flips in [
        format!("repeat 150 {{ {flip} }}"),
        format!("var i = 0; while i < 150 {{ i += 1; {flip} }}"),
    ] {
        let text = format!("var run = 0; var best = 0; {flips}; best");
        assert_close(on_a_shoestring(0.02, &text).mean(), mean);
    }
}

#[test]
fn a_count_with_cycles_stays_exact_while_that_is_affordable() {
    let odds =
        odds("var hp = 600; var turns = 0; while hp > 0 { hp -= d40 - 1; turns += 1 }; turns");
    assert!(!odds.is_rounded());
    // Sixteen turns end it if they fall short of 39 each by at most 24 in all: C(40, 16) ways.
    let chance = odds.probability(16).to_f64();
    assert_close(Some(chance), 62_852_101_650.0 / 40f64.powi(16));
}

#[test]
fn a_pass_in_legs_has_the_odds_of_a_whole_one() {
    let duel = |pass: &str| {
        format!("var a = 9; var b = 9; var n = 0; while a > 0 and b > 0 {{ {pass} }}; n")
    };
    let whole = odds(&duel(
        "let x = d3 - 1; let y = d4 - 1; a -= x * x // max(x, 1); b -= y + x - x; n += 1",
    ));
    for pass in ["a -= d3 - 1; b -= d4 - 1; n += 1", "n += 1; a -= d3 - 1; b -= d4 - 1"] {
        for solver in [Solver::new(), Solver::new().always_rounded()] {
            let in_legs = solved(solver, &duel(pass));
            for rounds in 3..15 {
                let wanted = whole.probability(rounds).to_f64();
                assert_close(Some(in_legs.probability(rounds).to_f64()), wanted);
            }
        }
    }
}

#[test]
fn a_long_walk_is_solved_in_fixed_point() {
    // Gambler's ruin.
    let text =
        "var x = 300; while x > 0 and x < 900 { x += if d1001 <= 501 { 1 } else { -1 } }; x > 0";
    let ratio: f64 = 500.0 / 501.0;
    let bounded = solved(Solver::new().always_rounded(), text);
    assert_close(bounded.mean(), (1.0 - ratio.powi(300)) / (1.0 - ratio.powi(900)));
}

#[test]
fn the_summary_of_a_long_wait_follows_it_only_to_its_quartiles() {
    let quartile = |share: f64| (share.ln() / (-1.0f64 / 500_000.0).ln_1p()).ceil() as i64;
    let [first, median, third] = [0.75, 0.5, 0.25].map(quartile);
    let wait = summary("var n = 0; repeat { n += 1 } until d500000 == 1; n");
    assert_eq!(exact_figures(&wait), ["500000", "249999500000"]);
    assert_eq!(wait.quartiles(), Some([first, median, third]));
    assert_eq!(wait.unresolved().to_string(), "1/4");
    let falling = summary("var n = 0; repeat { n -= 1 } until d500000 == 1; n");
    assert_eq!(falling.quartiles(), Some([-third, -median, -first]));
    let backwards = summary("var n = 0; while d500000 > 1 { n += 1 }; 10 - n");
    assert_eq!(backwards.quartiles(), Some([11 - third, 11 - median, 11 - first]));
}

#[test]
fn an_exploding_die_that_drains_a_variable_leaves_its_count_exact() {
    // With d2!, a roll is 1, 3, 5 and so on with chances 1/2, 1/4, 1/8.
    let mut turns = vec![0.0; 121];
    for hp in 1..=120usize {
        turns[hp] = 1.0
            + (1..hp)
                .step_by(2)
                .map(|roll| turns[hp - roll] / 2f64.powi(roll as i32 / 2 + 1))
                .sum::<f64>();
    }
    for hit in ["hp -= d2!", "hp = max(0, hp - d2!)"] {
        let odds = odds(&format!(
            "var hp = 120; var turns = 0; while hp > 0 {{ {hit}; turns += 1 }}; turns"
        ));
        assert_close(odds.exact_mean().map(|mean| mean.to_f64()), turns[120]);
    }
    assert_eq!(odds("min(d6!, 8)").probability(8).to_string(), "5/36");
}

#[test]
fn quartiles_are_true_wherever_the_tail_is() {
    let falling = "var t = 0; while d20 > 1 { t -= 1 }; t";
    assert_eq!(solved(Solver::new().tail(0.1), falling).quartiles(), Some([-27, -13, -5]));
    assert_eq!(odds("-d4!").quartiles(), Some([-5, -3, -2]));
    assert_close(solved(Solver::new().tail(0.1), "max(d2!, d2!)").mean(), 13.0 / 3.0);
}

#[test]
fn a_mean_that_the_tail_could_move_is_withheld() {
    for text in [
        "var x = 1; while d100 <= 49 { x = x * 2 }; x",
        "var x = 1; while d2 == 1 { x = x * 2 }; x",
    ] {
        let odds = odds(text);
        assert_eq!((odds.mean(), odds.variance()), (None, None), "{text}");
        assert!(odds.quartiles().is_some());
    }
    let jackpot = odds("if d6! > 120 { 1000000000000000000 } else { 0 }");
    assert!(jackpot.mean().is_none_or(|mean| (mean * 6f64.powi(20) / 1e18 - 1.0).abs() < 1e-6));
    // A prize that only the unresolved plays win: 2^60, once in 2^46 plays.
    let late = odds(
        "var n = 0; while d2 == 1 { n += 1 }; var x = 1; if n > 45 { repeat 60 { x = x * 2 } }; x",
    );
    assert!(late.mean().is_none_or(|mean| (mean - 16385.0).abs() < 1e-6));
    assert_close(odds("var x = 1; while d10 == 1 { x = x * 2 }; x").mean(), 9.0 / 8.0);
}

#[test]
fn a_pool_is_read_against_itself_or_a_later_roll_without_listing_its_throws() {
    let quick = |text: &str| solved(Solver::new().budget(0.01), text);
    // A given die ties for the highest with the sum over faces f of (f/10)^19 / 10.
    let tied: f64 = (1..=10).map(|face| 2.0 * (f64::from(face) / 10.0).powi(19)).sum();
    let highest: f64 = (0..10).map(|face| 1.0 - (f64::from(face) / 10.0).powi(20)).sum();
    for (text, mean) in [
        ("count(p == highest(1, p))", tied),
        ("let m = highest(1, p); m + count(p == m)", highest + tied),
        ("let t = d10; count(p >= t) + highest(1, p)", 11.0 + highest),
        ("let m = highest(1, p); let t = d10; m * (t > 0) + m - m + count(p >= t)", 11.0 + highest),
        ("count(p >= d10) + count(p >= d10)", 22.0),
    ] {
        let odds = quick(&format!("let p = 20d10; {text}"));
        assert!(odds.unresolved().is_zero(), "{text}");
        assert_close(odds.mean(), mean);
    }
}

#[test]
fn stages_of_an_exploding_pool_stay_below_the_truth() {
    let asked = "let s = p + 0; let a = count(p > s // 12); s + a + count(p > a // 9)";
    let staged = solved(Solver::new().tail(1e-3), &format!("let p = 7d2!; {asked}"));
    // Operands that change in a loop make the solver list the throws.
    let listed = odds(
        "let p = 7d2!; var s = 0; var a = 0; var x = 0; repeat 1 { s = p + 0; a = count(p > s // 12); x = s + a + count(p > a // 9) }; x",
    );
    for (value, chance) in staged.outcomes() {
        assert!(chance.to_f64() <= listed.probability(value).to_f64() + 1e-12);
    }
    assert!(staged.unresolved().to_f64() <= 1e-3);
}

#[test]
fn many_additions_are_one_sum() {
    let lines = "a += d6\nb -= d4\nif d2 == 1 { a += 2 }\n".repeat(300);
    for body in [lines, "repeat 300 { a += d6; b -= d4; if d2 == 1 { a += 2 } }".into()] {
        let odds = solved(
            Solver::new().budget(0.005),
            &format!("var a = 0; var b = 0; {body}; output a; output b"),
        );
        assert!(!odds.is_rounded());
        assert_eq!(exact_figures(&odds), ["1350", "1175"]);
    }
    let at_the_limit = "var t = 9223372036854775806; t += d6; t -= 10; t";
    let error = Program::parse(at_the_limit).unwrap().odds().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Arithmetic);
    assert!(odds("var t = 0; repeat 20000000 { t += 1 }; t").probability(20_000_000).is_one());
}

#[test]
fn fractions_that_cost_too_much_to_print_are_rounded() {
    let solver = || Solver::new().budget(0.015);
    assert!(!solved(solver(), "2000d6").is_rounded());
    assert!(solved(solver().detail(Detail::Fractions), "2000d6").is_rounded());
}

#[test]
fn a_refusal_does_not_blame_a_falling_variable_for_growing() {
    let duel = "var a = 9000; var b = 9000; while a > 0 and b > 0 { a -= d2; b -= d2 - 1 }; a";
    let error = Solver::new().budget(0.001).solve(&Program::parse(duel).unwrap()).unwrap_err();
    assert!(error.message().contains("`a` from") && !error.message().contains("grows"), "{error}");
    let error = Solver::new().tail(1e-60).solve(&Program::parse("100000d2").unwrap()).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains("rounding"), "{error}");
}

fn sweep(text: &str, settings: &[(&str, &str)]) -> Study {
    let settings: Vec<_> =
        settings.iter().map(|(name, values)| Setting::new(name, values).unwrap()).collect();
    Study::new(&[Template::parse(text).unwrap()], &settings).unwrap()
}

#[test]
fn a_grid_of_games_has_the_odds_of_each_game_alone() {
    let ruin = "var x = a; var y = b; while x > 0 and y > 0 { if d3 == 1 { x += 1; y -= 1 } else { x -= 1; y += 1 } }";
    for study in [
        sweep(
            games::find("risk").unwrap().source(),
            &[("attackers", "0..6"), ("defenders", "0..6")],
        ),
        sweep(
            &format!("{ruin}; output x > 0; output if y > 0 {{ \"y\" }} else {{ \"x\" }}"),
            &[("a", "1..4"), ("b", "1..4")],
        ),
    ] {
        let together = Runner::new().odds(&study).unwrap();
        let alone = study.cases().flat_map(|case| case.program().odds().unwrap());
        for (entry, alone) in together.entries().iter().zip(alone) {
            assert!(entry.odds().unwrap().outcomes().eq(alone.outcomes()));
        }
    }
}

#[test]
fn a_sweep_has_one_budget_of_memory_whatever_the_threads() {
    let study = sweep("(n)d2", &[("n", "1000..1030")]);
    let rounded = |threads| {
        let results = Runner::new()
            .limits(Limits::new().budget(0.006).threads(threads))
            .odds(&study)
            .unwrap();
        results.entries().iter().map(|entry| entry.odds().unwrap().is_rounded()).collect::<Vec<_>>()
    };
    let alone = rounded(1);
    assert!(!alone[0] && alone[30] && alone == rounded(3), "{alone:?}");
    let error = Runner::new().limits(Limits::new().budget(0.001)).odds(&study).unwrap_err();
    assert!(error.message().contains("together"), "{error}");
}

#[test]
fn a_mean_does_not_rest_on_code_that_only_the_tail_reaches() {
    let lucky = |tens: u32, then: &str| {
        format!(
            "var n = 0; while d10 == 10 {{ n += 1 }}; var x = 100; if n >= {tens} {{ {then} }}; x"
        )
    };
    let with_interest = (0..3000).fold(100, |x: i64, _| x + x / 100) as f64 - 100.0;
    for tens in [13, 14, 17, 22] {
        let chance = 10f64.powi(-(tens as i32));
        let interest = summary(&lucky(tens, "repeat 3000 { x += x // 100 }"));
        assert_close(interest.mean(), 100.0 + chance * with_interest);
        let variance = chance * with_interest * with_interest;
        assert!(interest.variance().is_none_or(|it| (it / variance - 1.0).abs() < 1e-6));

        let wait = summary(&lucky(tens, "while d1000000000000000 > 1 { x += max(1, n - 99) }"));
        let mean = 100.0 + chance * (1e15 - 1.0);
        assert!(wait.mean().is_none_or(|it| (it / mean - 1.0).abs() < 1e-9), "{tens}");
    }
}

#[test]
fn a_walk_that_turns_fair_far_out_has_no_mean() {
    for edge in [24, 30, 45] {
        let walk = format!(
            "var x = 1; var t = 0
             while x > 0 {{ x += if x > {edge} {{ d{{-1, 1}} }} else {{ d{{-1: 3, 1: 1}} }}; t += 1 }}
             t"
        );
        let solved = Solver::new().budget(0.05).solve(&Program::parse(&walk).unwrap());
        assert!(solved.is_err() || solved.unwrap()[0].mean().is_none(), "{edge}");
    }
}

#[test]
fn ordinary_games_without_a_last_state_keep_their_figures() {
    // A game is won to love, 15 or 30, or gets to deuce and then takes 2 / (p^2 + q^2) more points.
    let tennis = summary(
        "var a = 0; var b = 0
         while max(a, b) < 4 or abs(a - b) < 2 { if d5 <= 3 { a += 1 } else { b += 1 } }
         a + b",
    );
    let (p, q) = (0.6f64, 0.4f64);
    let before_deuce = |p: f64, q: f64| p.powi(4) * (4.0 + 20.0 * q + 60.0 * q * q);
    let after_deuce = 20.0 * (p * q).powi(3) * (6.0 + 2.0 / (p * p + q * q));
    assert_close(tennis.mean(), before_deuce(p, q) + before_deuce(q, p) + after_deuce);
    assert!(tennis.variance().is_some());

    // A walk with a drift of d takes x / d steps, with the variance x (1 - d^2) / d^3.
    let ruin = summary("var x = 10; var t = 0; while x > 0 { x += d{-1: 3, 1: 2}; t += 1 }; t");
    assert_close(ruin.mean(), 50.0);
    assert!((ruin.variance().unwrap() - 1200.0).abs() < 1e-4);
}

#[test]
fn an_overflow_within_the_tail_is_no_error() {
    let doubling = "var bet = 1; var net = 0; while d38 > 18 { net -= bet; bet = bet * 2 }";
    for (value, prize) in [("net + bet", 1), ("1000 * bet + 1000 * net", 1000)] {
        let odds = odds(&format!("{doubling}; {value}"));
        assert!(odds.probability(prize).to_f64() >= 1.0 - 1e-12, "{value}");
    }
    // Only the last spin decides whether the stake is back at 1.
    let evening = odds("var bet = 1; repeat 100 { bet = if d38 > 18 { bet * 2 } else { 1 } }; bet");
    assert_close(Some(evening.probability(1).to_f64()), 18.0 / 38.0);

    let likely = Program::parse("var bet = 1; while d38 > 8 { bet = bet * 2 }; bet").unwrap();
    assert_eq!(likely.odds().unwrap_err().kind(), ErrorKind::Arithmetic);
}

#[test]
fn a_counter_keeps_its_exact_figures_under_a_later_condition() {
    // The wait for a 5 or a 6 does not depend on which of them comes.
    let text = "var n = 0; var x = 0; repeat { n += 1; x = d6 } until x >= 5; given x == 6; n";
    assert_eq!(exact_figures(&odds(text)), ["3", "6"]);
    assert_eq!(exact_figures(&summary(text)), ["3", "6"]);
}

/// The error, and the share of the budget that had gone by then.
fn refusal(budget: f64, text: &str) -> (Error, f64) {
    let spent = Arc::new(Mutex::new(0.0));
    let seen = Arc::clone(&spent);
    let limits = Limits::new().budget(budget).on_progress(move |progress| {
        if let Progress::Budget(share @ 0.001..) = progress {
            *seen.lock().unwrap() = share;
        }
        ControlFlow::Continue(())
    });
    let error = Solver::new().limits(limits).solve(&Program::parse(text).unwrap()).unwrap_err();
    (error, *spent.lock().unwrap())
}

fn advised_budget(error: &Error) -> Option<f64> {
    let mut changes = error.hints().flat_map(|hint| hint.changes());
    changes
        .find_map(|change| if let Change::Budget(budget) = change { Some(*budget) } else { None })
}

#[test]
fn a_hopeless_question_is_refused_at_once_and_offered_no_budget() {
    for text in ["100000d100000", "pool p = 30d20; repeat 5 { p = pool(highest(10, p), 20d20) }; p"]
    {
        let (error, spent) = refusal(1.0, text);
        assert!(spent < 0.05 && advised_budget(&error).is_none(), "{spent} {error}");
    }
}

#[test]
fn the_budget_that_a_refusal_names_serves() {
    for text in
        ["d300 * d300", "pool p = 8d8; repeat 2 { p = highest(7, p) }; p", "beats(12d12, 12d12)"]
    {
        let budget = advised_budget(&refusal(1e-4, text).0).unwrap();
        solved(Solver::new().budget(budget), text);
    }
}

#[test]
fn a_chain_with_large_cycles_is_rounded_without_a_long_try_at_fractions() {
    let limits = Limits::new().on_progress(|progress| {
        assert!(matches!(progress, Progress::Budget(..0.05)));
        ControlFlow::Continue(())
    });
    let game = Template::parse(games::find("left-center-right").unwrap().source()).unwrap();
    let all = Solver::new().limits(limits).solve(&game.with(&[("players", "4")]).unwrap()).unwrap();
    assert!(all[0].is_rounded() && all[0].unresolved().to_f64() < 1e-20);
}

#[test]
fn a_match_with_an_arm_for_each_of_many_faces_is_solved() {
    let arms: Vec<String> =
        (1..50_000i64).map(|face| format!("{face} => {}", face * face)).collect();
    let text = format!("match d50000 {{ 2..3 => 0, {}, _ => 0 }}", arms.join(", "));
    let odds = &astragal::Program::parse(&text).unwrap().odds().unwrap()[0];
    assert_eq!(odds.probability(0).to_string(), "3/50000");
    assert_eq!(odds.probability(49_999i64.pow(2)).to_string(), "1/50000");
}
