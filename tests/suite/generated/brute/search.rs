//! The value of a game, by trying every option after every roll.

use std::cell::Cell;

use super::{Brute, DISCARDED, Ways, World, sure};
use crate::generated::syntax::Game;

/// `None` if finding it is too much work, or some play can fail or go on for long.
pub fn best_value(game: &Game) -> Option<f64> {
    let brute = Brute { script: &game.script, work: Cell::new(0), can_fail: Cell::new(false) };
    let start = brute.run(&game.script.body, sure(World::from([(DISCARDED, vec![0])])));
    let value = mean(start, |world| brute.value(game, 0, world));
    value.filter(|_| !brute.is_tired() && !brute.can_fail.get())
}

fn mean<T>(ways: Ways<T>, value: impl Fn(&T) -> Option<f64>) -> Option<f64> {
    if ways.values().sum::<f64>() < 1.0 - 1e-7 {
        return None;
    }
    ways.iter().map(|(way, chance)| Some(chance * value(way)?)).sum()
}

fn only<T>(ways: Ways<T>) -> Option<T> {
    ways.into_keys().next()
}

impl Brute<'_> {
    /// After so many turns.
    fn value(&self, game: &Game, done: usize, world: &World) -> Option<f64> {
        if done == game.rounds * game.turns.len() {
            return mean(self.num(&game.script.outputs[0], world), |&goal| Some(goal as f64));
        }
        let turn = &game.turns[done % game.turns.len()];
        let go_on =
            |worlds| mean(self.run(&turn.after, worlds), |it| self.value(game, done + 1, it));
        let mut values = Vec::new();
        for option in only(self.options(&turn.options, world))? {
            let mut chosen = world.clone();
            chosen.insert(turn.name, option);
            if only(self.num(&turn.test, &chosen))? != 0 {
                values.push(go_on(self.block(&turn.body, &chosen))?);
            }
        }
        let wants_more = (only(self.num(&turn.player, world))? == 1) == game.is_maximized;
        let best = values.into_iter().reduce(if wants_more { f64::max } else { f64::min });
        best.or_else(|| go_on(sure(world.clone())))
    }
}
