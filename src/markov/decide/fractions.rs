//! Exact values, starting from the picks that floats have found.

use dashu_ratio::RBig;

use super::cycle::Cycle;
use super::ending::LazyArrivals;
use super::floats::Solution;
use super::number::Number;
use super::order::{Order, Part};
use super::{Failure, Graph, Mover, Spread};
use crate::base::cost::{bytes, gcd_work, words};
use crate::base::meter::{Meter, Pace};

/// The least that a move of a cycle takes.
const OPERATIONS_IN_CYCLE: f64 = 6.0;

impl Solution {
    /// The exact value of `start`, in a graph whose nodes without edges are worth 0. The floats and
    /// picks are then set to agree with it.
    pub fn make_exact(
        &mut self,
        graph: &Graph,
        spreads: &[Spread],
        order: &Order,
        start: u32,
        meter: &Meter<'_>,
    ) -> Result<RBig, Failure> {
        let in_cycles = order.nodes_in_cycles() as f64 / graph.nodes.len() as f64;
        let operations = graph.targets.len() as f64 * (1.0 + in_cycles * OPERATIONS_IN_CYCLE);
        meter.afford(operations * gcd_work(1.0, 1.0))?;
        let (mut values, mut picks) = (vec![RBig::ZERO; graph.nodes.len()], self.picks.clone());
        let (mut pace, mut held) = (Pace::new(meter, graph.targets.len() as f64), 0.0);
        let mut finish = |node: u32, value: &RBig| {
            held += bytes(2.0, words(value.denominator()));
            meter.fit(held).and_then(|()| pace.finish(graph.edges(node).len() as f64))
        };
        let (is_open, mut places) = (|node: u32| !self.worths[node as usize].is_trap(), Vec::new());
        for part in order.parts() {
            match part {
                Part::Singles(nodes) => {
                    for &node in nodes.iter().filter(|&&node| is_open(node)) {
                        let (pick, value) = single(graph, spreads, node, &values, is_open);
                        meter.spend(graph.edges(node).len() as f64 * value.work())?;
                        finish(node, &value)?;
                        (picks[node as usize], values[node as usize]) = (pick, value);
                    }
                }
                Part::Cycle(members) => {
                    places.resize(graph.nodes.len(), 0);
                    let value = |node: u32| is_open(node).then(|| values[node as usize].clone());
                    let mut cycle = Cycle::new(graph, spreads, members, &mut places, value);
                    for (pick, &node) in cycle.picks.iter_mut().zip(members) {
                        *pick += picks[node as usize];
                    }
                    let solved = cycle.solve(&LazyArrivals::new(), meter);
                    solved.map_err(|failure| failure.among(members))?;
                    for (place, &node) in members.iter().enumerate() {
                        finish(node, &cycle.values[place])?;
                        picks[node as usize] = cycle.picked_edge(place);
                        values[node as usize] = std::mem::take(&mut cycle.values[place]);
                    }
                }
            }
        }
        self.picks = picks;
        for (worth, value) in self.worths.iter_mut().zip(&values).filter(|it| !it.0.is_trap()) {
            (worth.value, worth.error) = (value.approximate(), 0.0);
        }
        Ok(values.swap_remove(start as usize))
    }
}

/// The pick and the value at a node whose edges all lead to solved ones.
fn single(
    graph: &Graph,
    spreads: &[Spread],
    node: u32,
    values: &[RBig],
    is_open: impl Fn(u32) -> bool,
) -> (u32, RBig) {
    let worth = |(to, gain): (u32, i64)| &values[to as usize] + RBig::from(gain);
    let mover = graph.nodes[node as usize].mover;
    if mover == Mover::Chance {
        let Spread { weights, total, .. } = &spreads[graph.nodes[node as usize].label as usize];
        let mut sum = RBig::ZERO;
        for (edge, weight) in graph.edges(node).zip(weights) {
            sum += worth(edge) * weight;
        }
        return (0, sum / total);
    }
    let mut best: Option<(u32, RBig)> = None;
    for (number, edge) in (0..).zip(graph.edges(node)).filter(|(_, edge)| is_open(edge.0)) {
        let value = worth(edge);
        let is_better = |(_, known): &(u32, RBig)| {
            if mover == Mover::First { value > *known } else { value < *known }
        };
        if best.as_ref().is_none_or(is_better) {
            best = Some((number, value));
        }
    }
    best.unwrap_or_default()
}
