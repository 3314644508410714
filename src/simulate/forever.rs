//! Counts the passes of endless games.
//!
//! One game would show only one of several fates, so many are played. Each starts in a state of the
//! long run or, where that is not known, after a warm-up.

use rand::Rng;

use super::arithmetic::Number;
use super::column::Column;
use super::engine::{Kept, PlayByPlay};
use super::machine::{Last, Machine, Outcome, Stop};
use super::sizes::{Pacing, Round};
use super::stored::StoredPool;
use crate::interpret::start::{Start, States, WarmUp};
use crate::lang::compiled::Endless;

/// The passes that one game adds to its warm-up.
fn random_phase(warm_up: WarmUp, rng: &mut impl Rng) -> u64 {
    warm_up.phases.iter().map(|phases| rng.next_u64() % phases).sum()
}

impl<T: Number> Machine<'_, T> {
    pub(super) fn play_games(
        &mut self,
        round: Round,
        game: Endless<'_>,
        pacing: &Pacing,
    ) -> Outcome<Kept> {
        let all = self.start(round.seed, round.stream, pacing.games_for(round));
        self.run(game.setup, Last::Nothing, &all)?;
        let playing = self.not_discarded(&all);
        let lanes = self.columns.indices(&playing);
        let places: Vec<u32> = lanes.iter().flat_map(|&lane| pacing.places(lane.into())).collect();
        let numbers = vec![vec![0; places.len()]; self.program.output_slots().count()];
        let mut kept = Kept { places, numbers, most_steps: self.most_steps };
        if lanes.is_empty() {
            return Ok(kept);
        }
        match &*pacing.start {
            Start::Known(states) => self.enter(states)?,
            Start::WarmUp(warm_up) => self.warm_up(game, *warm_up, &playing)?,
        }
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

    /// Puts each game into a random one of these states.
    fn enter(&mut self, states: &States) -> Outcome<()> {
        let rng = &mut self.stream.source.single;
        let picked: Vec<_> = (0..self.columns.len).map(|_| states.pick(rng.next_u64())).collect();
        for (place, &slot) in states.slots.iter().enumerate() {
            if self.program.variables[slot].is_pool {
                let pools = picked.iter().map(|state| self.fitted_pool(slot, &state[place]));
                let dice = self.pack_pools(&pools.collect::<Outcome<Vec<_>>>()?);
                self.frame.pools[slot] = Some(StoredPool { dice, has_gaps: true, is_sorted: true });
            } else {
                let values = picked.iter().map(|state| T::fit(state[place][0]));
                let values = values.collect::<Option<Vec<T>>>().ok_or(Stop::TooNarrow)?;
                let column = self.columns.make(|lanes| lanes.copy_from_slice(&values));
                self.frame.values[slot] = Some(column);
            }
        }
        Ok(())
    }

    fn warm_up(&mut self, game: Endless<'_>, warm_up: WarmUp, playing: &Column<T>) -> Outcome<()> {
        let longest: u64 = warm_up.phases.iter().sum();
        T::fit(longest as i64).ok_or(Stop::TooNarrow)?;
        let rng = &mut self.stream.source.single;
        let phases = self
            .columns
            .make(|lanes| lanes.fill_with(|| T::wrap(random_phase(warm_up, rng) as i64)));
        for pass in (0..longest).map(|pass| T::wrap(pass as i64)) {
            let is_early = move |[playing, phase]: [T; 2]| playing & T::mask(pass < phase);
            let early = self.columns.map([playing, &phases], is_early);
            if self.columns.any(&early) {
                self.pass(game, &early)?;
            }
        }
        (0..warm_up.passes).try_for_each(|_| self.pass(game, playing))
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
        pacing: &Pacing,
    ) -> Outcome<Kept> {
        self.start(round);
        let numbers = vec![Vec::new(); self.program.output_slots().count()];
        let mut kept = Kept { places: Vec::new(), numbers, most_steps: 0 };
        for number in 0..pacing.games_for(round) {
            self.player.start_at(0);
            self.player.run(game.setup)?;
            kept.most_steps = kept.most_steps.max(self.player.steps);
            if self.player.is_discarded() {
                continue;
            }
            kept.places.extend(pacing.places(number));
            let warm_up = match &*pacing.start {
                Start::Known(states) => {
                    self.enter(states);
                    0
                }
                Start::WarmUp(it) => it.passes + random_phase(*it, &mut self.player.rng),
            };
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

    fn enter(&mut self, states: &States) {
        let state = states.pick(self.player.rng.next_u64());
        for (&slot, dice) in states.slots.iter().zip(state) {
            if self.program.variables[slot].is_pool {
                self.player.set_pool(slot, dice.iter().copied());
            } else {
                self.player.values[slot] = dice[0];
            }
        }
    }
}
