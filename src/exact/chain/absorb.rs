//! The chance of each ending: weight is pushed forward, one component at a time.

use dashu_int::UBig;

use super::eliminate::{Equation, solve};
use super::mass::{Mass, to_table};
use super::{Chain, Components, Node};
use crate::budget::meter::Meter;
use crate::exact::table::Table;
use crate::fraction::common_divisor;
use crate::lang::source::Result;
use crate::weights::totals::common_total;

impl Chain {
    /// The endings without their counters, and a node from which there is none.
    pub(super) fn absorb(
        &self,
        components: &Components,
        meter: &Meter<'_>,
    ) -> Result<(Table, Option<usize>)> {
        let mut masses = vec![Mass::default(); self.nodes.len()];
        for (node, _, weight) in &self.starts {
            masses[*node].add(&Mass::new(weight.clone(), self.total.clone()), &UBig::ONE);
        }
        let (mut ends, mut never, mut stuck) = (Vec::new(), Mass::default(), None);
        let mut held: f64 = masses.iter().map(Mass::bytes).sum();
        for members in components.iter() {
            let first = members[0] as usize;
            if let Node::Ended(state) = &self.nodes[first] {
                ends.push((state.clone(), std::mem::take(&mut masses[first])));
                continue;
            }
            let arrivals: Vec<Mass> =
                members.iter().map(|&node| std::mem::take(&mut masses[node as usize])).collect();
            held -= arrivals.iter().map(Mass::bytes).sum::<f64>();
            if self.nodes[first] == Node::Lost || self.is_closed(members, components) {
                arrivals.iter().try_for_each(|mass| meter.spend(never.add(mass, &UBig::ONE)))?;
                stuck = stuck.or(members
                    .iter()
                    .min()
                    .map(|&node| node as usize)
                    .filter(|_| self.nodes[first] != Node::Lost));
                continue;
            }
            for (&node, (share, divisor)) in
                members.iter().zip(self.shares(members, arrivals, components, meter)?)
            {
                for edge in self
                    .edges(node as usize)
                    .iter()
                    .filter(|edge| !components.together(first, edge.to))
                {
                    let target = &mut masses[edge.to as usize];
                    held -= target.bytes();
                    meter.spend(if divisor.is_one() {
                        target.add(&share, &edge.weight)
                    } else {
                        target.add(&share, &(&edge.weight / &divisor))
                    })?;
                    held += target.bytes();
                }
            }
            meter.fit(held)?;
        }
        Ok((to_table(ends, never.to_ratio(), meter)?, stuck))
    }

    /// Whether every pass from these nodes leads to one of them again.
    fn is_closed(&self, members: &[u32], components: &Components) -> bool {
        members.iter().map(|&node| node as usize).all(|node| {
            let inside = self.edges(node).iter().filter(|edge| components.together(node, edge.to));
            inside.map(|edge| &edge.weight).sum::<UBig>() == self.rows[node].1
        })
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
        let leaving = |node: u32| {
            let staying = self.edges(node as usize).iter().filter(|edge| edge.to == node);
            &self.rows[node as usize].1 - staying.map(|edge| &edge.weight).sum::<UBig>()
        };
        if let [node] = *members {
            let (total, mut share) = (leaving(node), arrivals.swap_remove(0));
            let weights = self
                .edges(node as usize)
                .iter()
                .filter(|edge| edge.to != node)
                .map(|edge| &edge.weight);
            let unit = common_divisor([&total].into_iter().chain(weights));
            meter.spend(share.divide(&(total / &unit)))?;
            return Ok(vec![(share, unit)]);
        }
        // What leaves a node is what arrives there: from outside, and from the other members.
        let common = common_total(arrivals.iter().map(|mass| &mass.total), meter)?;
        let equation = |(&node, mass): (&u32, Mass)| Equation {
            own: leaving(node),
            constant: &common / mass.total * mass.weight,
            terms: Vec::new(),
        };
        let mut equations: Vec<Equation> = members.iter().zip(arrivals).map(equation).collect();
        let place: rustc_hash::FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
        for (from, &node) in members.iter().enumerate() {
            for edge in self
                .edges(node as usize)
                .iter()
                .filter(|edge| edge.to != node && components.together(node as usize, edge.to))
            {
                match &mut equations[place[&edge.to]].terms {
                    terms if terms.last().is_none_or(|(last, _)| *last != from) => {
                        terms.push((from, edge.weight.clone()))
                    }
                    terms => {
                        terms.last_mut().into_iter().for_each(|(_, weight)| *weight += &edge.weight)
                    }
                }
            }
        }
        let mut shares = solve(equations, meter)?;
        shares.iter_mut().try_for_each(|share| meter.spend(share.divide(&common)))?;
        Ok(shares.into_iter().map(|share| (share, UBig::ONE)).collect())
    }
}
