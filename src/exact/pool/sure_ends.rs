//! A few dice dropped from very many. All but certainly, those show the highest or the lowest face.

use dashu_int::UBig;

use super::binomial::Binomial;
use super::handful::like_dice;
use super::shape::Shape;
use crate::base::fault::Result;
use crate::base::weights::fixed;
use crate::exact::context::Context;
use crate::exact::dist::Dist;
use crate::exact::rounded;
use crate::lang::ops::Binary;
use crate::lang::pool_op::Keep;
use crate::lang::reading::Score;

/// Lower bounds for an additive reading; `None` if the dropped dice could show other faces.
pub(super) fn reading(
    context: &Context<'_>,
    score: &Score<i64>,
    shape: &Shape,
    keep: Keep<i64>,
) -> Result<Option<Dist>> {
    let Some((n, faces)) = like_dice(context, shape)? else { return Ok(None) };
    let ([lowest, .., highest], kept) = (&faces.weights[..], keep.range(n)) else {
        return Ok(None);
    };
    if faces.is_cut || !faces.never.is_zero() || kept.is_empty() {
        return Ok(None);
    }
    let mut dropped_score = 0;
    for ((face, weight), dropped) in [(lowest, kept.start as i64), (highest, (n - kept.end) as i64)]
    {
        let showing = Binomial::new(n as i64, weight, &(&faces.total - weight), context.meter)?;
        if *showing.counts().start() < dropped {
            return Ok(None);
        }
        let dropped = Binary::Multiply.apply(score.of(*face, context.texts), dropped)?;
        dropped_score = Binary::Add.apply(dropped_score, dropped)?;
    }
    let scores = faces.map(|face| Ok(score.of(face, context.texts)), context.meter)?;
    let Dist { mut weights, total, never, .. } = rounded::power(&scores, n, context.meter)?;
    fixed::round_all(&mut weights, &total);
    // Each count that was ruled out has a chance below one unit.
    let doubt = UBig::from(n - (kept.end - kept.start));
    weights.retain(|(_, weight)| *weight > doubt);
    for (value, weight) in &mut weights {
        *value = Binary::Subtract.apply(*value, dropped_score)?;
        *weight -= &doubt;
    }
    Ok(Some(Dist::new(weights, fixed::ONE.into(), never)))
}
