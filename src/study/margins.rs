//! How far what was counted may be from the truth.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::results::Entry;
use crate::base::value::Value;
use crate::simulate::Tally;

/// A 95% interval leaves out 2.5% on each side, which for a normal curve is past so many deviations.
const UPPER_SHARE: f64 = 0.975;
const NORMAL_REACH: f64 = 1.959_963_984_540_054;
/// From so many plays on, Student's curve is the normal one to four digits.
const MANY_PLAYS: f64 = 1e5;

impl Entry {
    /// A 95% interval for the chance of a value, from its count in a run, by Wilson's method.
    /// `None` without plays, and for `forever`, whose passes depend on each other.
    ///
    /// ```
    /// use astragal::Template;
    /// use astragal::study::{Runner, Study};
    ///
    /// let results = Runner::new().stats(&Study::new(&[Template::parse("d6")?], &[])?, &[6000], 1)?;
    /// let [low, high] = results.entries()[0].interval(0, 6).unwrap();
    /// assert!(low < 1.0 / 6.0 && 1.0 / 6.0 < high && high - low < 0.02);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn interval(&self, run: usize, value: impl Into<Value>) -> Option<[f64; 2]> {
        let tally = self.independent_plays(run)?;
        Some(wilson(tally.count(value) as f64, tally.trials() as f64))
    }

    /// A 95% interval for the mean, by Student's t or, for a question, by Wilson's method. `None`
    /// as for [`interval`](Self::interval), and if all plays of a number gave the same. It knows
    /// nothing of results too rare to have come up.
    pub fn mean_interval(&self, run: usize) -> Option<[f64; 2]> {
        let tally = self.independent_plays(run)?;
        let is_zero_or_one = |(value, _): &(Value, u64)| matches!(value, Value::Number(0 | 1));
        if self.output().is_yes_no() && tally.counts().iter().all(is_zero_or_one) {
            return self.interval(run, 1);
        }
        let (mean, variance) = tally.mean().zip(tally.variance().filter(|&it| it > 0.0))?;
        let freedom = tally.trials() as f64 - 1.0;
        let reach = if freedom < MANY_PLAYS {
            // Its last digits differ from one platform to another.
            f64::from(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(UPPER_SHARE) as f32)
        } else {
            NORMAL_REACH
        };
        let margin = reach * (variance / freedom).sqrt();
        Some([mean - margin, mean + margin])
    }

    fn independent_plays(&self, run: usize) -> Option<&Tally> {
        let tally = self.tallies().get(run)?;
        (tally.trials() > 0 && !self.case().program().is_endless()).then_some(tally)
    }
}

fn wilson(count: f64, trials: f64) -> [f64; 2] {
    let square = NORMAL_REACH * NORMAL_REACH;
    let middle = (count + square / 2.0) / (trials + square);
    let margin = NORMAL_REACH * (count * (trials - count) / trials + square / 4.0).sqrt()
        / (trials + square);
    // At the ends, rounding must not leave out what was seen.
    let low = if count == 0.0 { 0.0 } else { middle - margin };
    [low, if count == trials { 1.0 } else { middle + margin }]
}
