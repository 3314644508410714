//! The distribution of a chain's counters, found pass by pass until little is left playing.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::endings::Place;
use super::mass::Mass;
use super::walk::{self, advise_larger_tail};
use super::{Chain, Components, Endings, Status};
use crate::base::cost::{self, bytes, words};
use crate::base::fault::Result;
use crate::base::fraction::Fraction;
use crate::base::meter::{Meter, Pace};
use crate::base::weights::fixed;
use crate::base::weights::ordered::OrderedMap;
use crate::base::weights::polynomial::{Polynomial, UNIT_BITS, width_for};
use crate::base::weights::totals::common_total;

/// Where plays can go round, the counts have no last value and are cut off in any case. Their
/// chances stay exact only until the denominators are this long.
const MAX_EXACT_BITS: usize = 2048;
/// After this much work, the passes stay exact only if they can all be.
const EARLY_EXACT_WORK: f64 = 1e8;
/// For a tail that fixed point cannot reach, the precision has this many bits more than it needs.
const GUARD_BITS: isize = 96;
/// A few long denominators are not worth lengthening more weights than this.
const MAX_LONG_WEIGHTS: usize = 10_000;

/// How far to follow the counters.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    /// Until no more than this chance is still playing.
    pub cut: f64,
    /// A count that is very long may be followed just to its quartiles.
    pub may_sketch: bool,
    /// No chance will be shown, so fractions are worth little work.
    pub is_for_summary: bool,
}

impl Chain {
    /// The exact endings of a chain without cycles.
    pub fn unroll_to_the_end(&self, components: &Components, meter: &Meter<'_>) -> Result<Endings> {
        let can_end = self.can_end(components);
        let mut pace = Pace::new(meter, self.count_crossings(meter)?);
        let mut passes = Passes::new(self, &can_end, meter)?;
        while !passes.playing.is_empty() {
            let crossed = passes.play()?;
            pace.finish(crossed)?;
        }
        let endings = Endings::exact(passes.ends.into_iter().collect(), meter)?;
        self.with_never(endings, &can_end, components, meter)
    }

    /// The endings as lower bounds. The first passes are exact if `starts_exact` is set.
    pub fn unroll(
        &self,
        components: &Components,
        depth: Depth,
        starts_exact: bool,
        meter: &Meter<'_>,
    ) -> Result<Endings> {
        let can_end = self.can_end(components);
        let mut passes = Passes::new(self, &can_end, meter)?;
        if starts_exact {
            passes.play_exactly(depth)?;
        }
        let endings = if passes.is_done(depth.cut) {
            Endings::exact(passes.ends.into_iter().collect(), meter)?
        } else if depth.cut < fixed::LEAST_TAIL / 10.0 {
            passes.finish_precisely(depth.cut)?
        } else {
            passes.finish_in_fixed_point(depth)?
        };
        self.with_never(endings, &can_end, components, meter)
    }

    fn with_never(
        &self,
        endings: Endings,
        can_end: &[bool],
        components: &Components,
        meter: &Meter<'_>,
    ) -> Result<Endings> {
        if !can_end.contains(&false) {
            return Ok(endings);
        }
        let Endings { never, stuck, .. } = match self.absorb(components, meter) {
            Err(fault) if fault.is_limit() && endings.is_rounded => {
                self.drain(components, meter)?
            }
            absorbed => absorbed?,
        };
        Ok(Endings { never, stuck, ..endings })
    }
}

struct Passes<'a> {
    chain: &'a Chain,
    meter: &'a Meter<'a>,
    can_end: &'a [bool],
    dense: Option<usize>,
    /// The weight in each place. The dense counter is the series' exponent, and 0 in the place.
    playing: OrderedMap<Place, Polynomial>,
    total: UBig,
    /// If it is set, chances are rounded down to so many units.
    precision: Option<usize>,
    ends: OrderedMap<Place, Mass>,
    end_bytes: f64,
}

