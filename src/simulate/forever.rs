//! Counts the passes of endless games.
//!
//! One game would show only one of several fates, so many are played. Each is counted only after a
//! warm-up, whose length is random so that a periodic game is met in each of its phases.

use rand::Rng;

use super::arithmetic::Number;
use super::column::Column;
use super::control::Last;
use super::engine::{Kept, PlayByPlay, Round};
use super::machine::{Machine, Outcome, Stop};
use crate::die::bulk::BLOCK;
use crate::lang::program::Endless;

/// The games of one batch.
pub(super) const GAMES: usize = BLOCK;
/// The most values that one game gives, which bounds the memory of a batch.
const MOST_VALUES: usize = 2048;
/// A warm-up is longer by a random share of each. That is even over any period that divides one of
/// them, and nearly so over other short ones.
const PHASES: [u64; 2] = [840, 600];
/// The same for games that are too slow for that.
const FEW_PHASES: [u64; 2] = [12, 10];
const LEAST_WARM_UP_FOR_PHASES: u64 = 500;

/// How each game is played.
#[derive(Clone, Copy)]
pub(super) struct Pacing {
    pub warm_up: u64,
    /// The passes that are counted.
    pub passes: usize,
}

impl Pacing {
    /// A longer run has both more games and longer ones.
    pub fn for_run(warm_up: u64, plays: u64, outputs: usize) -> Self {
        let passes = (plays.isqrt() / 4).min((MOST_VALUES / outputs) as u64).max(1);
        Self { warm_up, passes: passes as usize }
    }

    fn phases(self) -> [u64; 2] {
        if self.warm_up >= LEAST_WARM_UP_FOR_PHASES { PHASES } else { FEW_PHASES }
    }

    /// The passes that one game adds to its warm-up.
    fn random_phase(self, rng: &mut impl Rng) -> u64 {
        self.phases().iter().map(|phases| rng.next_u64() % phases).sum()
    }

    fn games(self, round: Round) -> usize {
        round.plays.div_ceil(self.passes)
    }

    /// The places of one game's passes among the plays of a round.
    fn places(self, game: usize) -> impl Iterator<Item = u32> {
        (game * self.passes..(game + 1) * self.passes).map(|place| place as u32)
    }
}

impl<T: Number> Machine<'_, T> {
    pub(super) fn play_games(
        &mut self,
        round: Round,
        game: Endless<'_>,
        pacing: Pacing,
    ) -> Outcome<Kept> {
        let all = self.start(round.seed, round.stream, pacing.games(round));
        self.run(game.setup, Last::Nothing, &all)?;
        let playing = self.not_discarded(&all);
        let lanes = self.columns.indices(&playing);
        let places: Vec<u32> = lanes.iter().flat_map(|&lane| pacing.places(lane.into())).collect();
        let numbers = vec![vec![0; places.len()]; self.program.outputs.len()];
        let mut kept = Kept { places, numbers, most_steps: self.most_steps };
        if lanes.is_empty() {
            return Ok(kept);
        }
        self.warm_up(game, pacing, &playing)?;
        for pass in 0..pacing.passes {
            self.pass(game, &playing)?;
            self.run(game.outputs, Last::Nothing, &playing)?;
            for (values, column) in kept.numbers.iter_mut().zip(self.outputs()) {
                for (of_game, &lane) in values.chunks_mut(pacing.passes).zip(&lanes) {
                    of_game[pass] = column.get(lane.into()).into();
                }
            }
        }
        Ok(kept)
    }

    fn warm_up(&mut self, game: Endless<'_>, pacing: Pacing, playing: &Column<T>) -> Outcome<()> {
        let longest: u64 = pacing.phases().iter().sum();
        T::fit(longest as i64).ok_or(Stop::TooNarrow)?;
        let rng = &mut self.stream.source.single;
        let phases =
            self.columns.make(|lanes| lanes.fill_with(|| T::wrap(pacing.random_phase(rng) as i64)));
        for pass in (0..longest).map(|pass| T::wrap(pass as i64)) {
            let is_early = move |[playing, phase]: [T; 2]| playing & T::mask(pass < phase);
            let early = self.columns.map([playing, &phases], is_early);
            if self.columns.any(&early) {
                self.pass(game, &early)?;
            }
        }
        (0..pacing.warm_up).try_for_each(|_| self.pass(game, playing))
    }

    /// The limit on steps is for each pass.
    fn pass(&mut self, game: Endless<'_>, playing: &Column<T>) -> Outcome<()> {
        self.forget_steps();
        self.tick()?;
        self.run(&game.passes.body, Last::Nothing, playing).map(drop)
    }
}

impl PlayByPlay<'_> {
    pub(super) fn play_games(
        &mut self,
        round: Round,
        game: Endless<'_>,
        pacing: Pacing,
    ) -> Outcome<Kept> {
        self.start(round);
        let numbers = vec![Vec::new(); self.program.outputs.len()];
        let mut kept = Kept { places: Vec::new(), numbers, most_steps: 0 };
        for number in 0..pacing.games(round) {
            self.player.start_at(0);
            self.player.run(game.setup)?;
            kept.most_steps = kept.most_steps.max(self.player.steps);
            if self.player.is_discarded() {
                continue;
            }
            kept.places.extend(pacing.places(number));
            let warm_up = pacing.warm_up + pacing.random_phase(&mut self.player.rng);
            for pass in 0..warm_up + pacing.passes as u64 {
                self.player.start_at(0);
                self.player.pass(game.passes)?;
                if pass >= warm_up {
                    self.player.run(game.outputs)?;
                    self.record(&mut kept.numbers);
                }
            }
        }
        Ok(kept)
    }
}
