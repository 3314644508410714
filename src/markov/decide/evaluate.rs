//! The values of a cycle's places, once every pick is made.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::cycle::{Cycle, OUT, TRAP};
use super::number::Number;
use super::{Failure, Mover};
use crate::base::cost;
use crate::base::fault::{Fault, Result};
use crate::base::meter::Meter;

/// Elimination may take so many operations for each move, and so many more.
const OPERATIONS_PER_MOVE: usize = 30;
const FREE_OPERATIONS: usize = 20_000_000;
/// Sweeps stop when no value changes by more than this share of the largest.
const SETTLED: f64 = 1e-15;

/// A place's value is `constant` and its terms, which are shares of the values of later places.
#[derive(Default)]
struct Row<N> {
    constant: N,
    /// The chance of leaving the cycle before any of those places.
    leaves: N,
    terms: Range<usize>,
}

/// The rows so far, and the terms of the next.
pub(super) struct Elimination<N> {
    rows: Vec<Row<N>>,
    terms: Vec<(u32, N)>,
    shares: Vec<Option<N>>,
    /// The places that have a share: those with a row, and the others.
    earlier: BinaryHeap<Reverse<u32>>,
    later: Vec<u32>,
    /// The places that a move leads back to, and those that the picks then lead to. Only these
    /// need a row.
    returns: Vec<bool>,
    needed: Vec<bool>,
    operations: usize,
}

impl<N: Number> Elimination<N> {
    pub fn new(cycle: &Cycle<N>) -> Self {
        let (shares, mut returns) =
            (vec![None; cycle.movers.len()], vec![false; cycle.movers.len()]);
        for place in cycle.places() {
            for with in cycle.moves[cycle.moves_at(place)].iter().filter(|it| it.to < TRAP) {
                returns[with.to as usize] |= with.to as usize >= place;
            }
        }
        let (rows, terms, earlier, later, needed) = Default::default();
        Self { rows, terms, shares, earlier, later, returns, needed, operations: 0 }
    }

    fn start(&mut self, cycle: &Cycle<N>) {
        self.rows.clear();
        self.terms.clear();
        self.operations = 0;
        self.needed.clone_from(&self.returns);
        for place in cycle.places().rev() {
            if self.needed[place] {
                for with in cycle.made_at(place).iter().filter(|with| with.to != OUT) {
                    self.needed[with.to as usize] = true;
                }
            }
        }
    }

    #[inline(always)]
    fn add_term(&mut self, place: u32, share: N) {
        match &mut self.shares[place as usize] {
            Some(sum) => *sum = sum.plus(&share),
            empty => {
                *empty = Some(share);
                if (place as usize) < self.rows.len() {
                    self.earlier.push(Reverse(place));
                } else {
                    self.later.push(place);
                }
            }
        }
    }

    /// Adds a share of an earlier place's row to the next.
    #[inline(always)]
    fn substitute(&mut self, row: &mut Row<N>, place: u32, share: &N) {
        let known = &self.rows[place as usize];
        row.constant.add_product(share, &known.constant);
        row.leaves.add_product(share, &known.leaves);
        self.operations += 2 + known.terms.len();
        for term in known.terms.clone() {
            let (other, part) = &self.terms[term];
            self.add_term(*other, share.times(part));
        }
    }

    /// Returns false if play never gets away from the place.
    fn add_row(&mut self, cycle: &Cycle<N>, place: usize) -> bool {
        let mut row = Row::<N>::default();
        for with in cycle.made_at(place) {
            row.constant.add_product(&with.chance, &with.gain);
            self.operations += 2;
            if with.to == OUT {
                row.leaves = row.leaves.plus(&with.chance);
            } else if (with.to as usize) < place {
                self.substitute(&mut row, with.to, &with.chance);
            } else {
                self.add_term(with.to, with.chance.clone());
            }
        }
        while let Some(Reverse(other)) = self.earlier.pop() {
            let share = self.shares[other as usize].take().unwrap_or_default();
            self.substitute(&mut row, other, &share);
        }
        let (returns, first) = (self.shares[place].take().is_some(), self.terms.len());
        for other in self.later.drain(..) {
            self.terms.extend(self.shares[other as usize].take().map(|share| (other, share)));
        }
        row.terms = first..self.terms.len();
        if returns {
            // Adding up the chances of getting away, unlike subtracting from 1, loses no digits.
            let terms = &mut self.terms[first..];
            let away = terms.iter().fold(row.leaves.clone(), |sum, (_, share)| sum.plus(share));
            if away == N::default() {
                return false;
            }
            (row.constant, row.leaves) = (row.constant.over(&away), row.leaves.over(&away));
            terms.iter_mut().for_each(|(_, share)| *share = share.over(&away));
        }
        self.rows.push(row);
        true
    }
}

impl<N: Number> Cycle<N> {
    /// Finds the values that moves lead back to, from which one sweep gives all the others. Unless
    /// it is dense, it finds out if play can go round for ever.
    pub(super) fn evaluate(
        &mut self,
        room: &mut Elimination<N>,
        meter: &Meter<'_>,
    ) -> Result<(), Failure> {
        if self.is_dense {
            return Ok(self.sweep_until_settled(meter)?);
        }
        room.start(self);
        let most_operations = OPERATIONS_PER_MOVE * self.moves.len() + FREE_OPERATIONS;
        let mut counted = 0;
        for place in self.places() {
            if !room.needed[place] {
                room.rows.push(Row::default());
            } else if !room.add_row(self, place) {
                return Err(Failure::Unbounded(place as u32));
            }
            if N::IS_EXACT || place + 1 == self.movers.len() {
                let (operations, row) = (room.operations - counted, &room.rows[place]);
                meter.spend(operations as f64 * row.constant.work().max(row.leaves.work()))?;
                counted = room.operations;
            }
            if room.operations > most_operations {
                self.is_dense = true;
                return Ok(self.sweep_until_settled(meter)?);
            }
        }
        for (place, row) in room.rows.iter_mut().enumerate().rev().filter(|it| room.needed[it.0]) {
            let mut value = std::mem::take(&mut row.constant);
            for (other, share) in &room.terms[row.terms.clone()] {
                value.add_product(share, &self.values[*other as usize]);
            }
            if N::IS_EXACT {
                meter.spend(row.terms.len() as f64 * value.work())?;
            }
            self.values[place] = value;
        }
        Ok(())
    }

    fn sweep_until_settled(&mut self, meter: &Meter<'_>) -> Result<()> {
        if N::IS_EXACT {
            return Err(Fault::limit("the cycle is too dense for fractions"));
        }
        loop {
            meter.spend(self.moves.len() as f64 * cost::SWEPT_MOVE)?;
            let (mut largest, mut change) = (0.0f64, 0.0f64);
            for place in self.places().filter(|&place| self.movers[place] != Mover::Nobody) {
                let value = self.expected(place);
                let (new, old) = (value.approximate(), self.values[place].approximate());
                (largest, change) = (largest.max(new.abs()), change.max((new - old).abs()));
                self.values[place] = value;
            }
            if change <= SETTLED * largest {
                return Ok(());
            }
        }
    }
}
