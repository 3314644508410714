//! The functions that make a pool from others.

use super::Checker;
use super::typed::{Checked, CheckedPool, Type};
use crate::lang::ast::Ast;
use crate::lang::ir::{Expr, Pool};
use crate::lang::ops::Keep;
use crate::lang::source::{Fault, Result, Span};

impl<'a> Checker<'a> {
    pub(super) fn keep(
        &mut self,
        keep: fn(Expr) -> Keep<Expr>,
        k: &'a Ast,
        pool: &'a Ast,
    ) -> Result<Checked> {
        let mut prelude = Vec::new();
        let k = self.operand(k, &mut prelude)?;
        let mut inner = self.number_pool(pool)?;
        prelude.append(&mut inner.prelude);
        let pool = Pool::Keep(Box::new(inner.pool), keep(k));
        Ok(CheckedPool { prelude, pool, is_text: false, is_single: false }.into())
    }

    pub(super) fn without(&mut self, pool: &'a Ast, other_ast: &'a Ast) -> Result<Checked> {
        let (CheckedPool { mut prelude, pool, is_text, .. }, mut other) =
            (self.pool(pool)?, self.pool(other_ast)?);
        if is_text != other.is_text {
            return Err(mixed_pool(other_ast.span));
        }
        prelude.append(&mut other.prelude);
        let pool = Pool::Without(Box::new(pool), Box::new(other.pool));
        Ok(CheckedPool { prelude, pool, is_text, is_single: false }.into())
    }

    pub(super) fn union(&mut self, arguments: &'a [Ast]) -> Result<Checked> {
        let (mut prelude, mut pools, mut texts) = (Vec::new(), Vec::new(), None);
        let mut is_single = arguments.len() == 1;
        for argument in arguments {
            let is_text = match self.expr(argument)? {
                Checked::Scalar(value, ty) => {
                    pools.push(Pool::Of(Expr::number(1, argument.span), value));
                    ty == Type::Text
                }
                Checked::Pool(mut part) => {
                    prelude.append(&mut part.prelude);
                    pools.push(part.pool);
                    is_single &= part.is_single;
                    part.is_text
                }
            };
            if *texts.get_or_insert(is_text) != is_text {
                return Err(mixed_pool(argument.span));
            }
        }
        Ok(CheckedPool {
            prelude,
            pool: Pool::Union(pools),
            is_text: texts == Some(true),
            is_single,
        }
        .into())
    }
}

fn mixed_pool(span: Span) -> Fault {
    Fault::mismatch(span, "a pool cannot mix numbers and texts").help("keep them in two pools")
}
