//! The binary, as a user runs it.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_astragal"));
    command.args(args).current_dir(folder).env("COLUMNS", "80").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_in(folder: &Path, args: &[&str], input: &str) -> Ran {
    let mut child = command(folder, args).spawn().unwrap();
    // A command that fails early reads nothing.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    Ran {
        status: output.status.code(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn run(args: &[&str], input: &str) -> Ran {
    run_in(tempfile::tempdir().unwrap().path(), args, input)
}

pub fn json_in(folder: &Path, args: &[&str]) -> Value {
    let ran = run_in(folder, &[args, &["--format", "json"]].concat(), "");
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err))
}

pub fn json(args: &[&str]) -> Value {
    json_in(tempfile::tempdir().unwrap().path(), args)
}

#[test]
fn the_calculator_prompts_until_zero() {
    let ran = run(&["stats", "--seed", "1"], "10\nabc\n\n1,000\n0\n5\n");
    assert_eq!(
        (ran.status, ran.out.matches("(zero to exit)").count(), ran.err.lines().count()),
        (Some(0), 5, 2)
    );
    assert!(ran.out.starts_with("Welcome to the Dice Roll Stats Calculator!\nHow many times to roll the dice? (zero to exit) "));
    assert!(ran.out.contains("1,000 rolls of 2d6 (seed 2)"));
    assert_eq!(run(&["stats"], "7").status, Some(0));
}

#[test]
fn the_roll_report_has_its_fixed_form() {
    let header = "-----------------------\ndice\npair     roll\ntotal   count   percent\n----   ------  --------\n";
    assert_eq!(
        run(&["stats", "2d1", "-n", "10", "--seed", "42"], "").out,
        format!("10 rolls of 2d1 (seed 42)\n{header}   2       10      100%\n")
    );
    let rare = run(&["stats", "dw{1, 200000}", "-n", "2M", "--seed", "1"], "").out;
    assert!(rare.contains("<0.01%") && rare.contains(">99.99%"), "{rare}");
}

#[test]
fn odds_json_is_format_one() {
    let outcome = |value, probability, fraction| json!({"value": value, "probability": probability, "fraction": fraction});
    let result = json!({"name": "(n)d2", "program": 0, "set": {"n": "2"},
        "outcomes": [outcome(2, 0.25, "1/4"), outcome(3, 0.5, "1/2"), outcome(4, 0.25, "1/4")],
        "unresolved": "0", "never_ends": "0", "mean": 3.0, "mean_fraction": "3",
        "variance": 0.5, "variance_fraction": "1/2", "quartiles": [2, 3, 3]});
    assert_eq!(json(&["odds", "(n)d2", "--set", "n=2"]), json!({"format": 1, "results": [result]}));
    assert_eq!(
        json(&["odds", "-d4", "--at-least"])["results"][0]["outcomes"][1]["at_least_fraction"],
        "3/4"
    );
}

#[test]
fn stats_gives_cumulative_shares() {
    let outcomes = &json(&["stats", "d2", "-n", "100", "--at-least"])["results"][0]["outcomes"];
    assert_eq!(outcomes[0]["at_least"], 1.0);
    assert_eq!(outcomes[1]["at_least"], outcomes[1]["count"].as_f64().unwrap() / 100.0);
}

