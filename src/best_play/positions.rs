//! The positions that a game can reach, as a graph. Each is a roll or a choice, with its variables.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::code::{Address, Choosing, Code, Op, Options, Register, Site};
use super::columns::no_option;
use super::key_table::KeyTable;
use super::machine::{Halt, Machine};
use super::site_table::SiteTable;
use super::steps::CERTAIN;
use crate::base::cost;
use crate::base::fault::Result;
use crate::lang::no_such_player;
use crate::markov::decide::{Graph, Mover, Node};

/// The node at which every game ends.
pub(super) const END: u32 = 0;

pub(super) type Key = SmallVec<[i64; 8]>;

pub(super) struct Positions {
    pub graph: Graph,
    /// For each site, the node of each key.
    tables: Vec<SiteTable>,
    /// For each node, its site and its row there.
    origins: Vec<(u32, u32)>,
    /// The legal options of a player's node are the list with its label.
    lists: IndexSet<Arc<[i64]>, FxBuildHasher>,
    /// The nodes before this have their edges, unless they are at the checkpoint.
    pub explored: u32,
    /// The nodes that are this far from the start end there.
    layer_end: u32,
    pub depth: u32,
    /// Values that cannot be told apart are merged. That shrinks a large game, and blurs its rows.
    pub merges_values: bool,
    bytes: f64,
}

impl Positions {
    pub fn new(code: &Code) -> Self {
        let is_changing = |register: &Register| {
            code.program
                .variables
                .get(*register as usize)
                .is_some_and(|it| it.is_mutable && !it.is_pool)
        };
        // The variable that is declared last is mostly that of the innermost loop.
        let table = |Site { key, .. }: &Site| {
            let restless = key.iter().rposition(is_changing).unwrap_or(key.len());
            SiteTable::new(KeyTable::with_restless(key.len(), restless))
        };
        let tables = code.sites.iter().map(table).collect();
        let (graph, origins, lists, explored, layer_end, depth, merges_values, bytes) =
            Default::default();
        let mut positions = Self {
            graph,
            tables,
            origins,
            lists,
            explored,
            layer_end,
            depth,
            merges_values,
            bytes,
        };
        positions.clear();
        positions
    }

    pub fn clear(&mut self) {
        self.graph.clear();
        self.tables.iter_mut().for_each(SiteTable::clear);
        self.lists.clear();
        self.graph.nodes.push(Node { mover: Mover::Nobody, label: 0, edges: 0..0 });
        self.origins.clear();
        self.origins.push((u32::MAX, 0));
        (self.explored, self.layer_end, self.depth, self.bytes) = (1, 1, 0, 0.0);
    }

    pub fn len(&self) -> u32 {
        self.origins.len() as u32
    }

    pub fn bytes(&self) -> f64 {
        self.bytes + self.graph.targets.len() as f64 * cost::MOVE_BYTES
    }

    pub fn site(&self, node: u32) -> u32 {
        self.origins[node as usize].0
    }

    pub fn key(&self, node: u32) -> &[i64] {
        let (site, row) = self.origins[node as usize];
        self.tables[site as usize].keys.key(row)
    }

    pub fn find(&self, site: u32, key: &[i64]) -> Option<u32> {
        self.tables[site as usize].find(|place| key[place])
    }

    /// The nodes of a site, in the order in which they were found.
    pub fn at(&self, site: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        let table = &self.tables[site as usize].keys;
        (0..table.len()).map(|row| table.value(row) as u32)
    }

    /// The legal options at a node of a choice, one for each edge. Without any, it has one edge.
    pub fn options(&self, node: u32) -> &[i64] {
        match self.graph.nodes[node as usize] {
            Node { mover: Mover::First | Mover::Second, label, .. } => &self.lists[label as usize],
            _ => &[],
        }
    }

    /// The node of the position that the machine's registers hold at a site.
    #[inline]
    pub fn node(&mut self, site: u32, machine: &mut Machine<'_, '_>) -> u32 {
        let Site { key: registers, classes, .. } = &machine.steps.code.sites[site as usize];
        if self.merges_values {
            for (place, classes) in classes {
                let value = &mut machine.registers[registers[*place] as usize];
                *value = classes.merged(*value);
            }
        }
        let key = |place: usize| machine.registers[registers[place] as usize];
        let (node, table) = (self.len(), &mut self.tables[site as usize]);
        if let Some(known) = table.find(key) {
            return known;
        }
        self.origins.push((site, table.insert(key, node)));
        self.graph.nodes.push(Node { mover: Mover::Nobody, label: 0, edges: 0..0 });
        self.bytes += cost::POSITION_BYTES + (size_of::<i64>() * registers.len()) as f64;
        node
    }

    /// Gives the nodes their edges, nearest first. Returns false if there are more than `most`.
    pub fn explore(&mut self, machine: &mut Machine<'_, '_>, most: u32) -> Result<bool> {
        while self.explored < self.len().min(most) {
            if self.explored == self.layer_end {
                (self.layer_end, self.depth) = (self.len(), self.depth + 1);
            }
            let site = self.site(self.explored);
            if Some(site) != machine.checkpoint && site < machine.steps.code.exits.first_site {
                self.connect(self.explored, machine)?;
            }
            self.explored += 1;
        }
        Ok(self.explored == self.len())
    }

