//! Writes steps in this language: as modifiers while that is faithful, then as pool functions.

use super::arithmetic::{Bounds, Tree};
use super::reader::{Reader, Reading};
use super::step::{DiceText, Step};
use crate::lang::ops::{Compare, Test};
use crate::lang::syntax::ast::{Selection, Stage};
use crate::lang::syntax::modifiers::success_modifier;
use crate::lang::throw::Explosion;

/// The names that a rewrite gives to the pools between its steps.
const NAMES: [&str; 4] = ["p", "q", "r", "s"];

impl DiceText {
    fn takes_modifiers(&self) -> bool {
        self.die.is_some() || self.text.starts_with('{')
    }
}

pub(super) fn spell(
    dice: &DiceText,
    steps: &[Step],
    bounds: Bounds,
    reading: &mut Reading,
) -> Tree {
    let steps = without_unseen_clamps(steps, reading);
    let mut text = dice.text.clone();
    let mut done = 0;
    while dice.takes_modifiers()
        && let Some(step) = steps.get(done)
        && let Some(modifier) = as_modifier(step)
        && counts_what_can_show(step, &steps[..done], dice)
        && (!reading.reader.goes_left_to_right() || can_follow(step, &steps[..done]))
    {
        text += &modifier;
        done += 1;
    }
    let is_plain = dice.takes_modifiers() && done == steps.len();
    if !is_plain {
        text = with_functions(text, dice, &steps, done, reading).unwrap_or_else(|| {
            reading.needs_program("apply these modifiers from left to right");
            dice.text.clone()
        });
    }
    let is_pool = steps.iter().all(|step| step.stage() < Stage::Success);
    Tree::Term { text, bounds, is_pool, takes_label: is_plain }
}

/// After a clamp, Foundry's modifiers still see the face that was rolled.
fn without_unseen_clamps(steps: &[Step], reading: &mut Reading) -> Vec<Step> {
    let mut steps = steps.to_vec();
    let clamp = steps.iter().position(|step| step.stage() == Stage::Clamp);
    let (Reader::Foundry, Some(clamp)) = (reading.reader, clamp) else { return steps };
    let looks_at_faces =
        |step: &Step| step.stage() < Stage::Clamp || matches!(step, Step::Penalize { .. });
    if steps[clamp..].iter().any(looks_at_faces) {
        reading.needs_program("test the faces as they were before `min` or `max`");
    } else if steps[clamp..].iter().any(|step| matches!(step, Step::Count { .. })) {
        reading.surprise("count the faces as they were before `min` or `max`");
        steps.retain(|step| step.stage() != Stage::Clamp);
    }
    steps
}

/// Whether a modifier after `earlier` ones acts as one more pass over the finished dice.
fn can_follow(step: &Step, earlier: &[Step]) -> bool {
    earlier.iter().all(|earlier| match (earlier, step) {
        (Step::Reroll { once: true, .. }, Step::Reroll { once: false, .. }) => true,
        (_, Step::Reroll { .. } | Step::Explode(..)) => false,
        (Step::Clamp(first, _), Step::Clamp(second, _)) => first != second,
        (Step::Select(..), Step::Clamp(..)) => true,
        (Step::Select(first, _), Step::Select(second, _)) => matches!(
            (first, second),
            (Selection::DropLowest, Selection::DropHighest)
                | (Selection::DropHighest, Selection::DropLowest)
        ),
        _ => earlier.stage() < step.stage(),
    })
}

/// A `t` or `f` must test a face that can show, but `count` need not.
fn counts_what_can_show(step: &Step, earlier: &[Step], dice: &DiceText) -> bool {
    let Step::Count { success, failure } = step else { return true };
    let removes = |step: &Step, face: i64| match step {
        Step::Reroll { once: false, tests } => tests.iter().any(|test| test.passes(face)),
        Step::Clamp("min", bound) => face < *bound,
        Step::Clamp(_, bound) => face > *bound,
        _ => false,
    };
    [success].into_iter().chain(failure).all(|test| {
        dice.faces.is_none_or(|(low, high)| test.passes_any(low, high))
            && !earlier.iter().any(|step| removes(step, test.value))
    })
}

fn as_modifier(step: &Step) -> Option<String> {
    Some(match step {
        Step::Reroll { once, tests } => {
            let word = if *once { "ro" } else { "rr" };
            tests.iter().map(|test| format!("{word}{}", test_suffix(*test))).collect()
        }
        Step::Explode(style, test) => {
            let test = test.map(test_suffix).unwrap_or_default();
            let word = match style {
                // `!=` would be a comparison.
                Explosion::Add if test.starts_with('=') => "x",
                Explosion::Add => "!",
                Explosion::Compound => "!!",
                Explosion::Penetrate => "!p",
                Explosion::Once => "!o",
            };
            format!("{word}{test}")
        }
        Step::Clamp(word, bound) => format!("{word}{bound}"),
        Step::Select(Selection::KeepHighest, count) => format!("kh{count}"),
        Step::Select(Selection::KeepLowest, count) => format!("kl{count}"),
        Step::Select(Selection::DropHighest, count) => format!("dh{count}"),
        Step::Select(Selection::DropLowest, count) => format!("dl{count}"),
        Step::Count { success, failure } => {
            let failure = failure.map(|test| format!("f{}", test_suffix(test)));
            success_modifier(*success) + &failure.unwrap_or_default()
        }
        _ => return None,
    })
}

