//! What the tables and charts of `odds` and `stats` say.

use serde_json::json;

use crate::cli::{Ran, run, run_in};

const HITS: &str = r#"match d4 { 1 => "miss", 2 => "graze", 3 => "hit", _ => "crit" }"#;

fn ran(command: &str) -> Ran {
    let words = shlex::split(command).unwrap();
    run(&words.iter().map(String::as_str).collect::<Vec<_>>(), "")
}

/// The lines of the output, with single spaces and without bars.
fn lines(command: &str) -> Vec<String> {
    let ran = ran(command);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    let plain = |line: &str| {
        let words = line.split_whitespace().filter(|word| word.is_ascii());
        words.collect::<Vec<_>>().join(" ")
    };
    ran.out.lines().map(plain).collect()
}

#[track_caller]
fn assert_shows(command: &str, wanted: &[&str]) {
    let lines = lines(command);
    assert!(lines.windows(wanted.len()).any(|part| part == wanted), "{}", lines.join("\n"));
}

fn json(command: &str) -> serde_json::Value {
    serde_json::from_str(&ran(&format!("{command} --format json")).out).unwrap()
}

/// The chart that a command draws.
fn chart(command: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let words = shlex::split(&format!("{command} --plot p.svg")).unwrap();
    run_in(folder.path(), &words.iter().map(String::as_str).collect::<Vec<_>>(), "");
    std::fs::read_to_string(folder.path().join("p.svg")).unwrap()
}

#[test]
fn each_kind_of_output_has_its_own_table_and_figure() {
    assert_shows("odds craps", &["win 49.29% 244/495", "lose 50.71% 251/495"]);
    assert_shows("odds craps", &["rolls", "value percent", "1 33.33%"]);
    let attack = r#"'let r = d4; output "hit": r > 2; output "a": r; output "b": r + 1'"#;
    assert_shows(&format!("odds {attack}"), &["hit: 50.00% (1/2), 1 in 2", "", "value a b"]);
    assert!(chart(&format!("odds {attack}")).contains("height=\"1000\""));
}

#[test]
fn texts_come_and_add_up_in_the_order_written() {
    let rows = ["miss 100.00% 1", "graze 75.00% 3/4", "hit 50.00% 1/2", "crit 25.00% 1/4"];
    assert_shows(&format!("odds '{HITS}' --at-least"), &rows);
    let two = format!(r#"odds '{HITS}' 'd{{"miss", "hit"}}' --at-most"#);
    assert_shows(&two, &["miss 25.00% 50.00%", "graze 50.00%", "hit 75.00% 100.00%"]);
    let counted = lines(&format!("stats '{HITS}' -n 99 --sort total"));
    let firsts: Vec<&str> = counted[5..].iter().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(firsts, ["miss", "graze", "hit", "crit"]);
}

#[test]
fn json_keeps_texts_in_the_order_of_their_code_points() {
    let report = json(&format!("odds '{HITS}' --at-least"));
    let outcomes = report["results"][0]["outcomes"].as_array().unwrap();
    let pairs: Vec<_> = outcomes.iter().map(|row| json!([row["value"], row["at_least"]])).collect();
    assert_eq!(json!(pairs), json!([["crit", 0.25], ["graze", 0.75], ["hit", 0.5], ["miss", 1.0]]));
}

#[test]
fn a_tie_for_likeliest_says_so() {
    let command = r#"odds 'if d(n) == 1 { "b" } else { "a" }' --set n=2..3 --summary"#;
    assert_shows(command, &["n=2 tie: b, a", "n=3 a"]);
}

#[test]
fn only_the_impossible_is_called_never() {
    assert_shows("odds 'd6! > 200'", &["d6! > 200: <1e-11%, less than 1 in 1e13"]);
    assert_shows(
        "odds 'd6! > n' --set 'n=99, 300' --tail 0.01",
        &["n=99 <0.1% less than 1 in 1,000"],
    );
    assert_shows("odds 'd6! > a + b' --set 'a=0, 200' --set b=0,3", &["200 <0.1 <0.1"]);
    // The truth is 1 in 324, or 0.31%.
    assert_shows(
        "odds 'd6! > 20' --tail 0.01",
        &["d6! > 20: 0.23% to 0.31%, 1 in 432 or likelier"],
    );
    assert_shows("odds 'd6 > n' --set n=6,7", &["n=6 0.00% never"]);
    assert_shows(
        "stats 'd1000000 > n' --set n=0,999999 -n 9 --seed 1",
        &["n=999999 0.00% not seen 0.00% to 29.91%"],
    );
}

#[test]
fn a_summary_of_two_swept_names_is_a_grid_of_means() {
    assert_shows(
        "odds '(n) of die' --set n=3,1 --set 'die=d6,dw{1, 3}' --summary",
        &["Mean, with n down and die across", "n d6 dw{1, 3}", "3 10.50 5.25", "1 3.50 1.75"],
    );
}

#[test]
fn a_swept_summary_charts_a_line_of_means_for_each_output() {
    let svg = chart("odds 'output (level)d6; output d4 - level' --set level=1..20 --summary");
    let points = |line: &&str| line.matches(',').count();
    let curves = svg.lines().filter(|line| line.starts_with("<polyline") && points(line) == 20);
    assert_eq!(curves.count(), 2);
    assert!(["\nmean\n", "\nlevel\n", "\n-20\n"].iter().all(|label| svg.contains(label)), "{svg}");
}

#[test]
fn odds_sort_by_chance() {
    assert_shows("odds 2d2 --sort count", &["3 50.00% 1/2", "2 25.00% 1/4", "4 25.00% 1/4"]);
    assert_shows("odds 'd4 > 3' 'd4 > 2' --sort chance", &["yes", "d4 > 2 50.00% 1 in 2.00"]);
}

#[test]
fn expected_totals_that_never_came_up_are_listed() {
    let command = "stats 2d2 -n 1 --seed 1 --expected";
    assert_shows(command, &["3 1 100% 50.00%", "4 0 0% 25.00%", "2 0 0% 25.00%"]);
    let unseen = json(command)["results"][0]["unseen"].take();
    let row = |it: &serde_json::Value| json!([it["value"], it["count"], it["probability"]]);
    let rows: Vec<_> = unseen.as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, [json!([2, 0, 0.25]), json!([4, 0, 0.25])]);
    assert_shows(&format!("{command} --format csv"), &["0,2d2,4,0,0,1,1,0.25"]);
}

