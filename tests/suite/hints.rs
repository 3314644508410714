//! Every rewrite runs, in one step, and means what its label says; so does every note.

mod tools;

use astragal::{Program, Template};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use tools::{Term, Tool};

/// Each label or note on a text, with the program that it offers.
fn offers(text: &str) -> Vec<(String, String)> {
    match Program::parse(text) {
        Ok(program) => {
            let notes =
                program.notes().iter().filter_map(|note| note.split_once("; for that, write "));
            notes.map(|(words, mended)| (words.into(), mended.trim_matches('`').into())).collect()
        }
        Err(error) => {
            error.rewrites().map(|each| (each.label().into(), each.apply(text).unwrap())).collect()
        }
    }
}

#[track_caller]
fn assert_mean(program: &str, expected: f64, text: &str) {
    let mean = crate::odds(program).mean().unwrap();
    assert!(
        (mean - expected).abs() < 1e-5,
        "{text}: {program} has the mean {mean}, not {expected}"
    );
}

/// A chat message for a tool, and the mean that it has there.
fn random_message(tool: Tool, is_valid_here: bool, rng: &mut StdRng) -> (String, f64) {
    loop {
        let first = Term::random(tool, rng);
        let second = rng.random_bool(0.5).then(|| Term::random(tool, rng));
        let command = if tool == Tool::Avrae { "!r" } else { "/roll" };
        let label = ["", "[fire]"].choose(rng).unwrap();
        let comment = ["", " # to hit"].choose(rng).unwrap();
        let less = second.as_ref().map_or(String::new(), |term| format!(" − {}", term.text()));
        let text = format!("{command} {}{label} + 2{less}{comment}", first.text());
        if Program::parse(&text).is_ok() == is_valid_here {
            return (text, first.mean() + 2.0 - second.map_or(0.0, |term| term.mean()));
        }
    }
}

#[test]
fn what_is_offered_in_a_tools_name_is_what_that_tool_rolls() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut noted = 0;
    for tool in [Tool::Foundry, Tool::Roll20, Tool::Avrae].repeat(25) {
        for is_valid in [false, true] {
            let (text, expected) = random_message(tool, is_valid, &mut rng);
            match offers(&text).iter().find(|(words, _)| words.contains(&format!("{tool:?}"))) {
                Some((_, mended)) => {
                    assert_mean(mended, expected, &text);
                    noted += usize::from(is_valid);
                }
                // Silence is right only where the roll means here what it means there.
                None => assert_mean(&text, expected, &text),
            }
        }
    }
    assert!(noted > 5, "only {noted} notes were checked");
}

/// The mean of the higher of two d20: the sum of k (2k - 1) / 400.
const ADVANTAGE: f64 = 13.825;
/// A d6 whose 1 is rerolled once.
const D6_RO1: f64 = 3.5 + 2.5 / 6.0;
const BEST_3_OF_4D6: f64 = 15869.0 / 1296.0;

