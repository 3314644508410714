//! Loops, which all become the one that tests after its body.

use super::options::Options;
use super::typed::{Checked, CheckedPool, Type};
use super::{Binding, Checker};
use crate::base::fault::{Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::ir::{Arm, Expr, Kind, Loop, LoopKind, Pool, Query, Slot, Stmt};
use crate::lang::ops::{Binary, Compare, Unary};
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::reading::Reading;
use crate::lang::syntax::ast::{self, For, LoopForm};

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
        let mut body = body(self, left.clone())?;
        let one_less = Expr::binary(left.clone(), Binary::Subtract, Expr::number(1, span), span);
        body.push(Stmt::Set(slot, one_less));
        let (kind, site) = (LoopKind::Counted, Site(keyword));
        let the_loop = Loop { body, again: left.clone(), kind, first_own: slot + 1, site };
        out.push(Stmt::If(vec![(left, vec![Stmt::Loop(Box::new(the_loop))])], Vec::new()));
        Ok(())
    }

    pub(super) fn for_each(&mut self, source: &'a For, out: &mut Vec<Stmt>) -> Result<()> {
        let span = source.options.span;
        match self.options(&source.options, out)? {
            Options::Range { first, count } => {
                self.counted(count.clone(), source.keyword, out, |checker, left| {
                    let value = Expr::chain(
                        count,
                        vec![(Binary::Subtract, left), (Binary::Add, first)],
                        span,
                    );
                    checker.pass(source, Checked::number(value))
                })
            }
            Options::List(values, ty) => {
                let count = Expr::number(values.len() as i64, span);
                self.counted(count, source.keyword, out, |checker, left| {
                    let arm = |(value, left)| Arm { patterns: vec![(left, left)], value };
                    let arms = values.into_iter().rev().zip(1..).map(arm).collect();
                    let value = Expr::new(Kind::Match(left, arms, Expr::number(0, span)), span);
                    checker.pass(source, Checked::Scalar(value, ty))
                })
            }
            Options::Dice(dice) => self.for_each_die(source, dice, out),
            Options::Subsets(whole) => self.for_each_subset(source, whole, out),
        }
    }

    fn for_each_die(
        &mut self,
        source: &'a For,
        mut dice: CheckedPool,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = source.options.span;
        out.append(&mut dice.prelude);
        let rest = self.stepping_pool(dice.pool, span, out);
        let part = |keep| Pool::Op(PoolOp::Keep(Box::new(Pool::Var(rest)), keep));
        let (zero, one) = (Expr::number(0, span), Expr::number(1, span));
        let lowest = Expr::read(Query::Read(Reading::SUM, part(Keep::Lowest(one.clone()))), span);
        let ty = if dice.is_text { Type::Text } else { Type::Number };
        self.counted(size(Pool::Var(rest), span), source.keyword, out, |checker, _| {
            let mut body = checker.pass(source, Checked::Scalar(lowest, ty))?;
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
        source: &'a For,
        whole: CheckedPool,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = source.options.span;
        let CheckedPool { mut prelude, pool: whole, is_text, .. } = self.thrown(whole, span);
        out.append(&mut prelude);
        let current = self.stepping_pool(Pool::Union(Vec::new()), span, out);
        let first_own = self.variables.len();
        let mut body = self.pass(source, CheckedPool::new(Pool::Var(current), is_text).into())?;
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
        let (kind, site) = (LoopKind::Tested, Site(source.keyword));
        out.push(Stmt::Loop(Box::new(Loop { body, again, kind, first_own, site })));
        Ok(())
    }

    /// A pool without a name, which a loop changes after each pass.
    fn stepping_pool(&mut self, start: Pool, span: Span, out: &mut Vec<Stmt>) -> Slot {
        let slot =
            self.new_slot(Variable { is_mutable: true, is_pool: true, ..Variable::default() });
        out.push(Stmt::Bind(slot, start, Site(span)));
        slot
    }

    /// The body of a `for`, with its name bound to `option`.
    fn pass(&mut self, source: &'a For, option: Checked) -> Result<Vec<Stmt>> {
        self.scoped(|checker| {
            let (mut naming, mut body) = (Vec::new(), Vec::new());
            let option = checker.roll_once(source.name, option, source.name, &mut naming);
            checker.declare(source.name, Binding::Fixed(option))?;
            checker.scope.keywords.remove(checker.text(source.name));
            checker.statements(&source.body.statements, &mut body)?;
            // If nothing reads the name, this is a plain `repeat`, which has faster methods.
            let is_read = |slot: &Slot| body.iter().any(|stmt| stmt.facts().reads.contains(slot));
            naming.retain(|stmt| stmt.writes().iter().any(is_read));
            naming.append(&mut body);
            Ok(naming)
        })
    }
}

fn size(pool: Pool, span: Span) -> Expr {
    Expr::read(Query::Read(Reading::SIZE, pool), span)
}
