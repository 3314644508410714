//! Solves one output: exactly if that is affordable, and deeply enough for its figures to be sure.

use std::sync::Arc;

use super::dist::Dist;
use super::evaluator::Evaluator;
use super::figures::{Figures, TIE};
use super::given::{Kept, is_lost_to_rounding, too_rare_to_round};
use super::{Detail, Odds};
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, overflow};
use crate::base::hint::Change;
use crate::base::value::Value;
use crate::base::weights::fixed::LEAST_TAIL;
use crate::lang::compiled::Output;
use crate::lang::ir::{Expr, Kind, Pool, Query, Stmt};
use crate::lang::passes::prune::{prune, slice_endings};
use crate::lang::passes::size::{ANY_PASSES, size};
use crate::lang::reading::Reading;

/// Once the whole cannot be exact, a part of it stays so if that costs no more than this.
pub(super) const CHEAP_WORK: f64 = 1e6;
/// From about so many dice on, a sum is found faster with rounding than with fractions.
pub(super) const MANY_DICE: i64 = 300;
/// The share of the budget that rounding gets, even if the exact attempt has spent it all.
const SHARE_FOR_ROUNDING: f64 = 0.25;
/// The share for finding out whether an overflow is rare.
const SHARE_PAST_OVERFLOW: f64 = 0.15;
/// If the tail could move a figure, these cuts are tried in turn. Fixed point reaches the fourth.
/// Past the last two, not even the largest number of 64 bits can move a mean, or a variance.
const FINER_CUTS: [f64; 6] = [1e-13, 1e-19, TIE / 10.0, LEAST_TAIL / 10.0, 1e-31, 1e-49];
/// Each may cost so many times the first solution, or this share of the budget.
const FINER_TIMES: f64 = 8.0;
const FINER_SHARE: f64 = 0.05;
/// The work of writing out one number of a joint outcome, and of sorting by it.
const CELL_WORK: f64 = 300.0;
const LEAST_CUT: f64 = 1e-320;
/// Rounding cannot follow the very rarest plays. Their loops are taken to end within so many passes.
const PASSES_PAST_ROUNDING: f64 = 1e6;

