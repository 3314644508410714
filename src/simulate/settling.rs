//! Chooses the warm-up of an endless game, and refuses one that has not settled by then.
//!
//! The trial games have dice of their own, so the verdict does not depend on the seed of a run.

use std::collections::BTreeSet;

use super::batch::{Batch, Batcher};
use super::forever::{GAMES, Pacing};
use crate::die::lane::Cpu;
use crate::error::ErrorKind;
use crate::hint::Change;
use crate::interpret::limits::{DEFAULT_STEPS, RUNAWAY, grows_for_ever, tenfold_budget};
use crate::interpret::player::{Player, Watch};
use crate::lang::ir::{Expr, Pool, Query, Slot, Stmt};
use crate::lang::ops::Reading;
use crate::lang::program::{Endless, Output, Program, Variable};
use crate::lang::source::{Fault, Result};

/// The first warm-up that is tried has so many passes for each unit of budget.
const WARM_UP: f64 = 2000.0;
const MOST_BUDGET: f64 = 100.0;
/// Each is so many times the one before, up to a multiple of the first and a share of a play's steps.
const LONGER: u64 = 4;
const LONGEST: u64 = 64;
const STEPS_PER_WARM_UP_STEP: u64 = 10;
const TRIAL_BATCHES: u64 = 4;
/// A drift of so many standard deviations makes the warm-up longer, and at the longest it is an error.
const LIKELY_DRIFT: f64 = 2.5;
const CLEAR_DRIFT: f64 = 4.0;
/// A pool that has gained so many dice is taken to go on gaining.
const RUNAWAY_DICE: usize = 500;
const MOST_SETUPS: usize = 1000;

pub(super) struct Trial<'a> {
    pub program: &'a Program,
    pub game: Endless<'a>,
    pub cpu: Cpu,
    pub limit: u64,
    pub watch: Watch<'a>,
}

impl Trial<'_> {
    /// The number of passes after which the game is taken to be in its long run.
    pub fn warm_up(&self) -> Result<u64> {
        self.find_warm_up().map_err(|fault| fault.at(self.game.passes.site.0))
    }

    /// Games that are shorter than the warm-up must already be like games that are longer.
    fn find_warm_up(&self) -> Result<u64> {
        let first = (WARM_UP * (self.limit as f64 / DEFAULT_STEPS).clamp(1.0, MOST_BUDGET)) as u64;
        let (longest, watched) = (self.play_one_game(LONGEST * first)?, self.watched());
        let mut warm_up = first.min(longest);
        if watched.is_empty() {
            return Ok(warm_up);
        }
        let program = self.showing(&watched);
        let mut batcher = Batcher::new(&program, self.cpu, self.limit, self.watch);
        loop {
            let early = values_after(&mut batcher, warm_up / LONGER)?;
            let late = values_after(&mut batcher, warm_up * LONGER)?;
            let is_last = warm_up * LONGER > longest;
            let most = if is_last { CLEAR_DRIFT } else { LIKELY_DRIFT };
            match (0..watched.len()).find(|&it| drift(&early[it], &late[it]) > most) {
                None => return Ok(warm_up),
                Some(it) if is_last => {
                    return Err(self.unsettled(watched[it], warm_up, [&early[it], &late[it]]));
                }
                Some(_) => warm_up *= LONGER,
            }
        }
    }

    /// Finds how many passes are affordable, and the variables that soon get out of hand.
    fn play_one_game(&self, wanted: u64) -> Result<u64> {
        let mut player = Player::new(self.program, self.limit, self.watch);
        for _ in 0..MOST_SETUPS {
            player.start_at(0);
            player.run(self.game.setup)?;
            if !player.is_discarded() {
                break;
            }
        }
        if player.is_discarded() {
            return Ok(wanted);
        }
        let changed = self.game.passes.changed();
        let first_sizes: Vec<usize> = changed.iter().map(|&it| player.pool(it).len()).collect();
        let mut effort = 0;
        for pass in 1..wanted {
            player.start_at(0);
            if let Err(fault) = player.pass(self.game.passes) {
                return Err(self.blame_overflow(fault, &player, pass));
            }
            for (&slot, first_size) in changed.iter().zip(&first_sizes) {
                let size = player.pool(slot).len();
                if size > first_size + RUNAWAY_DICE && pass > 1 {
                    return Err(
                        self.grows(slot, &format!("it has {size} dice after {pass} passes"))
                    );
                }
            }
            effort += player.effort();
            if effort > self.limit / STEPS_PER_WARM_UP_STEP {
                return Ok(pass);
            }
        }
        Ok(wanted)
    }

    fn blame_overflow(&self, fault: Fault, player: &Player<'_>, pass: u64) -> Fault {
        let size = |slot: &Slot| player.values[*slot].unsigned_abs();
        match self.game.passes.changed().into_iter().max_by_key(size) {
            Some(slot) if fault.kind() == ErrorKind::Arithmetic && size(&slot) > RUNAWAY => {
                self.grows(slot, &format!("it overflows in pass {pass}"))
            }
            _ => fault,
        }
    }

    fn unsettled(&self, slot: Slot, warm_up: u64, values: [&Vec<i64>; 2]) -> Fault {
        let farthest = |values: &Vec<i64>| {
            values.iter().copied().max_by_key(|value| value.unsigned_abs()).unwrap_or(0)
        };
        let [early, late] = values.map(farthest);
        let fault = if late.unsigned_abs() / 3 > early.unsigned_abs() / 2 {
            self.grows(slot, &format!("it gets to {late} in about {} passes", LONGER * warm_up))
        } else {
            let name = self.program.variables[slot].name.as_deref().unwrap_or_default();
            Fault::limit(format!("`{name}` has not settled after {warm_up} passes"))
                .hint("for the exact long run", Change::Solve)
        };
        if self.limit as f64 >= MOST_BUDGET * DEFAULT_STEPS {
            return fault;
        }
        fault.hint("if it only settles late", tenfold_budget(self.limit))
    }

    fn grows(&self, slot: Slot, evidence: &str) -> Fault {
        let variable = &self.program.variables[slot];
        grows_for_ever(variable.name.as_deref().unwrap_or_default(), variable.is_pool, evidence)
    }

    /// The variables that the passes change and the outputs depend on.
    fn watched(&self) -> Vec<Slot> {
        let mut needed = BTreeSet::new();
        needed.extend(self.game.outputs.iter().flat_map(|stmt| stmt.facts().reads));
        let mut known = None;
        while known.replace(needed.len()) != Some(needed.len()) {
            add_needs(&self.game.passes.body, &mut needed);
        }
        let mut changed = self.game.passes.changed();
        changed.retain(|slot| needed.contains(slot));
        changed
    }

    /// The program with these variables as its outputs. For a pool, that is its size.
    fn showing(&self, slots: &[Slot]) -> Program {
        let (mut program, span) = (self.program.clone(), self.program.span);
        program.body.truncate(self.game.setup.len() + 1);
        program.outputs.clear();
        for &shown in slots {
            let value = if program.variables[shown].is_pool {
                Expr::read(Query::Read(Reading::Size, Pool::Var(shown)), span)
            } else {
                Expr::var(shown, span)
            };
            let slot = program.variables.len();
            program.variables.push(Variable::default());
            program.body.push(Stmt::Set(slot, value));
            let name = String::new();
            program.outputs.push(Output { name, slot, is_text: false, is_yes_no: false });
        }
        program
    }
}

