//! The chance of an event from every node at once, found from the last component back to the first.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::eliminate::{Equation, solve};
use super::mass::Mass;
use super::{Chain, Components, Status};
use crate::base::fault::Result;
use crate::base::meter::{Meter, Pace};
use crate::base::weights::list::merge;
use crate::base::weights::totals::common_total;

impl Chain {
    /// For each start, the chance of coming to an ending that `counts`, as a weight and a total.
    pub fn chances_from_starts(
        &self,
        counts: impl Fn(usize) -> bool,
        components: &Components,
        meter: &Meter<'_>,
    ) -> Result<Vec<(UBig, UBig)>> {
        let mut chances = vec![Mass::default(); self.len()];
        let mut held = 0.0;
        let mut pace = Pace::new(meter, self.len() as f64);
        for members in components.iter().rev() {
            let first = members[0] as usize;
            if self.status(first) == Status::Ended && counts(first) {
                chances[first] = Mass::new(UBig::ONE, UBig::ONE);
            } else if self.status(first) == Status::Playing && !self.is_trap(members, components) {
                for (&node, chance) in
                    members.iter().zip(self.chances_within(members, &chances, components, meter)?)
                {
                    held += chance.bytes();
                    chances[node as usize] = chance;
                }
                meter.fit(held)?;
            }
            pace.finish(members.len() as f64)?;
        }
        let of_start = |(node, ..): &(usize, _, _)| {
            (chances[*node].weight.clone(), chances[*node].total.clone())
        };
        Ok(self.starts.iter().map(of_start).collect())
    }

    /// The chances of a component's members, from those of the nodes after it.
    fn chances_within(
        &self,
        members: &[u32],
        chances: &[Mass],
        components: &Components,
        meter: &Meter<'_>,
    ) -> Result<Vec<Mass>> {
        let mut onward = vec![Mass::default(); members.len()];
        for (sum, &node) in onward.iter_mut().zip(members) {
            for edge in self.edges(node as usize) {
                let after = &chances[edge.to as usize];
                if !components.together(node as usize, edge.to) && !after.weight.is_zero() {
                    meter.spend(sum.add(after, self.weight(edge)))?;
                }
            }
        }
        if let [node] = *members {
            meter.spend(onward[0].divide(&self.leaving(node)))?;
            return Ok(onward);
        }
        let common = common_total(onward.iter().map(|mass| &mass.total), meter)?;
        let place: FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
        let mut equations = Vec::new();
        for (&node, sum) in members.iter().zip(onward) {
            let inside = self.edges(node as usize).iter().filter(|edge| edge.to != node);
            let mut terms: Vec<_> = inside
                .filter_map(|edge| Some((*place.get(&edge.to)?, self.weight(edge).clone())))
                .collect();
            merge(&mut terms);
            equations.push(Equation {
                own: self.leaving(node),
                constant: &common / sum.total * sum.weight,
                terms,
            });
        }
        let mut solved = solve(equations, meter)?;
        for chance in &mut solved {
            meter.spend(chance.divide(&common))?;
        }
        Ok(solved)
    }
}
