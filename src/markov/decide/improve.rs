//! Strategy iteration, after Hoffman and Karp: the second player finds the best reply to the
//! first's picks, and then the first improves on them.
//!
//! The first picks are certain to end the game. A pick changes only for a gain, so picks that could
//! go round for ever must gain on each round.

use super::cycle::{Cycle, TRAP};
use super::ending::LazyArrivals;
use super::evaluate::Elimination;
use super::number::Number;
use super::{Failure, Mover};
use crate::base::fault::Result;
use crate::base::meter::Meter;

/// A float is better than another if it is so by this share, and they are tied within that one.
const GAIN: f64 = 1e-13;
const TIE: f64 = 1e-12;
/// So many times, both players improve at once. That is mostly much quicker, but need not settle.
const BOLD_ROUNDS: usize = 8;

impl<N: Number> Cycle<N> {
    /// Leaves the values of best play, and the first picks that have them and cannot stall.
    pub(super) fn solve(
        &mut self,
        arrivals: &LazyArrivals,
        meter: &Meter<'_>,
    ) -> Result<(), Failure> {
        self.close_traps(arrivals, meter)?;
        self.improve(arrivals, meter)?;
        let floor = self.floor();
        let is_tied = |cycle: &Self, place: usize, index: usize| {
            let (with, value) = (&cycle.moves[index], &cycle.values[place]);
            let worth = cycle.worth(with);
            with.to != TRAP
                && !worth.exceeds(value, TIE, floor)
                && !value.exceeds(&worth, TIE, floor)
        };
        for place in self.places().filter(|&place| self.movers[place].is_player()) {
            let earlier = self.moves_at(place).start..self.picks[place] as usize;
            if let Some(first) = earlier.into_iter().find(|&index| is_tied(self, place, index)) {
                self.picks[place] = first as u32;
            }
        }
        if self.plainly_ends() {
            return Ok(());
        }
        self.pass_over_stalls(arrivals, is_tied);
        require_none_stuck(&self.pick_ways_out(arrivals, is_tied))
    }

    /// Goes on from picks that are certain to end the game.
    pub(super) fn improve(
        &mut self,
        arrivals: &LazyArrivals,
        meter: &Meter<'_>,
    ) -> Result<(), Failure> {
        let (mut room, floor) = (Elimination::new(self), self.floor());
        let has_second = self.movers.contains(&Mover::Second);
        let mut bold_rounds = if has_second { BOLD_ROUNDS } else { 0 };
        loop {
            self.evaluate(&mut room, meter)?;
            if bold_rounds > 0 {
                let picks = self.picks.clone();
                if !self.sweep(true, floor, meter)? {
                    return Ok(());
                }
                bold_rounds -= 1;
                if !self.plainly_ends() {
                    (self.picks, bold_rounds) = (picks, 0);
                }
                continue;
            }
            if has_second && self.sweep(false, floor, meter)? {
                continue;
            }
            if !self.sweep(true, floor, meter)? {
                return Ok(());
            }
            if self.is_dense {
                require_none_stuck(&self.pick_ways_out(arrivals, |_, _, _| false))?;
            }
        }
    }

    /// Takes the best move at each place of the second player, or of both. Returns whether any was new.
    fn sweep(&mut self, for_both: bool, floor: f64, meter: &Meter<'_>) -> Result<bool> {
        let (mut has_changed, mut work) = (false, 0.0);
        for place in self.places() {
            let (mover, mut value) = (self.movers[place], self.expected(place));
            if mover == Mover::Second || mover == Mover::First && for_both {
                for index in self.moves_at(place).filter(|&index| self.moves[index].to != TRAP) {
                    let worth = self.worth(&self.moves[index]);
                    let (more, less) =
                        if mover == Mover::First { (&worth, &value) } else { (&value, &worth) };
                    if more.exceeds(less, GAIN, floor) {
                        (self.picks[place], value, has_changed) = (index as u32, worth, true);
                    }
                }
            }
            work += self.moves_at(place).len() as f64 * value.work();
            if N::IS_EXACT {
                meter.spend(std::mem::take(&mut work))?;
            }
            self.values[place] = value;
        }
        meter.spend(work).map(|()| has_changed)
    }
}

fn require_none_stuck(stuck: &[usize]) -> Result<(), Failure> {
    stuck.first().map_or(Ok(()), |&place| Err(Failure::Unbounded(place as u32)))
}
