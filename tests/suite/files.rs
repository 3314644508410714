//! The files that the binary writes, and the signals that end it.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Child, Command};

use crate::cli::{command, run_in};

const THREE_ONES: &str = "d1\n1\n1\n1\n";

fn series_to(path: &str) -> [&str; 6] {
    ["stats", "d1", "-n", "3", "--series", path]
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// Sends a signal, and returns the exit status.
fn signal(mut child: Child, name: &str) -> Option<i32> {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    child.wait().unwrap().code()
}

#[test]
fn a_series_is_added_to_redirected_output() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.txt");
    for path in ["/dev/stdout", "log.txt"] {
        fs::write(&log, "earlier\n").unwrap();
        let out = File::options().append(true).open(&log).unwrap();
        command(folder.path(), &series_to(path)).stdout(out).status().unwrap();
        let text = read(folder.path(), "log.txt");
        assert!(text.starts_with(&format!("earlier\n{THREE_ONES}3 rolls of d1")), "{text}");
    }
}

#[test]
fn a_dash_puts_the_series_alone_on_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), &series_to("-"), "");
    assert_eq!((&*ran.out, folder.path().read_dir().unwrap().count()), (THREE_ONES, 0));
    assert!(ran.err.starts_with("3 rolls of d1"), "{}", ran.err);
}

#[test]
fn what_is_read_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("game.dice"), "d6").unwrap();
    symlink("game.dice", folder.join("link.svg")).unwrap();
    for args in [
        &["stats", "game.dice", "-n", "3", "--series", "./game.dice"][..],
        &["stats", "-", "-n", "3", "--series", "game.dice"],
        &["stats", "d6", "--series", "game.dice"],
        &["stats", "d6", "-n", "3", "--series", "new/"],
        &["odds", "game.dice", "--plot", "link.svg"],
        &["stats", "d6", "-n", "3", "--series", "a.svg", "--plot", "a.svg"],
    ] {
        let input = File::open(folder.join("game.dice")).unwrap();
        let status = command(folder, args).stdin(input).output().unwrap().status;
        assert_eq!((status.code(), &*read(folder, "game.dice")), (Some(2), "d6"), "{args:?}");
    }
}

#[test]
fn a_read_only_file_and_a_link_stay() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("kept.csv"), "old").unwrap();
    fs::set_permissions(folder.join("kept.csv"), fs::Permissions::from_mode(0o444)).unwrap();
    assert!(run_in(folder, &series_to("kept.csv"), "").err.contains("read-only"));
    assert_eq!(read(folder, "kept.csv"), "old");

    symlink("target.csv", folder.join("link.csv")).unwrap();
    run_in(folder, &series_to("link.csv"), "");
    assert!(folder.join("link.csv").is_symlink());
    assert_eq!(read(folder, "target.csv"), THREE_ONES);
}

#[test]
fn a_signal_leaves_no_draft() {
    for name in ["TERM", "INT", "HUP"] {
        let folder = tempfile::tempdir().unwrap();
        let args = ["stats", "d6", "-n", "1e15", "--series", "s.csv"];
        let child = command(folder.path(), &args).spawn().unwrap();
        let files = || folder.path().read_dir().unwrap().flatten();
        while !files().any(|file| file.metadata().is_ok_and(|draft| draft.len() > 0)) {
            std::thread::yield_now();
        }
        assert_eq!((signal(child, name), files().count()), (Some(1), 0));
    }
}

#[test]
fn ctrl_c_ends_a_write_to_a_full_pipe() {
    for args in [&["stats", "d6", "-n", "1e15", "--series", "-"][..], &["roll", "d6", "-n", "1e15"]]
    {
        let mut child = command(Path::new("."), args).spawn().unwrap();
        let mut pipe = child.stdout.take().unwrap();
        pipe.read_exact(&mut [0; 10]).unwrap();
        assert_eq!(signal(child, "INT"), Some(1), "{args:?}");
    }
}

#[test]
fn the_prompt_stays_out_of_redirected_output() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lines"), "def a = d1\r\n!roll a\r\n").unwrap();
    let input = File::open(folder.path().join("lines")).unwrap();
    let output = command(folder.path(), &["roll"]).env("TERM", "dumb").stdin(input).output();
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), "d1: [1]  = 1\n");
}

#[test]
fn a_file_that_the_shell_opened_is_added_to() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("log"), "earlier\n").unwrap();
    symlink("/dev/fd/3", folder.path().join("link")).unwrap();
    let script = r#""$0" stats d1 -n 3 --series link 3>>log"#;
    let mut shell = Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_astragal")])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(read(folder.path(), "log"), format!("earlier\n{THREE_ONES}"));
}
