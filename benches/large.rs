//! Large questions, each against Risk at 300 a side in the same run.

use std::time::Instant;

use astragal::study::{Runner, Setting, Study};
use astragal::{Detail, Limits, Program, Solver, Template, games};

const DUEL: &str = "var a = 200; var b = 200; var rounds = 0
    while a > 0 and b > 0 {
        if d20 >= 10 { b -= d8 + 3 }
        if b > 0 and d20 >= 12 { a -= 2d6 }
        rounds += 1
    }
    rounds";
const STREAK: &str = "var run = 0; var best = 0
    repeat 1000 { if d2 == 1 { run += 1; best = max(best, run) } else { run = 0 } }
    best";
const COLLECTOR: &str = "pool seen = pool(); var rolls = 0
    while size(seen) < 11 { seen = distinct(pool(seen, 2d6 + 0)); rolls += 1 }
    rolls";

/// Seconds for the summary at the best of two runs.
fn measure(text: &str, settings: &[(&str, &str)]) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        let setting =
            |(name, values): &(&str, &str)| Setting::new(name, values).expect("it is valid");
        let settings: Vec<Setting> = settings.iter().map(setting).collect();
        let template = Template::parse(text).expect("it is valid");
        let study = Study::new(&[template], &settings).expect("it is valid");
        Runner::new()
            .limits(Limits::new().threads(0))
            .detail(Detail::Summary)
            .odds(&study)
            .expect("it fits the budget");
        start.elapsed().as_secs_f64()
    };
    (0..2).map(timed).fold(f64::MAX, f64::min)
}

/// The most memory that the process has held, where the system tells.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))
}

fn main() {
    let risk = games::find("risk").expect("it is bundled").source();
    let unit = measure(risk, &[("attackers", "300"), ("defenders", "300")]);
    println!("{:28} {unit:6.2} s", "Risk, 300 against 300");
    let compare = |name: &str, text: &str, settings: &[(&str, &str)]| {
        let seconds = measure(text, settings);
        println!("{name:28} {seconds:6.2} s {:6.1}x", seconds / unit);
    };
    for text in ["100000d2", "((((d4)d6)d8)d12)d20", "1000d6dh1dl1"] {
        compare(text, text, &[]);
    }
    for (name, text) in [
        ("rounds of a duel", DUEL),
        ("a race to 10,000", "var sum = 0; var n = 0; while sum < 10000 { sum += d6; n += 1 }; n"),
        ("a wait of a million", "var n = 0; repeat { n += 1 } until d1000000 == 1; n"),
        ("the longest streak", STREAK),
        ("every total of 2d6", COLLECTOR),
        ("ties for highest", "let p = 20d10; count(p == highest(1, p))"),
        ("a rolled threshold", "let p = 30d10; let t = d10; count(p >= t) + highest(1, p)"),
        ("unlike exploding dice", "highest(3, pool(2d6!!, 2d8!!, 2d10!!, 2d12!!))"),
        ("a falling count", "var t = 0; while d20 > 1 { t -= 1 }; t"),
        ("a stake that doubles", "var x = 1; while d100 <= 49 { x = x * 2 }; x"),
        ("2,000 lines of t += d6", &format!("var t = 0\n{}t", "t += d6\n".repeat(2000))),
    ] {
        compare(name, text, &[]);
    }
    compare("(n)d6 up to 2,000", "(n)d6", &[("n", "1..2000")]);
    compare("Risk, 100 by 100", risk, &[("attackers", "1..100"), ("defenders", "1..100")]);
    let passing = games::find("left-center-right").expect("it is bundled").source();
    compare("Left Center Right for 4", passing, &[("players", "4")]);
    for text in ["beats(200d20, 200d20)", "1000d1000kh500"] {
        let (program, start) = (Program::parse(text).expect("it is valid"), Instant::now());
        let is_refused = Solver::new().detail(Detail::Summary).solve(&program).is_err();
        let (seconds, verb) =
            (start.elapsed().as_secs_f64(), if is_refused { "refused" } else { "solved" });
        println!("{text:28} {seconds:6.2} s {:6.1}x {verb}", seconds / unit);
    }
    if let Some(peak) = peak_memory() {
        println!("The most memory at any time was {peak}.");
    }
}