pub(super) struct Search<'s, 'a> {
    evaluator: &'s mut Evaluator<'a>,
    tail: f64,
    detail: Detail,
    /// See `Context::exact_work`.
    exact_work: Option<f64>,
    has_extra_budget: bool,
    /// What is left for following plays further than the tail. That has a budget of its own, since
    /// the odds stand without it.
    spare_work: f64,
    /// For a program with `given`.
    kept: Option<Kept>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        evaluator: &'s mut Evaluator<'a>,
        tail: f64,
        detail: Detail,
        exact_work: Option<f64>,
    ) -> Self {
        let spare_work = evaluator.meter.share(1.0);
        Self {
            evaluator,
            tail,
            detail,
            exact_work,
            has_extra_budget: false,
            spare_work,
            kept: None,
        }
    }

    /// Finds the share of the plays that are kept, which all outputs are then relative to.
    pub fn settle_condition(&mut self) -> Result<()> {
        let Evaluator { program, meter, .. } = *self.evaluator;
        let Some(condition) = program.condition else { return Ok(()) };
        let endings =
            slice_endings(&program.body, program.span, self.evaluator.planner.dummy, meter)?;
        self.evaluator.set_exact_work(self.exact_work);
        let find = |search: &mut Self| Kept::find(search.evaluator, &endings, search.tail / 2.0);
        self.kept = Some(self.past_rare_overflow(find).map_err(|fault| fault.at(condition))?);
        Ok(())
    }

    /// `slice` is the program as a block that gives just this output.
    pub fn odds(&mut self, slice: &Expr, output: &Output) -> Result<Odds> {
        let (program, meter) = (self.evaluator.program, self.evaluator.meter);
        let is_summary = self.detail == Detail::Summary && output.is_number();
        let spent_before = meter.spent();
        let dist = self.first_solution(slice, is_summary)?;
        meter.spend(dist.figures_work())?;
        let is_rounded = self.evaluator.context.is_rounded.get();
        let mut odds = if output.is_joint() {
            self.joint_odds(&dist, output)?
        } else if !output.is_number() {
            Odds::of_values(&dist, |raw| program.output_value(output, |_| raw), meter)?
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

    fn joint_odds(&mut self, dist: &Dist, output: &Output) -> Result<Odds> {
        let Evaluator { program, meter, .. } = *self.evaluator;
        let cells = (dist.weights.len() * output.cells.len()) as f64;
        meter.spend(cells * CELL_WORK)?;
        meter.keep(cells * size_of::<Value>() as f64)?;
        let tuples = std::mem::take(&mut self.evaluator.player.tuples);
        let value = |raw: i64| program.output_value(output, |cell| tuples[raw as usize][cell]);
        let mut odds = Odds::of_values(dist, value, meter)?;
        for place in 0..output.cells.len() {
            let field = output.field(place);
            let margin = Arc::new(dist.map(|raw| Ok(tuples[raw as usize][place]), meter)?);
            odds.fields.push(if !field.is_number() {
                Odds::of_values(&margin, |raw| program.output_value(&field, |_| raw), meter)?
            } else if dist.is_cut {
                // Only its own solution can tell whether the tail could move its mean.
                let value = Expr::var(field.cells[0].0, program.span);
                let stmts =
                    prune(&program.body, &value, self.evaluator.planner.dummy, &|_| false, meter)?;
                self.odds(&Expr::block(stmts, value, program.span), &field)?
            } else {
                let figures = Figures::of(&margin, || 0.0);
                Odds::of_numbers(margin, figures)
            });
        }
        self.evaluator.player.tuples = tuples;
        Ok(odds)
    }

    fn first_solution(&mut self, slice: &Expr, is_summary: bool) -> Result<Arc<Dist>> {
        // The summary of a sum is exact however its chances are found.
        let is_long_sum = dice_in_plain_sum(slice).is_some_and(|dice| dice >= MANY_DICE);
        let is_quick = is_summary && is_long_sum && self.tail >= LEAST_TAIL;
        self.evaluator.set_exact_work(self.exact_work.or(is_quick.then_some(CHEAP_WORK)));
        let has_loops = slice.facts.loops && matches!(slice.kind, Kind::Block(..));
        let is_hasty = is_summary && has_loops && self.kept.is_none();
        self.past_rare_overflow(|search| search.within_tail(slice, search.tail, is_hasty))
    }

    /// An overflow in a game is no error if the plays that meet it fit in the tail.
    fn past_rare_overflow<T>(&mut self, solve: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        self.evaluator.set_drops_overflow(false);
        let first_fault = match self.exactly_or_rounded(&solve) {
            Err(fault) if fault.is_overflow() && self.evaluator.program.loops => fault,
            result => return result,
        };
        self.evaluator.set_drops_overflow(true);
        let meter = self.evaluator.meter;
        match meter.within(meter.share(SHARE_PAST_OVERFLOW), || self.exactly_or_rounded(&solve)) {
            Err(fault) if fault.kind() != ErrorKind::Cancelled => Err(first_fault),
            result => result,
        }
    }

    fn exactly_or_rounded<T>(&mut self, solve: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match solve(self) {
            Err(fault) if fault.may_pass_if_rounded() && self.could_round() => {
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
        let (mut cut, mut unresolved_before) = (tail / 4.0, f64::INFINITY);
        loop {
            let dist = self.with_cut(slice, cut, is_hasty)?;
            let unresolved = dist.unresolved().to_f64().value();
            if unresolved <= tail {
                return Ok(dist);
            }
            if self.kept.is_some() && tail >= LEAST_TAIL && is_lost_to_rounding(self.evaluator) {
                return Err(too_rare_to_round(self.evaluator, unresolved));
            }
            if tail < LEAST_TAIL && self.evaluator.context.is_rounded.get() {
                let fault = Fault::limit(format!(
                    "exact fractions cost too much here, and rounding loses more than a tail of {tail:e}"
                ));
                return Err(self
                    .evaluator
                    .meter
                    .with_ways_out(fault.hint("to allow for rounding", Change::Tail(1e-20))));
            }
            // No finer cut resolves the plays that overflow.
            if self.evaluator.drops_overflow && unresolved > 0.9 * unresolved_before {
                return Err(overflow());
            }
            unresolved_before = unresolved;
            cut *= tail / unresolved / 2.0;
            if cut < LEAST_CUT || cut < tail * 1e-60 {
                let fault =
                    Fault::limit("too much of this game depends on explosions that are cut off");
                return Err(fault
                    .help("a loop may wait for a roll that is all but impossible")
                    .hint("to see whether it ends in practice", Change::Simulate));
            }
        }
    }

    /// The distribution among the kept plays, of which `cut` is a share too.
    fn with_cut(&mut self, slice: &Expr, cut: f64, is_hasty: bool) -> Result<Arc<Dist>> {
        let share = self.kept.as_ref().map_or(1.0, |kept| kept.share.to_f64().value());
        self.evaluator.context.cut = (cut * share).max(LEAST_CUT);
        let dist = if is_hasty { self.in_haste(slice)? } else { self.evaluator.output(slice)? };
        Ok(match &self.kept {
            Some(kept) => Arc::new(kept.scale(&dist)),
            None => dist,
        })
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

    /// Follows the plays further for as long as that is affordable and may give another figure.
    fn sure_figures(&mut self, slice: &Expr, dist: &Dist, allowance: f64) -> Result<Figures> {
        let (mut figures, meter) = (self.figures(slice, dist), self.evaluator.meter);
        let mut unresolved = dist.unresolved().to_f64().value();
        let was_rounded = self.evaluator.context.is_rounded.get();
        for cut in FINER_CUTS {
            if figures.are_complete() || unresolved <= cut || figures.useful_tail < cut {
                continue;
            }
            let (allowance, spent_before) = (allowance.min(self.spare_work), meter.spent());
            let finer = meter.beside(allowance, || self.with_cut(slice, cut, false));
            self.spare_work -= meter.spent() - spent_before;
            match finer {
                Ok(finer) => {
                    figures = figures.or(self.figures(slice, &finer));
                    unresolved = finer.unresolved().to_f64().value();
                }
                Err(fault) if fault.kind() == ErrorKind::Cancelled => return Err(fault),
                Err(_) => break,
            }
        }
        self.evaluator.context.is_rounded.set(was_rounded);
        self.evaluator.loops.is_hopeless = false;
        Ok(figures)
    }

    fn figures(&self, slice: &Expr, dist: &Dist) -> Figures {
        Figures::of(dist, || {
            let is_past_rounding = self.evaluator.context.is_rounded.get()
                && dist.unresolved().to_f64().value() <= LEAST_TAIL;
            size(slice, if is_past_rounding { PASSES_PAST_ROUNDING } else { ANY_PASSES })
        })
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
            Query::Read(Reading::Additive(_), Pool::Dice(count, ..)) => count.constant(),
            _ => None,
        },
        _ => None,
    }
}