/// A text, with part of the label and the mean of everything that is offered for it.
const OFFERS: &[(&str, &[(&str, f64)])] = &[
    ("5d10>8", &[("8 or more, as in Roll20", 1.5), ("the total", 1.0 - 56e-5)]),
    ("5d10>8f1", &[("Roll20", 5.0 * (0.3 - 0.1))]),
    ("6d6>4 + 2d6>4", &[("Roll20", 4.0), ("from left to right", 0.0)]),
    ("8d6r", &[("once on 1", 8.0 * D6_RO1), ("until clear on 1", 32.0)]),
    ("4d6r<2", &[("Foundry", 4.0 * D6_RO1), ("Roll20", 18.0), ("clear on 1 or less", 16.0)]),
    ("!r 2d6ro<2", &[("Avrae", 2.0 * D6_RO1)]),
    ("7d10cs>=7x10", &[("explode before counting", 7.0 * 0.4 / 0.9)]),
    ("7d10>=7!", &[("Roll20", 7.0 * 0.4 / 0.9)]),
    ("/r 1d20cs>19+5", &[("Foundry", 5.05), ("Roll20", 15.5)]),
    ("/r 5d10cs>=7df", &[("Foundry", 5.0 * (0.4 - 0.6))]),
    ("/r 3d6sf<3", &[("Foundry", 3.0 * 15.0 / 6.0)]),
    ("/r 3d6ms<=12", &[("Foundry", 1.5)]),
    ("/r 5d6even", &[("Foundry", 2.5)]),
    ("/r 2d6r1=1", &[("Foundry", 7.0 + 2.5 * 11.0 / 36.0), ("Roll20", 0.0)]),
    ("/r 4d6min3cs>=3", &[("Foundry", 4.0 * 4.0 / 6.0), ("3 or more", 4.0)]),
    ("3d6!5!6", &[("Roll20", 10.5 * 1.5)]),
    ("{3d20+5}>21", &[("Roll20", 0.75), ("the total", 1.0 - 560.0 / 8000.0)]),
    ("3d6x10", &[("multiply", 105.0)]),
    ("3d6 x 10 gp", &[("multiply and make the remark a comment", 105.0)]),
    ("4d6-L", &[("drop the lowest", BEST_3_OF_4D6)]),
    ("4d6 dl1", &[("modify the dice", BEST_3_OF_4D6)]),
    ("!r 1d20+5 adv", &[("Avrae", ADVANTAGE + 5.0)]),
    ("d20+5 to hit with Disadvantage", &[("lower of two d20", 21.0 - ADVANTAGE + 5.0)]),
    ("!r 5+1d20 adv", &[("Avrae", 15.5), ("higher of two d20", ADVANTAGE + 5.0)]),
    ("!r 1d2 adv", &[("Avrae", 1.5), ("higher of two whole rolls", 1.75)]),
    ("!r 1d20ro1 adv", &[("Avrae", ADVANTAGE + 9.5 / 400.0), ("reroll before", 14.1420625)]),
    ("!rrr 3 1d20+5 15", &[("Avrae", 3.0 * 0.55)]),
    ("!r (1d2,1d2)kh1", &[("Avrae", 1.75)]),
    ("!r 2d6ra6", &[("Avrae", 7.0 + 3.5 * 11.0 / 36.0)]),
    ("/gmroll [[1d4]]d6 Fire Bolt", &[("Roll20", 2.5 * 3.5)]),
    ("/r floor(1d6/2+1.5)", &[("Foundry and Roll20", 3.0)]),
    ("1d20+?{Bonus|2}", &[("default", 12.5)]),
    ("1 < d6 < 4", &[("both", 2.0 / 6.0)]),
    ("def red = d{4, 10}; 2dred", &[("roll `red` 2 times", 14.0)]),
    ("def n = 8; 2dn", &[("`n` sides", 9.0)]),
    ("let a = d6r1\nlet b = d6!>5\na + b", &[("once", D6_RO1 + 4.2), ("until clear", 4.0 + 5.25)]),
    ("/r 1d20>15", &[("Roll20", 0.3)]),
    ("/r 1d20>=15", &[]),
    ("1d20>15", &[]),
    ("/r 2d6>7", &[("Roll20", 0.0)]),
    ("/r (1d4-3)%3", &[("Roll20", -0.5)]),
    ("/r 2d6dl2", &[("Foundry", 7.0)]),
    ("!r 4d6k3", &[("Avrae", 2.0)]),
    ("/r 4d6k3", &[]),
    ("!r 1d%", &[("Avrae", 45.0)]),
    ("!r 4d6dl1", &[("Avrae", 14.0)]),
    ("!r 1d20 # adv", &[("Avrae", ADVANTAGE)]),
    ("!r (1d4-3)/2", &[("Avrae", -0.25)]),
    ("!r 1d6/2+1d6/2", &[("Avrae", 3.25)]),
    ("5d8e8", &[("Dice Maiden", 5.0 * 4.5 * 9.0 / 8.0)]),
    ("!r 5d8e8", &[]),
    ("/roll 6d10t7f2", &[("Dice Maiden", 6.0 * (0.4 - 0.2))]),
    ("6d10t7f1", &[]),
    ("6d10t7f=2", &[]),
    ("6d10e10t7f2", &[("Dice Maiden", 6.6 * (0.4 - 0.2))]),
    ("/roll 6d10 t7 f2 ! to hit", &[("Dice Maiden", 6.0 * (0.4 - 0.2))]),
    ("/roll 4d6 r2", &[("Dice Maiden", 4.0 * (3.5 + 4.0 / 6.0))]),
    ("/roll 4d6 ir2", &[("Dice Maiden", 4.0 * 4.5)]),
    ("/roll 3d6 ie5", &[("Dice Maiden", 10.5 * 1.5)]),
    ("/roll 4d6 d1 + 2", &[("Dice Maiden", BEST_3_OF_4D6 + 2.0)]),
    ("/roll 2d6 ! Fire damage", &[("comment, as in Dice Maiden", 7.0)]),
    ("2d6 ! crit, plus 2 next turn", &[("comment, as in Dice Maiden", 7.0)]),
    ("/roll 2d6 ! 2 goblins", &[("comment, as in Dice Maiden", 7.0)]),
    ("2d6 d8", &[]),
    ("4d6 keep highest 2 times", &[]),
    ("4d6 drop lowest", &[("drop the lowest", BEST_3_OF_4D6)]),
    ("4d6 Drop the lowest die + 1", &[("drop the lowest", BEST_3_OF_4D6 + 1.0)]),
    ("4d6 keep best three", &[("keep the highest", BEST_3_OF_4D6)]),
    ("4d6 keep the 3 highest", &[("keep the highest", BEST_3_OF_4D6)]),
    ("2d20 keep highest", &[("keep the highest", ADVANTAGE)]),
    ("2d20 take lowest", &[("keep the lowest", 21.0 - ADVANTAGE)]),
    ("d6 reroll 1s", &[("once", D6_RO1), ("until clear", 4.0)]),
    ("d6 reroll ones once", &[("once", D6_RO1)]),
    ("d6 exploding", &[("explode", 4.2)]),
    ("2d6+3 at least 10", &[("at least", 21.0 / 36.0)]),
    ("2d6 vs d12", &[("beat", 0.5), ("meet or beat", 7.0 / 12.0)]),
    ("2d20 keep highest plus 5 at most 6", &[("add", 1.0 / 400.0)]),
    ("1d[2,4,8]", &[("these faces", 14.0 / 3.0)]),
    ("2d[-4, -2, -1] + d[1..3]", &[("these faces", 2.0 - 14.0 / 3.0)]),
];

