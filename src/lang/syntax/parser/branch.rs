//! `if` and `match`.

use super::Parser;
use crate::base::fault::{Fault, Result, Span};
use crate::lang::syntax::ast::{Arm, Ast, Block, Pattern, Statement, Syntax};

impl Parser<'_> {
    /// The rest of an `if`. A chain of `else if`s is one flat list.
    pub(super) fn if_chain(&mut self, start: Span) -> Result<Ast> {
        let mut arms = Vec::new();
        let otherwise = loop {
            let condition = self.nested(self.in_brackets, Self::expr)?;
            arms.push((condition, self.block()?));
            if !self.accept_with(true, |scan| scan.eat_keyword("else")) {
                break None;
            }
            if !self.accept_with(true, |scan| scan.eat_keyword("if")) {
                break Some(Box::new(self.block()?));
            }
        };
        Ok(self.node(Syntax::If(arms, otherwise), self.scan.since(start)))
    }

    pub(super) fn match_arms(&mut self, start: Span) -> Result<Ast> {
        let subject = self.nested(self.in_brackets, Self::expr)?;
        if !self.accept_with(true, |scan| scan.eat("{")) {
            return Err(self.upcoming().expected("`{`"));
        }
        let mut end_of_arms = self.scan.here();
        let arms = self.nested(true, |parser| {
            let mut arms = Vec::new();
            while !parser.accept("}") {
                arms.push(parser.arm()?);
                end_of_arms = parser.scan.here();
                let next = parser.upcoming();
                let separate =
                    next.sees("}") || next.at_line_start() || parser.scan.previous() == Some('}');
                if !parser.accept(",") && !separate {
                    return Err(parser.upcoming().expected("`,` or `}`"));
                }
            }
            Ok(arms)
        })?;
        if !arms
            .iter()
            .flat_map(|arm| &arm.patterns)
            .any(|(pattern, _)| *pattern == Pattern::Anything)
        {
            return Err(Fault::syntax(
                start.to(subject.span),
                "a `match` needs a `_` arm for all other values",
            )
            .rewrite("to give 0 for them", end_of_arms, ", _ => 0")
            .otherwise("add a last arm that starts with `_ =>`"));
        }
        Ok(self.node(Syntax::Match(Box::new(subject), arms), self.scan.since(start)))
    }

    fn arm(&mut self) -> Result<Arm> {
        let mut patterns = vec![self.pattern()?];
        while self.accept("|") {
            patterns.push(self.pattern()?);
        }
        self.expect("=>")?;
        self.scan.skip(true);
        let start = self.scan.here();
        let body = match self.statement()? {
            Statement::Expr(Ast { kind: Syntax::Block(block), .. }) => block,
            statement => Block { statements: vec![statement], span: self.scan.since(start) },
        };
        Ok(Arm { patterns, body })
    }

    fn pattern(&mut self) -> Result<(Pattern, Span)> {
        self.scan.skip(true);
        let start = self.scan.here();
        let pattern = if self.scan.eat_keyword("_") {
            Pattern::Anything
        } else if self.scan.sees("\"") {
            self.scan.quoted().map(|_| Pattern::Text)?
        } else {
            let explain = |fault: Fault| {
                fault.help("a pattern is a number, a range such as `2..5`, a text, or `_`")
            };
            let (low, high) = self.range().map_err(explain)?;
            Pattern::Range(low, high)
        };
        self.footprint.nodes += 1;
        Ok((pattern, self.scan.since(start)))
    }

    /// `low..high`, both included, or a single number.
    pub(super) fn range(&mut self) -> Result<(i64, i64)> {
        let start = self.scan.here();
        let low = self.scan.integer()?;
        if !self.accept("..") {
            return Ok((low, low));
        }
        self.scan.skip(true);
        let high = self.scan.integer()?;
        if low > high {
            return Err(Fault::invalid(
                self.scan.since(start),
                format!("the range {low}..{high} is empty"),
            )
            .rewrite("to put the lower end first", self.scan.since(start), format!("{high}..{low}"))
            .otherwise("the lower end goes first"));
        }
        Ok((low, high))
    }
}
