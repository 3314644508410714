//! Follows plays pass by pass in fixed point, and drops those that have become too unlikely.
//!
//! A node needs its edges only once a play gets there, so the chain may be far too large to list.

use smallvec::SmallVec;

use super::endings::Place;
use super::{Chain, Counts, Endings, Status};
use crate::base::cost;
use crate::base::fault::{Fault, Result, overflow};
use crate::base::hint::Change;
use crate::base::meter::{Meter, Pace};
use crate::base::weights::fixed::{self, Fixed};
use crate::base::weights::ordered::OrderedMap;

/// A chain that finds its edges when they are asked for.
pub(crate) trait Explorer {
    fn chain(&self) -> &Chain;
    fn explore(&mut self, node: usize) -> Result<()>;
}

impl Explorer for &Chain {
    fn chain(&self) -> &Chain {
        self
    }

    /// A node that is still unexplored lies beyond the horizon.
    fn explore(&mut self, _: usize) -> Result<()> {
        Ok(())
    }
}

/// A weight so small that hundreds of millions of them add up to less than the cut.
pub(super) fn negligible(cut: f64) -> Fixed {
    (fixed::from_f64(cut) >> 28).max(1)
}

pub(super) fn advise_larger_tail(fault: Fault, cut: f64) -> Fault {
    const LARGE_TAIL: f64 = 0.001;
    if !fault.is_limit() || cut >= LARGE_TAIL / 100.0 {
        return fault;
    }
    fault.hint("to follow the counters for fewer passes", Change::Tail(LARGE_TAIL))
}

pub(super) fn sum_of(counts: &Counts, added: &Counts) -> Result<Counts> {
    let mut sums = counts.clone();
    for (sum, &added) in sums.iter_mut().zip(added) {
        *sum = sum.checked_add(added).ok_or_else(overflow)?;
    }
    Ok(sums)
}

/// A place with its dense counter filled in.
pub(super) fn with_count(place: &Place, dense: Option<usize>, count: i64) -> Place {
    let mut place = place.clone();
    if let Some(dense) = dense {
        place.1[dense] = count;
    }
    place
}

/// The endings of some plays in a chain that is known in full.
pub(super) fn walk(
    mut chain: &Chain,
    plays: Vec<(Place, Fixed)>,
    can_end: &[bool],
    cut: f64,
    meter: &Meter<'_>,
) -> Result<Endings> {
    Walk::new(chain, plays, cut, meter)?.run(&mut chain, can_end, None)
}

/// The endings of a chain that is known only as far as its starts. After so many `passes`, a play
/// ends wherever it is.
pub(crate) fn walk_lazily(
    explorer: &mut dyn Explorer,
    passes: Option<u64>,
    cut: f64,
    meter: &Meter<'_>,
) -> Result<Endings> {
    // The first edges show which counter is dense.
    let first = explorer.chain().starts[0].0;
    explorer.explore(first)?;
    let chain = explorer.chain();
    let start = |(node, counts, weight): &(usize, Counts, _)| {
        ((*node, counts.clone()), fixed::chance(weight, &chain.total))
    };
    let plays = chain.starts.iter().map(start).collect();
    Walk::new(chain, plays, cut, meter)?.run(explorer, &[], passes)
}

/// Weights by the value of the dense counter.
#[derive(Default)]
struct Run {
    low: i64,
    weights: SmallVec<[Fixed; 1]>,
}

impl Run {
    /// Adds `weights` times a chance, with the first of them at `low`.
    fn add(&mut self, low: i64, weights: &[Fixed], chance: Fixed, meter: &Meter<'_>) -> Result<()> {
        low.checked_add(weights.len() as i64 - 1).ok_or_else(overflow)?;
        if self.weights.is_empty() {
            self.low = low;
        }
        let offset = self.low.abs_diff(low);
        if offset > 1024 {
            meter.fit(offset as f64 * size_of::<Fixed>() as f64)?;
        }
        if low < self.low {
            // Room to spare, or a falling count would move all its weights at every pass.
            let lowest = low.saturating_sub(self.weights.len() as i64 / 4);
            self.weights.insert_many(0, std::iter::repeat_n(0, lowest.abs_diff(self.low) as usize));
            self.low = lowest;
        }
        let first = low.abs_diff(self.low) as usize;
        if self.weights.len() < first + weights.len() {
            self.weights.resize(first + weights.len(), 0);
        }
        for (sum, &weight) in self.weights[first..].iter_mut().zip(weights) {
            *sum += fixed::times(weight, chance);
        }
        Ok(())
    }