#[test]
fn long_tallies_are_folded_and_lose_no_count() {
    let rows = lines("stats d1000 -n 100k");
    let ranges = rows.iter().filter(|line| line.contains(".."));
    let counts: Vec<u64> =
        ranges.map(|line| line.split(' ').nth(1).unwrap().parse().unwrap()).collect();
    assert_eq!((counts.len(), counts.iter().sum::<u64>()), (50, 100_000));
    assert!(lines("stats d1000 -n 100k --all").len() > 1000);
}

#[test]
fn stats_has_a_summary() {
    let summary = ["mean 2.00 sd 0.00 range 2 to 2 quartiles 2, 2, 2"];
    assert_eq!(lines("stats 2d1 -n 5 --summary")[1..], summary);
    assert_shows("stats 2d1 -n 5 --seed 9 --summary --format csv", &["0,2d1,2,0,2,2,2,2,2,5,9"]);
    let entry = &json("stats d4 -n 100k --summary")["results"][0];
    assert!(entry["outcomes"].is_null() && entry["quartiles"].is_array());
}

#[test]
fn several_runs_stand_side_by_side_with_their_distances() {
    let command = "stats d4 -n 1 -n 1e6 --seed 1";
    assert_shows(
        command,
        &["1 and 1,000,000 rolls of d4 (seed 1)", "value 1 roll 1,000,000 rolls exact"],
    );
    let one_roll = lines(command).into_iter().find(|line| line.starts_with("1 roll")).unwrap();
    assert!(one_roll.ends_with(" 75.00%"), "{one_roll}");
    let runs = &json(command)["results"];
    assert_eq!((&runs[0]["trials"], &runs[0]["distance"]), (&json!(1), &json!(0.75)));
    assert!(runs[1]["distance"].as_f64().unwrap() < 0.005);

    let too_large = ran("stats d1000000000000 -n 1 -n 2");
    assert!(too_large.status == Some(0) && too_large.err.contains("without distances"));
}

#[test]
fn handouts_take_a_title_and_digits() {
    let lines = lines("odds d3 --digits 4 --title 'A <fair> die'");
    assert_eq!(lines[..3], ["A <fair> die", "value percent fraction", "1 33.3333% 1/3"]);
    assert!(lines[6].starts_with("mean 2.0000 sd 0.8165"), "{}", lines[6]);
    assert_shows("odds d8 d400 --digits 0 --all", &["1 13% <1%"]);
    assert_shows("stats d1 -n 2 --seed 7 --title Class", &["Class", "2 rolls of d1 (seed 7)"]);
    assert!(chart("odds d3 --title 'A <fair> die'").contains("A &lt;fair&gt; die"));
}

