//! Expressions other than dice terms and calls.

use super::Checker;
use super::typed::{Checked, CheckedPool, Size, Type};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Kind, MAX_DEPTH, Pool};
use crate::lang::ops::{Binary, Compare, Unary};
use crate::lang::syntax::ast::{Ast, Block, Comparison, Operator, Syntax};
use crate::lang::syntax::parser::too_deep;
use crate::lang::syntax::scanner::too_large;

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, ast: &'a Ast) -> Result<Checked> {
        self.visited += 1;
        self.defs.limit_size(self.visited, ast.span)?;
        let checked = self.deeper(ast.span, |checker| checker.lower(ast))?;
        let depth = match &checked {
            Checked::Scalar(expr, _) | Checked::Total(expr, ..) => expr.facts.depth,
            Checked::Compound(compound) => compound.cells.first().map_or(0, |it| it.0.facts.depth),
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
            Syntax::List(items) => self.list_value(items).map(Checked::from),
            Syntax::Record(fields) => self.record_value(fields).map(Checked::from),
            Syntax::Select(from, part) => self.select(from, part, span),
            Syntax::Each(_) => {
                Err(Fault::mismatch(span, "this `for` needs a list or a pool around it")
                    .rewrite("for a pool of its items", span, format!("pool({})", self.text(span)))
                    .otherwise("write `[for ...: item]` or `pool(for ...: item)`"))
            }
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
        self.note_repeated_parameter([&comparison.left, &comparison.right]);
        let (left, right) = (self.expr(&comparison.left)?, self.expr(&comparison.right)?);
        let is_list =
            |it: &Checked| matches!(it, Checked::Compound(it) if it.form.length.is_some());
        if is_list(&left) && is_list(&right) {
            let totals = format!("pool({})", self.text(comparison.left.span));
            return Err(Fault::ambiguous(
                span,
                "two lists could be compared by their totals, or item by item",
            )
            .rewrite("for the totals", comparison.left.span, totals)
            .help("for the items, join their tests: `a[1] == b[1] and a[2] == b[2]`"));
        }
        if [&left, &right].iter().all(|it| it.is_compound() && !is_list(it)) {
            return self.compare_records([left, right], comparison.compare, span);
        }
        let (left, ty) = left.into_scalar(comparison.left.span)?;
        let right = self.comparable(comparison, ty.coding(), right)?;
        self.refuse_touching_comparison(comparison)?;
        self.note_impossible_option(&left, &right);
        Ok(Checked::Scalar(
            Expr::binary(left, Binary::Compare(comparison.compare), right, span),
            Type::YesNo,
        ))
    }

    /// The right side of a comparison whose left side is known.
    pub(super) fn comparable(
        &mut self,
        comparison: &Comparison,
        left: Coding,
        right: Checked,
    ) -> Result<Expr> {
        let span = comparison.left.span.to(comparison.right.span);
        if let Coding::Record { kind } = left {
            let fields = self.foresight.records.fields(kind).join(", ");
            let right = self.as_dice(right, span)?;
            let is_equality = matches!(comparison.compare, Compare::Equal | Compare::NotEqual);
            if right.coding != left || right.size == Size::Any || !is_equality {
                let message = "records can only be equal or not equal to one record of their kind";
                return Err(Fault::mismatch(span, message)
                    .help(format!("test one of their fields: {fields}")));
            }
            return Ok(right.raw(span));
        }
        let ((right, ty), is_text) =
            (right.into_scalar(comparison.right.span)?, left == Coding::Text);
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
        self.note_rolled_parameter(item);
        let (item, coding) = match self.expr(item)? {
            record
                if record.is_compound()
                    && !matches!(&record, Checked::Compound(it) if it.form.fields.is_none()) =>
            {
                let record = self.as_dice(record, item.span)?;
                let coding = record.coding;
                if record.size == Size::Any {
                    return Err(Fault::mismatch(
                        item.span,
                        "`of` repeats one record, and these are several",
                    )
                    .help("for copies of them all, write `pool(for copy in 1..2: cards)`"));
                }
                (record.raw(item.span), coding)
            }
            value => value.into_scalar(item.span).map(|(item, ty)| (item, ty.coding()))?,
        };
        let size = Size::one_if(count.constant() == Some(1));
        Ok(CheckedPool { prelude, pool: Pool::Of(count, item), coding, size }.into())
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
}
