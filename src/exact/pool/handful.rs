//! A leaf of a pool as groups of like dice, with the ways that their numbers can fall.
//!
//! Plain dice are one group of a known size. Dice that explode are two: each die thrown ends in one
//! that stops, and a random number of dice explode on the way.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::binomial::{choices, choose};
use super::die::{self, Settled};
use super::shape::Shape;
use crate::base::cost::{bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::fraction::Fraction;
use crate::base::weights::list::{Weights, mass, merge};
use crate::exact::context::Context;
use crate::exact::dist::Dist;
use crate::exact::throws;
use crate::lang::reading::Score;
use crate::lang::throw::{Explosion, Throw};

/// A way for the dice to fall weighs its case's weight times the weights of its faces, out of `total`.
pub(super) struct Handful {
    pub groups: Vec<Weights>,
    /// How many dice each group has, and a weight.
    pub cases: Vec<(Vec<u64>, UBig)>,
    pub total: UBig,
    pub never: RBig,
}

/// The count and the faces of a leaf whose dice are all alike and of a known number.
pub(super) fn like_dice(context: &Context<'_>, leaf: &Shape) -> Result<Option<(u64, Arc<Dist>)>> {
    Ok(match leaf {
        Shape::Dice(count, throw) if !throw.adds_dice() || *count == 0 => {
            let cut = context.cut / (*count).max(1) as f64;
            Some((*count, Arc::new(die::scores(throw, &Score::Sum, &[], cut, context.meter)?)))
        }
        Shape::Of(count, item) => Some((*count, Arc::clone(item))),
        _ => None,
    })
}

pub(super) fn handful(context: &Context<'_>, leaf: &Shape) -> Result<Handful> {
    match (like_dice(context, leaf)?, leaf) {
        (Some((count, faces)), _) => {
            let total = raised(context, &faces.total, count)?;
            let (groups, cases) = (vec![faces.weights.clone()], vec![(vec![count], UBig::ONE)]);
            Ok(Handful { groups, cases, total, never: faces.never_in(count, context.meter)? })
        }
        (None, Shape::Dice(count, throw)) => exploding(context, *count, throw),
        (None, Shape::Known(dice)) => drawn(context, throws::size(dice), dice),
        (None, Shape::Draw(count, bag)) => drawn(context, *count, bag),
        _ => unreachable!("only leaves have dice of their own"),
    }
}

/// The weight of a face is how many of it the bag holds.
fn drawn(context: &Context<'_>, count: u64, bag: &[(i64, u64)]) -> Result<Handful> {
    let faces = bag.iter().map(|&(face, copies)| (face, copies.into())).collect();
    let total = choices(throws::size(bag), count, context.meter)?;
    Ok(Handful {
        groups: vec![faces],
        cases: vec![(vec![count], UBig::ONE)],
        total,
        never: RBig::ZERO,
    })
}

pub(super) fn raised(context: &Context<'_>, base: &UBig, exponent: u64) -> Result<UBig> {
    let length = words(base) * exponent as f64;
    context.meter.fit(bytes(8.0, length))?;
    let power = context.meter.raise(base, exponent)?;
    context.meter.spend(product_work(length, length))?;
    Ok(power)
}

fn exploding(context: &Context<'_>, n: u64, throw: &Throw) -> Result<Handful> {
    let die = Settled::new(throw, context.meter)?;
    let mut groups = die.scores(0, &Score::Sum, &[], context.meter)?.to_vec();
    let style = throw.explode.map(|(style, _)| style);
    let most = if style == Some(Explosion::Once) {
        n
    } else {
        most_explosions(context, n, &mass(&groups[1]), &die.total)?
    };
    let total = raised(context, &die.total, n + most)?;
    let case_count = (most + 1) as f64
        * if style == Some(Explosion::Penetrate) { n.min(most) as f64 + 1.0 } else { 1.0 };
    context.meter.fit(bytes(4.0 * case_count, words(&total)))?;
    context.meter.spend(case_count * (most + 1) as f64 * product_work(words(&total), 1.0))?;
    // The ways for `chains` dice to explode `times` times in all, before each one stops.
    let spread = |chains: u64, times: u64| {
        if chains == 0 { UBig::from(times == 0) } else { choose(chains + times - 1, times) }
    };
    let mut cases = Vec::new();
    for times in 0..=most {
        let unrolled = context.meter.raise(&die.total, most - times)?;
        let mut add = |counts, ways: UBig| cases.push((counts, ways * &unrolled));
        match style {
            Some(Explosion::Once) => add(vec![n - times, times, times], choose(n, times)),
            Some(Explosion::Penetrate) => {
                (0..=n.min(times)).for_each(|k| {
                    add(vec![n - k, k, k, times - k], choose(n, k) * spread(k, times - k))
                });
            }
            _ => add(vec![n, times], spread(n, times)),
        }
    }
    cases.retain(|(_, weight)| !weight.is_zero());
    match style {
        Some(Explosion::Once) => {
            let mut any = groups.concat();
            merge(&mut any);
            groups.push(any);
        }
        Some(Explosion::Penetrate) => {
            groups.extend(die.scores(1, &Score::Sum, &[], context.meter)?)
        }
        _ => {}
    }
    Ok(Handful { groups, cases, total, never: RBig::ZERO })
}

/// The fewest explosions of `n` dice that leave at most the cut unresolved.
fn most_explosions(context: &Context<'_>, n: u64, exploding: &UBig, all: &UBig) -> Result<u64> {
    let step_work = |length: f64| 10.0 * product_work(length, words(all));
    // At least half the mean number will be needed, which refuses a huge pool at once.
    let mean = n as f64 * Fraction::new(exploding.clone(), all - exploding).to_f64();
    context.meter.afford((mean / 2.0).floor() * step_work(words(all) * n as f64))?;
    let (mut total, mut exactly) =
        (raised(context, all, n)?, raised(context, &(all - exploding), n)?);
    let (mut left, mut times) = (&total - &exactly, 0);
    while Fraction::new(left.clone(), total.clone()).to_f64() > context.cut {
        context.meter.spend(step_work(words(&total)))?;
        exactly = exactly * exploding * (n + times) / (times + 1);
        (left, total, times) = (left * all - &exactly, total * all, times + 1);
    }
    Ok(times)
}
