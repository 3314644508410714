//! What the rolls say about each die.

use rustc_hash::FxHashMap;

use super::bounds::{clopper_pearson, rolls_to_certify, rolls_to_reject};
use super::pearson::{self, Method, Test};
use super::{Sample, Warning};
use crate::base::error::{Error, ErrorKind};
use crate::base::value::Value;

/// The level of every test, and one less the confidence of every bound.
const LEVEL: f64 = 0.05;

/// Whether a die is close enough to its model. This is another question than whether any bias
/// was detected: enough rolls detect a bias that is too small to matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every face is shown to be within the tolerance.
    Within,
    /// Bias is detected, and some face is shown to be beyond the tolerance.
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
    /// The die is biased, and this interval lies wholly beyond the tolerance.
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
    /// chance that the die is fair, and it is never 0.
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
        let mut reports = self.measure_all(samples);
        let p_values: Vec<f64> = reports.iter().map(|report| report.p_value).collect();
        for (report, adjusted) in reports.iter_mut().zip(pearson::holm(&p_values)) {
            report.p_adjusted = adjusted;
            judge(report);
        }
        Ok(reports)
    }

    /// Samples with the same model and number of rolls share nearly all of the work.
    fn measure_all(&self, samples: &[Sample]) -> Vec<Report> {
        let mut sorted: Vec<(usize, &Sample)> = samples.iter().enumerate().collect();
        sorted.sort_by_key(|&(_, sample)| (sample.rolls(), sample.model.name()));
        let mut reports = Vec::new();
        for group in sorted.chunk_by(|(_, a), (_, b)| a.rolls() == b.rolls() && a.model == b.model)
        {
            let (_, first) = group[0];
            let ideal: Vec<f64> = first.model.faces().iter().map(|(_, chance)| *chance).collect();
            let mut shared = Shared {
                test: Test::new(&ideal, first.rolls(), samples.len(), self.seed),
                bounds: FxHashMap::default(),
                rolls_to_certify: rolls_to_certify(&ideal, &ideal, self.tolerance),
            };
            for &(place, sample) in group {
                reports.push((place, self.measure(sample, &mut shared)));
            }
        }
        reports.sort_by_key(|(place, _)| *place);
        reports.into_iter().map(|(_, report)| report).collect()
    }

    /// A report that has no verdict yet.
    fn measure(&self, sample: &Sample, shared: &mut Shared) -> Report {
        let rolls = sample.rolls();
        let chi_square = shared.test.statistic(&sample.counts);
        let (p_value, p_method) = shared.test.p_value(chi_square);
        let tails = [LEVEL / 2.0 / sample.counts.len() as f64, LEVEL];
        let (mut faces, mut smallest_tolerance) = (Vec::new(), 0.0f64);
        for ((value, chance), &count) in sample.model.faces().iter().cloned().zip(&sample.counts) {
            let bounds = || tails.map(|tail| clopper_pearson(count, rolls, tail));
            let [interval, (low, high)] = *shared.bounds.entry(count).or_insert_with(bounds);
            smallest_tolerance =
                smallest_tolerance.max(high / chance - 1.0).max(1.0 - low / chance);
            faces.push(FaceReport { value, count, chance, interval, is_off: false });
        }
        Report {
            name: sample.name.clone(),
            model: sample.model.name().to_owned(),
            rolls,
            chi_square,
            p_value,
            p_method,
            p_adjusted: p_value,
            tolerance: self.tolerance,
            verdict: Verdict::Undecided,
            smallest_tolerance,
            rolls_to_certify: shared.rolls_to_certify,
            rolls_needed: None,
            warnings: sample.order.as_ref().map_or_else(Vec::new, |it| it.warnings(&sample.counts)),
            fitted: fitted(&faces, sample.model.counts_from_one()),
            faces,
        }
    }
}

/// What depends only on the model and the number of rolls.
struct Shared {
    test: Test,
    /// For a count, its interval and its one-sided bounds.
    bounds: FxHashMap<u64, [(f64, f64); 2]>,
    rolls_to_certify: Option<u64>,
}

fn judge(report: &mut Report) {
    let tolerance = report.tolerance;
    // Among many dice, some face will stray by luck. Only the adjusted test allows for that.
    let is_biased = report.is_biased();
    for face in &mut report.faces {
        let (low, high) = (face.chance * (1.0 - tolerance), face.chance * (1.0 + tolerance));
        face.is_off = is_biased && (face.interval.0 > high || face.interval.1 < low);
    }
    if report.faces.iter().any(|face| face.is_off) {
        report.verdict = Verdict::Off;
    } else if report.smallest_tolerance <= tolerance {
        report.verdict = Verdict::Within;
    } else {
        let more = |in_all: u64| in_all.saturating_sub(report.rolls).max(report.rolls / 10);
        report.rolls_needed = rolls_to_settle(report).map(more);
    }
}

fn rolls_to_settle(report: &Report) -> Option<u64> {
    if report.rolls_to_certify.is_some_and(|enough| enough > report.rolls) {
        return report.rolls_to_certify;
    }
    // A perfect die would have passed by now, so go by the shares that this one shows.
    let ideal: Vec<f64> = report.faces.iter().map(|face| face.chance).collect();
    let seen: Vec<f64> =
        report.faces.iter().map(|face| face.count as f64 / report.rolls as f64).collect();
    rolls_to_reject(&ideal, &seen, report.tolerance)
        .or_else(|| rolls_to_certify(&ideal, &seen, report.tolerance))
}

fn fitted(faces: &[FaceReport], counts_from_one: bool) -> String {
    let entry = |face: &FaceReport| match &face.value {
        _ if counts_from_one => (face.count + 1).to_string(),
        Value::Text(text) => format!("\"{text}\":{}", face.count + 1),
        number => format!("{number}:{}", face.count + 1),
    };
    format!(
        "{}{{{}}}",
        if counts_from_one { "dw" } else { "d" },
        faces.iter().map(entry).collect::<Vec<_>>().join(",")
    )
}
