//! Solves parts of a game again, where only the values of its pass starts were kept.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::{Checkpoints, Code};
use super::key_table::KeyTable;
use super::machine::Machine;
use super::pass::{Opening, PassStart};
use super::passes::PassStarts;
use super::pools::Pools;
use super::positions::Key;
use super::steps::Memory;
use super::whole::Part;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::base::hint::Change;
use crate::base::meter::{BYTES, Meter};
use crate::markov::decide::{Mover, Spread};

/// How many passes are kept whole.
const RECENT_PASSES: usize = 16;
/// The share of the memory for picks. When that is full, they are all forgotten.
const SHARE_FOR_PICKS: f64 = 0.5;

/// The option that is taken, and by whom. `None` if none is legal.
pub(super) type Taken = Option<(i64, Mover)>;

/// All that stays of a game that was solved pass by pass.
#[derive(Clone, Copy)]
pub(super) struct Kept<'a> {
    pub code: &'a Code,
    pub pools: &'a Pools,
    pub pass_starts: &'a PassStarts,
    pub budget: f64,
}

pub(super) struct Again {
    memory: Memory,
    recent: VecDeque<Arc<Part>>,
    /// With the nodes of its choices, ascending.
    opening: Option<(Opening, Vec<u32>)>,
    /// For a pass start, the edge that is picked at each of those.
    opening_picks: FxHashMap<PassStart, Box<[u32]>>,
    /// For each other site, the place among `taken` for each key.
    other_picks: Vec<KeyTable>,
    taken: IndexSet<Taken, FxBuildHasher>,
    bytes: usize,
}

impl Part {
    /// What a player does at a node, by taking this edge.
    pub(super) fn taken(&self, node: u32, edge: u32) -> Taken {
        let option = self.positions.options(node).get(edge as usize)?;
        Some((*option, self.positions.graph.nodes[node as usize].mover))
    }
}

impl Kept<'_> {
    fn with_machine<T>(
        self,
        memory: &mut Memory,
        task: impl FnOnce(&mut Machine<'_, '_>) -> T,
    ) -> T {
        Machine::with(self.code, self.pools, memory, &Meter::new(self.budget, &|_| true), task)
    }

    /// What follows a position, up to the pass starts.
    fn solve_from(self, site: u32, key: &[i64], memory: &mut Memory) -> Result<Part> {
        let checkpoints = self.pass_starts.checkpoints;
        self.with_machine(memory, |machine| {
            let mut part = Part::new(machine);
            machine.checkpoint = Some(checkpoints.pass_start);
            machine.load(&self.code.sites[site as usize].key, key);
            part.positions.explore_from(site, machine)?;
            if part.pass_starts(checkpoints).any(|it| self.pass_starts.worth(it).is_none()) {
                return Err(not_solved());
            }
            self.pass_starts.solve(&mut part, machine).map(|()| part)
        })
    }
}

impl Again {
    pub fn new(code: &Code) -> Self {
        let other_picks = code.sites.iter().map(|site| KeyTable::new(site.key.len())).collect();
        let (recent, opening_picks, taken) = Default::default();
        Self {
            memory: Memory::new(code),
            recent,
            opening: None,
            opening_picks,
            other_picks,
            taken,
            bytes: 0,
        }
    }

    pub fn spreads(&self) -> &[Spread] {
        &self.memory.spreads
    }

    /// A part that has this position, and all that follows it up to the pass starts.
    pub fn part_from(&mut self, kept: Kept<'_>, site: u32, key: &[i64]) -> Result<Arc<Part>> {
        let is_start = site == kept.pass_starts.checkpoints.pass_start;
        if let Some(part) =
            self.recent.iter().find(|it| !is_start && it.positions.find(site, key).is_some())
        {
            return Ok(Arc::clone(part));
        }
        let part = Arc::new(kept.solve_from(site, key, &mut self.memory)?);
        self.recent.truncate(RECENT_PASSES);
        self.recent.push_front(Arc::clone(&part));
        Ok(part)
    }

