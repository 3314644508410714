//! Statements on columns, and the two ways out of a column that has grown thin: packing the
//! remaining plays together, and handing them to the play-by-play engine.

use super::arithmetic::Number;
use super::column::Column;
use super::machine::{Frame, Machine, Outcome, Stop};
use super::pool::Dice;
use crate::die::bulk::BLOCK;
use crate::error::ErrorKind;
use crate::interpret::player::Player;
use crate::lang::ir::{Expr, Facts, Level, Loop, Slot, Stmt, written};
use crate::lang::source::Result;

/// So few plays finish a loop sooner one by one.
const FEW_PLAYS: usize = 12;
/// After this many steps in a loop, and at each doubling, one play finishes alone. An endless game
/// then meets the step limit once, instead of in every lane.
const LONG_LOOP: u64 = 1 << 12;

/// The slots that some code needs from outside, and the ones that it gives back.
pub(super) struct Traffic {
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
}

impl<T: Number> Machine<'_, T> {
    /// Runs statements, then evaluates `value`. Without one, the column it returns means nothing.
    pub(super) fn run(
        &mut self,
        stmts: &[Stmt],
        value: Option<&Expr>,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        for (index, stmt) in stmts.iter().enumerate() {
            match stmt {
                Stmt::Set(slot, value) => {
                    let mut new = self.eval(value, mask)?;
                    if let Some(old) = &self.frame.values[*slot]
                        && self.program.variables[*slot].is_mutable
                    {
                        new = self.columns.select(mask, &new, old);
                    }
                    self.frame.values[*slot] = Some(new);
                }
                Stmt::Bind(slot, pool, site) => {
                    let at = |stop: Stop| stop.at(site.0);
                    if !self.suits_columns(pool, true, mask).map_err(at)? {
                        return self.run_alone(&stmts[index..], value, mask);
                    }
                    self.frame.pools[*slot] = Some(self.throw(pool, mask).map_err(at)?);
                }
                Stmt::If(arms, otherwise) => {
                    self.choose(arms, otherwise, mask, |machine, body, taken| {
                        machine.run(body, None, taken).map(drop)
                    })?;
                }
                Stmt::Loop(the_loop) => {
                    let reads = Facts::of(|visit| the_loop.parts(Level::default(), visit)).reads;
                    let outputs = the_loop.changed();
                    let mut inputs: Vec<Slot> =
                        reads.into_iter().filter(|&slot| slot < the_loop.first_own).collect();
                    inputs.extend(&outputs);
                    inputs.sort_unstable();
                    inputs.dedup();
                    let start = self.most_steps;
                    self.repeat(
                        the_loop,
                        &Traffic { inputs, outputs },
                        mask.clone(),
                        (start, LONG_LOOP),
                    )?;
                }
            }
        }
        value.map_or_else(|| Ok(mask.clone()), |value| self.eval(value, mask))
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
            if playing <= self.columns.len / 3 && self.columns.len > BLOCK {
                return self.packed(traffic, &active, |machine, all| {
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
            let again = self.run(&the_loop.body, Some(&the_loop.again), &active)?;
            active = self
                .columns
                .map([&active, &again], |[active, again]| active & T::mask(again != T::ZERO));
        }
    }

    /// Runs `work` in a shorter frame that holds just the plays in `mask`.
    fn packed(
        &mut self,
        traffic: &Traffic,
        mask: &Column<T>,
        work: impl FnOnce(&mut Self, Column<T>) -> Outcome<()>,
    ) -> Outcome<()> {
        let lanes = self.columns.indices(mask);
        let outer_len =
            std::mem::replace(&mut self.columns.len, lanes.len().next_multiple_of(BLOCK));
        let gather = |column: &Column<T>| self.columns.gather(column, &lanes);
        let mut inner = Frame::new(self.frame.values.len(), self.frame.steps.as_ref().map(gather));
        for &slot in &traffic.inputs {
            inner.values[slot] = self.frame.values[slot].as_ref().map(gather);
            let pool = self.frame.pools[slot].as_ref();
            inner.pools[slot] =
                pool.map(|pool| Dice { dice: pool.dice.iter().map(gather).collect(), ..*pool });
        }
        let outer = std::mem::replace(&mut self.frame, inner);
        work(self, self.columns.first_lanes(lanes.len()))?;
        let inner = std::mem::replace(&mut self.frame, outer);
        self.columns.len = outer_len;
        let put_back = |old: &mut Option<Column<T>>, new: &Option<Column<T>>| {
            *old = old
                .take()
                .zip(new.as_ref())
                .map(|(old, new)| self.columns.scatter(old, &lanes, new));
        };
        traffic
            .outputs
            .iter()
            .for_each(|&slot| put_back(&mut self.frame.values[slot], &inner.values[slot]));
        put_back(&mut self.frame.steps, &inner.steps);
        Ok(())
    }

    /// Runs the rest of a block play by play.
    fn run_alone(
        &mut self,
        stmts: &[Stmt],
        value: Option<&Expr>,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let parts = |visit: &mut dyn FnMut(crate::lang::ir::Part<'_>)| {
            stmts.iter().for_each(|stmt| stmt.parts(Level::default(), visit));
        };
        let outputs = written(parts);
        let mut inputs = Facts::of(parts).reads.to_vec();
        inputs.extend(value.iter().flat_map(|value| &value.facts.reads).chain(&outputs));
        self.hand_over(&Traffic { inputs, outputs }, mask, |player| {
            player.run(stmts)?;
            value.map_or(Ok(0), |value| player.eval(value))
        })
    }

    /// Has the play-by-play engine do `work` for each play in `mask`.
    ///
    /// The choice to come here never depends on dice that would be rolled again, so it adds no bias.
    pub(super) fn hand_over(
        &mut self,
        traffic: &Traffic,
        mask: &Column<T>,
        work: impl Fn(&mut Player<'_>) -> Result<i64>,
    ) -> Outcome<Column<T>> {
        let lanes = self.columns.indices(mask);
        // The outputs, then the steps, then the value.
        let mut results = vec![Vec::with_capacity(lanes.len()); traffic.outputs.len() + 2];
        self.player.rng = self.stream.single.clone();
        let mut most_taken = 0;
        for lane in lanes.iter().map(|&lane| usize::from(lane)) {
            for &slot in &traffic.inputs {
                if let Some(column) = &self.frame.values[slot] {
                    self.player.values[slot] = column.get(lane).into();
                }
                if let Some(pool) = &self.frame.pools[slot] {
                    self.player.set_pool(slot, pool.of_lane(lane));
                }
            }
            let before = self
                .frame
                .steps
                .as_ref()
                .map_or(self.most_steps, |steps| steps.get(lane).into() as u64);
            self.player.start_at(before);
            let value = work(&mut self.player).map_err(|fault| {
                match (fault.kind(), &self.frame.steps) {
                    (ErrorKind::Limit, None) => Stop::NearLimit,
                    _ => Stop::Fault(fault),
                }
            })?;
            most_taken = most_taken.max(self.player.steps - before);
            let steps = if self.frame.steps.is_some() { self.player.steps as i64 } else { 0 };
            let outputs = traffic.outputs.iter().map(|&slot| self.player.values[slot]);
            for (values, value) in results.iter_mut().zip(outputs.chain([steps, value])) {
                values.push(T::fit(value).ok_or(Stop::TooNarrow)?);
            }
        }
        self.stream.single = self.player.rng.clone();
        self.most_steps = self.most_steps.saturating_add(most_taken);
        let put = |old: Option<Column<T>>, values: &[T]| {
            self.columns.edit(old.unwrap_or_else(|| self.columns.splat(T::ZERO)), |column| {
                lanes
                    .iter()
                    .zip(values)
                    .for_each(|(&lane, &value)| column[usize::from(lane)] = value);
            })
        };
        for (&slot, values) in traffic.outputs.iter().zip(&results) {
            self.frame.values[slot] = Some(put(self.frame.values[slot].take(), values));
        }
        self.frame.steps =
            self.frame.steps.take().map(|steps| put(Some(steps), &results[traffic.outputs.len()]));
        Ok(put(None, &results[traffic.outputs.len() + 1]))
    }
}
