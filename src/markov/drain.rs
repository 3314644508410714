//! The chance of each ending in fixed point. Nodes are taken out one by one: the plays in a node
//! move on, and so will those that come to it later. Nothing is subtracted, so rounding down at
//! each step gives lower bounds. A large component that plays soon leave is swept instead.

use super::reduce::{Chance, Removed, take_out};
use super::{Chain, Components, Counts, Endings, Status};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::fixed::{self, Fixed};

/// From so many nodes on, taking them out may add far more edges than they had.
const LARGE_COMPONENT: usize = 100;
const SWEEPS_PER_LOOK: usize = 16;
const MOST_SWEEPS: f64 = 3000.0;
/// So many of the least steps of fixed point may stay behind in a component.
const NEGLIGIBLE: f64 = 65536.0;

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
            } else if !self.empty_by_sweeps(members, &chances, &mut masses, meter)? {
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

    /// Moves the plays in a large component on, sweep after sweep, if they leave it soon enough.
    /// Returns whether they have all left.
    fn empty_by_sweeps(
        &self,
        members: &[u32],
        chances: &[Fixed],
        masses: &mut [Fixed],
        meter: &Meter<'_>,
    ) -> Result<bool> {
        if members.len() < LARGE_COMPONENT {
            return Ok(false);
        }
        let inside = |masses: &[Fixed]| {
            members.iter().map(|&node| masses[node as usize]).sum::<Fixed>() as f64
        };
        let edges: usize = members.iter().map(|&node| self.edges(node as usize).len()).sum();
        let mut left = inside(masses);
        for sweeps in (1..).map(|round| round * SWEEPS_PER_LOOK) {
            meter.spend(SWEEPS_PER_LOOK as f64 * edges as f64 * 2.0 * cost::ROUNDED_PRODUCT)?;
            for &node in members.iter().cycle().take(SWEEPS_PER_LOOK * members.len()) {
                let mass = std::mem::take(&mut masses[node as usize]);
                for edge in self.edges(node as usize) {
                    masses[edge.to as usize] += fixed::times(mass, chances[edge.with as usize]);
                }
            }
            let before = std::mem::replace(&mut left, inside(masses));
            let looks_needed = (left / NEGLIGIBLE).ln() / (before / left).ln();
            let are_too_many = sweeps as f64 + looks_needed * SWEEPS_PER_LOOK as f64 > MOST_SWEEPS;
            if left <= NEGLIGIBLE || left >= before || are_too_many {
                break;
            }
        }
        Ok(left <= NEGLIGIBLE)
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
