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

/// The warm-up has so many passes for each unit of budget, but only a share of a play's steps.
const WARM_UP: f64 = 2000.0;
const MOST_BUDGET: f64 = 100.0;
const STEPS_PER_WARM_UP_STEP: u64 = 10;
/// Games after the warm-up are compared with games that are so many times as long.
const LATER: u64 = 8;
/// The standard deviations by which the two must differ.
const CLEAR_LEAD: f64 = 5.0;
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
        let checked = self.play_one_game().and_then(|warm_up| {
            self.compare_with_longer_games(warm_up)?;
            Ok(warm_up)
        });
        checked.map_err(|fault| fault.at(self.game.passes.site.0))
    }

    /// Finds how many passes are affordable, and the variables that soon get out of hand.
    fn play_one_game(&self) -> Result<u64> {
        let wanted = (WARM_UP * (self.limit as f64 / DEFAULT_STEPS).clamp(1.0, MOST_BUDGET)) as u64;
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

    /// In a game that has settled, a variable is as often larger in the longer game as smaller.
    fn compare_with_longer_games(&self, warm_up: u64) -> Result<()> {
        let watched = self.watched();
        if watched.is_empty() {
            return Ok(());
        }
        let program = self.showing(&watched);
        let mut batcher = Batcher::new(&program, self.cpu, self.limit, self.watch);
        let mut play = |index, warm_up| {
            let pacing = Some(Pacing { warm_up, passes: 1 });
            let batch = Batch { seed: 0, index, plays: GAMES, plays_of_run: GAMES as u64, pacing };
            batcher.play(batch).map(|played| played.results.to_numbers())
        };
        let (early, late) = (play(0, warm_up)?, play(1, LATER * warm_up)?);
        for (&slot, (early, late)) in watched.iter().zip(early.iter().zip(&late)) {
            let orders =
                early.iter().zip(late).map(|(a, b)| b.unsigned_abs().cmp(&a.unsigned_abs()));
            let signs: Vec<f64> = orders.map(|order| f64::from(order as i8)).collect();
            let (lead, differing) = (signs.iter().sum::<f64>(), signs.iter().map(|it| it * it));
            if lead.abs() > CLEAR_LEAD * differing.sum::<f64>().sqrt() {
                return Err(self.unsettled(slot, warm_up, [early, late]));
            }
        }
        Ok(())
    }

    fn unsettled(&self, slot: Slot, warm_up: u64, values: [&Vec<i64>; 2]) -> Fault {
        let farthest = |values: &Vec<i64>| {
            values.iter().copied().max_by_key(|value| value.unsigned_abs()).unwrap_or(0)
        };
        let [early, late] = values.map(farthest);
        let fault = if late.unsigned_abs() / 3 > early.unsigned_abs() / 2 {
            self.grows(slot, &format!("it gets to {late} in about {} passes", LATER * warm_up))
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
        let mut needed = self.game.outputs.iter().flat_map(|stmt| stmt.facts().reads).collect();
        let mut known = None;
        while known.replace(BTreeSet::len(&needed)) != Some(needed.len()) {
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