/// Applies the steps from `done` on to `pool`, which is the dice with the steps before.
fn with_functions(
    mut pool: String,
    dice: &DiceText,
    steps: &[Step],
    done: usize,
    reading: &mut Reading,
) -> Option<String> {
    if let ([Step::CountParity(remainder)], Some(size)) = (steps, dice.size) {
        return Some(format!("{size} of ({} % 2 == {remainder})", dice.die.as_ref()?));
    }
    let mut names = NAMES.iter();
    let mut lets = String::new();
    for (index, step) in steps.iter().enumerate().skip(done) {
        let previous = index.checked_sub(1).map(|previous| steps[previous].stage());
        match (previous, step) {
            (Some(Stage::Success), Step::Multiply(_)) => {}
            (Some(Stage::Success), _) => {
                reading.needs_program("go on to the later modifiers only after counting");
            }
            (Some(Stage::Reroll), Step::Explode(..)) => {
                reading.surprise("reroll none of the dice that explosions add");
            }
            (Some(_), Step::Reroll { .. } | Step::Explode(..)) => {
                reading.surprise("apply the modifiers from left to right");
            }
            (_, Step::Select(..)) if dice.takes_modifiers() => {
                reading.choose("apply the modifiers from left to right");
            }
            _ => {}
        }
        if reads_pool_twice(step) {
            let name = names.next()?;
            lets += &format!("let {name} = {pool}; ");
            pool = (*name).to_owned();
        }
        pool = as_function(step, &pool, dice)?;
    }
    Some(if lets.is_empty() { pool } else { format!("{{ {lets}{pool} }}") })
}

fn reads_pool_twice(step: &Step) -> bool {
    !matches!(
        step,
        Step::Select(Selection::KeepHighest | Selection::KeepLowest, _)
            | Step::KeepMatching(Test { compare: Compare::Equal, .. })
            | Step::Count { failure: None, .. }
            | Step::Margin { .. }
            | Step::Multiply(_)
    )
}

fn as_function(step: &Step, p: &str, dice: &DiceText) -> Option<String> {
    let die = dice.die.as_deref();
    Some(match *step {
        Step::Reroll { once, ref tests } => {
            let [test] = tests[..] else { return None };
            let again = if once { String::new() } else { as_modifier(step)? };
            format!("pool({}, ({}){}{again})", not_matching(p, test), count(p, test), die?)
        }
        Step::RerollSome { limit, face } => {
            let rerolled = format!("min({limit}, count({p} == {face}))");
            format!("pool(without({p}, {limit} of {face}), ({rerolled}){})", die?)
        }
        Step::Explode(style, test) => {
            let test =
                test.or(dice.faces.map(|(_, value)| Test { compare: Compare::Equal, value }));
            let again = match style {
                Explosion::Once => String::new(),
                _ => as_modifier(step)?,
            };
            format!("pool({p}, ({}){}{again})", count(p, test?), die?)
        }
        Step::AddSome { limit, test } => {
            format!("pool({p}, (min({limit}, {})){})", count(p, test), die?)
        }
        Step::Select(Selection::KeepHighest, k) => format!("highest({k}, {p})"),
        Step::Select(Selection::KeepLowest, k) => format!("lowest({k}, {p})"),
        Step::Select(Selection::DropLowest, k) => format!("highest(max(0, size({p}) - {k}), {p})"),
        Step::Select(Selection::DropHighest, k) => format!("lowest(max(0, size({p}) - {k}), {p})"),
        Step::KeepMatching(test) => matching(p, test),
        Step::DropMatching(test) => not_matching(p, test),
        Step::Count { success, failure: None } => count(p, success),
        Step::Count { success, failure: Some(failure) } => {
            format!("({} - {})", count(p, success), count(p, failure))
        }
        Step::Penalize { test, negates } => {
            let penalty = if negates { matching(p, test) } else { count(p, test) };
            format!("({} - {penalty})", not_matching(p, test))
        }
        Step::Margin { target, is_under: true } => format!("({target} - {p})"),
        Step::Margin { target, is_under: false } => format!("({p} - {target})"),
        Step::Multiply(factor) => format!("{p} * {factor}"),
        Step::Clamp(..) | Step::CountParity(_) => return None,
    })
}

fn count(p: &str, test: Test<i64>) -> String {
    format!("count({p} {} {})", test.compare.symbol(), test.value)
}

/// The pool of the dice that pass.
fn matching(p: &str, test: Test<i64>) -> String {
    match test.compare {
        Compare::AtLeast | Compare::Greater => format!("highest({}, {p})", count(p, test)),
        Compare::AtMost | Compare::Less => format!("lowest({}, {p})", count(p, test)),
        Compare::Equal => format!("{} of {}", count(p, test), test.value),
        Compare::NotEqual => format!("without({p}, size({p}) of {})", test.value),
    }
}

fn not_matching(p: &str, test: Test<i64>) -> String {
    matching(p, Test { compare: test.compare.opposite(), value: test.value })
}

/// A test as it follows a modifier for which a bare number means equality.
fn test_suffix(Test { compare, value }: Test<i64>) -> String {
    match compare {
        Compare::Equal if value >= 0 => value.to_string(),
        Compare::Equal => format!("={value}"),
        _ => format!("{}{value}", compare.symbol()),
    }
}
