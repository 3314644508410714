//! One step of a fold.

use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

use dashu_int::UBig;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::binomial::{self, Binomial};
use super::machine::{Face, Flows, Registers};
use super::sheet::{Fold, Group, Sheet};
use crate::base::cost::{bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::weights::polynomial::Polynomial;

/// Places the dice of one group that show one face.
pub(super) struct Step<'a> {
    fold: &'a mut Fold,
    group: usize,
    face: Face<'a>,
    weight: UBig,
    takes_lots: bool,
    /// Whether the machine is fed now, or another group may still show this face.
    feeds: bool,
    meter: &'a Meter<'a>,
    next: Sheet,
    held: f64,
    /// For each n, C(n, k) w^k for the k that were needed so far.
    ways: FxHashMap<i64, Vec<UBig>>,
    /// The ways for so many dice of each group to show its later faces.
    rests: FxHashMap<(usize, i64), UBig>,
    /// In a rounded fold, for each n, the chances of the likely k.
    binomials: FxHashMap<i64, Binomial>,
}

impl<'a> Step<'a> {
    pub fn new(
        fold: &'a mut Fold,
        group: usize,
        face: Face<'a>,
        takes_lots: bool,
        feeds: bool,
        meter: &'a Meter<'a>,
    ) -> Self {
        let weight = fold.groups[group].faces.pop().map_or(UBig::ZERO, |(_, weight)| weight);
        fold.groups[group].rest -= &weight;
        let (next, ways, rests, binomials) = Default::default();
        Self {
            fold,
            group,
            face,
            weight,
            takes_lots,
            feeds,
            meter,
            next,
            held: 0.0,
            ways,
            rests,
            binomials,
        }
    }

    pub fn branch(&mut self, registers: Registers, mut series: Polynomial) -> Result<()> {
        let Group { source, left, .. } = self.fold.groups[self.group];
        let (n, is_last) = (registers[left], self.fold.groups[self.group].faces.is_empty());
        let counts = self.counts(n, is_last)?;
        let most = *counts.end();
        for k in counts {
            let mut next = registers.clone();
            next[left] -= k;
            let mut flows: Flows = smallvec![0; self.fold.machine.nodes.len()];
            for &(own, pending) in &self.fold.pending {
                next[pending] += if own == source { k } else { 0 };
                flows[own] = if self.feeds { std::mem::take(&mut next[pending]) } else { 0 };
            }
            let shift = if self.feeds {
                self.fold.machine.feed(&mut next, &mut flows, self.face)?
            } else {
                Some(0)
            };
            let Some(shift) = shift else {
                self.meter.spend(branch_work(&next))?;
                continue;
            };
            let matters = self.fold.machine.mattering(&next);
            // If more dice of this face would change nothing, all larger k are this one case.
            let is_final = self.takes_lots && !matters[source] && k < n;
            let mut factor =
                if is_final { self.at_least(n, k)? } else { self.exactly(n, k, is_last)? };
            if is_final {
                next[left] = 0;
            }
            for group in 0..self.fold.groups.len() {
                let Group { source, left, .. } = self.fold.groups[group];
                if self.feeds && !matters[source] && next[left] > 0 {
                    let dice = std::mem::take(&mut next[left]);
                    if !self.fold.is_rounded {
                        factor *= self.later_ways(group, dice)?;
                    }
                }
            }
            self.add(next, &mut series, shift, &factor, k == most)?;
            if is_final {
                break;
            }
        }
        Ok(())
    }

    /// The states after this step.
    pub fn finish(mut self) -> Sheet {
        if self.fold.is_rounded {
            self.next.retain(|_, series| {
                *series = series.round_down(binomial::UNITS);
                series.len() > 0
            });
        }
        self.next
    }

