//! Finds out, with little work, whether simulating a program is worth advising.

use super::Simulator;
use crate::interpret::limits::step_limit;
use crate::interpret::player::Player;
use crate::lang::compiled::Program;

const MOST_PLAYS: usize = 100_000;
/// All the plays together may take so many times the steps that one may. If their length has no
/// mean, as in a fair walk, one of them is then all but sure to pass its limit.
const LIMITS_OF_STEPS: u64 = 5;

impl Simulator<'_> {
    /// Whether a run of many plays is likely to be refused for passing a limit.
    pub(crate) fn would_refuse(&self, program: &Program) -> bool {
        if !program.loops || program.has_choices {
            return false;
        }
        if program.endless().is_some() {
            return self.run(program, 1).is_err_and(|error| error.is_limit());
        }
        let watch = || self.progress.as_ref().is_none_or(|report| report(0).is_continue());
        let limit = step_limit(self.budget);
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
}
