//! Plays one batch, in the narrowest lanes that hold its numbers.
//!
//! A batch starts in 16-bit lanes. If any number does not fit, the same batch is played again in
//! wider ones. Rolls do not depend on the width, so neither do the results.

use super::engine::{Engine, PlayByPlay, Results, Round};
use super::forever::Pacing;
use super::machine::{Machine, Outcome, Stop};
use super::stored::MAX_STORED_DICE;
use crate::die::lane::Cpu;
use crate::interpret::player::{Player, Watch};
use crate::lang::program::Program;
use crate::lang::source::Result;

/// A column for each variable of a larger program would take too much memory.
const MAX_COLUMN_VARIABLES: usize = 2000;

#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub seed: u64,
    pub index: u64,
    pub plays: usize,
    pub plays_of_run: u64,
    /// For a program with `forever`.
    pub pacing: Option<Pacing>,
}

impl Batch {
    pub fn first_round(self) -> Round {
        Round { seed: self.seed, stream: self.index, plays: self.plays }
    }
}

pub(super) struct Played {
    pub results: Box<dyn Results>,
    pub discarded: u64,
}

pub(super) struct Batcher<'a> {
    pub program: &'a Program,
    pub limit: u64,
    cpu: Cpu,
    watch: Watch<'a>,
    engine: Box<dyn Engine + 'a>,
    /// The width of the engine's numbers.
    bits: u32,
}

impl<'a> Batcher<'a> {
    pub fn new(program: &'a Program, cpu: Cpu, limit: u64, watch: Watch<'a>) -> Self {
        let suits_columns = program.variables.len() <= MAX_COLUMN_VARIABLES
            && program.goal.is_none()
            && !has_large_pools(program, limit, watch);
        let (engine, bits): (Box<dyn Engine>, _) = if suits_columns {
            (Box::new(Machine::<i16>::new(program, cpu, limit, watch)), i16::BITS)
        } else {
            let player = Player::new(program, limit, watch);
            (Box::new(PlayByPlay { program, player, cpu }), i64::BITS)
        };
        Self { program, cpu, limit, watch, engine, bits }
    }

    pub fn play(&mut self, batch: Batch) -> Result<Played> {
        if self.program.condition.is_some() || batch.pacing.is_some() {
            return self.play_until_kept(batch);
        }
        let results = self.in_narrowest(|engine| engine.play(batch.first_round()))?;
        Ok(Played { results, discarded: 0 })
    }

    /// Does `work` again in wider lanes, until its numbers fit.
    pub fn in_narrowest<R>(&mut self, work: impl Fn(&mut dyn Engine) -> Outcome<R>) -> Result<R> {
        let Self { program, cpu, limit, watch, .. } = *self;
        loop {
            (self.engine, self.bits) = match (work(&mut *self.engine), self.bits) {
                (Ok(result), _) => return Ok(result),
                (Err(Stop::Fault(fault)), _) => return Err(fault),
                (Err(_), i64::BITS) => return Err(crate::lang::ops::overflow()),
                // The page does without the middle width, to be a smaller download.
                (Err(Stop::TooNarrow), i16::BITS) if !cfg!(target_family = "wasm") => {
                    (Box::new(Machine::<i32>::new(program, cpu, limit, watch)) as _, i32::BITS)
                }
                (Err(_), _) => {
                    (Box::new(Machine::<i64>::new(program, cpu, limit, watch)) as _, i64::BITS)
                }
            };
        }
    }
}

/// Whether a few trial plays keep more dice in a variable than suits columns. They have dice of
/// their own, so the answer adds no bias.
fn has_large_pools(program: &Program, limit: u64, watch: Watch<'_>) -> bool {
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
