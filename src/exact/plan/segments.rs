//! Cuts the pass of a loop into segments.
//!
//! If one side of a duel has 9 ways to strike and the other 12, a pass has 108 ways to go. With a
//! node of the chain between the blows, it has 21.

use super::steps::{Action, Cycle, Step};
use crate::lang::ir::Expr;
use crate::lang::passes::additions::Usage;

/// The places of the steps that start a new segment. Dice are rolled before and after each, and no
/// variable of the pass's own is alive there, so it has about as many states as the loop's top.
pub(super) fn starts(cycle: &Cycle) -> Vec<usize> {
    const MOST_STEPS: usize = 50;
    let (mut starts, mut has_rolled) = (Vec::new(), false);
    if cycle.body.len() > MOST_STEPS {
        return starts;
    }
    for place in (0..cycle.body.len()).filter(|&place| rolls(&cycle.body[place])) {
        let (before, after) = (Usage::of(&cycle.body[..place]), Usage::of(&cycle.body[place..]));
        let is_needed = |slot| after.touched().any(|it| it == slot) || cycle.again.reads(slot);
        let carries_own = before.written().any(|slot| slot >= cycle.first_own && is_needed(slot));
        if has_rolled && !carries_own {
            starts.push(place);
        }
        has_rolled = true;
    }
    starts
}

fn rolls(step: &Step) -> bool {
    let arm_rolls = |(test, body): &(Expr, Vec<Step>)| test.facts.rolls || body.iter().any(rolls);
    match &step.action {
        Action::Set(_, value) | Action::Reward(value, _) => value.facts.rolls,
        Action::If(arms, otherwise) => arms.iter().any(arm_rolls) || otherwise.iter().any(rolls),
        Action::Throw(_) | Action::Loop(_) => true,
        Action::Discard => false,
    }
}
