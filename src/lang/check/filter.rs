//! `count` and `only`, and the tests that they put to each die of a pool.

use super::Checker;
use super::typed::{Cell, Checked, CheckedPool, Compound, sum_of};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::form::{Coding, Form};
use crate::lang::ir::{Expr, Kind, Pool, Stmt, Table};
use crate::lang::ops::{Binary, Compare, Test, Unary};
use crate::lang::pool_op::{Filter, PoolOp};
use crate::lang::reading::{Reading, Score};
use crate::lang::syntax::ast::{Ast, Comparison, Selector, Syntax};

enum Subject<'s> {
    Dice(Coding),
    List(&'s Form, &'s [Cell]),
}

enum Tests {
    /// Of a field, or of the whole die or item.
    One(Option<usize>, Test<Expr>),
    /// Of one field against another of the same record.
    Fields(usize, Compare, usize),
    Not(Box<Tests>),
    All(Vec<Tests>),
    Any(Vec<Tests>),
}

impl Tests {
    /// Whether the die or item passes whose parts `part` gives.
    fn on(&self, part: &dyn Fn(Option<usize>) -> Expr, span: Span) -> Expr {
        let each = |tests: &[Self]| tests.iter().map(|test| test.on(part, span)).collect();
        match self {
            Self::One(field, Test { compare, value }) => {
                Expr::binary(part(*field), Binary::Compare(*compare), value.clone(), span)
            }
            Self::Fields(left, compare, right) => {
                Expr::binary(part(Some(*left)), Binary::Compare(*compare), part(Some(*right)), span)
            }
            Self::Not(test) => Expr::unary(Unary::Not, test.on(part, span), span),
            Self::All(tests) => Expr::new(Kind::All(each(tests)), span),
            Self::Any(tests) => Expr::new(Kind::Any(each(tests)), span),
        }
    }

    /// For tests that read no fields.
    fn of_dice(self) -> Filter<Expr> {
        match self {
            Self::One(_, test) => Filter::Test(test),
            Self::Fields(..) => unreachable!("only records have fields"),
            Self::Not(test) => test.of_dice().opposite(),
            Self::All(tests) => Filter::All(tests.into_iter().map(Self::of_dice).collect()),
            Self::Any(tests) => Filter::Any(tests.into_iter().map(Self::of_dice).collect()),
        }
    }
}

/// The two parts of `hand.suit`.
fn field_of(ast: &Ast) -> Option<(&Ast, Span)> {
    let Syntax::Select(from, selector) = &ast.kind else { return None };
    if let Selector::Field(name) = **selector { Some((from, name)) } else { None }
}

fn pool_in(comparison: &Comparison) -> &Ast {
    field_of(&comparison.left).map_or(&comparison.left, |(pool, _)| pool)
}

impl<'a> Checker<'a> {
    pub(super) fn count(&mut self, argument: &'a Ast, span: Span) -> Result<Expr> {
        let comparisons = self.comparisons("count", argument, span)?;
        let subject = pool_in(comparisons[0]);
        match self.item(subject)? {
            // The items of a list are at hand, so they need no pool.
            Checked::Compound(list) if list.form.length.is_some() => {
                let Compound { mut prelude, form, cells } = *list;
                let tests = self.tests(argument, &Subject::List(&form, &cells), &mut prelude)?;
                self.visited += (cells.len() * comparisons.len()) as u64;
                let passes =
                    |item: &[Cell]| tests.on(&|field| item[field.unwrap_or(0)].0.clone(), span);
                Ok(Expr::block(prelude, sum_of(cells.chunks(form.width()).map(passes), span), span))
            }
            value => Ok(match self.passing(value, argument, &comparisons, span)? {
                CheckedPool {
                    prelude,
                    pool: Pool::Op(PoolOp::Only(pool, Filter::Test(test))),
                    coding,
                    size,
                } => {
                    let reading = Reading::Additive(Score::Successes(test, None));
                    CheckedPool { prelude, pool: *pool, coding, size }.read(reading, span)
                }
                passing => passing.read(Reading::SIZE, span),
            }),
        }
    }

