//! Plays one batch, in the narrowest lanes that hold its numbers.
//!
//! A batch starts in 16-bit lanes. If any number does not fit, the same batch is played again in
//! wider ones. Rolls do not depend on the width, so neither do the results.

use super::arithmetic::Number;
use super::column::Column;
use super::machine::{Machine, Stop};
use super::stored::MAX_STORED_DICE;
use super::tally::Counter;
use crate::die::bulk::Stream;
use crate::die::lane::Cpu;
use crate::interpret::player::{Player, Watch};
use crate::lang::program::Program;
use crate::lang::source::Result;

/// A column for each variable of a larger program would take too much memory.
const MAX_COLUMN_VARIABLES: usize = 2000;

pub(super) struct Batcher<'a> {
    program: &'a Program,
    cpu: Cpu,
    limit: u64,
    watch: Watch<'a>,
    engine: Engine<'a>,
}

enum Engine<'a> {
    Narrow(Machine<'a, i16>),
    Medium(Machine<'a, i32>),
    Wide(Machine<'a, i64>),
    PlayByPlay(Player<'a>),
}

/// The outputs of one batch.
pub(super) trait Results {
    fn count_into(&self, counters: &mut [Counter]);
    fn to_numbers(&self) -> Vec<Vec<i64>>;
}

impl<T: Number> Results for (Vec<Column<T>>, usize) {
    fn count_into(&self, counters: &mut [Counter]) {
        for (column, counter) in self.0.iter().zip(counters) {
            match column.uniform() {
                Some(value) => counter.add_many(value.into(), self.1 as u64),
                None => counter.add(&column.lanes()[..self.1]),
            }
        }
    }

    fn to_numbers(&self) -> Vec<Vec<i64>> {
        self.0
            .iter()
            .map(|column| (0..self.1).map(|lane| column.get(lane).into()).collect())
            .collect()
    }
}

impl Results for Vec<Vec<i64>> {
    fn count_into(&self, counters: &mut [Counter]) {
        self.iter().zip(counters).for_each(|(values, counter)| counter.add(values));
    }

    fn to_numbers(&self) -> Vec<Vec<i64>> {
        self.clone()
    }
}

impl<'a> Batcher<'a> {
    pub fn new(program: &'a Program, cpu: Cpu, limit: u64, watch: Watch<'a>) -> Self {
        let engine = if program.variables.len() > MAX_COLUMN_VARIABLES
            || has_large_pools(program, limit, watch)
        {
            Engine::PlayByPlay(Player::new(program, limit, watch))
        } else {
            Engine::Narrow(Machine::new(program, cpu, limit, watch))
        };
        Self { program, cpu, limit, watch, engine }
    }

    pub fn play(&mut self, seed: u64, batch: u64, plays: usize) -> Result<Box<dyn Results>> {
        fn boxed<T: Number>(columns: Vec<Column<T>>, plays: usize) -> Box<dyn Results> {
            Box::new((columns, plays))
        }
        let Self { program, cpu, limit, watch, .. } = *self;
        loop {
            let played = match &mut self.engine {
                Engine::Narrow(machine) => {
                    machine.play(seed, batch, plays).map(|columns| boxed(columns, plays))
                }
                Engine::Medium(machine) => {
                    machine.play(seed, batch, plays).map(|columns| boxed(columns, plays))
                }
                Engine::Wide(machine) => {
                    machine.play(seed, batch, plays).map(|columns| boxed(columns, plays))
                }
                Engine::PlayByPlay(player) => {
                    let mut stream = Stream::new(cpu, seed);
                    stream.restart(seed, batch);
                    return Ok(Box::new(play_by_play(program, player, stream, plays)?));
                }
            };
            self.engine = match (played, &self.engine) {
                (Ok(results), _) => return Ok(results),
                (Err(Stop::Fault(fault)), _) => return Err(fault),
                (Err(Stop::TooNarrow), Engine::Narrow(_)) => {
                    Engine::Medium(Machine::new(program, cpu, limit, watch))
                }
                (Err(_), Engine::Wide(_)) => return Err(crate::lang::ops::overflow()),
                (Err(_), _) => Engine::Wide(Machine::new(program, cpu, limit, watch)),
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

fn play_by_play(
    program: &Program,
    player: &mut Player<'_>,
    stream: Stream,
    plays: usize,
) -> Result<Vec<Vec<i64>>> {
    let mut results = vec![Vec::with_capacity(plays); program.outputs.len()];
    player.rng = stream.single;
    for _ in 0..plays {
        player.start_at(0);
        player.run(&program.body)?;
        player.look()?;
        for (values, output) in results.iter_mut().zip(&program.outputs) {
            values.push(player.values[output.slot]);
        }
    }
    Ok(results)
}
