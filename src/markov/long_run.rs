//! The share of its time that an endless play spends in each node.
//!
//! Sooner or later a play enters a trap, which is its fate. The share of a node is the chance of
//! its trap, times its share of the visits there. That holds for periodic traps too.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::eliminate::{Equation, solve};
use super::mass::Mass;
use super::{Chain, Components, Counts, Endings, Status};
use crate::base::cost::{product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::totals::common_total;

/// A weight for each member of a trap, and the total that they are out of.
pub(super) type Visits = (Vec<UBig>, UBig);

impl Chain {
    /// The chain has no counters, and no node leaks.
    pub fn long_run(&self, components: &Components, meter: &Meter<'_>) -> Result<Endings> {
        let entries = self.ending_at_traps(components);
        let fates = entries.absorb(&entries.components(), meter)?;
        self.spread_over_traps(fates, components, meter, |trap| self.visits(trap, meter))
    }

    /// The same in lower bounds.
    pub fn rounded_long_run(&self, components: &Components, meter: &Meter<'_>) -> Result<Endings> {
        let entries = self.ending_at_traps(components);
        let fates = entries.drain(&entries.components(), meter)?;
        let chances = self.float_chances();
        self.spread_over_traps(fates, components, meter, |trap| self.balance(trap, &chances, meter))
    }

    fn traps<'a>(&'a self, components: &'a Components) -> impl Iterator<Item = &'a [u32]> {
        components.iter().filter(|members| {
            self.status(members[0] as usize) != Status::Lost && self.is_trap(members, components)
        })
    }

    /// The chain in which a play ends as it enters a trap.
    fn ending_at_traps(&self, components: &Components) -> Chain {
        let mut chain = self.clone();
        for &node in self.traps(components).flatten() {
            let node = &mut chain.nodes[node as usize];
            (node.status, node.edges) = (Status::Ended, 0..0);
        }
        chain
    }

    fn spread_over_traps(
        &self,
        fates: Endings,
        components: &Components,
        meter: &Meter<'_>,
        visits: impl Fn(&[u32]) -> Result<Visits>,
    ) -> Result<Endings> {
        let mut entering = vec![UBig::ZERO; self.len()];
        for ((node, _), weight) in fates.rows {
            entering[node] += weight;
        }
        let mut shares = Vec::new();
        for trap in self.traps(components) {
            let fate: UBig = trap.iter().map(|&node| &entering[node as usize]).sum();
            let (weights, total) = visits(trap)?;
            meter.spend(trap.len() as f64 * product_work(words(&fate), words(&total)))?;
            let total = total * &fates.total;
            for (&node, weight) in trap.iter().zip(weights) {
                let share = Mass::new(weight * &fate, total.clone());
                shares.push(((node as usize, Counts::new()), share));
            }
        }
        let (never, is_rounded) = (fates.never, fates.is_rounded);
        Ok(Endings { never, is_rounded, ..Endings::exact(shares, meter)? })
    }

    /// What leaves a member is what arrives there. That fixes the visits up to a factor, so the
    /// first member's equation gives way to one that sets the scale.
    fn visits(&self, trap: &[u32], meter: &Meter<'_>) -> Result<Visits> {
        let places: FxHashMap<u32, usize> = trap.iter().copied().zip(0..).collect();
        let equation = |&node| Equation { own: self.leaving(node), ..Equation::default() };
        let mut equations: Vec<Equation> = trap.iter().map(equation).collect();
        equations[0] = Equation { own: UBig::ONE, constant: UBig::ONE, terms: Vec::new() };
        for (from, &node) in trap.iter().enumerate() {
            for edge in self.edges(node as usize) {
                if edge.to != node && edge.to != trap[0] {
                    equations[places[&edge.to]].add_term(from, self.weight(edge));
                }
            }
        }
        // Each solution is what one unit of a member's edge weights carries.
        let flows = solve(equations, meter)?;
        let common = common_total(flows.iter().map(|flow| &flow.total), meter)?;
        let mut weights = Vec::new();
        for (&node, flow) in trap.iter().zip(flows) {
            meter.spend(2.0 * product_work(words(&common), words(&flow.total)))?;
            weights.push(&common / flow.total * flow.weight * self.total_at(node as usize));
        }
        let total = weights.iter().sum();
        Ok((weights, total))
    }
}