impl<'a> Passes<'a> {
    fn new(chain: &'a Chain, can_end: &'a [bool], meter: &'a Meter<'a>) -> Result<Self> {
        let (dense, total) = (chain.dense_counter(), chain.total.clone());
        let mut playing = OrderedMap::default();
        for (node, counts, weight) in chain.starts.iter().filter(|(node, ..)| can_end[*node]) {
            let mut counts = counts.clone();
            let shift = dense.map_or(0, |dense| std::mem::take(&mut counts[dense]));
            let series = playing
                .entry((*node, counts))
                .or_insert_with(|| Polynomial::new(width_for(&total)));
            series.add_scaled(&Polynomial::one(), shift, weight)?;
        }
        let ends = OrderedMap::default();
        Ok(Self {
            chain,
            meter,
            can_end,
            dense,
            playing,
            total,
            precision: None,
            ends,
            end_bytes: 0.0,
        })
    }

    fn is_done(&self, cut: f64) -> bool {
        let playing: UBig = self.playing.values().map(Polynomial::sum).sum();
        Fraction::new(playing, self.total.clone()).to_f64() <= cut
    }

    /// Plays the first passes, and all the others too if their fractions are affordable.
    fn play_exactly(&mut self, depth: Depth) -> Result<()> {
        let (chain, meter) = (self.chain, self.meter);
        let is_over =
            |passes: &Self| passes.is_done(depth.cut) || passes.total.bit_len() > MAX_EXACT_BITS;
        let last_early_work = meter.spent() + EARLY_EXACT_WORK.min(meter.share(0.1));
        let mut played = 0;
        while !is_over(self) && meter.spent() < last_early_work {
            self.play()?;
            played += 1;
        }
        if is_over(self) || depth.is_for_summary {
            return Ok(());
        }
        let mut playing = vec![0.0; chain.len()];
        for ((node, _), series) in &self.playing {
            playing[*node] += Fraction::new(series.sum(), self.total.clone()).to_f64();
        }
        let bits_so_far = (self.total.bit_len() - chain.total.bit_len()).max(1);
        let most_passes = 1 + played * (MAX_EXACT_BITS - self.total.bit_len()) / bits_so_far;
        let crossings =
            chain.crossings_to_cut(playing, self.can_end, depth.cut, most_passes, meter);
        // Segments are there to save time, and not to make room for longer fractions.
        let is_affordable = |crossings: &f64| {
            meter.afford(crossings * chain.saving_by_segments() * cost::EXACT_EDGE).is_ok()
        };
        let Some(crossings) = crossings.filter(is_affordable) else { return Ok(()) };
        let mut pace = Pace::new(meter, crossings);
        while !is_over(self) {
            let crossed = self.play()?;
            if pace.finish(crossed).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Plays one more pass, and returns how many edges it followed.
    fn play(&mut self) -> Result<f64> {
        let (chain, meter) = (self.chain, self.meter);
        let step = match self.precision {
            Some(units) => UBig::ONE << (units * UNIT_BITS),
            None => {
                common_total(self.playing.keys().map(|(node, _)| chain.total_at(*node)), meter)?
            }
        };
        self.total *= &step;
        let (width, mut next) =
            (width_for(&self.total), OrderedMap::<Place, Polynomial>::default());
        let (mut held, mut nodes) = (self.end_bytes, Vec::new());
        for ((node, counts), series) in self.playing.drain(..) {
            let total = chain.total_at(node);
            nodes.push(node);
            for edge in chain.edges(node).iter().filter(|edge| self.can_end[edge.to as usize]) {
                let mut counts = walk::sum_of(&counts, chain.added(edge))?;
                let shift = self.dense.map_or(0, |dense| std::mem::take(&mut counts[dense]));
                let weight = chain.weight(edge);
                let factor = if *total == step { weight.clone() } else { weight * &step / total };
                let target = next
                    .entry((edge.to as usize, counts))
                    .or_insert_with(|| Polynomial::new(width));
                let before = if target.len() == 0 { 0.0 } else { target.bytes() };
                meter.spend(cost::EXACT_EDGE + target.add_scaled(&series, shift, &factor)?)?;
                held += target.bytes() - before;
            }
            meter.fit(held)?;
        }
        if let Some(units) = self.precision {
            self.total = step;
            for series in next.values_mut() {
                *series = series.round_down(units);
            }
        }
        self.playing = next;
        self.collect_ends()?;
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes.iter().map(|&node| chain.edges(node).len() as f64).sum())
    }

    fn collect_ends(&mut self) -> Result<()> {
        let chain = self.chain;
        let is_over = |(node, _): &Place, series: &mut Polynomial| {
            series.len() == 0 || chain.status(*node) == Status::Ended
        };
        for (place, series) in self.playing.extract_if(.., is_over) {
            for (exponent, weight) in series.terms() {
                let end =
                    self.ends.entry(walk::with_count(&place, self.dense, exponent)).or_default();
                if end.weight.is_zero() {
                    self.end_bytes += bytes(3.0, words(&self.total)) + cost::ENDING_BYTES / 2.0;
                }
                self.meter.spend(
                    cost::ENDING + end.add(&Mass::new(weight, self.total.clone()), &UBig::ONE),
                )?;
            }
        }
        self.meter.fit(self.end_bytes)
    }

    fn plays(&self) -> impl Iterator<Item = (Place, UBig)> {
        self.playing.iter().flat_map(|(place, series)| {
            series
                .terms()
                .map(|(exponent, weight)| (walk::with_count(place, self.dense, exponent), weight))
        })
    }

    fn finish_in_fixed_point(self, depth: Depth) -> Result<Endings> {
        let plays = self
            .plays()
            .map(|(place, weight)| (place, fixed::chance(&weight, &self.total)))
            .collect();
        let late = match self.chain.longest_step() {
            Some(step) => self.chain.ascend(plays, step, self.can_end, depth, self.meter)?,
            None => walk::walk(self.chain, plays, self.can_end, depth.cut, self.meter)?,
        };
        self.followed_by(late)
    }

    /// The endings so far, and some later ones.
    fn followed_by(self, mut late: Endings) -> Result<Endings> {
        if late.rows.len() > MAX_LONG_WEIGHTS || self.ends.is_empty() {
            let round =
                |(place, mass): (Place, Mass)| (place, mass.weight * &late.total / mass.total);
            late.rows
                .extend(self.ends.into_iter().map(round).filter(|(_, weight)| !weight.is_zero()));
            return Ok(late);
        }
        let mut ends: Vec<(Place, Mass)> = self.ends.into_iter().collect();
        ends.extend(
            late.rows
                .into_iter()
                .map(|(place, weight)| (place, Mass::new(weight, late.total.clone()))),
        );
        let Endings { rows, total, .. } = Endings::exact(ends, self.meter)?;
        Ok(Endings { rows, total, ..late })
    }

    /// Goes on with as many digits as a tiny cut needs.
    fn finish_precisely(mut self, cut: f64) -> Result<Endings> {
        let precision = (GUARD_BITS - cut.log2() as isize) as usize / UNIT_BITS + 1;
        let dropped = width_for(&self.total) + 1;
        let factor = (UBig::ONE << ((precision + dropped) * UNIT_BITS)) / &self.total;
        for series in self.playing.values_mut() {
            let mut scaled = Polynomial::new(precision + dropped + 1);
            self.meter.spend(scaled.add_scaled(series, 0, &factor)?)?;
            *series = scaled.round_down(dropped);
        }
        (self.total, self.precision) = (UBig::ONE << (precision * UNIT_BITS), Some(precision));
        if self.chain.segments() == 1 && self.chain.only_moves(1) {
            let (plays, bits) = (self.plays().collect(), precision * UNIT_BITS);
            let rows = self.chain.ascend_long(plays, self.can_end, bits, cut, self.meter)?;
            let late = Endings {
                rows,
                total: self.total.clone(),
                ..Endings::exact(Vec::new(), self.meter)?
            };
            return self.followed_by(late);
        }
        while !self.is_done(cut) {
            self.play().map_err(|fault| advise_larger_tail(fault, cut))?;
        }
        Endings::exact(self.ends.into_iter().collect(), self.meter)
    }
}
