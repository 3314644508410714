//! What programs mean, and what is said about bad ones.

use astragal::{Event, Program, Roller, Template};

use crate::odds;

#[test]
fn spellings_that_mean_the_same() {
    for (text, plain) in [
        (" 4D6KH3 ", "highest(3, 4d6)"),
        ("4d6d1", "4d6k3"),
        ("4d6pl1", "4d6dl"),
        ("3d6ph1", "3d6kl2"),
        ("\u{feff}/roll 1d20+5 # to hit\r\n", "d20 + 5"),
        ("!r [[2d6[fire] + 3 [strength]]]", "2d6 + 3"),
        ("２d６\u{a0}×\u{2009}3 − 1 ≥ 20", "2d6 * 3 - 1 >= 20"),
        ("d{“a”, “b”} ≠ “a”", "d2 == 1"),
        ("d% + 4df", "d100 + 4d{-1..1}"),
        ("d8!-2", "(d8x) - 2"),
        ("d6e6", "d6x>=6"),
        ("2d6xo", "2d6!o"),
        ("3d6!pl1", "3d6!dl1"),
        ("2d6>=7", "2d6 >= 7"),
        ("2d6!=7", "2d6 != 7"),
        ("2d20kh1>=15", "max(d20, d20) >= 15"),
        ("count(5d10>=8)", "5d10t8"),
        ("count(3d6!=6)", "3d6t<=5"),
        ("2d6mi2ma5", "2d{2, 2..5, 5}"),
        ("2d6khmin3", "max(d6, d6, 3)"),
        ("d6{6: 3}", "dw{.1, 1e-1, 0.1, 1/10, 0.10, 3/10,}"),
        ("d{1..4, 3..6}", "dw{1, 1, 2, 2, 1, 1}"),
        ("-7 // 2 + -7 % 3 + 7 % -3 + round(-5 / 2)", "-4 + 2 - 2 - 2"),
        ("2 of 3 of d2", "6d2"),
        ("let r = 2d6; r - r", "0"),
        ("def r = d6; r - r", "d6 - d6"),
        ("def twice(x) = x + x; twice(d6)", "2 * d6"),
        ("def max(a, b) = a; let size = 2d6; max(size(size), 9)", "2"),
        ("def some = (d2)d6; beats(some, some)", "beats((d2)d6, (d2)d6)"),
        ("IF d6 > 3 { 1 }\nELSE { 2 +\n 3 }", "d{1, 5}"),
        ("var x = 0\nmatch d3 { 1 => x = 5, 2 => { x += 1 }, _ => {} }\nx", "d{0, 1, 5}"),
        ("var n = 0\nrepeat { let r = d2; n += 1 }\nuntil r < 3\nn", "1"),
        ("-9223372036854775808 % -1", "0"),
    ] {
        assert_eq!(
            odds(text).outcomes().collect::<Vec<_>>(),
            odds(plain).outcomes().collect::<Vec<_>>(),
            "{text}"
        );
    }
}

