//! The values of a cycle's places, once every pick is made.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Failure;
use super::Mover;
use super::cycle::{Cycle, OUT};
use super::number::Number;
use crate::budget::meter::Meter;
use crate::budget::{Fault, Result, cost};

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
    operations: usize,
}

impl<N: Number> Elimination<N> {
    pub fn new(places: usize) -> Self {
        let (rows, terms, earlier, later) = Default::default();
        Self { rows, terms, shares: vec![None; places], earlier, later, operations: 0 }
    }

    #[inline]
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
    #[inline]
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
    /// Unless it is dense, it finds out if play can go round for ever.
    pub(super) fn evaluate(
        &mut self,
        room: &mut Elimination<N>,
        meter: &Meter<'_>,
    ) -> Result<(), Failure> {
        if self.is_dense {
            return Ok(self.sweep_until_settled(meter)?);
        }
        room.rows.clear();
        room.terms.clear();
        let mut operations_left = OPERATIONS_PER_MOVE * self.moves.len() + FREE_OPERATIONS;
        for place in self.places() {
            if !room.add_row(self, place) {
                return Err(Failure::Unbounded(place as u32));
            }
            let (operations, row) = (std::mem::take(&mut room.operations), &room.rows[place]);
            meter.spend(operations as f64 * row.constant.work().max(row.leaves.work()))?;
            operations_left = operations_left.saturating_sub(operations);
            if operations_left == 0 {
                self.is_dense = true;
                return Ok(self.sweep_until_settled(meter)?);
            }
        }
        for (place, row) in room.rows.iter_mut().enumerate().rev() {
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