/// Each output in each of the trial games, which are the same games every time.
fn values_after(batcher: &mut Batcher<'_>, warm_up: u64) -> Result<Vec<Vec<i64>>> {
    let (plays, pacing) = (GAMES, Some(Pacing { warm_up, passes: 1 }));
    let mut all = vec![Vec::new(); batcher.program.outputs.len()];
    for index in 0..TRIAL_BATCHES {
        let batch = Batch { seed: 0, index, plays, plays_of_run: plays as u64, pacing };
        for (all, values) in all.iter_mut().zip(batcher.play(batch)?.results.to_numbers()) {
            all.extend(values);
        }
    }
    Ok(all)
}

/// By how many standard deviations the later values differ, in a paired test on the ranks of their sizes.
fn drift(early: &[i64], late: &[i64]) -> f64 {
    let mut sizes: Vec<u64> = early.iter().chain(late).map(|value| value.unsigned_abs()).collect();
    sizes.sort_unstable();
    let rank = |value: &i64| sizes.partition_point(|&size| size < value.unsigned_abs()) as f64;
    let gains = || early.iter().zip(late).map(|(early, late)| rank(late) - rank(early));
    let spread = gains().map(|gain| gain * gain).sum::<f64>().sqrt();
    gains().sum::<f64>().abs() / spread.max(1.0)
}

/// Adds the slots that these statements read in order to write those that are needed.
fn add_needs(stmts: &[Stmt], needed: &mut BTreeSet<Slot>) {
    for stmt in stmts.iter().rev() {
        if !stmt.writes().iter().any(|slot| needed.contains(slot)) {
            continue;
        }
        match stmt {
            Stmt::If(arms, otherwise) => {
                for (condition, body) in arms {
                    needed.extend(&condition.facts.reads);
                    add_needs(body, needed);
                }
                add_needs(otherwise, needed);
            }
            Stmt::Loop(inner) => {
                needed.extend(&inner.again.facts.reads);
                add_needs(&inner.body, needed);
            }
            _ => needed.extend(stmt.facts().reads),
        }
    }
}
