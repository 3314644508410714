//! Calls of `def`s and of the built-in functions.

use super::Checker;
use super::names::wrong_arguments;
use super::pools::same_coding;
use super::typed::{Checked, CheckedPool, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::built_ins::{BUILT_INS, BuiltIn, Form, Made, Needs, Special};
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Pool, Stmt};
use crate::lang::ops::{Binary, Unary};
use crate::lang::reading::{Reading, Score};
use crate::lang::syntax::ast::{Ast, Operator, Syntax};

impl<'a> Checker<'a> {
    /// Whether a name calls this function, and no `def` of the same name.
    pub(super) fn is_built_in(&self, name: Span, function: &str) -> bool {
        let written = self.text(name);
        written.eq_ignore_ascii_case(function) && !self.defs.defines(written, self.scope.defs)
    }

    pub(super) fn call(
        &mut self,
        name_span: Span,
        arguments: &'a [Ast],
        span: Span,
    ) -> Result<Checked> {
        let written = self.text(name_span);
        // A setting has no parameters, so it hides no function that takes some.
        let could_be_setting = arguments.is_empty() && !written.eq_ignore_ascii_case("pool");
        let built_in = BuiltIn::find(written);
        let hidden =
            self.defs.defines(written, self.scope.defs) || built_in.is_none() || could_be_setting;
        if let Some(index) = self.defs.find(written, self.scope.defs).filter(|_| hidden) {
            return self.use_def(index, arguments, span);
        }
        let Some(built_in) = built_in else { return Err(self.unknown_function(name_span)) };
        let mut prelude = Vec::new();
        let (made, coding) = match (built_in.form, arguments) {
            (Form::Pool(needs, make), [pool]) => {
                let (pool, coding) = self.pool_argument(needs, pool, &mut prelude)?;
                (make(pool), coding)
            }
            (Form::NumberAndPool(needs, make), [number, pool]) => {
                let number = self.operand(number, &mut prelude)?;
                let (pool, coding) = self.pool_argument(needs, pool, &mut prelude)?;
                (make(number, pool), coding)
            }
            (Form::PoolAndNumber(needs, make), [pool, number]) => {
                let (pool, coding) = self.pool_argument(needs, pool, &mut prelude)?;
                (make(pool, self.operand(number, &mut prelude)?), coding)
            }
            (Form::TwoPools(needs, make), [pool, second]) => {
                let (pool, coding) = self.pool_argument(needs, pool, &mut prelude)?;
                let (other, other_coding) = self.pool_argument(needs, second, &mut prelude)?;
                same_coding(&mut Some(coding), other_coding, second.span)?;
                (make(pool, other), coding)
            }
            (Form::Special(special), _) => return self.special(built_in, special, arguments, span),
            _ => {
                return Err(wrong_arguments(
                    span,
                    built_in.name(),
                    arguments.len(),
                    built_in.usage,
                ));
            }
        };
        Ok(match made {
            Made::Pool(op) => {
                CheckedPool { prelude, ..CheckedPool::new(Pool::Op(op), coding) }.into()
            }
            Made::Number(query) => {
                Checked::number(Expr::block(prelude, Expr::read(query, span), span))
            }
        })
    }

    /// The pool, and what its dice show.
    fn pool_argument(
        &mut self,
        needs: Needs,
        ast: &'a Ast,
        prelude: &mut Vec<Stmt>,
    ) -> Result<(Pool, Coding)> {
        let mut pool =
            if needs == Needs::Numbers { self.number_pool(ast)? } else { self.pool(ast)? };
        prelude.append(&mut pool.prelude);
        Ok((pool.pool, pool.coding))
    }