#[test]
fn a_flag_gets_a_note_just_when_it_cannot_apply() {
    for (command, flag, applies) in [
        ("odds 'd6 > 2'", "--at-least", false),
        ("odds 'd6 > 2' --format csv", "--at-least", true),
        ("odds 2d6 --summary", "--at-most", false),
        ("odds craps --summary", "--at-most", true),
        ("odds 2d6 d12", "--sort count", false),
        ("odds 2d6 --at-least", "--sort count", false),
        ("odds 2d6 --format json", "--sort count", false),
        ("odds 2d6", "--sort count", true),
        ("stats 2d6 d12 -n 9 --seed 1 --format csv", "--sort total", true),
        ("stats 2d6 -n 9 --seed 1 --summary", "--sort total", false),
        ("odds d999 --format csv", "--all", false),
        ("odds 2d6 --format json", "--digits 1", false),
        ("odds 2d6 --format json", "--title x", false),
        ("odds 2d6", "--seed 1", false),
    ] {
        let (without, with) = (ran(command), ran(&format!("{command} {flag}")));
        let note = format!("{} has no effect", flag.split(' ').next().unwrap());
        assert_eq!(
            (with.out != without.out, !with.err.contains(&note)),
            (applies, applies),
            "{command} {flag}"
        );
    }
}

#[test]
fn csv_guards_every_start_of_a_formula() {
    let out = ran(r#"odds 'output "x": d{"＝1", "a;=1+1", "b; @c", "d;e"}' --format csv"#).out;
    let values: Vec<&str> = out.lines().skip(1).filter_map(|line| line.split(',').nth(2)).collect();
    assert_eq!(values, ["a;'=1+1", "b;' @c", "d;e", "'＝1"]);
}

#[test]
fn a_spike_among_many_values_keeps_its_height() {
    let tallest = |command: &str| {
        let svg = chart(command);
        let bars = svg.lines().filter(|line| line.contains("#0072B2"));
        let height =
            |bar: &str| bar.split("height=\"").nth(1)?.split('"').next()?.parse::<u32>().ok();
        bars.filter_map(height).max().unwrap()
    };
    assert_eq!(tallest("odds 'if d2 == 1 { 0 } else { d2000 }'"), tallest("odds d2"));
}

#[test]
fn the_orders_of_several_programs_texts_are_merged() {
    let both = format!(r#"odds 'd{{"miss", "hit"}}' '{HITS}' --at-least"#);
    assert_shows(&both, &["miss 100.00% 100.00%", "graze 75.00%", "hit 50.00% 50.00%"]);
    let unrelated = r#"odds 'output "a": d{"x", "y"}; output "b": d{"p", "q"}' --at-least"#;
    assert_shows(unrelated, &["x 100.00%", "y 50.00%", "p 100.00%", "q 50.00%"]);
}

#[test]
fn the_ranges_of_two_runs_line_up() {
    for count in ["200", "20k"] {
        let lines = lines(&format!("stats d1000 -n {count} --seed 1"));
        assert!(lines.iter().any(|line| line.starts_with("521..540 ")), "{count}");
    }
}

#[test]
fn the_advice_for_a_large_game_says_which_passes_it_is_about() {
    let game = "'pool left = pool(1..10); var score = 0
        while size(left) > 0 {
            pool hand = 5d6
            repeat 2 { choose kept in subsets(hand); hand = pool(kept, (5 - size(kept))d6) }
            choose box in left
            score += hand + box
            left = without(left, pool(box))
        }
        maximize score'";
    for (at, scope) in [("", "in the first pass"), ("--at left=4,7", "a choice while left = 4,7")] {
        let text = lines(&format!("strategy {game} {at}")).join(" ");
        assert!(text.contains("Players see every roll"), "{text}");
        let sentences = text.matches("Whenever there is a choice").count();
        assert_eq!((sentences, text.matches(scope).count()), (2, 2), "{text}");
    }
    let text = lines(&format!("strategy {game} --at left=4,7")).join(" ");
    assert!(text.contains("only what can follow from these values is solved"), "{text}");
    let refusal = ran(&format!("strategy {game} --at hand=7")).err;
    assert!(refusal.contains("in the first pass") && refusal.contains("`left`"), "{refusal}");
}

#[test]
fn a_counted_question_has_the_rows_yes_and_no() {
    assert_shows("stats 'd6 > 0' -n 10", &["yes 10 100%"]);
    assert_shows("stats 'd6 > 6' -n 10", &["no 10 100%"]);
}

#[test]
fn a_long_text_is_not_repeated_on_every_row_of_a_csv_file() {
    let die = format!("dw{{{}}}", ["1"; 500].join(", "));
    for command in [
        format!("odds 'output {die}; output {die} + 1'"),
        format!("odds x --set 'x={die}, {die} + 1'"),
    ] {
        let csv = ran(&format!("{command} --format csv")).out;
        assert!(csv.lines().all(|row| row.len() < 200), "{command}");
        let mut names: Vec<_> = csv.lines().skip(1).map(|row| row.split('"').nth(1)).collect();
        names.dedup();
        assert_eq!(names.len(), 2, "{names:?}");
    }
}
