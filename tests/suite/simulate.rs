//! The simulator's promises: seeds, threads, series and errors.

use std::ops::ControlFlow;

use astragal::{ErrorKind, Limits, Program, Progress, Simulator, Value, games};

use crate::{assert_plausible, odds};

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    for text in [
        "2d6",
        "d1000000",
        "300d600kh2",
        games::find("delta").unwrap().source(),
        "output d6!; output d100 == 1 and d6 * 40000 > 5",
    ] {
        let program = Program::parse(text).unwrap();
        let run =
            |seed, threads| Simulator::new(seed).threads(threads).run(&program, 20_001).unwrap();
        assert!(run(1, 1) == run(1, 2) && run(1, 1) == run(1, 5), "{text}");
        assert_ne!(run(1, 1), run(2, 1), "{text}");
    }
}

#[test]
fn the_series_is_in_order_and_matches_the_tally() {
    let program = Program::parse("output 2d6; output d{\"a\", \"b\"}").unwrap();
    let series = |threads, plays| {
        let mut rows: Vec<[Value; 2]> = Vec::new();
        let receive = |series: &astragal::Series<'_>| {
            rows.extend(
                (0..series.plays()).map(|play| [0, 1].map(|output| series.value(play, output))),
            );
            ControlFlow::Continue(())
        };
        let tallies =
            Simulator::new(3).threads(threads).run_series(&program, plays, receive).unwrap();
        (rows, tallies)
    };
    let (rows, tallies) = series(3, 30_003);
    assert_eq!((rows.clone(), tallies.clone()), series(1, 30_003));
    assert_eq!(tallies, program.simulate(30_003, 3).unwrap());
    assert_eq!(rows.iter().filter(|row| row[0] == 7.into()).count() as u64, tallies[0].count(7));
    assert_eq!(
        rows.iter().filter(|row| row[1] == "a".into()).count() as u64,
        tallies[1].count("a")
    );
}

#[test]
fn rows_sort_by_count_and_then_by_value() {
    let rows = Program::parse("d20").unwrap().simulate(30, 1).unwrap()[0].by_count();
    assert!(rows.is_sorted_by(|a, b| (a.1, &a.0) > (b.1, &b.0)));
}

fn assert_agrees_with_the_odds(text: &str, plays: u64) {
    let tally = &Program::parse(text).unwrap().simulate(plays, 1).unwrap()[0];
    let mut possible = 0;
    for (value, chance) in odds(text).outcomes() {
        possible += tally.count(value.clone());
        assert_plausible(tally.count(value), plays, chance.to_f64(), text);
    }
    assert_eq!(possible, plays, "{text}");
}

#[test]
fn dice_that_differ_from_play_to_play_are_right() {
    for text in [
        "2d(d4)",
        "(d3)d(d300)kh2 // 40",
        "let t = d4; 2d6!>=(t + 2)kh1",
        "let n = d{4, 6, 8}; count(only(3d(n)ro<=(d2) > 1) >= 4)",
        "let n = d3 - 1; if n > 0 { d(n) + d(n + 1)!! } else { 0 }",
        "var n = 6; var t = 0; while n > 1 { n = d(n); t += 1 }; t",
    ] {
        assert_agrees_with_the_odds(text, 30_000);
    }
}

#[test]
fn thousands_of_outputs_are_each_counted() {
    let program = Program::parse(&"output d2 + 1\n".repeat(5000)).unwrap();
    let twos = program.simulate(5000, 1).unwrap().iter().map(|tally| tally.count(2)).sum();
    assert_plausible(twos, 5000 * 5000, 0.5, "twos");
}

#[test]
fn what_has_no_column_form_is_still_right() {
    for text in [
        "d(d100 + 1)ro1 > 20",
        "let p = 300d2; var x = count(p == 1) > 150; repeat 2 { x += highest(1, p) }; x",
        "(if d100 == 1 { 200 } else { 1 })d2 > 1",
        "d10!>=3 % 3",
        "let s = d{\"a\", \"b\"}; symbols(3d{\"aa\", \"b\"}, s)",
        "d6 * 10000000000 // d3 % 7",
        "var n = 0; repeat { n += 1 } until d2000 == 1; n > 2000",
    ] {
        assert_agrees_with_the_odds(text, 30_000);
    }
}