#[test]
fn results_come_by_program_then_sweep_then_output() {
    let all = json(&["odds", "output n; output n * 10", "7", "--set", "n=1..2", "--summary"]);
    let means: Vec<_> = all["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["mean"].as_f64().unwrap())
        .collect();
    assert_eq!(means, [1.0, 10.0, 2.0, 20.0, 7.0, 7.0]);
}

/// Osborne, "Markov Chains for the RISK Board Game Revisited", 2003.
#[test]
fn one_sweep_gives_the_risk_table() {
    let grid =
        run(&["odds", "risk", "--set", "attackers=1..10", "--set", "defenders=1..10"], "").out;
    let rows: Vec<Vec<&str>> =
        grid.lines().skip(3).map(|line| line.split_whitespace().collect()).collect();
    assert_eq!([rows[0][1], rows[2][2], rows[4][5], rows[9][10]], ["41.7", "65.6", "50.6", "56.8"]);
}

#[test]
fn tables_fit_eighty_columns() {
    for args in [
        &["odds", "(n)d10t8", "--set", "n=1..30"][..],
        &["odds", "1000d6"],
        &["stats", "(n)d6", "--set", "n=1..12", "-n", "100", "--expected"],
    ] {
        let out = run(args, "").out;
        assert!(
            out.lines().count() > 10 && out.lines().all(|line| line.chars().count() <= 80),
            "{out}"
        );
    }
}

#[test]
fn a_series_reads_back_whole() {
    let folder = tempfile::tempdir().unwrap();
    for program in ["2d6", "-d4", "d{\"=1\", \"a,b\", \"\"}", "d{\"a;=1\", \"＝2\"}"] {
        let stats = json_in(
            folder.path(),
            &["stats", program, "-n", "9001", "--series", "s.csv", "--sort", "total"],
        );
        let check = json_in(folder.path(), &["check", "s.csv", "--die", program]);
        let counts = |list: &Value| {
            list.as_array()
                .unwrap()
                .iter()
                .map(|row| [row["value"].clone(), row["count"].clone()])
                .collect::<Vec<_>>()
        };
        assert_eq!(
            counts(&check["dice"][0]["counts"]),
            counts(&stats["results"][0]["outcomes"]),
            "{program}"
        );
    }
}

#[test]
fn a_failed_run_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.csv"), "old").unwrap();
    assert_eq!(
        run_in(
            folder.path(),
            &["stats", "1 // (d100000 - 1)", "-n", "1e9", "--series", "s.csv"],
            ""
        )
        .status,
        Some(2)
    );
    assert_eq!(std::fs::read_to_string(folder.path().join("s.csv")).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn html_has_tables_and_code() {
    let odds = run(&["odds", "d6!", "--format", "html"], "").out;
    assert!(odds.starts_with("<h4>d6!</h4>\n<table>") && odds.contains(">16.67%</td>"), "{odds}");
    assert!(odds.contains("add <code>--tail 1e-24</code>"), "{odds}");
    let game = run(&["games", "delta", "--format", "html"], "").out;
    assert!(game.starts_with("<pre># The Delta") && game.contains("delta &lt;= 0"), "{game}");
}

#[test]
fn users_text_stays_text() {
    let program = "output \"<b>|\u{1b}[2J\": d{\"=1+1\", \"a|b\", \"<i>\u{9b}\"}";
    let folder = tempfile::tempdir().unwrap();
    for command in [&["odds", "--plot", "p.svg"][..], &["stats", "-n", "99"], &["roll", "-n", "30"]]
    {
        for format in ["table", "json", "csv", "markdown", "html"] {
            let out = run_in(
                folder.path(),
                &[command, &[program, "--format", format, "--seed", "1"]].concat(),
                "",
            )
            .out;
            assert!(out.contains("1+1") && !out.contains(['\u{1b}', '\u{9b}']), "{out}");
            assert!(format != "csv" || out.contains(",'=1+1,"), "{out}");
            assert!(format != "markdown" || out.contains("a\\|b") && !out.contains('<'), "{out}");
            let has_our_tags = out.contains("<b>") || out.contains("<i>");
            assert!(format != "html" || out.contains("&lt;i&gt;") && !has_our_tags, "{out}");
        }
    }
    let svg = std::fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(svg.contains("&lt;b&gt;") && !svg.contains("<i>") && !svg.contains('\u{1b}'));
}

#[test]
fn every_kind_of_chart_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    for (args, input, label) in [
        (&["odds", "d5000"][..], "", "chance"),
        (&["odds", "2d6", "d12", "--at-least"], "", "chance of this or more"),
        (&["odds", "d20 >= n", "--set", "n=1..20"], "", "chance of yes"),
        (&["odds", "while 1 {}; 1"], "", "chance"),
        (&["stats", "d2", "-n", "10", "--expected"], "", "\nexact\n"),
        (&["check", "-"], "1 2 3 4 5 6 6", "95% interval"),
    ] {
        assert_eq!(
            run_in(folder.path(), &[args, &["--plot", "p.svg"]].concat(), input).status,
            Some(0),
            "{args:?}"
        );
        let svg = std::fs::read_to_string(folder.path().join("p.svg")).unwrap();
        assert!(svg.contains(label) && svg.len() < 300_000, "{args:?}");
    }
}

#[test]
fn bad_input_exits_with_two_and_says_what_to_try() {
    for (args, says) in [
        (&["odds", "2d6", "+", "3"][..], "'2d6 + 3'"),
        (&["roll", "dleta"], "`delta`"),
        (&["games", "chutes"], "chutes-and-ladders"),
        (&["odds", "missing.dice"], "no file missing.dice"),
        (&["odds", "(n)d6", "--set", "n=-1..1"], "n=-1"),
        (&["odds", "a + b", "--set", "a=1..101", "--set", "b=1..100"], "10,000"),
        (&["stats", "d6", "-n", "1e18", "--series", "nowhere/s.csv"], "folder"),
        (&["check", "-"], "empty"),
    ] {
        let ran = run(args, "");
        assert!(
            ran.status == Some(2) && ran.out.is_empty() && ran.err.contains(says),
            "{args:?}: {}",
            ran.err
        );
    }
}

#[test]
fn the_prompt_keeps_defs() {
    let ran = run(&["roll"], "def a = 2\ndef b = a * d1\nb + 1\nnonsense\ndef a = 5\n-b\n/r b\n");
    let results: Vec<&str> =
        ran.out.lines().filter_map(|line| line.rsplit_once("= ")).map(|(_, value)| value).collect();
    assert_eq!((results, ran.status), (vec!["3", "-5", "5"], Some(0)), "{}", ran.err);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for format in ["table", "json", "csv"] {
        let mut child = command(Path::new("."), &["roll", "d6", "-n", "1e12", "--format", format])
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[test]
fn help_opens_with_examples_and_the_manuals_print() {
    for name in ["roll", "stats", "odds", "check", "games", "completions", "man"] {
        assert_eq!(run(&[name, "--help"], "").out.lines().nth(2), Some("Examples:"), "{name}");
    }
    assert!(run(&["man"], "").out.contains("ASTRAGAL CHECK"));
    assert!(run(&["completions", "bash"], "").out.contains("--skip-invalid"));
}

#[test]
fn play_grades_each_move_and_asks_again_after_a_bad_answer() {
    let game = "choose part in subsets(pool(1, 4, 6)) where size(part) == 2; maximize part";
    let ran = run(&["play", game], "7\n4,1\ny\n[4, 6]\nn\n");
    assert_eq!((ran.status, ran.err.lines().count()), (Some(0), 1), "{}", ran.err);
    assert!(
        ran.out.contains("You chose [1, 4]. A better move was [4, 6]. The mistake cost 5.0000.")
    );
    assert!(ran.out.contains("You chose [4, 6]. That is the best move."));
    assert_eq!(run(&["play", game], "").status, Some(0));
}

#[test]
fn a_file_is_anydice_by_its_extension_and_only_for_odds() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("best.anydice"), "\u{feff}output 1@2d2\r\n").unwrap();
    let results = &json_in(folder.path(), &["odds", "best.anydice", "2d2kh1"])["results"];
    assert_eq!(results[0]["outcomes"], results[1]["outcomes"]);
    for args in [
        &["roll", "best.anydice"][..],
        &["stats", "best.anydice"],
        &["roll", "--dialect", "anydice"],
    ] {
        let ran = run_in(folder.path(), args, "");
        assert!(
            ran.status == Some(2) && ran.out.is_empty() && ran.err.contains("astragal odds"),
            "{}",
            ran.err
        );
    }
}
