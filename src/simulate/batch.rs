//! Plays one batch, in the narrowest lanes that hold its numbers.
//!
//! A batch starts in 8-bit lanes. If any number does not fit, the same batch is played again in
//! wider ones. Rolls do not depend on the width, so neither do the results.

use super::engine::{Engine, PlayByPlay, Results};
use super::machine::{Machine, Outcome, Stop};
use super::sizes::{Pacing, Round, lanes};
use super::stored::MAX_STORED_DICE;
use crate::base::fault::{Result, overflow};
use crate::die::lane::Cpu;
use crate::interpret::player::{Player, Watch};
use crate::lang::compiled::Compiled;

/// A column for each variable of a larger program would take too much memory.
const MAX_COLUMN_VARIABLES: usize = 1 << 15;
/// The narrowest lanes are tried again this often, since a large number may have been a rare one.
const BATCHES_BETWEEN_TRIES: u64 = 256;

#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub seed: u64,
    pub index: u64,
    pub plays: usize,
    pub plays_of_run: u64,
    /// For a program with `forever`.
    pub pacing: Option<&'a Pacing>,
}

impl Batch<'_> {
    pub fn first_round(self) -> Round {
        Round { seed: self.seed, stream: self.index, plays: self.plays }
    }
}

pub(super) struct Played {
    pub results: Box<dyn Results>,
    pub discarded: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Width {
    Bits8,
    Bits16,
    Bits64,
    PlayByPlay,
}

pub(super) struct Batcher<'a> {
    pub program: &'a Compiled,
    pub limit: u64,
    /// The plays in a full batch.
    pub lanes: usize,
    cpu: Cpu,
    watch: Watch<'a>,
    width: Width,
    /// Made for `width` when it is needed.
    engine: Option<Box<dyn Engine + 'a>>,
    batches: u64,
}

impl<'a> Batcher<'a> {
    pub fn new(program: &'a Compiled, cpu: Cpu, limit: u64, watch: Watch<'a>) -> Self {
        let suits_columns = program.variables.len() <= MAX_COLUMN_VARIABLES
            && program.goal.is_none()
            && !has_large_pools(program, limit, watch);
        let width = if suits_columns { Width::Bits8 } else { Width::PlayByPlay };
        Self { program, limit, lanes: lanes(program), cpu, watch, width, engine: None, batches: 0 }
    }

    pub fn play(&mut self, batch: Batch<'_>) -> Result<Played> {
        self.batches += 1;
        let has_widened = self.width != Width::Bits8 && self.width != Width::PlayByPlay;
        if has_widened && self.batches.is_multiple_of(BATCHES_BETWEEN_TRIES) {
            (self.width, self.engine) = (Width::Bits8, None);
        }
        if self.program.condition.is_some() || batch.pacing.is_some() {
            return self.play_until_kept(batch);
        }
        let results = self.in_narrowest(|engine| engine.play(batch.first_round()))?;
        Ok(Played { results, discarded: 0 })
    }

    /// Does `work` again in wider lanes, until its numbers fit.
    pub fn in_narrowest<R>(&mut self, work: impl Fn(&mut dyn Engine) -> Outcome<R>) -> Result<R> {
        loop {
            self.width = match (work(self.engine()), self.width) {
                (Ok(result), _) => return Ok(result),
                (Err(Stop::Fault(fault)), _) => return Err(fault),
                (Err(_), Width::Bits64 | Width::PlayByPlay) => return Err(overflow()),
                (Err(Stop::TooNarrow), Width::Bits8) => Width::Bits16,
                (Err(_), _) => Width::Bits64,
            };
            self.engine = None;
        }
    }

    fn engine(&mut self) -> &mut dyn Engine {
        let Self { program, cpu, limit, watch, width, .. } = *self;
        let engine = self.engine.get_or_insert_with(|| match width {
            Width::Bits8 => Box::new(Machine::<i8>::new(program, cpu, limit, watch)),
            Width::Bits16 => Box::new(Machine::<i16>::new(program, cpu, limit, watch)),
            Width::Bits64 => Box::new(Machine::<i64>::new(program, cpu, limit, watch)),
            Width::PlayByPlay => {
                Box::new(PlayByPlay { program, player: Player::new(program, limit, watch), cpu })
            }
        });
        &mut **engine
    }
}

/// Whether a few trial plays keep more dice in a variable than suits columns. They have dice of
/// their own, so the answer adds no bias.
fn has_large_pools(program: &Compiled, limit: u64, watch: Watch<'_>) -> bool {
    const TRIAL_PLAYS: usize = 32;
    const TRIAL_STEPS: u64 = 100_000;
    if !program.variables.iter().any(|variable| variable.is_pool && variable.is_mutable) {
        return false;
    }
    let (mut player, mut steps) = (Player::new(program, limit, watch), 0);
    for _ in 0..TRIAL_PLAYS {
        player.start_at(0);
        let has_failed = player.run(&program.body).is_err();
        steps += player.steps;
        if has_failed || steps > TRIAL_STEPS {
            break;
        }
    }
    player.largest_variable as u64 > MAX_STORED_DICE
}
