//! The chance of each ending in fixed point. Nodes are taken out one by one: the plays in a node
//! move on, and so will those that come to it later. Nothing is subtracted, so rounding down at
//! each step gives lower bounds.

use super::reduce::{Chance, Removed, take_out};
use super::{Chain, Components, Counts, Endings, Status};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed::{self, Fixed};

impl Chain {
    /// The endings without their counters.
    pub fn drain(&self, components: &Components, meter: &Meter<'_>) -> Result<Endings> {
        let mut chances = Vec::new();
        self.round_moves(&mut chances);
        let mut masses = vec![0; self.len()];
        for (node, _, weight) in &self.starts {
            masses[*node] += fixed::chance(weight, &self.total);
        }
        let (mut ends, mut never, mut stuck) = (Vec::new(), 0, None);
        for members in components.iter() {
            let first = members[0] as usize;
            if self.status(first) == Status::Ended {
                ends.push(((first, Counts::new()), masses[first]));
            } else if self.is_trap(members, components) {
                never += members.iter().map(|&node| masses[node as usize]).sum::<Fixed>();
                stuck = stuck.or(self.stuck_node(members));
            } else if let [node] = *members {
                let edges = self.edges(first);
                meter.spend(cost::EXACT_EDGE + edges.len() as f64 * cost::ROUNDED_EDGE)?;
                let staying: Fixed = edges
                    .iter()
                    .filter(|edge| edge.to == node)
                    .map(|edge| chances[edge.with as usize])
                    .sum();
                for edge in edges.iter().filter(|edge| edge.to != node) {
                    let chance = fixed::over(chances[edge.with as usize], fixed::ONE - staying);
                    masses[edge.to as usize] += fixed::times(masses[first], chance);
                }
            } else {
                let rows = members.iter().map(|&node| self.row(node, &chances)).collect();
                take_out(members, rows, meter, |Removed { node, onward, .. }| {
                    for &(to, chance) in onward {
                        masses[to as usize] += fixed::times(masses[node as usize], chance);
                    }
                    Ok(())
                })?;
            }
        }
        Ok(Endings { stuck, ..Endings::rounded(ends, never) })
    }
}

impl Chance for Fixed {
    const ZERO: Self = 0;
    const PRODUCT_WORK: f64 = cost::ROUNDED_PRODUCT;

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn times(self, other: Self) -> Self {
        fixed::times(self, other)
    }

    fn over(self, other: Self) -> Self {
        fixed::over(self, other)
    }

    /// This errs on the high side, so that what is divided by it stays a lower bound.
    fn leaving(staying: Self, _: &[(u32, Self)]) -> Self {
        fixed::ONE - staying
    }
}
