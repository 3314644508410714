//! Best play on a graph whose nodes are rolls, or choices of one of two players.
//!
//! Edges have gains. The first player makes their expected sum large, by a strategy that is certain
//! to end whatever the second does, and the second makes it small.
//!
//! Nodes are solved in their `order`, last first: by `floats`, with a bound on the error, and then
//! perhaps as `fractions`. For a `cycle`, `ending` finds where play can be made to end, and `improve`
//! changes the strategies for as long as `evaluate` shows a gain. A graph that is solved many times
//! becomes a `sweep`.

mod cycle;
mod ending;
mod evaluate;
mod floats;
mod fractions;
mod improve;
mod number;
mod order;
mod sweep;
mod visits;

use std::ops::Range;

use dashu_int::UBig;

pub(crate) use floats::{Solution, Worth};
pub(crate) use order::Order;
pub(crate) use sweep::Sweep;

use crate::base::fault::Fault;
use crate::base::fraction::Fraction;

/// No sum of gains is larger, since it would overflow.
pub(crate) const LARGEST_VALUE: f64 = u64::MAX as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mover {
    /// The node has no edges, and the caller gives its worth.
    Nobody,
    Chance,
    First,
    Second,
}

impl Mover {
    pub fn is_player(self) -> bool {
        matches!(self, Self::First | Self::Second)
    }
}

#[derive(Clone)]
pub(crate) struct Node {
    pub mover: Mover,
    /// For chance, the place of its [`Spread`]. For a player, it is the caller's to use.
    pub label: u32,
    pub edges: Range<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    /// For each edge, where it leads and what it gains.
    pub targets: Vec<u32>,
    pub gains: Vec<i64>,
}

/// The chances of the edges of a roll.
pub(crate) struct Spread {
    chances: Vec<f64>,
    weights: Vec<UBig>,
    total: UBig,
    /// The chance that is in no edge.
    missing: f64,
}

pub(crate) enum Failure {
    /// The first player can gain without bound by going round through this node.
    Unbounded(u32),
    Fault(Fault),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Spread {
    pub fn new(weights: Vec<UBig>, total: UBig) -> Self {
        let chance = |weight: UBig| match weight.is_zero() {
            true => 0.0,
            false => Fraction::new(weight, total.clone()).to_f64().max(f64::MIN_POSITIVE),
        };
        let missing = chance(&total - weights.iter().sum::<UBig>());
        Self { chances: weights.iter().cloned().map(chance).collect(), weights, total, missing }
    }

    pub fn is_whole(&self) -> bool {
        self.missing == 0.0
    }
}

impl Graph {
    /// Where each edge of a node leads, and what it gains.
    #[inline]
    pub fn edges(&self, node: u32) -> impl ExactSizeIterator<Item = (u32, i64)> + Clone {
        let Range { start, end } = self.nodes[node as usize].edges;
        let range = start as usize..end as usize;
        let (targets, gains) = (&self.targets[range.clone()], &self.gains[range]);
        (0..targets.len()).map(move |edge| (targets[edge], gains[edge]))
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.targets.clear();
        self.gains.clear();
    }
}