    pub(super) fn only(&mut self, argument: &'a Ast, span: Span) -> Result<Checked> {
        let comparisons = self.comparisons("only", argument, span)?;
        let value = self.item(pool_in(comparisons[0]))?;
        if let Checked::Compound(list) = &value
            && list.form.fields.is_some()
            && list.cells.iter().any(|(cell, _)| self.known.number(cell).is_none())
        {
            let list = self.text(pool_in(comparisons[0]).span);
            let message =
                "`only` gives a pool, which cannot hold records that are rolled or change";
            return Err(Fault::mismatch(span, message)
                .rewrite("to count them", span, format!("count({})", self.text(argument.span)))
                .help(format!(
                    "for a field of each, write `pool(for x in {list} where x.a > 0: x.b)`"
                )));
        }
        self.passing(value, argument, &comparisons, span).map(Checked::from)
    }

    fn comparisons(
        &self,
        function: &str,
        argument: &'a Ast,
        call: Span,
    ) -> Result<Vec<&'a Comparison>> {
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
        Ok(comparisons)
    }

    /// The dice that pass. Tests of fields keep whole records.
    fn passing(
        &mut self,
        value: Checked,
        tests: &'a Ast,
        comparisons: &[&'a Comparison],
        span: Span,
    ) -> Result<CheckedPool> {
        let mut pool = self.require_pool(value, pool_in(comparisons[0]))?;
        let (coding, mut prelude) = (pool.coding, std::mem::take(&mut pool.prelude));
        let tests = self.tests(tests, &Subject::Dice(coding), &mut prelude)?;
        pool.prelude = prelude;
        let has_fields = comparisons.iter().any(|it| field_of(&it.left).is_some());
        let (Coding::Record { kind }, true) = (coding, has_fields) else {
            return Ok(pool.map(|pool| Pool::Op(PoolOp::Only(pool, tests.of_dice()))));
        };
        let fields = self.foresight.records.fields(kind).len();
        let tables: Vec<Table> = (0..fields).map(|field| self.field_table(kind, field)).collect();
        let (mut passing, mut all) = (tables[0].clone(), Vec::new());
        self.visited += (passing.values.len() * comparisons.len()) as u64;
        for (code, kept) in
            (passing.first..).zip(&mut passing.values).filter(|(_, it)| it.is_some())
        {
            let part =
                |field: Option<usize>| field.and_then(|it| tables[it].get(code)).unwrap_or(code);
            let passes = tests.on(&|field| Expr::number(part(field), span), span);
            *kept = (self.known.number(&passes) != Some(0)).then_some(code);
            all.push((code, passes));
        }
        if all.iter().all(|(_, passes)| self.known.number(passes).is_some()) {
            return Ok(self.mapped(pool, passing, span));
        }
        // No record has a negative number.
        let test = |(code, passes)| {
            let value =
                Expr::either(passes, Expr::number(code, span), Expr::number(-1, span), span);
            Filter::Test(Test { compare: Compare::Equal, value })
        };
        let filter = Filter::Any(all.into_iter().map(test).collect());
        Ok(pool.map(|pool| Pool::Op(PoolOp::Only(pool, filter))))
    }

    fn tests(
        &mut self,
        ast: &'a Ast,
        subject: &Subject<'_>,
        prelude: &mut Vec<Stmt>,
    ) -> Result<Tests> {
        let mut each = |parts: &'a [Ast]| {
            parts.iter().map(|part| self.tests(part, subject, prelude)).collect::<Result<_>>()
        };
        Ok(match &ast.without_parentheses().kind {
            Syntax::And(parts) => Tests::All(each(parts)?),
            Syntax::Or(parts) => Tests::Any(each(parts)?),
            Syntax::Not(inner) => Tests::Not(Box::new(self.tests(inner, subject, prelude)?)),
            Syntax::Comparison(comparison) => self.one_test(comparison, subject, prelude)?,
            _ => unreachable!("all the parts were found to be comparisons"),
        })
    }

    fn one_test(
        &mut self,
        comparison: &'a Comparison,
        subject: &Subject<'_>,
        prelude: &mut Vec<Stmt>,
    ) -> Result<Tests> {
        let (field, coding) = self.tested_part(subject, &comparison.left)?;
        let (right, name) = (comparison.right.without_parentheses(), pool_in(comparison).span);
        if let (Some(field), Some(own)) = (field, self.own_field_in(right, name)) {
            let (Some(other), other_coding) = self.tested_part(subject, own)? else {
                unreachable!("it is a field")
            };
            if own.span != right.span {
                return Err(self.field_or_total(own, name));
            }
            let stand_in = Checked::coded(Expr::number(0, own.span), other_coding);
            self.comparable(comparison, coding, stand_in)?;
            return Ok(Tests::Fields(field, comparison.compare, other));
        }
        let value = self.expr(&comparison.right)?;
        let is_list = matches!(&value, Checked::Compound(it) if it.form.length.is_some());
        if is_list && matches!(subject, Subject::List(..)) {
            let message =
                "each item could be tested against the same item of this list, or its total";
            let (left, sign) = (self.text(comparison.left.span), comparison.compare.symbol());
            let list = self.text(right.span);
            return Err(Fault::ambiguous(right.span, message)
                .rewrite("for the total", right.span, format!("pool({list})"))
                .help(format!(
                    "item by item, the count is `pool(for i in 1..size({list}): {left}[i] {sign} {list}[i])`"
                )));
        }
        let value = self.comparable(comparison, coding, value)?;
        let test = Test { compare: comparison.compare, value: self.settle(value, prelude) };
        Ok(Tests::One(field, test))
    }

    /// A field of the records with this name, where it stands alone or in arithmetic.
    fn own_field_in(&self, ast: &'a Ast, records: Span) -> Option<&'a Ast> {
        let ast = ast.without_parentheses();
        match &ast.kind {
            Syntax::Negate(inner) => self.own_field_in(inner, records),
            Syntax::Chain(first, rest) => {
                let mut operands = std::iter::once(&**first).chain(rest.iter().map(|(_, it)| it));
                operands.find_map(|operand| self.own_field_in(operand, records))
            }
            _ => field_of(ast).filter(|it| self.text(it.0.span) == self.text(records)).map(|_| ast),
        }
    }

    fn field_or_total(&self, field: &Ast, records: Span) -> Fault {
        let (text, records) = (self.text(field.span), self.text(records));
        Fault::ambiguous(field.span, "this could be each record's own field, or the total of all")
            .rewrite("for the total", field.span, format!("pool({text})"))
            .help(format!(
                "for each record's own, go through them: `pool(for x in {records} where x.a < x.b - 1: 1)`"
            ))
    }

    /// The field that the left side of a test reads, if any, and what that shows.
    fn tested_part(&self, subject: &Subject<'_>, left: &Ast) -> Result<(Option<usize>, Coding)> {
        match (subject, field_of(left)) {
            (Subject::Dice(coding), None) => Ok((None, *coding)),
            (Subject::Dice(Coding::Record { kind }), Some((_, name))) => {
                self.field_of_kind(*kind, name).map(|(field, ty)| (Some(field), ty.coding()))
            }
            (Subject::List(form, first), field) if form.fields.is_some() == field.is_some() => {
                let field = field.map(|(_, name)| self.place_in(form, name)).transpose()?;
                Ok((
                    field,
                    first.get(field.unwrap_or(0)).map_or(Coding::Number, |(_, ty)| ty.coding()),
                ))
            }
            (_, Some(_)) => Err(Fault::mismatch(left.span, "only records have fields")
                .help("a record is written `(hits: 1, crits: 0)`")),
            (_, None) => Err(Fault::mismatch(left.span, "this is a list of records")
                .help("test one of their fields, as in `count(party.hp > 0)`")),
        }
    }

    fn require_one_pool(&self, comparisons: &[&Comparison], call: Span) -> Result<()> {
        let [first, rest @ ..] = comparisons else { return Ok(()) };
        let subject = self.text(pool_in(first).span);
        if let Some(other) = rest.iter().find(|other| self.text(pool_in(other).span) != subject) {
            let message = format!("every test must have the same pool, `{subject}`, on its left");
            return Err(
                Fault::mismatch(other.left.span, message).help("for two pools, make two calls")
            );
        }
        if rest.is_empty() || matches!(pool_in(first).kind, Syntax::Name) {
            return Ok(());
        }
        let (mut named, mut from) = (String::new(), call.start);
        for comparison in comparisons {
            named += self.text(Span { start: from, end: comparison.left.span.start });
            named += "rolled";
            from = pool_in(comparison).span.end;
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
