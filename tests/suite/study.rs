//! Settings, sweeps, runs and the prompt's session, through the library.

use astragal::study::{Runner, Session, Setting, Study, parse_count};
use astragal::{Change, Error, Limits, Template};

use crate::advised;

fn study(program: &str, settings: &[(&str, &str)]) -> Result<Study, Error> {
    let settings = settings.iter().map(|(name, value)| Setting::new(name, value));
    Study::new(&[Template::parse(program)?], &settings.collect::<Result<Vec<_>, _>>()?)
}

fn means(study: &Study) -> Vec<f64> {
    let results = Runner::new().odds(study).unwrap();
    results.entries().iter().map(|entry| entry.odds().unwrap().mean().unwrap()).collect()
}

#[test]
fn settings_take_lists_ranges_and_steps() {
    for (written, values) in [
        ("d8 + 2", &["d8 + 2"][..]),
        ("d6 # one, only", &["d6 # one, only"]),
        ("-1..1", &["-1", "0", "1"]),
        ("4..11..3", &["4", "7", "10"]),
        ("1..2, 10", &["1", "2", "10"]),
        ("d6,dw{1, 3},max(d4, d4)", &["d6", "dw{1, 3}", "max(d4, d4)"]),
        ("\"a,b\",\"c\"", &["\"a,b\"", "\"c\""]),
        ("100,200", &["100", "200"]),
        ("10,100,1000", &["10", "100", "1000"]),
        ("1, 500", &["1", "500"]),
    ] {
        assert_eq!(Setting::new("n", written).unwrap().values(), values, "{written}");
    }
    let widest = format!("{}..{}..{}", i64::MIN, i64::MAX, i64::MAX);
    assert_eq!(Setting::new("n", &widest).unwrap().values().len(), 3);
}

#[test]
fn a_refused_setting_is_offered_values_that_work() {
    for (written, offered) in [
        ("1,000", &["1000"][..]),
        ("-2,500", &["-2500", "-2, 500"]),
        ("100,000", &["100000"]),
        ("1..1,000", &["1..1000"]),
        ("500,1,000", &["500,1000"]),
        ("0..2,500", &["0..2500", "0..2, 500"]),
        ("d1,200", &["d1200", "d1, 200"]),
        ("1,5..3,9", &["1, 3..5, 9"]),
        ("10-20", &["10..20", "(10 - 20)"]),
        ("-2 – 3,7", &["-2..3, 7", "(-2 - 3), 7"]),
        ("1..=5", &["1..5"]),
        ("4 6 8", &["4, 6, 8"]),
        ("5..1", &["1..5"]),
        ("12..4..-2", &["4..12..2"]),
        ("1..5..0", &["1..5"]),
        ("4,,6,", &["4, 6"]),
    ] {
        let set = |value: &&str| Change::Set { name: "n".into(), value: value.to_string() };
        let error = Setting::new("n", written).unwrap_err();
        assert_eq!(advised(&error), offered.iter().map(set).collect::<Vec<_>>(), "{written}");
        for value in offered {
            study("d6 + n", &[("n", value)]).unwrap();
        }
    }
    assert!(Setting::new("n", "0..10000").is_err() && Setting::new("n", "1..10000").is_ok());
}

#[test]
fn the_last_setting_varies_fastest() {
    let swept = study("(n) of die", &[("n", "1,3"), ("die", "d6,dw{1, 3},2d4")]).unwrap();
    assert_eq!(means(&swept), [3.5, 1.75, 5.0, 10.5, 5.25, 15.0]);
}

#[test]
fn the_first_failing_case_is_named_on_any_number_of_threads() {
    let swept = study("d6 // (d2 * (n % 7))", &[("n", "1..40")]).unwrap();
    for threads in [1, 2, 5] {
        let error = Runner::new().limits(Limits::new().threads(threads)).odds(&swept).unwrap_err();
        assert_eq!(error.note(), Some("this happens with n=7"));
    }
}

#[test]
fn each_run_is_what_it_would_be_alone() {
    let (dice, runner) = (study("2d6", &[]).unwrap(), Runner::new());
    let together = runner.stats(&dice, &[10, 1000], 5).unwrap();
    let alone = runner.stats(&dice, &[1000], 5).unwrap();
    assert_eq!(together.entries()[0].tallies()[1], alone.entries()[0].tallies()[0]);
    assert!(!together.is_partial());
}

#[test]
fn distance_is_half_the_sum_of_the_differences() {
    let (die, runner) = (study("d8", &[]).unwrap(), Runner::new());
    let results =
        runner.stats(&die, &[1, 5, 999], 3).unwrap().with_expected(&runner.odds(&die).unwrap());
    let entry = &results.entries()[0];
    assert_eq!(entry.distance(0), Some(7.0 / 8.0));
    for (run, tally) in entry.tallies().iter().enumerate() {
        let share = |face: i64| tally.count(face) as f64 / tally.trials() as f64;
        let differences: f64 = (1..=8).map(|face| (share(face) - 0.125).abs()).sum();
        assert!((entry.distance(run).unwrap() - differences / 2.0).abs() < 1e-12);
    }
}

#[test]
fn a_session_keeps_defs_and_replaces_them() {
    let mut session = Session::new(&[Setting::new("bonus", "10").unwrap()]);
    let mut enter = |text| session.enter(text).map(|study| study.map(|study| means(&study)[0]));
    for (text, mean) in [
        ("def a = d6", None),
        ("def b = a + bonus", None),
        ("!roll d1", Some(1.0)),
        ("-b", Some(-13.5)),
        ("def c = 2; c * a", Some(7.0)),
        ("def a = c", None),
        ("[[b]]", Some(12.0)),
        ("delta", Some(7.0)),
    ] {
        assert_eq!(enter(text).unwrap(), mean, "{text}");
    }
    assert!(enter("def c = b").is_err() && enter("def c = 5; c + nothing").is_err());
    assert_eq!(enter("b").unwrap(), Some(12.0));
}

#[test]
fn a_sessions_errors_show_only_what_was_typed() {
    let mut session = Session::new(&[]);
    session.enter("def sword = d8").unwrap();
    let error = session.enter("sword + zzz").unwrap_err();
    assert_eq!(error.range(), Some(8..11));
    assert!(!error.to_string().contains("d8"), "{error}");
    assert!(session.is_unfinished("def f(x) {") && !session.is_unfinished("d6 # {"));
}

#[test]
fn counts_read_as_people_type_them() {
    let million = "1000000|1,000,000|1_000_000|1 000 000|1e6|1E+6|1000k|1M|0.001b| +1000000.0 ";
    for text in million.split('|') {
        assert_eq!(parse_count(text).unwrap(), 1_000_000, "{text}");
    }
    assert_eq!(parse_count("0").unwrap(), 0);
}

#[test]
fn doubtful_counts_are_refused() {
    for text in "|abc|-3|1.5|1,5|1.000|1e-3|1e19|1e999|k|1.2345k|٣|1 2".split('|') {
        assert!(parse_count(text).is_err(), "{text}");
    }
}
