//! What a binding to another language needs of the library.

use std::thread;

use astragal::study::{Runner, Study};
use astragal::{
    Argument, CustomDie, Die, DieError, ErrorKind, Fraction, Limits, Program, Roller, Template,
    Value, games, report,
};

fn bound(text: &str, argument: impl Into<Argument>) -> Program {
    Template::parse(text).unwrap().bind(&[("a", argument.into())]).unwrap()
}

fn chance(program: &Program, value: impl Into<Value>) -> String {
    program.odds().unwrap()[0].probability(value).to_string()
}

#[test]
fn a_die_of_any_numbers_enters_a_program() {
    let die = CustomDie::new([(-2, 1), (7, 2), (-2, 1), (9, 0)]).unwrap();
    assert!([Value::from(-2), Value::from(7)].contains(&die.roll(&mut rand::rng())));
    assert_eq!(chance(&bound("a + a", die.clone()), 5), "1/2");
    assert_eq!(chance(&bound("highest(1, 3 of a)", die), -2), "1/8");
    assert_eq!(chance(&bound("a > 3", Die::fair(4_000_000_000).unwrap()), 0), "3/4000000000");
    assert_eq!(chance(&bound("a // 2", i64::MIN), i64::MIN / 2), "1");
}

#[test]
fn odds_make_a_die_however_long_their_weights_are() {
    let sum = Program::parse("2000d2").unwrap().odds().unwrap().remove(0);
    let program = bound("a", CustomDie::new(sum.outcomes()).unwrap());
    assert_eq!(program.odds().unwrap()[0].probability(2001), sum.probability(2001));
}

#[test]
fn texts_are_never_read_as_code() {
    let odd = "a \"quote\", a # and\na × line";
    let die = CustomDie::new([(odd, 1), ("plain", 3), ("never", 0)]).unwrap();
    assert_eq!(chance(&bound("a", die.clone()), odd), "1/4");
    assert_eq!(chance(&bound("a == \"plain\"", die), 1), "3/4");
    assert_eq!(chance(&bound("a", odd), odd), "1");
    let error = Template::parse("a + 1").unwrap().bind(&[("a", odd.into())]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Type);
}

#[test]
fn bad_outcomes_are_refused() {
    let mixed = [(Value::from("a"), 1), (Value::from(1), 1)];
    assert_eq!(CustomDie::new(mixed), Err(DieError::MixedOutcomes));
    assert_eq!(CustomDie::new([(1, 0)]), Err(DieError::AllWeightsZero));
    assert_eq!(CustomDie::new([(10, 1), (20, -1)]), Err(DieError::NegativeOutcome(20.into())));
}

#[test]
fn fractions_go_to_bytes_and_back() {
    let fraction = Fraction::from_bytes(&[0x00, 0xff], &[0x06]).unwrap();
    assert_eq!(fraction.to_string(), "-128/3");
    assert_eq!(fraction.to_bytes().1, [3]);
    for whole in [0, 127, 128, -128, -129, i64::MAX, i64::MIN] {
        let (numerator, denominator) = Fraction::from(whole).to_bytes();
        assert_eq!(Fraction::from_bytes(&numerator, &denominator), Some(whole.into()));
    }
    assert_eq!(Fraction::from_bytes(&[1], &[0]), None);
}

#[test]
fn handles_outlive_what_they_came_from() {
    let mut roller = Roller::new(&Program::parse("d1 + 2").unwrap(), 1);
    let game = "choose x in 1..3; maximize x";
    let advice = Program::parse(game).unwrap().strategy().unwrap().advice(&[]).unwrap();
    let ask = move || (roller.roll().unwrap().number().unwrap(), advice[0].positions().len());
    assert_eq!(thread::spawn(ask).join().unwrap(), (3, 1));
}

#[test]
fn a_small_budget_limits_parsing() {
    let limits = Limits::new().budget(1e-4);
    let parse = |text: &str| Template::parse_within(text, &limits)?.with(&[]);
    let doublings: String = (1..20).map(|n| format!("def x{n} = x{0} + x{0}; ", n - 1)).collect();
    let decks = "def a = 100 of (1..9); def b = pool(a, a, a, a); def c = pool(b, b, b, b); 1";
    for text in [decks.into(), format!("def x0 = d6; {doublings} x19"), "d6 + ".repeat(400) + "1"] {
        assert_eq!(parse(&text).unwrap_err().kind(), ErrorKind::Limit, "{text}");
    }
    assert!(parse("def twice(x) = x + x; twice(d6)").is_ok());
    assert_eq!(parse("d6r1").unwrap_err().rewrites().count(), 2);
}

#[test]
fn a_setting_is_one_value() {
    for text in ["output d4; d6", "def x = d6; x + x", "maximize d4; d6"] {
        let error = Template::parse("a").unwrap().with(&[("a", text)]).unwrap_err();
        assert!(error.message().starts_with("a setting is one value"), "{error}");
    }
    assert_eq!(chance(&bound("a", Argument::Source("let r = d6; r * r".into())), 36), "1/6");
}

#[test]
fn one_output_has_a_report_of_its_own() {
    let template = Template::parse(r#"output "low": d2; output "high": d2 + n"#).unwrap();
    let study = Study::of(template.bind(&[("n", 10.into())]).unwrap(), None, &[("n", "10")]);
    let results = Runner::new().odds(&study).unwrap();
    let mut text = Vec::new();
    report::write(&mut text, &results.only(1).unwrap(), &Default::default()).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.starts_with("high with n=10\n") && text.contains("mean 11.50"), "{text}");
    assert!(!text.contains("low") && results.only(2).is_none());
}

#[test]
fn a_fault_in_a_setting_that_a_die_uses_is_blamed_on_the_setting() {
    for program in ["d{1: a[1], 0: 1}", "d{a}", "4d6kh(a)", "d6!>=(a)", "d(a)", "dw{a, 1}"] {
        for value in ["[0.5]", "1.5 + d4", "max(4d6)", "d6r1", "nowhere"] {
            let error = Template::parse(program).unwrap().with(&[("a", value)]).unwrap_err();
            assert_eq!(error.setting(), Some("a"), "{program} with {value}: {error}");
        }
    }
}

#[test]
fn a_roll_without_its_dice_has_the_same_values() {
    let rolls =
        ["20d6", "9d6ro1!kh3", "5d10!!t8", "6 of 3d{1: 2, 5}", "let r = 3d6; given r > 12; r"];
    let games =
        ["delta", "craps", "party", "monopoly", "threes"].map(|it| games::find(it).unwrap());
    for text in rolls.into_iter().chain(games.map(|game| game.source())) {
        let mut traced = Roller::new(&Program::parse(text).unwrap(), 1);
        let mut bare = traced.clone();
        for _ in 0..50 {
            assert_eq!(bare.values().unwrap(), traced.roll().unwrap().values(), "{text}");
        }
    }
}
