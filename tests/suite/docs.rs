//! Runs the examples of the README and the manual.
//!
//! A `dice` block is a program; if its first line is `# NAME`, it is also saved under that name, as
//! a `csv` block is. A `console` block has commands after `$ `, each with its output, in which a
//! line of `...` stands for any lines.

use std::path::Path;

use crate::cli::run_in;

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
            .and_then(|line| line.strip_prefix("# "))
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

#[test]
fn the_examples_in_the_manual_are_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|e| e == "md"));
    let faults: Vec<String> =
        pages.chain([root.join("README.md")]).flat_map(|page| check_page(&page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
