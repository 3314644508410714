//! Solves a game as one graph.

use dashu_ratio::RBig;

use super::blame::Scene;
use super::code::START;
use super::machine::Machine;
use super::positions::{END, Positions};
use crate::budget::{Result, cost};
use crate::error::ErrorKind;
use crate::markov::decide::{Failure, LARGEST_VALUE, Order, Solution, Spread, Worth};

/// The first node that is found.
pub(super) const ROOT: u32 = 1;
/// A graph may have no last node. At this size, and at each multiple, its far end is tried as a horizon.
const FIRST_HORIZON: u32 = 1 << 16;
const NEXT_HORIZON: u32 = 8;
/// A play is likely enough to get to a horizon that is nearer than this.
const LEAST_DEPTH: u32 = 100;
/// The most that a horizon may add to the error, as a share of the value or of 1.
const HORIZON_ERROR: f64 = 1e-11;
const SHARE_FOR_FRACTIONS: f64 = 0.05;

/// Some positions of a game, with their values.
pub(super) struct Part {
    pub positions: Positions,
    pub solution: Solution,
}

impl Part {
    /// Whether the value of a node is sure, which it is not near a horizon.
    pub fn is_sure(&self, node: u32) -> bool {
        let Worth { value, error } = self.solution.worths[node as usize];
        self.positions.explored == self.positions.len()
            || error <= HORIZON_ERROR * value.abs().max(1.0)
    }
}

/// The game, and its exact value if that is affordable.
pub(super) fn solve(machine: &mut Machine<'_, '_>) -> Result<(Part, Option<RBig>)> {
    let mut part = Part::new(machine);
    machine.gate = None;
    part.positions.node(START, machine);
    let solved = explore_and_solve(&mut part, machine);
    let steps = &machine.steps;
    let scene = Scene { code: steps.code, pools: steps.pools, positions: &part.positions };
    let exact = solved.map_err(|failure| scene.too_large(scene.failure(failure), steps.meter))?;
    if part.solution.worths[ROOT as usize].is_trap() {
        return Err(scene.trap(&part.solution, ROOT));
    }
    Ok((part, exact))
}

fn explore_and_solve(
    part: &mut Part,
    machine: &mut Machine<'_, '_>,
) -> Result<Option<RBig>, Failure> {
    let mut horizon = FIRST_HORIZON;
    while !part.positions.explore(machine, horizon)? {
        if part.positions.depth >= LEAST_DEPTH {
            solve_floats(part, machine)?;
            if part.is_sure(ROOT) {
                return Ok(None);
            }
        }
        horizon = horizon.saturating_mul(NEXT_HORIZON);
    }
    let order = solve_floats(part, machine)?;
    let (meter, spreads) = (machine.steps.meter, &machine.steps.memory.spreads);
    if !spreads.iter().all(Spread::is_whole) {
        return Ok(None);
    }
    let exact = || part.solution.make_exact(&part.positions.graph, spreads, &order, ROOT, meter);
    match meter.within(meter.share(SHARE_FOR_FRACTIONS), exact) {
        Err(Failure::Fault(fault)) if fault.kind() == ErrorKind::Limit => Ok(None),
        exact => exact.map(Some),
    }
}

/// A node that is not explored may be worth anything.
fn solve_floats(part: &mut Part, machine: &Machine<'_, '_>) -> Result<Order, Failure> {
    let (graph, steps) = (&part.positions.graph, &machine.steps);
    steps.meter.spend(graph.targets.len() as f64 * cost::CYCLE_MOVE)?;
    let order = Order::of(graph);
    part.solution.reset(graph, Worth { value: 0.0, error: LARGEST_VALUE });
    part.solution.worths[END as usize] = Worth::default();
    part.solution.solve(graph, &steps.memory.spreads, &order, steps.meter)?;
    Ok(order)
}
