//! AnyDice's language. Expected values are worked out by hand, or by the same question in our own.

use std::ops::ControlFlow;

use astragal::study::{Results, Runner, Study};
use astragal::{Change, Dialect, Error, ErrorKind, Limits, Odds, Program, Template};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::{advised, odds};

fn study(text: &str) -> Result<Study, Error> {
    Study::new(&[Template::parse_in(Dialect::AnyDice, None, text)?], &[])
}

fn results(text: &str) -> Results {
    let results = study(text).and_then(|study| Runner::new().odds(&study));
    results.unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn chances(odds: &Odds) -> Vec<(String, String)> {
    odds.outcomes().map(|(value, chance)| (value.to_string(), chance.to_string())).collect()
}

/// Each program's last output must be that of the roll in our own language.
#[track_caller]
fn assert_same(pairs: &[(&str, &str)]) {
    for (theirs, ours) in pairs {
        let text =
            if theirs.contains("output") { theirs.to_string() } else { format!("output {theirs}") };
        let results = results(&text);
        let got = chances(results.entries().last().unwrap().odds().unwrap());
        let wanted = if *ours == "nothing" { Vec::new() } else { chances(&odds(ours)) };
        assert_eq!(got, wanted, "{theirs}");
    }
}

#[test]
fn operators() {
    assert_same(&[
        ("-2^4", "16"),
        ("2^2^3", "64"),
        ("5>4>3", "0"),
        ("1|1&0", "0"),
        ("-7/2", "-3"),
        ("5/d{0,2}", "d{0, 2}"),
        ("4^d{-2,0,2}", "d{0, 1, 16}"),
        ("!d{0,3,3}", "d{1, 0, 0}"),
        ("d{0,4}&d{0,-1}", "d{0, 0, 0, 1}"),
        ("X: d4 output X-X", "d4 - d4"),
        ("-{1,2}", "-3"),
    ]);
}

#[test]
fn dice() {
    assert_same(&[
        ("d-4", "-d4"),
        ("(-3)d4", "-3d4"),
        ("0d6", "0"),
        ("{2,1}d4", "3d4"),
        ("d3d4", "(d3)d4"),
        ("d{-1,2}d4", "if d2 == 1 { -d4 } else { 2d4 }"),
        ("2d(2d3)", "4d3"),
        ("#(2d(2d3))", "2"),
        ("#(1d(5d3))", "5"),
        ("d{1..3:2, 7}", "d{1, 1, 2, 2, 3, 3, 7}"),
        ("d{2d3}", "d{2..6}"),
    ]);
}

#[test]
fn sequences_and_places() {
    assert_same(&[
        ("{4,4,9}", "d{4, 4, 9}"),
        ("{4,4,9}>=5", "1"),
        ("{4,1}>{3,9}", "1"),
        ("{1,3}=d{4}", "1"),
        ("{5..1}", "nothing"),
        ("#-1204", "4"),
        ("{1,4,4,7}@1204", "9"),
        ("{1,2}@5d6", "5d6kh2"),
        ("{1,4}@4d6", "let p = 4d6; highest(1, p) + lowest(1, p)"),
        ("{2,2}@3d8", "let p = 3d8; 2 * (p - highest(1, p) - lowest(1, p))"),
        (r#"set "position order" to "lowest first" output 1@3d6"#, "3d6kl1"),
    ]);
}

#[test]
fn the_empty_die() {
    assert_same(&[
        ("d{}*2", "nothing"),
        ("d{}=1", "nothing"),
        ("d{}+d3", "d3"),
        ("d{}-5", "-5"),
        ("#(4d{})", "0"),
        ("#(d2d{})", "1"),
        ("d{}d6 + 0", "nothing"),
        ("2@d{}d6", "0"),
        ("function: f N:n { if N != 2 { result: N } } output [f d4]", "d{1, 3, 4}"),
        ("function: f N:n { result: 1 } output [f d{}]", "nothing"),
        ("function: f D:d { result: 1 } output [f d{}]", "1"),
    ]);
}

#[test]
fn built_ins() {
    assert_same(&[
        ("[absolute d6-d6]", "abs(d6 - d6)"),
        ("[highest of d6 and 2d4]", "max(d6, 2d4)"),
        ("[lowest 2 of 5d{1,1,4}]", "5d{1, 1, 4}kl2"),
        ("[highest 2 of 2d6 and d8 and d4]", "highest(2, pool(2d6, d8, d4))"),
        ("[middle 1 of 4d6]", "let p = 4d6; highest(2, p) - highest(1, p)"),
        ("[highest d2 of 3d6]", "highest(d2, 3d6)"),
        ("[count {5,6,6} in 4d6]", "4d{0, 0, 0, 0, 1, 2}"),
        ("[3d6 contains 6]", "count(3d6 == 6) > 0"),
        ("[maximum of 3d6]", "18"),
        ("1@[reverse [sort {4,1,8}]]", "1"),
        (
            r#"set "explode depth" to 1 output [explode d4]"#,
            "let r = d4; if r == 4 { 4 + d4 } else { r }",
        ),
    ]);
}

#[test]
fn functions() {
    assert_same(&[
        (
            "function: pair S:s { result: 1@S = 2@S | 2@S = 3@S } output [pair 3d6]",
            "largest_set(3d6) > 1",
        ),
        ("function: A:n less B:n { result: A - B } output [2d4 less d6]", "2d4 - d6"),
        ("function: f N:n { result: Nd4 } output [f d3]", "(d3)d4"),
        (
            "function: inner { result: V } function: outer V { result: [inner] } output [outer 8]",
            "8",
        ),
        ("V: 1 function: f { V: 5 result: V } output [f] + V", "6"),
        ("V: 1 function: f { result: V + d2 } A: [f] V: 9 output [f]", "9 + d2"),
        ("T: 0 function: f N:n { T: T + N result: T } output [f d4]", "d{1, 3, 6, 10}"),
        ("function: absolute N:n { result: 7 } output [absolute -1]", "7"),
        ("function: { result: 5 } output []", "5"),
        ("function: f { result: 3 + [f] } output [f]", "30"),
        ("T: 0 loop I over {1..4} { T: T + Id2 } output T", "10d2"),
    ]);
}

/// Forty rounds leave the ones a chance of 6^-(2^40), and the other faces share the rest.
#[test]
fn a_die_that_is_fed_into_itself_is_rounded_with_its_loss() {
    let results = results(
        "function: N:n or D:d { if N > 1 { result: N } result: D }
         function: low N:n { if N < 5 { result: N } }
         X: d6 loop I over {1..40} { X: [X or X] } output X output [low X]",
    );
    for (entry, faces) in results.entries().iter().zip([5.0, 3.0]) {
        let odds = entry.odds().unwrap();
        assert!(odds.is_rounded() && odds.unresolved().to_f64() < 1e-30);
        assert!((odds.probability(2).to_f64() - 1.0 / faces).abs() < 1e-15);
        assert!((odds.mean().unwrap() - (3.0 + faces) / 2.0).abs() < 1e-12);
    }
}

#[test]
fn a_rounded_die_is_not_taken_for_a_fair_one() {
    let fed = "X: d6 loop I over {1..16} { X: [lowest 1 of 2dX] }";
    assert!(results(&format!("{fed} output X")).entries()[0].odds().unwrap().is_rounded());
    let refusal = Runner::new().odds(&study(&format!("{fed} output [maximum of X]")).unwrap());
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_name_stays_as_it_was_typed() {
    let results = results("\\ 6\" range \\\r\noutput 1 \\ 9\" \\ named \"a – “b”\"");
    assert_eq!(results.entries()[0].output().name(), "a – “b”");
}

#[test]
fn outputs_are_named() {
    let text =
        r#"D: 3d8 S: {1} loop N over {-1, 2} { output 1 named "[N] of [D] [S] [x]" } output 2"#;
    let results = results(text);
    let names: Vec<_> = results.entries().iter().map(|entry| entry.output().name()).collect();
    assert_eq!(names, ["-1 of 3d8 {?} [x]", "2 of 3d8 {?} [x]", "output 3"]);
}

#[test]
fn what_is_cut_short_has_a_note() {
    let notes = |text| results(text).notes().collect::<String>();
    assert!(notes("output [explode d6]").contains("explode depth"));
    assert!(notes("function: f {} output [f]").contains("`output 1` has no outcomes"));
    let deep = "function: f N:n { if N = 6 { result: 6 + [f d6] } result: N } output [f d6]";
    assert!(notes(deep).contains("maximum function depth"));
    assert_eq!(notes("function: f N:n { if N { result: [f N - 1] } result: 0 } output [f 9]"), "");
}

#[test]
fn errors_have_a_place_and_a_cause() {
    let explain = |text: &str| {
        let error = study(text)
            .and_then(|it| Runner::new().limits(Limits::new().budget(0.01)).odds(&it))
            .expect_err(text);
        format!("{error}\n\n")
    };
    let programs = [
        "2d6",
        "X: 1",
        "output 1 \\ open",
        "output (1",
        "output [absolute 1",
        "output 1.5",
        "A1: 2 output A1",
        "output X",
        "output 1 named \"[X]\"",
        "output [higest 1 of 2d6]",
        "output legacy \"4d6h3\"",
        "output 2^63",
        "output d2@3d6",
        "if d2 { output 1 }",
        "loop N over 3 { output N }",
        "set \"explode depth\" to 0 output 1",
        "function: f { output 1 } output [f]",
        "output {1..10^12}",
        "output d(10^12)",
        "function: f S:s { result: 1@S } output [f 50d50]",
        "loop A over {1..10^5} { loop B over {1..10^5} { C: A } } output C",
        "set \"maximum function depth\" to 10^9 function: f { result: 1 + [f] } output [f]",
    ];
    insta::assert_snapshot!(programs.map(explain).concat());
}

#[test]
fn deep_text_is_refused_and_long_text_is_not() {
    for (open, close) in [("(", ")"), ("-", ""), ("{", "}"), ("[absolute ", "]")] {
        let text = format!("output {}1{}", open.repeat(100_000), close.repeat(100_000));
        assert_eq!(study(&text).unwrap_err().kind(), ErrorKind::Limit);
    }
    let sum = "set \"maximum function depth\" to 9999 function: sum N:n { if N { result: N + [sum N - 1] } result: 0 }";
    assert_same(&[(&format!("{sum} output [sum 5000]"), "5000 * 5001 // 2")]);
    assert_same(&[(&format!("0{}", "+1".repeat(100_000)), "100000")]);
}

#[test]
fn a_run_can_be_cancelled() {
    let study = study("function: f S:s { result: 1@S } output [f 12d12]").unwrap();
    let stopped =
        Runner::new().limits(Limits::new().on_progress(|_| ControlFlow::Break(()))).odds(&study);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn it_is_not_rolled() {
    let study = study("output d6").unwrap();
    assert_eq!(advised(&Runner::new().stats(&study, &[10], 1).unwrap_err()), [Change::Solve]);
    let rolled = Runner::new().rolls(&study, 1, 1).next().unwrap();
    assert_eq!(advised(&rolled.unwrap_err()), [Change::Solve]);
}

#[test]
fn a_program_in_the_wrong_dialect_gets_a_hint() {
    let has_hint = |text| {
        advised(&Program::parse(text).unwrap_err()).contains(&Change::Dialect(Dialect::AnyDice))
    };
    assert!(has_hint("output [highest 3 of 4d6]") && has_hint("X: d6\noutput X"));
    assert!(!has_hint("output 2d6 + bonus") && !has_hint("output 2d6 + AC"));
    assert_eq!(advised(&study("4d6kh3").unwrap_err()), [Change::Dialect(Dialect::Astragal)]);
}

/// A random text that may be valid in both languages.
fn shared_text(depth: u32, rng: &mut StdRng) -> String {
    let form = rng.random_range(0..if depth == 0 { 3 } else { 9 });
    let mut part = || shared_text(depth - 1, rng);
    match form {
        0 => "3".to_owned(),
        1 => ["d4", "2d3", "3d3d1", "-1d2", "d{-1, 2..3}"][rng.random_range(0..5)].to_owned(),
        2 => ["d{1: 2, 4}", "{1, 2}", "{d2, 2}", "{2}"][rng.random_range(0..4)].to_owned(),
        3 => format!("({})d2", part()),
        4 => format!("2d({})", part()),
        5 => format!("({})", part()),
        6 => format!("-{}", part()),
        _ => {
            let (left, right) = (part(), part());
            format!("{left} {} {right}", ["+", "-", "*", "/", ">=", "!="][rng.random_range(0..6)])
        }
    }
}

#[test]
fn a_text_with_another_meaning_there_gets_a_note() {
    let mut rng = StdRng::seed_from_u64(5);
    let (mut alike, mut different, mut needless) = (0, 0, 0);
    for _ in 0..1500 {
        let text = format!("output {}", shared_text(2, &mut rng));
        let Ok(program) = Program::parse(&text) else { continue };
        let Ok(ours) = program.odds() else { continue };
        let theirs = results(&text);
        let is_alike = chances(&ours[0]) == chances(theirs.entries()[0].odds().unwrap());
        let is_noted = program.notes().iter().any(|note| note.contains("`anydice`"));
        assert!(is_alike || is_noted, "{text}");
        assert_eq!(Template::parse(&text).unwrap().require_one_language().is_err(), is_noted);
        *(if is_alike { &mut alike } else { &mut different }) += 1;
        needless += usize::from(is_alike && is_noted);
    }
    assert!(
        different > 200 && alike > 200 && needless < alike / 5,
        "{alike} {different} {needless}"
    );
}

#[test]
fn a_refused_program_of_theirs_gets_the_hint() {
    for text in ["output d6 named \"a “b”\"", "function: f { result: X } output 1@2d6"] {
        let error = Program::parse(text).unwrap_err();
        assert!(advised(&error).contains(&Change::Dialect(Dialect::AnyDice)), "{error}");
    }
}