    fn special(
        &mut self,
        built_in: &BuiltIn,
        special: Special,
        arguments: &'a [Ast],
        span: Span,
    ) -> Result<Checked> {
        let name = built_in.name();
        let wrong_count = || wrong_arguments(span, name, arguments.len(), built_in.usage);
        let number = match (special, arguments) {
            (Special::Union, _) => return self.union(arguments),
            (Special::Only, [tests]) => return self.only(tests, span),
            (Special::Draw | Special::Nth, [pool]) => {
                return Err(wrong_count().rewrite("for one die", pool.span.before(), "1, "));
            }
            (Special::Draw | Special::Nth, [pool, number]) if number.literal().is_some() => {
                let swapped =
                    format!("{name}({}, {})", self.text(number.span), self.text(pool.span));
                return Err(Fault::mismatch(number.span, format!("`{name}` takes the pool last"))
                    .rewrite("to put the number first", span, swapped)
                    .otherwise(format!("write `{name}(k, pool)`")));
            }
            (Special::Draw, [count, pool]) => return self.draw(count, pool, span),
            (Special::Subsets, [_]) => {
                return Err(Fault::mismatch(span, "`subsets` gives options, not a value")
                    .help("go through them, as in `for part in subsets(p) { ... }`"));
            }
            (Special::Extreme(op), [only]) => {
                let function = if op == Binary::Max { "highest" } else { "lowest" };
                let one_die = format!("{function}(1, {})", self.text(only.span));
                return Err(Fault::ambiguous(
                    span,
                    format!("`{name}` compares two or more totals"),
                )
                .rewrite(format!("for the {function} die"), span, one_die)
                .otherwise("put commas between the totals"));
            }
            (Special::Extreme(op), [first, rest @ ..]) => {
                self.note_repeated_parameter(arguments);
                let first = self.number(first)?;
                let rest = rest.iter().map(|ast| Ok((op, self.number(ast)?)));
                Expr::chain(first, rest.collect::<Result<_>>()?, span)
            }
            (Special::Abs, [x]) => Expr::unary(Unary::Abs, self.number(x)?, span),
            (Special::Rounded(op), [division]) => self.rounded(name, op, division, span)?,
            (Special::Size, [pool]) => self.size(pool, span)?,
            (Special::Count, [tests]) => self.count(tests, span)?,
            (Special::Nth, [k, pool]) => self.nth(k, pool, span)?,
            (Special::Symbols, [pool, symbol]) => self.symbols(pool, symbol, span)?,
            _ => return Err(wrong_count()),
        };
        Ok(Checked::number(number))
    }

    fn size(&mut self, ast: &'a Ast, span: Span) -> Result<Expr> {
        match self.item(ast)? {
            Checked::Compound(list) if let Some(length) = list.form.length => {
                Ok(Expr::block(list.prelude, Expr::number(length as i64, span), span))
            }
            value => Ok(self.require_pool(value, ast)?.read(Reading::SIZE, span)),
        }
    }

    fn unknown_function(&self, name: Span) -> Fault {
        self.out_of_reach(name).unwrap_or_else(|| {
            let fault = Fault::name(name, format!("unknown function `{}`", self.text(name)));
            let all: Vec<&str> = BUILT_INS.iter().map(BuiltIn::name).collect();
            self.suggest(name, fault).help(format!("the built-in functions are {}", all.join(", ")))
        })
    }

    fn rounded(&mut self, name: &str, op: Binary, argument: &'a Ast, span: Span) -> Result<Expr> {
        let divides = |operator| operator == Operator::Slash || (operator == Operator::Plain(op));
        let division = argument.without_parentheses();
        if let Syntax::Chain(first, links) = &division.kind
            && let Some(((last, divisor), before)) = links.split_last()
            && divides(*last)
            && before.iter().all(|(operator, _)| *operator != Operator::Slash)
        {
            let dividend = self.chain(first, before, division.span)?;
            return Ok(Expr::binary(dividend, op, self.number(divisor)?, span));
        }
        self.number(argument)?;
        Err(self.refuse_rounding(name, argument, span))
    }

    fn symbols(&mut self, pool_ast: &'a Ast, symbol_ast: &'a Ast, span: Span) -> Result<Expr> {
        let mut pool = self.pool(pool_ast)?;
        let (symbol, ty) = self.scalar(symbol_ast)?;
        let is_of_texts = pool.coding == Coding::Text;
        if !is_of_texts || ty != Type::Text {
            let at = if is_of_texts { symbol_ast.span } else { pool_ast.span };
            return Err(Fault::mismatch(at, "`symbols` counts a text in text faces").help(
                "write `symbols(2d{\"s\", \"ss\", \"\"}, \"s\")`; for numbers, use `count`",
            ));
        }
        let symbol = self.settle(symbol, &mut pool.prelude);
        Ok(pool.read(Reading::Additive(Score::Symbols(symbol)), span))
    }
}
