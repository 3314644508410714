//! A pool that is kept in columns: one for the first die of every play, one for the second, and so on.

use super::arithmetic::Number;
use super::column::{Column, Columns};

/// A pool for each lane. Where a play has fewer dice than others, it holds `T::MIN` instead.
#[derive(Clone)]
pub(super) struct Dice<T> {
    pub dice: Vec<Column<T>>,
    pub has_gaps: bool,
    /// From high to low, so the gaps come last.
    pub is_sorted: bool,
}

impl<T: Number> Dice<T> {
    pub fn of_lane(&self, lane: usize) -> impl Iterator<Item = i64> {
        self.dice.iter().map(move |die| die.get(lane)).filter(|&die| die != T::MIN).map(Into::into)
    }

    /// Puts the higher of two dice first.
    fn order(&mut self, columns: &Columns<T>, first: usize, second: usize) {
        let ([high, low], _) = columns
            .zip([&self.dice[first], &self.dice[second]], |[a, b]| ([a.max(b), a.min(b)], T::ZERO));
        (self.dice[first], self.dice[second]) = (high, low);
    }

    /// Sorts every lane with Batcher's merge exchange, a network that fits any number of dice.
    pub fn sort(&mut self, columns: &Columns<T>) {
        let size = self.dice.len();
        let top = if self.is_sorted { 0 } else { size.next_power_of_two() / 2 };
        for bit in std::iter::successors(Some(top), |bit| Some(bit / 2)).take_while(|&bit| bit > 0)
        {
            let (mut upper, mut side, mut gap) = (top, 0, bit);
            while gap > 0 {
                for first in (0..size - gap).filter(|first| first & bit == side) {
                    self.order(columns, first, first + gap);
                }
                (gap, upper, side) = (upper - bit, upper / 2, bit);
            }
        }
        self.is_sorted = true;
    }

    /// Drops dice from both ends of a pool that has no gaps.
    pub fn trim(&mut self, columns: &Columns<T>, highest: usize, lowest: usize) {
        let size = self.dice.len();
        let end = size - lowest;
        // Each pass moves one extreme die to its end. A few passes beat a whole sort.
        let plans = [(highest, lowest), (end, 0), (0, size - highest)];
        let (rising, sinking) =
            plans.into_iter().min_by_key(|(rising, sinking)| rising + sinking).unwrap_or_default();
        if self.is_sorted || rising + sinking > size.max(1).ilog2() as usize {
            self.sort(columns);
        } else {
            for pass in 0..rising {
                (pass + 1..size).for_each(|other| self.order(columns, pass, other));
            }
            for pass in (size - sinking..size).rev() {
                (rising..pass).for_each(|other| self.order(columns, other, pass));
            }
        }
        self.dice.truncate(end);
        self.dice.drain(..highest);
    }
}
