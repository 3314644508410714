//! Checks a value that is needed as a number, a text or a pool.

use super::typed::{Checked, CheckedPool, Type};
use super::{Binding, Checker};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::Variable;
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
