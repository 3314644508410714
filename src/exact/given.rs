//! Turns chances among all plays into chances among those that `given` keeps.
//!
//! The engine counts a discarded play as one that never ends. Here the two are told apart, and the
//! rest is scaled up. Dividing by too large a share of kept plays still gives lower bounds.

use dashu_ratio::RBig;

use super::dist::Dist;
use super::evaluator::Evaluator;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::hint::Change;
use crate::base::weights::list::mass;
use crate::base::weights::totals::ratio;
use crate::lang::ir::Expr;

const DEEPEST_CUT: f64 = 1e-300;
/// A larger tail than this is not worth offering.
const LARGEST_TAIL_OFFERED: f64 = 1e-2;

/// The plays that are kept.
#[derive(Clone)]
pub(super) struct Kept {
    /// Their chance, or a little more.
    pub share: RBig,
    pub is_exact: bool,
    /// The chance that a play is never discarded and never ends.
    endless: RBig,
}

impl Kept {
    /// `endings` is the program without its outputs. At most `tail` of the kept plays is unresolved.
    pub fn find(evaluator: &mut Evaluator<'_>, endings: &Expr, tail: f64) -> Result<Self> {
        let mut cut = tail / 4.0;
        loop {
            evaluator.context.cut = cut;
            let dist = evaluator.output(endings)?;
            let endless = endless(evaluator, endings)?.min(dist.never.clone());
            let surely = ratio(&mass(&dist.weights), &dist.total) + &endless;
            let share = &surely + dist.unresolved();
            if share.is_zero() {
                return Err(Fault::new(ErrorKind::Invalid, "no play can meet what is `given`")
                    .help("check the condition: it never holds, so there are no odds"));
            }
            let unresolved = (dist.unresolved() / &share).to_f64().value();
            if unresolved <= tail {
                return Ok(Self { share, is_exact: !dist.is_cut, endless });
            }
            if is_lost_to_rounding(evaluator) {
                return Err(too_rare_to_round(evaluator, unresolved));
            }
            if cut <= DEEPEST_CUT {
                let message = "what is `given` cannot hold, or has a chance below 1e-280";
                return Err(Fault::new(ErrorKind::Invalid, message).help("check the condition"));
            }
            let needed = surely.to_f64().value() * tail / dist.unresolved().to_f64().value();
            let factor = if surely.is_zero() { cut.min(1e-12) } else { needed / 2.0 };
            cut = (cut * factor.min(0.5)).max(DEEPEST_CUT);
        }
    }

    /// The distribution among the kept plays.
    pub fn scale(&self, dist: &Dist) -> Dist {
        // An output that is followed further than the condition was has a better bound of its own.
        let own = RBig::ONE - &dist.never + &self.endless;
        let share = if self.is_exact { &self.share } else { (&own).min(&self.share) };
        dist.among(share, &self.endless)
    }
}

fn endless(evaluator: &mut Evaluator<'_>, endings: &Expr) -> Result<RBig> {
    if evaluator.stuck.is_none() {
        return Ok(RBig::ZERO);
    }
    evaluator.loops.drops_discarded = true;
    let dist = evaluator.output(endings);
    evaluator.loops.drops_discarded = false;
    Ok(dist?.never.clone())
}

/// Whether cuts are now so fine that all which is unresolved must come from rounding.
pub(super) fn is_lost_to_rounding(evaluator: &Evaluator<'_>) -> bool {
    const FINER_THAN_ROUNDING: f64 = 1e-45;
    evaluator.context.is_rounded.get() && evaluator.context.cut < FINER_THAN_ROUNDING
}

/// `unresolved` is a share of the kept plays.
pub(super) fn too_rare_to_round(evaluator: &Evaluator<'_>, unresolved: f64) -> Fault {
    let mut fault = Fault::limit(
        "exact fractions cost too much here, and what is `given` is too rare for rounded ones",
    );
    let tail = format!("1e{}", unresolved.log10().ceil() + 1.0).parse().unwrap_or(1.0);
    if tail <= LARGEST_TAIL_OFFERED {
        fault = fault.hint("to accept less precision", Change::Tail(tail));
    }
    evaluator.meter.with_larger_budget(fault)
}
