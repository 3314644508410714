//! Every command in every format, and every kind of chart, against stored snapshots.
//!
//! These catch a change that was not meant. The figures themselves are tested elsewhere.

use std::fmt::Write;

use crate::cli::run_in;

const FORMATS: [&str; 4] = ["table", "json", "csv", "markdown"];
const ONE_DIE: &str = "1 2 3 4 5 6 6 2 5 6 6 3 1 6 4 6\n";
const TWO_DICE: &str = "red,blue\n1,6\n2,6\n3,6\n4,6\n5,6\n6,1\n2,6\n4,6\n3,6\n5,6\n";

/// A folder with the logs that the commands read.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("one.txt"), ONE_DIE).unwrap();
    std::fs::write(folder.path().join("two.csv"), TWO_DICE).unwrap();
    folder
}

/// The command as it is typed, and all that it prints.
fn transcript(folder: &tempfile::TempDir, command: &str, input: &str) -> String {
    let words = shlex::split(command).unwrap();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let ran = run_in(folder.path(), &words, input);
    let mut text = format!("$ astragal {command}\n{}", ran.out);
    for line in ran.err.lines() {
        writeln!(text, "! {line}").unwrap();
    }
    if ran.status != Some(0) {
        writeln!(text, "exit {:?}", ran.status).unwrap();
    }
    text + "\n"
}

/// One snapshot for each format.
fn in_every_format(name: &str, commands: &[&str]) {
    let folder = folder();
    for format in FORMATS {
        let run = |command| transcript(&folder, &format!("{command} --format {format}"), "");
        let text: String = commands.iter().map(run).collect();
        insta::assert_snapshot!(format!("{name}_{format}"), text);
    }
}

/// One snapshot of commands whose other formats are long, and hold nothing new.
fn as_tables(name: &str, commands: &[&str]) {
    let folder = folder();
    let text: String = commands.iter().map(|command| transcript(&folder, command, "")).collect();
    insta::assert_snapshot!(name, text);
}

#[test]
fn odds() {
    in_every_format(
        "odds",
        &[
            "odds 2d3",
            "odds 2d3 --at-least",
            "odds 2d3 --summary",
            "odds 'd20 + 5 >= 15'",
            "odds 'd{\"miss\", \"hit\", \"hit\", \"crit\"}'",
            "odds 'd{\"miss\", \"hit\", \"hit\", \"crit\"}' --at-least",
            "odds 'd2!' --tail 0.01",
            "odds 'var x = d2; while x == 1 {}; x'",
            "odds 2d2 d4 --at-most",
            "odds '(n)d2' --set n=1..2",
            "odds 'd4 >= n' --set n=2..3",
            "odds 'd4 + a >= b' --set a=0..1 --set b=3..4",
            "odds '(a)d(b)' --set a=1..2 --set b=2..3 --summary",
            "odds 'let r = d4; output \"hit\": r > 2; output \"damage\": r // 2'",
        ],
    );
}

#[test]
fn long_odds() {
    as_tables(
        "long_odds",
        &[
            "odds d1000",
            "odds 20d6 --at-least",
            "odds delta --summary",
            "odds craps --summary",
            "odds craps --tail 0.01",
            "odds 'd6! > n' --set n=200..201",
            "odds '(n)d4t4' --set n=1..12",
        ],
    );
}

#[test]
fn stats() {
    in_every_format(
        "stats",
        &[
            "stats -n 10 --seed 42",
            "stats 2d4 -n 5 --expected --sort total --seed 1",
            "stats d4 -n 1000 --at-least --seed 1",
            "stats 'd{\"miss\", \"hit\", \"crit\"}' -n 30 --seed 1",
            "stats 'd6 > 4' -n 30 --expected --seed 1",
            "stats 2d2 d4 -n 100 --expected --seed 1",
            "stats 2d4 -n 100 --summary --expected --seed 1",
            "stats d3 -n 10 -n 1000 --seed 1",
            "stats 'd4 + a >= b' --set a=0..1 --set b=3..4 -n 100 --seed 1",
        ],
    );
}

