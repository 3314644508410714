//! Finds out, with little work, whether simulating a program is worth advising.

use crate::base::limits::{Limits, Progress};
use crate::interpret::limits::step_limit;
use crate::interpret::player::Player;
use crate::lang::compiled::Compiled;

const MOST_PLAYS: usize = 100_000;
/// All the plays together may take so many times the steps that one may. If their length has no
/// mean, as in a fair walk, one of them is then all but sure to pass its limit.
const LIMITS_OF_STEPS: u64 = 5;

/// Whether a run of many plays is likely to meet one that passes its limit.
pub(crate) fn has_too_long_plays(program: &Compiled, limits: &Limits) -> bool {
    let watch = || limits.goes_on(Progress::Budget(1.0));
    let limit = step_limit(limits.budget);
    let (mut player, mut effort) = (Player::new(program, limit, &watch), 0);
    for _ in 0..MOST_PLAYS {
        player.start_at(0);
        if let Err(fault) = player.run(&program.body) {
            return fault.is_limit();
        }
        effort += player.effort();
        if effort / LIMITS_OF_STEPS > limit {
            break;
        }
    }
    false
}