    /// Explores all the rest, deepest first. The nodes of a cycle then lie together, which makes
    /// solving it much faster.
    pub fn explore_all(&mut self, machine: &mut Machine<'_, '_>) -> Result<()> {
        let mut waiting: Vec<u32> = (self.explored..self.len()).collect();
        while let Some(node) = waiting.pop() {
            let known = self.len();
            self.connect(node, machine)?;
            waiting.extend(known..self.len());
        }
        self.explored = self.len();
        Ok(())
    }

    /// Explores all that follows the position in the machine's registers, which may be at the checkpoint.
    pub fn explore_from(&mut self, site: u32, machine: &mut Machine<'_, '_>) -> Result<()> {
        let node = self.node(site, machine);
        self.connect(node, machine)?;
        self.explored += 1;
        self.explore(machine, u32::MAX).map(drop)
    }

    fn connect(&mut self, node: u32, machine: &mut Machine<'_, '_>) -> Result<()> {
        let (code, first) = (machine.steps.code, self.graph.targets.len() as u32);
        let site = &code.sites[self.site(node) as usize];
        let key = Key::from_slice(self.key(node));
        let from = (&site.key[..], &key[..]);
        machine.load(from.0, from.1);
        let (mover, label) = match machine.run(site.start)? {
            Halt::Branching(at) => self.branch(at, from, machine)?,
            halt => {
                self.add_edge(halt, machine);
                (Mover::Chance, CERTAIN)
            }
        };
        let edges = first..self.graph.targets.len() as u32;
        machine.spend((edges.len() + 1) as f64 * cost::MOVE)?;
        self.graph.nodes[node as usize] = Node { mover, label, edges };
        machine.steps.meter.fit(self.bytes() + machine.steps.memory.bytes)
    }

    fn branch(
        &mut self,
        at: Address,
        from: (&[Register], &[i64]),
        machine: &mut Machine<'_, '_>,
    ) -> Result<(Mover, u32)> {
        let code = machine.steps.code;
        match code.ops[at as usize] {
            Op::Roll { to, question } => {
                let (outcomes, label) = machine.steps.roll(question, &machine.registers)?;
                for &outcome in &*outcomes {
                    machine.load(from.0, from.1);
                    machine.registers[to as usize] = outcome;
                    self.follow(at + 1, machine)?;
                }
                Ok((Mover::Chance, label))
            }
            Op::Choose(choice) => {
                let choice = &code.choices[choice as usize];
                self.choose(choice, at, from, machine).map_err(|it| it.at(code.spans[at as usize]))
            }
            _ => unreachable!("only rolls and choices branch"),
        }
    }

    fn choose(
        &mut self,
        choice: &Choosing,
        at: Address,
        from: (&[Register], &[i64]),
        machine: &mut Machine<'_, '_>,
    ) -> Result<(Mover, u32)> {
        let held = |register: &Register| machine.registers[*register as usize];
        let mover = match held(&choice.player) {
            1 => Mover::First,
            2 => Mover::Second,
            other => return Err(no_such_player(other)),
        };
        let is_ruled = mover == Mover::First && machine.steps.code.obeys_rules;
        let ruled = choice.rule.as_ref().filter(|_| is_ruled).map(held);
        let (mut listed, of_pool) = (Key::new(), &mut None);
        let options = match &choice.options {
            Options::List(items) => {
                for item in items.iter().map(held) {
                    if !listed.contains(&item) {
                        listed.push(item);
                    }
                }
                &listed[..]
            }
            Options::Dice(pool) => of_pool.insert(machine.steps.options(held(pool), false)?),
            Options::Subsets(pool) => of_pool.insert(machine.steps.options(held(pool), true)?),
        };
        let mut legal = SmallVec::<[i64; 32]>::new();
        for option in
            ruled.filter(|it| options.contains(it)).into_iter().chain(options.iter().copied())
        {
            machine.load(from.0, from.1);
            machine.registers[choice.slot] = option;
            if self.follow(at + 1, machine)? {
                legal.push(option);
                if ruled.is_some() {
                    break;
                }
            }
        }
        if !legal.is_empty() {
            return Ok((mover, self.label(&legal)));
        }
        let Some(otherwise) = choice.otherwise else {
            return Err(no_option(machine.steps.code, machine.steps.pools, choice, from.1));
        };
        machine.load(from.0, from.1);
        self.follow(otherwise, machine).map(|_| (Mover::Chance, CERTAIN))
    }

    /// Most games have just a list or two, which are found without a hash.
    fn label(&mut self, options: &[i64]) -> u32 {
        let is_same = |list: &Arc<[i64]>| list.iter().eq(options);
        if let Some(early) = self.lists.iter().take(2).position(is_same) {
            return early as u32;
        }
        let label = self.lists.get_index_of(options).unwrap_or_else(|| {
            self.bytes += cost::POSITION_BYTES + size_of_val(options) as f64;
            self.lists.insert_full(options.into()).0
        });
        label as u32
    }

    /// Adds the edge that starts at this address, unless it is an option that is not legal.
    #[inline]
    fn follow(&mut self, start: Address, machine: &mut Machine<'_, '_>) -> Result<bool> {
        machine.run(start).map(|halt| self.add_edge(halt, machine))
    }

    #[inline]
    fn add_edge(&mut self, halt: Halt, machine: &mut Machine<'_, '_>) -> bool {
        let target = match halt {
            Halt::At(site) => self.node(site, machine),
            Halt::End => END,
            Halt::Rejected => return false,
            Halt::Branching(_) => unreachable!("a site comes before every roll and choice"),
        };
        self.graph.targets.push(target);
        self.graph.gains.push(machine.gain);
        true
    }
}
