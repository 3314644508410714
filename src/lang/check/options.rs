//! What a `for` goes through.

use super::Checker;
use super::typed::{Checked, CheckedPool, Type};
use crate::base::fault::{Fault, Result};
use crate::lang::ir::{Expr, Stmt};
use crate::lang::syntax::ast::{Ast, Base, Syntax};

/// Its numbers are already evaluated, and cannot change.
pub(super) enum Options {
    Range { first: Expr, count: Expr },
    List(Vec<Expr>, Type),
    Dice(CheckedPool),
    Subsets(CheckedPool),
}

impl<'a> Checker<'a> {
    pub(super) fn options(&mut self, ast: &'a Ast, out: &mut Vec<Stmt>) -> Result<Options> {
        match &ast.kind {
            Syntax::Range(first, last) => {
                let (first, count) = self.first_and_count(first, last, ast.span, out)?;
                return Ok(Options::Range { first, count: self.copy(count, out) });
            }
            Syntax::Term(term) if term.modifiers.is_empty() => {
                if let Base::Group(items) = &term.base {
                    return self.list(items, out);
                }
            }
            Syntax::Call(name, arguments) if self.is_built_in(*name, "subsets") => {
                if let [pool] = &arguments[..] {
                    return self.pool(pool).map(Options::Subsets);
                }
            }
            _ => {}
        }
        match self.expr(ast)? {
            Checked::Pool(pool) => Ok(Options::Dice(*pool)),
            // `{a}` is a block, but here it is meant as a list.
            Checked::Scalar(value, ty) if matches!(ast.kind, Syntax::Block(_)) => {
                Ok(Options::List(vec![self.copy(value, out)], ty))
            }
            Checked::Scalar(_, ty) => {
                let message = format!("this is {}, but options are needed here", ty.noun());
                Err(Fault::mismatch(ast.span, message)
                    .rewrite("to count up to it", ast.span.before(), "1..")
                    .help(
                        "options are a range `1..6`, a list `{a, b}`, a pool, or `subsets(pool)`",
                    ))
            }
        }
    }

    fn list(&mut self, items: &'a [Ast], out: &mut Vec<Stmt>) -> Result<Options> {
        let (mut values, mut common) = (Vec::new(), None::<Type>);
        for item in items {
            let (value, ty) = self.scalar(item).map_err(|fault| self.unquoted_item(item, fault))?;
            common = common.unwrap_or(ty).join(ty);
            if common.is_none() {
                let fault = Fault::mismatch(item.span, "a list cannot mix numbers and texts");
                return Err(fault.help("make all its items numbers, or all of them texts"));
            }
            values.push(self.copy(value, out));
        }
        Ok(Options::List(values, common.unwrap_or(Type::Number)))
    }

    /// An unknown name in a list is more likely a text than a number that is missing.
    fn unquoted_item(&self, item: &Ast, fault: Fault) -> Fault {
        let name = self.text(item.span);
        if fault.name_to_set() != Some(name) {
            return fault;
        }
        let fault = Fault::name(item.span, fault.message());
        self.suggest(item.span, fault).help(format!("a text goes in double quotes: `\"{name}\"`"))
    }
}
