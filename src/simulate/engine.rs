//! What a batch needs of an engine, so that columns and single plays serve alike.

use super::arithmetic::Number;
use super::column::Column;
use super::counter::Counter;
use super::machine::{Last, Machine, Outcome};
use super::sizes::{Pacing, Round};
use crate::die::lane::Cpu;
use crate::die::words::Source;
use crate::interpret::player::Player;
use crate::lang::compiled::{Compiled, Endless};

/// For each slot of the outputs, its value in each play.
pub(super) type Numbers = Vec<Vec<i64>>;

/// The plays of a round that `given` has left.
pub(super) struct Kept {
    /// The place of each among all the plays.
    pub places: Vec<u32>,
    pub numbers: Numbers,
    /// No play took more steps than this.
    pub most_steps: u64,
}

pub(super) trait Engine {
    /// For a program without `given`.
    fn play(&mut self, round: Round) -> Outcome<Box<dyn Results>>;
    fn play_and_sift(&mut self, round: Round) -> Outcome<Kept>;
    /// Each play is a pass of an endless game.
    fn play_passes(&mut self, round: Round, game: Endless<'_>, pacing: &Pacing) -> Outcome<Kept>;
}

/// The outputs of one batch.
pub(super) trait Results {
    fn count_into(&self, counters: &mut [Counter]);
    fn to_numbers(&self) -> Numbers;
}

impl<T: Number> Results for (Vec<Column<T>>, usize) {
    fn count_into(&self, counters: &mut [Counter]) {
        let mut rest = &self.0[..];
        for counter in counters {
            match rest.split_off(..counter.width()).unwrap_or_default() {
                [column] if let Some(value) = column.uniform() => {
                    counter.add_many(value.into(), self.1 as u64)
                }
                [column] => counter.add(&column.lanes()[..self.1]),
                columns => {
                    counter.add_together(self.1, |cell, play| columns[cell].get(play).into())
                }
            }
        }
    }

    fn to_numbers(&self) -> Numbers {
        self.0
            .iter()
            .map(|column| (0..self.1).map(|lane| column.get(lane).into()).collect())
            .collect()
    }
}

impl Results for Numbers {
    fn count_into(&self, counters: &mut [Counter]) {
        let mut rest = &self[..];
        for counter in counters {
            match rest.split_off(..counter.width()).unwrap_or_default() {
                [] => {}
                [values] => counter.add(values),
                cells => counter.add_together(cells[0].len(), |cell, play| cells[cell][play]),
            }
        }
    }

    fn to_numbers(&self) -> Numbers {
        self.clone()
    }
}

impl<T: Number> Engine for Machine<'_, T> {
    fn play(&mut self, Round { seed, stream, plays }: Round) -> Outcome<Box<dyn Results>> {
        let all = self.start(seed, stream, plays);
        self.run(&self.program.body, Last::End, &all)?;
        Ok(Box::new((self.outputs(), plays)))
    }

    fn play_and_sift(&mut self, Round { seed, stream, plays }: Round) -> Outcome<Kept> {
        let all = self.start(seed, stream, plays);
        self.run(&self.program.body, Last::End, &all)?;
        self.player.look()?;
        let places = self.columns.indices(&self.not_discarded(&all));
        // If no play is left, the outputs may not be set.
        let columns = if places.is_empty() { Vec::new() } else { self.outputs() };
        let of_kept = |column: &Column<T>| {
            places.iter().map(|&place| column.get(place.into()).into()).collect()
        };
        let numbers = columns.iter().map(of_kept).collect();
        let places = places.into_iter().map(u32::from).collect();
        Ok(Kept { places, numbers, most_steps: self.most_steps })
    }

    fn play_passes(&mut self, round: Round, game: Endless<'_>, pacing: &Pacing) -> Outcome<Kept> {
        self.play_games(round, game, pacing)
    }
}

pub(super) struct PlayByPlay<'a> {
    pub program: &'a Compiled,
    pub player: Player<'a>,
    pub cpu: Cpu,
}

impl PlayByPlay<'_> {
    pub fn start(&mut self, round: Round) {
        self.player.rng = Source::new(self.cpu, round.seed, round.stream).single;
    }

    pub fn record(&self, numbers: &mut Numbers) {
        for (values, slot) in numbers.iter_mut().zip(self.program.output_slots()) {
            values.push(self.player.values[slot]);
        }
    }
}

impl Engine for PlayByPlay<'_> {
    fn play(&mut self, round: Round) -> Outcome<Box<dyn Results>> {
        Ok(Box::new(self.play_and_sift(round)?.numbers))
    }

    fn play_and_sift(&mut self, round: Round) -> Outcome<Kept> {
        self.start(round);
        let numbers = vec![Vec::new(); self.program.output_slots().count()];
        let mut kept = Kept { places: Vec::new(), numbers, most_steps: 0 };
        for place in 0..round.plays {
            self.player.start_at(0);
            self.player.run(&self.program.body)?;
            self.player.look()?;
            kept.most_steps = kept.most_steps.max(self.player.steps);
            if !self.player.is_discarded() {
                kept.places.push(place as u32);
                self.record(&mut kept.numbers);
            }
        }
        Ok(kept)
    }

    fn play_passes(&mut self, round: Round, game: Endless<'_>, pacing: &Pacing) -> Outcome<Kept> {
        self.play_games(round, game, pacing)
    }
}
