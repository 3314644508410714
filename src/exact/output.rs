//! Solves one output: exactly if that is affordable, and deeply enough for its figures to be sure.

use std::sync::Arc;

use super::dist::Dist;
use super::eval::Evaluator;
use super::figures::{Figures, TIE};
use super::given::{Kept, is_lost_to_rounding, too_rare_to_round};
use super::plan::slice_endings;
use super::size::size;
use super::{Detail, Odds};
use crate::budget::{Fault, Result};
use crate::error::ErrorKind;
use crate::hint::Change;
use crate::lang::ir::{Expr, Kind, Pool, Query, Stmt};
use crate::lang::program::Output;
use crate::weights::fixed::LEAST_TAIL;

/// Once the whole cannot be exact, a part of it stays so if that costs no more than this.
pub(super) const CHEAP_WORK: f64 = 1e6;
/// From about so many dice on, a sum is found faster with rounding than with fractions.
pub(super) const MANY_DICE: i64 = 300;
/// The share of the budget that rounding gets, even if the exact attempt has spent it all.
const SHARE_FOR_ROUNDING: f64 = 0.25;
/// If the tail could move a figure, these are tried in turn.
const FINER_TAILS: [f64; 5] = [1e-12, 1e-18, TIE, 1e-30, 1e-48];
/// Each may cost so many times the first solution, or this share of the budget.
const FINER_TIMES: f64 = 3.0;
const FINER_SHARE: f64 = 0.03;
const LEAST_CUT: f64 = 1e-320;
/// A loop that is cut off is reckoned to add up so many times as far as it was followed.
const TAIL_REACH: f64 = 2.0;

pub(super) struct Search<'s, 'a> {
    pub evaluator: &'s mut Evaluator<'a>,
    pub tail: f64,
    pub detail: Detail,
    /// See `Context::exact_work`.
    pub exact_work: Option<f64>,
    pub has_extra_budget: bool,
    /// For a program with `given`.
    pub kept: Option<Kept>,
}

impl Search<'_, '_> {
    /// Finds the share of the plays that are kept, which all outputs are then relative to.
    pub fn settle_condition(&mut self) -> Result<()> {
        let Evaluator { program, meter, .. } = *self.evaluator;
        let Some(condition) = program.condition else { return Ok(()) };
        let endings = slice_endings(program, self.evaluator.planner.dummy, meter)?;
        self.evaluator.set_exact_work(self.exact_work);
        let find = |search: &mut Self| Kept::find(search.evaluator, &endings, search.tail / 2.0);
        self.kept = Some(self.exactly_or_rounded(find).map_err(|fault| fault.at(condition))?);
        Ok(())
    }

    /// `slice` is the program as a block that gives just this output.
    pub fn odds(&mut self, slice: &Expr, output: &Output) -> Result<Odds> {
        let (program, meter) = (self.evaluator.program, self.evaluator.meter);
        let is_summary = self.detail == Detail::Summary && !output.is_text;
        let spent_before = meter.spent();
        let dist = self.first_solution(slice, is_summary)?;
        meter.spend(dist.figures_work())?;
        let is_rounded = self.evaluator.context.losses.get().is_rounded;
        let mut odds = if output.is_text {
            Odds::of_texts(program, &dist, meter)?
        } else {
            let allowance =
                (FINER_TIMES * (meter.spent() - spent_before)).max(meter.share(FINER_SHARE));
            let figures = self.sure_figures(slice, &dist, allowance)?;
            Odds::of_numbers(dist, figures)
        };
        odds = odds.with_condition(self.kept.as_ref());
        odds = odds.with_causes(is_rounded, self.evaluator.stuck.clone());
        if std::mem::take(&mut self.evaluator.loops.has_sketched) {
            odds = odds.into_sketch();
        }
        odds.finished(self.detail, self.tail >= LEAST_TAIL, meter)
    }

    fn first_solution(&mut self, slice: &Expr, is_summary: bool) -> Result<Arc<Dist>> {
        // The summary of a sum is exact however its chances are found.
        let is_long_sum = dice_in_plain_sum(slice).is_some_and(|dice| dice >= MANY_DICE);
        let is_quick = is_summary && is_long_sum && self.tail >= LEAST_TAIL;
        self.evaluator.set_exact_work(self.exact_work.or(is_quick.then_some(CHEAP_WORK)));
        let has_loops = slice.facts.loops && matches!(slice.kind, Kind::Block(..));
        let is_hasty = is_summary && has_loops && self.kept.is_none();
        self.exactly_or_rounded(|search| search.within_tail(slice, search.tail, is_hasty))
    }

    fn exactly_or_rounded<T>(&mut self, solve: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match solve(self) {
            Err(fault) if fault.is_limit() && self.could_round() => {
                let meter = self.evaluator.meter;
                if !std::mem::replace(&mut self.has_extra_budget, true) {
                    meter.grant(meter.share(SHARE_FOR_ROUNDING));
                }
                self.evaluator.set_exact_work(Some(CHEAP_WORK));
                solve(self)
            }
            result => result,
        }
    }

