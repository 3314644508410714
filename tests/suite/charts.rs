//! What the charts of `odds` show.

use crate::cli::run_in;

fn chart(args: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), &[&["odds", "--plot", "a.svg"], args].concat(), "");
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    std::fs::read_to_string(folder.path().join("a.svg")).unwrap()
}

/// The corners of each line of data, in pixels.
fn lines(svg: &str) -> Vec<Vec<(f64, f64)>> {
    let corner = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap();
        (x.parse().unwrap(), y.parse().unwrap())
    };
    let lists = svg.lines().filter(|line| line.starts_with("<polyline"));
    let lists =
        lists.map(|line| line.split("points=\"").nth(1).unwrap().split('"').next().unwrap());
    let all = lists.map(|list| list.split_whitespace().map(corner).collect::<Vec<_>>());
    all.filter(|corners| corners.len() > 2).collect()
}

#[test]
fn a_cumulative_line_is_level_across_impossible_values() {
    let line = lines(&chart(&["d{0: 9, 5: 11}", "--at-least"])).remove(0);
    assert_eq!(line.len(), 6);
    assert!(line[1..].iter().all(|corner| corner.1 == line[5].1 && corner.1 > line[0].1));
}

#[test]
fn a_line_falls_to_zero_at_impossible_values() {
    for far in [9, 900] {
        let lines = lines(&chart(&[&format!("d{{0, {far}}}"), "d{0, 1}"]));
        // The second line is at zero where it ends.
        let zero = lines[1].last().unwrap().1;
        let inner = &lines[0][1..lines[0].len() - 1];
        assert!(!inner.is_empty() && inner.iter().all(|corner| corner.1 == zero), "{lines:?}");
    }
}

#[test]
fn a_legend_tells_its_series_apart_or_says_that_it_is_partial() {
    let svg = chart(&["w + n", "--set", "w=d4,d6,d8,d10,d12", "--set", "n=1..20"]);
    assert!(svg.contains(" of 100 named"));
    for weapon in ["d4", "d6", "d8", "d10", "d12"] {
        assert!(svg.contains(&format!("w={weapon}")), "{weapon}");
    }
    let long = |last: &str| format!("{} + {last}", ["d4"; 20].join(" + "));
    let svg = chart(&[&long("d6"), &long("d8")]);
    let labels = svg.lines().filter(|line| line.contains('…'));
    assert_eq!(labels.filter(|label| label.ends_with("d6") || label.ends_with("d8")).count(), 2);
}
