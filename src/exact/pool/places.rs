//! Sums of the dice at some places of a sorted pool, whose dice are given as distributions.

use std::sync::Arc;

use super::shape::{Question, Shape};
use super::{answer_to, fold};
use crate::base::fault::Result;
use crate::base::weights::list::merge;
use crate::die::faces::Faces;
use crate::exact::context::Context;
use crate::exact::dist::Dist;
use crate::exact::throws::Throws;
use crate::lang::ops::Binary;
use crate::lang::pool_op::{Keep, PoolOp};
use crate::lang::reading::Reading;
use crate::lang::throw::{Rules, Throw};

/// `dice` has counts with their dice. Each of the `parts` is added up so many times.
pub(in crate::exact) fn sum_at_places(
    context: &Context<'_>,
    dice: &[(u64, Arc<Dist>)],
    parts: &[(Keep<i64>, i64)],
) -> Result<Arc<Dist>> {
    let mut leaves =
        dice.iter().map(|(count, die)| leaf(*count, die)).collect::<Result<Vec<_>>>()?;
    let pool = if leaves.len() == 1 { leaves.remove(0) } else { Shape::Union(leaves) };
    let sum_of =
        |pool, keep| Question::Read(Reading::SUM, Shape::Op(PoolOp::Keep(Box::new(pool), keep)));
    if let [(keep, 1)] = parts {
        return answer_to(context, sum_of(pool, *keep));
    }
    let questions: Vec<Question> =
        parts.iter().map(|(keep, _)| sum_of(Shape::Bound(0), *keep)).collect();
    let table = fold::fold(context, &[(0, pool)], &questions, &mut Throws::default(), false)?;
    let mut weights = Vec::new();
    for (sums, weight) in table.rows {
        let mut total = 0;
        for (&sum, &(_, times)) in sums.iter().zip(parts) {
            total = Binary::Add.apply(total, Binary::Multiply.apply(sum, times)?)?;
        }
        weights.push((total, weight));
    }
    merge(&mut weights);
    Ok(Arc::new(Dist::new(weights, table.total, table.never)))
}

/// Fair dice have faster methods.
fn leaf(count: u64, die: &Arc<Dist>) -> Result<Shape> {
    let is_step = |pair: &[(i64, _)]| pair[0].1 == pair[1].1 && pair[0].0 + 1 == pair[1].0;
    match die.weights.first() {
        Some(&(first, _)) if !die.is_cut && die.weights.windows(2).all(is_step) => {
            let faces = Arc::new(Faces::fair(first, die.weights.len() as u64));
            Ok(Shape::Dice(count, Arc::new(Throw::new(faces, Rules::default())?)))
        }
        _ => Ok(Shape::Of(count, Arc::clone(die))),
    }
}
