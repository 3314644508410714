//! Checked values with their types.

use std::sync::Arc;

use crate::base::fault::{Fault, Result, Span};
use crate::lang::form::{Coding, Form};
use crate::lang::ir::{Expr, Pool, Query, Slot, Stmt};
use crate::lang::ops::Binary;
use crate::lang::reading::Reading;

/// So many fields of a record are offered as rewrites.
const MOST_OFFERED: usize = 3;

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

    /// That of a number or a text.
    pub fn of(coding: Coding) -> Self {
        if coding == Coding::Text { Self::Text } else { Self::Number }
    }

    pub fn coding(self) -> Coding {
        if self == Self::Text { Coding::Text } else { Coding::Number }
    }

    pub fn noun(self) -> &'static str {
        if self == Self::Text { "a text" } else { "a number" }
    }
}

#[derive(Clone)]
pub(crate) enum Checked {
    Scalar(Expr, Type),
    Pool(Box<CheckedPool>),
    /// The total of an `if` or a `match` whose arms are all pools, with the places of those forks.
    /// Mostly that is all that is needed.
    Total(Expr, Type, Vec<Span>),
    Compound(Box<Compound>),
}

pub(crate) type Cell = (Expr, Type);

/// A list or a record.
#[derive(Clone)]
pub(crate) struct Compound {
    /// It rolls all the dice, so that reading a cell rolls none.
    pub prelude: Vec<Stmt>,
    pub form: Form,
    pub cells: Arc<[Cell]>,
}

impl From<Compound> for Checked {
    fn from(compound: Compound) -> Self {
        Self::Compound(Box::new(compound))
    }
}

impl Compound {
    pub fn noun(&self) -> &'static str {
        match self.form {
            Form { length: None, .. } => "a record",
            Form { fields: None, .. } => "a list",
            _ => "a list of records",
        }
    }

    /// The fault of using records as a number.
    fn needs_field(&self, span: Span) -> Fault {
        let fields = self.form.fields.as_deref().unwrap_or_default();
        let message = format!("this is {}, but a number or a text is needed here", self.noun());
        let mut fault = Fault::mismatch(span, message);
        for field in fields.iter().take(MOST_OFFERED) {
            fault = fault.rewrite(format!("for its `{field}`"), span.after(), format!(".{field}"));
        }
        fault.otherwise(format!("pick one of its fields: {}", fields.join(", ")))
    }

    fn into_scalar(self, span: Span) -> Result<Cell> {
        if self.form.fields.is_some() {
            return Err(self.needs_field(span));
        }
        match &self.cells[..] {
            [(text, Type::Text)] => Ok((Expr::block(self.prelude, text.clone(), span), Type::Text)),
            [(_, Type::Text), ..] => {
                Err(Fault::mismatch(span, "a list of texts has no single value").help(
                    "pick an item, as in `list[1]`, or count them with `count(list == \"x\")`",
                ))
            }
            cells => {
                let sum = sum_of(cells.iter().map(|(item, _)| item.clone()), span);
                Ok((Expr::block(self.prelude, sum, span), Type::Number))
            }
        }
    }
}

pub(crate) fn sum_of(mut terms: impl Iterator<Item = Expr>, span: Span) -> Expr {
    let first = terms.next().unwrap_or_else(|| Expr::number(0, span));
    Expr::chain(first, terms.map(|term| (Binary::Add, term)).collect(), span)
}

#[derive(Clone)]
pub(crate) struct CheckedPool {
    /// What must run before the pool is thrown, such as the roll of its count.
    pub prelude: Vec<Stmt>,
    pub pool: Pool,
    pub coding: Coding,
    pub size: Size,
}

/// What is known of the number of dice in a pool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Size {
    One,
    /// One text or record drawn from a pool that may be empty. It is already thrown.
    AtMostOne,
    Any,
}

