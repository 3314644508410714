//! Counts how often each value came up.

use rustc_hash::FxHashMap;

use super::byte_count::count_bytes;
use super::column::bounds;
use crate::base::fault::{Fault, Result};
use crate::base::value::Value;
use crate::die::bulk::BLOCK;
use crate::die::lane::{Cpu, Lane};
use crate::lang::compiled::{Compiled, Output};

const MAX_DISTINCT: usize = 5_000_000;
/// Values this close together are counted as bytes, which SIMD does faster than a table.
const NARROW_RANGE: u64 = 96;
/// Values this close together are counted in a table; others in a hash map.
const TABLE_RANGE: u64 = 1 << 17;

/// How often each value of one output came up in a simulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    counts: Vec<(Value, u64)>,
    discarded: u64,
}

impl Tally {
    /// The number of plays.
    pub fn trials(&self) -> u64 {
        self.counts.iter().map(|(_, count)| count).sum()
    }

    /// The number of plays that `given` discarded. They are not among the [`trials`](Self::trials).
    pub fn discarded(&self) -> u64 {
        self.discarded
    }

    /// Each value that came up with its count, in ascending order of value.
    pub fn counts(&self) -> &[(Value, u64)] {
        &self.counts
    }

    /// The same, with the highest count first, and the highest value first among equal counts.
    pub fn by_count(&self) -> Vec<(Value, u64)> {
        let mut counts: Vec<_> = self.counts.iter().rev().cloned().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    /// How often one value came up.
    pub fn count(&self, value: impl Into<Value>) -> u64 {
        let value = value.into();
        self.counts
            .binary_search_by(|(other, _)| other.cmp(&value))
            .map_or(0, |index| self.counts[index].1)
    }

    /// The mean; `None` for texts, or if there were no plays.
    pub fn mean(&self) -> Option<f64> {
        self.moments().map(|(mean, _)| mean)
    }

    /// The variance, divided by the number of plays; `None` for texts, or if there were no plays.
    pub fn variance(&self) -> Option<f64> {
        self.moments().map(|(_, variance)| variance)
    }

    /// The least values that a quarter, half and three quarters of the plays do not exceed; `None`
    /// for texts, or if there were no plays.
    pub fn quartiles(&self) -> Option<[i64; 3]> {
        let trials = u128::from(self.trials());
        let quartile = |quarters: u128| {
            let mut so_far = 0;
            for (value, count) in &self.counts {
                so_far += u128::from(*count);
                if 4 * so_far >= quarters * trials {
                    return value.as_number();
                }
            }
            None
        };
        Some([quartile(1)?, quartile(2)?, quartile(3)?])
    }

    fn moments(&self) -> Option<(f64, f64)> {
        let trials = i128::from(self.trials());
        let numbers = || {
            self.counts
                .iter()
                .filter_map(|(value, count)| Some((i128::from(value.as_number()?), *count)))
        };
        numbers().next()?;
        // Measuring from the mean's whole part keeps the variance of huge values accurate.
        let sum: i128 = numbers().map(|(value, count)| value * i128::from(count)).sum();
        let (whole, part) = (sum / trials, (sum % trials) as f64 / trials as f64);
        let squares: f64 = numbers()
            .map(|(value, count)| ((value - whole) as f64 - part).powi(2) * count as f64)
            .sum();
        Some((sum as f64 / trials as f64, squares / trials as f64))
    }
}

/// One thread's counts for one output.
#[derive(Clone)]
pub(super) struct Counter {
    cpu: Cpu,
    /// The count of `first + i` is at `i`.
    table: Vec<u64>,
    first: i64,
    scattered: FxHashMap<i64, u64>,
    bytes: Vec<u8>,
}

impl Counter {
    pub fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            table: Vec::new(),
            first: 0,
            scattered: FxHashMap::default(),
            bytes: Vec::new(),
        }
    }

    pub fn add_many(&mut self, value: i64, count: u64) {
        *self.scattered.entry(value).or_default() += count;
    }

    pub fn add<T: Lane>(&mut self, values: &[T]) {
        let (low, high) = bounds(self.cpu, values);
        if !self.cover(low.into(), high.into()) {
            return values.iter().for_each(|&value| self.add_many(value.into(), 1));
        }
        let table = &mut self.table
            [low.into().abs_diff(self.first) as usize..=high.into().abs_diff(self.first) as usize];
        if table.len() as u64 > NARROW_RANGE {
            return count_one_by_one(self.cpu, values, low, table);
        }
        // 255 is no offset, so the padding counts as nothing.
        self.bytes.resize(values.len().next_multiple_of(BLOCK), 0);
        self.bytes[values.len()..].fill(u8::MAX);
        let bytes = &mut self.bytes[..];
        self.cpu.run(
            #[inline(always)]
            move || {
                bytes
                    .iter_mut()
                    .zip(values)
                    .for_each(|(byte, &value)| *byte = value.minus(low).into() as u8)
            },
        );
        count_bytes(self.cpu, &self.bytes, table);
    }

    /// Grows the table to hold `low..=high`, unless that would make it too long.
    fn cover(&mut self, low: i64, high: i64) -> bool {
        if self.table.is_empty() {
            self.first = low;
        }
        let last = self.first.saturating_add(self.table.len().saturating_sub(1) as i64);
        let (low, high) = (low.min(self.first), high.max(last));
        if low.abs_diff(high) >= TABLE_RANGE {
            return false;
        }
        if low < self.first {
            self.table.splice(..0, std::iter::repeat_n(0, low.abs_diff(self.first) as usize));
            self.first = low;
        }
        self.table.resize(low.abs_diff(high) as usize + 1, 0);
        true
    }

    /// Whether it is time to move the counts to the [`Totals`], so that threads hold little each.
    pub fn is_large(&self) -> bool {
        self.scattered.len() > 1 << 16
    }
}

