//! Runs the examples of the README and the manual.
//!
//! A `dice` block is a program; if its first line is a comment with a name, it is also saved under that name, as
//! a `csv` or an `anydice` block is. A `console` block has commands after `$ `, each with its output, in which a
//! line of `...` stands for any lines.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::cli::{json_in, run_in};

fn matches(pattern: &[&str], lines: &[&str]) -> bool {
    match (pattern.split_first(), lines.split_first()) {
        (Some((&"...", rest)), _) => {
            (0..=lines.len()).any(|skipped| matches(rest, &lines[skipped..]))
        }
        (Some((wanted, rest)), Some((line, others))) => {
            wanted.trim_end() == line.trim_end() && matches(rest, others)
        }
        (wanted, line) => wanted.is_none() && line.is_none(),
    }
}

fn check_page(path: &Path) -> Vec<String> {
    let (text, folder) = (
        std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"),
        tempfile::tempdir().unwrap(),
    );
    let mut faults = Vec::new();
    for (language, body) in
        text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        let name = body
            .lines()
            .next()
            .map(|line| line.trim_matches(['#', '\\', ' ']))
            .filter(|name| name.ends_with(&format!(".{language}")));
        name.inspect(|name| std::fs::write(folder.path().join(name), body).unwrap());
        if language == "dice" {
            let ran = run_in(folder.path(), &["odds", "-", "--summary"], body);
            faults.extend((ran.status != Some(0)).then(|| format!("{body}\n{}", ran.err)));
        }
        for example in
            format!("\n{body}").split("\n$ astragal").skip(1).filter(|_| language == "console")
        {
            let (command, wanted) = example.split_once('\n').unwrap_or((example, ""));
            let args = shlex::split(command).unwrap();
            let ran =
                run_in(folder.path(), &args.iter().map(String::as_str).collect::<Vec<_>>(), "");
            let output = ran.out + &ran.err;
            let is_right = matches(
                &wanted.trim_end().lines().collect::<Vec<_>>(),
                &output.trim_end().lines().collect::<Vec<_>>(),
            );
            let is_hidden_failure = ran.status != Some(0) && !wanted.contains("error");
            faults.extend(
                (!is_right || is_hidden_failure)
                    .then(|| format!("{}: astragal{command}\n{output}", path.display())),
            );
        }
    }
    faults
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|e| e == "md"));
    docs.chain([root.join("README.md"), root.join("CHANGELOG.md")]).collect()
}

#[test]
fn the_examples_in_the_manual_are_true() {
    let faults: Vec<String> = pages().iter().flat_map(|page| check_page(page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_links_in_the_manual_lead_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !place.is_empty() {
                let lines = std::fs::read_to_string(target).unwrap();
                let is_there = lines.lines().any(|it| it.starts_with('#') && anchor(it) == place);
                assert!(is_there, "{}: {link}", page.display());
            }
        }
    }
}

/// For each result of `odds`: its mean if it has one, and then its chances in order of size.
fn shapes(folder: &Path, args: &[&str]) -> Vec<(Option<f64>, Vec<f64>)> {
    let shape = |result: &Value| {
        let outcomes = result["outcomes"].as_array().unwrap().iter();
        let mut chances: Vec<f64> =
            outcomes.map(|it| it["probability"].as_f64().unwrap()).collect();
        chances.sort_by(f64::total_cmp);
        (result["mean"].as_f64(), chances)
    };
    json_in(folder, args)["results"].as_array().unwrap().iter().map(shape).collect()
}

/// Each must agree with a result of the commands in its section.
#[test]
fn the_anydice_equivalents_in_the_cookbook_are_true() {
    let (folder, mut checked) = (tempfile::tempdir().unwrap(), 0);
    let cookbook = include_str!("../../docs/cookbook.md").replace("\r\n", "\n");
    for section in cookbook.split("\n## ").skip(1).filter(|section| section.contains("AnyDice")) {
        let mut ours = Vec::new();
        if let Some((_, block)) = section.split_once("```dice\n# ") {
            let (name, program) = block.split("```").next().unwrap().split_once('\n').unwrap();
            std::fs::write(folder.path().join(name), program).unwrap();
        }
        for command in section.lines().filter_map(|line| line.strip_prefix("$ astragal ")) {
            let args = shlex::split(command).unwrap();
            let args: Vec<_> =
                args.iter().map(String::as_str).filter(|&it| it != "--summary").collect();
            ours.extend(shapes(folder.path(), &args));
        }
        let program = section.split_once("AnyDice").unwrap().1.split('`').nth(1).unwrap();
        let (mean, chances) = &shapes(folder.path(), &["odds", "--dialect", "anydice", program])[0];
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-9;
        let agrees = |(our_mean, our_chances): &(Option<f64>, Vec<f64>)| {
            our_chances.len() == chances.len()
                && our_chances.iter().zip(chances).chain(our_mean.iter().zip(mean)).all(is_near)
        };
        assert!(ours.iter().any(agrees), "{program}");
        checked += 1;
    }
    assert!(checked >= 10);
}
