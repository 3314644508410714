//! Fills a batch with plays that `given` keeps, or gives up on a condition that is too rare.

use super::batch::{Batch, Batcher, Played};
use super::engine::Numbers;
use super::sizes::{Pacing, Round};
use crate::base::fault::Result;
use crate::interpret::limits::{DEFAULT_STEPS, too_rare};

/// A whole run may discard about so many short plays, within the two limits for each kept one.
const DISCARDS: f64 = 1e10;
const LEAST_PER_KEPT: f64 = 100.0;
const MOST_PER_KEPT: f64 = 1e6;
/// A longer play counts as several.
const STEPS_OF_SHORT_PLAY: u64 = 100;
/// A batch is credited with so many kept plays, to allow for bad luck. The first decides quickly
/// whether the run is worth it, and the others should seldom overturn that.
const FIRST_CREDIT: usize = 5;
const LATER_CREDIT: usize = 50;
/// The rounds of a batch use streams that are this far apart.
const STREAMS_PER_ROUND: u64 = 1 << 40;

impl Batcher<'_> {
    pub(super) fn play_until_kept(&mut self, batch: Batch<'_>) -> Result<Played> {
        let mut numbers: Numbers = vec![Vec::new(); self.program.output_slots().count()];
        let (mut discarded, mut effort) = (0, 0.0);
        let mut round = batch.first_round();
        loop {
            let kept = match self.program.endless().zip(batch.pacing) {
                Some((game, pacing)) => {
                    self.in_narrowest(|engine| engine.play_passes(round, game, pacing))?
                }
                None => self.in_narrowest(|engine| engine.play_and_sift(round))?,
            };
            let missing = batch.plays - numbers[0].len();
            for (values, new) in numbers.iter_mut().zip(&kept.numbers) {
                values.extend(new.iter().take(missing));
            }
            if let Some(&last) = kept.places.get(missing - 1) {
                discarded += (last as usize + 1 - missing) as u64;
                return Ok(Played { results: Box::new(numbers), discarded });
            }
            let lost = round.plays.saturating_sub(kept.places.len()) as u64;
            discarded += lost;
            effort += lost as f64 * (kept.most_steps / STEPS_OF_SHORT_PLAY).max(1) as f64;
            self.check_worth(batch, numbers[0].len(), discarded, effort)?;

            // Enough to finish, at the rate so far. That is only a guess, so they at most double.
            let (done, missing) = (numbers[0].len(), batch.plays - numbers[0].len());
            let guess = 1.25 * (discarded + done as u64) as f64 * missing as f64 / done as f64;
            let most = batch.pacing.map_or(self.lanes, Pacing::plays_in_batch);
            let plays = (guess as usize).max(missing).min(2 * round.plays).min(most);
            round = Round { stream: round.stream.wrapping_add(STREAMS_PER_ROUND), plays, ..round };
        }
    }

    fn check_worth(
        &self,
        batch: Batch<'_>,
        kept: usize,
        discarded: u64,
        effort: f64,
    ) -> Result<()> {
        let credit = (kept + if batch.index == 0 { FIRST_CREDIT } else { LATER_CREDIT }) as f64;
        let per_kept = (DISCARDS / batch.plays_of_run as f64).clamp(LEAST_PER_KEPT, MOST_PER_KEPT);
        let budget = self.limit as f64 / DEFAULT_STEPS;
        if discarded as f64 <= LEAST_PER_KEPT * credit || effort <= per_kept * budget * credit {
            return Ok(());
        }
        let fault = too_rare(discarded, kept as u64, self.limit);
        Err(fault.at(self.program.condition.unwrap_or(self.program.span)))
    }
}
