//! Expressions, one function for each level of precedence.

use super::Parser;
use crate::base::fault::{Fault, Result};
use crate::lang::ops::{Binary, Compare};
use crate::lang::syntax::ast::{Ast, Comparison, Operator, Statement, Syntax};
use crate::lang::syntax::scanner::{self, too_large};

const COMPARISONS: [Compare; 6] = [
    Compare::Equal,
    Compare::NotEqual,
    Compare::AtMost,
    Compare::AtLeast,
    Compare::Less,
    Compare::Greater,
];
const SUMS: &[(&str, Operator)] =
    &[("+", Operator::Plain(Binary::Add)), ("-", Operator::Plain(Binary::Subtract))];
const PRODUCTS: &[(&str, Operator)] = &[
    ("*", Operator::Plain(Binary::Multiply)),
    ("//", Operator::Plain(Binary::DivideDown)),
    ("/", Operator::Slash),
    ("%", Operator::Plain(Binary::Remainder)),
];

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Result<Ast> {
        self.logic("or", Syntax::Or, |parser| parser.logic("and", Syntax::And, Self::not))
    }

    /// An expression, or a range of two.
    pub(super) fn item(&mut self) -> Result<Ast> {
        let first = self.expr()?;
        if !self.accept("..") {
            return Ok(first);
        }
        if self.scan.sees("=") || self.scan.sees(".") {
            let fault =
                Fault::syntax(self.scan.ahead(1), "a range is written `a..b`, and holds both ends");
            return Err(fault.rewrite("for that range", self.scan.ahead(1), ""));
        }
        let last = self.expr()?;
        let span = self.scan.since(first.span);
        Ok(self.node(Syntax::Range(Box::new(first), Box::new(last)), span))
    }

    fn logic(
        &mut self,
        keyword: &str,
        build: fn(Vec<Ast>) -> Syntax,
        operand: fn(&mut Self) -> Result<Ast>,
    ) -> Result<Ast> {
        let first = operand(self)?;
        if !self.accept_keyword(keyword) {
            return Ok(first);
        }
        let start = first.span;
        let mut parts = vec![first, operand(self)?];
        while self.accept_keyword(keyword) {
            parts.push(operand(self)?);
        }
        Ok(self.node(build(parts), self.scan.since(start)))
    }

    fn not(&mut self) -> Result<Ast> {
        self.scan.skip(true);
        let start = self.scan.here();
        if !self.scan.eat_keyword("not") {
            return self.comparison();
        }
        let operand = self.nested(self.in_brackets, Self::not)?;
        Ok(self.node(Syntax::Not(Box::new(operand)), self.scan.since(start)))
    }

    fn comparison(&mut self) -> Result<Ast> {
        let left = self.sum()?;
        let touches_left = COMPARISONS.iter().any(|compare| self.scan.sees(compare.symbol()));
        let touched_dice = self.last_term.filter(|term| touches_left && term.end == left.span.end);
        let Some(compare) = self.accept_comparison() else { return Ok(left) };
        let touches_right = !matches!(self.scan.peek(), Some(' ' | '\n'));
        let right = self.sum()?;
        let span = self.scan.since(left.span);
        if let Some(second) = self.accept_comparison() {
            let last = self.sum()?.span;
            let fault = Fault::syntax(span.to(last), "comparisons cannot be chained")
                .otherwise("name the middle with `let`, and join two comparisons with `and`");
            // `6d6>4 + 2d6>4` is no range, but a sum of two counts.
            if let Some(term) = touched_dice {
                return Err(fault.in_term(term));
            }
            let [low, middle, high] = [left.span, right.span, last].map(|at| self.scan.text(at));
            let (first, second) = (compare.symbol(), second.symbol());
            // The middle may roll dice, and must roll them only once.
            let both = format!(
                "{{ let middle = {middle}; {low} {first} middle and middle {second} {high} }}"
            );
            return Err(fault.rewrite("to require both", span.to(last), both));
        }
        let comparison = Comparison { left, compare, right, touches_left, touches_right };
        Ok(self.node(Syntax::Comparison(Box::new(comparison)), span))
    }

    fn accept_comparison(&mut self) -> Option<Compare> {
        COMPARISONS.into_iter().find(|compare| self.accept(compare.symbol()))
    }

    fn sum(&mut self) -> Result<Ast> {
        self.chain(SUMS, |parser| parser.chain(PRODUCTS, Self::signed))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Result<Ast>,
    ) -> Result<Ast> {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(token, _)| self.accept(token)) {
            rest.push((operator, operand(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let span = self.scan.since(first.span);
        Ok(self.node(Syntax::Chain(Box::new(first), rest), span))
    }

    fn signed(&mut self) -> Result<Ast> {
        // An operand is due, so a line end does not end the statement.
        self.scan.skip(true);
        let start = self.scan.here();
        let negative = self.scan.eat("-");
        if negative || self.scan.eat("+") {
            let operand = Box::new(self.nested(self.in_brackets, Self::signed)?);
            let kind = if negative { Syntax::Negate(operand) } else { Syntax::Plus(operand) };
            return Ok(self.node(kind, self.scan.since(start)));
        }
        let count = self.primary().and_then(|primary| self.selected(primary))?;
        if !self.accept_keyword("of") {
            return Ok(count);
        }
        let item = self.nested(self.in_brackets, Self::signed)?;
        Ok(self.node(Syntax::Of(Box::new(count), Box::new(item)), self.scan.since(start)))
    }

    fn primary(&mut self) -> Result<Ast> {
        let start = self.scan.here();
        let literal = match self.scan.peek() {
            Some('{') => return self.braces(),
            Some('[') => return self.list_value(),
            Some('(') if self.sees_record() => return self.record(),
            Some('"') => {
                self.scan.quoted()?;
                self.node(Syntax::Text, self.scan.since(start))
            }
            Some('(') => {
                let inner = self.parenthesized()?;
                if !scanner::starts_with_die(self.scan.rest()) {
                    return Ok(inner);
                }
                self.dice(Some(inner))?
            }
            _ if scanner::starts_with_die(self.scan.rest()) => self.dice(None)?,
            _ if !{ self.scan }.decimal().is_empty() => {
                let number = self.number()?;
                if scanner::starts_with_die(self.scan.rest()) {
                    self.dice(Some(number))?
                } else {
                    number
                }
            }
            _ => return self.word(),
        };
        self.label(&literal)?;
        Ok(literal)
    }

    pub(super) fn parenthesized(&mut self) -> Result<Ast> {
        let open = self.scan.advance(1);
        let inner = self.nested(true, |parser| {
            let inner = parser.item()?;
            if parser.upcoming().peek().is_none() {
                return Err(Fault::syntax(open, "this `(` is never closed")
                    .rewrite("to close it at the end", parser.scan.here(), ")")
                    .otherwise("add a `)`"));
            }
            let is_name = matches!(inner.kind, Syntax::Name);
            parser.expect(")").map(|()| inner).map_err(|fault| match parser.upcoming().peek() {
                Some(',') => fault.help("for several results as one, write a list `[d6, d6]` or a record `(a: d6, b: d6)`"),
                Some('=') if is_name => fault.help("a record is written `(a: 1, b: 2)`, and a test `a == 1`"),
                _ => fault,
            })
        })?;
        Ok(self.node(Syntax::Parenthesized(Box::new(inner)), self.scan.since(open)))
    }

    fn number(&mut self) -> Result<Ast> {
        let start = self.scan.here();
        let text = self.scan.decimal();
        let span = self.scan.since(start);
        let whole = text.bytes().all(|byte| byte.is_ascii_digit());
        let kind = if whole {
            Syntax::Number(text.parse().map_err(|_| too_large(span))?)
        } else {
            Syntax::Decimal
        };
        if self.scan.sees("d") && !scanner::starts_with_die(self.scan.rest()) {
            return Err(self.no_sides(span));
        }
        Ok(self.node(kind, span))
    }

    /// A name, a call, an `if` or a `match`.
    fn word(&mut self) -> Result<Ast> {
        let start = self.scan.here();
        if self.scan.eat_keyword("if") {
            return self.if_chain(start);
        }
        if self.scan.eat_keyword("match") {
            return self.match_arms(start);
        }
        let word = self.scan.peek_word();
        if word.is_empty() || scanner::is_keyword(word) {
            return Err(self.missing_operand());
        }
        if word.eq_ignore_ascii_case("d") {
            return Err(self.no_sides(start));
        }
        let name = self.name()?;
        self.footprint.mentions.push(name);
        let kind = if self.accept_with(false, |scan| scan.eat("(")) {
            Syntax::Call(name, self.list(")", Self::item_or_each)?)
        } else {
            Syntax::Name
        };
        Ok(self.node(kind, self.scan.since(start)))
    }

    /// A group such as `{d6, d8}kh1`, or else a block.
    fn braces(&mut self) -> Result<Ast> {
        let open = self.scan.advance(1);
        let mut statements = self.nested(false, |parser| {
            parser.scan.skip(true);
            if matches!(parser.scan.peek(), None | Some('}' | ';')) {
                return parser.statements(Vec::new());
            }
            let first = parser.statement()?;
            let listed = matches!(first, Statement::Expr(_))
                && parser.accept_with(true, |scan| scan.sees(","));
            if listed { Ok(vec![first]) } else { parser.statements(vec![first]) }
        })?;
        let mut after = self.scan;
        let modified =
            after.eat("}") && after.peek().is_some_and(|c| c.is_alphabetic() || "<>".contains(c));
        if let [Statement::Expr(_)] = statements[..]
            && (modified || self.scan.sees(","))
            && let Some(Statement::Expr(first)) = statements.pop()
        {
            self.scan.eat(",");
            let mut items = self.list("}", Self::expr)?;
            items.insert(0, first);
            let group = self.group(open, items)?;
            self.label(&group)?;
            return Ok(group);
        }
        let block = self.close_block(open, statements)?;
        Ok(self.node(Syntax::Block(block), self.scan.since(open)))
    }
}
