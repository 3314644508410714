//! One die with its rerolls, explosions and clamps.

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::base::cost::{OVERHEAD, bytes, product_work, words};
use crate::base::fault::Result;
use crate::base::fraction::{Fraction, common_divisor};
use crate::base::meter::Meter;
use crate::base::weights::list::{Weights, mass, merge};
use crate::die::run::Run;
use crate::exact::dist::Dist;
use crate::exact::moments::Moments;
use crate::exact::sums::convolve;
use crate::exact::tail::Span;
use crate::lang::ops::Binary;
use crate::lang::reading::Score;
use crate::lang::throw::{Explosion, Throw};

/// The faces that a roll ends on once rerolls are done, parted by whether they explode.
pub(super) struct Settled<'a> {
    throw: &'a Throw,
    stopping: Vec<Run>,
    exploding: Vec<Run>,
    pub total: UBig,
}

/// The scores of the faces that stop and of those that explode.
pub(super) type Parted = [Weights; 2];

impl<'a> Settled<'a> {
    pub fn new(throw: &'a Throw, meter: &Meter<'_>) -> Result<Self> {
        let (mut runs, all) = (throw.pieces(), throw.faces.total());
        meter.spend(runs.len() as f64 * 4.0 * product_work(words(all), words(all)))?;
        let weight_of = |test: &dyn Fn(i64) -> bool| {
            runs.iter().filter(|run| test(run.first)).map(Run::mass).sum::<UBig>()
        };
        if !throw.reroll_once.is_empty() || !throw.reroll.is_empty() {
            // A face is kept at once, or comes from the one reroll, or from rerolling until clear.
            let (once, repeated) = (
                weight_of(&|face| throw.rerolls_once(face)),
                weight_of(&|face| throw.rerolls(face)),
            );
            let unclear = weight_of(&|face| throw.rerolls(face) && !throw.rerolls_once(face)) * all
                + &once * &repeated;
            let clear = all - repeated;
            runs.retain(|run| !throw.rerolls(run.first));
            for run in &mut runs {
                run.weight *=
                    if throw.rerolls_once(run.first) { once.clone() } else { all + &once } * &clear
                        + &unclear;
            }
            let divisor = common_divisor(runs.iter().map(|run| &run.weight));
            runs.iter_mut().for_each(|run| run.weight /= &divisor);
        }
        let total = runs.iter().map(Run::mass).sum();
        let (exploding, stopping) = runs.into_iter().partition(|run| throw.explodes(run.first));
        Ok(Self { throw, stopping, exploding, total })
    }

    /// Takes `penalty` from each face and clamps it, unless it compounds; then scores it.
    pub fn scores(
        &self,
        penalty: i64,
        score: &Score<i64>,
        texts: &[String],
        meter: &Meter<'_>,
    ) -> Result<Parted> {
        let (min, max) = match self.throw.explode {
            Some((Explosion::Compound, _)) => (i64::MIN, i64::MAX),
            _ => (self.throw.min, self.throw.max),
        };
        let score_of =
            |face| Ok(score.of(Binary::Subtract.apply(face, penalty)?.clamp(min, max), texts));
        // A count scores whole stretches of faces alike, so it need not list them.
        let thresholds = score.thresholds();
        let part = |runs: &[Run]| {
            let marks = thresholds.iter().flatten().chain([&min, &max]);
            let runs = Run::isolate(runs, marks.map(|mark| mark.saturating_add(penalty)));
            let is_alike = |run: &Run| thresholds.is_some() || run.last() < min || run.first > max;
            let count: f64 =
                runs.iter().map(|run| if is_alike(run) { 1.0 } else { run.len as f64 }).sum();
            meter.fit(bytes(count, words(&self.total)))?;
            meter.spend(count * OVERHEAD)?;
            let mut weights = Vec::with_capacity(count as usize);
            for run in &runs {
                if is_alike(run) {
                    weights.push((score_of(run.first)?, run.mass()));
                } else {
                    (run.first..=run.last()).try_for_each(|face| {
                        score_of(face).map(|score| weights.push((score, run.weight.clone())))
                    })?;
                }
            }
            merge(&mut weights);
            Ok(weights)
        };
        Ok([part(&self.stopping)?, part(&self.exploding)?])
    }
}

