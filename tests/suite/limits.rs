//! Each limit holds, and what is within it works, on a thread with the usual small stack.

use std::ops::ControlFlow;

use astragal::{
    Change, Error, ErrorKind, Limits, Program, Progress, Roller, Simulator, Solver, Value,
};
use rand::SeedableRng;
use rand::rngs::StdRng;

/// The value that all three engines give for a program that is certain.
fn certain(text: &str) -> i64 {
    let program = Program::parse(text).unwrap_or_else(|error| panic!("{error}"));
    let rolled = Roller::new(&program, 1).roll().unwrap().values()[0].clone();
    assert_eq!(program.simulate(100, 1).unwrap()[0].count(rolled.clone()), 100);
    assert!(program.odds().unwrap()[0].probability(rolled.clone()).is_one());
    rolled.as_number().unwrap()
}

#[track_caller]
fn assert_refused(text: &str, naming: &str) {
    let error = Program::parse(text).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains(naming), "{error}");
    assert!(error.to_string().len() < 1000);
}

#[test]
fn nesting() {
    for (open, close, value) in [
        ("(", ")", 1),
        ("d1 + d1 * (", ")", 129),
        ("if d1 { ", " } else { 0 }", 1),
        ("highest(1, ", ")", 1),
        ("d1 of ", "", 1),
        ("(", ")d1", 1),
        ("- ", "", 1),
    ] {
        let nested = |depth| format!("{}d1{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(certain(&nested(128)), value, "{open}");
        assert_refused(&nested(129), "128");
        assert_refused(&nested(20_000), "128");
    }
    assert_eq!(
        certain(&format!("var x = 0; {}x += d1{}; x", "repeat 1 { ".repeat(128), " }".repeat(128))),
        1
    );
}

#[test]
fn long_is_not_deep() {
    assert_eq!(certain(&vec!["d1"; 100_000].join(" + ")), 100_000);
    assert_eq!(certain(&vec!["d1"; 20_000].join(" and ")), 1);
    assert_eq!(certain(&format!("{}{{ 7 }}", "if d1 == 2 { 0 } else ".repeat(5_000))), 7);
    assert_eq!(certain(&format!("var x = 0\n{}x", "x += d1\n".repeat(20_000))), 20_000);
    let lets: String = (1..3_000).map(|i| format!("let v{i} = v{} + d1\n", i - 1)).collect();
    assert_eq!(certain(&format!("let v0 = 0\n{lets}v2999")), 2_999);
}

#[test]
fn defs_cannot_get_around_the_limits() {
    let defs = |count: usize, body: &str| {
        let defs: String = (1..=count)
            .map(|i| format!("def f{i}(x) = {}\n", body.replace('F', &format!("f{}(x)", i - 1))))
            .collect();
        format!("def f0(x) = x + d1\n{defs}f{count}(0)")
    };
    assert_eq!(certain(&defs(10, "F + F")), 1024);
    assert_eq!(certain(&defs(100, "F + 1")), 101);
    assert_refused(&defs(60, "F + F"), "10,000,000");
    assert_refused(&defs(5_000, "F + 1"), "128");
}

#[test]
fn text_faces_and_weights() {
    assert_refused(&" ".repeat((16 << 20) + 1), "16 MiB");
    assert!(Program::parse("d{1..10000000}").is_ok());
    assert_refused("d{0..10000000}", "10,000,000");
    assert!(Program::parse(&format!("dw{{1e400, 1e-400, {}}}", "9".repeat(400))).is_ok());
    assert_refused("dw{1e401}", "400");
    assert_refused(&format!("dw{{{}}}", "9".repeat(401)), "400");
}

#[test]
fn steps_are_counted_exactly_in_both_engines() {
    // With a limit of 1,000 steps: each pass is one step, and its die another.
    for (passes, is_allowed) in [(500, true), (501, false)] {
        let text = format!(
            "var n = 0; while n < {passes} {{ if n % 2 == 0 {{ n += d1 }} else {{ n += d1 }} }}; n"
        );
        let program = Program::parse(&text).unwrap();
        assert_eq!(
            Roller::new(&program, 1).limits(Limits::new().budget(1e-4)).roll().is_ok(),
            is_allowed
        );
        assert_eq!(
            Simulator::new(1).limits(Limits::new().budget(1e-4)).run(&program, 5000).is_ok(),
            is_allowed
        );
    }
}

#[test]
fn pools_that_double_run_into_a_limit() {
    let lets: String = (1..70).map(|i| format!("let p{i} = pool(p{0}, p{0})\n", i - 1)).collect();
    let program = Program::parse(&format!("let p0 = 2d6\n{lets}size(p69)")).unwrap();
    assert_eq!(
        Roller::new(&program, 1).limits(Limits::new().budget(0.01)).roll().unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert_eq!(
        Simulator::new(1).limits(Limits::new().budget(0.01)).run(&program, 10).unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert!(Solver::new().budget(0.01).solve(&program).is_err());
}

#[test]
fn what_is_plainly_too_large_is_refused_before_any_work() {
    for text in [
        "1000000d1000000",
        "999999999999d6",
        "d1000000000000",
        "100000000d20kh50000000",
        "d100000 * d100000",
    ] {
        let stop_if_slow = |progress| match progress {
            Progress::Budget(..0.02) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        let error = Solver::new()
            .limits(Limits::new().on_progress(stop_if_slow))
            .solve(&text.parse().unwrap())
            .unwrap_err();
        assert_eq!(crate::advised(&error)[0], Change::Simulate, "{text}");
    }
}

/// A budget that just refuses a program on its own, and the least that accepts it.
fn budgets_at_the_edge(program: &Program) -> [f64; 2] {
    let (mut refused, mut accepted) = (0.0, 0.01);
    // Fine enough to tell a single unit of work.
    while accepted - refused > 1e-11 {
        let budget = (refused + accepted) / 2.0;
        if Solver::new().budget(budget).solve(program).is_ok() {
            accepted = budget;
        } else {
            refused = budget;
        }
    }
    [refused, accepted]
}

#[test]
fn a_verdict_does_not_depend_on_what_was_solved_before() {
    let game = "def game = { var x = 0; while x < 30 { x += 6d6kh2 }; x }";
    let programs = [
        "30d12kh15".to_owned(),
        "31d12kh15".to_owned(),
        "max(30d12kh15, 31d12kh15)".to_owned(),
        "30d12kh15 + 31d12kh15 > 300".to_owned(),
        "if 30d12kh15 > 140 { 30d12kh15 } else { 2 of 31d12kh15 }".to_owned(),
        "output 30d12kh15 * d6; output 30d12kh15 * d6 > 500".to_owned(),
        "let n = d4; (n)d12kh2 * n + 30d12kh15".to_owned(),
        "var n = d4; (n)d12kh2 * n + 30d12kh15".to_owned(),
        "40d6 + 30d8".to_owned(),
        "(40d6 + 30d8) * d20".to_owned(),
        format!("{game}; game"),
        format!("{game}; game + 30d12kh15"),
    ]
    .map(|text| Program::parse(&text).unwrap());
    let verdict = |solver: &Solver, program| {
        solver.solve(program).map(|odds| format!("{odds:?}")).map_err(|error| error.to_string())
    };
    for program in &programs {
        for (budget, fits) in budgets_at_the_edge(program).into_iter().zip([false, true]) {
            let solver = Solver::new().budget(budget);
            let alone = verdict(&solver, program);
            assert_eq!(alone.is_ok(), fits, "{program:?}");

            let solver = Solver::new().budget(budget);
            std::thread::scope(|scope| {
                scope.spawn(|| programs.iter().rev().for_each(|other| drop(solver.solve(other))));
                programs.iter().for_each(|other| drop(solver.solve(other)));
            });
            assert_eq!(verdict(&solver, program), alone, "{program:?}");
        }
    }
}

#[test]
fn shared_work_is_charged_but_not_done_again() {
    // Progress is reported all through real work, and only once for a result that is taken.
    let (sender, reports) = std::sync::mpsc::channel();
    let solver = Solver::new().limits(Limits::new().on_progress(move |progress| {
        let Progress::Budget(spent) = progress else { panic!("{progress:?}") };
        sender.send((spent * 1e9) as u64).unwrap();
        ControlFlow::Continue(())
    }));
    let [first, second] = ["300d20kh150 > 2300", "300d20kh150 > 2301"].map(|text| {
        solver.solve(&text.parse().unwrap()).unwrap();
        let shares: Vec<u64> = reports.try_iter().collect();
        (shares.len(), shares[shares.len() - 1])
    });
    assert!(first.0 > 3 * second.0, "{first:?} {second:?}");
    assert!(second.1 > first.1 * 9 / 10, "{first:?} {second:?}");
}

/// What `roll`, `stats` and `odds` give for a program that is certain.
fn in_each_engine(text: &str, budget: f64) -> [Result<Value, Error>; 3] {
    let program = Program::parse(text).unwrap_or_else(|error| panic!("{error}"));
    let rolled = Roller::new(&program, 1).limits(Limits::new().budget(budget)).roll();
    let tallies = Simulator::new(1).limits(Limits::new().budget(budget)).run(&program, 3);
    let odds = Solver::new().budget(budget).solve(&program);
    [
        rolled.map(|play| play.values()[0].clone()),
        tallies.map(|tallies| tallies[0].by_count()[0].0.clone()),
        odds.map(|odds| odds[0].outcomes().next().unwrap().0),
    ]
}

#[test]
fn a_huge_pool_gets_the_right_answer_or_a_clear_error() {
    // Past the memory of most machines, past 32 bits, and close to 63 bits.
    for n in [1_000_000_000, 1 << 32, 9_000_000_000_000_000_000i128] {
        for (form, answer) in [
            ("(N)d1", n),
            ("(N)d1kh3", 3),
            ("(N)d1dl1", n - 1),
            ("N of 1", n),
            ("size((N)d6)", n),
            ("count((N)d6 <= 6)", n),
            ("size((N)d1!o)", 2 * n),
            ("size((N)d6!kh3)", 3),
            ("size((N)d6!!kl3)", 3),
            ("size((N)d2kh3)", 3),
            ("(N - d2)d1kh2", 2),
            ("longest_run((N)d1)", 1),
            ("beats((N)d1, 2d6)", 0),
            ("size(without((N)d1, 2d1))", n - 2),
            ("largest_set(pool((N)d1, (N)d1, (N)d1))", 3 * n),
            ("let p = (N)d1; p + 0 * largest_set(p)", n),
            ("let p = (N)d1; let t = d2; count(p >= t - 1) + count(p > t + d2)", n),
            ("let p = (N)d1; var x = 0; repeat 3 { x = count(p >= x % 2) }; x", n),
            (
                "let p = (N)d1; let q = pool(p, p, p); highest(1, q) + lowest(2, q) + highest(3, q)",
                6,
            ),
        ] {
            let text = form.replace('N', &n.to_string());
            for result in in_each_engine(&text, 1.0) {
                match result {
                    Ok(value) => assert_eq!(value.to_string(), answer.to_string(), "{text}"),
                    Err(error) => {
                        let is_too_large =
                            matches!(error.kind(), ErrorKind::Limit | ErrorKind::Arithmetic);
                        assert!(is_too_large && !error.help().is_empty(), "{error}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_budget_beyond_the_machine_gets_an_error() {
    let text = "let p = 1000000000000000000d1; var x = 0; repeat 3 { x = count(p >= x % 2) }; x";
    for result in in_each_engine(text, 1e12) {
        assert!(result.unwrap_err().message().contains("not enough memory"));
    }
}

#[test]
fn reading_a_large_pool_again_and_again_runs_into_a_limit() {
    let reading = |times: u32| {
        format!("let p = 5000d1; var x = 0; repeat {times} {{ x += count(p > x - x) }}; x")
    };
    for result in in_each_engine(&reading(10), 0.001) {
        assert_eq!(result.unwrap(), 50_000.into());
    }
    for result in in_each_engine(&reading(4000), 0.001) {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn a_roll_within_a_limit_is_the_same_roll_or_an_error() {
    let within = |text: &str, steps| {
        Program::parse(text).unwrap().roll_within(&mut StdRng::seed_from_u64(7), steps)
    };
    let unbounded = Program::parse("10d6!kh3").unwrap().roll(&mut StdRng::seed_from_u64(7));
    assert_eq!(within("10d6!kh3", 1000).unwrap(), unbounded.unwrap());
    assert_eq!(within("1000d1", 1000).unwrap().number().unwrap(), 1000);
    let long_sum = vec!["x"; 5000].join(" + ");
    for text in [
        "1001d1",
        "1000000000 of 1",
        "d1000000000!>=2",
        "var x = 0; while x < 1 { x = 0 }; x",
        "let p = 500d1; 400 of largest_set(p)",
        &format!("let x = d1; 900 of ({long_sum})"),
    ] {
        let error = within(text, 1000).unwrap_err();
        assert_eq!(error.message(), "this roll costs more than the limit of 1000 steps", "{text}");
        assert_eq!(crate::advised(&error), []);
    }
    assert_eq!(within("1 // (d1 - 1)", 1000).unwrap_err().kind(), ErrorKind::Arithmetic);
}
