//! Questions about pools.
//!
//! A reading that adds up a score for each die of an unsorted pool is a plain sum. Everything else
//! is a `fold`: a walk over the faces that feeds a `machine` how many dice show each one.

mod binomial;
mod die;
mod fold;
mod handful;
mod legs;
mod machine;
mod places;
mod shape;
mod sheet;
mod step;
mod sure_ends;
mod trimmed;

use std::cell::RefCell;
use std::sync::Arc;

pub(super) use places::sum_at_places;

use super::context::Context;
use super::dist::Dist;
use super::evaluator::Evaluator;
use super::plan::{Action, Ask, Joint, Leg, Step};
use super::shared::Task;
use super::state_table::StateTable;
use super::throws::{Counted, Throws};
use crate::base::error::ErrorKind;
use crate::base::fault::{Result, overflow};
use crate::lang::ir::{Expr, Kind, Part, Pool, Query};
use crate::lang::ops::{self, Compare, Test};
use crate::lang::pool_op::{Filter, PoolOp};
use crate::lang::reading::{Reading, Score};
use shape::{Question, Shape};

impl Evaluator<'_> {
    /// The distribution of `expr`, which asks `query`.
    pub(super) fn answer(&mut self, expr: &Expr, query: &Query) -> Result<Arc<Dist>> {
        let question = self.question(query, &|_| false)?;
        self.shared_or_computed(expr, Task::Answer, |evaluator| {
            answer_to(&evaluator.context, question)
        })
    }

    /// The joint distribution of the answers to a joint throw's questions.
    pub(super) fn joint(&mut self, joint: &Joint) -> Result<Arc<StateTable>> {
        let (joint, legs) = match &joint.leg {
            None => (joint, &[][..]),
            Some(Leg::First(whole, sizes)) => (&**whole, &sizes[..]),
            Some(Leg::From(place)) => {
                return Ok(Arc::clone(
                    &self.memo.places.tables[self.player.values[*place] as usize],
                ));
            }
        };
        let outer_parts = |visit: &mut dyn FnMut(Part<'_>)| {
            joint.parts(&mut |part| match part {
                Part::PoolVar(slot, _) if joint.binds(slot) => {}
                part => visit(part),
            });
        };
        let key =
            self.inputs(outer_parts).map(|inputs| (joint.id, inputs, self.context.cut.to_bits()));
        if let Some(known) = key.as_ref().and_then(|key| self.memo.joints.get(key)) {
            return Ok(known);
        }
        let table =
            Arc::new(self.throw_jointly(joint, legs).map_err(|fault| fault.at(joint.span))?);
        if let Some(key) = key {
            self.memo.joints.insert(key, &table, table.bytes());
        }
        Ok(table)
    }

    /// The dice of a pool that rolls none.
    fn known(&mut self, pool: &Pool) -> Result<Counted> {
        let question = match self.shape(pool, &|_| false)? {
            Shape::Known(dice) => return Ok(dice),
            shape => Question::Throw(shape),
        };
        let mut throws = Throws::default();
        fold::fold(&self.context, &[], &[question], &mut throws, false)?;
        Ok(throws.get(0).to_vec())
    }

    /// With `legs`, just the first of them.
    fn throw_jointly(&mut self, joint: &Joint, legs: &[usize]) -> Result<StateTable> {
        let is_bound = |slot| joint.binds(slot);
        let pools =
            joint.pools.iter().map(|(slot, pool)| Ok((*slot, self.shape(pool, &is_bound)?)));
        let pools: Vec<_> = pools.collect::<Result<_>>()?;
        let question = |Ask { query, .. }: &Ask| match query
            .as_ref()
            .map(|query| self.question(query, &is_bound))
        {
            None => Ok(Question::Throw(Shape::Bound(joint.id))),
            // The program may never come to this question. If it does, it fails there.
            Some(Err(fault))
                if matches!(fault.kind(), ErrorKind::Arithmetic | ErrorKind::Invalid) =>
            {
                Ok(Question::Read(Reading::SIZE, Shape::Union(Vec::new())))
            }
            Some(question) => question,
        };
        let questions: Vec<_> = joint.asks.iter().map(question).collect::<Result<_>>()?;
        if !legs.is_empty() {
            return legs::first(&self.context, &pools, questions, legs, &mut self.memo.places);
        }
        let (context, throws) = (&self.context, RefCell::new(&mut self.memo.throws));
        let fold = |is_rounded| {
            fold::fold(context, &pools, &questions, &mut throws.borrow_mut(), is_rounded)
        };
        context.exact_or_rounded(|| fold(false), || fold(true))
    }

    /// If `expr` adds up like dice: how many, and what each adds. It will be used `copies` times.
    pub(super) fn as_like_scores(
        &mut self,
        expr: &Expr,
        copies: u64,
    ) -> Result<Option<(u64, Arc<Dist>)>> {
        let Some((score, pool @ (Pool::Dice(..) | Pool::Of(..)))) = as_additive(expr) else {
            return Ok(None);
        };
        let scores = self.score(score).and_then(|score| {
            let leaf = self.shape(pool, &|_| false)?;
            leaf_scores(&self.context, &score, &leaf, copies)
        });
        scores.map(Some).map_err(|fault| fault.at(expr.span))
    }

    /// One die against a number, as in `d1000000000 > 5`, needs no list of the die's faces.
    pub(super) fn compare_one_die(
        &mut self,
        left: &Expr,
        compare: Compare,
        right: &Expr,
    ) -> Result<Option<Dist>> {
        let Some((Score::Sum, pool @ Pool::Dice(count, ..))) = as_additive(left) else {
            return Ok(None);
        };
        if count.constant() != Some(1) || !right.is_fixed() {
            return Ok(None);
        }
        match self.leaf(pool, 1)? {
            Shape::Dice(_, throw) if throw.explode.is_some() => Ok(None),
            leaf => {
                let test = Test { compare, value: self.fixed(right)? };
                Ok(Some(Arc::unwrap_or_clone(
                    leaf_scores(&self.context, &Score::Successes(test, None), &leaf, 1)?.1,
                )))
            }
        }
    }

    /// A block that rolls a count and then adds up so many dice, as `(2d6)d6` and `3d6 of shot` do.
    pub(super) fn random_count(&mut self, steps: &[Step], value: &Expr) -> Result<Option<Dist>> {
        let [Step { action: Action::Set(slot, count), .. }] = steps else { return Ok(None) };
        let Some((score, pool @ (Pool::Dice(used, ..) | Pool::Of(used, _)))) = as_additive(value)
        else {
            return Ok(None);
        };
        let mut readers = 0;
        value.kind.parts(&mut |part| {
            readers += usize::from(matches!(part, Part::Expr(expr, _) if expr.reads(*slot)))
        });
        if used.kind != Kind::Var(*slot) || readers != 1 {
            return Ok(None);
        }
        let counts = self.dist(count)?;
        let Some(&(most, _)) = counts.weights.last() else { return Ok(Some(Dist::clone(&counts))) };
        ops::count(counts.weights[0].0).map_err(|fault| fault.at(value.span))?;
        let (score, leaf) = (self.score(score)?, self.leaf(pool, most.min(1) as u64)?);
        let (_, item) = leaf_scores(&self.context, &score, &leaf, most.max(1) as u64)?;
        // If the count is a sum of dice, each of them can bring its own items, which is far less work.
        if let Some((dice @ 2.., each)) = self.as_like_scores(count, 1)?
            && !each.is_cut
            && each.weights.first().is_some_and(|(least, _)| *least >= 0)
        {
            let context = &self.context;
            return context.power(&context.compound(&each, &item)?, dice, context.cut).map(Some);
        }
        self.context.compound(&counts, &item).map(Some)
    }
}

