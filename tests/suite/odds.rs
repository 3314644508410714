//! Exact odds against closed forms and published figures, and fast paths against general ones.

use astragal::{ErrorKind, Limits, Program, Solver};

use crate::odds;

fn mean_and_variance(text: &str) -> [String; 2] {
    let odds = odds(text);
    [odds.exact_mean(), odds.exact_variance()]
        .map(|moment| moment.map_or("unknown".into(), ToString::to_string))
}

#[track_caller]
fn assert_same(fast: &str, general: &str) {
    assert_eq!(
        odds(fast).outcomes().collect::<Vec<_>>(),
        odds(general).outcomes().collect::<Vec<_>>(),
        "{fast}"
    );
}

#[test]
fn known_chances() {
    for (text, value, chance) in [
        ("2d6", 7, "1/6"),
        ("4d6kh3", 18, "7/432"),
        ("2d20kh1", 20, "39/400"),
        ("2d20kl1", 20, "1/400"),
        ("dw{1, 2, 0.5, 1, 1.5, 2}", 5, "3/16"),
        ("2d(d4)", 8, "1/64"),
        ("d6ro1", 1, "1/36"),
        ("d6ro1rr2", 1, "1/15"),
        // Poker dice: a full house, and a large straight.
        ("let p = 5d6; sets(p, 3) and sets(p, 2)", 1, "25/648"),
        ("longest_run(5d6)", 5, "5/162"),
        // One round of Risk, from Osborne (2003).
        ("beats(3d6, 2d6)", 0, "2275/7776"),
        ("d3000000000000000000 > 1000000000000000000", 1, "2/3"),
        ("symbols(2d{\"s\", \"ss\", \"a\"}, \"s\")", 2, "1/3"),
    ] {
        assert_eq!(odds(text).probability(value).to_string(), chance, "{text}");
    }
}

#[test]
fn big_sums_have_their_closed_form_moments() {
    assert_eq!(mean_and_variance("1000d6"), ["3500", "8750/3"]);
    assert_eq!(mean_and_variance("100d100"), ["5050", "83325"]);
    assert_eq!(mean_and_variance("300d6 - 200d8"), ["150", "1925"]);
    assert_eq!(mean_and_variance("(20d6)d6"), ["245", "3675/4"]);
    assert_eq!(mean_and_variance("30d{0, 1, 1000000000000}")[0], "10000000000010");
}

#[test]
fn sums_of_exploding_dice_have_their_true_moments() {
    for (text, moments) in [
        ("d6!", ["21/5", "266/25"]),
        ("3d6!! + 2", ["73/5", "798/25"]),
        ("d6! - d6!", ["0", "532/25"]),
        ("let x = d6!; 2 * x", ["42/5", "1064/25"]),
        ("var sum = 0; repeat 3 { sum += d6! }; sum", ["63/5", "798/25"]),
        ("(d2)d6!", ["63/10", "2037/100"]),
        ("let r = d6!; r + r", ["42/5", "1064/25"]),
        ("d6!p", ["4", "8"]),
        ("max(d6!, d8!)", ["unknown", "unknown"]),
    ] {
        assert_eq!(mean_and_variance(text), moments, "{text}");
    }
}

#[test]
fn the_tail_is_reported_and_not_folded() {
    let exploding = odds("d6!");
    assert!(exploding.probability(6).is_zero() && exploding.probability(12).is_zero());
    assert_eq!(exploding.probability(13).to_string(), "1/216");
    for tail in [0.1, 1e-12, 1e-40] {
        for text in
            ["d6!", "20 of d4!", "5d6!kh2", "var n = 0; repeat { n += d2! } until d6 == 6; n"]
        {
            let unresolved = Solver::new().tail(tail).solve(&text.parse().unwrap()).unwrap()[0]
                .unresolved()
                .to_f64();
            assert!(unresolved > 0.0 && unresolved <= tail, "{text} at {tail}: {unresolved}");
        }
    }
    assert!(
        Program::parse("output d6; output d6!").unwrap().odds().unwrap()[0].unresolved().is_zero()
    );
}

#[test]
fn quartiles_take_the_least_value_that_reaches_them() {
    assert_eq!(odds("d4").quartiles(), Some([1, 2, 3]));
    assert_eq!(odds("d2!").quartiles(), Some([1, 1, 3]));
    assert_eq!(odds("-d2!").quartiles(), Some([-5, -3, -1]));
    assert_eq!(odds("d{\"a\", \"b\"}").quartiles(), None);
}

