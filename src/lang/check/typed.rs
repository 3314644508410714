//! Checked values with their types, and the conversions between them.

use super::{Binding, Checker};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::ir::{Expr, Pool, Query, Stmt};
use crate::lang::ops::Binary;
use crate::lang::reading::Reading;
use crate::lang::syntax::ast::{Ast, Operator, Syntax};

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

impl<'a> Checker<'a> {
    pub(super) fn scalar(&mut self, ast: &'a Ast) -> Result<(Expr, Type)> {
        self.expr(ast)?.into_scalar(ast.span)
    }

    pub(super) fn number(&mut self, ast: &'a Ast) -> Result<Expr> {
        match self.scalar(ast)? {
            (_, Type::Text) => {
                Err(Fault::mismatch(ast.span, "this is a text, but a number is needed here")
                    .help("compare it with `==`, or turn it into a number with `match`"))
            }
            (expr, _) => Ok(expr),
        }
    }

    /// A value that may also be a range, which is then one die of each number.
    pub(super) fn item(&mut self, ast: &'a Ast) -> Result<Checked> {
        match &ast.without_parentheses().kind {
            Syntax::Range(first, last) => self.range(first, last, ast.span).map(Checked::from),
            _ => self.expr(ast),
        }
    }

    pub(super) fn pool(&mut self, ast: &'a Ast) -> Result<CheckedPool> {
        let ty = match self.item(ast)? {
            Checked::Pool(pool) => return Ok(*pool),
            Checked::Scalar(_, ty) => ty,
        };
        let text = self.text(ast.span);
        let message = format!("this is {}, but a pool of dice is needed here", ty.noun());
        let mut fault = Fault::mismatch(ast.span, message);
        if let Some(&keyword) = self.scope.keywords.get(text)
            && matches!(self.scope.bindings.get(text), Some(Binding::Mutable(..)))
        {
            fault = fault.rewrite(format!("to keep the dice of `{text}`"), keyword, "pool");
        }
        Err(self
            .as_pool(ast, fault)
            .help("arithmetic, `if`, `match` and `var` give totals; dice, `let`, `of` and `pool` keep pools"))
    }

    /// Adds the ways to make a pool of a value that keep what its writer meant.
    fn as_pool(&self, ast: &Ast, fault: Fault) -> Fault {
        let adds_dice = |(operator, term): &(Operator, Ast)| {
            *operator == Operator::Plain(Binary::Add) && term.literal().is_none()
        };
        let text = self.text(ast.span);
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let totals_a_pool = text.contains("..") || words.any(|word| self.holds_many_dice(word));
        match &ast.kind {
            Syntax::Number(0) => fault.rewrite("for an empty pool", ast.span, "pool()"),
            Syntax::Chain(first, rest) if rest.iter().all(adds_dice) => {
                let terms = [&**first].into_iter().chain(rest.iter().map(|(_, term)| term));
                let terms: Vec<&str> = terms.map(|term| self.text(term.span)).collect();
                let joined = format!("pool({})", terms.join(", "));
                fault.rewrite("to put the dice together", ast.span, joined)
            }
            Syntax::If(..) | Syntax::Match(..) if totals_a_pool => {
                fault.help("change a `pool` variable in a branch: `if c { hand = 5d6 }`")
            }
            Syntax::Chain(..) | Syntax::Block(_) if totals_a_pool => fault,
            _ => fault.rewrite("for a pool of just that value", ast.span, format!("pool({text})")),
        }
    }

    pub(super) fn number_pool(&mut self, ast: &'a Ast) -> Result<CheckedPool> {
        let pool = self.pool(ast)?;
        if pool.is_text {
            return Err(Fault::mismatch(ast.span, "these dice show texts, which have no order")
                .help("give the dice numbers for faces, and name the result with `match`"));
        }
        Ok(pool)
    }

    /// A number for a pool or a reading. If it rolls dice, `prelude` rolls it into a slot.
    pub(super) fn operand(&mut self, ast: &'a Ast, prelude: &mut Vec<Stmt>) -> Result<Expr> {
        let value = self.number(ast)?;
        Ok(self.settle(value, prelude))
    }

    pub(super) fn settle(&mut self, value: Expr, prelude: &mut Vec<Stmt>) -> Expr {
        if value.is_fixed() {
            return value;
        }
        self.copy(value, prelude)
    }

    /// What reads back `value` as it is when `prelude` runs.
    pub(super) fn copy(&mut self, value: Expr, prelude: &mut Vec<Stmt>) -> Expr {
        if value.constant().is_some() {
            return value;
        }
        let (slot, span) = (self.new_slot(Variable::default()), value.span);
        prelude.push(Stmt::Set(slot, value));
        Expr::var(slot, span)
    }

    /// The same pool, thrown into a slot by its prelude, so that it can be read more than once.
    pub(super) fn thrown(&mut self, mut dice: CheckedPool, span: Span) -> CheckedPool {
        let slot =
            self.new_slot(Variable { is_text: dice.is_text, is_pool: true, ..Variable::default() });
        let pool = std::mem::replace(&mut dice.pool, Pool::Var(slot));
        dice.prelude.push(Stmt::Bind(slot, pool, Site(span)));
        dice
    }
}
