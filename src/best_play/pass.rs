//! One pass of a game's main loop, from its start to the next starts that it can lead to.
//!
//! The opening of a pass uses no variable from outside the loop, so one graph of it serves all passes.
//! In Yahtzee that is the three throws, and the rest is the choice of a box.

use super::blame::Scene;
use super::code::{Checkpoints, START};
use super::machine::Machine;
use super::positions::Positions;
use super::whole::{Part, ROOT};
use crate::base::cost;
use crate::base::fault::Result;
use crate::markov::decide::{Order, Solution, Worth};

/// A game with more positions than this in a pass is not solved pass by pass.
const MOST_POSITIONS: u32 = 1 << 18;

/// The key of a position where a pass of the loop starts.
pub(super) type PassStart = Box<[i64]>;

impl Part {
    pub(super) fn new(machine: &Machine<'_, '_>) -> Self {
        Self { positions: Positions::new(machine.steps.code), solution: Solution::default() }
    }

    /// All that follows a position, as far as the checkpoint. `None` if that is too much.
    pub(super) fn up_to(
        checkpoint: u32,
        site: u32,
        key: &[i64],
        machine: &mut Machine<'_, '_>,
    ) -> Result<Option<Self>> {
        let mut part = Self::new(machine);
        machine.checkpoint = Some(checkpoint);
        machine.load(&machine.steps.code.sites[site as usize].key, key);
        part.positions.node(site, machine);
        Ok(part.positions.explore(machine, MOST_POSITIONS)?.then_some(part))
    }

    pub(super) fn pass_starts(
        &self,
        checkpoints: Checkpoints,
    ) -> impl Iterator<Item = &[i64]> + Clone {
        self.positions.at(checkpoints.pass_start).map(|node| self.positions.key(node))
    }

    /// `worths` are those of the nodes at the checkpoint.
    pub(super) fn solve(
        &mut self,
        checkpoint: u32,
        worths: impl Iterator<Item = Worth>,
        order: &Order,
        machine: &Machine<'_, '_>,
    ) -> Result<()> {
        let (graph, steps) = (&self.positions.graph, &machine.steps);
        self.solution.reset(graph, Worth::default());
        for (node, worth) in self.positions.at(checkpoint).zip(worths) {
            self.solution.worths[node as usize] = worth;
        }
        let scene = Scene { code: steps.code, pools: steps.pools, positions: &self.positions };
        let solved = self.solution.solve(graph, &steps.memory.spreads, order, steps.meter);
        solved.map_err(|failure| scene.failure(failure))
    }
}

pub(super) struct Opening {
    pub checkpoints: Checkpoints,
    part: Part,
    order: Order,
}

impl Opening {
    pub fn new(checkpoints: Checkpoints, machine: &mut Machine<'_, '_>) -> Result<Option<Self>> {
        let zeros = vec![0; machine.steps.code.sites[checkpoints.pass_start as usize].key.len()];
        let part = Part::up_to(checkpoints.middle, checkpoints.pass_start, &zeros, machine)?;
        Ok(part.map(|part| Self { checkpoints, order: Order::of(&part.positions.graph), part }))
    }

    /// The part of the game before the first pass start.
    pub fn start(&self, machine: &mut Machine<'_, '_>) -> Result<Option<Part>> {
        Part::up_to(self.checkpoints.pass_start, START, &[], machine)
    }

    /// Makes `rest` what follows the opening, in the pass from this pass start. Returns false if that is too much.
    pub fn explore_rest(
        &self,
        pass_start: &[i64],
        rest: &mut Part,
        machine: &mut Machine<'_, '_>,
    ) -> Result<bool> {
        let (Checkpoints { pass_start: top_site, middle }, sites) =
            (self.checkpoints, &machine.steps.code.sites);
        rest.positions.clear();
        for node in self.part.positions.at(middle) {
            machine.load(&sites[middle as usize].key, self.part.positions.key(node));
            machine.load(&sites[top_site as usize].key, pass_start);
            rest.positions.node(middle, machine);
        }
        machine.checkpoint = Some(top_site);
        rest.positions.explore(machine, MOST_POSITIONS)
    }

    /// The worth of a pass start, given those of the pass starts that its `rest` leads to.
    pub fn solve(
        &mut self,
        rest: &mut Part,
        pass_starts: &[Worth],
        machine: &Machine<'_, '_>,
    ) -> Result<Worth> {
        rest.solve(
            self.checkpoints.pass_start,
            pass_starts.iter().copied(),
            &Order::of(&rest.positions.graph),
            machine,
        )?;
        let middles = rest.positions.at(self.checkpoints.middle);
        let worths = middles.map(|node| rest.solution.worths[node as usize]);
        self.part.solve(self.checkpoints.middle, worths, &self.order, machine)?;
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
