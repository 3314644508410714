//! The method of `ascend` with as many digits as a tiny tail needs.

use std::collections::BTreeMap;

use dashu_int::UBig;
use smallvec::smallvec;

use super::endings::Place;
use super::walk::advise_larger_tail;
use super::{Chain, Status};
use crate::base::cost::{self, bytes, product_work};
use crate::base::fault::{Result, overflow};
use crate::base::fraction::Fraction;
use crate::base::meter::Meter;
use crate::base::weights::ordered::OrderedMap;

impl Chain {
    /// The endings of some plays, until at most `cut` is left. Weights are out of 2 to the `bits`.
    pub(super) fn ascend_long(
        &self,
        plays: Vec<(Place, UBig)>,
        can_end: &[bool],
        bits: usize,
        cut: f64,
        meter: &Meter<'_>,
    ) -> Result<Vec<(Place, UBig)>> {
        let chances: Vec<UBig> =
            self.moves.iter().map(|with| (&with.weight << bits) / &with.total).collect();
        let (whole, length) = (UBig::ONE << bits, bits as f64 / 64.0);
        let mut left: UBig = plays.iter().map(|(_, weight)| weight).sum();
        let mut levels = BTreeMap::<i64, OrderedMap<usize, UBig>>::new();
        for ((node, counts), weight) in plays {
            *levels.entry(counts[0]).or_default().entry(node).or_default() += weight;
        }
        let mut ends = Vec::new();
        while let Some((count, level)) = levels.pop_first() {
            for (node, weight) in level {
                left -= &weight;
                meter.spend(
                    cost::ENDING
                        + self.edges(node).len() as f64 * 4.0 * product_work(length, length),
                )?;
                for edge in self.edges(node).iter().filter(|edge| can_end[edge.to as usize]) {
                    let share = (&weight * &chances[edge.with as usize]) >> bits;
                    if !share.is_zero() {
                        left += &share;
                        let next = count.checked_add(self.added(edge)[0]).ok_or_else(overflow)?;
                        *levels.entry(next).or_default().entry(edge.to as usize).or_default() +=
                            share;
                    }
                }
                if self.status(node) == Status::Ended {
                    ends.push(((node, smallvec![count]), weight));
                }
            }
            let held = (ends.len() + levels.len()) as f64;
            meter
                .fit(held * cost::ENDING_BYTES + bytes(held, length))
                .map_err(|fault| advise_larger_tail(fault, cut))?;
            if Fraction::new(left.clone(), whole.clone()).to_f64() <= cut {
                break;
            }
        }
        Ok(ends)
    }
}
