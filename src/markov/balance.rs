//! The share of each node of a trap in floating point, by the method of Grassmann, Taksar and Heyman.
//!
//! Nothing is subtracted, so a rounding changes one row of the chain by a tiny factor. A share is a
//! ratio of sums of products that take one chance from each row, and so changes by at most the
//! square of that factor. Counting the roundings therefore bounds the error, however slow the chain.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::Chain;
use super::long_run::Visits;
use super::reduce::{Chance, Removed, sum, take_out};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed;
use crate::base::weights::float::Float;

/// Each rounding counts twice in a ratio, and again on the way back. The rest is a margin.
const ERRORS_PER_ROUNDING: f64 = 8.0;

impl Chain {
    pub(super) fn float_chances(&self) -> Vec<Float> {
        self.moves.iter().map(|with| Float::ratio(&with.weight, &with.total)).collect()
    }

    /// Lower bounds on the shares of a trap's members. `chances` has those of all the moves.
    pub(super) fn balance(
        &self,
        trap: &[u32],
        chances: &[Float],
        meter: &Meter<'_>,
    ) -> Result<Visits> {
        let rows = trap.iter().map(|&node| self.row(node, chances)).collect();
        let mut roundings: f64 =
            trap.iter().map(|&node| (self.edges(node as usize).len() + 2) as f64).sum();
        let (mut removed, mut kept_edges) = (Vec::new(), 0);
        take_out(trap, rows, meter, |Removed { node, leaving, onward, inward }| {
            roundings += (onward.len() + 3) as f64 * (inward.len() + 1) as f64;
            kept_edges += inward.len();
            removed.push((node, leaving, inward));
            meter.fit(kept_edges as f64 * 2.0 * cost::EDGE_BYTES)
        })?;

        // Put back last first, a node is visited as often as it takes to send on all that arrives.
        let (mut visits, mut total) = (FxHashMap::<u32, Float>::default(), Float::ZERO);
        for (node, leaving, inward) in removed.into_iter().rev() {
            let arriving = inward
                .iter()
                .fold(Float::ZERO, |sum, (source, chance)| sum.plus(visits[source].times(*chance)));
            let own = if visits.is_empty() { Float::ONE } else { arriving.over(leaving) };
            visits.insert(node, own);
            total = total.plus(own);
        }
        let sure = fixed::ONE - fixed::from_f64(ERRORS_PER_ROUNDING * roundings * Float::ERROR);
        let share = |node| UBig::from(fixed::times(visits[node].over(total).to_fixed(), sure));
        Ok((trap.iter().map(share).collect(), fixed::ONE.into()))
    }
}

impl Chance for Float {
    const ZERO: Self = Self::ZERO;
    const PRODUCT_WORK: f64 = 2.0 * cost::ROUNDED_PRODUCT;

    fn plus(self, other: Self) -> Self {
        self.plus(other)
    }

    fn times(self, other: Self) -> Self {
        self.times(other)
    }

    fn over(self, other: Self) -> Self {
        self.over(other)
    }

    fn leaving(_: Self, others: &[(u32, Self)]) -> Self {
        sum(others)
    }
}
