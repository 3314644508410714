//! Counts how often each value comes up.

use rustc_hash::FxHashMap;

use super::byte_count::count_bytes;
use super::column::bounds;
use super::tally::Tally;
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

/// One thread's counts for one output.
#[derive(Clone)]
pub(super) struct Counter {
    cpu: Cpu,
    /// The count of `first + i` is at `i`.
    table: Vec<u64>,
    first: i64,
    scattered: FxHashMap<i64, u64>,
    bytes: Vec<u8>,
    /// The output's slots. If it has several, they are counted together.
    width: usize,
    together: Together,
}

type Together = FxHashMap<Box<[i64]>, u64>;

impl Counter {
    pub fn new(cpu: Cpu, width: usize) -> Self {
        Self {
            cpu,
            table: Vec::new(),
            first: 0,
            scattered: FxHashMap::default(),
            bytes: Vec::new(),
            width,
            together: Together::default(),
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// `value` gives the number in a slot of a play.
    pub fn add_together(&mut self, plays: usize, value: impl Fn(usize, usize) -> i64) {
        let mut key = vec![0; self.width];
        for play in 0..plays {
            key.iter_mut().enumerate().for_each(|(cell, number)| *number = value(cell, play));
            match self.together.get_mut(&key[..]) {
                Some(count) => *count += 1,
                None => drop(self.together.insert(key[..].into(), 1)),
            }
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
        self.scattered.len() + self.together.len() * self.width > 1 << 16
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
pub(super) struct Totals(Vec<(FxHashMap<i64, u64>, Together)>);

impl Totals {
    pub fn new(outputs: usize) -> Self {
        Self(vec![Default::default(); outputs])
    }

    pub fn absorb(&mut self, counters: &mut [Counter]) -> Result<()> {
        let mut distinct = 0;
        for ((totals, together), counter) in self.0.iter_mut().zip(counters) {
            let first = counter.first;
            let table =
                counter.table.drain(..).zip(0..).map(|(count, offset)| (first + offset, count));
            for (value, count) in
                table.chain(counter.scattered.drain()).filter(|&(_, count)| count > 0)
            {
                *totals.entry(value).or_default() += count;
            }
            for (key, count) in counter.together.drain() {
                *together.entry(key).or_default() += count;
            }
            distinct += totals.len() + together.len() * counter.width;
        }
        if distinct > MAX_DISTINCT {
            return Err(Fault::limit(
                "more than 5,000,000 distinct outcomes came up, which is too many to tally",
            )
            .help("group them, as in `x // 1000`; ask a yes-or-no question; or play fewer times"));
        }
        Ok(())
    }

    pub fn finish(&mut self, program: &Compiled, discarded: u64) -> Vec<Tally> {
        let tally = |((totals, together), output): ((FxHashMap<i64, u64>, Together), &Output)| {
            let single = totals
                .into_iter()
                .map(|(raw, count)| (program.output_value(output, |_| raw), count));
            let joint = together
                .into_iter()
                .map(|(key, count)| (program.output_value(output, |it| key[it]), count));
            let (unmet, mut counts): (Vec<_>, Vec<_>) =
                single.chain(joint).partition(|(value, _)| *value == Value::Missing);
            counts.sort_unstable();
            Tally {
                trials: counts.iter().map(|(_, count)| count).sum(),
                counts,
                restarted: discarded,
                unmet: unmet.iter().map(|(_, count)| count).sum(),
            }
        };
        self.0.drain(..).zip(&program.outputs).map(tally).collect()
    }
}
