//! `count` and `only`, and the tests that they put to each die of a pool.

use super::Checker;
use super::typed::{Checked, CheckedPool};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ir::{Expr, Pool};
use crate::lang::ops::Test;
use crate::lang::pool_op::{Filter, PoolOp};
use crate::lang::reading::{Reading, Score};
use crate::lang::syntax::ast::{Ast, Comparison, Syntax};

impl<'a> Checker<'a> {
    pub(super) fn count(&mut self, argument: &'a Ast, span: Span) -> Result<Expr> {
        Ok(match self.tested("count", argument, span)? {
            (pool, Filter::Test(test)) => {
                pool.read(Reading::Additive(Score::Successes(test, None)), span)
            }
            (pool, filter) => {
                pool.map(|pool| Pool::Op(PoolOp::Only(pool, filter))).read(Reading::SIZE, span)
            }
        })
    }

    pub(super) fn only(&mut self, argument: &'a Ast, span: Span) -> Result<Checked> {
        let (pool, filter) = self.tested("only", argument, span)?;
        Ok(pool.map(|pool| Pool::Op(PoolOp::Only(pool, filter))).into())
    }

    /// The pool that the tests in a call's argument are about, and those tests.
    fn tested(
        &mut self,
        function: &str,
        argument: &'a Ast,
        call: Span,
    ) -> Result<(CheckedPool, Filter<Expr>)> {
        let mut comparisons = Vec::new();
        if let Err(other) = find_comparisons(argument, &mut comparisons) {
            return Err(self.not_a_test(function, other, comparisons.last().copied(), call));
        }
        self.require_one_pool(&comparisons, call)?;
        let Comparison { left, compare, right, .. } = comparisons[0];
        if left.literal().is_some() {
            let (pool, number) = (self.text(right.span), self.text(left.span));
            let turned = format!("{pool} {} {number}", compare.mirrored().symbol());
            return Err(Fault::mismatch(left.span, "the pool goes on the left of a test")
                .rewrite("to turn it round", left.span.to(right.span), turned)
                .otherwise(format!(
                    "join tests with `and`, as in `{function}(p >= 2 and p <= 4)`"
                )));
        }
        let mut pool = self.pool(left)?;
        let filter = self.filter(argument, &mut pool)?;
        Ok((pool, filter))
    }

    fn filter(&mut self, ast: &'a Ast, pool: &mut CheckedPool) -> Result<Filter<Expr>> {
        let mut each = |parts: &'a [Ast]| {
            parts.iter().map(|part| self.filter(part, pool)).collect::<Result<_>>()
        };
        Ok(match &ast.without_parentheses().kind {
            Syntax::And(parts) => Filter::All(each(parts)?),
            Syntax::Or(parts) => Filter::Any(each(parts)?),
            Syntax::Not(inner) => self.filter(inner, pool)?.opposite(),
            Syntax::Comparison(comparison) => {
                let value = self.comparand(comparison, pool.is_text)?;
                let value = self.settle(value, &mut pool.prelude);
                Filter::Test(Test { compare: comparison.compare, value })
            }
            _ => unreachable!("all the parts were found to be comparisons"),
        })
    }

    fn require_one_pool(&self, comparisons: &[&Comparison], call: Span) -> Result<()> {
        let [first, rest @ ..] = comparisons else { return Ok(()) };
        let subject = self.text(first.left.span);
        if let Some(other) = rest.iter().find(|other| self.text(other.left.span) != subject) {
            let message = format!("every test must have the same pool, `{subject}`, on its left");
            return Err(
                Fault::mismatch(other.left.span, message).help("for two pools, make two calls")
            );
        }
        if rest.is_empty() || matches!(first.left.kind, Syntax::Name) {
            return Ok(());
        }
        let (mut named, mut from) = (String::new(), call.start);
        for comparison in comparisons {
            named += self.text(Span { start: from, end: comparison.left.span.start });
            named += "rolled";
            from = comparison.left.span.end;
        }
        named += self.text(Span { start: from, end: call.end });
        Err(Fault::mismatch(
            rest[0].left.span,
            "several tests need a named pool, so that they all look at one roll",
        )
        .rewrite("to roll once", call, format!("{{ let rolled = {subject}; {named} }}"))
        .otherwise("name the pool with `let` first"))
    }

    /// `before` is the last comparison before the part that is none.
    fn not_a_test(
        &self,
        function: &str,
        part: &Ast,
        before: Option<&Comparison>,
        call: Span,
    ) -> Fault {
        let text = self.text(part.span);
        let message = format!("`{function}` takes comparisons, with a pool on their left");
        let fault = Fault::mismatch(part.span, message);
        match before {
            Some(Comparison { left, compare, .. }) => {
                let test = format!("{} {} {text}", self.text(left.span), compare.symbol());
                fault.rewrite("to test for this too", part.span, test)
            }
            None if function == "count" => fault
                .rewrite("to count all the dice", call, format!("size({text})"))
                .help("to count the dice that pass, add a comparison such as `>= 5`"),
            None => fault.help(format!("write a test such as `only({text} >= 5)`")),
        }
    }
}

/// Lists the comparisons that `and`, `or` and `not` join. Fails with the first part that is none.
fn find_comparisons<'a>(ast: &'a Ast, found: &mut Vec<&'a Comparison>) -> Result<(), &'a Ast> {
    match &ast.without_parentheses().kind {
        Syntax::Comparison(comparison) => found.push(comparison),
        Syntax::Not(inner) => find_comparisons(inner, found)?,
        Syntax::And(parts) | Syntax::Or(parts) => {
            for part in parts {
                find_comparisons(part, found)?;
            }
        }
        _ => return Err(ast),
    }
    Ok(())
}
