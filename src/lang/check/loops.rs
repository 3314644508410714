//! Loops, which all become the one that tests after its body.

use std::collections::BTreeSet;

use super::by_faces::{MOST_COPIES, showing};
use super::options::Options;
use super::typed::{Checked, CheckedPool, Compound};
use super::{Binding, Checker};
use crate::base::fault::{Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::form::Coding;
use crate::lang::ir::{Expr, Loop, LoopKind, Pool, Query, Slot, Stmt};
use crate::lang::ops::{Binary, Compare, Unary};
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::reading::Reading;
use crate::lang::syntax::ast::{self, For, LoopForm, Syntax};

/// Checks what a `for` does with an option that has been given its name.
type Body<'b, 'a> = &'b mut dyn FnMut(&mut Checker<'a>, &mut Vec<Stmt>) -> Result<()>;
/// The same, from the option.
type Pass<'p, 'a> = &'p mut dyn FnMut(&mut Checker<'a>, Checked) -> Result<Vec<Stmt>>;

impl<'a> Checker<'a> {
    pub(super) fn repeat(&mut self, source: &'a ast::Loop, out: &mut Vec<Stmt>) -> Result<()> {
        let (span, first_own) = (source.control.span, self.variables.len());
        let tested = |body, again| {
            let (kind, site) = (LoopKind::Tested, Site(source.keyword));
            Stmt::Loop(Box::new(Loop { body, again, kind, first_own, site }))
        };
        match source.form {
            LoopForm::Until => self.scoped(|checker| {
                let mut body = Vec::new();
                checker.statements(&source.body.statements, &mut body)?;
                out.push(tested(
                    body,
                    Expr::unary(Unary::Not, checker.number(&source.control)?, span),
                ));
                Ok(())
            }),
            LoopForm::While => {
                let again = self.number(&source.control)?;
                let the_loop = tested(self.block(&source.body)?, again.clone());
                out.push(Stmt::If(vec![(again, vec![the_loop])], Vec::new()));
                Ok(())
            }
            LoopForm::Counted => {
                let count = Expr::unary(Unary::Count, self.number(&source.control)?, span);
                self.counted(count, source.keyword, out, |checker, _| checker.block(&source.body))
            }
        }
    }

    /// A loop of `count` passes. `body` is given the number that are left, this one included.
    fn counted(
        &mut self,
        count: Expr,
        keyword: Span,
        out: &mut Vec<Stmt>,
        body: impl FnOnce(&mut Self, Expr) -> Result<Vec<Stmt>>,
    ) -> Result<()> {
        let (slot, span) = (self.new_slot(Variable::default()), count.span);
        let left = Expr::var(slot, span);
        out.push(Stmt::Set(slot, count));
        self.countdowns.push(slot);
        let body = body(self, left.clone());
        self.countdowns.pop();
        let mut body = body?;
        let one_less = Expr::binary(left.clone(), Binary::Subtract, Expr::number(1, span), span);
        body.push(Stmt::Set(slot, one_less));
        let (kind, site) = (LoopKind::Counted, Site(keyword));
        let the_loop = Loop { body, again: left.clone(), kind, first_own: slot + 1, site };
        out.push(Stmt::If(vec![(left, vec![Stmt::Loop(Box::new(the_loop))])], Vec::new()));
        Ok(())
    }

    pub(super) fn for_each(&mut self, source: &'a For, out: &mut Vec<Stmt>) -> Result<()> {
        let span = source.options.span;
        let options = self.options(&source.options, out)?;
        let mut body = |checker: &mut Self, out: &mut Vec<Stmt>| {
            checker.statements(&source.body.statements, out)
        };
        if let Options::Dice(dice) = &options
            && let Some(faces) = self.faces_of_large(dice)
            && !source.has_choice
        {
            return self.for_each_face(source, dice.clone(), faces, out, &mut body);
        }
        if matches!(options, Options::List(_)) {
            self.scope.options.insert(self.text(source.name));
        }
        // With a copy of the body for each option, an index is a constant, and a list costs nothing.
        let is_over_list =
            matches!(options, Options::List(_)) && !matches!(source.options.kind, Syntax::Term(_));
        let copies = self.count_of(&options).map_or(0, |count| count.saturating_mul(self.copies));
        let unrolls = (source.is_index || is_over_list)
            && !source.has_choice
            && (1..=MOST_COPIES).contains(&copies);
        let Some(items) = unrolls.then(|| self.written_out(&options, span, out)).flatten() else {
            return self.loop_over(source.name, options, (source.keyword, span), out, &mut body);
        };
        let outer = std::mem::replace(&mut self.copies, copies);
        let checked = self.unrolled_loop(source.name, items, out, &mut body);
        self.copies = outer;
        checked
    }

    /// A copy of the body for each face, which runs once for each die that shows it.
    fn for_each_face(
        &mut self,
        source: &'a For,
        dice: CheckedPool,
        faces: BTreeSet<i64>,
        out: &mut Vec<Stmt>,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        let (span, outer) = (source.options.span, self.copies);
        let CheckedPool { mut prelude, pool, coding, .. } = self.thrown(dice, span);
        out.append(&mut prelude);
        self.copies *= faces.len();
        let checked = faces.into_iter().try_for_each(|face| {
            self.counted(showing(&pool, face, span), source.keyword, out, |checker, _| {
                // As a constant, it would make code valid that is not with fewer dice.
                let slot = checker.new_slot(Variable::default());
                let option = Checked::coded(Expr::var(slot, span), coding);
                let mut stmts = vec![Stmt::Set(slot, Expr::number(face, span))];
                stmts.append(&mut checker.pass(source.name, option, body, true)?);
                Ok(stmts)
            })
        });
        self.copies = outer;
        checked
    }

