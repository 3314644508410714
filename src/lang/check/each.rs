//! `for ...: item`, in a list or in `pool(...)`.

use super::Checker;
use super::compound::{MOST_CELLS, too_long, union};
use super::lists::Items;
use super::options::Options;
use super::pools::same_coding;
use super::typed::{Checked, CheckedPool, Size};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Pool, Slot, Stmt};
use crate::lang::ops::{Binary, Compare};
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::syntax::ast::{Ast, Each};

const MOST_PARTS: usize = 100_000;

type Clauses = [(Span, Ast)];

/// A pool that is being put together.
struct Gathered {
    /// The dice of the options that are written out.
    parts: Vec<Pool>,
    /// Loops and branches add their dice to this pool.
    slot: Slot,
    is_slot_used: bool,
    coding: Option<Coding>,
    /// How many options have been gone through.
    options: usize,
}

impl<'a> Checker<'a> {
    pub(super) fn each_in_list(
        &mut self,
        each: &'a Each,
        clauses: &'a Clauses,
        items: &mut Items,
    ) -> Result<()> {
        let Some(((name, source), rest)) = clauses.split_first() else {
            let what = "the length of a list, and so its `where`,";
            if each.test.as_ref().map(|test| self.known_number(test, what)).transpose()? == Some(0)
            {
                return Ok(());
            }
            self.note_rolled_parameter(&each.body);
            let value = self.expr(&each.body)?;
            return self.add_item(value, each.body.span, items);
        };
        let options = self.options(source, &mut items.prelude)?;
        for option in self.items_of_list(options, source.span, &mut items.prelude)? {
            self.deeper(source.span, |checker| {
                checker.scoped(|checker| {
                    checker.name_option(*name, option, &mut items.prelude)?;
                    checker.each_in_list(each, rest, items)
                })
            })?;
        }
        Ok(())
    }

    pub(super) fn items_of_list(
        &mut self,
        options: Options,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<Vec<Checked>> {
        let Some(count) = self.count_of(&options) else {
            let message = "the length of a list must be known before the first roll";
            return Err(Fault::mismatch(span, message)
                .help("for a number of items that varies, use a pool: `pool(for i in 1..d6: i)`"));
        };
        if count > MOST_CELLS {
            return Err(too_long(span));
        }
        if let Some(items) = self.written_out(&options, span, out) {
            return Ok(items);
        }
        // The dice of a roll, from the lowest.
        let Options::Dice(dice) = options else { unreachable!("other options are written out") };
        let mut dice = self.thrown(dice, span);
        out.append(&mut dice.prelude);
        let nth = |place: usize| {
            let keep = |pool, keep| Pool::Op(PoolOp::Keep(pool, keep));
            let lowest =
                dice.clone().map(|it| keep(it, Keep::Lowest(Expr::number(place as i64, span))));
            let die = lowest.map(|it| keep(it, Keep::Highest(Expr::number(1, span))));
            Checked::coded(die.total(span), dice.coding)
        };
        Ok((1..=count).map(nth).collect())
    }

    pub(super) fn each_in_pool(&mut self, each: &'a Each, span: Span) -> Result<CheckedPool> {
        let (mut start, mut prelude) = (Vec::new(), Vec::new());
        let slot = self.stepping_pool(Pool::Union(Vec::new()), Coding::Number, span, &mut start);
        let mut gathered =
            Gathered { parts: Vec::new(), slot, is_slot_used: false, coding: None, options: 0 };
        self.note_rolled_parameter(&each.body);
        self.gather(each, &each.clauses, false, &mut gathered, &mut prelude)?;
        let coding = gathered.coding.unwrap_or_default();
        if gathered.is_slot_used {
            self.variables[slot].coding = coding;
            gathered.parts.push(Pool::Var(slot));
            prelude.splice(..0, start);
        }
        Ok(CheckedPool { prelude, ..CheckedPool::new(union(gathered.parts, span), coding) })
    }

    fn gather(
        &mut self,
        each: &'a Each,
        clauses: &'a Clauses,
        is_in_loop: bool,
        gathered: &mut Gathered,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Some(((name, source), rest)) = clauses.split_first() else {
            return self.gather_one(each, is_in_loop, gathered, out);
        };
        let options = self.options(source, out)?;
        if let (Options::Dice(dice), [], false) = (&options, rest, is_in_loop)
            && let Some(mut part) = self.pool_by_faces(each, *name, dice)?
        {
            same_coding(&mut gathered.coding, part.coding, each.body.span)?;
            out.append(&mut part.prelude);
            gathered.parts.push(part.pool);
            return Ok(());
        }
        let items = match self.count_of(&options) {
            Some(count) if count > MOST_PARTS => return Err(too_many_options(each.keyword)),
            Some(_) => self.written_out(&options, source.span, out),
            None => None,
        };
        let is_in_loop = is_in_loop || items.is_none();
        let mut body = |checker: &mut Self, out: &mut Vec<Stmt>| {
            checker.deeper(source.span, |it| it.gather(each, rest, is_in_loop, gathered, out))
        };
        match items {
            Some(items) => self.unrolled_loop(*name, items, out, &mut body),
            None => self.loop_over(*name, options, (each.keyword, source.span), out, &mut body),
        }
    }

    fn gather_one(
        &mut self,
        each: &'a Each,
        is_in_loop: bool,
        gathered: &mut Gathered,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        gathered.options += 1;
        if gathered.options > MOST_PARTS {
            return Err(too_many_options(each.keyword));
        }
        let (span, test) = (each.body.span, self.test_of(each)?);
        if test.constant() == Some(0) && gathered.coding.is_some() {
            return Ok(());
        }
        let mut part = self.any_as_pool(&each.body)?;
        if !part.is_written_empty() {
            same_coding(&mut gathered.coding, part.coding, span)?;
        }
        match (test.constant(), &part.pool) {
            (Some(0), _) => {}
            (Some(_), _) if !is_in_loop => {
                out.append(&mut part.prelude);
                gathered.parts.push(part.pool);
            }
            (None, Pool::Of(_, item))
                if !is_in_loop && part.size == Size::One && part.prelude.is_empty() =>
            {
                let holds = Expr::binary(
                    test,
                    Binary::Compare(Compare::NotEqual),
                    Expr::number(0, span),
                    span,
                );
                gathered.parts.push(Pool::Of(self.settle(holds, out), item.clone()));
            }
            _ => {
                let more = Pool::Union(vec![Pool::Var(gathered.slot), part.pool]);
                part.prelude.push(Stmt::Bind(gathered.slot, more, Site(span)));
                out.push(Stmt::If(vec![(test, part.prelude)], Vec::new()));
                gathered.is_slot_used = true;
            }
        }
        Ok(())
    }

    /// Its `where`, as a constant if it is known.
    pub(super) fn test_of(&mut self, each: &'a Each) -> Result<Expr> {
        let Some(test) = &each.test else { return Ok(Expr::number(1, each.body.span)) };
        let value = self.number(test)?;
        Ok(self.known.number(&value).map_or(value, |truth| Expr::number(truth, test.span)))
    }
}

fn too_many_options(keyword: Span) -> Fault {
    let fault = Fault::limit("`pool(for ...)` can go through at most 100,000 options");
    fault.at(keyword).help("for many like dice, use `of` or a range")
}
