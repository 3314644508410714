//! Solves a game as one graph.

use dashu_ratio::RBig;

use super::blame::Scene;
use super::code::START;
use super::machine::Machine;
use super::positions::{END, Positions};
use crate::base::cost;
use crate::base::fault::Result;
use crate::markov::decide::{Failure, LARGEST_VALUE, Order, Solution, Worth};

/// The first node that is found.
pub(super) const ROOT: u32 = 1;
/// A graph with fewer nodes than this is small. A larger one may have no last node, so its far end is
/// tried as a horizon: at this size and, if the whole does not fit the budget, at the later ones.
const SMALL: u32 = 1 << 14;
const LATER_HORIZONS: [u32; 2] = [1 << 17, 1 << 20];
const SHARE_FOR_HORIZONS: f64 = 0.1;
/// A play is likely enough to get to a horizon that is nearer than this.
const LEAST_DEPTH: u32 = 100;
/// The most that a horizon may add to the error, as a share of the value or of 1.
const HORIZON_ERROR: f64 = 1e-11;
/// The most that the rolls which are not followed may add to it.
const TAIL_ERROR: f64 = 1e-9;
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
    machine.checkpoint = None;
    let solved = explore_and_solve(&mut part, machine);
    let steps = &machine.steps;
    let scene = Scene { code: steps.code, pools: steps.pools, positions: &part.positions };
    let exact = match solved.map_err(|failure| scene.failure(failure)) {
        Err(fault) if fault.is_limit() => {
            let fault = scene.too_large(fault, steps.meter);
            return up_to_later_horizon(&mut part, machine).map(|()| (part, None)).ok_or(fault);
        }
        exact => exact?,
    };
    if part.solution.worths[ROOT as usize].is_trap() {
        return Err(scene.trap(&part.solution, ROOT));
    }
    let Worth { value, error } = part.solution.worths[ROOT as usize];
    if steps.memory.has_cut_roll() && error > TAIL_ERROR * value.abs().max(1.0) {
        return Err(scene.waits_for_tail());
    }
    Ok((part, exact))
}

fn restart(positions: &mut Positions, merges_values: bool, machine: &mut Machine<'_, '_>) {
    positions.clear();
    positions.merges_values = merges_values;
    positions.node(START, machine);
}

fn explore_and_solve(
    part: &mut Part,
    machine: &mut Machine<'_, '_>,
) -> Result<Option<RBig>, Failure> {
    restart(&mut part.positions, false, machine);
    if !part.positions.explore(machine, SMALL)? {
        if is_solved_up_to_horizon(part, machine)? {
            return Ok(None);
        }
        restart(&mut part.positions, true, machine);
        part.positions.explore_all(machine)?;
    }
    let order = solve_floats(part, machine)?;
    let (meter, spreads) = (machine.steps.meter, &machine.steps.memory.spreads);
    if machine.steps.memory.has_cut_roll() {
        return Ok(None);
    }
    let exact = || part.solution.make_exact(&part.positions.graph, spreads, &order, ROOT, meter);
    match meter.within(meter.share(SHARE_FOR_FRACTIONS), exact) {
        Err(Failure::Fault(fault)) if fault.is_limit() => Ok(None),
        exact => exact.map(Some),
    }
}

fn is_solved_up_to_horizon(part: &mut Part, machine: &Machine<'_, '_>) -> Result<bool, Failure> {
    if part.positions.depth < LEAST_DEPTH {
        return Ok(false);
    }
    solve_floats(part, machine).map(|_| part.is_sure(ROOT))
}

fn up_to_later_horizon(part: &mut Part, machine: &mut Machine<'_, '_>) -> Option<()> {
    machine.steps.meter.grant(machine.steps.meter.share(SHARE_FOR_HORIZONS));
    *part = Part::new(machine);
    restart(&mut part.positions, true, machine);
    for horizon in LATER_HORIZONS {
        part.positions.explore(machine, horizon).ok()?;
        if is_solved_up_to_horizon(part, machine).ok()? {
            return (!part.solution.worths[ROOT as usize].is_trap()).then_some(());
        }
    }
    None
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