/// The count of `low` is the first in `table`.
fn count_one_by_one<T: Lane>(cpu: Cpu, values: &[T], low: T, table: &mut [u64]) {
    let mut places = [0; 1024];
    for values in values.chunks(places.len()) {
        // SIMD subtracts, which leaves less to do for each value.
        let places = &mut places[..values.len()];
        cpu.run(
            #[inline(always)]
            || {
                for (place, &value) in places.iter_mut().zip(values) {
                    *place = value.into().wrapping_sub(low.into()) as u32;
                }
            },
        );
        let mut count = |&place: &u32| table[place as usize] += 1;
        // Groups let the compiler unroll the loop.
        let (groups, rest) = places.as_chunks::<8>();
        for group in groups {
            group.iter().for_each(&mut count);
        }
        rest.iter().for_each(count);
    }
}

/// The counts of all threads, for each output.
pub(super) struct Totals(Vec<FxHashMap<i64, u64>>);

impl Totals {
    pub fn new(outputs: usize) -> Self {
        Self(vec![FxHashMap::default(); outputs])
    }

    pub fn absorb(&mut self, counters: &mut [Counter]) -> Result<()> {
        for (totals, counter) in self.0.iter_mut().zip(counters) {
            let first = counter.first;
            let table =
                counter.table.drain(..).zip(0..).map(|(count, offset)| (first + offset, count));
            for (value, count) in
                table.chain(counter.scattered.drain()).filter(|&(_, count)| count > 0)
            {
                *totals.entry(value).or_default() += count;
            }
        }
        if self.0.iter().map(FxHashMap::len).sum::<usize>() > MAX_DISTINCT {
            return Err(Fault::limit(
                "more than 5,000,000 distinct outcomes came up, which is too many to tally",
            )
            .help("group them, as in `x // 1000`; ask a yes-or-no question; or play fewer times"));
        }
        Ok(())
    }

    pub fn finish(&mut self, program: &Compiled, discarded: u64) -> Vec<Tally> {
        let tally = |(totals, output): (FxHashMap<i64, u64>, &Output)| {
            let values =
                totals.into_iter().map(|(raw, count)| (program.value(output.is_text, raw), count));
            let mut counts: Vec<_> = values.collect();
            counts.sort_unstable();
            Tally { counts, discarded }
        };
        self.0.drain(..).zip(&program.outputs).map(tally).collect()
    }
}
