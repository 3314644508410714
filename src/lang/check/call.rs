//! The built-in functions.

use super::Checker;
use super::typed::{Checked, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ir::{Expr, Pool, Query};
use crate::lang::ops::{Binary, Keep, Reading, Unary};
use crate::lang::syntax::ast::{Ast, Operator, Syntax};

const USAGES: [&str; 22] = [
    "abs(x)",
    "beats(pool, other)",
    "ceil(a / b)",
    "count(pool >= x)",
    "distinct(pool)",
    "draw(k, pool)",
    "floor(a / b)",
    "highest(k, pool)",
    "largest_set(pool)",
    "longest_run(pool)",
    "lowest(k, pool)",
    "max(a, b, ...)",
    "min(a, b, ...)",
    "nth(k, pool)",
    "only(pool >= x)",
    "pool(a, b, ...)",
    "round(a / b)",
    "sets(pool, k)",
    "size(pool)",
    "subsets(pool)",
    "symbols(pool, \"s\")",
    "without(pool, other)",
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    USAGES.into_iter().filter_map(|usage| usage.split('(').next())
}

pub(super) fn usage(name: &str) -> Option<&'static str> {
    names().position(|known| known.eq_ignore_ascii_case(name)).map(|index| USAGES[index])
}

pub(super) fn wrong_arguments(span: Span, name: &str, given: usize, usage: &str) -> Fault {
    let plural = if given == 1 { "" } else { "s" };
    Fault::mismatch(span, format!("`{name}` does not take {given} argument{plural}"))
        .help(format!("write `{usage}`"))
}

impl<'a> Checker<'a> {
    /// Whether a name calls this function, and no `def` of the same name.
    pub(super) fn is_built_in(&self, name: Span, function: &str) -> bool {
        let written = self.text(name);
        written.eq_ignore_ascii_case(function) && !self.recipes.defines(written, self.scope.recipes)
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
        let hidden = self.recipes.defines(written, self.scope.recipes)
            || usage(written).is_none()
            || could_be_setting;
        if let Some(index) = self.recipes.find(written, self.scope.recipes).filter(|_| hidden) {
            return self.use_recipe(index, arguments, span);
        }
        let name = written.to_ascii_lowercase();
        if let ("draw" | "nth", [pool, number]) = (name.as_str(), arguments)
            && number.literal().is_some()
        {
            let swapped =
                format!("{written}({}, {})", self.text(number.span), self.text(pool.span));
            return Err(Fault::mismatch(number.span, format!("`{written}` takes the pool last"))
                .rewrite("to put the number first", span, swapped)
                .otherwise(format!("write `{written}(k, pool)`")));
        }
        self.built_in(&name, name_span, arguments, span)
    }

    fn built_in(
        &mut self,
        name: &str,
        name_span: Span,
        arguments: &'a [Ast],
        span: Span,
    ) -> Result<Checked> {
        match (name, arguments) {
            ("pool", _) => self.union(arguments),
            ("highest", [k, pool]) => self.keep(Keep::Highest, k, pool),
            ("lowest", [k, pool]) => self.keep(Keep::Lowest, k, pool),
            ("without", [pool, other]) => self.without(pool, other),
            ("only", [tests]) => self.only(tests, span),
            ("distinct", [pool]) => Ok(self.pool(pool)?.map(Pool::Distinct).into()),
            ("draw", [count, pool]) => self.draw(count, pool, span),
            ("subsets", [_]) => Err(Fault::mismatch(span, "`subsets` gives options, not a value")
                .help("go through them, as in `for part in subsets(p) { ... }`")),
            _ => self.number_call(name, name_span, arguments, span).map(Checked::number),
        }
    }

    fn number_call(
        &mut self,
        name: &str,
        name_span: Span,
        arguments: &'a [Ast],
        span: Span,
    ) -> Result<Expr> {
        match (name, arguments) {
            ("abs", [x]) => Ok(Expr::unary(Unary::Abs, self.number(x)?, span)),
            ("min" | "max", [only]) => {
                let (text, function) =
                    (self.text(only.span), if name == "max" { "highest" } else { "lowest" });
                let one_die = format!("{function}(1, {text})");
                Err(Fault::ambiguous(span, format!("`{name}` compares two or more totals"))
                    .rewrite(format!("for the {function} die"), span, one_die)
                    .otherwise("put commas between the totals"))
            }
            ("min" | "max", [first, rest @ ..]) => {
                let op = if name == "max" { Binary::Max } else { Binary::Min };
                let first = self.number(first)?;
                let rest =
                    rest.iter().map(|ast| Ok((op, self.number(ast)?))).collect::<Result<_>>()?;
                Ok(Expr::chain(first, rest, span))
            }
            ("floor", [division]) => self.rounded(name, Binary::DivideDown, division, span),
            ("ceil", [division]) => self.rounded(name, Binary::DivideUp, division, span),
            ("round", [division]) => self.rounded(name, Binary::DivideNearest, division, span),
            ("count", [comparison]) => self.count(comparison, span),
            ("nth", [k, pool]) => self.nth(k, pool, span),
            ("size", [pool]) => Ok(self.pool(pool)?.read(Reading::Size, span)),
            ("largest_set", [pool]) => Ok(self.pool(pool)?.read(Reading::LargestSet, span)),
            ("longest_run", [pool]) => Ok(self.number_pool(pool)?.read(Reading::LongestRun, span)),
            ("sets", [pool, size]) => {
                let mut pool = self.pool(pool)?;
                let size = self.operand(size, &mut pool.prelude)?;
                Ok(pool.read(Reading::Sets(size), span))
            }
            ("symbols", [pool, symbol]) => self.symbols(pool, symbol, span),
            ("beats", [attack, defence]) => {
                let (mut attack, mut defence) =
                    (self.number_pool(attack)?, self.number_pool(defence)?);
                attack.prelude.append(&mut defence.prelude);
                Ok(Expr::block(
                    attack.prelude,
                    Expr::read(Query::Beats(attack.pool, defence.pool), span),
                    span,
                ))
            }
            _ => Err(match usage(name) {
                Some(usage) => match (name, arguments) {
                    ("draw" | "nth", [pool]) => wrong_arguments(span, name, 1, usage).rewrite(
                        "for one die",
                        pool.span.before(),
                        "1, ",
                    ),
                    _ => wrong_arguments(span, name, arguments.len(), usage),
                },
                None if let Some(fault) = self.out_of_reach(name_span) => fault,
                None => {
                    let fault = Fault::name(
                        name_span,
                        format!("unknown function `{}`", self.text(name_span)),
                    );
                    let all = format!(
                        "the built-in functions are {}",
                        names().collect::<Vec<_>>().join(", ")
                    );
                    self.suggest(name_span, fault).help(all)
                }
            }),
        }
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
        if !pool.is_text || ty != Type::Text {
            let at = if pool.is_text { symbol_ast.span } else { pool_ast.span };
            return Err(Fault::mismatch(at, "`symbols` counts a text in text faces").help(
                "write `symbols(2d{\"s\", \"ss\", \"\"}, \"s\")`; for numbers, use `count`",
            ));
        }
        let symbol = self.settle(symbol, &mut pool.prelude);
        Ok(pool.read(Reading::Symbols(symbol), span))
    }
}
