//! Statements on columns.

use super::arithmetic::Number;
use super::column::Column;
use super::machine::{Last, Machine, Outcome, Stop};
use super::stored::StoredPool;
use super::transfer::Traffic;
use crate::interpret::player::Player;
use crate::lang::ir::{DISCARDED, Expr, Facts, Kind, Level, Loop, Slot, Stmt};
use crate::lang::ops::Binary;

/// So few plays finish a loop sooner one by one.
const FEW_PLAYS: usize = 6;
/// A loop's plays are packed together once that saves at least this share of the lanes, and at least
/// this many. Both were tuned on the looping games of the benchmark.
const PERCENT_SAVED: usize = 58;
const LANES_SAVED: usize = 512;
/// After this many steps in a loop, and at each doubling, one play finishes alone. An endless game
/// then meets the step limit once, instead of in every lane.
const LONG_LOOP: u64 = 1 << 12;

impl<T: Number> Machine<'_, T> {
    pub(super) fn run(
        &mut self,
        stmts: &[Stmt],
        last: Last<'_>,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let mut live = mask.clone();
        for (index, stmt) in stmts.iter().enumerate() {
            let mask = &live;
            match stmt {
                Stmt::Set(slot, value) => self.set(*slot, value, mask)?,
                Stmt::Bind(slot, pool, site) => {
                    let at = |stop: Stop| stop.at(site.0);
                    if !self.suits_columns(pool, true, mask).map_err(at)? {
                        return self.finish_alone(&stmts[index..], last, mask);
                    }
                    let mut new = self.throw(pool, mask).map_err(at)?;
                    if self.program.variables[*slot].is_mutable {
                        new.sort(&self.columns);
                        let old = self.frame.pools[*slot].take().unwrap_or_else(StoredPool::empty);
                        new = old.updated(&new.dice, &self.columns, |old, new| {
                            self.columns.select(mask, new, old)
                        });
                    }
                    self.frame.pools[*slot] = Some(new);
                }
                Stmt::If(arms, otherwise) => {
                    self.choose(arms, otherwise, mask, |machine, body, taken| {
                        machine.run(body, Last::Nothing, taken).map(drop)
                    })?;
                }
                Stmt::Loop(the_loop) => {
                    let reads = Facts::of(|visit| the_loop.parts(Level::default(), visit)).reads;
                    let mut outputs = the_loop.changed();
                    let mut inputs: Vec<Slot> =
                        reads.into_iter().filter(|&slot| slot < the_loop.first_own).collect();
                    inputs.extend(&outputs);
                    inputs.sort_unstable();
                    inputs.dedup();
                    if matches!(last, Last::End) {
                        outputs.retain(|&slot| self.last_reads[slot] > index);
                    }
                    let start = self.most_steps;
                    self.repeat(
                        the_loop,
                        &Traffic { inputs, outputs },
                        mask.clone(),
                        (start, LONG_LOOP),
                    )?;
                }
                Stmt::Choose(_) => unreachable!("the strategy has made the choices"),
                Stmt::Discard => {
                    let flags = [&self.variable(DISCARDED), mask];
                    let flags = self.columns.map(flags, |[old, mask]| old | mask & T::ONE);
                    self.frame.values[DISCARDED] = Some(flags);
                }
            }
            if self.program.condition.is_some() && stmt.may_discard() {
                live = self.not_discarded(&live);
                if !self.columns.any(&live) {
                    return Ok(live);
                }
            }
        }
        match last {
            Last::Nothing | Last::End => Ok(live),
            Last::Value(value) => self.eval(value, &live),
            Last::Test(test) => {
                self.condition(test, &live).map(|it| self.columns.holding(&it, &live))
            }
        }
    }

    fn finish_alone(
        &mut self,
        stmts: &[Stmt],
        last: Last<'_>,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        match last {
            Last::Nothing | Last::End => self.run_alone(stmts, None, mask),
            Last::Value(value) => self.run_alone(stmts, Some(value), mask),
            Last::Test(test) => {
                let values = self.run_alone(stmts, Some(test), mask)?;
                Ok(self.columns.holding(&self.columns.is_not_zero(values), mask))
            }
        }
    }

    fn set(&mut self, slot: Slot, value: &Expr, mask: &Column<T>) -> Outcome<()> {
        if let Kind::Chain(first, rest) = &value.kind
            && let [(op @ (Binary::Add | Binary::Subtract), amount)] = &rest[..]
            && first.kind == Kind::Var(slot)
        {
            let (amount, old) = (self.eval(amount, mask)?, self.variable(slot));
            // Once the frame lets go of the column, it can be changed in place.
            self.frame.values[slot] = None;
            let new = self.add(*op, old, &amount, mask).map_err(|stop| stop.at(value.span))?;
            self.frame.values[slot] = Some(new);
            return Ok(());
        }
        let new = self.eval(value, mask)?;
        self.frame.values[slot] = Some(match self.frame.values[slot].take() {
            Some(old) if self.program.variables[slot].is_mutable => {
                self.columns.select(mask, &new, old)
            }
            _ => new,
        });
        Ok(())
    }

    pub(super) fn not_discarded(&self, mask: &Column<T>) -> Column<T> {
        let flags = self.variable(DISCARDED);
        self.columns.map([mask, &flags], |[mask, flag]| mask & T::mask(flag == T::ZERO))
    }

    /// `patience` is the step count when the loop began, and how many more make it long.
    fn repeat(
        &mut self,
        the_loop: &Loop,
        traffic: &Traffic,
        mut active: Column<T>,
        mut patience: (u64, u64),
    ) -> Outcome<()> {
        let finish = |player: &mut Player<'_>| player.repeat(the_loop).map(|()| 0);
        loop {
            let playing = self.columns.count(&active);
            if playing <= FEW_PLAYS {
                return if playing == 0 {
                    Ok(())
                } else {
                    self.hand_over(traffic, &active, finish).map(drop)
                };
            }
            if is_worth_packing(playing, self.columns.len) {
                return self.packed(traffic, &active, playing, |machine, all| {
                    machine.repeat(the_loop, traffic, all, patience)
                });
            }
            if self.most_steps - patience.0 >= patience.1 {
                patience.1 = patience.1.saturating_mul(2);
                let first = usize::from(self.columns.indices(&active)[0]);
                let alone =
                    self.columns.edit(self.columns.splat(T::ZERO), |lanes| lanes[first] = !T::ZERO);
                self.hand_over(traffic, &alone, finish)?;
                active = self.columns.edit(active, |lanes| lanes[first] = T::ZERO);
            }
            self.charge(&self.columns.splat(T::ONE), 1, &active)
                .map_err(|stop| stop.at(the_loop.site.0))?;
            active = self.run(&the_loop.body, Last::Test(&the_loop.again), &active)?;
        }
    }
}

fn is_worth_packing(playing: usize, lanes: usize) -> bool {
    let saved = lanes - playing;
    saved >= LANES_SAVED && 100 * saved >= PERCENT_SAVED * lanes
}