    pub(super) fn unrolled_loop(
        &mut self,
        name: Span,
        options: Vec<Checked>,
        out: &mut Vec<Stmt>,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        for option in options {
            out.append(&mut self.pass(name, option, body, false)?);
        }
        Ok(())
    }

    /// `span` is that of the options.
    pub(super) fn loop_over(
        &mut self,
        name: Span,
        options: Options,
        (keyword, span): (Span, Span),
        out: &mut Vec<Stmt>,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        let mut pass = |checker: &mut Self, option| checker.pass(name, option, body, true);
        let passed = |count: &Expr, left, first| {
            Expr::chain(count.clone(), vec![(Binary::Subtract, left), (Binary::Add, first)], span)
        };
        match options {
            Options::Range { first, count } => {
                self.counted(count.clone(), keyword, out, |checker, left| {
                    pass(checker, Checked::number(passed(&count, left, first)))
                })
            }
            Options::List(list) if list.cells.is_empty() => Ok(()),
            Options::List(Compound { form, cells, .. }) => {
                let count = Expr::number((cells.len() / form.width()) as i64, span);
                self.counted(count.clone(), keyword, out, |checker, left| {
                    let item = checker.item_at(
                        &form,
                        &cells,
                        &passed(&count, left, Expr::number(1, span)),
                    );
                    pass(checker, item)
                })
            }
            Options::Dice(dice) => self.for_each_die(dice, (keyword, span), out, &mut pass),
            Options::Subsets(whole) => self.for_each_subset(whole, (keyword, span), out, &mut pass),
        }
    }

    fn for_each_die(
        &mut self,
        mut dice: CheckedPool,
        (keyword, span): (Span, Span),
        out: &mut Vec<Stmt>,
        pass: Pass<'_, 'a>,
    ) -> Result<()> {
        out.append(&mut dice.prelude);
        let rest = self.stepping_pool(dice.pool, dice.coding, span, out);
        let part = |keep| Pool::Op(PoolOp::Keep(Box::new(Pool::Var(rest)), keep));
        let (zero, one) = (Expr::number(0, span), Expr::number(1, span));
        let lowest = Expr::read(Query::Read(Reading::SUM, part(Keep::Lowest(one.clone()))), span);
        self.counted(size(Pool::Var(rest), span), keyword, out, |checker, _| {
            let mut body = pass(checker, Checked::coded(lowest, dice.coding))?;
            body.push(Stmt::Bind(
                rest,
                part(Keep::Drop { lowest: one, highest: zero }),
                Site(span),
            ));
            Ok(body)
        })
    }

    fn for_each_subset(
        &mut self,
        whole: CheckedPool,
        (keyword, span): (Span, Span),
        out: &mut Vec<Stmt>,
        pass: Pass<'_, 'a>,
    ) -> Result<()> {
        let CheckedPool { mut prelude, pool: whole, coding, .. } = self.thrown(whole, span);
        out.append(&mut prelude);
        let current = self.stepping_pool(Pool::Union(Vec::new()), coding, span, out);
        let first_own = self.variables.len();
        let mut body = pass(self, CheckedPool::new(Pool::Var(current), coding).into())?;
        let is_smaller = Binary::Compare(Compare::Less);
        let has_more = Expr::binary(
            size(Pool::Var(current), span),
            is_smaller,
            size(whole.clone(), span),
            span,
        );
        let again = self.copy(has_more, &mut body);
        let next = Pool::NextSubset(Box::new(whole), Box::new(Pool::Var(current)));
        body.push(Stmt::Bind(current, next, Site(span)));
        let (kind, site) = (LoopKind::Tested, Site(keyword));
        out.push(Stmt::Loop(Box::new(Loop { body, again, kind, first_own, site })));
        Ok(())
    }

    /// A pool without a name, which a loop or a branch changes.
    pub(super) fn stepping_pool(
        &mut self,
        start: Pool,
        coding: Coding,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Slot {
        let slot = self.new_slot(Variable {
            is_mutable: true,
            is_pool: true,
            coding,
            ..Variable::default()
        });
        out.push(Stmt::Bind(slot, start, Site(span)));
        slot
    }

    pub(super) fn name_option(
        &mut self,
        name: Span,
        option: Checked,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let option = self.roll_once(name, option, name, out);
        self.declare(name, Binding::Fixed(option))?;
        self.scope.keywords.remove(self.text(name));
        Ok(())
    }

    /// The body of a `for`, with its name bound to `option`.
    fn pass(
        &mut self,
        name: Span,
        option: Checked,
        check: Body<'_, 'a>,
        is_loop: bool,
    ) -> Result<Vec<Stmt>> {
        self.scoped(|checker| {
            let (mut naming, mut body) = (Vec::new(), Vec::new());
            let choices_before = checker.displays.at_choices.len();
            checker.name_option(name, option, &mut naming)?;
            check(checker, &mut body)?;
            let may_be_shown = checker.displays.at_choices.len() > choices_before;
            // If nothing reads the name, this is a plain `repeat`, which has faster methods.
            let is_read = |slot: &Slot| body.iter().any(|stmt| stmt.facts().reads.contains(slot));
            naming.retain(|stmt| !is_loop || may_be_shown || stmt.writes().iter().any(is_read));
            naming.append(&mut body);
            Ok(naming)
        })
    }
}

fn size(pool: Pool, span: Span) -> Expr {
    Expr::read(Query::Read(Reading::SIZE, pool), span)
}
