//! One pass of a game's main loop, from its start to the next starts that it can lead to.
//!
//! The opening of a pass uses no variable from outside the loop, so one graph of it serves all passes.
//! In Yahtzee that is the three throws, and the `rest` is the choice of a box.

use super::blame::Scene;
use super::code::{Checkpoints, START};
use super::machine::Machine;
use super::positions::Positions;
use super::whole::{Part, ROOT};
use crate::base::cost;
use crate::base::fault::Result;
use crate::markov::decide::{Order, Solution, Sweep, Worth};

/// A game with more positions than this in a pass is not solved pass by pass.
pub(super) const MOST_POSITIONS: u32 = 1 << 18;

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

    /// `ends` are the nodes that are not explored, each with its worth.
    pub(super) fn solve(
        &mut self,
        ends: Vec<(u32, Worth)>,
        order: &Order,
        machine: &Machine<'_, '_>,
    ) -> Result<()> {
        let (graph, steps) = (&self.positions.graph, &machine.steps);
        self.solution.reset(graph, Worth::default());
        for (node, worth) in ends {
            self.solution.worths[node as usize] = worth;
        }
        let scene = Scene { code: steps.code, pools: steps.pools, positions: &self.positions };
        let solved = self.solution.solve(graph, &steps.memory.spreads, order, steps.meter);
        solved.map_err(|failure| scene.failure(failure))
    }
}

pub(super) struct Opening {
    pub checkpoints: Checkpoints,
    pub part: Part,
    order: Order,
    sweep: Option<Sweep>,
}

impl Opening {
    pub fn new(checkpoints: Checkpoints, machine: &mut Machine<'_, '_>) -> Result<Option<Self>> {
        let zeros = vec![0; machine.steps.code.sites[checkpoints.pass_start as usize].key.len()];
        let part = Part::up_to(checkpoints.middle, checkpoints.pass_start, &zeros, machine)?;
        Ok(part.map(|part| {
            let (graph, middles) = (&part.positions.graph, part.positions.at(checkpoints.middle));
            let sweep =
                Sweep::new(graph, &machine.steps.memory.spreads, middles, [ROOT].into_iter());
            Self { checkpoints, order: Order::of(graph), sweep, part }
        }))
    }

    /// The part of the game before the first pass start.
    pub fn start(&self, machine: &mut Machine<'_, '_>) -> Result<Option<Part>> {
        Part::up_to(self.checkpoints.pass_start, START, &[], machine)
    }

    pub fn moves(&self) -> usize {
        self.part.positions.graph.targets.len()
    }

    /// The worth of a pass start, given those of its middles, and the work that it took.
    pub fn worth(
        &mut self,
        middles: &[Worth],
        machine: &mut Machine<'_, '_>,
    ) -> Result<(Worth, f64)> {
        if let Some(worths) =
            self.sweep.as_ref().and_then(|it| it.solve(middles, &mut machine.values))
        {
            return Ok((worths[0], self.moves() as f64 * cost::QUICK_MOVE));
        }
        self.solve(middles, machine)?;
        Ok((self.part.solution.worths[ROOT as usize], self.moves() as f64 * cost::SWEPT_MOVE))
    }

    /// Gives each of its positions a worth and a pick.
    pub fn solve(&mut self, middles: &[Worth], machine: &Machine<'_, '_>) -> Result<()> {
        let ends = self.part.positions.at(self.checkpoints.middle).zip(middles.iter().copied());
        self.part.solve(ends.collect(), &self.order, machine)
    }
}