    /// How many of `n` dice may show the face.
    fn counts(&mut self, n: i64, is_last: bool) -> Result<RangeInclusive<i64>> {
        let Group { rest, is_drawn, .. } = &self.fold.groups[self.group];
        let copies = |weight: &UBig| i64::try_from(weight).unwrap_or(i64::MAX);
        let (own, others) = (copies(&self.weight), copies(rest));
        if !self.fold.is_rounded {
            return Ok(match (is_drawn, is_last) {
                (true, _) => (n - others).max(0)..=n.min(own),
                (false, true) => n..=n,
                (false, false) => 0..=n,
            });
        }
        if let Entry::Vacant(place) = self.binomials.entry(n) {
            place.insert(if *is_drawn {
                Binomial::drawn(n, own, others, self.meter)?
            } else {
                Binomial::new(n, &self.weight, rest, self.meter)?
            });
        }
        Ok(self.binomials[&n].counts())
    }

    /// If `is_last_use`, the series may be moved instead of copied.
    fn add(
        &mut self,
        registers: Registers,
        series: &mut Polynomial,
        shift: i64,
        factor: &UBig,
        is_last_use: bool,
    ) -> Result<()> {
        let mut work = branch_work(&registers);
        let width = self.fold.width();
        let mut added = 16.0 * registers.len() as f64;
        let target = self
            .next
            .entry(registers)
            .and_modify(|known| added = -known.bytes())
            .or_insert_with(|| Polynomial::new(width));
        if is_last_use
            && target.len() == 0
            && shift == 0
            && factor.is_one()
            && !self.fold.is_rounded
        {
            std::mem::swap(target, series);
        } else if !factor.is_zero() {
            work += target.add_scaled(series, shift, factor)?;
        }
        self.held += added + target.bytes();
        self.meter.fit(self.held + 64.0 * self.fold.machine.throws.len() as f64)?;
        self.meter.spend(work)
    }

    /// The weight of exactly `k` of `n` dice showing the face.
    fn exactly(&mut self, n: i64, k: i64, is_last: bool) -> Result<UBig> {
        if self.fold.is_rounded {
            return Ok(self.binomials[&n].exactly(k).clone());
        }
        let group = &self.fold.groups[self.group];
        if is_last || group.is_drawn {
            return group.ways(&self.weight, k as u64, self.meter);
        }
        let ways = self.ways.entry(n).or_insert_with(|| vec![UBig::ONE]);
        while let Some(last) = ways.last().filter(|_| ways.len() as i64 <= k) {
            let placed = ways.len() as u64;
            self.held += bytes(1.0, words(last));
            self.meter.spend(3.0 * product_work(words(last), words(&self.weight)))?;
            ways.push(last * &self.weight * (n as u64 + 1 - placed) / placed);
        }
        Ok(ways[k as usize].clone())
    }

    /// The weight of `k` or more of `n` dice showing the face, and the others any later one.
    fn at_least(&mut self, n: i64, k: i64) -> Result<UBig> {
        if self.fold.is_rounded {
            return Ok(self.binomials[&n].at_least(k));
        }
        let group = &self.fold.groups[self.group];
        let mut weight = group.ways(&(&group.rest + &self.weight), n as u64, self.meter)?;
        for fewer in *self.counts(n, false)?.start()..k {
            self.meter
                .spend(product_work(words(&weight), words(&weight) * (fewer as f64 / n as f64)))?;
            weight -= self.exactly(n, fewer, false)? * self.later_ways(self.group, n - fewer)?;
        }
        Ok(weight)
    }

    fn later_ways(&mut self, group: usize, dice: i64) -> Result<&UBig> {
        match self.rests.entry((group, dice)) {
            Entry::Occupied(known) => {
                self.meter.spend(words(known.get()))?;
                Ok(known.into_mut())
            }
            Entry::Vacant(place) => {
                let group = &self.fold.groups[group];
                Ok(place.insert(group.ways(&group.rest, dice as u64, self.meter)?))
            }
        }
    }
}

/// The work of one branch, apart from its weights.
fn branch_work(registers: &Registers) -> f64 {
    crate::base::cost::BRANCH + 2.0 * registers.len() as f64
}