impl Size {
    pub fn one_if(is_one: bool) -> Self {
        if is_one { Self::One } else { Self::Any }
    }
}

impl CheckedPool {
    pub fn new(pool: Pool, coding: Coding) -> Self {
        Self { prelude: Vec::new(), pool, coding, size: Size::Any }
    }

    /// A pool of one die that shows `value`.
    pub fn single(value: Expr, coding: Coding) -> Self {
        let pool = Pool::Of(Expr::number(1, value.span), value);
        Self { size: Size::One, ..Self::new(pool, coding) }
    }

    /// The number that stands for its one die, or else its sum.
    pub fn raw(self, span: Span) -> Expr {
        if self.size != Size::AtMostOne {
            return self.total(span);
        }
        let read = |reading| Expr::read(Query::Read(reading, self.pool.clone()), span);
        let checked =
            vec![(Binary::Rank, read(Reading::SIZE)), (Binary::Multiply, read(Reading::SUM))];
        Expr::block(self.prelude, Expr::chain(Expr::number(1, span), checked, span), span)
    }

    /// A pool that `make` makes from this one.
    pub fn map(self, make: impl FnOnce(Box<Pool>) -> Pool) -> Self {
        Self { pool: make(Box::new(self.pool)), size: Size::Any, ..self }
    }

    /// Whether it is `pool()`, which suits whatever a pool holds.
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

    /// A value that the engines know by one number.
    pub fn coded(raw: Expr, coding: Coding) -> Self {
        match coding {
            Coding::Record { .. } => CheckedPool::single(raw, coding).into(),
            _ => Self::Scalar(raw, Type::of(coding)),
        }
    }

    /// Whether it is a list, a record, or a pool that acts as a record.
    pub fn is_compound(&self) -> bool {
        match self {
            Self::Compound(_) => true,
            Self::Pool(pool) => {
                matches!(pool.coding, Coding::Record { .. }) && pool.size != Size::Any
            }
            Self::Scalar(..) | Self::Total(..) => false,
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Scalar(_, ty) | Self::Total(_, ty, _) => ty.noun(),
            Self::Compound(compound) => compound.noun(),
            Self::Pool(_) if self.is_compound() => "a record",
            Self::Pool(_) => "a pool of dice",
        }
    }

    /// A pool counts as its sum, or as its one text.
    pub fn into_scalar(self, span: Span) -> Result<(Expr, Type)> {
        match self {
            Self::Scalar(expr, ty) | Self::Total(expr, ty, _) => Ok((expr, ty)),
            Self::Compound(compound) => compound.into_scalar(span),
            Self::Pool(pool) if matches!(pool.coding, Coding::Record { .. }) => {
                Err(Fault::mismatch(span, "these are records, but a number or a text is needed here")
                    .help("pick one of their fields, as in `hand.suit`; to throw several together, write `pool(a, b)` or `2 of a`"))
            }
            Self::Pool(pool) if pool.coding == Coding::Text && pool.size == Size::Any => Err(Fault::mismatch(
                span,
                "a pool of several texts has no single value",
            )
            .help(
                "read it with `count(p == \"x\")`, `symbols(p, \"x\")` or another pool function",
            )),
            Self::Pool(pool) => {
                let ty = Type::of(pool.coding);
                Ok((pool.raw(span), ty))
            }
        }
    }

    /// The same value, evaluated after `stmts`.
    pub fn after(self, mut stmts: Vec<Stmt>, span: Span) -> Self {
        match self {
            Self::Scalar(expr, ty) => Self::Scalar(Expr::block(stmts, expr, span), ty),
            Self::Total(expr, ty, forks) => Self::Total(Expr::block(stmts, expr, span), ty, forks),
            Self::Compound(mut compound) => {
                stmts.append(&mut compound.prelude);
                compound.prelude = stmts;
                Self::Compound(compound)
            }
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
    pub coding: Coding,
    /// That of the block which declares it.
    pub nesting: usize,
}
