//! Finds picks by which the first player makes sure of leaving a cycle.

use std::cell::OnceCell;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Mover;
use super::cycle::{Cycle, Move, OUT, TRAP};
use super::number::Number;
use crate::base::cost;
use crate::base::fault::Result;
use crate::base::meter::Meter;

/// So many of a place's first moves are tried in their order, before any way out will do.
const STALLS_PASSED_OVER: usize = 8;

/// So many sweeps try to show that the picks end the game, before it is searched backwards.
const QUICK_SWEEPS: usize = 4;

/// Most cycles never need their arrivals.
pub(super) type LazyArrivals = OnceCell<Arrivals>;

/// For each place, the moves that lead to it, each with the place that it is made at.
pub(super) struct Arrivals {
    starts: Vec<u32>,
    moves: Vec<(u32, u32)>,
}

impl Arrivals {
    fn of<N: Number>(cycle: &Cycle<N>) -> Self {
        let mut starts = vec![0; cycle.movers.len() + 1];
        for with in cycle.moves.iter().filter(|with| with.to < TRAP) {
            starts[with.to as usize] += 1;
        }
        for place in cycle.places() {
            starts[place + 1] += starts[place];
        }
        // Each start counts down from its end, as its moves are filled in.
        let mut moves = vec![(0, 0); starts[cycle.movers.len()] as usize];
        for place in cycle.places().rev() {
            for index in cycle.moves_at(place).rev().filter(|&it| cycle.moves[it].to < TRAP) {
                let start = &mut starts[cycle.moves[index].to as usize];
                *start -= 1;
                moves[*start as usize] = (place as u32, index as u32);
            }
        }
        Self { starts, moves }
    }

    fn at(&self, place: usize) -> &[(u32, u32)] {
        &self.moves[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

impl<N: Number> Cycle<N> {
    /// Makes traps of the places from which the game cannot be made to end, and leaves picks that end
    /// it from all the others.
    pub(super) fn close_traps(&mut self, arrivals: &LazyArrivals, meter: &Meter<'_>) -> Result<()> {
        let falls_in = |&place: &usize| {
            self.movers[place] != Mover::First
                && self.moves[self.moves_at(place)].iter().any(|with| with.to == TRAP)
        };
        let mut traps: Vec<usize> = self.places().filter(falls_in).collect();
        loop {
            while let Some(trap) = traps.pop() {
                if std::mem::replace(&mut self.movers[trap], Mover::Nobody) == Mover::Nobody {
                    continue;
                }
                for &(from, index) in arrivals.get_or_init(|| Arrivals::of(self)).at(trap) {
                    self.moves[index as usize].to = TRAP;
                    if self.movers[from as usize] != Mover::First {
                        traps.push(from as usize);
                    }
                }
            }
            meter.spend(self.moves.len() as f64 * cost::CYCLE_MOVE)?;
            traps = self.pick_ways_out(arrivals, |_, _, _| true);
            if traps.is_empty() {
                return Ok(());
            }
        }
    }

    /// Where the picks go round for ever, takes the first player's next move that `is_allowed`.
    ///
    /// The quickest way out would be a poor choice: near a sure win all bets are tied within
    /// rounding, and the quickest is the boldest.
    pub(super) fn pass_over_stalls(
        &mut self,
        arrivals: &LazyArrivals,
        is_allowed: impl Fn(&Self, usize, usize) -> bool,
    ) {
        for _ in 0..STALLS_PASSED_OVER {
            if self.pick_ways_out(arrivals, |_, _, _| false).is_empty() {
                return;
            }
            for place in self.stalling_places() {
                let mut later = self.picks[place] as usize + 1..self.moves_at(place).end;
                if let Some(index) = later.find(|&index| is_allowed(self, place, index)) {
                    self.picks[place] = index as u32;
                }
            }
        }
    }

    /// The first player's places in the rounds that the picks never leave.
    fn stalling_places(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = self.places().map(|_| graph.add_node(())).collect();
        for place in self.places() {
            for with in self.made_at(place).iter().filter(|with| with.to < TRAP) {
                graph.add_edge(nodes[place], nodes[with.to as usize], ());
            }
        }
        let mut stalling = Vec::new();
        for mut round in kosaraju_scc(&graph) {
            round.sort_unstable();
            let is_inside = |to: u32| round.binary_search(&to.into()).is_ok();
            let places = round.iter().map(|node| node.index());
            if places.clone().flat_map(|place| self.made_at(place)).all(|with| is_inside(with.to)) {
                stalling.extend(places.filter(|&place| self.movers[place] == Mover::First));
            }
        }
        stalling
    }

    /// Whether a few sweeps show that play has a chance to leave from everywhere, whatever the second
    /// player does. Most moves lead to an earlier place, so mostly they do.
    pub(super) fn plainly_ends(&self) -> bool {
        let mut leaves = vec![false; self.movers.len()];
        let mut left: Vec<usize> = self.places().collect();
        for _ in 0..QUICK_SWEEPS {
            left.retain(|&place| {
                let leads_out = |with: &Move<N>| {
                    leaves.get(with.to as usize).copied().unwrap_or(with.to == OUT)
                };
                leaves[place] = match self.movers[place] {
                    Mover::Second => self.moves[self.moves_at(place)].iter().all(leads_out),
                    _ => self.made_at(place).iter().any(leads_out),
                };
                !leaves[place]
            });
        }
        left.is_empty()
    }

    /// Where the first player's picks stall, changes them to moves that `is_allowed` at their place, so
    /// that play has a chance to leave whatever the second does. Returns where it has none.
    ///
    /// Every such place that is next to a way out takes it. One alone would end the game too, but
    /// might take for ever to come up.
    pub(super) fn pick_ways_out(
        &mut self,
        arrivals: &LazyArrivals,
        is_allowed: impl Fn(&Self, usize, usize) -> bool,
    ) -> Vec<usize> {
        if self.plainly_ends() {
            return Vec::new();
        }
        let arrivals = arrivals.get_or_init(|| Arrivals::of(self));
        // For each place, how many more of its moves must be known to lead out.
        let needed = |place| match self.movers[place] {
            Mover::Nobody => 0,
            Mover::Second => self.moves_at(place).len() as u32,
            _ => 1,
        };
        let mut needs: Vec<u32> = self.places().map(needed).collect();
        let (mut found, mut spares) = (Vec::new(), Vec::new());
        for place in self.places() {
            let exits = self.moves_at(place).filter(|&index| self.moves[index].to == OUT);
            found.extend(exits.map(|index| (place as u32, index as u32)));
        }
        loop {
            while let Some((place, index)) = found.pop() {
                let at = place as usize;
                if needs[at] == 0 {
                    continue;
                }
                if self.movers[at] == Mover::First && self.picks[at] != index {
                    spares.push(at);
                    continue;
                }
                needs[at] -= 1;
                if needs[at] == 0 {
                    found.extend_from_slice(arrivals.at(at));
                }
            }
            if spares.is_empty() {
                break;
            }
            for place in spares.drain(..).filter(|&place| needs[place] > 0) {
                let leads_out = |&index: &usize| match self.moves[index].to {
                    TRAP => false,
                    to => (to == OUT || needs[to as usize] == 0) && is_allowed(self, place, index),
                };
                if let Some(index) = self.moves_at(place).find(leads_out) {
                    self.picks[place] = index as u32;
                    found.push((place as u32, index as u32));
                }
            }
        }
        self.places().filter(|&place| needs[place] > 0).collect()
    }
}