fn answer_to(context: &Context<'_>, question: Question) -> Result<Arc<Dist>> {
    if let Question::Read(Reading::Additive(score), shape) = &question
        && shape.is_flat()
    {
        let scores = shape.leaves().into_iter().map(|leaf| leaf_scores(context, score, leaf, 1));
        return context.add_all(scores.collect::<Result<_>>()?);
    }
    if let Question::Read(Reading::Additive(score), Shape::Op(PoolOp::Only(shape, filter))) =
        &question
        && let Some(scores) = passing_scores(context, score, shape, filter)?
    {
        return context.add_all(scores);
    }
    let fold = |is_rounded| {
        let table = fold::fold(
            context,
            &[],
            std::slice::from_ref(&question),
            &mut Throws::default(),
            is_rounded,
        )?;
        let weights = table.rows.into_iter().map(|(answers, weight)| (answers[0], weight));
        Ok(Dist::new(weights.collect(), table.total, table.never))
    };
    let exact = || match &question {
        Question::Read(Reading::SUM, Shape::Op(PoolOp::Keep(shape, keep))) => {
            trimmed::trimmed_sum(context, shape, *keep)?.map_or_else(|| fold(false), Ok)
        }
        _ => fold(false),
    };
    let rounded = || match &question {
        Question::Read(Reading::Additive(score), Shape::Op(PoolOp::Keep(shape, keep))) => {
            sure_ends::reading(context, score, shape, *keep)?.map_or_else(|| fold(true), Ok)
        }
        _ => fold(true),
    };
    context.exact_or_rounded(exact, rounded).map(Arc::new)
}

