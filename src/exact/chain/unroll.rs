//! The distribution of a loop's counters, found pass by pass until little is left playing.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::ascend::Levels;
use super::mass::{Mass, to_table};
use super::{Chain, Components, Counts, Node};
use crate::budget::cost::{bytes, product_work, words};
use crate::budget::meter::Meter;
use crate::exact::table::{State, Table, state_bytes};
use crate::fraction::Fraction;
use crate::lang::ops::Binary;
use crate::lang::source::Result;
use crate::weights::ordered::OrderedMap;
use crate::weights::series::{Series, UNIT_BITS, width_for};
use crate::weights::totals::common_total;

/// Denominators grow with each pass. Past this many bits, weights are rounded down to a fixed
/// precision. They stay lower bounds, and what is lost counts as unresolved.
const MAX_EXACT_BITS: usize = 2048;

/// The fixed precision has at least this many bits more than the cut needs.
const GUARD_BITS: isize = 96;

const MAX_LONG_WEIGHTS: usize = 10_000;

/// The weight in each node. One counter is the series' exponent, and the others are in the key.
type Sheet = OrderedMap<(usize, Counts), Series>;

impl Chain {
    /// The endings with their counters, and a node from which there is none. Without a `cut` the
    /// chain has no cycle, and is followed to its end.
    pub(super) fn unroll(
        &self,
        components: &Components,
        cut: Option<f64>,
        meter: &Meter<'_>,
    ) -> Result<(Table, Option<usize>)> {
        let hopeful = self.hopeful(components);
        let (never, stuck) = match hopeful.contains(&false) {
            true => self.absorb(components, meter).map(|(table, stuck)| (table.never, stuck))?,
            false => (RBig::ZERO, None),
        };
        let mut walk = Walk::new(self, hopeful, meter)?;
        let mut precision = None;
        while !walk.sheet.is_empty() {
            walk.pass(precision)?;
            let Some(cut) = cut else { continue };
            if precision.is_none() && walk.total.bit_len() > MAX_EXACT_BITS {
                let bits = (GUARD_BITS - cut.log2() as isize) as usize;
                precision = Some(bits / UNIT_BITS + 1);
                walk.round(precision.unwrap_or_default())?;
                if self.only_ascends() {
                    walk.ascend(cut)?;
                }
            }
            let playing: UBig = walk.sheet.values().map(Series::sum).sum();
            if Fraction::new(playing, walk.total.clone()).to_f64() <= cut {
                break;
            }
        }
        Ok((to_table(walk.ends.into_iter().collect(), never, meter)?, stuck))
    }

    /// For each node, whether a play there can still end, or be cut off.
    fn hopeful(&self, components: &Components) -> Vec<bool> {
        let mut hopeful = vec![false; self.nodes.len()];
        for members in components.iter().rev() {
            let can_end = members.iter().map(|&node| node as usize).any(|node| {
                let edges = self.edges(node);
                let leaks =
                    || edges.iter().map(|edge| &edge.weight).sum::<UBig>() < self.rows[node].1;
                self.nodes[node] != Node::Lost
                    && (edges.iter().any(|edge| hopeful[edge.to as usize]) || leaks())
            });
            members.iter().for_each(|&node| hopeful[node as usize] = can_end);
        }
        hopeful
    }

    /// The counter that is spread most widely and still densely, if any is dense.
    fn dense_counter(&self) -> Option<usize> {
        let spread = |values: &mut dyn Iterator<Item = i64>| {
            let mut values: Vec<i64> = values.collect();
            values.sort_unstable();
            values.dedup();
            let range =
                values.first().zip(values.last()).map_or(0, |(low, high)| low.abs_diff(*high));
            (range <= 8 * values.len() as u64).then_some(range)
        };
        let ranges = (0..self.counters.len()).filter_map(|counter| {
            spread(&mut self.starts.iter().map(|(_, counts, _)| counts[counter]))?;
            Some((
                spread(
                    &mut self.increments.iter().skip(counter).step_by(self.counters.len()).copied(),
                )?,
                counter,
            ))
        });
        ranges.max().map(|(_, counter)| counter)
    }
}

struct Walk<'a> {
    chain: &'a Chain,
    meter: &'a Meter<'a>,
    hopeful: Vec<bool>,
    dense: Option<usize>,
    sheet: Sheet,
    total: UBig,
    ends: OrderedMap<State, Mass>,
    end_bytes: f64,
}

impl<'a> Walk<'a> {
    fn new(chain: &'a Chain, hopeful: Vec<bool>, meter: &'a Meter<'a>) -> Result<Self> {
        let (dense, total) = (chain.dense_counter(), chain.total.clone());
        let mut walk = Self {
            chain,
            meter,
            hopeful,
            dense,
            sheet: Sheet::default(),
            total,
            ends: OrderedMap::default(),
            end_bytes: 0.0,
        };
        let one = Series::from_terms(&[(0, UBig::ONE)], 1);
        for (node, counts, weight) in chain.starts.iter().filter(|(node, ..)| walk.hopeful[*node]) {
            let mut counts = counts.clone();
            let shift = dense.map_or(0, |dense| std::mem::take(&mut counts[dense]));
            let series = walk
                .sheet
                .entry((*node, counts))
                .or_insert_with(|| Series::new(width_for(&chain.total)));
            series.add_scaled(&one, shift, weight)?;
        }
        Ok(walk)
    }

