//! Expressions other than dice terms and calls.

use super::Checker;
use super::typed::{Checked, CheckedPool, Size, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ir::{Arm, Expr, Kind, MAX_DEPTH, Pool};
use crate::lang::ops::{Binary, Compare, Unary};
use crate::lang::syntax::ast::{self, Ast, Block, Comparison, Operator, Pattern, Syntax};
use crate::lang::syntax::parser::too_deep;
use crate::lang::syntax::scanner::too_large;

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, ast: &'a Ast) -> Result<Checked> {
        self.visited += 1;
        self.defs.limit_size(self.visited, ast.span)?;
        let checked = self.deeper(ast.span, |checker| checker.lower(ast))?;
        let depth = match &checked {
            Checked::Scalar(expr, _) => expr.facts.depth,
            Checked::Pool(pool) => pool.pool.facts().depth,
        };
        if depth > MAX_DEPTH { Err(too_deep(ast.span)) } else { Ok(checked) }
    }

    fn lower(&mut self, ast: &'a Ast) -> Result<Checked> {
        let span = ast.span;
        if let Some(value) = ast.literal() {
            let ty = if matches!(value, 0 | 1) { Type::Bit } else { Type::Number };
            return Ok(Checked::Scalar(Expr::number(value, span), ty));
        }
        match &ast.kind {
            Syntax::Number(_) => Err(too_large(span)),
            Syntax::Decimal => Err(self.refuse_decimal(ast, None)),
            Syntax::Text => Ok(Checked::Scalar(Expr::number(self.intern(span), span), Type::Text)),
            Syntax::Name => self.name(span),
            Syntax::Term(term) => self.term(term, span),
            Syntax::Parenthesized(inner) => self.expr(inner),
            Syntax::Plus(inner) => self.number(inner).map(Checked::number),
            Syntax::Negate(inner) => {
                Ok(Checked::number(Expr::unary(Unary::Negate, self.number(inner)?, span)))
            }
            Syntax::Not(inner) => {
                Ok(Checked::Scalar(Expr::unary(Unary::Not, self.number(inner)?, span), Type::YesNo))
            }
            Syntax::Chain(first, rest) => self.chain(first, rest, span).map(Checked::number),
            Syntax::Comparison(comparison) => self.comparison(comparison, span),
            Syntax::And(parts) => self.logic(Kind::All, parts, span),
            Syntax::Or(parts) => self.logic(Kind::Any, parts, span),
            Syntax::Of(count, item) => self.of(count, item),
            Syntax::Range(..) => {
                let range = self.text(span);
                Err(Fault::mismatch(span, "a range is not a value")
                    .rewrite("for one die of each number", span, format!("pool({range})"))
                    .rewrite("to roll one of the numbers", span, format!("draw(1, {range})")))
            }
            Syntax::Call(name, arguments) => self.call(*name, arguments, span),
            Syntax::If(arms, otherwise) => self.if_value(arms, otherwise.as_deref(), span),
            Syntax::Match(subject, arms) => self.match_value(subject, arms, span),
            Syntax::Block(block) => self.block_value(block),
        }
    }

    pub(super) fn chain(
        &mut self,
        first: &'a Ast,
        rest: &'a [(Operator, Ast)],
        span: Span,
    ) -> Result<Expr> {
        self.refuse_decimal_factor(first, rest)?;
        let mut left = first;
        let first = self.number(first)?;
        let mut links = Vec::with_capacity(rest.len());
        for (operator, operand) in rest {
            let op = match operator {
                Operator::Plain(op) => *op,
                Operator::Slash => {
                    let note = "`/` rounds down; write `//` to say so, or use `ceil(a / b)` or `round(a / b)`";
                    self.notes.insert(note.to_owned());
                    Binary::DivideDown
                }
            };
            let value = self
                .number(operand)
                .map_err(|fault| self.subtracted_die(left, op, operand).unwrap_or(fault))?;
            links.push((op, value));
            left = operand;
        }
        Ok(Expr::chain(first, links, span))
    }

    fn comparison(&mut self, comparison: &'a Comparison, span: Span) -> Result<Checked> {
        let (left, ty) = self.scalar(&comparison.left)?;
        let right = self.comparand(comparison, ty == Type::Text)?;
        self.refuse_touching_comparison(comparison)?;
        self.note_impossible_option(&left, &right);
        Ok(Checked::Scalar(
            Expr::binary(left, Binary::Compare(comparison.compare), right, span),
            Type::YesNo,
        ))
    }

    /// The right side of a comparison whose left side is known.
    pub(super) fn comparand(&mut self, comparison: &'a Comparison, is_text: bool) -> Result<Expr> {
        let (right, ty) = self.scalar(&comparison.right)?;
        let span = comparison.left.span.to(comparison.right.span);
        if is_text != (ty == Type::Text) {
            let fault = Fault::mismatch(span, "a text cannot be compared with a number");
            return Err(fault.help("compare texts with texts, which go in double quotes"));
        }
        if is_text && !matches!(comparison.compare, Compare::Equal | Compare::NotEqual) {
            return Err(
                Fault::mismatch(span, "texts have no order").help("compare them with `==` or `!=`")
            );
        }
        Ok(right)
    }

    fn logic(
        &mut self,
        build: fn(Vec<Expr>) -> Kind,
        parts: &'a [Ast],
        span: Span,
    ) -> Result<Checked> {
        let parts = parts.iter().map(|part| self.number(part)).collect::<Result<_>>()?;
        Ok(Checked::Scalar(Expr::new(build(parts), span), Type::YesNo))
    }

    fn of(&mut self, count: &'a Ast, item: &'a Ast) -> Result<Checked> {
        let mut prelude = Vec::new();
        let count = self.operand(count, &mut prelude)?;
        if let Some(deck) = self.copies_of_range(&count, item)? {
            return Ok(deck.into());
        }
        let (item, ty) = self.scalar(item)?;
        let size = Size::one_if(count.constant() == Some(1));
        Ok(CheckedPool { prelude, pool: Pool::Of(count, item), is_text: ty == Type::Text, size }
            .into())
    }

    pub(super) fn block_value(&mut self, block: &'a Block) -> Result<Checked> {
        let (statements, Some(value)) = block.split_value() else {
            return Err(Fault::mismatch(
                block.span,
                "this block is used as a value, but gives none",
            )
            .help("end it with an expression"));
        };
        let outer = std::mem::replace(&mut self.scope.first_writable, self.variables.len());
        let gave_value = std::mem::replace(&mut self.scope.gives_value, true);
        let checked = self.scoped(|checker| {
            let mut stmts = Vec::new();
            checker.statements(statements, &mut stmts)?;
            Ok(checker.expr(value)?.after(stmts, block.span))
        });
        (self.scope.first_writable, self.scope.gives_value) = (outer, gave_value);
        checked
    }

    /// One branch of an `if` or `match`. `ty` is the type of the branches so far.
    fn branch(&mut self, block: &'a Block, ty: &mut Option<Type>) -> Result<Expr> {
        let (value, own) = self.block_value(block)?.into_scalar(block.span)?;
        let earlier = ty.unwrap_or(own);
        *ty = Some(earlier.join(own).ok_or_else(|| {
            let message = format!(
                "this branch gives {}, but an earlier one gives {}",
                own.noun(),
                earlier.noun()
            );
            Fault::mismatch(block.span, message)
                .help("make all branches numbers, or all of them texts")
        })?);
        Ok(value)
    }

    fn if_value(
        &mut self,
        arms: &'a [(Ast, Block)],
        otherwise: Option<&'a Block>,
        span: Span,
    ) -> Result<Checked> {
        let mut ty = None;
        let mut checked = Vec::new();
        for (condition, block) in arms {
            checked.push((self.number(condition)?, self.branch(block, &mut ty)?));
        }
        let Some(otherwise) = otherwise else {
            return Err(Fault::mismatch(span, "an `if` that gives a value needs an `else`")
                .rewrite("to give 0 otherwise", span.after(), " else { 0 }")
                .otherwise("add an `else` with a value of the same kind"));
        };
        let otherwise = self.branch(otherwise, &mut ty)?;
        Ok(Checked::Scalar(
            Expr::new(Kind::If(checked, otherwise), span),
            ty.unwrap_or(Type::Number),
        ))
    }

    fn match_value(
        &mut self,
        subject: &'a Ast,
        arms: &'a [ast::Arm],
        span: Span,
    ) -> Result<Checked> {
        let mut ty = None;
        let value = self.matching(subject, arms, span, |checker, index| {
            checker.branch(&arms[index].body, &mut ty)
        })?;
        Ok(Checked::Scalar(value, ty.unwrap_or(Type::Number)))
    }

    /// A `match` in which each arm gives what `value` makes of its index.
    pub(super) fn matching(
        &mut self,
        subject: &'a Ast,
        arms: &'a [ast::Arm],
        span: Span,
        mut value: impl FnMut(&mut Self, usize) -> Result<Expr>,
    ) -> Result<Expr> {
        let (subject, ty) = self.scalar(subject)?;
        let (mut checked, mut otherwise) = (Vec::new(), None);
        for (index, arm) in arms.iter().enumerate() {
            let mut patterns = Vec::new();
            let value = value(self, index)?;
            for &(pattern, at) in &arm.patterns {
                match (pattern, ty == Type::Text) {
                    (Pattern::Anything, _) => drop(otherwise.get_or_insert(value.clone())),
                    (Pattern::Range(low, high), false) => patterns.push((low, high)),
                    (Pattern::Text, true) => patterns.push((self.intern(at), self.intern(at))),
                    _ => {
                        return Err(Fault::mismatch(
                            at,
                            format!("this pattern can never match {}", ty.noun()),
                        ));
                    }
                }
            }
            if otherwise.is_none() {
                checked.push(Arm { patterns, value });
            }
        }
        let otherwise = otherwise.expect("the parser requires a `_` arm");
        Ok(Expr::new(Kind::Match(subject, checked, otherwise), span))
    }
}
