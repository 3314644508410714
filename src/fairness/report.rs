//! What the rolls say about each die.

use rustc_hash::FxHashMap;

use super::bounds::{clopper_pearson, rolls_to_certify, rolls_to_reject};
use super::pearson::{self, Method};
use super::{Sample, Warning};
use crate::error::{Error, ErrorKind};
use crate::lang::program::Value;

/// The level of every test, and one less the confidence of every bound.
const LEVEL: f64 = 0.05;

/// Whether a die is close enough to its model. This is another question than whether any bias
/// was detected: enough rolls detect a bias that is too small to matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every face is shown to be within the tolerance.
    Within,
    /// Some face is shown to be beyond it.
    Off,
    /// The rolls show neither.
    Undecided,
}

/// What the rolls say about one face.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FaceReport {
    /// The face.
    pub value: Value,
    /// How often it came up.
    pub count: u64,
    /// Its chance in the model.
    pub chance: f64,
    /// Bounds on its real chance. Those of all faces hold together with 95% confidence.
    pub interval: (f64, f64),
    /// The interval lies wholly beyond the tolerance.
    pub is_off: bool,
}

/// What the rolls say about one die.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The die's name.
    pub name: String,
    /// The model's name.
    pub model: String,
    /// The number of rolls.
    pub rolls: u64,
    /// Every face of the model, ascending.
    pub faces: Vec<FaceReport>,
    /// Pearson's statistic, with one degree of freedom fewer than there are faces.
    pub chi_square: f64,
    /// The chance that a die which follows the model strays at least this far. It is not the
    /// chance that the die is fair.
    pub p_value: f64,
    /// How the p-value was found.
    pub p_method: Method,
    /// The p-value after Holm's correction for the number of dice that were checked together.
    pub p_adjusted: f64,
    /// The tolerance of the verdict, as a share of each face's chance.
    pub tolerance: f64,
    /// Whether the die is within the tolerance.
    pub verdict: Verdict,
    /// The smallest tolerance at which the verdict would be [`Verdict::Within`].
    pub smallest_tolerance: f64,
    /// The rolls in all that certify a perfect die four times in five; `None` past 10<sup>18</sup>.
    pub rolls_to_certify: Option<u64>,
    /// For an undecided die, about how many more rolls would settle it, if any number would.
    pub rolls_needed: Option<u64>,
    /// What is odd about the order of the rolls.
    pub warnings: Vec<Warning>,
    /// The die as it was measured, in the dice language, with each count plus one as its weight.
    pub fitted: String,
}

impl Report {
    /// Whether bias was detected at the 5% level. If not, the die may still be biased.
    pub fn is_biased(&self) -> bool {
        self.p_adjusted < LEVEL
    }
}

/// Tests samples against their models.
#[derive(Clone, Debug)]
pub struct Checker {
    tolerance: f64,
    seed: u64,
}

impl Default for Checker {
    fn default() -> Self {
        Self::new()
    }
}

impl Checker {
    /// A checker with a tolerance of 10%.
    pub fn new() -> Self {
        Self { tolerance: 0.1, seed: 0 }
    }

    /// How far a face's chance may be from the model's, as a share of the model's.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Seeds the simulation that gives the p-value of a small sample. It is 0 by default, so the
    /// same rolls always get the same report.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// A report for each sample.
    ///
    /// # Errors
    ///
    /// If a sample has no rolls, or the tolerance is not a positive number.
    pub fn check(&self, samples: &[Sample]) -> Result<Vec<Report>, Error> {
        if !(self.tolerance > 0.0 && self.tolerance.is_finite()) {
            return Err(Error::plain(
                ErrorKind::Invalid,
                "the tolerance must be above 0, such as 0.1 for 10%",
            ));
        }
        if let Some(empty) = samples.iter().find(|sample| sample.rolls() == 0) {
            return Err(Error::plain(ErrorKind::Invalid, format!("{} has no rolls", empty.name)));
        }
        let mut reports: Vec<Report> = samples.iter().map(|sample| self.report(sample)).collect();
        let adjusted =
            pearson::holm(&reports.iter().map(|report| report.p_value).collect::<Vec<_>>());
        reports
            .iter_mut()
            .zip(adjusted)
            .for_each(|(report, adjusted)| report.p_adjusted = adjusted);
        Ok(reports)
    }

    fn report(&self, sample: &Sample) -> Report {
        let (rolls, tolerance) = (sample.rolls(), self.tolerance);
        let ideal: Vec<f64> = sample.model.faces().iter().map(|(_, chance)| *chance).collect();
        let expected: Vec<f64> = ideal.iter().map(|chance| chance * rolls as f64).collect();
        let chi_square = pearson::statistic(sample.counts.iter().copied(), &expected);
        let (p_value, p_method) = pearson::p_value(chi_square, rolls, &expected, self.seed);

        let (mut known, mut faces, mut smallest_tolerance) =
            (FxHashMap::default(), Vec::new(), 0.0f64);
        for ((value, chance), &count) in sample.model.faces().iter().cloned().zip(&sample.counts) {
            let tails = [LEVEL / 2.0 / ideal.len() as f64, LEVEL];
            let [interval, (low, high)] = *known
                .entry(count)
                .or_insert_with(|| tails.map(|tail| clopper_pearson(count, rolls, tail)));
            smallest_tolerance =
                smallest_tolerance.max(high / chance - 1.0).max(1.0 - low / chance);
            let is_off =
                interval.0 > chance * (1.0 + tolerance) || interval.1 < chance * (1.0 - tolerance);
            faces.push(FaceReport { value, count, chance, interval, is_off });
        }
        let verdict = match faces.iter().any(|face| face.is_off) {
            true => Verdict::Off,
            false if smallest_tolerance <= tolerance => Verdict::Within,
            false => Verdict::Undecided,
        };

        let for_perfect = rolls_to_certify(&ideal, &ideal, tolerance);
        let seen: Vec<f64> =
            sample.counts.iter().map(|&count| count as f64 / rolls as f64).collect();
        // Once a perfect die would have passed, go by the shares that this one shows.
        let as_it_goes = || {
            rolls_to_reject(&ideal, &seen, tolerance)
                .or_else(|| rolls_to_certify(&ideal, &seen, tolerance))
        };
        let in_all = (verdict == Verdict::Undecided)
            .then(|| for_perfect.filter(|&enough| enough > rolls).or_else(as_it_goes));
        Report {
            name: sample.name.clone(),
            model: sample.model.name().to_owned(),
            rolls,
            chi_square,
            p_value,
            p_method,
            p_adjusted: p_value,
            tolerance,
            verdict,
            smallest_tolerance,
            rolls_to_certify: for_perfect,
            rolls_needed: in_all
                .flatten()
                .map(|in_all| in_all.saturating_sub(rolls).max(rolls / 10)),
            warnings: sample
                .order
                .as_ref()
                .map_or_else(Vec::new, |order| order.warnings(&sample.counts)),
            fitted: fitted(&faces, sample.model.counts_from_one()),
            faces,
        }
    }
}

fn fitted(faces: &[FaceReport], counts_from_one: bool) -> String {
    let entry = |face: &FaceReport| match &face.value {
        _ if counts_from_one => (face.count + 1).to_string(),
        Value::Number(number) => format!("{number}:{}", face.count + 1),
        Value::Text(text) => format!("\"{text}\":{}", face.count + 1),
    };
    format!(
        "{}{{{}}}",
        if counts_from_one { "dw" } else { "d" },
        faces.iter().map(entry).collect::<Vec<_>>().join(",")
    )
}
