//! What follows the opening of a pass. Its graph, as far as the `exits`, serves all the pass starts
//! that agree in the deciding variables. Only the way from each exit is run for each of them.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::code::Code;
use super::machine::{Halt, Machine};
use super::pass::{MOST_POSITIONS, Opening, PassStart};
use super::positions::Positions;
use super::whole::Part;
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::BYTES;
use crate::markov::decide::{Order, Sweep, Worth};

/// The share of the memory for the graphs that are kept.
const SHARE_FOR_RESTS: f64 = 0.4;

pub(super) struct Rest {
    /// `None` if it has a cycle.
    sweep: Option<Sweep>,
    /// The site of each exit that a play can get to, and where its key lies.
    exits: Vec<(u32, Range<u32>)>,
    keys: Vec<i64>,
    pub moves: usize,
}

/// Those found so far by any thread, by their deciding variables, and their bytes.
#[derive(Default)]
pub(super) struct Rests(RwLock<(FxHashMap<PassStart, Arc<Rest>>, usize)>);

/// The rest of the pass from one pass start.
pub(super) struct Pass {
    pub rest: Arc<Rest>,
    /// Its positions, if it has no sweep.
    part: Option<Part>,
    /// For each exit: what is gained from there, and whether another pass follows.
    ends: Vec<(i64, bool)>,
    /// The starts of those passes, side by side.
    nexts: Vec<i64>,
    width: usize,
}

/// A pass start with zero for all but the deciding variables.
pub(super) fn deciding(code: &Code, site: u32, pass_start: &[i64]) -> PassStart {
    let held = code.sites[site as usize].key.iter().zip(pass_start);
    held.map(|(register, &value)| if code.exits.deciding.contains(register) { value } else { 0 })
        .collect()
}

impl Rests {
    /// `None` if the pass has too many positions.
    pub fn pass(
        &self,
        opening: &Opening,
        pass_start: &[i64],
        machine: &mut Machine<'_, '_>,
    ) -> Result<Option<Pass>> {
        let (code, top) = (machine.steps.code, opening.checkpoints.pass_start);
        let key = deciding(code, top, pass_start);
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).0.get(&key).cloned();
        let (rest, part) = match known {
            Some(rest) => (rest, None),
            None => {
                let Some(part) = explore(opening, &key, machine)? else { return Ok(None) };
                let rest = Arc::new(Rest::new(&part.positions, opening, machine));
                self.keep(key, &rest, top, machine);
                let part = rest.sweep.is_none().then_some(part);
                (rest, part)
            }
        };
        let mut pass =
            Pass { rest, part, ends: Vec::new(), nexts: Vec::new(), width: pass_start.len() };
        pass.follow_exits(top, pass_start, machine)?;
        Ok(Some(pass))
    }

    fn keep(&self, key: PassStart, rest: &Arc<Rest>, top: u32, machine: &Machine<'_, '_>) {
        let code = machine.steps.code;
        let serves_others =
            code.sites[top as usize].key.iter().any(|it| !code.exits.deciding.contains(it));
        let (known, bytes) = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        let has_room = (*bytes as f64) < SHARE_FOR_RESTS * BYTES * machine.steps.meter.budget();
        if serves_others && has_room && rest.sweep.is_some() {
            *bytes += rest.bytes();
            known.insert(key, Arc::clone(rest));
        }
    }
}

/// `key` has zero for all but the deciding variables.
fn explore(opening: &Opening, key: &[i64], machine: &mut Machine<'_, '_>) -> Result<Option<Part>> {
    let (sites, middle) = (&machine.steps.code.sites, opening.checkpoints.middle);
    let mut part = Part::new(machine);
    for node in opening.part.positions.at(middle) {
        machine.load(&sites[middle as usize].key, opening.part.positions.key(node));
        machine.load(&sites[opening.checkpoints.pass_start as usize].key, key);
        part.positions.node(middle, machine);
    }
    (machine.checkpoint, machine.stops_at_exits) = (None, true);
    let is_whole = part.positions.explore(machine, MOST_POSITIONS);
    machine.stops_at_exits = false;
    Ok(is_whole?.then_some(part))
}

fn exits(positions: &Positions, code: &Code) -> Vec<u32> {
    (code.exits.first_site..code.sites.len() as u32).flat_map(|site| positions.at(site)).collect()
}

