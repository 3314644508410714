//! What lists and records cost, against the same questions asked without them, on one thread.

use std::time::Instant;

use astragal::{Limits, Program, Simulator, Solver, Template, games};

const WITH_A_LIST: &str = "
    def party = [(hp: 12, need: 9, die: 8), (hp: 9, need: 11, die: 6), (hp: 7, need: 8, die: 4)]
    var hp = [for member in party: member.hp]
    var boss = 40
    while boss > 0 and count(hp > 0) > 0 {
        for i in 1..size(party) {
            if hp[i] > 0 and d20 >= party[i].need { boss -= d(party[i].die) }
        }
        let target = d3
        if boss > 0 { hp[target] = max(0, hp[target] - d6) }
    }
    boss <= 0";
const WITH_VARIABLES: &str = "
    var a = 12; var b = 9; var c = 7
    var boss = 40
    while boss > 0 and (a > 0 or b > 0 or c > 0) {
        if a > 0 and d20 >= 9 { boss -= d8 }
        if b > 0 and d20 >= 11 { boss -= d6 }
        if c > 0 and d20 >= 8 { boss -= d4 }
        let target = d3
        if boss > 0 {
            match target { 1 => a = max(0, a - d6), 2 => b = max(0, b - d6), _ => c = max(0, c - d6) }
        }
    }
    boss <= 0";
const FLUSH: &str = "
    let hand = draw(7, pool(for s in 1..4, r in 2..14: (suit: s, rank: r)))
    largest_set(hand.suit) >= 5";
const PLAYS: u64 = 5_000_000;

/// The seconds at the best of five runs, and the mean that was found.
fn measure(mut run: impl FnMut() -> Option<f64>) -> (f64, f64) {
    let timed = |_| {
        let start = Instant::now();
        let mean = run().expect("it has a mean");
        (start.elapsed().as_secs_f64(), mean)
    };
    (0..5).map(timed).min_by(|a, b| a.0.total_cmp(&b.0)).expect("it ran")
}

fn solve(text: &str, settings: &[(&str, &str)]) -> (f64, f64) {
    measure(|| {
        let program = Template::parse(text).and_then(|it| it.with(settings)).ok()?;
        Solver::new().limits(Limits::new().threads(1)).solve(&program).ok()?[0].mean()
    })
}

fn simulate(text: &str) -> (f64, f64) {
    measure(|| Simulator::new(1).threads(1).run(&Program::parse(text).ok()?, PLAYS).ok()?[0].mean())
}

fn compare(name: &str, (ours, mean): (f64, f64), (peer, peer_mean): (f64, f64)) {
    let ratio = ours / peer;
    println!(
        "{name:36} {ours:7.4} s {peer:7.4} s {ratio:5.2}x   means {mean:.4} and {peer_mean:.4}"
    );
}

fn main() {
    compare(
        "party, solved: list and variables",
        solve(WITH_A_LIST, &[]),
        solve(WITH_VARIABLES, &[]),
    );
    compare("party, played: list and variables", simulate(WITH_A_LIST), simulate(WITH_VARIABLES));
    let risk = games::find("risk").expect("it is bundled").source();
    let armies = [("attackers", "300"), ("defenders", "300")];
    compare("a flush in seven, and Risk at 300", solve(FLUSH, &[]), solve(risk, &armies));
}
