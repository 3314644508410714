//! Lists, records, dice as values, and imports.

use std::collections::BTreeMap;

use astragal::study::Session;
use astragal::{Error, ErrorKind, Import, Program, Roller, Template, Value};

use crate::odds;

const DECK: &str = "pool(for s in 1..4, r in 2..14: (suit: s, rank: r))";

#[track_caller]
fn assert_yes(text: &str, chance: &str) {
    assert_eq!(odds(text).probability(1).to_string(), chance, "{text}");
}

#[test]
fn hands_of_cards_have_their_published_counts() {
    let hand = |cards, test| format!("let hand = draw({cards}, {DECK}); {test}");
    // 5,148 and 36 of the 2,598,960 hands of five, and 4,089,228 of the 133,784,560 of seven.
    assert_yes(&hand(5, "largest_set(hand.suit) == 5"), "33/16660");
    assert_yes(&hand(5, "largest_set(hand.suit) == 5 and longest_run(hand.rank) == 5"), "3/216580");
    assert_yes(&hand(7, "largest_set(hand.suit) >= 5"), "78639/2572780");
    assert_yes(&hand(2, "count(only(hand.suit == 1).rank >= 13) == 2"), "1/1326");
}

#[test]
fn a_rolled_index_is_rolled_once() {
    assert_yes("var hp = [0, 0, 0]; hp[d3] += 1; hp == 1", "1");
    assert_yes("var p = [(a: 1, b: 1), (a: 2, b: 2)]; let r = p[d2]; r.a == r.b", "1");
}

#[test]
fn a_list_is_assigned_all_at_once() {
    assert_yes("var l = [1, 2]; l = [l[2], l[1]]; l[1] == 2 and l[2] == 1", "1");
}

#[test]
fn where_picks_the_passes_of_a_for() {
    assert_yes("var sum = 0; for i in 1..6 where i % 2 == 0 { sum += i }; sum == 12", "1");
}

#[test]
fn a_def_parameter_rolls_at_each_use_and_a_plain_one_gets_a_note() {
    let mean = |text| odds(text).exact_mean().unwrap().to_string();
    assert_eq!(mean("def best(def die) = max(die, die); best(d20)"), "553/40");
    let plain = "def best(die) = max(die, die); best(d20)";
    assert_eq!(mean(plain), "21/2");
    assert!(Program::parse(plain).unwrap().notes()[0].contains("best(def die)"));
}

#[test]
fn an_if_of_pools_gives_its_dice_unless_it_is_added_to() {
    assert_yes("size(pool(if d2 == 1 { 2d6 } else { 3d6 })) == 3", "1/2");
    assert_yes("size(pool(if d2 == 1 { 2d6 } else { 3d6 } + 0)) == 1", "1");
}