/// `x` in a loop that reads it is added die by die, which takes no shortcut.
fn one_by_one(count: &str, die: &str) -> String {
    format!("var x = 0; repeat {count} {{ x = max(x + {die}, x + -9999999999) }}; x")
}

#[test]
fn sums_agree_with_adding_one_die_at_a_time() {
    for die in
        ["d20", "dw{1, 2, 3, 4, 5}", "d{-4..4: 2, 5..30}", "d{0, 5, 10, 20}", "d{1, 1000, 1000000}"]
    {
        assert_same(&format!("12{die}"), &one_by_one("12", die));
        assert_same(&format!("(2d4){die}"), &one_by_one("2d4", die));
        assert_same(&format!("(d6 + 1){die}"), &one_by_one("d6 + 1", die));
    }
    assert_same("90d6 + 80d8 - 10d4", "var x = 90d6; x = max(x, 0) + 80d8; max(x, 0) - 10d4");
    assert_same("max(30d30, 0) + max(30d30, 1)", "60d30");
}

#[test]
fn sums_of_symmetric_dice_are_right_on_both_sides_of_the_middle() {
    for die in ["d4", "d7", "dw{1, 2, 2, 1}", "d{-7, -3, 1}", "d{0, 1, 3, 4}", "d{0, 1, 2, 4}"] {
        for count in ["40", "41"] {
            assert_same(&format!("{count}{die}"), &one_by_one(count, die));
        }
    }
}

#[test]
fn fair_keeps_agree_with_the_general_walk() {
    for (count, die, kept) in
        [(12, "d10", 5), (9, "dF", 8), (7, "d20", 1), (5, "d6", 5), (3, "d1", 2)]
    {
        assert_same(
            &format!("{count}{die}kh{kept}"),
            &format!("highest({kept}, {count} of {die})"),
        );
        assert_same(&format!("{count}{die}kl{kept}"), &format!("lowest({kept}, {count} of {die})"));
    }
}

#[test]
fn joint_reads_agree_with_listing_every_throw() {
    for read in [
        "count(p >= T) - 2 * count(p == 1)",
        "highest(T, p) + largest_set(p)",
        "beats(p, 3d4) * size(lowest(T, p))",
    ] {
        // A threshold that is rolled after the first read forces the whole throw into the state.
        let listed = format!(
            "let p = pool(3d6, 2d4); var a = size(p); var t = d1 + a - 3; {}",
            read.replace('T', "t")
        );
        assert_same(&format!("let p = pool(3d6, 2d4); {}", read.replace('T', "3")), &listed);
    }
}

#[test]
fn large_bound_pools_are_not_listed() {
    for (text, mean) in [
        ("let p = 30d20; count(p >= 15) - count(p < 4) * 2", "0"),
        ("def hits(p, t) = count(p >= t); let p = 30d20; hits(p, 11) + hits(p, 20)", "33/2"),
        ("let p = 30d20; let t = d20; count(p >= t) + count(p < t)", "30"),
        ("let p = 30d20; let top = highest(3, p); size(top) + count(top > 0) + size(p)", "36"),
        ("let a = 100d6; let b = 100d6; let c = 100d6; let e = 100d6; a + b - c - e", "0"),
    ] {
        let odds = Solver::new()
            .budget(0.05)
            .solve(&text.parse().unwrap())
            .unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(odds[0].exact_mean().unwrap().to_string(), mean, "{text}");
    }
}

#[test]
fn errors_count_only_where_they_can_happen() {
    let kind = |text: &str| Program::parse(text).unwrap().odds().err().map(|error| error.kind());
    assert_eq!(kind("6 // (d1000 - 1)"), Some(ErrorKind::Arithmetic));
    assert_eq!(kind("let unused = 6 // (d2 - 1); 5"), Some(ErrorKind::Arithmetic));
    assert_eq!(kind("9223372036854775807 + d2 - 5"), Some(ErrorKind::Arithmetic));
    assert_eq!(kind("(d3 - 2)d6"), Some(ErrorKind::Invalid));
    assert_eq!(kind("let r = d6 - 1; r > 0 and 12 // r > 3"), None);
    assert_eq!(
        kind("let k = d3 - 2; let p = 3d6; size(p) + if k > 0 { highest(k, p) } else { 0 }"),
        None
    );
}

#[test]
fn solving_can_be_cancelled() {
    let solver =
        Solver::new().limits(Limits::new().on_progress(|_| std::ops::ControlFlow::Break(())));
    assert_eq!(solver.solve(&"1000d20".parse().unwrap()).unwrap_err().kind(), ErrorKind::Cancelled);
}
