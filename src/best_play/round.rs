//! A game that a person plays as player 1.
//!
//! It is played from its start each time, with the same dice, up to the first move that is not given.
//! So a front end keeps only the seed and the moves.

use std::sync::{Arc, Mutex, PoisonError};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::columns::Column;
use super::position::Position;
use super::solved::Solved;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::value::Value;
use crate::interpret::limits::step_limit;
use crate::interpret::player::Player;
use crate::interpret::trace::Tracer;
use crate::lang::ir::{Chosen, Pick, Policy};
use crate::roll::Play;

/// A game so far, from [`Strategy::play`](crate::best_play::Strategy::play).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Round {
    /// What has happened. It has no values until the game is over.
    pub play: Play,
    /// One for each [`Event::Choice`](crate::Event::Choice), in order.
    pub decisions: Vec<Decision>,
    /// Where the person is to move, with any running totals added to the state. `None` at the end.
    pub waiting: Option<Position>,
}

/// A choice that was made in a [`Round`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// Where it was made.
    pub position: Position,
    /// The place of the option among the position's.
    pub taken: usize,
    /// It was the person's move: player 1 had more than one option.
    pub is_yours: bool,
}

impl Round {
    /// What the person's moves have lost against the best ones, in all. `None` if one of them led to
    /// where the game cannot be made to end.
    pub fn loss(&self) -> Option<f64> {
        let yours = self.decisions.iter().filter(|decision| decision.is_yours);
        yours
            .map(|it| it.position.options[it.taken].loss)
            .try_fold(0.0, |sum, loss| Some(sum + loss?))
    }
}

struct Person {
    solved: Arc<Solved>,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    /// The next is last.
    moves_left: Vec<usize>,
    decisions: Vec<Decision>,
    waiting: Option<Position>,
}

impl Policy for Person {
    fn pick(&self, chosen: &Chosen, known: &[&[i64]]) -> Result<Option<Pick>> {
        let best = self.solved.pick(chosen, known)?;
        if chosen.only_tests || best.is_none() {
            return Ok(best);
        }
        let (solved, choice) = (&self.solved, self.solved.code.choice_of(chosen.slot));
        let held = |(column, dice): (Column, &&[i64])| {
            let (program, coding) = (&solved.code.program, column.coding);
            match column.is_pool {
                true => (column.name, program.pool_value(coding, dice.iter().copied())),
                false => (column.name, program.value(coding, dice[0])),
            }
        };
        let state = solved.code.columns(choice.site).into_iter().zip(known).map(held).collect();
        let mut record = self.record.lock().unwrap_or_else(PoisonError::into_inner);
        solved.with_position(choice, known, |part, node| {
            let position = solved.position(choice, state, part, node);
            let (options, mut taken) = (position.options.len(), position.best);
            let is_yours = position.player == 1 && options > 1;
            if is_yours {
                let Some(given) = record.moves_left.pop() else {
                    record.waiting = Some(position);
                    return Err(Fault::cancelled());
                };
                taken = given;
            }
            if taken >= options {
                let message =
                    format!("a move is a place among {options} options, from 0, not {taken}");
                return Err(Fault::new(ErrorKind::Invalid, message));
            }
            record.decisions.push(Decision { position, taken, is_yours });
            Ok(solved.option(choice, part, node, taken as u32))
        })?
    }
}

pub(super) fn play(solved: &Arc<Solved>, seed: u64, moves: &[usize]) -> Result<Round> {
    let record = Record { moves_left: moves.iter().rev().copied().collect(), ..Record::default() };
    let person = Arc::new(Person { solved: Arc::clone(solved), record: Mutex::new(record) });
    let program = solved.played_by(Arc::clone(&person) as Arc<dyn Policy>);
    let mut player = Player::new(&program, step_limit(solved.budget), &|| true);
    player.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    player.tracer = Some(Tracer::new(&program));
    let ending = player.run(&program.body);

    let mut record = person.record.lock().unwrap_or_else(PoisonError::into_inner);
    let Record { decisions, mut waiting, .. } = std::mem::take(&mut *record);
    let mut values: Vec<Value> = Vec::new();
    match &mut waiting {
        Some(position) => {
            let totals = solved.code.totals.iter();
            position
                .state
                .extend(totals.map(|&slot| program.named_value(slot, &[player.values[slot]])));
        }
        None => {
            ending?;
            values.extend(program.output_values(&player.values));
        }
    }
    let play = Play::new(values, player.tracer.map(Tracer::finish).unwrap_or_default(), 0);
    Ok(Round { play, decisions, waiting })
}
