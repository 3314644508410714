//! Values in floating point, each with a bound on its error.

use super::cycle::{Cycle, OUT, TRAP};
use super::ending::LazyArrivals;
use super::evaluate::Elimination;
use super::order::{Order, Part};
use super::{Failure, Graph, LARGEST_VALUE, Mover, Spread};
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;

/// Options whose errors overlap are tied, if they are within this share of the value or of 1.
const TIE: f64 = 1e-12;
/// In a cycle, an option that is further than this from the best cannot be it.
const NEAR: f64 = 1e-9;

#[derive(Clone, Copy, Default)]
pub(crate) struct Worth {
    pub value: f64,
    pub error: f64,
}

impl Worth {
    /// The game cannot be made to end.
    const TRAP: Self = Self { value: f64::NEG_INFINITY, error: 0.0 };

    pub fn is_trap(self) -> bool {
        self.value == f64::NEG_INFINITY
    }

    /// What it is worth to get here with this gain.
    #[inline]
    pub fn after(self, gain: i64) -> Self {
        if gain == 0 {
            return self;
        }
        let (gain, value) = (gain as f64, gain as f64 + self.value);
        Self { value, error: self.error + f64::EPSILON * (gain.abs() + value.abs()) }
    }
}

#[derive(Default)]
pub(crate) struct Solution {
    pub worths: Vec<Worth>,
    /// For each node of a player, the number of the best of its edges.
    pub picks: Vec<u32>,
}

impl Solution {
    /// Gives each node this worth. The caller then sets those of the nodes that are nobody's.
    pub fn reset(&mut self, graph: &Graph, worth: Worth) {
        self.worths.clear();
        self.worths.resize(graph.nodes.len(), worth);
        self.picks.resize(graph.nodes.len(), 0);
    }

