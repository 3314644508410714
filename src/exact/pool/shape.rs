//! Pools and questions with every operand known.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::cost::{OVERHEAD, bytes};
use crate::base::fault::Result;
use crate::exact::dist::Dist;
use crate::exact::evaluator::Evaluator;
use crate::exact::throws::{self, Counted};
use crate::interpret::sorted;
use crate::lang::ir::{Expr, Pool, Query, Slot};
use crate::lang::ops;
use crate::lang::pool_op::PoolOp;
use crate::lang::reading::{Reading, Score};
use crate::lang::throw::Throw;

pub(super) enum Shape {
    Dice(u64, Arc<Throw>),
    Of(u64, Arc<Dist>),
    Known(Counted),
    /// So many of these dice, at random. There are at least that many.
    Draw(u64, Counted),
    /// A pool of the same joint throw.
    Bound(Slot),
    Union(Vec<Shape>),
    Op(PoolOp<Box<Shape>, i64>),
}

pub(super) enum Question {
    Read(Reading<i64>, Shape),
    Beats(Shape, Shape),
    /// The sorted throw itself.
    Throw(Shape),
}

impl Shape {
    /// Whether its dice are independent of each other.
    pub fn is_flat(&self) -> bool {
        match self {
            Self::Dice(..) | Self::Of(..) | Self::Known(_) => true,
            Self::Union(parts) => parts.iter().all(Self::is_flat),
            _ => false,
        }
    }

    /// The parts of a flat pool.
    pub fn leaves(&self) -> Vec<&Shape> {
        if let Self::Union(parts) = self {
            parts.iter().flat_map(Self::leaves).collect()
        } else {
            vec![self]
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn question(
        &mut self,
        query: &Query,
        is_bound: &dyn Fn(Slot) -> bool,
    ) -> Result<Question> {
        Ok(match query {
            Query::Read(reading, pool) => {
                let reading = reading.map(&mut |operand| self.fixed(operand))?;
                Question::Read(reading.validated(&self.program.texts)?, self.shape(pool, is_bound)?)
            }
            Query::Beats(attack, defence) => {
                Question::Beats(self.shape(attack, is_bound)?, self.shape(defence, is_bound)?)
            }
        })
    }

    pub(super) fn score(&mut self, score: &Score<Expr>) -> Result<Score<i64>> {
        score.map(&mut |operand| self.fixed(operand))?.validated(&self.program.texts)
    }

    pub(super) fn shape(&mut self, pool: &Pool, is_bound: &dyn Fn(Slot) -> bool) -> Result<Shape> {
        Ok(match pool {
            Pool::Op(op) => {
                let op =
                    op.map(self, |own, pool| own.shape(pool, is_bound).map(Box::new), Self::fixed)?;
                if let PoolOp::Keep(_, keep) = &op {
                    keep.operands().try_for_each(|&count| ops::count(count).map(drop))?;
                }
                Shape::Op(op)
            }
            Pool::Dice(count, ..) | Pool::Of(count, _) => {
                let count = ops::count(self.fixed(count)?)?;
                self.leaf(pool, count)?
            }
            Pool::Var(slot) if is_bound(*slot) => Shape::Bound(*slot),
            Pool::Var(slot) => {
                Shape::Known(self.memo.throws.get(self.player.values[*slot]).to_vec())
            }
            Pool::Range(first, count) => {
                let (first, count) = (self.fixed(first)?, self.fixed(count)?);
                self.meter.fit(bytes(3.0 * count as f64, 1.0))?;
                self.meter.spend(count as f64 * OVERHEAD)?;
                Shape::Known((0..count).map(|above| (first + above, 1)).collect())
            }
            Pool::Draw(count, pool, label) => {
                let count =
                    ops::count(self.fixed(count)?).map_err(|fault| fault.at(label.site.0))?;
                let bag = self.known(pool)?;
                Shape::Draw(count.min(throws::size(&bag)), bag)
            }
            Pool::Map(pool, table) => {
                let mut counts = BTreeMap::<i64, u64>::new();
                for (die, count) in self.known(pool)? {
                    self.meter.spend(OVERHEAD)?;
                    if let Some(value) = table.get(die) {
                        *counts.entry(value).or_default() += count;
                    }
                }
                Shape::Known(counts.into_iter().collect())
            }
            Pool::NextSubset(whole, current) => {
                let (whole, current) = (self.known(whole)?, self.known(current)?);
                let size = throws::size(&whole) as f64;
                self.meter.fit(bytes(size, 1.0))?;
                self.meter.spend(size * OVERHEAD)?;
                let [mut whole, mut current] =
                    [whole, current].map(|it| Vec::from_iter(throws::each_die(&it)));
                Shape::Known(throws::counted(&sorted::next_subset(&mut whole, &mut current)))
            }
            Pool::Chosen(chosen) => {
                let mut known = Vec::new();
                for pool in &chosen.known {
                    known.push(Vec::from_iter(throws::each_die(&self.known(pool)?)));
                }
                let known: Vec<&[i64]> = known.iter().map(Vec::as_slice).collect();
                let pick = chosen.policy.0.pick(chosen, &known)?;
                Shape::Known(throws::counted(pick.as_ref().map_or(&[], |it| chosen.dice(it))))
            }
            Pool::Union(pools) => Shape::Union(
                pools.iter().map(|pool| self.shape(pool, is_bound)).collect::<Result<_>>()?,
            ),
        })
    }

    /// Dice or an `of`, with this count instead of its own.
    pub(super) fn leaf(&mut self, pool: &Pool, count: u64) -> Result<Shape> {
        Ok(match pool {
            Pool::Dice(_, rule, label) => Shape::Dice(
                count,
                rule.resolve(&mut |operand| self.fixed(operand))
                    .map_err(|fault| fault.at(label.site.0))?,
            ),
            Pool::Of(_, item) if count > 0 => Shape::Of(count, self.dist(item)?),
            _ => Shape::Union(Vec::new()),
        })
    }
}
