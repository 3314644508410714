//! Checked values with their types.

use crate::base::fault::{Fault, Result, Span};
use crate::lang::ir::{Expr, Pool, Query, Slot, Stmt};
use crate::lang::ops::Binary;
use crate::lang::reading::Reading;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Type {
    Number,
    /// The literal 0 or 1, which may be a flag.
    Bit,
    /// A number that answers a question.
    YesNo,
    Text,
}

impl Type {
    /// The type of a value that is one or the other; `None` if just one is a text.
    pub fn join(self, other: Type) -> Option<Type> {
        match (self, other) {
            (Self::Text, Self::Text) => Some(Self::Text),
            (Self::Text, _) | (_, Self::Text) => None,
            (Self::Number, _) | (_, Self::Number) => Some(Self::Number),
            _ => Some(Self::YesNo),
        }
    }

    pub fn noun(self) -> &'static str {
        if self == Self::Text { "a text" } else { "a number" }
    }
}

#[derive(Clone)]
pub(crate) enum Checked {
    Scalar(Expr, Type),
    Pool(Box<CheckedPool>),
}

#[derive(Clone)]
pub(crate) struct CheckedPool {
    /// What must run before the pool is thrown, such as the roll of its count.
    pub prelude: Vec<Stmt>,
    pub pool: Pool,
    pub is_text: bool,
    pub size: Size,
}

/// What is known of the number of dice in a pool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Size {
    One,
    /// One text drawn from a pool that may be empty. It is already thrown.
    AtMostOne,
    Any,
}

impl Size {
    pub fn one_if(is_one: bool) -> Self {
        if is_one { Self::One } else { Self::Any }
    }
}

impl CheckedPool {
    pub fn new(pool: Pool, is_text: bool) -> Self {
        Self { prelude: Vec::new(), pool, is_text, size: Size::Any }
    }

    /// A pool that `make` makes from this one.
    pub fn map(self, make: impl FnOnce(Box<Pool>) -> Pool) -> Self {
        Self { pool: make(Box::new(self.pool)), size: Size::Any, ..self }
    }

    /// Whether it is `pool()`, which suits numbers and texts alike.
    pub fn is_written_empty(&self) -> bool {
        matches!(&self.pool, Pool::Union(parts) if parts.is_empty())
    }

    pub fn read(self, reading: Reading<Expr>, span: Span) -> Expr {
        let value = Expr::read(Query::Read(reading, self.pool), span);
        Expr::block(self.prelude, value, span)
    }

    pub fn total(self, span: Span) -> Expr {
        match self.pool {
            Pool::Of(count, item) if count.constant() == Some(1) => {
                Expr::block(self.prelude, item, span)
            }
            _ => self.read(Reading::SUM, span),
        }
    }
}

impl From<CheckedPool> for Checked {
    fn from(pool: CheckedPool) -> Self {
        Self::Pool(Box::new(pool))
    }
}

impl Checked {
    pub fn number(expr: Expr) -> Self {
        Self::Scalar(expr, Type::Number)
    }

    /// A pool counts as its sum, or as its one text.
    pub fn into_scalar(self, span: Span) -> Result<(Expr, Type)> {
        match self {
            Self::Scalar(expr, ty) => Ok((expr, ty)),
            Self::Pool(pool) if pool.size == Size::AtMostOne => {
                let read = |reading| Expr::read(Query::Read(reading, pool.pool.clone()), span);
                let checked_text = vec![
                    (Binary::Rank, read(Reading::SIZE)),
                    (Binary::Multiply, read(Reading::SUM)),
                ];
                let text = Expr::chain(Expr::number(1, span), checked_text, span);
                Ok((Expr::block(pool.prelude, text, span), Type::Text))
            }
            Self::Pool(pool) if pool.is_text && pool.size == Size::Any => Err(Fault::mismatch(
                span,
                "a pool of several texts has no single value",
            )
            .help(
                "read it with `count(p == \"x\")`, `symbols(p, \"x\")` or another pool function",
            )),
            Self::Pool(pool) => {
                let ty = if pool.is_text { Type::Text } else { Type::Number };
                Ok((pool.total(span), ty))
            }
        }
    }

    /// The same value, evaluated after `stmts`.
    pub fn after(self, mut stmts: Vec<Stmt>, span: Span) -> Self {
        match self {
            Self::Scalar(expr, ty) => Self::Scalar(Expr::block(stmts, expr, span), ty),
            Self::Pool(mut pool) => {
                stmts.append(&mut pool.prelude);
                pool.prelude = stmts;
                Self::Pool(pool)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PoolVariable {
    pub slot: Slot,
    pub is_text: bool,
    /// That of the block which declares it.
    pub nesting: usize,
}
