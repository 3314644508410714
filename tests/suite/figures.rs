//! Records and lists in reports, ways, percentiles, targets and margins of error.

use std::fs;

use serde_json::{Value, json};

use crate::cli::{json, json_in, run, run_in};

const HIGH_AND_LOW: &str = "let r = 2d6; (high: nth(1, r), low: nth(2, r))";

fn first(args: &[&str]) -> Value {
    json(args)["results"][0].take()
}

#[track_caller]
fn assert_close(found: &Value, truth: f64) {
    assert!((found.as_f64().unwrap() - truth).abs() < 1e-4, "{found}, not {truth}");
}

#[test]
fn a_record_has_its_fields_and_their_covariance() {
    let result = first(&["odds", HIGH_AND_LOW]);
    assert_eq!(result["outcomes"][1]["value"], json!({"high": 2, "low": 1}));
    assert_eq!(result["fields"][1]["name"], "low");
    assert_close(&result["fields"][1]["mean"], 91.0 / 36.0);
    // The product of the two is that of the dice.
    assert_close(&result["covariance"][0][1], 3.5 * 3.5 - 161.0 * 91.0 / 1296.0);
    let mixed = first(&["odds", r#"(a: d6!, name: d{"x", "y"}, b: d2 + 4000000000000000000)"#]);
    assert_eq!(
        (&mixed["covariance"][0][1], &mixed["fields"][1]["mean"]),
        (&json!(0.0), &json!(null))
    );
    assert_close(&mixed["covariance"][1][1], 0.25);
}

#[test]
fn fields_have_columns_of_their_own() {
    let csv = run(&["odds", r#"output (value: 1, b: "=x"); output 7"#, "--format", "csv"], "").out;
    let ends: Vec<_> =
        csv.lines().map(|line| line.rsplitn(3, ',').take(2).collect::<Vec<_>>()).collect();
    assert_eq!(ends, [["b", "field_value"], ["'=x", "1"], ["", ""]]);
    let program = r#"let r = 1; output "p": [(a: 1, b: 2)]; output "q": [3, 4] given r == 1"#;
    let series = run(&["stats", program, "-n", "1", "--series", "-"], "").out;
    assert_eq!(series, "p[1].a,p[1].b,q[1],q[2]\n1,2,3,4\n");
}

#[test]
fn joint_tables_read_well() {
    let both = r#"let w = d{"wolves": 2, "ogre"}; output "meet": (what: w, many: d2); output "big": d2 given w == "ogre""#;
    let commands: [&[&str]; 5] = [
        &["odds", HIGH_AND_LOW],
        &["odds", "var s = [0, 0, 0]; repeat 2 { s[d3] += 1 }; s", "--ways"],
        &["odds", both],
        &[
            "odds",
            "let r = (n)d2; (high: highest(1, r), total: r + 0)",
            "--set",
            "n=2..3",
            "--sort",
            "total",
        ],
        &["stats", "[d2, d2]", "-n", "100", "--seed", "1", "--expected"],
    ];
    insta::assert_snapshot!(commands.map(|args| run(args, "").out).join("\n"));
}

#[test]
fn a_heat_map_has_a_cell_for_each_outcome() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &["odds", HIGH_AND_LOW, "--plot", "a.svg"], "");
    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert_eq!((svg.matches("\n5.6\n").count(), svg.matches("\n2.8\n").count()), (15, 6));
}

#[test]
fn ways_share_their_least_denominator() {
    let result = first(&["odds", "2d6", "--ways"]);
    let ways: Vec<&str> = result["outcomes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["ways"].as_str().unwrap())
        .collect();
    assert_eq!((ways.concat().as_str(), &result["out_of"]), ("12345654321", &json!("36")));
    assert_eq!(first(&["odds", "d6 // 2 % 2", "--ways"])["out_of"], "2");
    let cut = run(&["odds", "d6!", "--ways"], "");
    assert!(cut.err.contains("--ways has no effect") && !cut.out.contains("ways in"));
}

#[test]
fn a_percentile_is_the_least_value_that_reaches_it() {
    let of = |args: &[&str]| {
        first(&[args, &["--percentiles", "0,10,10.1,99.9,100", "--summary"]].concat())["percentiles"].take()
    };
    assert_eq!(
        of(&["odds", "d1000"]),
        json!({"0": 1, "10": 100, "10.1": 101, "99.9": 999, "100": 1000})
    );
    // More than 22 has the chance 2/1296, and more than 23 has 1/1296.
    assert_eq!(of(&["odds", "d6!"]), json!({"0": 1, "10": 1, "10.1": 1, "99.9": 23, "100": null}));
    assert_eq!(
        of(&["stats", "d2", "-n", "1000"]),
        json!({"0": 1, "10": 1, "10.1": 1, "99.9": 2, "100": 2})
    );
}

#[test]
fn the_closest_cases_come_first() {
    let found = json(&["odds", "d20 + b >= 15", "--set", "b=-20..20", "--closest", "66%"]);
    let bonuses: Vec<&Value> =
        found["results"].as_array().unwrap().iter().map(|it| &it["set"]["b"]).collect();
    assert_eq!(bonuses, ["7", "8", "6", "9", "5", "10", "4", "11", "3", "12"]);
    assert_eq!(first(&["odds", "d4", "d20", "2d6", "--closest", "sd=2.5"])["name"], "2d6");
    assert_eq!(run(&["odds", "d4", "d6", "--closest", "50%"], "").status, Some(2));
}

#[test]
fn intervals_follow_wilson_and_student() {
    // Wilson's upper end for no success in n is z² / (n + z²).
    let never = first(&["stats", "d6 > 6", "-n", "10"]);
    assert_eq!(never["mean_interval"][0], 0.0);
    assert_close(&never["mean_interval"][1], 0.27753);
    assert_close(&never["outcomes"][0]["interval"][0], 1.0 - 0.27753);
    // Tables of Student's t have 2.26216 for nine degrees of freedom.
    let run = first(&["stats", "d20", "-n", "10", "--seed", "1"]);
    let [mean, variance] = ["mean", "variance"].map(|it| run[it].as_f64().unwrap());
    assert_close(&run["mean_interval"][1], mean + 2.26216 * (variance / 9.0).sqrt());
    assert!(first(&["stats", "monopoly", "-n", "10"])["mean_interval"].is_null());
}

#[test]
fn imports_go_by_the_folder_of_their_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("rules")).unwrap();
    for (name, text) in [
        ("rules/main.dice", "import \"a.dice\"\nimport \"../rules/b.dice\"\na + b"),
        ("rules/a.dice", "\u{feff}import \"b.dice\"\r\ndef a = b + 1\r\n"),
        ("rules/b.dice", "def b = d3"),
        ("loop.dice", "import \"rules/../loop.dice\"\n1"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(json_in(folder.path(), &["odds", "rules/main.dice"])["results"][0]["mean"], 5.0);
    let error = |args: &[&str]| run_in(folder.path(), args, "").err;
    assert!(error(&["odds", "loop.dice"]).contains("circle"));
    assert!(error(&["odds", r#"import "rules/b"; b"#]).contains("end its name with `.dice`"));
    assert!(
        error(&["stats", "rules/main.dice", "-n", "1", "--series", "rules/b.dice"])
            .contains("destroy")
    );
    let prompt = run_in(folder.path(), &["roll"], "import \"rules/a.dice\"\na > 1\n");
    assert!(prompt.out.ends_with("= 1\n"), "{}", prompt.err);
}
