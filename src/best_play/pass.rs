//! One pass of a game's main loop, from its top to the tops that it can lead to.
//!
//! The opening of a pass uses no variable from outside the loop, so one graph of it serves all passes.
//! In Yahtzee that is the three throws, and the rest is the choice of a box.

use super::blame::Scene;
use super::code::{Gates, START};
use super::machine::Machine;
use super::positions::Positions;
use super::whole::{Part, ROOT};
use crate::base::cost;
use crate::base::fault::Result;
use crate::markov::decide::{Order, Solution, Worth};

/// A game with more positions than this in a pass is not solved pass by pass.
const MOST_POSITIONS: u32 = 1 << 18;

/// The key of a position at the top of the loop.
pub(super) type Top = Box<[i64]>;

impl Part {
    pub(super) fn new(machine: &Machine<'_, '_>) -> Self {
        Self { positions: Positions::new(machine.steps.code), solution: Solution::default() }
    }

    /// All that follows a position, as far as the gate. `None` if that is too much.
    pub(super) fn up_to(
        gate: u32,
        site: u32,
        key: &[i64],
        machine: &mut Machine<'_, '_>,
    ) -> Result<Option<Self>> {
        let mut part = Self::new(machine);
        machine.gate = Some(gate);
        machine.load(&machine.steps.code.sites[site as usize].key, key);
        part.positions.node(site, machine);
        Ok(part.positions.explore(machine, MOST_POSITIONS)?.then_some(part))
    }

    pub(super) fn tops(&self, gates: Gates) -> impl Iterator<Item = &[i64]> + Clone {
        self.positions.at(gates.top).map(|node| self.positions.key(node))
    }

    /// `worths` are those of the nodes at the gate.
    pub(super) fn solve(
        &mut self,
        gate: u32,
        worths: impl Iterator<Item = Worth>,
        order: &Order,
        machine: &Machine<'_, '_>,
    ) -> Result<()> {
        let (graph, steps) = (&self.positions.graph, &machine.steps);
        self.solution.reset(graph, Worth::default());
        for (node, worth) in self.positions.at(gate).zip(worths) {
            self.solution.worths[node as usize] = worth;
        }
        let scene = Scene { code: steps.code, pools: steps.pools, positions: &self.positions };
        let solved = self.solution.solve(graph, &steps.memory.spreads, order, steps.meter);
        solved.map_err(|failure| scene.failure(failure))
    }
}

pub(super) struct Opening {
    pub gates: Gates,
    part: Part,
    order: Order,
}

impl Opening {
    pub fn new(gates: Gates, machine: &mut Machine<'_, '_>) -> Result<Option<Self>> {
        let zeros = vec![0; machine.steps.code.sites[gates.top as usize].key.len()];
        let part = Part::up_to(gates.middle, gates.top, &zeros, machine)?;
        Ok(part.map(|part| Self { gates, order: Order::of(&part.positions.graph), part }))
    }

    /// The part of the game before the first top.
    pub fn start(&self, machine: &mut Machine<'_, '_>) -> Result<Option<Part>> {
        Part::up_to(self.gates.top, START, &[], machine)
    }

    /// Makes `rest` what follows the opening, in the pass from this top. Returns false if that is too much.
    pub fn explore_rest(
        &self,
        top: &[i64],
        rest: &mut Part,
        machine: &mut Machine<'_, '_>,
    ) -> Result<bool> {
        let (Gates { top: top_site, middle }, sites) = (self.gates, &machine.steps.code.sites);
        rest.positions.clear();
        for node in self.part.positions.at(middle) {
            machine.load(&sites[middle as usize].key, self.part.positions.key(node));
            machine.load(&sites[top_site as usize].key, top);
            rest.positions.node(middle, machine);
        }
        machine.gate = Some(top_site);
        rest.positions.explore(machine, MOST_POSITIONS)
    }

    /// The worth of a top, given those of the tops that its `rest` leads to.
    pub fn solve(
        &mut self,
        rest: &mut Part,
        tops: &[Worth],
        machine: &Machine<'_, '_>,
    ) -> Result<Worth> {
        rest.solve(
            self.gates.top,
            tops.iter().copied(),
            &Order::of(&rest.positions.graph),
            machine,
        )?;
        let middles = rest.positions.at(self.gates.middle);
        let worths = middles.map(|node| rest.solution.worths[node as usize]);
        self.part.solve(self.gates.middle, worths, &self.order, machine)?;
        Ok(self.part.solution.worths[ROOT as usize])
    }

    pub fn moves_with(&self, rest: &Part) -> usize {
        self.part.positions.graph.targets.len() + rest.positions.graph.targets.len()
    }

    /// What a pass is charged. It is the same on any thread, whatever that has to work out anew.
    pub fn work_with(&self, rest: &Part) -> f64 {
        self.moves_with(rest) as f64 * cost::SWEPT_MOVE
            + rest.positions.graph.targets.len() as f64 * 2.0 * cost::MOVE
    }
}
