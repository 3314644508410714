//! Throws dice terms and `of`s in columns: one column for the first die of every play, one for
//! the second, and so on.

use std::sync::Arc;

use dashu_int::UBig;

use super::arithmetic::Number;
use super::column::Column;
use super::machine::{Machine, Outcome, Stop};
use super::stored::MAX_STORED_DICE;
use crate::die::bulk::SmallDie;
use crate::die::faces::Faces;
use crate::die::run::Run;
use crate::lang::ir::{DieRule, Expr, Pool};
use crate::lang::ops::{Binary, Compare, Test, Unary};
use crate::lang::pool_op::PoolOp;
use crate::lang::throw::{Explosion, Throw};

/// About how many lanes are rolled in the time that the play-by-play engine rolls one die.
const LANES_PER_SINGLE_DIE: u64 = 32;
const DICE_PER_TICK: usize = 120;

/// Receives a die for each lane in a mask. The flag says that the mask is the whole throw's.
pub(super) type Take<'t, M, T> =
    &'t mut dyn FnMut(&mut M, Column<T>, &Column<T>, bool) -> Outcome<()>;

impl<T: Number> Machine<'_, T> {
    /// Whether to throw a pool in columns. It looks at counts only, and rolls nothing.
    pub(super) fn suits_columns(
        &mut self,
        pool: &Pool,
        stored: bool,
        mask: &Column<T>,
    ) -> Outcome<bool> {
        Ok(self.width(pool, mask)?.is_some_and(|width| !stored || width <= MAX_STORED_DICE))
    }

    /// About how many columns a pool takes; `None` if it has no good form in columns.
    fn width(&mut self, pool: &Pool, mask: &Column<T>) -> Outcome<Option<u64>> {
        let sum = |machine: &mut Self, pools: &mut dyn Iterator<Item = &Pool>| {
            let mut sum = Some(0u64);
            for pool in pools {
                sum = sum
                    .zip(machine.width(pool, mask)?)
                    .map(|(sum, width)| sum.saturating_add(width));
            }
            Ok(sum)
        };
        match pool {
            Pool::Dice(count, DieRule::Fixed(throw), _) if settles_quickly(throw) => {
                self.count_width(count, mask)
            }
            Pool::Dice(count, rule @ DieRule::Computed(_), _) => {
                let columns = self.plan(rule, mask)?.map(|plan| plan.columns_per_die());
                let dice = self.count_width(count, mask)?;
                Ok(dice.zip(columns).map(|(dice, columns)| dice.saturating_mul(columns)))
            }
            Pool::Dice(..) | Pool::NextSubset(..) | Pool::Chosen(_) => Ok(None),
            Pool::Op(PoolOp::Only(pool, _)) | Pool::Map(pool, _) => self.width(pool, mask),
            Pool::Of(count, _) | Pool::Range(_, count) => self.count_width(count, mask),
            Pool::Var(slot) => {
                Ok(self.frame.pools[*slot].as_ref().map(|pool| pool.dice.len() as u64))
            }
            Pool::Union(pools) => sum(self, &mut pools.iter()),
            Pool::Draw(count, pool, _) => {
                let size = self.width(pool, mask)?.filter(|&width| width <= MAX_STORED_DICE);
                let most = count.constant().map_or(u64::MAX, i64::unsigned_abs);
                Ok(size.map(|size| size.min(most)))
            }
            Pool::Op(op) => {
                let (first, second) = op.pools();
                let width = sum(self, &mut [first].into_iter().chain(second).map(|it| &**it))?;
                Ok(width.filter(|&width| width <= MAX_STORED_DICE))
            }
        }
    }

    fn count_width(&mut self, count: &Expr, mask: &Column<T>) -> Outcome<Option<u64>> {
        if let Some(count @ 0..=16) = count.constant() {
            return Ok(Some(count as u64));
        }
        let (counts, most) = self.counts(count, mask)?;
        if most <= 16 || counts.uniform().and(mask.uniform()).is_some() {
            return Ok(Some(most));
        }
        // When few plays throw many dice, most of each column would be wasted.
        let counts = self.columns.masked(&counts, mask);
        let wanted = (0..self.columns.len)
            .fold(0u64, |sum, lane| sum.saturating_add(counts.get(lane).into() as u64));
        Ok((wanted >= most.saturating_mul(self.columns.len as u64) / LANES_PER_SINGLE_DIE)
            .then_some(most))
    }

    /// A count for each lane, and the largest.
    pub(super) fn counts(&mut self, count: &Expr, mask: &Column<T>) -> Outcome<(Column<T>, u64)> {
        let mut counts = self.eval(count, mask)?;
        if counts.uniform().is_none() {
            counts = self.columns.masked(&counts, mask);
        }
        let (least, most) = self.columns.bounds(&counts);
        if least < T::ZERO {
            self.unary(Unary::Count, &counts, mask)?;
        }
        Ok((counts, most.into().max(0) as u64))
    }

    /// The lanes of `mask` whose count is above `index`.
    fn having(&self, counts: &Column<T>, index: u64, mask: &Column<T>) -> Column<T> {
        if counts.uniform().is_some() {
            return mask.clone();
        }
        let index = T::wrap(index as i64);
        self.columns.map([counts, mask], move |[count, mask]| mask & T::mask(count > index))
    }

    /// Takes `count` items, each made for the lanes that have one more.
    pub(super) fn for_each_of(
        &mut self,
        count: &Expr,
        mask: &Column<T>,
        take: Take<'_, Self, T>,
        item: impl Fn(&mut Self, &Column<T>) -> Outcome<Column<T>>,
    ) -> Outcome<()> {
        let (counts, most) = self.counts(count, mask)?;
        self.charge(&counts, most, mask)?;
        for index in 0..most {
            let present = self.having(&counts, index, mask);
            let value = item(self, &present)?;
            take(self, value, &present, counts.uniform().is_some())?;
            self.tick()?;
        }
        Ok(())
    }

    pub(super) fn range(
        &mut self,
        first: &Expr,
        count: &Expr,
        mask: &Column<T>,
        take: Take<'_, Self, T>,
    ) -> Outcome<()> {
        let (first, (counts, most)) = (self.eval(first, mask)?, self.counts(count, mask)?);
        self.charge(&counts, most, mask)?;
        for index in 0..most {
            let present = self.having(&counts, index, mask);
            let value = match first.uniform() {
                Some(first) => self.constant(first.into() + index as i64)?,
                None => {
                    self.binary(Binary::Add, &first, &self.constant(index as i64)?, &present)?
                }
            };
            take(self, value, &present, counts.uniform().is_some())?;
            self.tick()?;
        }
        Ok(())
    }

    pub(super) fn dice(
        &mut self,
        count: &Expr,
        throw: &Throw,
        mask: &Column<T>,
        take: Take<'_, Self, T>,
    ) -> Outcome<()> {
        if T::fit(throw.faces.lowest()).and(T::fit(throw.faces.highest())).is_none() {
            return Err(Stop::TooNarrow);
        }
        let (mut counts, mut most) = self.counts(count, mask)?;
        let mut is_first = true;
        // The first dice, then the extra dice that they earn, then the ones that those earn.
        while most > 0 {
            self.charge(&counts, most, mask)?;
            let mut extra = None;
            for index in 0..most {
                let present = self.having(&counts, index, mask);
                let mut value = self.clear_faces(throw, &present)?;
                if let Some((style, test)) = throw.explode {
                    if style == Explosion::Compound {
                        value = self.compound(throw, test, value, &present)?;
                    } else if is_first || style != Explosion::Once {
                        let so_far = extra.take().unwrap_or_else(|| self.columns.splat(T::ZERO));
                        let exploding = self.passing(&value, &[test], &present);
                        extra = Some(
                            self.columns
                                .map([&so_far, &exploding], |[extra, mask]| extra.minus(mask)),
                        );
                    }
                    if style == Explosion::Penetrate && !is_first {
                        value = self.binary(
                            Binary::Subtract,
                            &value,
                            &self.columns.splat(T::ONE),
                            &present,
                        )?;
                    }
                }
                let value = self.clamp(throw, value)?;
                take(self, value, &present, is_first && counts.uniform().is_some())?;
                self.tick()?;
            }
            let Some(extra) = extra else { break };
            most = self.columns.bounds(&extra).1.into() as u64;
            (counts, is_first) = (extra, false);
        }
        Ok(())
    }

    fn clamp(&self, throw: &Throw, mut value: Column<T>) -> Outcome<Column<T>> {
        for (bound, unset, op) in
            [(throw.min, i64::MIN, Binary::Max), (throw.max, i64::MAX, Binary::Min)]
        {
            if bound != unset {
                value = self.binary(op, &value, &self.constant(bound)?, &value)?;
            }
        }
        Ok(value)
    }

    fn compound(
        &mut self,
        throw: &Throw,
        test: Test<i64>,
        mut total: Column<T>,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let mut exploding = self.passing(&total, &[test], mask);
        while self.columns.any(&exploding) {
            self.charge(&self.columns.splat(T::ONE), 1, &exploding)?;
            let faces = self.clear_faces(throw, &exploding)?;
            total = self.add(Binary::Add, total, &faces, &exploding)?;
            exploding = self.passing(&faces, &[test], &exploding);
        }
        Ok(total)
    }

    fn roll(&mut self, die: &Arc<Faces>) -> Column<T> {
        if let Some(spare) = self.frame.spares.take(die, 1) {
            return spare;
        }
        let faces = self.columns.make(|lanes| self.stream.roll(die.sampler(), lanes));
        self.frame.spares.keep(die, 1, &faces);
        faces
    }

    /// The sum of several plain, fair dice, without a column for each. `None` for any other pool.
    pub(super) fn fair_sum(&mut self, pool: &Pool, mask: &Column<T>) -> Outcome<Option<Column<T>>> {
        let Pool::Dice(count, DieRule::Fixed(throw), label) = pool else { return Ok(None) };
        let (faces, Some(count @ 2..)) = (&throw.faces, count.constant()) else { return Ok(None) };
        let Some(die) = SmallDie::of(faces.sampler()).filter(|_| throw.is_plain()) else {
            return Ok(None);
        };
        let Some((least, most)) =
            faces.lowest().checked_mul(count).zip(faces.highest().checked_mul(count))
        else {
            return Ok(None);
        };
        T::fit(least).and(T::fit(most)).ok_or(Stop::TooNarrow)?;
        let charged = self.charge(&self.constant(count)?, count as u64, mask);
        charged.map_err(|stop| stop.at(label.site.0))?;
        let count = count as usize;
        if let Some(spare) = self.frame.spares.take(faces, count) {
            return Ok(Some(spare));
        }
        let sums = if count == 2 && die.is_tiny() {
            self.columns.make(|sums| self.stream.roll_pairs(die, sums))
        } else {
            self.add_up_rolls(die, count, T::wrap(least))?
        };
        self.frame.spares.keep(faces, count, &sums);
        Ok(Some(sums))
    }

    /// `least` is the sum if every die shows its first face.
    fn add_up_rolls(&mut self, die: SmallDie, count: usize, least: T) -> Outcome<Column<T>> {
        let mut sums = self.columns.splat(least);
        for done in (0..count).step_by(DICE_PER_TICK) {
            let dice = DICE_PER_TICK.min(count - done);
            sums = self.columns.edit(sums, |sums| self.stream.add_heights(die, dice, sums));
            self.tick()?;
        }
        Ok(sums)
    }

    /// Rolls a face in every lane, and rerolls those in `mask` as the throw says.
    fn clear_faces(&mut self, throw: &Throw, mask: &Column<T>) -> Outcome<Column<T>> {
        let mut faces = self.roll(&throw.faces);
        for (tests, repeats) in [(&throw.reroll_once, false), (&throw.reroll, true)] {
            while !tests.is_empty() {
                let again = self.passing(&faces, tests, mask);
                if !self.columns.any(&again) {
                    break;
                }
                self.charge(&self.columns.splat(T::ONE), 1, &again)?;
                let fresh = self.roll(&throw.faces);
                faces = self.columns.select(&again, &fresh, faces);
                if !repeats {
                    break;
                }
            }
        }
        Ok(faces)
    }

    /// The lanes of `mask` whose face passes one of a modifier's tests.
    fn passing(&self, faces: &Column<T>, tests: &[Test<i64>], mask: &Column<T>) -> Column<T> {
        let ranges = tests.iter().map(|test| match test.compare {
            Compare::AtMost => (i64::MIN, test.value),
            Compare::AtLeast => (test.value, i64::MAX),
            _ => (test.value, test.value),
        });
        self.columns.masked(&self.within(faces, ranges), mask)
    }
}

/// Whether at most three rolls in four lead to another. If more do, the slowest lane is far behind.
pub(super) fn settles_quickly(throw: &Throw) -> bool {
    if throw.reroll.is_empty() && throw.explode.is_none() {
        return true;
    }
    let goes_on = |run: &Run| throw.rerolls(run.first) || throw.explodes(run.first);
    let weight: UBig = throw.pieces().iter().filter(|run| goes_on(run)).map(Run::mass).sum();
    weight * 4u8 <= throw.faces.total() * 3u8
}