const BAD_PROGRAMS: &[&str] = &[
    "",
    "d0",
    "d00",
    "dw{}",
    "dw{1, -2, 3}",
    "dw{0, 0}",
    "dw{1, NaN}",
    "dw{1, 1e999}",
    "d{1, 2, 0.5}",
    "d6{7: 2}",
    "d{5..1}",
    "d{1, \"a\"}",
    "d1!",
    "d6rr<=6",
    "d6ro7",
    "4d6kh9",
    "1d4d6",
    "d6r1",
    "2d6ro<2",
    "d6!>4",
    "5d10>=8",
    "def n = 2; (n)d10>=n",
    "2d6!=6",
    "3d6x5",
    "4d6kh3!",
    "{4d6+3d8}kh4",
    "d6[1,1,1,1,1,5]",
    "3d6cs>4",
    "max(4d6)",
    "1.5 * d6",
    "2 d6",
    "nd6",
    "2d6\n+ 3",
    "6#4d6k3",
    "d20 plus fire",
    "1 < d6 < 4",
    "(2d6",
    "count(5d6 + 1 >= 5)",
    "ceil(1 + d6 / 2)",
    "hihgest(3, 4d6)",
    "let bonus = 2; d20 + bonsu",
    "d6 + \"x\"",
    "2d{\"a\", \"b\"}",
    "let x = d6; x += 1; x",
    "let x = 1; let x = 2; x",
    "var x = 0; let y = if d2 == 1 { x = 1; 2 } else { 3 }; y",
    "def f = f + 1; f",
    "def f(n) = if n > 0 { f(n - 1) } else { d6 }; f(2)",
    "def a(n) = b(n); def b(n) = n; a(1)",
    "var hp = 9; def hit(n) = n >= hp; hit(d20)",
    "def hit { hp -= d6; hp }; var hp = 9; hit",
    "def w = d6; (3 of w)kh2",
    "d6; d8",
    "if d2 == 1 { 1 }",
    "match d6 { 1 => 2 }",
    "let for = 1",
    "var x = 0; repeat { output x } until 1",
    "d6 // 0",
    "99999999999999999999d6",
    "999999999999d6",
    "\"\u{1b}[31m\" + 1",
    "pool p = 3; p",
    "var hand = 5d6; count(hand == 6)",
    "pool p = 2d6; p += d6; p",
    "pool p = 2d6; p = 2d{\"a\"}; size(p)",
    "pool(9..1)",
    "pool(4 of 1..13)",
    "draw(2, 4 of pool(1..13))",
    "draw(pool(1..13), 2)",
    "pool p = 0; size(p)",
    "pool p = 5d6; p = only(p == 6) + 2d6; p",
    "count(5 <= 3d6)",
    "let p = 5d6; count(p % 2 == 0)",
    "only(3d6)",
    "count(3d6 == 1 or 3d6 == 6)",
    "let p = 3d6; count(p == 1 or 6)",
    "let p = 3d6; let q = 2d6; only(p > 1 and q > 1)",
    "nth(4, 3d6)",
    "draw(-1, 3d6)",
    "size(subsets(3d6))",
    "var t = 0; for x in 6 { t += x }; t",
    "for x in 1..3 { x = 1 }; 1",
    "2d6 > 7 given 2d6 > 4",
    "def high { let r = d6; given r > 1; r }; high",
    "given d6 > 6; 1",
    "var x = 0; forever { x = d6; given x > 1 }; x",
    "var x = 0; forever { x = d6 }; x += 1; x",
    "var x = 0; output x; forever { x = d6 }",
    "var x = 0; if x == 0 { forever { x = d6 } }; x",
    "forever { let x = d6 }; x",
    "let t = [1, 2, 3]; t[d1 + 3]",
    "let t = [1, 2, 3]; t[0]",
    "let t = [1, 2, 3]; t[1] = 4; t",
    "[]",
    r#"[1, "two"][d2]"#,
    "[[1, 2], [3, 4]]",
    "let t = [for i in 1..d6: i]; t[1]",
    "[for i in 1..1000000000: i]",
    "var t = [1, 2]; t = [1, 2, 3]; t",
    "d6[1]",
    "let r = (hits: d6, crits: d2); r.hit",
    "(hits: d6, hits: d2)",
    "(d6, d8)",
    "(hits: d6, crits: d2) + 1",
    "d6.hits",
    "d{(hits: 1), (edge: 1)}",
    "d{(hits: d6), (hits: 1)}",
    "draw(2, pool(for s in 1..4: (suit: s)))",
    "pool(for a in 1..1000, b in 1..1000: a * b)",
    r#"let p = d6; d{"hit": p, "miss": 6 - p}"#,
    r#"def p = 120; d{"hit": p, "miss": 100 - p}"#,
    "if d2 == 1 { [1, 2] } else { (a: 1, b: 2) }",
    "maximize (a: d6, b: d6)",
    r#"import "rules.dice"; d6"#,
];

