//! A game that a person plays as player 1.
//!
//! It is played from its start each time, with the same dice, up to the first move that is not given.
//! So a front end keeps only the seed and the moves.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::columns::Column;
use super::position::{Position, Shown};
use super::shown::Onlooker;
use super::solved::Solved;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::interpret::limits::step_limit;
use crate::interpret::player::Player;
use crate::interpret::trace::{Event, Tracer};
use crate::lang::ir::{Chosen, Pick, Policy, Slot};
use crate::roll::Play;

/// A game so far, from [`Strategy::play`](crate::best_play::Strategy::play).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Round {
    /// What has happened. It has no values until the game is over.
    pub play: Play,
    /// One for each [`Event::Choice`](crate::Event::Choice), in order. The last hundred have what was
    /// shown.
    pub decisions: Vec<Decision>,
    /// Where the person is to move, with any running totals added to the state. `None` at the end.
    pub waiting: Option<Position>,
    /// At the end, what the program `show`s there, or else the variables of its last loop.
    pub shown: Vec<Shown>,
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
    /// For each of those, the slot of its choice, and its options.
    offered: Vec<(Slot, Vec<Pick>)>,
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
            let picks =
                (0..options as u32).filter_map(|edge| solved.option(choice, part, node, edge));
            record.offered.push((chosen.slot, picks.collect()));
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
    player.at_choices = Some(VecDeque::new());
    let ending = player.run(&program.body);

    let mut record = person.record.lock().unwrap_or_else(PoisonError::into_inner);
    let Record { mut decisions, mut waiting, mut offered, .. } = std::mem::take(&mut *record);
    let trace = player.tracer.take().map(Tracer::finish).unwrap_or_default();
    let (mut values, mut shown) = (Vec::new(), Vec::new());
    let mut onlooker = Onlooker { program: &program, player };
    if let Some(position) = &mut waiting {
        let total = |&slot: &Slot| program.named_value(slot, &[onlooker.player.values[slot]]);
        position.state.extend(solved.code.totals.iter().map(total));
        let (slot, picks) = offered.pop().expect("it was offered");
        onlooker.describe(position, slot, &picks)?;
    } else {
        ending?;
        values = program.output_values(&onlooker.player.values);
        let last_turn = trace.events.iter().rev().find_map(|event| match event {
            Event::Turn { variables, .. } => Some(&variables[..]),
            _ => None,
        });
        shown = onlooker.shown(&program.displays.at_the_end, last_turn.unwrap_or_default())?;
    }
    let earlier = onlooker.player.at_choices.take().unwrap_or_default();
    for ((decision, (slot, picks)), variables) in
        decisions.iter_mut().zip(offered).rev().zip(earlier.into_iter().rev())
    {
        onlooker.player.restore(variables);
        onlooker.describe(&mut decision.position, slot, &picks)?;
    }
    Ok(Round { play: Play::new(values, trace, 0), decisions, waiting, shown })
}
