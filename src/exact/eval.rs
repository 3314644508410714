//! The distribution of an expression, given a value for each variable.
//!
//! Once the variables are fixed, the parts of an expression are independent of each other.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::dist::Dist;
use super::evaluator::Evaluator;
use super::shared::Task;
use super::state_table::{State, StateTable};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::weights::list::merge;
use crate::base::weights::ordered::OrderedMap;
use crate::lang::compiled::Output;
use crate::lang::ir::{Arm, Expr, Kind, Level};
use crate::lang::ops::{Binary, Unary};

/// Following an explosion past its cut, to reach a cap, may cost this much each time.
const DEEPER_WORK: f64 = 2e7;
const DEEPEST_CUT: f64 = 1e-100;

impl Evaluator<'_> {
    pub fn dist(&mut self, expr: &Expr) -> Result<Arc<Dist>> {
        self.meter.spend(cost::LOOKUP)?;
        if expr.is_fixed() {
            return self.fixed(expr).map(|value| Arc::new(Dist::point(value)));
        }
        let inputs = match &expr.kind {
            Kind::Read(query) if !expr.facts.reads.is_empty() => {
                self.inputs(|visit| query.parts(Level::default(), visit))
            }
            _ => Some(expr.facts.reads.iter().map(|&slot| self.player.values[slot]).collect()),
        };
        let key = inputs.map(|inputs| (expr.clone(), inputs, self.context.cut.to_bits()));
        if let Some(known) = key.as_ref().and_then(|key| self.memo.dists.get(key)) {
            return Ok(known);
        }
        let dist = self.compute(expr).and_then(|dist| self.context.shortened(dist));
        let dist = dist.map_err(|fault| fault.at(expr.span))?;
        if let Some(key) = key {
            self.memo.dists.insert(key, &dist, dist.bytes());
        }
        Ok(dist)
    }

    /// The distribution of the block that gives one output.
    pub fn output(&mut self, slice: &Expr) -> Result<Arc<Dist>> {
        // Several outputs have much in common, also with their condition, so they use one memo.
        let has_company = self.program.outputs.len() > 1 || self.program.condition.is_some();
        // Nor do the numbers of tuples mean anything to another program.
        let is_private = has_company || self.program.outputs.iter().any(Output::is_joint);
        if is_private && !slice.is_fixed() {
            return self.block(slice).map_err(|fault| fault.at(slice.span));
        }
        self.dist(slice)
    }

    /// Runs a block that reads no outer variable. With a memo to itself, it costs the same anywhere.
    fn closed_block(&mut self, block: &Expr) -> Result<Arc<Dist>> {
        self.shared_or_computed(block, Task::Block(Arc::clone(&self.mutable)), |evaluator| {
            let outer = std::mem::take(&mut evaluator.memo);
            let dist = evaluator.block(block);
            evaluator.memo = outer;
            dist
        })
    }

    fn compute(&mut self, expr: &Expr) -> Result<Arc<Dist>> {
        let point = |value| Arc::new(Dist::point(value));
        match &expr.kind {
            Kind::Const(_) | Kind::Var(_) => self.dist(expr),
            Kind::Unary(Unary::Negate, operand) => {
                self.dist(operand)?.negated(self.meter).map(Arc::new)
            }
            Kind::Unary(op, operand) => {
                self.dist(operand)?.map(|value| op.apply(value), self.meter).map(Arc::new)
            }
            Kind::Chain(first, rest) if matches!(rest[..], [(Binary::Min | Binary::Max, _)]) => {
                self.capped(expr, first, rest)
            }
            Kind::Chain(first, rest) => self.chain(expr, first, rest),
            Kind::All(parts) => {
                self.cascade(parts.iter().map(|part| (part, false, None)), |_| Ok(point(1)))
            }
            Kind::Any(parts) => {
                self.cascade(parts.iter().map(|part| (part, true, None)), |_| Ok(point(0)))
            }
            Kind::If(arms, otherwise) => {
                let arms = arms.iter().map(|(condition, value)| (condition, true, Some(value)));
                self.cascade(arms, |evaluator| evaluator.dist(otherwise))
            }
            Kind::Match(subject, arms, otherwise) => self.matching(subject, arms, otherwise),
            Kind::Block(..) if expr.facts.reads.is_empty() => self.closed_block(expr),
            Kind::Block(..) => self.block(expr),
            Kind::Read(query) => self.answer(expr, query),
            Kind::Tuple(parts) => self.tuple(parts).map(Arc::new),
        }
    }

    fn tuple(&mut self, parts: &[Expr]) -> Result<Dist> {
        let mut table = StateTable::certain(State::new());
        for part in parts {
            let dist = self.dist(part)?;
            let cases: Vec<_> = table.rows.iter().map(|_| dist.cases()).collect();
            table = table.spread(
                &cases,
                |state, &value| {
                    state.push(value);
                    Ok(())
                },
                self.meter,
            )?;
        }
        let tuples = &mut self.player.tuples;
        let numbered =
            |(state, weight): (State, _)| (tuples.insert_full(state[..].into()).0 as i64, weight);
        let mut weights = table.rows.into_iter().map(numbered).collect();
        merge(&mut weights);
        Ok(Dist::new(weights, table.total, table.never))
    }

    /// `max(hp - d6!, 0)` has no tail, once the explosion is followed as far as the cap.
    fn capped(&mut self, expr: &Expr, first: &Expr, rest: &[(Binary, Expr)]) -> Result<Arc<Dist>> {
        let shallow = self.chain(expr, first, rest)?;
        if !shallow.is_cut || shallow.tail.ends().is_none() || self.memo.is_deeper_too_costly {
            return Ok(shallow);
        }
        if !self.dist(first)?.tail.has_one_end() && !self.dist(&rest[0].1)?.tail.has_one_end() {
            return Ok(shallow);
        }
        let (cut, is_rounded, meter) =
            (self.context.cut, self.context.is_rounded.get(), self.meter);
        let mut deep = Ok(Arc::clone(&shallow));
        while deep.as_ref().is_ok_and(|deep| deep.is_cut) && self.context.cut > DEEPEST_CUT {
            self.context.cut = self.context.cut.min(1e-12).powi(2);
            deep = meter.within(DEEPER_WORK, || self.chain(expr, first, rest));
        }
        self.context.cut = cut;
        self.context.is_rounded.set(is_rounded);
        match deep {
            Ok(deep) if !deep.is_cut => Ok(deep),
            Err(fault) if !fault.is_limit() => Err(fault),
            _ => {
                self.memo.is_deeper_too_costly = deep.is_err();
                Ok(shallow)
            }
        }
    }

    fn chain(&mut self, expr: &Expr, first: &Expr, rest: &[(Binary, Expr)]) -> Result<Arc<Dist>> {
        if let [(Binary::Compare(compare), right)] = rest
            && let Some(dist) = self.compare_one_die(first, *compare, right)?
        {
            return Ok(Arc::new(dist));
        }
        let is_sum = rest.iter().all(|(op, _)| op.is_additive());
        if is_sum
            && (rest.len() > 1 || !first.is_fixed() && !rest[0].1.is_fixed())
            && let Some(sum) = self.sum_in_any_order(expr, first, rest)?
        {
            return Ok(sum);
        }
        let mut value = self.dist(first)?;
        for (place, (op, operand)) in rest.iter().enumerate() {
            let operand = self.dist(operand)?;
            value = self.shared_or_computed(expr, Task::Operator(place), |evaluator| {
                evaluator.context.shortened(Arc::new(value.combine(
                    *op,
                    &operand,
                    evaluator.meter,
                )?))
            })?;
        }
        Ok(value)
    }

    /// Adds equal terms as one power, and small sums before large ones. `None` if the terms are so
    /// large that the order could decide whether the sum overflows.
    fn sum_in_any_order(
        &mut self,
        expr: &Expr,
        first: &Expr,
        rest: &[(Binary, Expr)],
    ) -> Result<Option<Arc<Dist>>> {
        let mut counts = OrderedMap::<_, u64>::default();
        for term in
            [(Binary::Add, first)].into_iter().chain(rest.iter().map(|(op, term)| (*op, term)))
        {
            *counts.entry(term).or_default() += 1;
        }
        // A lone big term is worth keeping whole, for the cache.
        let is_dice =
            |term: &Expr| term.facts.reads.is_empty() && matches!(term.kind, Kind::Read(_));
        let splits_terms = counts.keys().filter(|(_, term)| is_dice(term)).count() > 1;
        let (mut terms, mut reach) = (Vec::new(), 0.0);
        for ((op, term), copies) in counts {
            let dice = if splits_terms && is_dice(term) {
                self.as_like_scores(term, copies)?
            } else {
                None
            };
            let (count, dist) = dice.map_or_else(|| self.dist(term).map(|dist| (1, dist)), Ok)?;
            let ends = dist.weights.first().into_iter().chain(dist.weights.last());
            reach += ends.map(|(value, _)| (*value as f64).abs()).fold(0.0, f64::max)
                * count as f64
                * copies as f64;
            if reach > 9e18 {
                return Ok(None);
            }
            terms.push((
                count.saturating_mul(copies),
                if op == Binary::Add { dist } else { Arc::new(dist.negated(self.meter)?) },
            ));
        }
        self.shared_or_computed(expr, Task::Sum, |evaluator| evaluator.context.add_all(terms))
            .map(Some)
    }

    /// Tries conditions in turn. The first whose truth is the one given decides: the result is its
    /// value, or without one, that truth. Only branches that can happen are evaluated.
    fn cascade<'e>(
        &mut self,
        arms: impl Iterator<Item = (&'e Expr, bool, Option<&'e Expr>)>,
        otherwise: impl FnOnce(&mut Self) -> Result<Arc<Dist>>,
    ) -> Result<Arc<Dist>> {
        let (mut tried, mut is_decided) = (Vec::new(), false);
        for (condition, decisive, value) in arms {
            let condition = self.dist(condition)?;
            let (holds, fails) = condition.truth();
            let (stops, goes_on) = if decisive { (holds, fails) } else { (fails, holds) };
            let result = match value {
                Some(value) if !stops.is_zero() => self.dist(value)?,
                _ => Arc::new(Dist::point(decisive.into())),
            };
            is_decided = goes_on.is_zero();
            tried.push((condition, stops, result, goes_on));
            if is_decided {
                break;
            }
        }
        let last = if is_decided { Arc::new(Dist::point(0)) } else { otherwise(self)? };
        tried.into_iter().rev().try_fold(last, |rest, (condition, stops, result, goes_on)| {
            match condition.certain() {
                Some(_) => Ok(if stops.is_zero() { rest } else { result }),
                None => {
                    condition.mix(vec![(stops, result), (goes_on, rest)], self.meter).map(Arc::new)
                }
            }
        })
    }

    fn matching(&mut self, subject: &Expr, arms: &[Arm], otherwise: &Expr) -> Result<Arc<Dist>> {
        let subject = self.dist(subject)?;
        let weights = &subject.weights;
        // The values ascend, so a pattern finds its own by halving. Earlier arms overwrite later ones.
        let mut arm_of = vec![arms.len(); weights.len()];
        for (place, arm) in arms.iter().enumerate().rev() {
            for &(low, high) in &arm.patterns {
                let first = weights.partition_point(|(value, _)| *value < low);
                let count = weights[first..].partition_point(|(value, _)| *value <= high);
                self.meter.spend(cost::PATTERN + count as f64)?;
                arm_of[first..first + count].fill(place);
            }
        }
        self.meter.spend(subject.pass_work())?;
        let mut shares = vec![UBig::ZERO; arms.len() + 1];
        for ((_, weight), arm) in weights.iter().zip(arm_of) {
            shares[arm] += weight;
        }
        let values = arms.iter().map(|arm| &arm.value).chain([otherwise]);
        let taken = shares.into_iter().zip(values).filter(|(share, _)| !share.is_zero());
        let parts =
            taken.map(|(share, value)| Ok((share, self.dist(value)?))).collect::<Result<_>>()?;
        subject.mix(parts, self.meter).map(Arc::new)
    }

    /// Evaluates `expr` only for its errors and its chance of never ending.
    pub fn checked(&mut self, expr: &Expr) -> Result<Arc<Dist>> {
        let never = self.dist(expr)?.never.clone();
        let (ends, total) = (RBig::ONE - &never).into_parts();
        let weights =
            [(0, ends.into_parts().1)].into_iter().filter(|(_, weight)| !weight.is_zero());
        Ok(Arc::new(Dist::new(weights.collect(), total, never)))
    }
}
