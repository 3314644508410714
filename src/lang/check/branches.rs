//! `if` and `match`, where they give a value.

use super::Checker;
use super::compound::describe;
use super::typed::{Cell, Checked, CheckedPool, Compound, Size, Type};
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::compiled::Variable;
use crate::lang::form::Coding;
use crate::lang::ir::{Arm, DieRule, Expr, Kind, Label, Pool, Stmt};
use crate::lang::pool_op::PoolOp;
use crate::lang::syntax::ast::{self, Ast, Block, Pattern};

/// What decides which arm is taken. The arm after the last test takes what is left.
pub(super) enum Fork {
    If(Vec<Expr>),
    Match(Expr, Vec<Vec<(i64, i64)>>),
}

impl Fork {
    /// What `value` gives for the place of the arm that is taken.
    fn give(&self, span: Span, value: impl Fn(usize) -> Expr) -> Expr {
        let kind = match self {
            Self::If(tests) => {
                let arms = tests.iter().enumerate().map(|(arm, test)| (test.clone(), value(arm)));
                Kind::If(arms.collect(), value(tests.len()))
            }
            Self::Match(subject, all) => {
                let arm = |(arm, patterns): (usize, &Vec<_>)| Arm {
                    patterns: patterns.clone(),
                    value: value(arm),
                };
                Kind::Match(
                    subject.clone(),
                    all.iter().enumerate().map(arm).collect(),
                    value(all.len()),
                )
            }
        };
        Expr::new(kind, span)
    }

    pub fn place(&self, span: Span) -> Expr {
        self.give(span, |arm| Expr::number(arm as i64, span))
    }
}

/// Runs the statements at this place among `bodies`.
pub(super) fn switch(place: &Expr, bodies: Vec<Vec<Stmt>>) -> Stmt {
    let test = |arm: i64| Expr::equal(place.clone(), Expr::number(arm, place.span));
    let mut arms: Vec<_> = (0..).map(test).zip(bodies).collect();
    let last = arms.pop().map(|(_, body)| body).unwrap_or_default();
    Stmt::If(arms, last)
}

type Arms = Vec<(Checked, Span)>;

impl<'a> Checker<'a> {
    pub(super) fn if_value(
        &mut self,
        arms: &'a [(Ast, Block)],
        otherwise: Option<&'a Block>,
        span: Span,
    ) -> Result<Checked> {
        let (mut tests, mut values) = (Vec::new(), Vec::new());
        for (condition, block) in arms {
            tests.push(self.number(condition)?);
            values.push((self.block_value(block)?, block.span));
        }
        let Some(otherwise) = otherwise else {
            return Err(Fault::mismatch(span, "an `if` that gives a value needs an `else`")
                .rewrite("to give 0 otherwise", span.after(), " else { 0 }")
                .otherwise("add an `else` with a value of the same kind"));
        };
        values.push((self.block_value(otherwise)?, otherwise.span));
        self.branches(&Fork::If(tests), values, span)
    }

    pub(super) fn match_value(
        &mut self,
        subject: &'a Ast,
        arms: &'a [ast::Arm],
        span: Span,
    ) -> Result<Checked> {
        let fork = self.matching(subject, arms)?;
        let values = arms.iter().map(|arm| Ok((self.block_value(&arm.body)?, arm.body.span)));
        let values = values.collect::<Result<_>>()?;
        self.branches(&fork, values, span)
    }

    pub(super) fn matching(&mut self, subject: &'a Ast, arms: &'a [ast::Arm]) -> Result<Fork> {
        let (subject, ty) = self.scalar(subject)?;
        let (mut tested, mut is_complete) = (Vec::new(), false);
        for arm in arms {
            let mut patterns = Vec::new();
            for &(pattern, at) in &arm.patterns {
                match (pattern, ty == Type::Text) {
                    (Pattern::Anything, _) => is_complete = true,
                    (Pattern::Range(low, high), false) => patterns.push((low, high)),
                    (Pattern::Text, true) => patterns.push((self.intern(at), self.intern(at))),
                    _ => {
                        let message = format!("this pattern can never match {}", ty.noun());
                        return Err(Fault::mismatch(at, message));
                    }
                }
            }
            if !is_complete {
                tested.push(patterns);
            }
        }
        Ok(Fork::Match(subject, tested))
    }

