//! How many plays each batch has. That follows from the program and the batch's index alone.

use std::sync::Arc;

use super::column::SEGMENT;
use super::stored::MAX_STORED_DICE;
use crate::die::bulk::BLOCK;
use crate::interpret::start::Start;
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Level, Part};

/// The lanes of all variables together that stay in the cache.
const LANES_IN_CACHE: usize = 1 << 19;
/// The lanes of all variables together that one thread may hold.
const LANES_IN_MEMORY: usize = 1 << 25;
/// The first batches are one block each, so that a few slow plays still use every thread, show
/// progress, and meet their errors early.
pub(super) const SMALL_BATCHES: u64 = 32;
/// After those, so many batches have each size before it doubles.
const BATCHES_OF_A_SIZE: u64 = 4;

/// The plays in a full batch. A loop needs more, since its last passes are over a few lanes. A lane's
/// index must fit 16 bits.
pub(super) fn lanes(program: &Compiled) -> usize {
    let in_memory = LANES_IN_MEMORY / program.variables.len().next_power_of_two();
    fastest_lanes(program).min(in_memory).max(SEGMENT)
}

fn fastest_lanes(program: &Compiled) -> usize {
    if !program.loops {
        return lanes_in_cache(program.variables.len()).clamp(1 << 12, 1 << 14);
    }
    let mut dice = 0;
    for stmt in &program.body {
        stmt.parts(Level::default(), &mut |part| dice = dice.max(most_dice(part)));
    }
    lanes_in_cache(program.variables.len() + dice).clamp(1 << 14, 1 << 16)
}

fn lanes_in_cache(columns: usize) -> usize {
    LANES_IN_CACHE / columns.next_power_of_two()
}

/// A guess at the most dice that a piece of code holds at once: the largest operand of a pool.
fn most_dice(part: Part<'_>) -> usize {
    let Part::Expr(expr, level) = part else { return 0 };
    if level.in_operand {
        let count = expr.constant().map_or(MAX_STORED_DICE, i64::unsigned_abs);
        return count.min(MAX_STORED_DICE) as usize;
    }
    let mut most = 0;
    expr.kind.parts(&mut |part| most = most.max(most_dice(part)));
    most
}

/// The index of a batch's first play, if a full batch has so many `lanes`.
pub(super) fn first_play(batch: u64, lanes: u64) -> u64 {
    let (mut size, mut batches_of_size) = (BLOCK as u64, SMALL_BATCHES);
    let (mut plays, mut left) = (0, batch);
    while size < lanes && left > batches_of_size {
        plays += size * batches_of_size;
        left -= batches_of_size;
        (size, batches_of_size) = (2 * size, BATCHES_OF_A_SIZE);
    }
    left.saturating_mul(size).saturating_add(plays)
}

/// The most values that the games of one batch give, which bounds its memory.
const MOST_VALUES: usize = 1 << 17;
/// Games without a warm-up cost little, so up to this many plays each is a game of its own.
const MANY_GAMES: u64 = 1 << 20;
const GAMES_WITHOUT_WARM_UP: usize = 16 * BLOCK;

/// How each game is played.
pub(super) struct Pacing {
    pub start: Arc<Start>,
    /// The passes that are counted.
    pub passes: usize,
    /// The games of one batch.
    pub games: usize,
}

impl Pacing {
    /// A longer run has both more games and longer ones.
    pub fn for_run(start: Arc<Start>, plays: u64, outputs: usize) -> Self {
        let (games, passes) = match *start {
            Start::Known(_) => (GAMES_WITHOUT_WARM_UP, plays / MANY_GAMES),
            Start::WarmUp(_) => (BLOCK, plays.isqrt() / 4),
        };
        let passes = passes.min((MOST_VALUES / games / outputs) as u64).max(1);
        Self { start, passes: passes as usize, games }
    }

    pub fn plays_in_batch(&self) -> usize {
        self.games * self.passes
    }

    pub(crate) fn games_for(&self, round: Round) -> usize {
        round.plays.div_ceil(self.passes)
    }

    /// The places of one game's passes among the plays of a round.
    pub(crate) fn places(&self, game: usize) -> impl Iterator<Item = u32> + use<> {
        (game * self.passes..(game + 1) * self.passes).map(|place| place as u32)
    }
}

/// Some plays, and the dice for them.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub seed: u64,
    pub stream: u64,
    pub plays: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loop_of_few_dice_gets_the_longest_columns() {
        let lanes_of = |text: &str| lanes(&crate::lang::check::compiled(text));
        assert_eq!(lanes_of(crate::games::find("delta").unwrap().source()), 65_536);
        assert_eq!(lanes_of("var t = 0; repeat { t += 250d4!kh3 } until d9 != 1; t"), 16_384);
    }
}
