//! What each pass makes of a program that it is meant for.

use super::Planner;
use super::steps::{Action, StateLayout, Step};
use crate::base::meter::Meter;
use crate::interpret::player::Player;
use crate::lang::ir::print;
use crate::lang::passes::prune::slice_outputs;

/// The program as it was checked, and the plan for its first output.
fn planned(text: &str) -> String {
    let (program, meter) = (crate::lang::check::compiled(text), Meter::new(1.0, &|_| true));
    let mut planner = Planner::new(&program, &meter, Player::new(&program, 1000, &|| true));
    let slices = slice_outputs(&program, planner.dummy, &meter).unwrap();
    let plan = planner.plan(&slices[0]).unwrap();
    let (checked, value) = (print::stmts(&program.body), print::expr(&plan.value));
    format!("{text}\nchecked: {checked}\nplanned: {}; {value}\n", steps(&plan.steps, &plan.layout))
}

fn steps(list: &[Step], layout: &StateLayout) -> String {
    let labelled = |label: &str, columns: &[usize]| match columns {
        [] => String::new(),
        _ => format!(
            " [{label} {}]",
            print::list(columns.iter().map(|&it| format!("${}", layout.slots()[it])))
        ),
    };
    let step = |step: &Step| {
        let action = match &step.action {
            Action::Set(slot, value) => format!("${slot} = {}", print::expr(value)),
            Action::Throw(joint) => {
                let pools =
                    joint.pools.iter().map(|(slot, it)| format!("${slot} = {}", print::pool(it)));
                let asks = joint.new_asks().iter().map(|ask| {
                    format!(
                        "${} = {}",
                        ask.slot,
                        ask.query.as_ref().map_or("all".into(), print::query)
                    )
                });
                format!("throw {} for {}", print::list(pools), print::list(asks))
            }
            Action::If(arms, otherwise) => print::branches(arms, otherwise, |it| steps(it, layout)),
            Action::Loop(cycle) => {
                let clock: Vec<_> = cycle.clock.iter().map(|it| layout.column(it.slot)).collect();
                format!(
                    "do {{ {} }} while {}{}{} [segments {}]",
                    steps(&cycle.body, layout),
                    print::expr(&cycle.again),
                    labelled("counters", &cycle.counters),
                    labelled("clock", &clock),
                    cycle.segments.len() + 1
                )
            }
            Action::Discard => "discard".into(),
            Action::Reward(value, factor) => format!("reward {factor} * {}", print::expr(value)),
        };
        action + &labelled("forget", &step.forget)
    };
    list.iter().map(step).collect::<Vec<_>>().join("; ")
}

#[test]
fn each_pass_does_its_job() {
    for (pass, text) in [
        ("prune", "let a = d6; let b = d8; output a + a; output b"),
        ("classes", "pool p = 9d10; repeat 2 { p = pool(only(p > 7), d10) }; count(p > 7)"),
        ("fuse", "var t = 0; t += d6; t -= d4; repeat 9 { t += d8 }; t"),
        ("sink", "let a = 10d6 + 0; let b = 10d6 + 0; a + b"),
        ("joint", "let p = 30d20; count(p == 20) - count(p == 1)"),
        ("against", "let p = 20d10; count(p == highest(1, p))"),
        ("stages", "let p = 20d10; count(p == highest(1, p) - 1)"),
        ("floor", "var hp = 9; var n = 0; while hp > 0 { hp -= d6!; n += 1 }; n"),
        ("clock", "var best = 0; repeat 50 { best = max(best, d20) }; best"),
        ("segments", "var a = 9; var b = 9; repeat { a -= d4; b -= d6 } until a < 0 or b < 0; a"),
    ] {
        insta::assert_snapshot!(pass, planned(text));
    }
}