    fn branches(&mut self, fork: &Fork, arms: Arms, span: Span) -> Result<Checked> {
        let Some(coding) = common_coding(&arms) else {
            if arms.iter().any(|(value, _)| value.is_compound()) {
                return self.compound_branches(fork, arms, span).map(Checked::from);
            }
            let is_gathered = |(value, _): &(Checked, Span)| matches!(value, Checked::Pool(it) if matches!(&it.pool, Pool::Union(parts) if parts.len() > 1));
            if arms.iter().any(is_gathered) {
                let note = "a branch gives a number, so the pools of the others count as their totals; \
                            to keep their dice, write it as a pool: `pool(1)`, or `pool()` for no dice";
                self.notes.insert(note.to_owned());
            }
            return scalar_branches(fork, arms, span).map(|(value, ty)| Checked::Scalar(value, ty));
        };
        let (mut forks, mut sizes) = (vec![span], Vec::new());
        for (value, _) in &arms {
            match value {
                Checked::Total(_, _, inner) => forks.extend(inner),
                Checked::Pool(pool) => sizes.push(pool.size),
                _ => {}
            }
        }
        if sizes.len() == arms.len() && sizes.iter().all(|&size| size == Size::One) {
            let dice =
                arms.into_iter().map(|(value, at)| self.as_dice(value, at).map(|it| it.raw(at)));
            let dice = dice.collect::<Result<Vec<_>>>()?;
            return Ok(CheckedPool::single(fork.give(span, |arm| dice[arm].clone()), coding).into());
        }
        let has_total =
            coding == Coding::Number || coding == Coding::Text && !sizes.contains(&Size::Any);
        if has_total && !self.foresight.pool_branches.contains(&span) {
            let (total, ty) = scalar_branches(fork, arms, span)?;
            return Ok(Checked::Total(total, ty, forks));
        }
        let pools = arms.into_iter().map(|(value, at)| self.as_dice(value, at));
        let pools = pools.collect::<Result<_>>()?;
        Ok(self.pool_branches(fork, pools, coding, span).into())
    }

    fn pool_branches(
        &mut self,
        fork: &Fork,
        arms: Vec<CheckedPool>,
        coding: Coding,
        span: Span,
    ) -> CheckedPool {
        let mut prelude = Vec::new();
        let place = self.settle(fork.place(span), &mut prelude);
        // One pool of all the arms needs no list of its throws, as a variable would.
        let optional = |(arm, index): (&CheckedPool, i64)| {
            let is_taken = Expr::equal(place.clone(), Expr::number(index, span));
            only_if(&is_taken, &arm.pool).filter(|_| arm.prelude.is_empty())
        };
        let pool = match arms.iter().zip(0..).map(optional).collect() {
            Some(parts) => Pool::Union(parts),
            None => {
                let slot = self.stepping_pool(Pool::Union(Vec::new()), coding, span, &mut prelude);
                let body = |mut arm: CheckedPool| {
                    arm.prelude.push(Stmt::Bind(slot, arm.pool, Site(span)));
                    arm.prelude
                };
                prelude.push(switch(&place, arms.into_iter().map(body).collect()));
                Pool::Var(slot)
            }
        };
        CheckedPool { prelude, ..CheckedPool::new(pool, coding) }
    }

