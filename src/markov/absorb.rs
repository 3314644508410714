//! The chance of each ending: weight is pushed forward, one component at a time.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::eliminate::{Equation, solve};
use super::mass::Mass;
use super::{Chain, Components, Counts, Endings, Status};
use crate::base::fault::Result;
use crate::base::fraction::common_divisor;
use crate::base::meter::{Meter, Pace};
use crate::base::weights::totals::common_total;

impl Chain {
    /// The endings without their counters.
    pub fn absorb(&self, components: &Components, meter: &Meter<'_>) -> Result<Endings> {
        let mut masses = vec![Mass::default(); self.len()];
        for (node, _, weight) in &self.starts {
            masses[*node].add(&Mass::new(weight.clone(), self.total.clone()), &UBig::ONE);
        }
        let (mut ends, mut never, mut stuck) = (Vec::new(), Mass::default(), None);
        let mut held: f64 = masses.iter().map(Mass::bytes).sum();
        let mut pace = Pace::new(meter, self.edges.len() as f64);
        for members in components.iter() {
            let first = members[0] as usize;
            if self.status(first) == Status::Ended {
                ends.push(((first, Counts::new()), std::mem::take(&mut masses[first])));
                continue;
            }
            let arrivals: Vec<Mass> =
                members.iter().map(|&node| std::mem::take(&mut masses[node as usize])).collect();
            held -= arrivals.iter().map(Mass::bytes).sum::<f64>();
            if self.is_trap(members, components) {
                for mass in &arrivals {
                    meter.spend(never.add(mass, &UBig::ONE))?;
                }
                stuck = stuck.or(self.stuck_node(members));
                continue;
            }
            let mut followed = 0;
            for (&node, (share, unit)) in
                members.iter().zip(self.shares(members, arrivals, components, meter)?)
            {
                let edges = self.edges(node as usize);
                followed += edges.len();
                for edge in edges.iter().filter(|edge| !components.together(first, edge.to)) {
                    let target = &mut masses[edge.to as usize];
                    held -= target.bytes();
                    meter.spend(if unit.is_one() {
                        target.add(&share, self.weight(edge))
                    } else {
                        target.add(&share, &(self.weight(edge) / &unit))
                    })?;
                    held += target.bytes();
                }
            }
            meter.fit(held)?;
            pace.finish(followed as f64)?;
        }
        Ok(Endings { never: never.to_ratio(), stuck, ..Endings::exact(ends, meter)? })
    }

    /// The weight of not coming straight back to a node.
    pub(super) fn leaving(&self, node: u32) -> UBig {
        let staying = self.edges(node as usize).iter().filter(|edge| edge.to == node);
        self.total_at(node as usize) - staying.map(|edge| self.weight(edge)).sum::<UBig>()
    }

    /// For each member: the mass that one unit of its edges' weight carries over all its visits,
    /// and the size of that unit.
    fn shares(
        &self,
        members: &[u32],
        mut arrivals: Vec<Mass>,
        components: &Components,
        meter: &Meter<'_>,
    ) -> Result<Vec<(Mass, UBig)>> {
        if let [node] = *members {
            let (total, mut share) = (self.leaving(node), arrivals.swap_remove(0));
            let onward = self.edges(node as usize).iter().filter(|edge| edge.to != node);
            let unit =
                common_divisor([&total].into_iter().chain(onward.map(|edge| self.weight(edge))));
            meter.spend(share.divide(&(total / &unit)))?;
            return Ok(vec![(share, unit)]);
        }
        // What leaves a node is what arrives there: from outside, and from the other members.
        let common = common_total(arrivals.iter().map(|mass| &mass.total), meter)?;
        let equation = |(&node, mass): (&u32, Mass)| Equation {
            own: self.leaving(node),
            constant: &common / mass.total * mass.weight,
            terms: Vec::new(),
        };
        let mut equations: Vec<Equation> = members.iter().zip(arrivals).map(equation).collect();
        let place: FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
        for (from, &node) in members.iter().enumerate() {
            for edge in self.edges(node as usize) {
                if edge.to != node && components.together(node as usize, edge.to) {
                    equations[place[&edge.to]].add_term(from, self.weight(edge));
                }
            }
        }
        let mut shares = solve(equations, meter)?;
        for share in &mut shares {
            meter.spend(share.divide(&common))?;
        }
        Ok(shares.into_iter().map(|share| (share, UBig::ONE)).collect())
    }
}
