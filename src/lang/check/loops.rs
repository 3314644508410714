//! Loops, which all become the one that tests after its body.

use super::Checker;
use crate::lang::ast::{self, LoopForm};
use crate::lang::ir::{Expr, Loop, LoopKind, Stmt};
use crate::lang::ops::{Binary, Unary};
use crate::lang::program::Variable;
use crate::lang::source::{Result, Site};

impl<'a> Checker<'a> {
    pub(super) fn repeat(&mut self, source: &'a ast::Loop, out: &mut Vec<Stmt>) -> Result<()> {
        let span = source.control.span;
        let mut first_own = self.variables.len();
        let (body, again) = match source.form {
            LoopForm::Until => self.scoped(|checker| {
                let mut body = Vec::new();
                checker.statements(&source.body.statements, &mut body)?;
                Ok((body, Expr::unary(Unary::Not, checker.number(&source.control)?, span)))
            })?,
            LoopForm::While => {
                let again = self.number(&source.control)?;
                (self.block(&source.body)?, again)
            }
            LoopForm::Counted => {
                let count = Expr::unary(Unary::Count, self.number(&source.control)?, span);
                let left = self.new_slot(Variable::default());
                out.push(Stmt::Set(left, count));
                first_own = left + 1;
                let mut body = self.block(&source.body)?;
                let one_less = Expr::binary(
                    Expr::var(left, span),
                    Binary::Subtract,
                    Expr::number(1, span),
                    span,
                );
                body.push(Stmt::Set(left, one_less));
                (body, Expr::var(left, span))
            }
        };
        let kind =
            if source.form == LoopForm::Counted { LoopKind::Counted } else { LoopKind::Tested };
        let site = Site(source.keyword);
        let the_loop =
            Stmt::Loop(Box::new(Loop { body, again: again.clone(), kind, first_own, site }));
        out.push(match source.form {
            LoopForm::Until => the_loop,
            _ => Stmt::If(vec![(again, vec![the_loop])], Vec::new()),
        });
        Ok(())
    }
}