/// How many dice a leaf throws, and what each adds to a reading, extra dice included.
fn leaf_scores(
    context: &Context<'_>,
    score: &Score<i64>,
    leaf: &Shape,
    copies: u64,
) -> Result<(u64, Arc<Dist>)> {
    Ok(match leaf {
        Shape::Dice(count @ 1.., throw) => {
            let cut = context.cut / 2.0 / *count as f64 / copies as f64;
            (*count, Arc::new(die::scores(throw, score, context.texts, cut, context.meter)?))
        }
        Shape::Of(count, item) if *score == Score::Sum => (*count, Arc::clone(item)),
        Shape::Of(count, item) => {
            (*count, Arc::new(item.map(|face| Ok(score.of(face, context.texts)), context.meter)?))
        }
        Shape::Known(dice) => {
            let of_face = |&(face, count): &(i64, u64)| {
                i128::from(score.of(face, context.texts)) * i128::from(count)
            };
            let sum = dice.iter().map(of_face).try_fold(0, i128::checked_add);
            let sum = sum.and_then(|sum| i64::try_from(sum).ok()).ok_or_else(overflow)?;
            (1, Arc::new(Dist::point(sum)))
        }
        _ => (0, Arc::new(Dist::point(0))),
    })
}

/// How many dice there are, and what each adds.
type Scores = (u64, Arc<Dist>);

/// Those of each leaf of a pool, if only the dice that pass count.
/// `None` unless the dice are independent and their number is known.
fn passing_scores(
    context: &Context<'_>,
    score: &Score<i64>,
    shape: &Shape,
    filter: &Filter<i64>,
) -> Result<Option<Vec<Scores>>> {
    let if_passing = |face| Ok(if filter.passes(face) { score.of(face, context.texts) } else { 0 });
    let mut scores = Vec::new();
    for leaf in shape.leaves() {
        let Some((count, faces)) = handful::like_dice(context, leaf)? else { return Ok(None) };
        scores.push((count, Arc::new(faces.map(if_passing, context.meter)?)));
    }
    Ok(Some(scores))
}

fn as_additive(expr: &Expr) -> Option<(&Score<Expr>, &Pool)> {
    let Kind::Read(query) = &expr.kind else { return None };
    if let Query::Read(Reading::Additive(score), pool) = &**query {
        Some((score, pool))
    } else {
        None
    }
}
