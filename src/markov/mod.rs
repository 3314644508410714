//! Markov chains. A chain is a graph of numbered nodes, and knows nothing of programs.
//!
//! Counters stay out of the nodes: an edge says what it adds to them. Each question has an exact
//! method, and one in fixed point whose chances are lower bounds:
//!
//! | Question | Exact | Rounded |
//! | --- | --- | --- |
//! | Where does a play end? | `absorb`, with `eliminate` for cycles | `drain` |
//! | And with what counts? | `unroll` | `ascend` for one counter that goes one way, else `walk` |
//! | Where does it end from each node? | `backward` | |
//! | Where is an endless play, on average? | `long_run` | `balance` |
//!
//! `decide` is for graphs in which players choose.

mod absorb;
mod ascend;
mod ascend_long;
mod backward;
mod balance;
mod components;
pub(crate) mod decide;
mod drain;
mod eliminate;
mod endings;
mod forecast;
mod horizon;
mod long_run;
mod mass;
mod reduce;
#[cfg(test)]
mod tests;
mod unroll;
mod walk;

use std::ops::Range;

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub(crate) use components::Components;
pub(crate) use endings::Endings;
pub(crate) use unroll::Depth;
pub(crate) use walk::{Explorer, walk_lazily};

use crate::base::cost::{self, bytes, words};
use crate::base::weights::fixed::{self, Fixed};

/// A value for each counter.
pub(crate) type Counts = SmallVec<[i64; 2]>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    /// A play goes on from here, along edges that are not known yet.
    Unexplored,
    /// Whatever chance its edges leave over is unresolved.
    Playing,
    Ended,
    /// The play never ends.
    Lost,
}

#[derive(Clone)]
struct Node {
    status: Status,
    /// A pass may have several segments, which follow each other in turn.
    segment: u8,
    edges: Range<u32>,
}

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    /// Its place among the chain's moves.
    with: u32,
}

/// What an edge does. Most edges of a chain share theirs with many others.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub weight: UBig,
    /// The same for all the edges of a node.
    pub total: UBig,
    pub added: Counts,
}

#[derive(Clone)]
pub(crate) struct Chain {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// Those of the node that was connected last.
    last_edges: Range<u32>,
    moves: IndexSet<Move, FxBuildHasher>,
    move_bytes: f64,
    counters: usize,
    /// The nodes that plays start in, with the counters' values and weights out of `total`.
    starts: Vec<(usize, Counts, UBig)>,
    total: UBig,
}

impl Chain {
    /// The weights of the starts will be out of `total`.
    pub fn new(counters: usize, total: UBig) -> Self {
        let (nodes, edges, moves, starts) = Default::default();
        Self { nodes, edges, last_edges: 0..0, moves, move_bytes: 0.0, counters, starts, total }
    }

    pub fn add_node(&mut self, status: Status, segment: u8) {
        self.nodes.push(Node { status, segment, edges: 0..0 });
    }

    pub fn add_start(&mut self, node: usize, counts: Counts, weight: UBig) {
        self.starts.push((node, counts, weight));
    }

    /// Gives an unexplored node its edges.
    pub fn connect(&mut self, node: usize, edges: impl IntoIterator<Item = (usize, Move)>) {
        let first = self.edges.len() as u32;
        // Neighbouring nodes mostly have the same moves in the same order, which saves hashing them.
        let mut guesses = self.last_edges.clone();
        for (to, with) in edges {
            let guess = guesses.next().map(|edge| self.edges[edge as usize].with as usize);
            let with = match guess.filter(|&guess| self.moves[guess] == with) {
                Some(guess) => guess,
                None => self.number_move(with),
            };
            self.edges.push(Edge { to: to as u32, with: with as u32 });
        }
        self.last_edges = first..self.edges.len() as u32;
        self.nodes[node].status = Status::Playing;
        self.nodes[node].edges = self.last_edges.clone();
    }

    fn number_move(&mut self, with: Move) -> usize {
        let (number, is_new) = self.moves.insert_full(with);
        if is_new {
            self.move_bytes += 3.0 * bytes(1.0, words(&self.moves[number].total));
        }
        number
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn status(&self, node: usize) -> Status {
        self.nodes[node].status
    }

    /// Whether some of the plays in a node that goes on follow none of its edges.
    pub fn leaks(&self, node: usize) -> bool {
        let followed: UBig = self.edges(node).iter().map(|edge| self.weight(edge)).sum();
        self.status(node) != Status::Lost && followed < *self.total_at(node)
    }

    pub fn segments(&self) -> u8 {
        self.nodes.iter().map(|node| node.segment + 1).max().unwrap_or(1)
    }

    fn nodes_of_segment(&self, segment: u8) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&node| self.nodes[node].segment == segment)
    }

    /// About how many times as many edges the chain would have if each pass were one segment.
    pub fn saving_by_segments(&self) -> f64 {
        let (mut whole, mut in_segments) = (1.0, 0.0);
        for segment in 0..self.segments() {
            let edges = self
                .nodes_of_segment(segment)
                .map(|node| self.edges(node).len())
                .filter(|&it| it > 0);
            let (count, sum) = edges.fold((0, 0), |(count, sum), edges| (count + 1, sum + edges));
            let mean = sum.max(1) as f64 / f64::from(count.max(1));
            (whole, in_segments) = (whole * mean, in_segments + mean);
        }
        (whole / in_segments).max(1.0)
    }

    pub fn bytes(&self) -> f64 {
        self.nodes.len() as f64 * cost::NODE_BYTES
            + self.edges.len() as f64 * cost::EDGE_BYTES
            + self.move_bytes
    }

    #[inline]
    fn edges(&self, node: usize) -> &[Edge] {
        let Range { start, end } = self.nodes[node].edges;
        &self.edges[start as usize..end as usize]
    }

    #[inline]
    fn weight(&self, edge: &Edge) -> &UBig {
        &self.moves[edge.with as usize].weight
    }

    #[inline]
    fn added(&self, edge: &Edge) -> &Counts {
        &self.moves[edge.with as usize].added
    }

    /// What the weights of a node's edges are out of.
    fn total_at(&self, node: usize) -> &UBig {
        static ONE: UBig = UBig::ONE;
        self.edges(node).first().map_or(&ONE, |edge| &self.moves[edge.with as usize].total)
    }

    /// Adds the rounded chances of the moves that `chances` lacks.
    fn round_moves(&self, chances: &mut Vec<Fixed>) {
        let new = &self.moves[chances.len()..];
        chances.extend(new.iter().map(|with| fixed::chance(&with.weight, &with.total)));
    }

    /// The counter that is spread most widely and still densely, if any is dense.
    fn dense_counter(&self) -> Option<usize> {
        const MOST_GAPS: u64 = 8;
        let spread = |mut values: Vec<i64>| {
            values.sort_unstable();
            values.dedup();
            let range =
                values.first().zip(values.last()).map_or(0, |(low, high)| low.abs_diff(*high));
            (range <= MOST_GAPS * values.len() as u64).then_some(range)
        };
        let ranges = (0..self.counters).filter_map(|counter| {
            spread(self.starts.iter().map(|(_, counts, _)| counts[counter]).collect())?;
            Some((spread(self.moves.iter().map(|with| with.added[counter]).collect())?, counter))
        });
        ranges.max().map(|(_, counter)| counter)
    }
}