    pub fn solve(
        &mut self,
        graph: &Graph,
        spreads: &[Spread],
        order: &Order,
        meter: &Meter<'_>,
    ) -> Result<(), Failure> {
        meter.spend(graph.targets.len() as f64 * cost::SWEPT_MOVE)?;
        let mut places = Vec::new();
        for part in order.parts() {
            match part {
                Part::Singles(nodes) => {
                    nodes.iter().for_each(|&node| self.solve_single(graph, spreads, node))
                }
                Part::Cycle(members) => {
                    places.resize(graph.nodes.len(), 0);
                    let solved = self.solve_cycle(graph, spreads, members, &mut places, meter);
                    solved.map_err(|failure| failure.among(members))?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn solve_single(&mut self, graph: &Graph, spreads: &[Spread], node: u32) {
        let (at, worths) = (node as usize, &self.worths);
        let options = graph.edges(node).map(|(to, gain)| worths[to as usize].after(gain));
        (self.picks[at], self.worths[at]) = match graph.nodes[at].mover {
            Mover::Nobody => return,
            Mover::Chance => (0, average(options, &spreads[graph.nodes[at].label as usize])),
            Mover::First => best(options, 1.0),
            Mover::Second => best(options, -1.0),
        };
    }

    fn solve_cycle(
        &mut self,
        graph: &Graph,
        spreads: &[Spread],
        members: &[u32],
        places: &mut [u32],
        meter: &Meter<'_>,
    ) -> Result<(), Failure> {
        let value = |node: u32| Some(self.worths[node as usize].value).filter(|it| it.is_finite());
        let mut cycle = Cycle::new(graph, spreads, members, places, value);
        meter.spend(4.0 * cycle.moves.len() as f64 * cost::CYCLE_MOVE)?;
        let arrivals = LazyArrivals::new();
        cycle.solve(&arrivals, meter)?;
        for (place, &node) in members.iter().enumerate() {
            let worth = Worth { value: cycle.values[place], error: 0.0 };
            let is_trap = cycle.movers[place] == Mover::Nobody;
            self.worths[node as usize] = if is_trap { Worth::TRAP } else { worth };
            self.picks[node as usize] = cycle.picked_edge(place);
        }

        self.make_errors_the_gains(graph, spreads, members, &mut cycle);
        let picks = cycle.picks.clone();
        match cycle.improve(&arrivals, meter) {
            // Tied options that can go round for ever are taken to be exactly tied.
            Err(Failure::Unbounded(_)) => {
                cycle.picks = picks;
                cycle.evaluate(&mut Elimination::new(&cycle), meter)?;
                cycle.places().for_each(|place| cycle.values[place] = cycle.expected(place));
            }
            result => result?,
        }
        for (&node, error) in members.iter().zip(cycle.values) {
            self.worths[node as usize].error = error;
        }
        Ok(())
    }

    /// A value is wrong by at most the sum of the misfits on the way from its place, and the error
    /// where that way leaves the cycle. So the errors are the values of a game in which these are the
    /// gains, and both players make them large with any option that might be the best.
    fn make_errors_the_gains(
        &self,
        graph: &Graph,
        spreads: &[Spread],
        members: &[u32],
        cycle: &mut Cycle<f64>,
    ) {
        let outer_error = |(to, _): (u32, i64)| self.worths[to as usize].error;
        let edges = members.iter().flat_map(|&node| graph.edges(node));
        let doubt = 2.0 * edges.map(outer_error).fold(0.0, f64::max);
        for (place, &node) in members.iter().enumerate() {
            let (mover, value) = (cycle.movers[place], cycle.values[place]);
            let made = cycle.made_at(place);
            let size: f64 =
                made.iter().map(|it| it.chance * (it.gain.abs() + cycle.worth(it).abs())).sum();
            let mut misfit = (cycle.expected(place) - value).abs() + rounding(made.len(), size);
            if mover == Mover::Chance {
                misfit +=
                    spreads[graph.nodes[node as usize].label as usize].missing * LARGEST_VALUE;
            }
            let sign = if mover == Mover::Second { -1.0 } else { 1.0 };
            let first = cycle.moves_at(place).start;
            for (number, edge) in graph.edges(node).enumerate() {
                let index = first + number;
                let lead = sign * (cycle.worth(&cycle.moves[index]) - value);
                let with = &mut cycle.moves[index];
                with.gain = misfit + if with.to == OUT { outer_error(edge) } else { 0.0 };
                if mover.is_player() {
                    with.gain += lead.max(0.0);
                    let is_far = -lead > NEAR * value.abs().max(1.0) + doubt;
                    if is_far && index != cycle.picks[place] as usize {
                        with.to = TRAP;
                    }
                }
            }
            if mover.is_player() {
                cycle.movers[place] = Mover::First;
            }
        }
        cycle.values.fill(0.0);
    }
}

impl Failure {
    /// Turns a place in a cycle into its node.
    pub(super) fn among(self, members: &[u32]) -> Self {
        match self {
            Self::Unbounded(place) => Self::Unbounded(members[place as usize]),
            fault => fault,
        }
    }
}

/// The most that rounding does to a sum of so many products, whose sizes add up to `size`.
#[inline]
fn rounding(terms: usize, size: f64) -> f64 {
    (terms + 3) as f64 * f64::EPSILON / 2.0 * size
}

#[inline]
fn average(outcomes: impl Iterator<Item = Worth>, spread: &Spread) -> Worth {
    let (mut value, mut error, mut size) = (0.0, spread.missing * LARGEST_VALUE, 0.0);
    for (edge, outcome) in outcomes.enumerate() {
        let chance = spread.chances[edge];
        value += chance * outcome.value;
        error += chance * outcome.error;
        size += chance * outcome.value.abs();
    }
    if value == f64::NEG_INFINITY {
        return Worth::TRAP;
    }
    Worth { value, error: error + rounding(spread.chances.len(), size) }
}

/// The first option that is tied with the best, for a player who wants `sign` times the value large.
#[inline]
fn best(options: impl Iterator<Item = Worth> + Clone, sign: f64) -> (u32, Worth) {
    // The true value is between the best of the lower bounds and the best of the upper ones.
    let [mut top, mut low, mut high] = [f64::NEG_INFINITY; 3];
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    for Worth { value, error } in options.clone() {
        top = larger(sign * value, top);
        (low, high) = (larger(sign * value - error, low), larger(sign * value + error, high));
    }
    if top.is_infinite() {
        return (options.clone().position(Worth::is_trap).unwrap_or(0) as u32, Worth::TRAP);
    }
    let least = top - TIE * top.abs().max(1.0);
    let is_tied = |it: Worth| sign * it.value >= least && sign * it.value + it.error >= low;
    let error = larger(top - low, high - top) + f64::EPSILON * top.abs();
    (options.clone().position(is_tied).unwrap_or(0) as u32, Worth { value: sign * top, error })
}
