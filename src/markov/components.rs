//! The sets of nodes that can reach each other.

use dashu_int::UBig;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Chain, Edge, Status};

/// They are numbered so that no edge leads to an earlier one.
pub(crate) struct Components {
    members: Vec<u32>,
    of: Vec<u32>,
}

impl Components {
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.members.chunk_by(|&a, &b| self.together(a as usize, b))
    }

    #[inline]
    pub(super) fn together(&self, from: usize, to: u32) -> bool {
        self.of[from] == self.of[to as usize]
    }
}

impl Chain {
    pub fn components(&self) -> Components {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.len(), self.edges.len());
        let nodes: Vec<_> = self.nodes.iter().map(|_| graph.add_node(())).collect();
        for &from in &nodes {
            for edge in self.edges(from.index()) {
                graph.add_edge(from, nodes[edge.to as usize], ());
            }
        }
        let mut components = Components { members: Vec::new(), of: vec![0; nodes.len()] };
        // Kosaraju's algorithm does not recurse, and lists the components last first.
        for (members, index) in kosaraju_scc(&graph).into_iter().rev().zip(0..) {
            for node in members {
                components.of[node.index()] = index;
                components.members.push(node.index() as u32);
            }
        }
        components
    }

    fn edges_in_cycles<'a>(&'a self, components: &'a Components) -> impl Iterator<Item = &'a Edge> {
        let inside = move |from| {
            self.edges(from).iter().filter(move |edge| components.together(from, edge.to))
        };
        (0..self.len()).flat_map(inside)
    }

    pub fn has_cycles(&self, components: &Components) -> bool {
        self.edges_in_cycles(components).next().is_some()
    }

    /// Whether a play can go on adding to a counter for ever.
    pub fn counts_in_cycles(&self, components: &Components) -> bool {
        self.edges_in_cycles(components)
            .any(|edge| self.added(edge).iter().any(|&added| added != 0))
    }

    /// Whether a play that comes to these nodes never ends.
    pub(super) fn is_trap(&self, members: &[u32], components: &Components) -> bool {
        members.iter().map(|&node| node as usize).all(|node| {
            let inside = self.edges(node).iter().filter(|edge| components.together(node, edge.to));
            self.status(node) == Status::Lost
                || inside.map(|edge| self.weight(edge)).sum::<UBig>() == *self.total_at(node)
        })
    }

    /// The first node of a trap that plays go round in.
    pub(super) fn stuck_node(&self, trap: &[u32]) -> Option<usize> {
        let at_top =
            trap.iter().map(|&node| node as usize).filter(|&node| self.nodes[node].segment == 0);
        let first = at_top.min()?;
        (self.status(first) != Status::Lost).then_some(first)
    }

    /// For each node, whether a play there can still end, or be cut off.
    pub(super) fn can_end(&self, components: &Components) -> Vec<bool> {
        let mut can_end = vec![false; self.len()];
        for members in components.iter().rev() {
            let leads_out = members.iter().map(|&node| node as usize).any(|node| {
                self.edges(node).iter().any(|edge| can_end[edge.to as usize]) || self.leaks(node)
            });
            for &node in members {
                can_end[node as usize] = leads_out;
            }
        }
        can_end
    }
}
