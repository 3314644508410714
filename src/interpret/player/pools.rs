//! Throws pools onto the player's stack, and reads them.

use smallvec::{SmallVec, smallvec};

use super::Player;
use crate::base::fault::{Result, Span, overflow};
use crate::die::sampler::below;
use crate::interpret::limits::{DIE_READ, check_held, check_operations, reserve};
use crate::interpret::sorted;
use crate::interpret::trace::RolledDie;
use crate::lang::form::Coding;
use crate::lang::ir::{Chosen, Expr, Label, Pool, Query};
use crate::lang::ops::{self, Binary};
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::reading::Reading;
use crate::lang::throw::{Explosion, Throw};

impl Player<'_> {
    pub(super) fn answer(&mut self, query: &Query, span: Span) -> Result<i64> {
        let (start, mark) = (self.stack.len(), self.mark());
        let answer = match query {
            Query::Read(reading, pool) => {
                self.throw(pool, Some(span))?;
                let reading = reading
                    .map(&mut |operand| self.eval(operand))?
                    .validated(&self.program.texts)?;
                self.trace(|tracer| tracer.score(mark, &reading));
                let (dice, texts) = (&mut self.stack[start..], &self.program.texts);
                match reading {
                    Reading::Additive(score) => {
                        // A pool has no order, so only its final sum can overflow.
                        let sum: i128 =
                            dice.iter().map(|&die| i128::from(score.of(die, texts))).sum();
                        i64::try_from(sum).map_err(|_| overflow())?
                    }
                    Reading::Sorted(pattern) => sorted::read(pattern, dice)?,
                }
            }
            Query::Beats(attack, defence) => {
                self.throw(attack, Some(span))?;
                let middle = self.stack.len();
                self.throw(defence, Some(span))?;
                let (attack, defence) = self.stack[start..].split_at_mut(middle - start);
                sorted::beats(attack, defence)
            }
        };
        self.stack.truncate(start);
        self.trace(|tracer| tracer.close(mark));
        Ok(answer)
    }

    /// Pushes a pool's dice on the stack. `within` is the text that reads the pool.
    pub(super) fn throw(&mut self, pool: &Pool, within: Option<Span>) -> Result<()> {
        match pool {
            Pool::Dice(count, rule, label) => {
                let count = self.eval(count)?;
                let throw = rule.resolve(&mut |operand| self.eval(operand));
                throw
                    .and_then(|throw| self.dice(count, &throw, *label))
                    .map_err(|fault| fault.at(label.site.0))?;
            }
            Pool::Of(count, item) => {
                let count = ops::count(self.eval(count)?)?;
                self.step(count)?;
                for _ in 0..count {
                    let value = self.eval(item)?;
                    self.push(value)?;
                    self.tick(1)?;
                    check_operations(self.operations, self.limit)?;
                }
            }
            Pool::Var(slot) => {
                let size = self.pools[*slot].len() as u64;
                // Pools of pools can double in size without a single step.
                check_held((self.stack.len() + self.held) as u64 + size, self.limit)?;
                self.operations += size * DIE_READ;
                check_operations(self.operations, self.limit)?;
                reserve(&mut self.stack, size)?;
                self.stack.extend_from_slice(&self.pools[*slot]);
                self.tick(size)?;
            }
            Pool::Union(pools) => pools.iter().try_for_each(|pool| self.throw(pool, within))?,
            Pool::Op(PoolOp::Keep(pool, keep)) => self.keep(pool, keep, within)?,
            Pool::Op(PoolOp::Without(pool, cancelling)) => {
                let (start, mark) = (self.stack.len(), self.mark());
                self.throw(pool, within)?;
                let (middle, inner) = (self.stack.len(), self.mark());
                self.throw(cancelling, within)?;
                let (dice, cancelling) = self.stack[start..].split_at_mut(middle - start);
                let left = sorted::without(dice, cancelling);
                if let Some(tracer) = &mut self.tracer {
                    tracer.close(inner);
                    tracer.keep_only(mark, dice, &left);
                }
                self.stack.splice(start.., left);
            }
            Pool::Range(first, count) => {
                let (first, count) = (self.eval(first)?, self.eval(count)?);
                self.step(count as u64)?;
                reserve(&mut self.stack, count as u64)?;
                self.stack.extend((0..count).map(|above| first + above));
                self.tick(count as u64)?;
            }
            Pool::Op(PoolOp::Only(pool, filter)) => {
                let filter = filter.map(&mut |operand| self.eval(operand))?;
                let tests = filter.operands().len() as u64;
                self.thin_out(pool, within, tests, |dice| dice.retain(|&die| filter.passes(die)))?;
            }
            Pool::Op(PoolOp::Against(pool, compare, other)) => {
                let start = self.stack.len();
                self.throw(other, None)?;
                let mark = self.stack.drain(start..).sum();
                self.thin_out(pool, within, 1, |dice| {
                    dice.retain(|&die| compare.holds(die, mark))
                })?;
            }
            Pool::Op(PoolOp::Distinct(pool)) => self.thin_out(pool, within, DIE_READ, |dice| {
                dice.sort_unstable();
                dice.dedup();
            })?,
            Pool::Draw(count, pool, label) => {
                self.draw(count, pool, *label).map_err(|fault| fault.at(label.site.0))?
            }
            Pool::Map(pool, table) => {
                let start = self.stack.len();
                self.throw(pool, None)?;
                let mapped: SmallVec<[i64; 16]> =
                    self.stack.drain(start..).filter_map(|die| table.get(die)).collect();
                self.stack.extend(mapped);
            }
            Pool::Chosen(chosen) => self.chosen(chosen)?,
            Pool::NextSubset(whole, current) => {
                let start = self.stack.len();
                self.throw(whole, None)?;
                let middle = self.stack.len();
                self.throw(current, None)?;
                let (whole, current) = self.stack[start..].split_at_mut(middle - start);
                let next = sorted::next_subset(whole, current);
                self.stack.splice(start.., next);
            }
        }
        Ok(())
    }

    fn chosen(&mut self, chosen: &Chosen) -> Result<()> {
        let mut bounds: SmallVec<[usize; 8]> = smallvec![self.stack.len()];
        for pool in &chosen.known {
            let start = self.stack.len();
            match pool {
                Pool::Of(_, number) => self.eval(number).and_then(|number| self.push(number))?,
                _ => self.throw(pool, None)?,
            }
            self.stack[start..].sort_unstable();
            bounds.push(self.stack.len());
        }
        let pick = {
            let known: SmallVec<[&[i64]; 8]> =
                bounds.windows(2).map(|ends| &self.stack[ends[0]..ends[1]]).collect();
            chosen.policy.0.pick(chosen, &known)?
        };
        self.stack.truncate(bounds[0]);
        if let Some(pick) = pick {
            self.stack.extend_from_slice(chosen.dice(&pick));
            if !chosen.only_tests {
                self.remember_choice();
                self.trace(|tracer| tracer.choice(chosen.slot, &pick));
            }
        }
        Ok(())
    }

    /// Throws a pool, and keeps the dice that `choose` leaves, at so many operations for each.
    fn thin_out(
        &mut self,
        pool: &Pool,
        within: Option<Span>,
        operations: u64,
        choose: impl FnOnce(&mut Vec<i64>),
    ) -> Result<()> {
        let (start, mark) = (self.stack.len(), self.mark());
        self.throw(pool, within)?;
        let mut kept = self.stack[start..].to_vec();
        self.operations += kept.len() as u64 * operations;
        check_operations(self.operations, self.limit)?;
        choose(&mut kept);
        if let Some(tracer) = &mut self.tracer {
            tracer.keep_only(mark, &self.stack[start..], &kept);
        }
        self.stack.splice(start.., kept);
        Ok(())
    }

    fn draw(&mut self, count: &Expr, pool: &Pool, label: Label) -> Result<()> {
        let (count, start) = (ops::count(self.eval(count)?)?, self.stack.len());
        self.throw(pool, None)?;
        let end = start + count.min((self.stack.len() - start) as u64) as usize;
        self.step((end - start) as u64)?;
        self.trace(|tracer| tracer.start_throw(label.site.0));
        for place in start..end {
            let pick = place + below(&mut self.rng, (self.stack.len() - place) as u64) as usize;
            self.stack.swap(place, pick);
            let die = self.stack[place];
            self.trace(|tracer| tracer.die(die, label.coding, |_| {}));
        }
        self.stack.truncate(end);
        Ok(())
    }

    fn keep(&mut self, pool: &Pool, keep: &Keep<Expr>, within: Option<Span>) -> Result<()> {
        let (start, mark) = (self.stack.len(), self.mark());
        self.throw(pool, within)?;
        let keep =
            keep.map(&mut |operand| ops::count(self.eval(operand)?).map(|count| count as i64))?;
        let dice = &mut self.stack[start..];
        // The dice of totals are on record, but the totals that are chosen among are not.
        if let (Some(tracer), Some(span), true) = (&mut self.tracer, within, holds_totals(pool)) {
            tracer.close(mark);
            tracer.totals(span, dice);
        }
        dice.sort_unstable();
        let range = keep.range(dice.len() as u64);
        let range = range.start as usize..range.end as usize;
        if let Some(tracer) = &mut self.tracer {
            tracer.keep_only(mark, dice, &dice[range.clone()]);
        }
        dice.copy_within(range.clone(), 0);
        self.stack.truncate(start + range.len());
        Ok(())
    }

    fn dice(&mut self, count: i64, throw: &Throw, label: Label) -> Result<()> {
        let count = ops::count(count)?;
        if count == 0 && label.is_optional {
            return Ok(());
        }
        self.step(count)?;
        reserve(&mut self.stack, count)?;
        self.trace(|tracer| tracer.start_throw(label.site.0));
        if throw.is_plain() && self.tracer.is_none() {
            let (sampler, rng) = (throw.faces.sampler(), &mut self.rng);
            self.stack.extend((0..count).map(|_| sampler.sample(rng)));
            return self.tick(count);
        }
        (0..count).try_for_each(|_| self.die(throw, label.coding))
    }

    /// Throws one die and the extra dice that it earns.
    fn die(&mut self, throw: &Throw, coding: Coding) -> Result<()> {
        let style = throw.explode.map(|(style, _)| style);
        let mut compounded = Vec::new();
        let (mut is_extra, mut total) = (false, 0);
        loop {
            let face = self.clear_face(throw)?;
            let explodes = throw.explodes(face) && !(is_extra && style == Some(Explosion::Once));
            total = match style {
                Some(Explosion::Compound) => Binary::Add.apply(total, face)?,
                Some(Explosion::Penetrate) if is_extra => Binary::Subtract.apply(face, 1)?,
                _ => face,
            };
            if explodes && style == Some(Explosion::Compound) {
                if self.tracer.is_some() {
                    reserve(&mut compounded, 1)?;
                    compounded.push(face);
                }
            } else {
                let value = total.clamp(throw.min, throw.max);
                self.push(value)?;
                let describe = |die: &mut RolledDie| {
                    die.exploded = explodes || !compounded.is_empty();
                    if value != face || !compounded.is_empty() {
                        die.faces = [&compounded[..], &[face]].concat();
                    }
                };
                self.trace(|tracer| tracer.die(value, coding, describe));
            }
            if !explodes {
                return Ok(());
            }
            self.step(1)?;
            is_extra = true;
        }
    }

    /// Rolls a face, and rerolls it as the throw says.
    fn clear_face(&mut self, throw: &Throw) -> Result<i64> {
        let mut may_reroll_once = true;
        loop {
            self.tick(1)?;
            let face = throw.faces.sampler().sample(&mut self.rng);
            if !(throw.rerolls(face) || may_reroll_once && throw.rerolls_once(face)) {
                return Ok(face);
            }
            self.step(1)?;
            self.trace(|tracer| tracer.die(face, Coding::Number, |die| die.rerolled = true));
            may_reroll_once = false;
        }
    }

    #[inline]
    fn push(&mut self, die: i64) -> Result<()> {
        reserve(&mut self.stack, 1)?;
        self.stack.push(die);
        Ok(())
    }
}

/// Whether a pool has members that are not dice thrown by itself.
fn holds_totals(pool: &Pool) -> bool {
    match pool {
        Pool::Of(..) => true,
        Pool::Union(pools) => pools.iter().any(holds_totals),
        _ => false,
    }
}
