//! The exact engine's answer for one output.

use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::dist::{Dist, Moments};
use crate::budget::cost::{gcd_work, words};
use crate::budget::meter::Meter;
use crate::fraction::Fraction;
use crate::lang::program::{Output, Program, Value};
use crate::lang::source::Result;
use crate::weights::list::mass;

/// The exact distribution of one output.
///
/// The chances of the outcomes, [`unresolved`](Self::unresolved) and
/// [`never_ends`](Self::never_ends) add up to exactly 1. When anything is unresolved, each chance is
/// a lower bound within that much of the truth.
///
/// ```
/// let odds = &astragal::Program::parse("2d6")?.odds()?[0];
/// assert_eq!(odds.probability(7).to_string(), "1/6");
/// assert_eq!(odds.at_least(10).to_string(), "1/6");
/// assert_eq!(odds.exact_variance().unwrap().to_string(), "35/6");
/// assert_eq!(odds.quartiles(), Some([5, 7, 9]));
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone)]
pub struct Odds {
    dist: Arc<Dist>,
    /// For a text output: the texts in order. The distribution's values are places in this list.
    texts: Option<Vec<String>>,
    /// The mean and the variance, and whether they are the true ones.
    spread: Option<(Fraction, Fraction, bool)>,
    stuck: Option<Vec<(String, Value)>>,
}

impl Odds {
    pub(super) fn new(
        program: &Program,
        output: &Output,
        mut dist: Arc<Dist>,
        stuck: Option<Vec<(String, Value)>>,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let stuck = stuck.filter(|_| !dist.never.is_zero());
        if output.is_text {
            let text = |raw: i64| &program.texts[raw as usize];
            let mut texts: Vec<String> =
                dist.weights.iter().map(|(raw, _)| text(*raw).clone()).collect();
            texts.sort();
            dist = Arc::new(
                dist.map(|raw| Ok(texts.partition_point(|other| other < text(raw)) as i64), meter)?,
            );
            return Ok(Self { dist, texts: Some(texts), spread: None, stuck });
        }
        meter.spend(4.0 * dist.pass_work() + gcd_work(words(&dist.total), words(&dist.total)))?;
        let known = dist.moments();
        let is_true = known.is_some();
        let Moments([ends, first, second]) =
            known.unwrap_or_else(|| Moments::of(&dist.weights, &dist.total));
        let spread = (!ends.is_zero()).then(|| {
            let mean = first / &ends;
            let variance = second / ends - mean.sqr();
            (Fraction::from_ratio(mean), Fraction::from_ratio(variance), is_true)
        });
        Ok(Self { dist, texts: None, spread, stuck })
    }

    fn value(&self, raw: i64) -> Value {
        self.texts
            .as_ref()
            .map_or(Value::Number(raw), |texts| Value::Text(texts[raw as usize].clone()))
    }

    /// The weight of the outcome at this place among [`outcomes`](Self::outcomes).
    #[cfg(feature = "report")]
    pub(crate) fn weight(&self, index: usize) -> &UBig {
        &self.dist.weights[index].1
    }

    /// The weight that stands for certainty.
    #[cfg(feature = "report")]
    pub(crate) fn whole(&self) -> &UBig {
        &self.dist.total
    }

    /// The values of [`outcomes`](Self::outcomes).
    #[cfg(feature = "report")]
    pub(crate) fn values(&self) -> impl Iterator<Item = Value> {
        self.dist.weights.iter().map(|(raw, _)| self.value(*raw))
    }

    fn chance(&self, weight: UBig) -> Fraction {
        Fraction::new(weight, self.dist.total.clone())
    }

