//! The functions that make a pool from others, and `nth`.

use super::Checker;
use super::typed::{Checked, CheckedPool, Size};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Label, Pool, Query, Stmt};
use crate::lang::ops::Binary;
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::reading::Reading;
use crate::lang::syntax::ast::{Ast, Syntax};

const MOST_COPIES: i64 = 100;

impl<'a> Checker<'a> {
    pub(super) fn union(&mut self, arguments: &'a [Ast]) -> Result<Checked> {
        let (mut prelude, mut pools, mut coding) = (Vec::new(), Vec::new(), None);
        let mut is_single = arguments.len() == 1;
        self.note_repeated_parameter(arguments);
        for argument in arguments {
            let mut part = self.any_as_pool(argument)?;
            if !part.is_written_empty() {
                same_coding(&mut coding, part.coding, argument.span)?;
            }
            is_single &= part.size == Size::One;
            prelude.append(&mut part.prelude);
            pools.push(part.pool);
        }
        let (coding, size) = (coding.unwrap_or_default(), Size::one_if(is_single));
        Ok(CheckedPool { prelude, pool: Pool::Union(pools), coding, size }.into())
    }

    pub(super) fn range(
        &mut self,
        first: &'a Ast,
        last: &'a Ast,
        span: Span,
    ) -> Result<CheckedPool> {
        let mut prelude = Vec::new();
        let (first, count) = self.first_and_count(first, last, span, &mut prelude)?;
        Ok(CheckedPool { prelude, ..CheckedPool::new(Pool::Range(first, count), Coding::Number) })
    }

    /// `4 of (1..13)`, if the item is a range.
    pub(super) fn copies_of_range(
        &mut self,
        count: &Expr,
        item: &'a Ast,
    ) -> Result<Option<CheckedPool>> {
        let inner = item.without_parentheses();
        if let Syntax::Call(name, arguments) = &inner.kind
            && let [Ast { kind: Syntax::Range(..), span }] = arguments[..]
            && self.is_built_in(*name, "pool")
        {
            let fault =
                Fault::ambiguous(item.span, "`of` would repeat just the total of this range");
            let range = format!("({})", self.text(span));
            return Err(fault.rewrite("for so many dice of each number", item.span, range));
        }
        let Syntax::Range(first, last) = &inner.kind else { return Ok(None) };
        let Some(copies @ 0..=MOST_COPIES) = count.constant() else {
            let message =
                format!("a range takes a fixed number of copies, from 0 to {MOST_COPIES}");
            return Err(Fault::invalid(count.span, message).help("write it as in `4 of (1..13)`"));
        };
        let range = self.range(first, last, inner.span)?;
        self.visited += copies as u64;
        Ok(Some(range.map(|range| Pool::Union(vec![*range; copies as usize]))))
    }

    /// The start of a range, and how many numbers it has. Computed ends may leave it empty.
    pub(super) fn first_and_count(
        &mut self,
        first: &'a Ast,
        last: &'a Ast,
        span: Span,
        prelude: &mut Vec<Stmt>,
    ) -> Result<(Expr, Expr)> {
        if let Syntax::Of(_, start) = &first.kind {
            let range = start.span.to(last.span);
            let fault = Fault::ambiguous(span, "this range starts at the total of an `of`");
            let bracketed = format!("({})", self.text(range));
            return Err(fault.rewrite("for so many dice of each number", range, bracketed));
        }
        if let (Some(low), Some(high)) = (first.literal(), last.literal())
            && low > high
        {
            let fault = Fault::invalid(span, format!("the range {low}..{high} is empty"));
            return Err(fault.rewrite(
                "to put the lower end first",
                span,
                format!("{high}..{low}"),
            ));
        }
        let first = self.number(first)?;
        let first = self.copy(first, prelude);
        let last = self.operand(last, prelude)?;
        let count = vec![
            (Binary::Subtract, first.clone()),
            (Binary::Add, Expr::number(1, span)),
            (Binary::Max, Expr::number(0, span)),
        ];
        Ok((first, Expr::chain(last, count, span)))
    }

    pub(super) fn draw(&mut self, count: &'a Ast, from: &'a Ast, span: Span) -> Result<Checked> {
        let mut prelude = Vec::new();
        let count = self.operand(count, &mut prelude)?;
        let mut bag = self.pool(from)?;
        let has_too_few =
            self.known.size(&bag.pool).zip(count.constant()).is_some_and(|(n, k)| n < k);
        if has_too_few && matches!(bag.pool, Pool::Dice(..)) {
            self.notes.insert(
                "`draw` takes from dice that are thrown, not from a die's faces; for a deck, write `pool(1..20)`".into(),
            );
        }
        let facts = bag.pool.facts();
        if facts.rolls || facts.loops {
            bag = self.thrown(bag, from.span);
        }
        let draws_one = count.constant() == Some(1);
        let has_dice = self.known.size(&bag.pool).is_some_and(|size| size > 0);
        let label = Label { site: Site(span), coding: bag.coding, is_optional: false };
        let mut drawn = bag.map(|bag| Pool::Draw(count, bag, label));
        if draws_one && has_dice {
            drawn.size = Size::One;
        } else if draws_one && drawn.coding != Coding::Number {
            drawn = CheckedPool { size: Size::AtMostOne, ..self.thrown(drawn, span) };
        }
        Ok(Checked::from(drawn).after(prelude, span))
    }

    /// The lowest of the k highest dice, once it is sure that there are so many.
    pub(super) fn nth(&mut self, k: &'a Ast, pool: &'a Ast, span: Span) -> Result<Expr> {
        let mut prelude = Vec::new();
        let k = self.number(k)?;
        let k = self.copy(k, &mut prelude);
        let mut dice = self.number_pool(pool)?;
        let size = match self.known.size(&dice.pool) {
            Some(size) => Expr::number(size, span),
            None => {
                dice = self.thrown(dice, pool.span);
                Expr::read(Query::Read(Reading::SIZE, dice.pool.clone()), span)
            }
        };
        let check = Expr::binary(k.clone(), Binary::Rank, size, span);
        if check.constant().is_none() {
            dice.prelude.push(Stmt::Set(self.new_slot(Variable::default()), check));
        }
        let highest = dice.map(|dice| Pool::Op(PoolOp::Keep(dice, Keep::Highest(k))));
        let die =
            highest.map(|dice| Pool::Op(PoolOp::Keep(dice, Keep::Lowest(Expr::number(1, span)))));
        Ok(Expr::block(prelude, die.total(span), span))
    }
}

/// Adds what some dice show to what those before them do.
pub(super) fn same_coding(common: &mut Option<Coding>, own: Coding, span: Span) -> Result<()> {
    let earlier = *common.get_or_insert(own);
    if earlier == own {
        return Ok(());
    }
    if earlier.plural() == own.plural() {
        let fault = Fault::mismatch(span, "these records have other fields than those before them");
        return Err(fault.help("give all the same fields, with 0 for those that they lack"));
    }
    let mut kinds = [earlier.plural(), own.plural()];
    kinds.sort_unstable();
    let message = format!("a pool cannot mix {} and {}", kinds[0], kinds[1]);
    Err(Fault::mismatch(span, message).help("keep them in two pools"))
}
