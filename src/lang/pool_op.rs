//! The operators that make a pool from others.
//!
//! `P` is how a stage holds a pool. `T` is an expression in a program, and `i64` once it is known.

use std::ops::Range;

use super::ops::{Compare, Test};

/// Each leaves some of the dice of its first pool, and adds none. Which of them it leaves depends
/// only on what the dice show.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PoolOp<P, T> {
    Keep(P, Keep<T>),
    Only(P, Filter<T>),
    /// Each die of the second pool removes an equal one.
    Without(P, P),
    Distinct(P),
    /// The dice that compare so with the total of the second pool, which has one die at most. Only
    /// the exact engine makes one, and only of dice above zero.
    Against(P, Compare, P),
}

impl<P, T> PoolOp<P, T> {
    /// The same operator on other pools and operands. Both functions are given `with`.
    pub fn map<C, Q, U, E>(
        &self,
        with: &mut C,
        pool: impl Fn(&mut C, &P) -> Result<Q, E>,
        operand: impl Fn(&mut C, &T) -> Result<U, E>,
    ) -> Result<PoolOp<Q, U>, E> {
        Ok(match self {
            Self::Keep(p, keep) => {
                PoolOp::Keep(pool(with, p)?, keep.map(&mut |it| operand(with, it))?)
            }
            Self::Only(p, filter) => {
                PoolOp::Only(pool(with, p)?, filter.map(&mut |it| operand(with, it))?)
            }
            Self::Without(p, q) => PoolOp::Without(pool(with, p)?, pool(with, q)?),
            Self::Distinct(p) => PoolOp::Distinct(pool(with, p)?),
            Self::Against(p, compare, q) => {
                PoolOp::Against(pool(with, p)?, *compare, pool(with, q)?)
            }
        })
    }

    /// The pool that it takes dice from, and any other.
    pub fn pools(&self) -> (&P, Option<&P>) {
        match self {
            Self::Keep(p, _) | Self::Only(p, _) | Self::Distinct(p) => (p, None),
            Self::Without(p, q) | Self::Against(p, _, q) => (p, Some(q)),
        }
    }

    pub fn operands(&self) -> Vec<&T> {
        match self {
            Self::Keep(_, keep) => keep.operands().collect(),
            Self::Only(_, filter) => filter.operands(),
            Self::Without(..) | Self::Distinct(_) | Self::Against(..) => Vec::new(),
        }
    }
}

/// Which of a pool's dice stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep<T> {
    Highest(T),
    Lowest(T),
    Drop { lowest: T, highest: T },
}

impl<T> Keep<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Keep<U>, E> {
        Ok(match self {
            Self::Highest(k) => Keep::Highest(f(k)?),
            Self::Lowest(k) => Keep::Lowest(f(k)?),
            Self::Drop { lowest, highest } => {
                Keep::Drop { lowest: f(lowest)?, highest: f(highest)? }
            }
        })
    }

    pub fn operands(&self) -> impl Iterator<Item = &T> {
        let (first, second) = match self {
            Self::Highest(k) | Self::Lowest(k) => (k, None),
            Self::Drop { lowest, highest } => (lowest, Some(highest)),
        };
        std::iter::once(first).chain(second)
    }
}

impl Keep<i64> {
    /// The positions that stay in an ascending pool of `size` dice. No count is negative.
    pub fn range(self, size: u64) -> Range<u64> {
        let at_most_all = |count: i64| size.min(count as u64);
        match self {
            Self::Highest(k) => size - at_most_all(k)..size,
            Self::Lowest(k) => 0..at_most_all(k),
            Self::Drop { lowest, highest } => {
                at_most_all(lowest)..(size - at_most_all(highest)).max(at_most_all(lowest))
            }
        }
    }
}

/// Tests on one die, joined by `and` and `or`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Filter<T> {
    Test(Test<T>),
    All(Vec<Filter<T>>),
    Any(Vec<Filter<T>>),
}

impl<T> Filter<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Filter<U>, E> {
        let mut each =
            |parts: &[Self]| parts.iter().map(|part| part.map(f)).collect::<Result<_, E>>();
        Ok(match self {
            Self::All(parts) => Filter::All(each(parts)?),
            Self::Any(parts) => Filter::Any(each(parts)?),
            Self::Test(test) => Filter::Test(test.map(f)?),
        })
    }

    pub fn operands(&self) -> Vec<&T> {
        match self {
            Self::Test(test) => vec![&test.value],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::operands).collect(),
        }
    }

    /// The filter that passes the dice which this one fails.
    pub fn opposite(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::opposite).collect();
        match self {
            Self::Test(test) => Self::Test(Test { compare: test.compare.opposite(), ..test }),
            Self::All(parts) => Self::Any(each(parts)),
            Self::Any(parts) => Self::All(each(parts)),
        }
    }
}

impl Filter<i64> {
    pub fn passes(&self, face: i64) -> bool {
        match self {
            Self::Test(test) => test.passes(face),
            Self::All(parts) => parts.iter().all(|part| part.passes(face)),
            Self::Any(parts) => parts.iter().any(|part| part.passes(face)),
        }
    }
}