    fn could_round(&self) -> bool {
        self.evaluator.context.exact_work.is_none()
            && !self.evaluator.loops.is_hopeless
            && self.tail >= LEAST_TAIL
    }

    /// How many cuts add up is not known beforehand, so this tries again if they are too much.
    fn within_tail(&mut self, slice: &Expr, tail: f64, is_hasty: bool) -> Result<Arc<Dist>> {
        let share = self.kept.as_ref().map_or(1.0, |kept| kept.share.to_f64().value());
        let mut cut = (tail * share / 4.0).max(LEAST_CUT);
        loop {
            self.evaluator.context.cut = cut;
            let mut dist =
                if is_hasty { self.in_haste(slice)? } else { self.evaluator.output(slice)? };
            if let Some(kept) = &self.kept {
                dist = Arc::new(kept.scale(&dist));
            }
            let unresolved = dist.unresolved().to_f64().value();
            if unresolved <= tail {
                return Ok(dist);
            }
            if self.kept.is_some() && tail >= LEAST_TAIL && is_lost_to_rounding(self.evaluator) {
                return Err(too_rare_to_round(self.evaluator, unresolved));
            }
            if tail < LEAST_TAIL && self.evaluator.context.losses.get().is_rounded {
                let fault = Fault::limit(format!(
                    "exact fractions cost too much here, and rounding loses more than a tail of {tail:e}"
                ));
                return Err(self
                    .evaluator
                    .meter
                    .with_ways_out(fault.hint("to allow for rounding", Change::Tail(1e-20))));
            }
            cut *= tail / unresolved / 2.0;
            if cut < LEAST_CUT || cut < tail * share * 1e-60 {
                let fault =
                    Fault::limit("too much of this game depends on explosions that are cut off");
                return Err(fault
                    .help("a loop may wait for a roll that is all but impossible")
                    .hint("to see whether it ends in practice", Change::Simulate));
            }
        }
    }

    /// Follows counts only as far as a summary needs, where their moments have a method of their own.
    fn in_haste(&mut self, slice: &Expr) -> Result<Arc<Dist>> {
        let evaluator = &mut *self.evaluator;
        let has_rewards = evaluator.plan(slice)?.rewards.is_some();
        (evaluator.loops.is_in_haste, evaluator.loops.has_sketched) = (has_rewards, false);
        let dist =
            evaluator.block_in_haste(slice, has_rewards).map_err(|fault| fault.at(slice.span));
        evaluator.loops.is_in_haste = false;
        let dist = dist?;
        // A sketch is good for nothing but the quartiles.
        if evaluator.loops.has_sketched && (dist.moments().is_none() || !dist.never.is_zero()) {
            evaluator.loops.has_sketched = false;
            return evaluator.output(slice);
        }
        Ok(dist)
    }

    fn sure_figures(&mut self, slice: &Expr, dist: &Dist, allowance: f64) -> Result<Figures> {
        let (mut figures, meter) = (self.figures(slice, dist), self.evaluator.meter);
        let mut unresolved = dist.unresolved().to_f64().value();
        for tail in FINER_TAILS {
            if figures.are_complete() || unresolved <= tail {
                continue;
            }
            match meter.within(allowance, || self.within_tail(slice, tail, false)) {
                Ok(finer) => {
                    figures = figures.or(self.figures(slice, &finer));
                    unresolved = finer.unresolved().to_f64().value();
                }
                Err(fault) if fault.kind() == ErrorKind::Cancelled => return Err(fault),
                Err(_) => break,
            }
        }
        Ok(figures)
    }

    fn figures(&self, slice: &Expr, dist: &Dist) -> Figures {
        let farthest = self.evaluator.context.losses.get().farthest as f64;
        Figures::of(dist, || size(slice, TAIL_REACH * farthest))
    }
}

/// How many dice a value rolls, if it only adds up dice and constants.
fn dice_in_plain_sum(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        Kind::Const(_) => Some(0),
        Kind::Block(stmts, value) => match (&stmts[..], &value.kind) {
            ([Stmt::Set(slot, sum)], Kind::Var(read)) if slot == read => dice_in_plain_sum(sum),
            _ => None,
        },
        Kind::Chain(first, rest) if rest.iter().all(|(op, _)| op.is_additive()) => {
            let mut dice = dice_in_plain_sum(first)?;
            for (_, term) in rest {
                dice = dice.saturating_add(dice_in_plain_sum(term)?);
            }
            Some(dice)
        }
        Kind::Read(query) => match &**query {
            Query::Read(reading, Pool::Dice(count, ..)) if reading.is_additive() => {
                count.constant()
            }
            _ => None,
        },
        _ => None,
    }
}
