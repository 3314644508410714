//! Follows one counter that only goes up, value by value instead of pass by pass.
//!
//! Plays that reach a node with the same count after different numbers of passes are then followed
//! once. Their denominators differ, so chances are held in fixed point and rounded down.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::{Chain, Node};
use crate::budget::cost::bytes;
use crate::budget::meter::Meter;
use crate::exact::table::{State, state_bytes};
use crate::fraction::Fraction;
use crate::lang::ops::Binary;
use crate::lang::source::Result;
use crate::weights::ordered::OrderedMap;

/// By the counter's value, the weight in each node, out of 2 to the precision.
pub(super) type Levels = BTreeMap<i64, OrderedMap<usize, UBig>>;

impl Chain {
    /// Whether there is one counter, and every pass that does not end the loop raises it.
    pub(super) fn only_ascends(&self) -> bool {
        let rises = |(edge, &added): (&super::Edge, &i64)| {
            added > 0 || added == 0 && !matches!(self.nodes[edge.to as usize], Node::Playing(_))
        };
        self.counters.len() == 1 && self.edges.iter().zip(&self.increments).all(rises)
    }

    /// The endings of the plays in `levels`, until at most `cut` is left playing.
    pub(super) fn ascend(
        &self,
        mut levels: Levels,
        hopeful: &[bool],
        bits: usize,
        cut: f64,
        meter: &Meter<'_>,
    ) -> Result<Vec<(State, UBig)>> {
        let chances = (0..self.nodes.len()).flat_map(|node| {
            self.edges(node).iter().map(move |edge| (&edge.weight << bits) / &self.rows[node].1)
        });
        let chances: Vec<UBig> = chances.collect();
        let (whole, length) = (UBig::ONE << bits, bits as f64 / 64.0);
        let mut left: UBig = levels.values().flat_map(OrderedMap::values).sum();
        let (mut ends, mut waiting) = (Vec::new(), 0.0);
        while let Some((count, level)) = levels.pop_first() {
            for (node, weight) in level {
                left -= &weight;
                waiting -= 1.0;
                if let Node::Ended(state) = &self.nodes[node] {
                    let mut state = state.clone();
                    state[self.counters[0]] = count;
                    ends.push((state, weight));
                    continue;
                }
                meter.spend(self.edges(node).len() as f64 * (150.0 + length * length))?;
                for edge in
                    self.edge_range(node).filter(|&edge| hopeful[self.edges[edge].to as usize])
                {
                    let share = (&weight * &chances[edge]) >> bits;
                    if !share.is_zero() {
                        left += &share;
                        let level = levels
                            .entry(Binary::Add.apply(count, self.increments[edge])?)
                            .or_default();
                        let target = level.entry(self.edges[edge].to as usize).or_default();
                        waiting += f64::from(target.is_zero());
                        *target += share;
                    }
                }
            }
            let columns = ends.first().map_or(0, |(state, _): &(State, UBig)| state.len());
            let held = bytes(3.0 * ends.len() as f64 + waiting, length)
                + ends.len() as f64 * state_bytes(columns);
            meter.fit(held).map_err(super::suggest_larger_tail)?;
            meter.spend(400.0)?;
            if Fraction::new(left.clone(), whole.clone()).to_f64() <= cut {
                break;
            }
        }
        Ok(ends)
    }
}
