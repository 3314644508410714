//! The order in which nodes are solved.
//!
//! This is Tarjan's search for components. Unlike a library's, it needs no copy of the graph, and
//! lists a cycle's nodes as the search leaves them, so that few of its edges lead to a later node.

use std::ops::Range;

use super::Graph;

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// Every node comes after those that it leads to, except within a cycle.
#[derive(Default)]
pub(crate) struct Order {
    nodes: Vec<u32>,
    cycles: Vec<Range<usize>>,
}

pub(super) enum Part<'a> {
    Singles(&'a [u32]),
    Cycle(&'a [u32]),
}

struct Visit {
    node: u32,
    number: u32,
    edges_left: Range<u32>,
    /// How many nodes were waiting when it began.
    waiting_before: usize,
}

impl Order {
    pub fn of(graph: &Graph) -> Self {
        let mut order = Self { nodes: Vec::with_capacity(graph.nodes.len()), cycles: Vec::new() };
        // For each node, the earliest visit that it is known to lead back to.
        let mut earliest = vec![UNSEEN; graph.nodes.len()];
        let (mut path, mut waiting, mut visits) = (Vec::<Visit>::new(), Vec::new(), 0);
        for root in 0..graph.nodes.len() as u32 {
            let mut next = Some(root).filter(|_| earliest[root as usize] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    visits += 1;
                    earliest[node as usize] = visits;
                    let edges_left = graph.nodes[node as usize].edges.clone();
                    let waiting_before = waiting.len();
                    path.push(Visit { node, number: visits, edges_left, waiting_before });
                }
                let Some(visit) = path.last_mut() else { break };
                next = visit.next_unseen(graph, &mut earliest);
                if next.is_some() {
                    continue;
                }
                waiting.push(visit.node);
                if earliest[visit.node as usize] == visit.number {
                    let members = &waiting[visit.waiting_before..];
                    members.iter().for_each(|&node| earliest[node as usize] = DONE);
                    order.add(graph, members);
                    waiting.truncate(visit.waiting_before);
                }
                path.pop();
            }
        }
        order
    }

    fn add(&mut self, graph: &Graph, members: &[u32]) {
        if members.len() > 1 || graph.edges(members[0]).any(|(to, _)| to == members[0]) {
            self.cycles.push(self.nodes.len()..self.nodes.len() + members.len());
        }
        self.nodes.extend_from_slice(members);
    }

    pub(super) fn nodes_in_cycles(&self) -> usize {
        self.cycles.iter().map(Range::len).sum()
    }

    pub(super) fn parts(&self) -> Vec<Part<'_>> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for cycle in &self.cycles {
            parts.push(Part::Singles(&self.nodes[done..cycle.start]));
            parts.push(Part::Cycle(&self.nodes[cycle.clone()]));
            done = cycle.end;
        }
        parts.push(Part::Singles(&self.nodes[done..]));
        parts
    }
}

impl Visit {
    /// The edge to an unseen node is left, to be looked at again after that node's visit.
    #[inline]
    fn next_unseen(&mut self, graph: &Graph, earliest: &mut [u32]) -> Option<u32> {
        while !self.edges_left.is_empty() {
            let to = graph.targets[self.edges_left.start as usize];
            let reached = earliest[to as usize];
            if reached == UNSEEN {
                return Some(to);
            }
            let own = &mut earliest[self.node as usize];
            *own = reached.min(*own);
            self.edges_left.start += 1;
        }
        None
    }
}