    /// The weights without the ends that are below `floor`, and the value of the first.
    fn trimmed(&self, floor: Fixed) -> Option<(i64, &[Fixed])> {
        let first = self.weights.iter().position(|&weight| weight >= floor)?;
        let last = self.weights.iter().rposition(|&weight| weight >= floor)?;
        Some((self.low + first as i64, &self.weights[first..=last]))
    }
}

struct Walk<'a> {
    meter: &'a Meter<'a>,
    cut: f64,
    dense: Option<usize>,
    /// The dense counter is 0 in the places.
    playing: OrderedMap<Place, Run>,
    ends: OrderedMap<Place, Run>,
    chances: Vec<Fixed>,
}

impl<'a> Walk<'a> {
    fn new(
        chain: &Chain,
        plays: Vec<(Place, Fixed)>,
        cut: f64,
        meter: &'a Meter<'a>,
    ) -> Result<Self> {
        let (playing, ends, chances) = Default::default();
        let mut walk = Self { meter, cut, dense: chain.dense_counter(), playing, ends, chances };
        for ((node, mut counts), weight) in plays {
            let low = walk.dense.map_or(0, |dense| std::mem::take(&mut counts[dense]));
            walk.playing.entry((node, counts)).or_default().add(
                low,
                &[weight],
                fixed::ONE,
                meter,
            )?;
        }
        Ok(walk)
    }

    fn run(
        mut self,
        explorer: &mut dyn Explorer,
        can_end: &[bool],
        passes: Option<u64>,
    ) -> Result<Endings> {
        let cut = fixed::from_f64(self.cut);
        let mut pace = Pace::new(self.meter, passes.unwrap_or(0) as f64);
        let mut played = 0;
        while self.playing.values().flat_map(|run| &run.weights).sum::<Fixed>() > cut {
            self.play(explorer, can_end)?;
            played += 1;
            if Some(played) == passes {
                return Ok(self.endings(explorer.chain(), true));
            }
            pace.finish(1.0)?;
        }
        Ok(self.endings(explorer.chain(), false))
    }

    fn play(&mut self, explorer: &mut dyn Explorer, can_end: &[bool]) -> Result<()> {
        let (meter, floor) = (self.meter, negligible(self.cut));
        let mut next = OrderedMap::<Place, Run>::default();
        next.reserve(self.playing.len());
        for ((node, counts), run) in self.playing.drain(..) {
            let Some((low, weights)) =
                run.trimmed(floor).filter(|_| can_end.get(node) != Some(&false))
            else {
                continue;
            };
            if explorer.chain().status(node) == Status::Unexplored {
                explorer.explore(node)?;
            }
            let chain = explorer.chain();
            chain.round_moves(&mut self.chances);
            let edges = chain.edges(node);
            meter.spend(
                edges.len() as f64
                    * (cost::ROUNDED_EDGE + weights.len() as f64 * cost::ROUNDED_PRODUCT),
            )?;
            for edge in edges {
                let mut counts = sum_of(&counts, chain.added(edge))?;
                let shift = self.dense.map_or(0, |dense| std::mem::take(&mut counts[dense]));
                let is_over =
                    matches!(chain.status(edge.to as usize), Status::Ended | Status::Lost);
                let runs = if is_over { &mut self.ends } else { &mut next };
                let target = runs.entry((edge.to as usize, counts)).or_default();
                target.add(
                    low.checked_add(shift).ok_or_else(overflow)?,
                    weights,
                    self.chances[edge.with as usize],
                    meter,
                )?;
            }
            meter.fit((next.len() + self.ends.len()) as f64 * cost::ENDING_BYTES)?;
        }
        self.playing = next;
        let weights = |runs: &OrderedMap<Place, Run>| {
            runs.values().map(|run| run.weights.len() as f64).sum::<f64>()
        };
        meter.spend(self.ends.len() as f64)?;
        meter.fit(weights(&self.playing) * cost::EDGE_BYTES)?;
        let fits = meter.fit(weights(&self.ends) * cost::ENDING_BYTES);
        fits.map_err(|fault| advise_larger_tail(fault, self.cut))
    }

    fn endings(self, chain: &Chain, ends_all: bool) -> Endings {
        let (mut ends, mut never) = (Vec::new(), 0);
        for (place, run) in self.ends.iter().chain(self.playing.iter().filter(|_| ends_all)) {
            for (&weight, step) in run.weights.iter().zip(0..) {
                if chain.status(place.0) == Status::Lost {
                    never += weight;
                } else {
                    ends.push((with_count(place, self.dense, run.low + step), weight));
                }
            }
        }
        Endings::rounded(ends, never)
    }
}