    /// Each possible value with its chance, in ascending order.
    pub fn outcomes(
        &self,
    ) -> impl ExactSizeIterator<Item = (Value, Fraction)> + DoubleEndedIterator + '_ {
        self.dist
            .weights
            .iter()
            .map(|(raw, weight)| (self.value(*raw), self.chance(weight.clone())))
    }

    /// Each possible value with the chance of it or less, in ascending order.
    pub fn outcomes_at_most(&self) -> impl ExactSizeIterator<Item = (Value, Fraction)> + '_ {
        let mut sum = UBig::ZERO;
        self.dist.weights.iter().map(move |(raw, weight)| {
            sum += weight;
            (self.value(*raw), self.chance(sum.clone()))
        })
    }

    /// Each possible value with the chance of it or more, in ascending order.
    pub fn outcomes_at_least(&self) -> impl ExactSizeIterator<Item = (Value, Fraction)> + '_ {
        let mut sum = mass(&self.dist.weights);
        self.dist.weights.iter().map(move |(raw, weight)| {
            let chance = self.chance(sum.clone());
            sum -= weight;
            (self.value(*raw), chance)
        })
    }

    /// The chance of one value: a number, or a text.
    pub fn probability(&self, value: impl Into<Value>) -> Fraction {
        let value = value.into();
        let index = self.dist.weights.binary_search_by(|(raw, _)| self.value(*raw).cmp(&value));
        self.chance(index.map_or(UBig::ZERO, |index| self.dist.weights[index].1.clone()))
    }

    /// The chance of this number or more; zero for a text output.
    pub fn at_least(&self, number: i64) -> Fraction {
        self.chance_that(|value| value >= number)
    }

    /// The chance of this number or less; zero for a text output.
    pub fn at_most(&self, number: i64) -> Fraction {
        self.chance_that(|value| value <= number)
    }

    fn chance_that(&self, holds: impl Fn(i64) -> bool) -> Fraction {
        let passing =
            self.dist.weights.iter().filter(|(value, _)| self.texts.is_none() && holds(*value));
        self.chance(passing.map(|(_, weight)| weight).sum())
    }

    /// The chance in the endless tail that was cut off.
    pub fn unresolved(&self) -> Fraction {
        Fraction::from_ratio(self.dist.unresolved())
    }

    /// The chance that the program goes on for ever.
    pub fn never_ends(&self) -> Fraction {
        Fraction::from_ratio(self.dist.never.clone())
    }

    /// If the program may never end: the variables of one state in which it is stuck.
    pub fn stuck_state(&self) -> Option<&[(String, Value)]> {
        self.stuck.as_deref()
    }

    /// The mean of the plays that end; `None` for texts, or if none do. Without an
    /// [`exact_mean`](Self::exact_mean) it leaves out the unresolved tail.
    pub fn mean(&self) -> Option<f64> {
        self.spread.as_ref().map(|(mean, ..)| mean.to_f64())
    }

    /// The variance, on the same terms as [`mean`](Self::mean).
    pub fn variance(&self) -> Option<f64> {
        self.spread.as_ref().map(|(_, variance, _)| variance.to_f64())
    }

    /// The true mean, if it is known. It is whenever nothing is unresolved, and also for sums of
    /// exploding dice and for counters.
    pub fn exact_mean(&self) -> Option<&Fraction> {
        self.spread.as_ref().filter(|(.., is_true)| *is_true).map(|(mean, ..)| mean)
    }

    /// The true variance, on the same terms as [`exact_mean`](Self::exact_mean).
    pub fn exact_variance(&self) -> Option<&Fraction> {
        self.spread.as_ref().filter(|(.., is_true)| *is_true).map(|(_, variance, _)| variance)
    }

    /// The least values whose cumulative chance reaches 1/4, 1/2 and 3/4 of the plays that end.
    /// `None` for texts, if no play ends, or if one of them lies in the unresolved tail.
    pub fn quartiles(&self) -> Option<[i64; 3]> {
        self.spread.as_ref()?;
        let Dist { weights, total, never, .. } = &*self.dist;
        // A sum that falls short by no more than a tiny unresolved tail is taken to be a tie.
        let slack = self.dist.unresolved().min(RBig::from_parts(1.into(), 1_000_000_000u32.into()));
        let (mut rows, mut sum, mut value) = (weights.iter(), UBig::ZERO, None);
        let mut quartiles = [0; 3];
        for (quartile, quarters) in quartiles.iter_mut().zip(1u8..) {
            let share =
                (RBig::ONE - never) * RBig::from_parts(quarters.into(), 4u8.into()) - &slack;
            let needed = UBig::try_from((share.relax() * total).ceil()).unwrap_or_default();
            while value.is_none() || sum < needed {
                let (next, weight) = rows.next()?;
                (value, sum) = (Some(*next), sum + weight);
            }
            *quartile = value?;
        }
        Some(quartiles)
    }
}

impl fmt::Debug for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.outcomes()).finish()
    }
}