#[test]
fn roll() {
    in_every_format(
        "roll",
        &[
            "roll 4d6ro1!kh3 --seed 11",
            "roll 5d10t8f1 -n 2 --seed 1",
            "roll 'd2!!' -n 2 --seed 3",
            "roll '(n)d6' --set n=1..2 --seed 1",
            "roll craps --seed 2",
        ],
    );
}

#[test]
fn check() {
    in_every_format(
        "check",
        &["check one.txt", "check two.csv --die d6", "check two.csv --pooled --all"],
    );
}

#[test]
fn games() {
    in_every_format("games", &["games", "games pig"]);
}

#[test]
fn strategies() {
    in_every_format(
        "strategy",
        &[
            "strategy threes --set dice=2",
            "strategy threes --set dice=1..3",
            "strategy shut-the-box --at up=1..9 --at total=4",
            "roll threes --set dice=3 --seed 1",
        ],
    );
    as_tables(
        "strategy_rules",
        &[
            "strategy pig-for-two --set goal=15",
            "strategy pig-for-two --set goal=15 --at turn=99",
            "strategy threes --at points=1",
            "strategy threes --at throw=x",
            "strategy 'let p = 4d6; choose x in {0, 1}; maximize x * (count(p >= 5) - 1)'",
        ],
    );
}

#[test]
fn rules_of_thumb() {
    let own = r#"strategy threes --set dice=2 --rule 'keep=lowest(1, throw)'"#;
    in_every_format("thumb", &["strategy threes --set dice=2 --simple 2", own]);
}

#[test]
fn one_position_after_another() {
    let typed = "throw=36\n\nleft = 2, throw = 1, 2\nthrow=77\nhello\nquit\nthrow=1\n";
    insta::assert_snapshot!(transcript(&folder(), "strategy threes --set dice=2 --ask", typed));
}

#[test]
fn a_game_at_the_prompt() {
    let answers = "1\n\nfly\n9\nHOLD\nmaybe\ny\n2\n";
    insta::assert_snapshot!(transcript(
        &folder(),
        "play pig-for-two --set goal=10 --seed 2",
        answers
    ));
}

#[test]
fn prompts() {
    let folder = folder();
    let calculator = transcript(&folder, "stats --seed 42", "10\nten\n3\n0\n");
    let lines = "def a = d6\na + 1\n!roll d1\nb + 1\ndef f(x) {\n x * a\n}\nf(2)\npig\n";
    insta::assert_snapshot!(calculator + &transcript(&folder, "roll --seed 1", lines));
}

#[test]
fn refusals() {
    as_tables(
        "refusals",
        &[
            "odds 1000000d1000000",
            "odds 'd20 + bonus'",
            "odds 'd20 + bonus' --set bonus=d0",
            "odds '(n)d6' --set n=-1..1",
            "odds d6 --set n",
            "roll 'var x = 0; while x == 0 {}; x' --budget 0.001",
            "check two.csv --die d4",
        ],
    );
}

#[test]
fn charts() {
    let folder = folder();
    for (name, command) in [
        ("bars", "odds 2d3"),
        ("lines", "odds 2d2 d4 --at-least"),
        ("texts", "odds 'd{\"miss\", \"hit\", \"hit\", \"crit\"}'"),
        ("questions", "odds 'd6 > 2' 'd6 > 5'"),
        ("swept_question", "odds 'd4 + a >= b' --set a=0..1 --set b=3..5"),
        ("means", "odds 'output (n)d6; output d8 + n' --set n=1..3 --summary"),
        ("expected", "stats d4 -n 20 --expected --seed 1"),
        ("runs", "stats d4 -n 10 -n 1000 --seed 1"),
        ("check", "check one.txt"),
        ("dice", "check two.csv"),
    ] {
        transcript(&folder, &format!("{command} --plot {name}.svg"), "");
        let svg = std::fs::read_to_string(folder.path().join(format!("{name}.svg"))).unwrap();
        insta::assert_snapshot!(format!("chart_{name}"), svg);
    }
}