#[test]
fn no_play_sees_a_shared_roll_twice() {
    for text in [
        "if d2 == 1 { 10 * d3 + d3 } else { 10 * d3 + d3 }",
        "if d3 == 1 { 10 * d3 } else if d3 == 1 { d3 } else { 100 + 10 * d3 + d3 }",
        "if d2 == 1 { 10 * d3 + d3 } else { (if d2 == 1 { d3 } else { 0 }) * 10 + d3 }",
        "match d3 { 1 => 2d3, 2 => 10 * 2d3 + 2d3, _ => 100 * d3 + 2d3 }",
        "var n = 0; if d2 == 1 { n = d4 } else { while d4 > 1 { n += 1 } }; min(n, 9)",
        "var n = 0; repeat 2 { if d2 == 1 { n = 10 * n + d3 } else { n = 10 * n + d3 } }; n",
    ] {
        assert_agrees_with_the_odds(text, 100_000);
    }
}

#[test]
fn numbers_at_the_edge_of_a_lane_are_right() {
    for text in [
        "d{-128, 127} + d2 - 1",
        "2d{-128, 0, 127}kh1",
        "2d64",
        "3d{-43..-41}",
        "d255 % 5",
        "d256 % 5",
        "d{1..20: 2, 100000}",
        "d{-100..-90: 3, 90..100}",
        "dw{1, 254}",
        "d{-128, 3} // d{-1, 1}",
        "largest_set(pool(100d2, 100d2)) > 105",
        "size(draw(d2, pool(1..100, 1..100)))",
        "sets(pool(63d1, 64d1), 127)",
        "var n = 0; repeat { n += 1 } until d12 == 1; n // 16",
    ] {
        assert_agrees_with_the_odds(text, 50_000);
    }
}

#[test]
fn a_loop_gives_back_whatever_is_read_after_it() {
    // The state grows with each pass, so one that is left from an earlier pass has other odds.
    let the_loop = "var a = 0; pool p = 2d1
        repeat { a = min(a + 1, 9); p = highest(2, pool(p, d4)) } until d3 == 1";
    for rest in [
        "a",
        "count(p == 4)",
        "if d2 == 1 { a = 0 }; a",
        "var n = 0; repeat { n = d2 } until n == 1; a",
        "var b = 0; repeat { b = a } until d2 == 1; b",
        "given a > 5; count(p == 4)",
    ] {
        assert_agrees_with_the_odds(&format!("{the_loop}; {rest}"), 100_000);
    }
    let discarding = "let r = d9; var a = 0; repeat { a += 1; given a <= r } until d3 == 1; r";
    assert_agrees_with_the_odds(discarding, 100_000);
}

#[test]
fn the_largest_batches_of_a_loop_are_right() {
    assert_agrees_with_the_odds(games::find("delta").unwrap().source(), 1_000_000);
}

#[test]
fn awkward_sizes_are_unbiased() {
    const PLAYS: u64 = 3_000_000;
    for (text, chance) in [
        ("d43690 % 2", 0.5),
        ("d3000000000000000000 > 2000000000000000000", 1.0 / 3.0),
        ("dw{1, 9999}", 1e-4),
        ("d6 == d6", 1.0 / 6.0),
    ] {
        assert_plausible(
            Program::parse(text).unwrap().simulate(PLAYS, 1).unwrap()[0].count(1),
            PLAYS,
            chance,
            text,
        );
    }
}

#[test]
fn only_the_branches_that_a_play_takes_can_fail() {
    let kind = |text: &str| {
        Program::parse(text).unwrap().simulate(10_000, 1).err().map(|error| error.kind())
    };
    assert_eq!(kind("let r = d6 - 1; r > 0 and 12 // r > 3"), None);
    assert_eq!(kind("let r = d2; if r == 1 { r * 9223372036854775807 } else { 0 }"), None);
    assert_eq!(kind("12 // (d1000 - 1)"), Some(ErrorKind::Arithmetic));
    assert_eq!(kind("var x = 1; repeat 70 { x += x }; x"), Some(ErrorKind::Arithmetic));
    assert_eq!(kind("var x = d2; while x == 1 { x = d1 }; x"), Some(ErrorKind::Limit));
}

#[test]
fn a_stopped_run_returns_the_plays_so_far() {
    let stop = |progress| match progress {
        Progress::Plays { done: 100_001.., .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let tallies = Simulator::new(1)
        .limits(Limits::new().threads(2).on_progress(stop))
        .run(&"2d6".parse().unwrap(), u64::MAX / 2)
        .unwrap();
    assert!((100_000..100_000_000_000).contains(&tallies[0].trials()));
}

#[test]
fn moments_of_huge_values_are_accurate() {
    let tally =
        &Program::parse("9000000000000000000 + d2").unwrap().simulate(10_000, 1).unwrap()[0];
    assert!((tally.variance().unwrap() - 0.25).abs() < 0.01);
}
