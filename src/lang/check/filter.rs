//! The tests that each die of a pool takes.

use super::Checker;
use crate::lang::ast::{Ast, Syntax};
use crate::lang::ir::Expr;
use crate::lang::ops::{Reading, Test};
use crate::lang::source::{Fault, Result, Span};

impl<'a> Checker<'a> {
    pub(super) fn count(&mut self, argument: &'a Ast, span: Span) -> Result<Expr> {
        let Syntax::Comparison(comparison) = &argument.without_parentheses().kind else {
            let text = self.text(argument.span);
            return Err(Fault::mismatch(
                argument.span,
                "`count` takes one comparison, with a pool on its left",
            )
            .rewrite("to count all the dice", span, format!("size({text})"))
            .help("to count the dice that pass, add a comparison such as `>= 5`"));
        };
        let mut pool = self.pool(&comparison.left)?;
        let value = self.comparand(comparison, pool.is_text)?;
        let test =
            Test { compare: comparison.compare, value: self.settle(value, &mut pool.prelude) };
        Ok(pool.read(Reading::Successes(test, None), span))
    }
}
