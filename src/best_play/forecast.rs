//! Foresees the size of a game from a sample of its passes.
//!
//! Two samples are drawn apart from each other, pass after pass. The fewer pass starts they have in common,
//! the more there are, as with fish that are marked and caught again. The guess errs on the low side.

use indexmap::IndexSet;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::machine::Machine;
use super::pass::{Opening, PassStart};
use super::rest::{Rests, deciding};
use super::whole::Part;
use crate::base::cost;
use crate::base::fault::Result;
use crate::die::sampler::below;

/// The pass starts in each sample.
const SAMPLE: usize = 150;
const SHARE_FOR_SAMPLES: f64 = 0.05;
/// With fewer moves than this in a pass, little is saved by forgetting them.
const WIDE_PASS: usize = 1000;

type PassStarts = IndexSet<PassStart, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Forecast {
    pub pass_starts: f64,
    pub moves: f64,
    pub work: f64,
}

/// `None` if the game is not one to be solved pass by pass.
pub(super) fn forecast(
    opening: &Opening,
    start: &Part,
    rests: &Rests,
    machine: &mut Machine<'_, '_>,
) -> Result<Option<Forecast>> {
    let (code, top) = (machine.steps.code, opening.checkpoints.pass_start);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let first: PassStarts = start.pass_starts(opening.checkpoints).map(PassStart::from).collect();
    let (mut samples, mut seen) = ([first.clone(), first], FxHashSet::<PassStart>::default());
    let (mut forecast, mut spent) = (Forecast::default(), 0.0);
    while spent < machine.steps.meter.share(SHARE_FOR_SAMPLES)
        && !samples.iter().any(PassStarts::is_empty)
    {
        let pass_starts = population(&samples);
        let of_rests =
            |sample: &PassStarts| sample.iter().map(|it| deciding(code, top, it)).collect();
        let different_rests = population(&samples.each_ref().map(of_rests));
        seen.extend(samples.iter().flatten().cloned());
        let (mut passes, mut moves, mut work, mut finding) = (0.0, 0.0, 0.0, 0.0);
        for sample in &mut samples {
            let mut drawn_from = Vec::from_iter(std::mem::take(sample));
            for _ in 0..SAMPLE.min(drawn_from.len()) {
                let pass_start =
                    drawn_from.swap_remove(below(&mut rng, drawn_from.len() as u64) as usize);
                let Some(pass) = rests.pass(opening, &pass_start, machine)? else {
                    return Ok(None);
                };
                let own_moves = opening.moves() + pass.rest.moves;
                let is_narrow = forecast.pass_starts == 0.0 && own_moves < WIDE_PASS;
                if is_narrow || pass.nexts().any(|next| *next == *pass_start) {
                    return Ok(None);
                }
                sample
                    .extend(pass.nexts().filter(|next| !seen.contains(*next)).map(PassStart::from));
                passes += 1.0;
                moves += own_moves as f64;
                work += opening.moves() as f64 * cost::QUICK_MOVE + pass.work();
                finding += pass.rest.work();
            }
        }
        spent += work + finding;
        forecast.pass_starts += pass_starts;
        forecast.moves += pass_starts * moves / passes;
        forecast.work += (pass_starts * work + different_rests * finding) / passes;
    }
    Ok(Some(forecast))
}

fn population([a, b]: &[PassStarts; 2]) -> f64 {
    let (common, a, b) = (a.intersection(b).count() as f64, a.len() as f64, b.len() as f64);
    // Luck may have kept the samples apart, and the pass starts that follow one pass come together.
    let most_common = common + 2.0 * common.sqrt() + a.max(b) / SAMPLE as f64 + 3.0;
    (a * b / most_common).max(a + b - common)
}