impl Rest {
    fn new(positions: &Positions, opening: &Opening, machine: &Machine<'_, '_>) -> Self {
        let (graph, nodes) = (&positions.graph, exits(positions, machine.steps.code));
        let (mut exits, mut keys) = (Vec::new(), Vec::new());
        for &node in &nodes {
            let first = keys.len() as u32;
            keys.extend(positions.key(node));
            exits.push((positions.site(node), first..keys.len() as u32));
        }
        let middles = positions.at(opening.checkpoints.middle);
        let sweep = Sweep::new(graph, &machine.steps.memory.spreads, nodes.into_iter(), middles);
        Self { sweep, exits, keys, moves: graph.targets.len() }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.exits[..])
            + size_of_val(&self.keys[..])
            + self.sweep.as_ref().map_or(0, Sweep::bytes)
    }

    /// The work of finding it.
    pub fn work(&self) -> f64 {
        self.moves as f64 * 2.0 * cost::MOVE
    }
}

impl Pass {
    fn follow_exits(
        &mut self,
        top: u32,
        pass_start: &[i64],
        machine: &mut Machine<'_, '_>,
    ) -> Result<()> {
        let code = machine.steps.code;
        let registers = &code.sites[top as usize].key;
        let held = registers.iter().copied().zip(pass_start.iter().copied());
        let (others, values): (Vec<_>, Vec<_>) =
            held.filter(|(it, _)| !code.exits.deciding.contains(it)).unzip();
        machine.checkpoint = Some(top);
        self.ends.reserve(self.rest.exits.len());
        self.nexts.reserve(self.rest.exits.len() * self.width);
        for (site, key) in &self.rest.exits {
            let site = &code.sites[*site as usize];
            machine.load(&site.key, &self.rest.keys[key.start as usize..key.end as usize]);
            machine.load(&others, &values);
            let goes_on = matches!(machine.run(site.start)?, Halt::At(_));
            self.ends.push((machine.gain, goes_on));
            if goes_on {
                self.nexts.extend(registers.iter().map(|&it| machine.registers[it as usize]));
            }
        }
        machine.spend(0.0)
    }

    /// The pass starts that it leads to, some of them more than once.
    pub fn nexts(&self) -> impl Iterator<Item = &[i64]> {
        let count = self.ends.iter().filter(|(_, goes_on)| *goes_on).count();
        (0..count).map(|place| &self.nexts[place * self.width..][..self.width])
    }

    pub fn bytes(&self) -> f64 {
        let own = self.rest.bytes() + size_of_val(&self.ends[..]) + size_of_val(&self.nexts[..]);
        own as f64 + self.part.as_ref().map_or(0.0, |part| part.positions.bytes())
    }

    /// The least work of solving it, apart from finding its rest.
    pub fn work(&self) -> f64 {
        self.rest.moves as f64 * cost::QUICK_MOVE + self.ends.len() as f64 * 3.0 * cost::MOVE
    }

    /// The worths of the middles, given those of its [`nexts`](Self::nexts), and the work that it took.
    pub fn middles(
        &mut self,
        nexts: &[Worth],
        (opening, pass_start): (&Opening, &[i64]),
        machine: &mut Machine<'_, '_>,
    ) -> Result<(Vec<Worth>, f64)> {
        let mut nexts = nexts.iter().copied();
        let end = |&(gain, goes_on): &(i64, bool)| {
            goes_on.then(|| nexts.next()).flatten().unwrap_or_default().after(gain)
        };
        let ends: Vec<Worth> = self.ends.iter().map(end).collect();
        if let Some(middles) =
            self.rest.sweep.as_ref().and_then(|it| it.solve(&ends, &mut machine.values))
        {
            return Ok((middles, self.work()));
        }
        let (code, checkpoints) = (machine.steps.code, opening.checkpoints);
        let mut part = match self.part.take() {
            Some(part) => part,
            None => explore(opening, &deciding(code, checkpoints.pass_start, pass_start), machine)?
                .expect("it was explored before"),
        };
        let ends = exits(&part.positions, code).into_iter().zip(ends).collect();
        part.solve(ends, &Order::of(&part.positions.graph), machine)?;
        let middles = part.positions.at(checkpoints.middle);
        Ok((
            middles.map(|node| part.solution.worths[node as usize]).collect(),
            self.work() + self.rest.work(),
        ))
    }
}