    /// What best play does in a position. Each pass is solved only once, as far as the memory goes.
    pub fn best(&mut self, kept: Kept<'_>, site: u32, key: &[i64]) -> Result<Taken> {
        if self.bytes as f64 > SHARE_FOR_PICKS * BYTES * kept.budget {
            self.opening_picks.clear();
            self.other_picks.iter_mut().for_each(KeyTable::clear);
            self.bytes = 0;
        }
        let Checkpoints { pass_start, middle, .. } = kept.pass_starts.checkpoints;
        if (pass_start..middle).contains(&site) {
            return self.best_in_opening(kept, site, key);
        }
        if self.other_picks[site as usize].find(key.iter().copied()).is_none() {
            let part = kept.solve_from(site, key, &mut self.memory)?;
            self.remember(&part, kept.code);
        }
        let place = self.other_picks[site as usize].find(key.iter().copied());
        Ok(self.taken[place.ok_or_else(not_solved)? as usize])
    }

    fn remember(&mut self, part: &Part, code: &Code) {
        for choice in &code.choices {
            let picks = &mut self.other_picks[choice.site as usize];
            for node in part.positions.at(choice.site) {
                let key = part.positions.key(node);
                if picks.find(key.iter().copied()).is_none() {
                    let taken = part.taken(node, part.solution.picks[node as usize]);
                    picks.insert(key.iter().copied(), self.taken.insert_full(taken).0 as i64);
                    self.bytes += 2 * size_of_val(key) + 32;
                }
            }
        }
    }

    /// The opening changes no outer variable, so its positions hold their pass start.
    fn best_in_opening(&mut self, kept: Kept<'_>, site: u32, key: &[i64]) -> Result<Taken> {
        let Kept { code, pass_starts, .. } = kept;
        let outer = &code.sites[pass_starts.checkpoints.pass_start as usize].key;
        let (mut pass_start, mut own) = (Key::new(), Key::from_slice(key));
        for (register, value) in code.sites[site as usize].key.iter().zip(&mut own) {
            if outer.contains(register) {
                pass_start.push(std::mem::take(value));
            }
        }
        if self.opening.is_none() {
            let opening = kept
                .with_machine(&mut self.memory, |it| Opening::new(pass_starts.checkpoints, it))?;
            self.opening = opening.map(|opening| {
                let mut nodes = Vec::from_iter(
                    code.choices.iter().flat_map(|it| opening.part.positions.at(it.site)),
                );
                nodes.sort_unstable();
                (opening, nodes)
            });
        }
        let (opening, nodes) = self.opening.as_mut().ok_or_else(not_solved)?;
        if !self.opening_picks.contains_key(&pass_start[..]) {
            kept.with_machine(&mut self.memory, |machine| {
                let mut pass = pass_starts
                    .rests
                    .pass(opening, &pass_start, machine)?
                    .ok_or_else(not_solved)?;
                let nexts: Option<Vec<_>> = pass.nexts().map(|it| pass_starts.worth(it)).collect();
                let (middles, _) =
                    pass.middles(&nexts.ok_or_else(not_solved)?, (opening, &pass_start), machine)?;
                opening.solve(&middles, machine)
            })?;
            let picks = nodes.iter().map(|&node| opening.part.solution.picks[node as usize]);
            self.opening_picks.insert(pass_start[..].into(), picks.collect());
            self.bytes += size_of_val(&nodes[..]) + size_of_val(&pass_start[..]);
        }
        let node = opening.part.positions.find(site, &own).ok_or_else(not_solved)?;
        let edge = self.opening_picks[&pass_start[..]][nodes.partition_point(|&it| it < node)];
        Ok(opening.part.taken(node, edge))
    }
}

pub(super) fn not_solved() -> Fault {
    Fault::new(ErrorKind::Invalid, "best play is not known in a position as unlikely as this")
        .hint("to leave out such plays", Change::Tail(1e-12))
}
