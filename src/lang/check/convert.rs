//! Checks a value that is needed as a number, a text or a pool.

use super::typed::{Checked, CheckedPool, Size, Type};
use super::{Binding, Checker};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Pool, Stmt};
use crate::lang::ops::Binary;
use crate::lang::syntax::ast::{Ast, Operator, Syntax};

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

    /// What an argument of `pool(...)` adds to it.
    pub(super) fn any_as_pool(&mut self, ast: &'a Ast) -> Result<CheckedPool> {
        if let Syntax::Each(each) = &ast.kind {
            return self.each_in_pool(each, ast.span);
        }
        let value = self.item(ast)?;
        self.as_dice(value, ast.span)
    }

    /// A number or a text becomes one die.
    pub(super) fn as_dice(&mut self, value: Checked, span: Span) -> Result<CheckedPool> {
        match value {
            Checked::Pool(pool) => Ok(*pool),
            Checked::Scalar(value, ty) => Ok(CheckedPool::single(value, ty.coding())),
            Checked::Compound(compound) => self.pool_of(*compound, span),
            // This is a stand-in. The program is now checked again, and those forks keep their dice.
            Checked::Total(total, ty, forks) => {
                self.foresight.pool_branches.extend(forks);
                Ok(CheckedPool { size: Size::Any, ..CheckedPool::single(total, ty.coding()) })
            }
        }
    }

    pub(super) fn pool(&mut self, ast: &'a Ast) -> Result<CheckedPool> {
        let value = self.item(ast)?;
        self.require_pool(value, ast)
    }

    pub(super) fn require_pool(&mut self, value: Checked, ast: &Ast) -> Result<CheckedPool> {
        let ty = match value {
            Checked::Scalar(_, ty) => ty,
            value => return self.as_dice(value, ast.span),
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
            .help("arithmetic and `var` give totals; dice, `let`, `of` and `pool` keep pools"))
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
                fault.help("make every branch a pool; an empty one is `pool()`")
            }
            Syntax::Chain(..) | Syntax::Block(_) if totals_a_pool => fault,
            _ => fault.rewrite("for a pool of just that value", ast.span, format!("pool({text})")),
        }
    }

    pub(super) fn number_pool(&mut self, ast: &'a Ast) -> Result<CheckedPool> {
        let pool = self.pool(ast)?;
        if let Coding::Record { kind } = pool.coding {
            let fields = self.foresight.records.fields(kind).join(", ");
            return Err(Fault::mismatch(ast.span, "these dice show records, which have no order")
                .help(format!("use one of their fields: {fields}")));
        }
        if pool.coding == Coding::Text {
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
        self.known.note_number(slot, &value);
        prelude.push(Stmt::Set(slot, value));
        Expr::var(slot, span)
    }

    /// The same pool, thrown into a slot by its prelude, so that it can be read more than once.
    pub(super) fn thrown(&mut self, mut dice: CheckedPool, span: Span) -> CheckedPool {
        if matches!(dice.pool, Pool::Var(slot) if !self.can_change(slot)) {
            return dice;
        }
        let slot =
            self.new_slot(Variable { coding: dice.coding, is_pool: true, ..Variable::default() });
        let pool = std::mem::replace(&mut dice.pool, Pool::Var(slot));
        self.known.note_pool(slot, &pool);
        dice.prelude.push(Stmt::Bind(slot, pool, Site(span)));
        dice
    }
}

impl<'a> Checker<'a> {
    /// `what` is the thing that this number decides.
    pub(super) fn known_number(&mut self, ast: &'a Ast, what: &str) -> Result<i64> {
        let value = self.number(ast)?;
        self.require_known(&(value, Type::Number), what)
    }

    pub(super) fn require_known(&self, (value, _): &(Expr, Type), what: &str) -> Result<i64> {
        self.known.number(value).ok_or_else(|| {
            Fault::mismatch(value.span, format!("{what} must be known before the first roll"))
                .help("use only numbers, settings and `def`s that roll nothing, and no `var`")
        })
    }
}