#[test]
fn each_offer_means_what_it_says() {
    for (text, expected) in OFFERS {
        let offers = offers(text);
        assert_eq!(offers.len(), expected.len(), "{text}: {offers:?}");
        for ((words, mended), (part, mean)) in offers.iter().zip(*expected) {
            assert!(words.contains(part), "{text}: {words}");
            assert_mean(mended, *mean, text);
        }
    }
}

#[test]
fn rewrites_of_jumbled_text_compile_and_are_shown_whole() {
    const STARTS: [&str; 8] = ["", "", "/r ", "!r ", "/gr ", "[[", "let a = ", "２ × "];
    const DICE: [&str; 8] = ["4d6", "1d20", "d%", "3dF", "{2d6+1}", "{d4,d6}", "(d4)d8", "(2d6)"];
    let pieces: Vec<&str> =
        "r|r1|r<2|ro|rr>5|!|!!|!>5|!=6|x|x6|x10|e6|k3|kh|dl1|p1|cs>4|cf1|df|>3|≥4|=2|f1|t4|\
        mi2|ra6|sd|-L|+2|+d8|/2|*1.5|%3|[é]|]]|)|(|{| |#| # a| adv| fire|; a|0|9223372036854775807"
            .split('|')
            .collect();
    let mut rng = StdRng::seed_from_u64(2);
    let mut checked = 0;
    for _ in 0..1500 {
        let mut text =
            [*STARTS.choose(&mut rng).unwrap(), *DICE.choose(&mut rng).unwrap()].concat();
        for _ in 0..rng.random_range(1..5) {
            text += pieces.choose(&mut rng).unwrap();
        }
        let help = Program::parse(&text).err().map(|error| error.help().to_vec());
        for (index, (words, mended)) in offers(&text).iter().enumerate() {
            if words.contains("given a value") {
                continue;
            }
            assert!(Program::parse(mended).is_ok(), "{text} became {mended}");
            if let Some(help) = help.as_ref().filter(|_| text.is_ascii() && !mended.contains('\n'))
            {
                assert_eq!(help[index], format!("{words}: `{}`", mended.trim()), "{text}");
            }
            checked += 1;
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn words_that_change_the_roll_never_become_a_comment() {
    let endings = ["adv", "plus fire", "drop lowest", "vs AC 15", "fire + 2", "kh1", "x two", "d4"];
    for start in ["d20+5 ", "!r 1d20 ", "/r 2d6r1 ", "/r d6#", "[[d6]] "] {
        for ending in endings {
            let error = Program::parse(&format!("{start}{ending}")).unwrap_err();
            assert!(!error.help().is_empty(), "{error}");
            assert!(error.rewrites().all(|each| !each.replacement().contains('#')), "{error}");
        }
        let remark = format!("{start}fire damage");
        assert!(offers(&remark)[0].1.ends_with("fire damage"), "{remark}");
    }
    assert_eq!(offers("let fire = 2; d20 fire"), []);
}

#[test]
fn what_has_no_spelling_is_said_in_words() {
    let program = Program::parse("/r 1d6/2").unwrap();
    assert!(program.notes().iter().any(|note| note.contains("Roll20 would keep the fraction")));
    for (text, advice) in [
        ("1d20+@{strength}", "its number in its place"),
        ("/r 1d6**2", "no powers"),
        ("var stake = 1; stake *= 2; stake", "`stake = stake * (...)`"),
        ("d6r(1)", "`ro` to reroll once"),
        ("d6r1 + )", "write `d6ro1`; more may need mending"),
    ] {
        let error = Program::parse(text).unwrap_err();
        assert_eq!(error.rewrites().count(), 0, "{error}");
        assert!(error.help()[0].contains(advice), "{error}");
    }
}

#[test]
fn rewrites_allow_for_settings() {
    let (label, mended) = &offers("(n)d6r1")[0];
    assert_eq!((&**label, &**mended), ("to reroll once, given a value for `n`", "(n)d6ro1"));
    let error = Template::parse("2 of die").unwrap().with(&[("die", "d6r1!>5")]).unwrap_err();
    let mended: Vec<_> = error.rewrites().filter_map(|each| each.apply("d6r1!>5")).collect();
    assert_eq!(mended, ["d6rr1!>=5", "d6ro1!>=6"]);
}

#[test]
fn a_program_that_is_costly_to_compile_gets_untried_advice() {
    let doubling: String = (1..20).map(|i| format!("def f{i} = f{0} + f{0}\n", i - 1)).collect();
    for text in [
        format!("def f0 = 1\n{doubling}f19 + d6r1"),
        format!("{}d6r1", "d6r1 + ".repeat(100_000)),
        format!("{}d6", "5d10>8 + 3d6x5; ".repeat(50)),
    ] {
        let error = Program::parse(&text).unwrap_err();
        assert_eq!(error.rewrites().count(), 0, "{error}");
        assert!(error.help()[0].contains("more may need mending"), "{error}");
    }
}

#[test]
fn a_computed_target_is_offered_with_and_without_its_own_value() {
    // A d6 that rerolls 1 and 2 once, and one that rerolls 1 to 3 once.
    let (up_to_two, up_to_three) = (3.5 + 4.0 / 6.0, 4.25);
    for (roll, means) in [
        ("d6ro<a", &[up_to_three, up_to_two][..]),
        ("d6ro<(a + 0)", &[up_to_three, up_to_two]),
        ("d6ro<=a", &[up_to_three]),
    ] {
        let text = format!("def a = 3; {roll}");
        let offers = offers(&text);
        assert_eq!(offers.len(), means.len(), "{offers:?}");
        for ((_, mended), mean) in offers.iter().zip(means) {
            assert_mean(mended, *mean, &text);
        }
    }
}

#[test]
fn a_repeated_query_shares_one_answer() {
    let text = "/r ?{Dice|2}d6+?{Dice|3}+?{Other|5}+?{Dice}";
    assert_mean(&offers(text)[0].1, 7.0 + 2.0 + 5.0 + 2.0, text);
}

#[test]
fn no_form_of_a_word_that_changes_the_roll_becomes_a_comment() {
    for words in [
        "drop-lowest",
        "droplowest",
        "pick better",
        "open-ended",
        "blessed",
        "crits",
        "maxed",
        "resistant",
    ] {
        let offers = offers(&format!("4d6 {words}"));
        assert!(offers.iter().all(|(_, mended)| !mended.contains('#')), "{offers:?}");
    }
}