    /// Plays one more pass. With a `precision` in units, chances are rounded down to it.
    fn pass(&mut self, precision: Option<usize>) -> Result<()> {
        let (chain, meter) = (self.chain, self.meter);
        let step = match precision {
            Some(units) => UBig::ONE << (units * UNIT_BITS),
            None => common_total(self.sheet.keys().map(|(node, _)| &chain.rows[*node].1), meter)?,
        };
        self.total *= &step;
        let (width, mut next) = (width_for(&self.total), Sheet::default());
        let mut held = self.end_bytes;
        for ((node, counts), series) in self.sheet.drain(..) {
            let total = &chain.rows[node].1;
            for index in
                chain.edge_range(node).filter(|&index| self.hopeful[chain.edges[index].to as usize])
            {
                let (edge, mut counts) = (&chain.edges[index], counts.clone());
                for (count, &added) in counts.iter_mut().zip(chain.increments(index)) {
                    *count = Binary::Add.apply(*count, added)?;
                }
                let shift = self.dense.map_or(0, |dense| std::mem::take(&mut counts[dense]));
                let factor =
                    if *total == step { edge.weight.clone() } else { &edge.weight * &step / total };
                let target =
                    next.entry((edge.to as usize, counts)).or_insert_with(|| Series::new(width));
                let before = if target.len() == 0 { 0.0 } else { target.bytes() };
                meter.spend(250.0 + target.add_scaled(&series, shift, &factor)?)?;
                held += target.bytes() - before;
            }
            meter.fit(held)?;
        }
        if let Some(units) = precision {
            self.total = step;
            next.values_mut().for_each(|series| *series = series.round_down(units));
        }
        self.sheet = next;
        self.collect_ends()
    }

    fn collect_ends(&mut self) -> Result<()> {
        let chain = self.chain;
        let is_over = |(node, _): &(usize, Counts), series: &mut Series| {
            series.len() == 0 || matches!(chain.nodes[*node], Node::Ended(_))
        };
        for ((node, mut counts), series) in self.sheet.extract_if(.., is_over) {
            let Node::Ended(state) = &chain.nodes[node] else { continue };
            for (exponent, weight) in series.terms() {
                self.dense.into_iter().for_each(|dense| counts[dense] = exponent);
                let mut state = state.clone();
                chain
                    .counters
                    .iter()
                    .zip(&counts)
                    .for_each(|(&column, &count)| state[column] = count);
                let entry_bytes = state_bytes(state.len()) + bytes(3.0, words(&self.total));
                let end = self.ends.entry(state).or_default();
                self.end_bytes += if end.weight.is_zero() { entry_bytes } else { 0.0 };
                self.meter
                    .spend(300.0 + end.add(&Mass::new(weight, self.total.clone()), &UBig::ONE))?;
            }
        }
        self.meter.fit(self.end_bytes).map_err(super::suggest_larger_tail)
    }

    /// Finishes a rounded walk in order of the counter's value.
    fn ascend(&mut self, cut: f64) -> Result<()> {
        let mut levels = Levels::new();
        for ((node, counts), series) in self.sheet.drain(..) {
            // One of the two holds the counter, and the other is zero.
            series.terms().for_each(|(exponent, weight)| {
                *levels.entry(exponent + counts[0]).or_default().entry(node).or_default() += weight
            });
        }
        let ends =
            self.chain.ascend(levels, &self.hopeful, self.total.bit_len() - 1, cut, self.meter)?;
        // A few long denominators are not worth lengthening a great many weights.
        if ends.len() > MAX_LONG_WEIGHTS {
            self.ends.values_mut().for_each(|end| {
                *end = Mass::new(&end.weight * &self.total / &end.total, self.total.clone())
            });
        }
        for (state, weight) in ends {
            self.meter.spend(
                300.0
                    + self
                        .ends
                        .entry(state)
                        .or_default()
                        .add(&Mass::new(weight, self.total.clone()), &UBig::ONE),
            )?;
        }
        Ok(())
    }

    /// Changes to a total of `precision` units, rounding every weight down.
    fn round(&mut self, precision: usize) -> Result<()> {
        let dropped = width_for(&self.total) + 1;
        let factor = (UBig::ONE << ((precision + dropped) * UNIT_BITS)) / &self.total;
        for series in self.sheet.values_mut() {
            let mut scaled = Series::new(precision + dropped + 1);
            self.meter.spend(
                scaled.add_scaled(series, 0, &factor)? + product_work(words(&factor), 1.0),
            )?;
            *series = scaled.round_down(dropped);
        }
        self.total = UBig::ONE << (precision * UNIT_BITS);
        Ok(())
    }
}
