//! The nodes that can reach each other, as a game of its own. They are numbered by their places.

use std::ops::Range;

use super::number::Number;
use super::{Graph, Mover, Spread};

/// In place of a node: a move leaves the cycle, or leads where the game cannot be made to end.
pub(super) const OUT: u32 = u32::MAX;
pub(super) const TRAP: u32 = u32::MAX - 1;

pub(super) struct Move<N> {
    pub to: u32,
    /// For a player's move it is 1.
    pub chance: N,
    /// With the value of the node, if it leads out.
    pub gain: N,
}

pub(super) struct Cycle<N> {
    /// A place from which the game cannot be made to end is nobody's.
    pub movers: Vec<Mover>,
    starts: Vec<u32>,
    pub moves: Vec<Move<N>>,
    /// For each place of a player, the move that is taken there.
    pub picks: Vec<u32>,
    pub values: Vec<N>,
    /// Elimination would cost too much, so values are found by repeated sweeps.
    pub is_dense: bool,
}

impl<N: Number> Cycle<N> {
    /// `value` gives that of a node outside, unless it is a trap. `places` is room to work in, with
    /// an entry for every node of the graph.
    pub fn new(
        graph: &Graph,
        spreads: &[Spread],
        members: &[u32],
        places: &mut [u32],
        value: impl Fn(u32) -> Option<N>,
    ) -> Self {
        for (place, &node) in members.iter().enumerate() {
            places[node as usize] = place as u32;
        }
        let edges = members.iter().map(|&node| graph.edges(node).len()).sum();
        let (mut movers, mut starts, mut moves) = (Vec::new(), vec![0], Vec::with_capacity(edges));
        for &node in members {
            let (mover, label) =
                (graph.nodes[node as usize].mover, graph.nodes[node as usize].label);
            for (edge, (to, gain)) in graph.edges(node).enumerate() {
                let chance = match mover {
                    Mover::Chance => N::chance(&spreads[label as usize], edge),
                    _ => N::ONE,
                };
                let (place, gain) = (places[to as usize], N::whole(gain));
                moves.push(if members.get(place as usize) == Some(&to) {
                    Move { to: place, chance, gain }
                } else if let Some(value) = value(to) {
                    Move { to: OUT, chance, gain: gain.plus(&value) }
                } else {
                    Move { to: TRAP, chance, gain }
                });
            }
            movers.push(mover);
            starts.push(moves.len() as u32);
        }
        let (picks, values) = (starts[..members.len()].to_vec(), vec![N::default(); members.len()]);
        Self { movers, starts, moves, picks, values, is_dense: false }
    }

    pub fn places(&self) -> Range<usize> {
        0..self.movers.len()
    }

    #[inline]
    pub fn moves_at(&self, place: usize) -> Range<usize> {
        self.starts[place] as usize..self.starts[place + 1] as usize
    }

    /// The moves that are made with the present picks.
    #[inline(always)]
    pub fn made_at(&self, place: usize) -> &[Move<N>] {
        match self.movers[place] {
            Mover::Nobody => &[],
            Mover::Chance => &self.moves[self.moves_at(place)],
            _ => std::slice::from_ref(&self.moves[self.picks[place] as usize]),
        }
    }

    /// What a move that is no trap is worth, by the present values.
    #[inline]
    pub fn worth(&self, with: &Move<N>) -> N {
        match self.values.get(with.to as usize) {
            Some(value) => with.gain.plus(value),
            None => with.gain.clone(),
        }
    }

    /// What the moves that are made at a place are worth.
    #[inline(always)]
    pub fn expected(&self, place: usize) -> N {
        if self.movers[place].is_player() {
            return self.worth(&self.moves[self.picks[place] as usize]);
        }
        let mut sum = N::default();
        for with in self.made_at(place) {
            sum.add_product(&with.chance, &self.worth(with));
        }
        sum
    }

    /// The number of the edge that is picked at a place, among that node's.
    pub fn picked_edge(&self, place: usize) -> u32 {
        self.picks[place] - self.starts[place]
    }

    /// Where gains cancel, rounding is relative to them and not to the values.
    pub fn floor(&self) -> f64 {
        if N::IS_EXACT {
            return 0.0;
        }
        let gains = self.moves.iter().map(|with| with.gain.approximate());
        let (mut low, mut high) = (0.0, 0.0);
        for gain in gains {
            (low, high) =
                (if gain < low { gain } else { low }, if gain > high { gain } else { high });
        }
        f64::min(-low, high)
    }
}