    fn compound_branches(&mut self, fork: &Fork, arms: Arms, span: Span) -> Result<Compound> {
        let mut values: Vec<Compound> = Vec::new();
        for (value, at) in arms {
            let mut value = self.cells(value, at)?;
            if let Some(first) = values.first() {
                let unlike = || unlike_branches(at, &describe(&value), &describe(first));
                value.cells = self.like(first, &value).ok_or_else(unlike)?.into();
            }
            values.push(value);
        }
        let (form, mut prelude) = (values[0].form.clone(), Vec::new());
        let place = self.settle(fork.place(span), &mut prelude);
        let needs_slots = values.iter().any(|value| !value.prelude.is_empty());
        let arms = Fork::Match(
            place.clone(),
            (0..values.len() as i64 - 1).map(|it| vec![(it, it)]).collect(),
        );
        let mut cells = Vec::new();
        for cell in 0..values[0].cells.len() {
            let ty = values.iter().map(|it| it.cells[cell].1).reduce(|a, b| a.join(b).unwrap_or(a));
            let mut reader = arms.give(span, |arm| values[arm].cells[cell].0.clone());
            if needs_slots {
                let slot = self.new_slot(Variable { is_mutable: true, ..Variable::default() });
                reader = Expr::var(slot, span);
                prelude.push(Stmt::Set(slot, Expr::number(0, span)));
                for value in &mut values {
                    value.prelude.push(Stmt::Set(slot, value.cells[cell].0.clone()));
                }
            }
            cells.push((reader, ty.unwrap_or(Type::Number)));
        }
        if needs_slots {
            prelude.push(switch(&place, values.into_iter().map(|value| value.prelude).collect()));
        }
        Ok(Compound { prelude, form, cells: cells.into() })
    }
}

/// What the dice of all the arms show, if they are all pools and agree.
fn common_coding(arms: &Arms) -> Option<Coding> {
    let mut codings = Vec::new();
    for (value, _) in arms {
        match value {
            Checked::Pool(pool) if pool.is_written_empty() => {}
            Checked::Pool(pool) => codings.push(pool.coding),
            Checked::Total(_, ty, _) => codings.push(ty.coding()),
            Checked::Scalar(..) | Checked::Compound(_) => return None,
        }
    }
    codings.dedup();
    (codings.len() <= 1).then(|| codings.pop().unwrap_or_default())
}

fn scalar_branches(fork: &Fork, arms: Arms, span: Span) -> Result<Cell> {
    let (mut values, mut common) = (Vec::new(), None::<Type>);
    for (value, at) in arms {
        let (value, ty) = value.into_scalar(at)?;
        let earlier = common.unwrap_or(ty);
        common =
            Some(earlier.join(ty).ok_or_else(|| unlike_branches(at, ty.noun(), earlier.noun()))?);
        values.push(value);
    }
    Ok((fork.give(span, |arm| values[arm].clone()), common.unwrap_or(Type::Number)))
}

fn unlike_branches(span: Span, own: &str, earlier: &str) -> Fault {
    Fault::mismatch(span, format!("this branch gives {own}, but an earlier one gives {earlier}"))
        .help("make all the branches give the same kind of value")
}

/// A pool that is empty unless `test` holds, if changing its counts is enough for that.
fn only_if(test: &Expr, pool: &Pool) -> Option<Pool> {
    let count = |count: &Expr| {
        Expr::either(test.clone(), count.clone(), Expr::number(0, count.span), count.span)
    };
    let is_safe = |operand: &Expr| operand.constant().is_some_and(|it| it >= 0);
    Some(match pool {
        Pool::Dice(dice, rule @ DieRule::Fixed(_), label) => {
            Pool::Dice(count(dice), rule.clone(), Label { is_optional: true, ..*label })
        }
        Pool::Of(items, item) => Pool::Of(count(items), item.clone()),
        Pool::Union(parts) => {
            Pool::Union(parts.iter().map(|it| only_if(test, it)).collect::<Option<_>>()?)
        }
        Pool::Op(PoolOp::Keep(from, keep)) if keep.operands().all(is_safe) => {
            Pool::Op(PoolOp::Keep(Box::new(only_if(test, from)?), keep.clone()))
        }
        _ => return None,
    })
}