#[test]
fn weights_can_be_set() {
    let template = Template::parse(r#"d{"hit": p, "miss": 100 - p}"#).unwrap();
    let odds = template.with(&[("p", "35")]).unwrap().odds().unwrap();
    assert_eq!(odds[0].probability("hit").to_string(), "7/20");
}

#[test]
fn a_condition_on_one_output_leaves_the_others_alone() {
    let program = Program::parse("let r = d6; output r given r > 4; output r").unwrap();
    let [high, all] = &program.odds().unwrap()[..] else { panic!() };
    assert_eq!([high, all].map(|it| it.probability(6).to_string()), ["1/2", "1/6"]);
    assert_eq!((high.exact_given().unwrap().to_string(), all.given()), ("1/3".into(), None));

    let tallies = program.simulate(600, 1).unwrap();
    assert_eq!(tallies[0].trials(), tallies[1].count(5) + tallies[1].count(6));
    assert_eq!(tallies[0].trials() + tallies[0].discarded(), 600);
    let mut roller = Roller::new(&program, 1);
    for _ in 0..20 {
        let play = roller.roll().unwrap();
        assert_eq!(play.values()[0] == Value::Missing, play.values()[1] < Value::Number(5));
    }
}

#[test]
fn a_player_can_choose_among_records() {
    let text = "let hand = draw(2, pool(for s in 1..2, r in 1..2: (suit: s, rank: r)))
                choose card in hand; maximize card.rank";
    // Only one of the six hands has no 2.
    let strategy = Program::parse(text).unwrap().strategy().unwrap();
    assert!((strategy.value() - 11.0 / 6.0).abs() < 1e-12);
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for text in [
        "[for i in 1..10001: i][1]",
        "[for i in 1..5001: (a: i, b: i)][1].a",
        "size(pool(for a in 1..101, b in 1..100: (a: a, b: b)))",
        "size(pool(for a in 1..1000000000: a))",
        "size(pool(for a in 1..1000, b in 1..1000: a * b))",
    ] {
        assert_eq!(Program::parse(text).expect_err(text).kind(), ErrorKind::Limit, "{text}");
    }
    assert_yes("[for i in 1..10000: i][d10000] > 9999", "1/10000");
}

fn importing(text: &str, files: &[(&str, &str)]) -> Result<Template, Error> {
    let files = BTreeMap::from_iter(files.iter().copied());
    Template::parse_named("main", text)?.with_imports(|_, path| {
        let text = files.get(path).ok_or("no such file")?;
        Ok(Import { name: path.to_owned(), text: (*text).to_owned() })
    })
}

#[test]
fn imports_bring_defs_once_and_take_settings() {
    let files = [
        ("a", r#"import "c"; def a = c + 1; output d100"#),
        ("b", r#"import "c"; def b = c + 2"#),
        ("c", "def c = 10"),
    ];
    let template = importing(r#"import "a"; import "b"; a + b"#, &files).unwrap();
    let means = |settings| {
        let all = template.with(settings).unwrap().odds().unwrap();
        all.iter().map(|odds| odds.mean().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!((means(&[]), means(&[("c", "d3")])), (vec![23.0], vec![7.0]));
}

#[test]
fn bad_imports_name_their_file() {
    let error = |text, files| importing(text, files).and_then(|it| it.with(&[])).unwrap_err();
    let circle = error(r#"import "a"; 1"#, &[("a", r#"import "main""#), ("main", "")]);
    assert!(circle.message().ends_with("main → a → main"), "{circle}");
    let inner = error(r#"import "a"; a"#, &[("a", "\ndef a = d0")]);
    assert!(inner.to_string().contains("a:2:") && inner.range().is_none(), "{inner}");
    let mended = error(r#"import "a"; twice(d6).hit"#, &[("a", "def twice(x) = (hits: 2 * x)")]);
    assert_eq!(mended.rewrites().count(), 1, "{mended}");
}

#[test]
fn the_library_reads_no_file() {
    let text = r#"import "games/delta.dice"; a"#;
    let refusals = [Program::parse(text).unwrap_err(), Session::new(&[]).enter(text).unwrap_err()];
    assert!(refusals.iter().all(|error| error.message() == "nothing can be imported here"));
}

#[test]
fn a_field_is_tested_against_that_of_the_same_record() {
    let party = "var p = [(hp: d2, full: 2), (hp: 1, full: 3), (hp: 4, full: 4)]";
    assert_yes(&format!("{party}; count(p.hp < p.full) == 2"), "1/2");
    // Two of the four cards are doubles.
    let hand = "let h = draw(2, pool(for a in 1..2, b in 1..2: (a: a, b: b)))";
    assert_yes(&format!("{hand}; size(only(h.a == h.b)) == 2"), "1/6");
    for doubtful in ["count(p.hp < p.full - 1)", "let l = [1, 2, 3]; count(l < p.full)"] {
        let error = Program::parse(&format!("{party}; {doubtful}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Ambiguous, "{doubtful}");
    }
}

#[test]
fn a_plain_parameter_that_stands_twice_gets_a_note() {
    for body in
        ["pool(die, die)", "{die, die}kh1", "die > die", "[die, die]", "[for i in 1..2: die]"]
    {
        let program = Program::parse(&format!("def f(die) = {body}; f(d6)")).unwrap();
        assert!(program.notes()[0].contains("f(def die)"), "{body}");
    }
}

#[test]
fn an_index_past_the_end_fails_only_if_it_is_reached() {
    assert_yes("def n = 2; let l = [for i in 1..n: i]; if n > 2 { l[3] } else { l[1] } == 1", "1");
    assert!(Program::parse("[1, 2][3]").unwrap().odds().is_err());
}

#[test]
fn a_loop_can_set_a_weight() {
    assert_yes("var s = 0; for w in 1..3 { s += d{1: w, 0: 1} }; s == 3", "1/4");
}

#[test]
fn large_throws_are_gone_through_without_listing_them() {
    let mean = |text: &str| odds(text).exact_mean().unwrap().to_string();
    // The mean square of a d10 is 77/2, and that of a die with d10 sides is 13/4.
    assert_eq!(mean("let r = 30d10; pool(for x in r: x * x)"), "1155");
    assert_eq!(mean("let r = 20d10; pool(for x in r: d(x))"), "65");
    assert_eq!(mean("var s = 0; for x in 20d10 { s += x * x }; s"), "770");
    assert_yes("size(pool(for x in 12d6 where x > 3: x)) == 0", "1/4096");
    // Ranks have the mean 8.
    assert_eq!(
        mean(&format!("var sum = 0; for rank in draw(7, {DECK}).rank {{ sum += rank }}; sum")),
        "56"
    );
}

#[test]
fn two_draws_from_one_deck_are_one_hand() {
    let hands = format!(
        "def deck = {DECK}; let hole = draw(2, deck); let board = draw(5, without(deck, hole))"
    );
    assert_yes(&format!("{hands}; largest_set(pool(hole, board).suit) >= 5"), "78639/2572780");
}

#[test]
fn the_number_of_dice_does_not_decide_whether_a_loop_is_valid() {
    for dice in ["2d6", "20d6"] {
        for text in ["var s = 0; for x in DICE { s += d{0..x} }; s", "pool(for x in DICE: d{0..x})"]
        {
            assert!(Program::parse(&text.replace("DICE", dice)).is_err(), "{text} {dice}");
        }
    }
    let nested =
        "let r = 3d100; pool(for x in r: pool(for y in r: pool(for z in r: x + y > z) + 0) + 0)";
    assert!(Program::parse(nested).is_ok());
}
