//! Cuts off a chain that has no last state, such as a game of tennis at deuce.
//!
//! Nodes are numbered in the order in which they were found. If all but a tiny chance of the plays
//! stay among the first so many, the rest can be left unresolved, as an explosion's tail is.

use dashu_int::UBig;

use super::{Chain, Node};
use crate::fraction::Fraction;

/// Edges followed in one estimate, at most.
const MAX_WORK: usize = 20_000_000;

impl Chain {
    /// Keeps the edges of as few nodes as leave at most `cut` beyond them, if any number does.
    pub(super) fn cut_at_horizon(&mut self, cut: f64) -> bool {
        let explored = self.rows.len();
        let sizes = std::iter::successors(Some(16), |size| Some(size * 2))
            .take_while(|&size| size < explored);
        let Some(size) =
            sizes.chain([explored]).find(|&size| size > 0 && self.stays_within(size, cut))
        else {
            return false;
        };
        let edges = self.rows[size - 1].0;
        self.edges.truncate(edges);
        self.increments.truncate(edges * self.counters.len());
        let reached = self
            .edges
            .iter()
            .map(|edge| edge.to as usize)
            .chain(self.starts.iter().map(|start| start.0));
        self.nodes.truncate(reached.max().map_or(size, |last| size.max(last + 1)));
        self.rows.truncate(size);
        self.rows.resize(self.nodes.len(), (edges, UBig::ONE));
        true
    }

    /// An estimate in floating point. The exact solution then finds what was really left out.
    fn stays_within(&self, size: usize, cut: f64) -> bool {
        let share =
            |weight: &UBig, total: &UBig| Fraction::new(weight.clone(), total.clone()).to_f64();
        let chances = (0..size).flat_map(|node| {
            self.edges(node).iter().map(move |edge| share(&edge.weight, &self.rows[node].1))
        });
        let chances: Vec<f64> = chances.collect();
        // The last place gathers what gets away.
        let mut masses = vec![0.0; size + 1];
        let add = |masses: &mut [f64], node: usize, mass: f64| {
            if matches!(self.nodes[node], Node::Playing(_)) {
                masses[node.min(size)] += mass;
            }
        };
        self.starts
            .iter()
            .for_each(|(node, _, weight)| add(&mut masses, *node, share(weight, &self.total)));
        for _ in 0..MAX_WORK / (chances.len() + size) {
            for node in 0..size {
                let mass = std::mem::take(&mut masses[node]);
                self.edge_range(node).for_each(|edge| {
                    add(&mut masses, self.edges[edge].to as usize, mass * chances[edge])
                });
            }
            if masses[size] > cut || masses.iter().sum::<f64>() <= cut {
                return masses[size] <= cut;
            }
        }
        false
    }
}
