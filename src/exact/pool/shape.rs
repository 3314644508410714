//! Pools and questions with every operand known.

use std::sync::Arc;

use crate::exact::dist::Dist;
use crate::exact::eval::Evaluator;
use crate::lang::ir::{Expr, Pool, Query, Slot};
use crate::lang::ops::{self, Keep, Reading};
use crate::lang::source::Result;
use crate::lang::throw::Throw;

pub(super) enum Shape {
    Dice(u64, Arc<Throw>),
    Of(u64, Arc<Dist>),
    /// A pool of the same joint throw.
    Bound(Slot),
    Union(Vec<Shape>),
    Keep(Box<Shape>, Keep<u64>),
    Without(Box<Shape>, Box<Shape>),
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
            Self::Dice(..) | Self::Of(..) => true,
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
                Question::Read(self.reading(reading)?, self.shape(pool, is_bound)?)
            }
            Query::Beats(attack, defence) => {
                Question::Beats(self.shape(attack, is_bound)?, self.shape(defence, is_bound)?)
            }
        })
    }

    pub(super) fn reading(&mut self, reading: &Reading<Expr>) -> Result<Reading<i64>> {
        reading.map(&mut |operand| self.fixed(operand))?.validated(&self.program.texts)
    }

    pub(super) fn shape(&mut self, pool: &Pool, is_bound: &dyn Fn(Slot) -> bool) -> Result<Shape> {
        let mut boxed = |pool| self.shape(pool, is_bound).map(Box::new);
        Ok(match pool {
            Pool::Without(pool, other) => Shape::Without(boxed(pool)?, boxed(other)?),
            Pool::Keep(pool, keep) => {
                Shape::Keep(boxed(pool)?, keep.map(&mut |count| ops::count(self.fixed(count)?))?)
            }
            Pool::Dice(count, ..) | Pool::Of(count, _) => {
                let count = ops::count(self.fixed(count)?)?;
                self.leaf(pool, count)?
            }
            Pool::Var(slot) if is_bound(*slot) => Shape::Bound(*slot),
            Pool::Var(slot) => {
                let throw = &self.memo.throws[self.player.values[*slot] as usize];
                Shape::Union(
                    throw
                        .iter()
                        .map(|&(face, count)| Shape::Of(count, Arc::new(Dist::point(face))))
                        .collect(),
                )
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