/// What one die and all its extra dice add to a score, leaving at most `cut` unresolved.
pub(super) fn scores(
    throw: &Throw,
    score: &Score<i64>,
    texts: &[String],
    cut: f64,
    meter: &Meter<'_>,
) -> Result<Dist> {
    let die = Settled::new(throw, meter)?;
    let style = throw.explode.map(|(style, _)| style);
    let compounds = style == Some(Explosion::Compound);
    let first = die.scores(0, if compounds { &Score::Sum } else { score }, texts, meter)?;
    if first[1].is_empty() {
        let [stopping, _] = first;
        let dist = Dist::new(stopping, die.total, RBig::ZERO);
        return if compounds {
            finish_compound(dist, throw, score, texts, meter)
        } else {
            Ok(dist)
        };
    }
    let extra = if style == Some(Explosion::Penetrate) {
        die.scores(1, score, texts, meter)?
    } else {
        first.clone()
    };
    if style == Some(Explosion::Once) {
        let mut any = extra.concat();
        merge(&mut any);
        return Ok(Dist::new(
            one_more(&first, &any, &die.total, meter)?,
            die.total.sqr(),
            RBig::ZERO,
        ));
    }
    let chance = Fraction::new(mass(&first[1]), die.total.clone()).to_f64();
    let rolls = if chance < 1.0 { (cut.ln() / chance.ln()).ceil().max(2.0) } else { f64::INFINITY };
    meter.afford(rolls * rolls * words(&die.total))?;
    meter.fit(bytes(rolls, rolls * words(&die.total)))?;
    // From the last extra roll back to the first die.
    let (mut weights, mut total) = (extra[0].clone(), die.total.clone());
    for roll in (1..rolls as u64).rev() {
        weights = one_more(if roll == 1 { &first } else { &extra }, &weights, &total, meter)?;
        total *= &die.total;
    }
    // What is unresolved has exploded at every roll, and has yet to stop.
    let least = |scores: &Weights| scores.first().map_or(0, |(score, _)| i128::from(*score));
    let tail = match least(&extra[1]) {
        ..=0 => Span::ANYWHERE,
        step => Span::from(least(&first[1]) + step * (rolls as i128 - 1) + least(&extra[0])),
    };
    let dist = Dist::new(weights, total, RBig::ZERO).with_tail(tail).with_moments(|| {
        let [[stop, go], [extra_stop, extra_go]] = [&first, &extra]
            .map(|parts| parts.each_ref().map(|part| Moments::of(part, &die.total)));
        Some(stop.or(&go.plus(&endless(&extra_stop, &extra_go))))
    });
    if compounds { finish_compound(dist, throw, score, texts, meter) } else { Ok(dist) }
}

/// A roll that either stops, or explodes and adds `rest`, whose weights are out of `rest_total`.
fn one_more(
    [stopping, exploding]: &Parted,
    rest: &Weights,
    rest_total: &UBig,
    meter: &Meter<'_>,
) -> Result<Weights> {
    let mut weights = convolve(exploding, rest, meter)?;
    weights.extend(stopping.iter().map(|(score, weight)| (*score, weight * rest_total)));
    merge(&mut weights);
    Ok(weights)
}

/// Solves X = `stop`, or else `go` + X, for the moments of X.
fn endless(stop: &Moments, go: &Moments) -> Moments {
    let ([stops, stop_mean, stop_square], [_, go_mean, go_square]) = (&stop.0, &go.0);
    let mean = (stop_mean + go_mean) / stops;
    let square = (stop_square + go_square + go_mean * &mean * RBig::from(2)) / stops;
    Moments([RBig::ONE, mean, square])
}

/// A compounding die is clamped and scored as a whole.
fn finish_compound(
    faces: Dist,
    throw: &Throw,
    score: &Score<i64>,
    texts: &[String],
    meter: &Meter<'_>,
) -> Result<Dist> {
    if *score == Score::Sum && !throw.clamps() {
        return Ok(faces);
    }
    faces.map(|face| Ok(score.of(face.clamp(throw.min, throw.max), texts)), meter)
}
