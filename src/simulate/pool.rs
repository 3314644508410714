//! Pools in columns: keeping, cancelling, and the pool functions.

use super::arithmetic::{Number, flag};
use super::column::Column;
use super::dice::Take;
use super::machine::{Machine, Outcome, Stop};
use super::stored::StoredPool;
use super::transfer::Traffic;
use crate::lang::ir::{DieRule, Expr, Pool, Query, Table};
use crate::lang::ops::{Binary, Test};
use crate::lang::pool_op::{Filter, Keep, PoolOp};
use crate::lang::reading::{Pattern, Reading, Score};

impl<T: Number> Machine<'_, T> {
    pub(super) fn answer(
        &mut self,
        expr: &Expr,
        query: &Query,
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let suits = match query {
            Query::Read(Reading::Additive(Score::Symbols(text)), _)
                if text.constant().is_none() =>
            {
                false
            }
            Query::Read(Reading::Additive(_), pool) => self.suits_columns(pool, false, mask)?,
            Query::Read(reading, pool) => {
                reading.operands().all(|it| it.constant().is_some())
                    && self.suits_columns(pool, true, mask)?
            }
            Query::Beats(a, b) => {
                self.suits_columns(a, true, mask)? && self.suits_columns(b, true, mask)?
            }
        };
        if !suits {
            let traffic = Traffic { inputs: expr.facts.reads.to_vec(), outputs: Vec::new() };
            return self.hand_over(&traffic, mask, |player| player.eval(expr));
        }
        match query {
            Query::Read(Reading::Additive(score), pool) => self.add_up(score, pool, mask),
            Query::Read(Reading::Sorted(pattern), pool) => {
                let pattern = pattern.map(&mut constant)?.validated()?;
                let dice = self.sorted(pool, mask)?;
                self.scan(pattern, &dice, mask)
            }
            Query::Beats(attack, defence) => {
                let (attack, defence) = (self.sorted(attack, mask)?, self.sorted(defence, mask)?);
                Ok(attack.iter().zip(&defence).fold(self.columns.splat(T::ZERO), |wins, (a, d)| {
                    self.columns
                        .map([&wins, a, d], |[wins, a, d]| wins.plus(flag((a > d) & (d != T::MIN))))
                }))
            }
        }
    }

    /// Sums a score for each die as it falls, so that no dice are stored.
    fn add_up(&mut self, score: &Score<Expr>, pool: &Pool, mask: &Column<T>) -> Outcome<Column<T>> {
        if let Score::Sum = score
            && let Some(sum) = self.fair_sum(pool, mask)?
        {
            return Ok(sum);
        }
        let mut symbols = Vec::new();
        if let Score::Symbols(_) = score {
            let texts = &self.program.texts;
            let known = score.map(&mut constant)?.validated(texts)?;
            let scores = (0..texts.len() as i64).map(|text| T::fit(known.of(text, texts)));
            symbols = scores.collect::<Option<_>>().ok_or(Stop::TooNarrow)?;
        }
        let score = score.map(&mut |operand| self.eval(operand, mask))?;
        let mut total: Option<Column<T>> = None;
        self.each_die(pool, mask, &mut |machine, die, present, is_whole| {
            let columns = &machine.columns;
            let passes = |test: &Test<Column<T>>| columns.compare(test.compare, &die, &test.value);
            let score = match &score {
                Score::Sum => die,
                Score::Size => columns.splat(T::ONE),
                Score::Successes(success, None) => passes(success),
                Score::Successes(success, Some(failure)) => {
                    columns.map([&passes(success), &passes(failure)], |[s, f]| s.minus(f))
                }
                Score::Symbols(_) => columns.map([&die], |[text]| {
                    symbols.get(text.into() as usize).copied().unwrap_or(T::ZERO)
                }),
            };
            total = Some(match total.take() {
                Some(total) => machine.add(Binary::Add, total, &score, present)?,
                None if is_whole => score,
                None => columns.masked(&score, present),
            });
            Ok(())
        })?;
        Ok(total.unwrap_or_else(|| self.columns.splat(T::ZERO)))
    }

    /// Reads a pattern from dice that go from high to low. Where a play has no die, it has `T::MIN`.
    /// A count of dice fits the lanes. Other arithmetic goes through `binary`, which asks for wider ones.
    fn scan(
        &self,
        pattern: Pattern<i64>,
        dice: &[Column<T>],
        mask: &Column<T>,
    ) -> Outcome<Column<T>> {
        let (columns, zero) = (&self.columns, self.columns.splat(T::ZERO));
        let set_so_far = |inputs: [&Column<T>; 3]| {
            columns.map(inputs, |[die, previous, set]| {
                T::mask(die != T::MIN) & (set & T::mask(die == previous)).plus(T::ONE)
            })
        };
        let (mut previous, mut streak, mut answer) = (&zero, zero.clone(), zero.clone());
        for die in dice {
            match pattern {
                Pattern::LargestSet => {
                    streak = set_so_far([die, previous, &streak]);
                    answer = self.binary(Binary::Max, &answer, &streak, mask)?;
                }
                Pattern::Sets(size) => {
                    streak = set_so_far([die, previous, &streak]);
                    // A set counts when it reaches the size, and stops counting when it passes it.
                    let size = T::wrap(size.min(dice.len() as i64 + 1));
                    answer = columns.map([&answer, &streak], move |[sets, set]| {
                        sets.plus(flag(set == size)).minus(flag(set == size.plus(T::ONE)))
                    });
                }
                Pattern::LongestRun => {
                    streak = columns.map([die, previous, &streak], |[die, previous, run]| {
                        let next = (run & T::mask(die.plus(T::ONE) == previous)).plus(T::ONE);
                        T::mask(die != T::MIN)
                            & if die == previous { run.max(T::ONE) } else { next }
                    });
                    answer = self.binary(Binary::Max, &answer, &streak, mask)?;
                }
            }
            previous = die;
        }
        Ok(answer)
    }

    fn each_die(&mut self, pool: &Pool, mask: &Column<T>, take: Take<'_, Self, T>) -> Outcome<()> {
        match pool {
            Pool::Dice(count, DieRule::Fixed(throw), label) => {
                self.dice(count, throw, mask, take).map_err(|stop| stop.at(label.site.0))
            }
            Pool::Dice(count, rule, label) => {
                self.computed_dice(count, rule, mask, take).map_err(|stop| stop.at(label.site.0))
            }
            Pool::NextSubset(..) | Pool::Chosen(_) => unreachable!("these are thrown play by play"),
            Pool::Of(count, item) => {
                self.for_each_of(count, mask, take, |machine, present| machine.eval(item, present))
            }
            Pool::Union(pools) => pools.iter().try_for_each(|pool| self.each_die(pool, mask, take)),
            Pool::Range(first, count) => self.range(first, count, mask, take),
            Pool::Op(PoolOp::Only(pool, filter)) => {
                let filter = filter.map(&mut |operand| self.eval(operand, mask))?;
                self.each_die(pool, mask, &mut |machine, die, present, _| {
                    let passes = machine.passes(&filter, &die);
                    let passing = machine
                        .columns
                        .map([present, &passes], |[mask, passes]| mask & T::ZERO.minus(passes));
                    take(machine, die, &passing, false)
                })
            }
            Pool::Map(pool, table) => self.each_mapped(pool, table, mask, take),
            Pool::Var(_) | Pool::Op(_) | Pool::Draw(..) => {
                let StoredPool { dice, has_gaps, .. } = self.throw(pool, mask)?;
                dice.into_iter().try_for_each(|die| {
                    let gaps = || {
                        self.columns.map([&die, mask], |[die, mask]| mask & T::mask(die != T::MIN))
                    };
                    let present = if has_gaps { gaps() } else { mask.clone() };
                    take(self, die, &present, !has_gaps)
                })
            }
        }
    }

    fn each_mapped(
        &mut self,
        pool: &Pool,
        table: &Table,
        mask: &Column<T>,
        take: Take<'_, Self, T>,
    ) -> Outcome<()> {
        let fit = |value: &Option<i64>| {
            value.map_or(Some(T::MIN), |it| T::fit(it).filter(|&it| it != T::MIN))
        };
        let values: Vec<T> =
            table.values.iter().map(fit).collect::<Option<_>>().ok_or(Stop::TooNarrow)?;
        let (first, keeps_all) = (table.first, !table.values.contains(&None));
        self.each_die(pool, mask, &mut |machine, die, present, is_whole| {
            let look_up = |die: T| values.get(die.into().wrapping_sub(first) as usize).copied();
            let mapped = machine.columns.map([&die], |[die]| look_up(die).unwrap_or(T::MIN));
            if keeps_all {
                return take(machine, mapped, present, is_whole);
            }
            let kept = machine
                .columns
                .map([&mapped, present], |[die, mask]| mask & T::mask(die != T::MIN));
            take(machine, mapped, &kept, false)
        })
    }

    /// 1 where the die passes, else 0.
    fn passes(&self, filter: &Filter<Column<T>>, die: &Column<T>) -> Column<T> {
        let each = |parts: &[Filter<Column<T>>]| {
            Vec::from_iter(parts.iter().map(|part| self.passes(part, die)))
        };
        let joined = match filter {
            Filter::Test(test) => Some(self.columns.compare(test.compare, die, &test.value)),
            Filter::All(parts) => {
                each(parts).into_iter().reduce(|a, b| self.columns.map([&a, &b], |[a, b]| a & b))
            }
            Filter::Any(parts) => {
                each(parts).into_iter().reduce(|a, b| self.columns.map([&a, &b], |[a, b]| a | b))
            }
        };
        joined.expect("`and` and `or` have parts")
    }

    fn sorted(&mut self, pool: &Pool, mask: &Column<T>) -> Outcome<Vec<Column<T>>> {
        let mut pool = self.throw(pool, mask)?;
        pool.sort(&self.columns);
        Ok(pool.dice)
    }

    pub(super) fn throw(&mut self, pool: &Pool, mask: &Column<T>) -> Outcome<StoredPool<T>> {
        let thrown = self.throw_any_number(pool, mask)?;
        // Sizes and places are held in lanes, and `scan` counts two past them.
        T::fit(thrown.dice.len() as i64 + 2).ok_or(Stop::TooNarrow)?;
        Ok(thrown)
    }

    fn throw_any_number(&mut self, pool: &Pool, mask: &Column<T>) -> Outcome<StoredPool<T>> {
        match pool {
            Pool::Var(slot) => {
                Ok(self.frame.pools[*slot].clone().expect("a pool is bound before it is read"))
            }
            Pool::Op(op) => match op {
                PoolOp::Only(..) => self.store(pool, mask),
                PoolOp::Keep(pool, keep) => {
                    let pool = self.throw(pool, mask)?;
                    self.keep(pool, keep, mask)
                }
                PoolOp::Without(pool, cancelling) => {
                    let mut pool = self.throw(pool, mask)?;
                    for other in self.throw(cancelling, mask)?.dice {
                        pool.cancel(&self.columns, other);
                    }
                    Ok(pool)
                }
                PoolOp::Against(..) => unreachable!("only the exact engine makes these"),
                PoolOp::Distinct(pool) => {
                    let mut pool = self.throw(pool, mask)?;
                    pool.make_distinct(&self.columns);
                    Ok(pool)
                }
            },
            Pool::Draw(count, pool, label) => {
                self.draw(count, pool, mask).map_err(|stop| stop.at(label.site.0))
            }
            _ => self.store(pool, mask),
        }
    }

    fn store(&mut self, pool: &Pool, mask: &Column<T>) -> Outcome<StoredPool<T>> {
        let is_safe = matches!(pool, Pool::Dice(_, DieRule::Fixed(throw), _)
            if throw.is_plain() && throw.faces.lowest() > T::MIN.into());
        let mut stored = StoredPool { dice: Vec::new(), has_gaps: false, is_sorted: false };
        self.each_die(pool, mask, &mut |machine, die, present, is_whole| {
            let columns = &machine.columns;
            let looks_absent = || {
                columns.zip([&die, present], |[die, mask]| ([], mask & T::mask(die == T::MIN))).1
            };
            if !is_safe && looks_absent() != T::ZERO {
                return Err(Stop::TooNarrow);
            }
            stored.has_gaps |= !is_whole;
            stored.dice.push(if is_whole {
                die
            } else {
                columns.select(present, &die, columns.splat(T::MIN))
            });
            Ok(())
        })?;
        Ok(stored)
    }

    fn keep(
        &mut self,
        mut pool: StoredPool<T>,
        keep: &Keep<Expr>,
        mask: &Column<T>,
    ) -> Outcome<StoredPool<T>> {
        let size = pool.dice.len() as u64;
        let mut counts = Vec::new();
        for operand in keep.operands() {
            counts.push(self.counts(operand, mask)?);
        }
        let from_top = matches!(keep, Keep::Highest(_));
        // A gap is lower than any die, so it does no harm when the highest are kept.
        if keep.operands().all(|operand| operand.constant().is_some())
            && (from_top || !pool.has_gaps)
        {
            let range = keep.map(&mut constant)?.range(size);
            pool.trim(&self.columns, (size - range.end) as usize, range.start as usize);
            return Ok(pool);
        }
        pool.sort(&self.columns);
        let (columns, zero) = (&self.columns, self.columns.splat(T::ZERO));
        let sizes = pool.sizes(columns);
        let all_but = |count| columns.map([&sizes, count], |[size, count]| size.minus(count));
        // The places that stay, counted from the top.
        let (start, end) = match keep {
            Keep::Highest(_) => (zero, counts[0].0.clone()),
            Keep::Lowest(_) => (all_but(&counts[0].0), sizes.clone()),
            Keep::Drop { .. } => (counts[1].0.clone(), all_but(&counts[0].0)),
        };
        let dice = pool.dice.iter().zip(0..).map(|(die, place)| {
            let place = T::wrap(place);
            columns.map([die, &start, &end], move |[die, start, end]| {
                if (start <= place) & (place < end) { die } else { T::MIN }
            })
        });
        let keeps_top = from_top || start.uniform() == Some(T::ZERO);
        Ok(StoredPool { dice: dice.collect(), has_gaps: true, is_sorted: keeps_top })
    }
}

/// An operand that is known to be constant.
fn constant(operand: &Expr) -> Outcome<i64> {
    Ok(operand.constant().unwrap_or_default())
}
