//! The two ways out of a column that has grown thin: packing the remaining plays together, and
//! handing them to the play-by-play engine.

use super::arithmetic::Number;
use super::column::Column;
use super::machine::{Frame, Machine, Outcome, Stop};
use super::stored::StoredPool;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::die::bulk::BLOCK;
use crate::interpret::player::Player;
use crate::lang::ir::{Expr, Facts, Level, Slot, Stmt, written};

/// A program whose pool variables are often large is played play by play. This is for the rest.
const MAX_VARIABLE_DICE: usize = 4096;

/// The slots that some code needs from outside, and the ones that it gives back.
pub(super) struct Traffic {
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
}

impl<T: Number> Machine<'_, T> {
    /// Runs `work` in a shorter frame that holds just the `plays` in `mask`.
    pub(super) fn packed(
        &mut self,
        traffic: &Traffic,
        mask: &Column<T>,
        plays: usize,
        work: impl FnOnce(&mut Self, Column<T>) -> Outcome<()>,
    ) -> Outcome<()> {
        let outer_len = std::mem::replace(&mut self.columns.len, plays.next_multiple_of(BLOCK));
        let pack = |column: &Column<T>| self.columns.pack(column, mask, plays);
        let mut inner = Frame::new(self.frame.values.len(), self.frame.steps.as_ref().map(pack));
        for &slot in &traffic.inputs {
            inner.values[slot] = self.frame.values[slot].as_ref().map(pack);
            let pool = self.frame.pools[slot].as_ref();
            inner.pools[slot] =
                pool.map(|pool| StoredPool { dice: pool.dice.iter().map(pack).collect(), ..*pool });
        }
        let outer = std::mem::replace(&mut self.frame, inner);
        work(self, self.columns.first_lanes(plays))?;
        let inner = std::mem::replace(&mut self.frame, outer);
        self.columns.len = outer_len;
        let put_back = |old: &mut Option<Column<T>>, new: &Option<Column<T>>| {
            *old =
                old.take().zip(new.as_ref()).map(|(old, new)| self.columns.unpack(old, mask, new));
        };
        traffic
            .outputs
            .iter()
            .for_each(|&slot| put_back(&mut self.frame.values[slot], &inner.values[slot]));
        put_back(&mut self.frame.steps, &inner.steps);
        for slot in self.changed_pools(traffic) {
            self.put_pool(slot, mask, inner.pools[slot].as_ref().map_or(&[], |pool| &pool.dice));
        }
        Ok(())
    }

    /// The pool variables that live on after some code has changed them.
    fn changed_pools(&self, traffic: &Traffic) -> Vec<Slot> {
        let lives_on = |&slot: &Slot| {
            self.program.variables[slot].is_mutable && self.frame.pools[slot].is_some()
        };
        traffic.outputs.iter().copied().filter(lives_on).collect()
    }

    /// Gives a pool variable, in the lanes of `mask`, the sorted dice that are packed in `dice`.
    fn put_pool(&mut self, slot: Slot, mask: &Column<T>, dice: &[Column<T>]) {
        let old = self.frame.pools[slot].take().unwrap_or_else(StoredPool::empty);
        let unpack = |old, new: &Column<T>| self.columns.unpack(old, mask, new);
        self.frame.pools[slot] = Some(old.updated(dice, &self.columns, unpack));
    }

    /// One play's dice of a pool variable, from high to low.
    pub(super) fn fitted_pool(&self, slot: Slot, pool: &[i64]) -> Outcome<Vec<T>> {
        if pool.len() > MAX_VARIABLE_DICE {
            let name = self.program.variables[slot].name.as_deref().unwrap_or("for");
            let message = format!(
                "`{name}` has grown to more than {MAX_VARIABLE_DICE} dice, which is too many to simulate"
            );
            return Err(Fault::limit(message)
                .help("count its dice of each kind in a `var` instead")
                .into());
        }
        let fit = |&die: &i64| T::fit(die).filter(|&die| die != T::MIN);
        let mut dice: Vec<T> =
            pool.iter().map(fit).collect::<Option<_>>().ok_or(Stop::TooNarrow)?;
        dice.sort_unstable_by(|a, b| b.cmp(a));
        Ok(dice)
    }

    /// The columns of some plays' pools, packed together.
    pub(super) fn pack_pools(&self, pools: &[Vec<T>]) -> Vec<Column<T>> {
        let column = |place: usize| {
            self.columns.make(|lanes| {
                lanes.fill(T::MIN);
                for (lane, pool) in lanes.iter_mut().zip(pools) {
                    *lane = pool.get(place).copied().unwrap_or(T::MIN);
                }
            })
        };
        (0..pools.iter().map(Vec::len).max().unwrap_or(0)).map(column).collect()
    }

    /// Runs the rest of a block play by play.
    pub(super) fn run_alone(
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
            value.filter(|_| !player.is_discarded()).map_or(Ok(0), |value| player.eval(value))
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
        let mut pools: Vec<_> =
            self.changed_pools(traffic).into_iter().map(|slot| (slot, Vec::new())).collect();
        self.player.rng = self.stream.source.single.clone();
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
            for (slot, of_plays) in &mut pools {
                of_plays.push(self.fitted_pool(*slot, self.player.pool(*slot))?);
            }
        }
        for (slot, of_plays) in pools {
            self.put_pool(slot, mask, &self.pack_pools(&of_plays));
        }
        self.stream.source.single = self.player.rng.clone();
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
