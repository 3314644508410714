//! Finds the warm-up of an endless game, by looking at the same trial games early and late.
//!
//! In a long run, as many games cross any value upwards between two times as cross it downwards.
//! That holds for every value, so it compares whole distributions, and it shows even a few games
//! that fall where none comes back from.

use std::sync::Arc;

use super::batch::{Batch, Batcher};
use super::engine::Numbers;
use super::sizes::Pacing;
use super::watched::{Shown, Watched};
use crate::base::fault::Result;
use crate::die::lane::Cpu;
use crate::interpret::player::Watch;
use crate::interpret::start::{Start, WarmUp};
use crate::lang::ir::Slot;

const GAMES: usize = 1024;
/// Each look is so many times earlier than the last. No period fits an irrational ratio twice.
const EARLIER: f64 = 2.618_034;
/// So many earlier looks must agree with the last one. The warm-up leaves one of them to spare.
const LEAST_LOOKS: usize = 2;
/// Luck alone gets `imbalance` this high about once in 16,000 times.
const CLEAR_IMBALANCE: f64 = 16.0;
/// If fewer games than this change a variable at all, a drift among them may not be clear.
const LEAST_CHANGED: usize = 64;
/// These are even over any period that divides one of them, and nearly so over other short ones.
const PHASES: [u64; 2] = [840, 600];
/// The same for games that are too slow for that.
const FEW_PHASES: [u64; 2] = [12, 10];
const LEAST_PASSES_FOR_PHASES: u64 = 5000;

/// How long the trial games are.
#[derive(Clone, Copy)]
pub(super) struct Length {
    pub passes: u64,
    /// The period of the game's clocks, or 1.
    pub period: u64,
}

/// Why a game cannot be taken to have settled.
pub(super) enum Doubt {
    /// With the farthest value that it got to.
    Grows(Slot, i64),
    Drifts(String),
    SeldomChanges(String),
}

pub(super) struct Trial<'a> {
    watched: &'a Watched,
    batcher: Batcher<'a>,
}

impl<'a> Trial<'a> {
    pub fn new(watched: &'a Watched, cpu: Cpu, limit: u64, watch: Watch<'a>) -> Self {
        Self { watched, batcher: Batcher::new(&watched.program, cpu, limit, watch) }
    }

    /// The shortest warm-up after which games are like those of so many passes.
    pub fn warm_up(&mut self, Length { passes, period }: Length) -> Result<Result<WarmUp, Doubt>> {
        let mut phases = if passes >= LEAST_PASSES_FOR_PHASES { PHASES } else { FEW_PHASES };
        phases[1] = phases[1].next_multiple_of(period);
        let late = self.values_after(WarmUp { passes, phases })?;
        if let Some(doubt) = self.seldom_changed(&late) {
            return Ok(Err(doubt));
        }
        let mut looks = vec![WarmUp { passes, phases }];
        loop {
            let passes = (looks[looks.len() - 1].passes as f64 / EARLIER) as u64;
            let early = self.values_after(WarmUp { passes, phases })?;
            match self.difference(&early, &late) {
                Some(doubt) if looks.len() <= LEAST_LOOKS => return Ok(Err(doubt)),
                Some(_) => break,
                None => looks.push(WarmUp { passes, phases }),
            }
            // A shorter warm-up would save little beside the phases.
            if looks.len() > LEAST_LOOKS && passes < phases[0] {
                break;
            }
        }
        Ok(Ok(looks[looks.len() - 2]))
    }

    /// Each output in each of the trial games, which are the same games every time.
    fn values_after(&mut self, warm_up: WarmUp) -> Result<Numbers> {
        let pacing = Pacing { start: Arc::new(Start::WarmUp(warm_up)), passes: 1, games: GAMES };
        let (plays, pacing) = (GAMES, Some(&pacing));
        let batch = Batch { seed: 0, index: 0, plays, plays_of_run: plays as u64, pacing };
        Ok(self.batcher.play(batch)?.results.to_numbers())
    }

    fn name(&self, place: usize) -> String {
        self.watched.program.outputs[place].name.clone()
    }

    fn seldom_changed(&self, late: &Numbers) -> Option<Doubt> {
        for (place, shown) in self.watched.shown.iter().enumerate() {
            let changed = late[place].iter().filter(|&&value| value != 0).count();
            if matches!(shown, Shown::HasChanged) && changed < LEAST_CHANGED {
                return Some(Doubt::SeldomChanges(self.name(place)));
            }
        }
        None
    }

    fn difference(&self, early: &Numbers, late: &Numbers) -> Option<Doubt> {
        for (place, shown) in self.watched.shown.iter().enumerate() {
            let (early, late) = (&early[place], &late[place]);
            if matches!(shown, Shown::HasChanged) || imbalance(early, late) < CLEAR_IMBALANCE {
                continue;
            }
            return Some(match (shown, has_spread(early, late)) {
                (Shown::Variable(slot), Some(farthest)) => Doubt::Grows(*slot, farthest),
                _ => Doubt::Drifts(self.name(place)),
            });
        }
        None
    }
}

/// How unlike a fair coin the crossings of any one value are, as the largest G statistic.
fn imbalance(early: &[i64], late: &[i64]) -> f64 {
    // At each value, how many more games start to cross upwards and downwards.
    let mut steps: Vec<(i64, [i32; 2])> = Vec::new();
    for (&early, &late) in early.iter().zip(late) {
        let [up, down] = [i32::from(early < late), i32::from(early > late)];
        steps.push((early.min(late), [up, down]));
        steps.push((early.max(late), [-up, -down]));
    }
    steps.sort_unstable();
    let (mut up, mut down, mut largest) = (0, 0, 0.0);
    for at_value in steps.chunk_by(|a, b| a.0 == b.0) {
        for (_, [more_up, more_down]) in at_value {
            (up, down) = (up + more_up, down + more_down);
        }
        let half = f64::from(up + down) / 2.0;
        let term = |count: f64| if count > 0.0 { count * (count / half).ln() } else { 0.0 };
        largest = f64::max(largest, 2.0 * (term(up.into()) + term(down.into())));
    }
    largest
}

/// The farthest of the late values, if they lie well outside the early ones.
fn has_spread(early: &[i64], late: &[i64]) -> Option<i64> {
    const WIDER: f64 = 1.2;
    let ends = |values: &[i64]| Some((*values.iter().min()?, *values.iter().max()?));
    let ((low, high), (late_low, late_high)) = (ends(early)?, ends(late)?);
    let width = |low: i64, high: i64| low.abs_diff(high) as f64;
    let has_spread = width(low.min(late_low), high.max(late_high)) > WIDER * width(low, high) + 1.0;
    let is_upward = late_high.saturating_sub(high) >= low.saturating_sub(late_low);
    has_spread.then_some(if is_upward { late_high } else { late_low })
}
