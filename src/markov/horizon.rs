//! Cuts off a chain that has no last node, such as a game of tennis at deuce.
//!
//! Nodes are numbered in the order in which they were found. If all but a tiny chance of the plays
//! stay among the first so many, the rest can be left unresolved, as an explosion's tail is.

use dashu_int::UBig;

use super::{Chain, Status};
use crate::base::fraction::Fraction;

/// Edges followed in one estimate, at most.
const MAX_WORK: usize = 20_000_000;
const LEAST_NODES: usize = 16;

impl Chain {
    /// Keeps the edges of as few nodes as leave at most `cut` beyond them, if any number up to
    /// `explored` does.
    pub fn cut_at_horizon(&mut self, explored: usize, cut: f64) -> bool {
        let sizes = std::iter::successors(Some(LEAST_NODES), |size| Some(size * 2));
        let mut sizes = sizes.take_while(|&size| size < explored).chain([explored]);
        let Some(size) = sizes.find(|&size| size > 0 && self.stays_within(size, cut)) else {
            return false;
        };
        let edges = self.nodes[..size].iter().map(|node| node.edges.end).max().unwrap_or(0);
        self.edges.truncate(edges as usize);
        self.last_edges = 0..0;
        let reached = self.edges.iter().map(|edge| edge.to as usize);
        let last = reached.chain(self.starts.iter().map(|start| start.0)).max();
        self.nodes.truncate(last.map_or(size, |last| size.max(last + 1)));
        for node in &mut self.nodes[size..] {
            node.edges = 0..0;
        }
        true
    }

    /// An estimate in floating point. The solution then finds what was really left out.
    fn stays_within(&self, size: usize, cut: f64) -> bool {
        let share =
            |weight: &UBig, total: &UBig| Fraction::new(weight.clone(), total.clone()).to_f64();
        let edges = || (0..size).flat_map(|node| self.edges(node));
        let moves = edges().map(|edge| edge.with as usize + 1).max().unwrap_or(0);
        let chances: Vec<f64> =
            self.moves[..moves].iter().map(|with| share(&with.weight, &with.total)).collect();
        // The last place gathers what gets away.
        let mut masses = vec![0.0; size + 1];
        let add = |masses: &mut [f64], node: usize, mass: f64| {
            if matches!(self.status(node), Status::Playing | Status::Unexplored) {
                masses[node.min(size)] += mass;
            }
        };
        for (node, _, weight) in &self.starts {
            add(&mut masses, *node, share(weight, &self.total));
        }
        for _ in 0..MAX_WORK / (edges().count() + size) {
            for node in 0..size {
                let mass = std::mem::take(&mut masses[node]);
                for edge in self.edges(node) {
                    add(&mut masses, edge.to as usize, mass * chances[edge.with as usize]);
                }
            }
            if masses[size] > cut || masses.iter().sum::<f64>() <= cut {
                return masses[size] <= cut;
            }
        }
        false
    }
}
