//! Rules of thumb, asking about positions, and what a person sees of a game.

use std::collections::HashMap;

use astragal::strategy::{Rules, Strategist, Strategy};
use astragal::{ErrorKind, Program, Value};

use crate::strategy::{PIG_TURN, solved};

fn game(name: &str, settings: &[(&str, &str)]) -> Strategy {
    crate::strategy::game(name, settings).strategy().unwrap()
}

fn graded(best: &Strategy, choice: &str, rule: &str) -> Rules {
    Strategist::new().grade(best, &[(choice, rule)]).unwrap()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-9 * wanted.abs().max(1.0), "{found} is not {wanted}");
}

fn holding_at(limit: u32, turn: u32) -> f64 {
    let mut values = vec![0.0; limit as usize + 6];
    for at in (0..limit as usize + 6).rev() {
        values[at] = if at >= limit as usize {
            at as f64
        } else {
            values[at + 2..=at + 6].iter().sum::<f64>() / 6.0
        };
    }
    values[turn as usize]
}

#[test]
fn a_rule_is_worth_what_playing_by_it_gives() {
    let best = solved(PIG_TURN);
    for limit in [1, 10, 20, 30] {
        let rules =
            graded(&best, "move", &format!(r#"if turn < {limit} {{ "roll" }} else {{ "hold" }}"#));
        assert_near(rules.value, holding_at(limit, 0));
        assert_eq!((rules.rules[0].count, rules.mistakes.is_empty()), (2, limit == 20));
    }
}

#[test]
fn the_mistakes_of_a_rule_add_up_to_its_loss() {
    // It holds too early at 17, 18 and 19.
    let best = solved(PIG_TURN);
    let rules = graded(&best, "move", r#"if turn < 17 { "roll" } else { "hold" }"#);
    assert_near(rules.mistakes.iter().map(|it| it.cost()).sum(), best.value() - rules.value);
    assert_eq!(rules.mistakes[0].position.state, [("turn".to_owned(), 17.into())]);
}

#[test]
fn an_option_that_is_not_legal_gives_way_to_the_first_that_is() {
    let best = solved("let r = d4; choose x in 1..4 where x >= r; maximize x");
    // 2, 2, 3 and 4.
    assert_near(graded(&best, "x", "2").value, 2.75);
    assert_near(graded(&best, "x", "99").value, 2.5);
}

#[test]
fn a_rule_may_read_what_best_play_does_not_need() {
    let text =
        "var score = 0; repeat 2 { score += d2; choose x in {0, 1}; score += x }; maximize score";
    let rules = graded(&solved(text), "x", "score == 1 or passes_left == 1");
    assert_near(rules.value, 4.5);
    assert_near(rules.mistakes[0].cost(), 0.5);
}

#[test]
fn player_two_makes_the_most_of_a_rule() {
    let text = "choose a in 1..3; choose b in 1..3 as 2; maximize a * (b - 2) + a";
    assert_near(graded(&solved(text), "a", "3").value, 0.0);
    let turns = "var sum = 0; for p in 1..2 { choose x in 1..3 as p; sum += x }; maximize sum";
    assert_near(graded(&solved(turns), "x", "2").value, 3.0);
}

#[test]
fn bad_rules_say_what_is_wrong() {
    let best = solved(PIG_TURN);
    for (choice, rule, words) in [
        ("mve", r#""roll""#, "no choice called `mve`"),
        ("move", r#""rol""#, "which the game never uses"),
        ("move", "3", "are texts"),
        ("move", r#"if d2 == 1 { "roll" } else { "hold" }"#, "cannot roll dice"),
        ("move", r#"if trun < 3 { "roll" } else { "hold" }"#, "unknown name `trun`"),
        ("move", "if", "expected"),
    ] {
        let error = Strategist::new().grade(&best, &[(choice, rule)]).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
    let stalls = solved("repeat { choose x in {0, 1} } until x == 1; maximize 1");
    let error = Strategist::new().grade(&stalls, &[("x", "0")]).unwrap_err();
    assert!(error.message().contains("cannot be made to end"), "{error}");
}

#[test]
fn two_simple_rules_play_a_turn_of_pig_perfectly() {
    let rules = Strategist::new().simple_rules(&solved(PIG_TURN), 5).unwrap();
    assert_near(rules.value, holding_at(20, 0));
    assert_eq!(rules.rules[0].count, 2);
}

#[test]
fn simple_rules_can_be_given_back() {
    let gambler = "var money = 3; while money > 0 and money < 8 {
        choose bet in 0..money; money += if d5 <= 2 { bet } else { -bet } }; maximize money >= 8";
    for best in [
        game("threes", &[("dice", "3")]),
        game("shut-the-box", &[("tiles", "pool(1..6)")]),
        game("pig-for-two", &[("goal", "12")]),
        game("farkle", &[("enough", "400")]),
        game("yahtzee-solitaire", &[("boxes", "pool(12..13)")]),
        solved(gambler),
    ] {
        let found = Strategist::new().simple_rules(&best, 3).unwrap();
        assert!(
            found.rules.iter().all(|rule| rule.count <= 3 && rule.sentences.len() == rule.count)
        );
        let given: Vec<_> = found.rules.iter().map(|it| (&*it.choice, &*it.expression)).collect();
        assert_near(Strategist::new().grade(&best, &given).unwrap().value, found.value);
        let share = found.value / best.value();
        assert!(
            if best.is_maximized() {
                (0.75..1.0 + 1e-9).contains(&share)
            } else {
                (1.0 - 1e-9..1.1).contains(&share)
            },
            "{found:?}"
        );
    }
}

#[test]
fn five_rules_keep_nearly_all_the_brains() {
    let best = game("zombie-dice", &[]);
    assert!(Strategist::new().simple_rules(&best, 5).unwrap().value >= 0.98 * best.value());
}

/// The dice of each colour in the cup, with feet and eaten; then the brains and the shotguns.
type Zombie = ([[u8; 3]; 3], u8, u8);

/// With `drawn` dice in the hand so far, the first of them still to be thrown.
fn zombie_throw(
    state: Zombie,
    hand: &[usize],
    drawn: usize,
    known: &mut HashMap<Zombie, f64>,
) -> f64 {
    let ([cup, feet, eaten], brains, shotguns) = state;
    if drawn < 3 {
        let all = f64::from(cup.iter().sum::<u8>());
        let draw = |colour: usize| {
            let mut rest = cup;
            rest[colour] -= 1;
            let (next, hand) =
                (([rest, feet, eaten], brains, shotguns), [hand, &[colour]].concat());
            f64::from(cup[colour]) / all * zombie_throw(next, &hand, drawn + 1, known)
        };
        return (0..3).filter(|&colour| cup[colour] > 0).map(draw).sum();
    }
    let Some((&colour, rest)) = hand.split_first() else { return zombie_choice(state, known) };
    let (mut more_feet, mut more_eaten) = (feet, eaten);
    more_feet[colour] += 1;
    more_eaten[colour] += 1;
    let faces = [
        (3 - colour, ([cup, feet, more_eaten], brains + 1, shotguns)),
        (2, ([cup, more_feet, eaten], brains, shotguns)),
        (1 + colour, ([cup, feet, eaten], brains, shotguns + 1)),
    ];
    faces
        .into_iter()
        .map(|(ways, next)| ways as f64 / 6.0 * zombie_throw(next, rest, 3, known))
        .sum()
}

fn zombie_choice(state: Zombie, known: &mut HashMap<Zombie, f64>) -> f64 {
    const ENOUGH: u8 = 13;
    let ([mut cup, feet, mut eaten], brains, shotguns) = state;
    if shotguns >= 3 || brains >= ENOUGH {
        return if shotguns >= 3 { 0.0 } else { brains.into() };
    }
    if let Some(&value) = known.get(&state) {
        return value;
    }
    if cup.iter().chain(&feet).sum::<u8>() < 3 {
        (cup, eaten) = (std::array::from_fn(|it| cup[it] + eaten[it]), [0; 3]);
    }
    let hand: Vec<usize> = (0..3).flat_map(|colour| vec![colour; feet[colour].into()]).collect();
    // Three feet come back to this state once in 27 throws, which is left out and allowed for.
    known.insert(state, 0.0);
    let rolling = zombie_throw(([cup, [0; 3], eaten], brains, shotguns), &hand, hand.len(), known);
    let value =
        f64::from(brains).max(if hand.len() == 3 { rolling * 27.0 / 26.0 } else { rolling });
    known.insert(state, value);
    value
}

#[test]
fn zombie_dice_agrees_with_a_solver_of_its_own() {
    let start = ([[6, 4, 3], [0; 3], [0; 3]], 0, 0);
    assert_near(game("zombie-dice", &[]).value(), zombie_choice(start, &mut HashMap::new()));
}

/// `None` unless every die scores.
fn farkle_points(counts: [u32; 6]) -> Option<u32> {
    if counts == [1; 6] || counts.iter().filter(|&&it| it == 2).count() == 3 {
        return Some(1500);
    }
    let of_face = |(face, count): (u32, u32)| match (face, count) {
        (_, 0) => Some(0),
        (1, 3..) => Some(1000 * (count - 2)),
        (_, 3..) => Some(100 * face * (count - 2)),
        (1, _) => Some(100 * count),
        (5, _) => Some(50 * count),
        _ => None,
    };
    (1..).zip(counts).map(of_face).sum()
}

fn farkle_throw(dice: u32, total: u32, known: &mut HashMap<(u32, u32), f64>) -> f64 {
    const ENOUGH: u32 = 1200;
    if let Some(&value) = known.get(&(dice, total)) {
        return value;
    }
    let mut throws = HashMap::<[u32; 6], f64>::new();
    for throw in 0..6u32.pow(dice) {
        let mut counts = [0; 6];
        (0..dice).for_each(|die| counts[(throw / 6u32.pow(die) % 6) as usize] += 1);
        *throws.entry(counts).or_default() += 1.0 / f64::from(6u32.pow(dice));
    }
    let mut mean = 0.0;
    for (counts, chance) in throws {
        let mut best = 0.0f64;
        for mut subset in 1..counts.iter().map(|count| count + 1).product::<u32>() {
            let kept = counts.map(|count| {
                let own = subset % (count + 1);
                subset /= count + 1;
                own
            });
            let Some(points) = farkle_points(kept) else { continue };
            let (sum, left) = (total + points, dice - kept.iter().sum::<u32>());
            best = best.max(sum.into());
            if sum < ENOUGH {
                best = best.max(farkle_throw(if left == 0 { 6 } else { left }, sum, known));
            }
        }
        mean += chance * best;
    }
    known.insert((dice, total), mean);
    mean
}

#[test]
fn farkle_agrees_with_a_solver_of_its_own() {
    assert_near(
        game("farkle", &[("enough", "1200")]).value(),
        farkle_throw(6, 0, &mut HashMap::new()),
    );
}

#[test]
fn dice_can_be_typed_as_a_row_of_digits() {
    let best = game("threes", &[]);
    let state =
        |throw| best.advice(&[("throw", throw)]).unwrap()[0].positions().next().unwrap().state;
    assert_eq!(state("63235"), state("2,3,3,5,6"));
    let tens = solved("let p = 1d12; choose x in subsets(p); maximize x");
    assert!(tens.advice(&[("p", "12")]).is_ok());
}

#[test]
fn a_position_that_cannot_occur_gets_a_reason() {
    let best = game("pig-for-two", &[("goal", "20")]);
    for (at, reason) in [
        (&[("mine", "25")][..], "`mine` is from 0 to 19"),
        (
            &[("mine", "17"), ("turn", "5")],
            "with mine = 17, at a choice `turn` is only ever 0 or 2",
        ),
    ] {
        let error = best.advice(at).unwrap_err();
        assert!(error.message().contains(reason), "{error}");
    }
}

#[test]
fn a_round_has_what_the_program_shows() {
    let text = r#"var score = 0
        show "Score": score
        for round in 1..2 {
            let hand = pool(round, 5)
            show "Round": round
            show "Hand": hand as tiles
            choose "Which?": kept in subsets(hand) called (points: 10 * kept)
            score += kept
        }
        maximize score"#;
    let best = solved(text);
    let second = best.play(0, &[3]).unwrap();
    let position = second.waiting.unwrap();
    let shown: Vec<_> =
        position.shown.iter().map(|it| (&*it.caption, it.value.to_string(), it.is_tiles)).collect();
    assert_eq!(
        shown,
        [
            ("Score", "6".into(), false),
            ("Round", "2".into(), false),
            ("Hand", "[2, 5]".into(), true)
        ]
    );
    assert_eq!(
        (position.question.as_deref(), position.source),
        (Some("Which?"), Some(position.shown[2].value.clone()))
    );
    let points = |label: &Option<Value>| label.as_ref()?.field("points")?.as_number();
    assert_eq!(points(&position.options[3].label), Some(70));
    assert_eq!(points(&second.decisions[0].position.options[3].label), Some(60));
    let last = best.play(0, &[3, 1]).unwrap().shown;
    assert_eq!((last.len(), &last[0].value), (1, &Value::Number(8)));
}

#[test]
fn what_is_shown_rolls_no_dice_and_show_is_still_a_name() {
    let error = Program::parse(r#"show "Luck": d6; choose x in 1..2; maximize x"#).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Syntax);
    assert_eq!(crate::odds("var show = 1; show += d2; show").mean(), Some(2.5));
}

#[test]
fn rules_can_pick_among_records() {
    let best = solved(
        r#"let r = d6; choose a in {(name: "rest", risk: 0), (name: "fight", risk: 2)}
           maximize a.risk * (r - 3)"#,
    );
    // Twice 1, 2 or 3, each once in six times.
    assert_near(Strategist::new().simple_rules(&best, 2).unwrap().value, 2.0);
}

#[test]
fn a_bet_of_nothing_does_not_mislead_the_search() {
    let best = solved(
        "var m = 3
         repeat { choose bet in 0..m where m + bet <= 8; m += if d5 <= 2 { bet } else { -bet } }
         until m == 0 or m == 8
         maximize m == 8",
    );
    // Bold play: 3 to 6, and then 8 at once or by way of 4.
    assert_near(Strategist::new().simple_rules(&best, 3).unwrap().value, 0.4 * (0.4 + 0.6 * 0.4));
}
