//! A pool that is kept in columns: one for the first die of every play, one for the second, and so on.

use super::arithmetic::{Number, flag};
use super::column::{Column, Columns};

/// The most dice of a pool that are kept in columns, which bounds their memory.
pub(super) const MAX_STORED_DICE: u64 = 256;

/// A pool for each lane. Where a play has fewer dice than others, it holds `T::MIN` instead.
#[derive(Clone)]
pub(super) struct StoredPool<T> {
    pub dice: Vec<Column<T>>,
    pub has_gaps: bool,
    /// From high to low, so the gaps come last.
    pub is_sorted: bool,
}

impl<T: Number> StoredPool<T> {
    pub fn of_lane(&self, lane: usize) -> impl Iterator<Item = i64> {
        self.dice.iter().map(move |die| die.get(lane)).filter(|&die| die != T::MIN).map(Into::into)
    }

    pub fn empty() -> Self {
        Self { dice: Vec::new(), has_gaps: false, is_sorted: true }
    }

    /// How many dice each lane has.
    pub fn sizes(&self, columns: &Columns<T>) -> Column<T> {
        if !self.has_gaps {
            return columns.splat(T::wrap(self.dice.len() as i64));
        }
        let count =
            |size, die| columns.map([&size, die], |[size, die]| size.plus(flag(die != T::MIN)));
        self.dice.iter().fold(columns.splat(T::ZERO), count)
    }

    /// Sorts the dice, and drops the columns that no lane of `mask` needs.
    pub fn tidy(&mut self, columns: &Columns<T>, mask: &Column<T>) {
        self.sort(columns);
        let has = |die: &Column<T>, is_gap: bool| {
            columns
                .zip([die, mask], |[die, mask]| ([], mask & T::mask((die == T::MIN) == is_gap)))
                .1
                != T::ZERO
        };
        while self.dice.pop_if(|die| !has(die, false)).is_some() {}
        self.has_gaps = self.dice.last().is_some_and(|die| has(die, true));
    }

    /// A variable after some lanes got new dice. Both pools are sorted, and `put` writes those lanes
    /// of a new column into an old one.
    pub fn updated(
        self,
        new: &[Column<T>],
        columns: &Columns<T>,
        put: impl Fn(Column<T>, &Column<T>) -> Column<T>,
    ) -> Self {
        let (gap, mut dice) = (columns.splat(T::MIN), self.dice);
        dice.resize(dice.len().max(new.len()), gap.clone());
        let dice = dice
            .into_iter()
            .enumerate()
            .map(|(place, old)| put(old, new.get(place).unwrap_or(&gap)));
        let mut all = Self { dice: dice.collect(), has_gaps: true, is_sorted: true };
        all.tidy(columns, &columns.splat(!T::ZERO));
        all
    }

    /// Takes one die equal to `other` out of each lane that has one.
    pub fn cancel(&mut self, columns: &Columns<T>, mut other: Column<T>) {
        self.has_gaps = true;
        if !self.is_sorted {
            for die in &mut self.dice {
                let cancel = |[a, b]: [T; 2]| (if a == b { [T::MIN; 2] } else { [a, b] }, T::ZERO);
                ([*die, other], _) = columns.zip([die, &other], cancel);
            }
            return;
        }
        // The lower dice move up, so that a deck need not be sorted again.
        let (gap, mut found) = (columns.splat(T::MIN), columns.splat(T::ZERO));
        for place in 0..self.dice.len() {
            let next = self.dice.get(place + 1).unwrap_or(&gap);
            let shift = |[die, next, other, found]: [T; 4]| {
                let found = found | T::mask(die == other);
                ([(next & found) | (die & !found), found], T::ZERO)
            };
            ([self.dice[place], found], _) =
                columns.zip([&self.dice[place], next, &other, &found], shift);
        }
    }

    /// Leaves one die of each value.
    pub fn make_distinct(&mut self, columns: &Columns<T>) {
        self.sort(columns);
        for place in (1..self.dice.len()).rev() {
            let pair = [&self.dice[place], &self.dice[place - 1]];
            self.dice[place] =
                columns.map(pair, |[die, before]| if die == before { T::MIN } else { die });
        }
        (self.has_gaps, self.is_sorted) = (true, false);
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