#[test]
fn bad_programs_get_helpful_errors() {
    let explain = |text: &&str| {
        let error = Program::parse(text)
            .and_then(|program| Roller::new(&program, 1).roll())
            .expect_err(text);
        format!("{error}\n\n")
    };
    insta::assert_snapshot!(BAD_PROGRAMS.iter().map(explain).collect::<String>());
}

#[test]
fn the_rewrites_of_bad_programs_are_valid() {
    for text in BAD_PROGRAMS {
        let Err(error) = Program::parse(text) else { continue };
        let is_ambiguous = error.kind() == astragal::ErrorKind::Ambiguous;
        assert!(!is_ambiguous || error.rewrites().next().is_some(), "{error}");
        for rewrite in error.rewrites().filter(|rewrite| !rewrite.label().contains("given a value"))
        {
            let mended = rewrite.apply(text).unwrap();
            assert!(Program::parse(&mended).is_ok(), "{mended}");
        }
    }
}

#[test]
fn outputs_are_named_and_notes_are_given() {
    let program =
        Program::parse("output \"hit\": d20 > 5\noutput d66 # tens?\n(d6 / # half\n 2)").unwrap();
    let outputs: Vec<_> =
        program.outputs().iter().map(|output| (output.name(), output.is_yes_no())).collect();
    assert_eq!(outputs, [("hit", true), ("d66", false), ("(d6 / 2)", false)]);
    assert!(
        program.notes()[0].contains("d6 * 10 + d6") && program.notes()[1].contains("rounds down")
    );
}

#[test]
fn settings_replace_and_supply_defs() {
    let template = Template::parse("def die = d6; def unused = 1; var x = (n)d1; x + die").unwrap();
    let mean = |settings: &[(&str, &str)]| {
        template.with(settings).map(|program| program.odds().unwrap()[0].mean().unwrap())
    };
    assert_eq!(mean(&[("n", "2")]).unwrap(), 5.5);
    assert_eq!(mean(&[("die", "(n)d3"), ("n", "2")]).unwrap(), 6.0);
    for name in ["unused", "x", "other"] {
        assert!(
            mean(&[("n", "2"), (name, "1")]).unwrap_err().message().contains("never uses"),
            "{name}"
        );
    }
    assert_eq!(mean(&[("n", "d6r1")]).unwrap_err().setting(), Some("n"));
}

#[test]
fn a_trace_accounts_for_the_total() {
    for text in
        ["6d6ro1!kh3", "4d4!!min2dl1", "3d4!p", "without(5d4, 0d4)", "highest(2, pool(2d6, 2d8))"]
    {
        let program = Program::parse(text).unwrap();
        let mut roller = Roller::new(&program, 1);
        for play in (0..200).map(|_| roller.roll().unwrap()) {
            let dice = play.events().iter().flat_map(|event| {
                if let Event::Throw { dice, .. } = event { &dice[..] } else { &[] }
            });
            let counted: i64 = dice
                .filter(|die| !die.dropped && !die.rerolled)
                .map(|die| die.value.as_number().unwrap())
                .sum();
            assert_eq!(play.values(), [counted.into()], "{text}: {play:?}");
        }
    }
}

#[test]
fn ranges_and_rewrites_are_in_the_text_as_it_was_typed() {
    for before in
        ["", "\u{feff}", "# é\r\n\r\n", "output “ü”: 1 ≤ 2\r", "２\u{a0}× ", "(“a” ≠ “b”) − "]
    {
        let text = format!("{before}ｄ6r1 + 1");
        let error = Program::parse(&text).unwrap_err();
        assert_eq!(&text[error.range().unwrap()], "r", "{text}");
        let mended = error.rewrites().next().unwrap().apply(&text).unwrap();
        assert!(mended.starts_with(before) && mended.ends_with("6ro1 + 1"), "{mended}");
    }
}
