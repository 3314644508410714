//! Says why a game has no best play, and where.

use rustc_hash::FxHashSet;

use super::code::Code;
use super::columns::with_variables;
use super::pools::Pools;
use super::positions::Positions;
use crate::base::fault::{Fault, overflow};
use crate::base::meter::Meter;
use crate::base::words::listed;
use crate::interpret::spread::{MANY_STATES, Spread, widest};
use crate::lang::form::Coding;
use crate::markov::decide::{Failure, Mover, Solution};

const MOST_VARIABLES: usize = 4;
const CAP: &str = "even bad options are followed, so cap what can grow, as in \
    `choose move in {\"hold\", \"roll\"} where move == \"hold\" or turn < 1000`";

/// The positions of a graph, and what is needed to show them.
pub(super) struct Scene<'a> {
    pub code: &'a Code,
    pub pools: &'a Pools,
    pub positions: &'a Positions,
}

impl Scene<'_> {
    fn fault_at(&self, node: u32, message: &str) -> Fault {
        let site = self.positions.site(node);
        let state = with_variables(self.code, self.pools, site, self.positions.key(node));
        Fault::invalid(self.code.sites[site as usize].span, format!("{message}{state}"))
    }

    pub fn failure(&self, failure: Failure) -> Fault {
        let node = match failure {
            Failure::Fault(fault) if fault.message() == overflow().message() => {
                let at = fault.span().unwrap_or(self.code.program.span);
                return Fault::new(fault.kind(), fault.message()).at(at).help(CAP);
            }
            Failure::Fault(fault) => return fault,
            Failure::Unbounded(node) => node,
        };
        self.fault_at(node, "the goal has no bound: player 1 gains by going round again and again")
            .help("limit the passes, or give each a cost or a risk")
    }

    pub fn waits_for_tail(&self) -> Fault {
        let message = "the goal seems to have no bound: it pays to wait for ever rarer rolls";
        let goal = self.code.program.goal.map_or(self.code.program.span, |goal| goal.span);
        Fault::invalid(goal, message).help("limit the passes, or give each a cost or a risk")
    }

    /// For a game that cannot be made to end from `start`.
    pub fn trap(&self, solution: &Solution, start: u32) -> Fault {
        let graph = &self.positions.graph;
        let is_trap = |node: &u32| solution.worths[*node as usize].is_trap();
        let (mut path, mut seen) = (Vec::new(), FxHashSet::default());
        let mut next = Some(start);
        while let Some(node) = next.filter(|&node| seen.insert(node)) {
            path.push(node);
            next = graph.edges(node).map(|(to, _)| to).find(is_trap);
        }
        let round = &path[path.iter().position(|&it| Some(it) == next).unwrap_or(path.len() - 1)..];
        let stalling = round.iter().find(|&&it| graph.nodes[it as usize].mover == Mover::Second);
        let (node, cause) = match stalling {
            Some(node) => (*node, "player 2 can go round for ever"),
            None => (round[0], "it can get stuck here"),
        };
        self.fault_at(node, &format!("the game cannot be made to end: {cause}"))
            .help("give it a way out, such as a limit on the turns")
    }

    /// If many positions broke the budget, names the variables that have the most values in them.
    pub fn too_large(&self, fault: Fault, meter: &Meter<'_>) -> Fault {
        if !fault.is_limit() || meter.refusals() == 0 {
            return fault;
        }
        let sites = 0..self.code.sites.len() as u32;
        let site = sites.max_by_key(|&site| self.positions.at(site).len()).unwrap_or_default();
        let nodes = self.positions.at(site);
        if nodes.len() < MANY_STATES {
            let at = fault.span().unwrap_or(self.code.program.span);
            return meter.with_larger_budget(
                Fault::limit("a step of this game has too many outcomes or options for the budget")
                    .at(at)
                    .help("use fewer dice, or keep just a count of them"),
            );
        }
        let (columns, nodes) = (self.code.columns(site), nodes.collect::<Vec<u32>>());
        let key = |place: usize| Some(self.positions.key(nodes[place]));
        let range = |Spread { column, values, low, high }: &Spread| match &columns[*column] {
            it if it.is_pool || it.coding != Coding::Number => {
                format!("`{}` in {values} ways", it.name)
            }
            it => format!("`{}` from {low} to {high}", it.name),
        };
        let spreads = widest(0..nodes.len(), key, columns.len(), |_, value| value);
        let ranges = listed(&spreads.iter().take(MOST_VARIABLES).map(range).collect::<Vec<_>>());
        let found = self.positions.len();
        let message = format!(
            "this game has too many positions for the budget: {found} so far, with {ranges}"
        );
        let fault = Fault::limit(message).at(self.code.sites[site as usize].span);
        meter.with_larger_budget(fault.help(CAP).help("or scale the game down"))
    }
}
