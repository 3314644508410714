//! The exact engine's answer for one output.

use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;

use super::dist::Dist;
use super::figures::{Figures, quantiles};
use super::given::Kept;
use crate::base::cost::{gcd_work, product_work, words};
use crate::base::fault::Result;
use crate::base::fraction::{Fraction, share_of_percent};
use crate::base::meter::Meter;
use crate::base::value::Value;

/// The distribution of one output: exact where that is affordable, and otherwise bounded.
///
/// The chances of the outcomes, [`unresolved`](Self::unresolved) and
/// [`never_ends`](Self::never_ends) add up to exactly 1. When anything is unresolved, each chance is
/// a lower bound within that much of the truth, and a figure that this could move is withheld.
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
    /// Unless they are numbers, the values in order. Those of the distribution are places here.
    values: Option<Vec<Value>>,
    pub(super) fields: Vec<Odds>,
    figures: Figures,
    range: Option<(i64, i64)>,
    is_range_whole: bool,
    unresolved: Fraction,
    is_rounded: bool,
    /// A long count was followed only to its quartiles.
    pub(crate) is_sketch: bool,
    stuck: Option<Vec<(String, Value)>>,
    /// The chance that a play is kept, and whether that is exact.
    given: Option<(Fraction, bool)>,
}

impl Odds {
    pub(super) fn of_numbers(dist: Arc<Dist>, figures: Figures) -> Self {
        let resolved =
            dist.weights.first().zip(dist.weights.last()).map(|(low, high)| (low.0, high.0));
        let whole = dist.span().ends();
        Self {
            values: None,
            fields: Vec::new(),
            figures,
            range: whole.or(resolved),
            is_range_whole: whole.is_some(),
            unresolved: Fraction::from_ratio(dist.unresolved()),
            is_rounded: false,
            is_sketch: false,
            stuck: None,
            given: None,
            dist,
        }
    }

    /// `value` gives what each number of the distribution stands for. No two stand for the same.
    pub(super) fn of_values(
        dist: &Dist,
        value: impl Fn(i64) -> Value,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let mut values: Vec<Value> = dist.weights.iter().map(|(raw, _)| value(*raw)).collect();
        values.sort();
        let place = |raw: i64| values.binary_search(&value(raw)).unwrap_or_default() as i64;
        let places = dist.map(|raw| Ok(place(raw)), meter)?;
        Ok(Self {
            values: Some(values),
            range: None,
            ..Self::of_numbers(Arc::new(places), Figures::default())
        })
    }

    /// For a record or a list: the odds of each of its [fields](crate::Output::fields) by itself.
    ///
    /// ```
    /// let program = astragal::Program::parse("let r = 2d6; (high: nth(1, r), low: nth(2, r))")?;
    /// let odds = &program.odds()?[0];
    /// assert_eq!(odds.fields()[0].exact_mean().unwrap().to_string(), "161/36");
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn fields(&self) -> &[Odds] {
        &self.fields
    }

    pub(super) fn with_causes(self, is_rounded: bool, stuck: Option<Vec<(String, Value)>>) -> Self {
        let stuck = stuck.filter(|_| !self.dist.never.is_zero());
        Self { is_rounded: is_rounded && self.dist.is_cut, stuck, ..self }
    }

    pub(super) fn with_condition(self, kept: Option<&Kept>) -> Self {
        let given = kept.map(|kept| (Fraction::from_ratio(kept.share.clone()), kept.is_exact));
        Self { given, ..self }
    }

    /// As much as is wanted, paid for and kept.
    pub(super) fn finished(
        mut self,
        detail: Detail,
        may_round: bool,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        if detail == Detail::Summary && !self.is_sketch {
            self = self.into_summary();
        } else if detail == Detail::Fractions {
            if meter.afford(self.printing_work()).is_err() && may_round {
                self = self.into_rounded();
            }
            meter.spend(self.printing_work())?;
        }
        meter.keep(self.bytes()).map(|()| self)
    }

    /// Lets go of the outcomes of a number, unless they are as few as those of a question.
    pub(super) fn into_summary(mut self) -> Self {
        if self.values.is_some() || self.dist.weights.len() <= 2 {
            return self;
        }
        // What was rounded away from a finite sum does not show in its summary.
        if self.figures.are_exact && self.figures.are_complete() && self.is_range_whole {
            (self.unresolved, self.is_rounded) = (Fraction::new(0, 1u8), false);
        }
        Self { dist: Arc::new(Dist::new(Vec::new(), UBig::ONE, self.dist.never.clone())), ..self }
    }

    /// The summary of a count that was followed until less than a quarter of its plays went on.
    pub(super) fn into_sketch(self) -> Self {
        Self { unresolved: Fraction::new(1, 4u8), is_sketch: true, ..self.into_summary() }
    }

    /// The same with short weights, if its own are long.
    pub(crate) fn into_rounded(self) -> Self {
        if !self.dist.is_long() {
            return self;
        }
        let dist = Arc::new(self.dist.rounded());
        Self { unresolved: Fraction::from_ratio(dist.unresolved()), is_rounded: true, dist, ..self }
    }

    pub(crate) fn bytes(&self) -> f64 {
        self.dist.bytes()
    }

    /// The work of writing every chance as a fraction in lowest terms.
    fn printing_work(&self) -> f64 {
        let length = words(&self.dist.total);
        self.dist.weights.len() as f64
            * (gcd_work(length, length) + 2.0 * product_work(length, length))
    }

    fn value(&self, raw: i64) -> Value {
        self.values.as_ref().map_or(Value::Number(raw), |values| values[raw as usize].clone())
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

    /// The value of the outcome at this place.
    #[cfg(feature = "report")]
    pub(crate) fn value_at(&self, index: usize) -> Value {
        self.value(self.dist.weights[index].0)
    }

    /// The place of a value among the outcomes, if it is one.
    pub(crate) fn place_of(&self, value: &Value) -> Option<usize> {
        match &self.values {
            Some(values) => values.binary_search(value).ok(),
            None => self.dist.weights.binary_search_by_key(&value.as_number()?, |it| it.0).ok(),
        }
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

    /// The same values without their chances, which may be long.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + '_ {
        self.dist.weights.iter().map(|(raw, _)| self.value(*raw))
    }

    /// The chance of one value: a number, a text, or any other [`Value`].
    pub fn probability(&self, value: impl Into<Value>) -> Fraction {
        let index = self.place_of(&value.into());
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
            self.dist.weights.iter().filter(|(value, _)| self.values.is_none() && holds(*value));
        self.chance(passing.map(|(_, weight)| weight).sum())
    }

    /// The chance that is in no outcome: an endless tail that was cut off, and what rounding lost.
    pub fn unresolved(&self) -> Fraction {
        self.unresolved.clone()
    }

    /// Whether chances were rounded down, because their fractions would have cost too much.
    ///
    /// ```
    /// let odds = &astragal::Program::parse("100000d2")?.odds()?[0];
    /// assert!(odds.is_rounded() && odds.unresolved().to_f64() < 1e-25);
    /// assert_eq!(odds.exact_variance().unwrap().to_string(), "25000");
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn is_rounded(&self) -> bool {
        self.is_rounded
    }

    /// The least and the greatest value that are known to be possible; `None` for texts, or if no
    /// play ends.
    pub fn range(&self) -> Option<(i64, i64)> {
        self.range
    }

    /// Whether nothing unresolved lies outside the range.
    #[cfg(feature = "report")]
    pub(crate) fn is_range_whole(&self) -> bool {
        self.is_range_whole
    }

    /// The chance that the program goes on for ever.
    pub fn never_ends(&self) -> Fraction {
        Fraction::from_ratio(self.dist.never.clone())
    }

    /// For a program with `given`: the chance that a play is kept. All other chances are among
    /// those plays.
    ///
    /// ```
    /// let odds = &astragal::Program::parse("let r = d6; given r > 2; r")?.odds()?[0];
    /// assert_eq!(odds.exact_given().unwrap().to_string(), "2/3");
    /// assert_eq!(odds.probability(6).to_string(), "1/4");
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn given(&self) -> Option<f64> {
        self.given.as_ref().map(|(chance, _)| chance.to_f64())
    }

    /// The same as a fraction, unless it depends on a tail that was cut off, or on rounding.
    pub fn exact_given(&self) -> Option<&Fraction> {
        self.given.as_ref().filter(|(_, is_exact)| *is_exact).map(|(chance, _)| chance)
    }

    /// If the program may never end: the variables of one state in which it is stuck.
    pub fn stuck_state(&self) -> Option<&[(String, Value)]> {
        self.stuck.as_deref()
    }

    /// The mean of the plays that end; `None` for texts, if none do, or if what is unresolved
    /// could move it by a billionth.
    pub fn mean(&self) -> Option<f64> {
        self.figures.mean.as_ref().map(Fraction::to_f64)
    }

    /// The variance, on the same terms as [`mean`](Self::mean), but to seven digits.
    pub fn variance(&self) -> Option<f64> {
        self.figures.variance.as_ref().map(Fraction::to_f64)
    }

    /// The true mean, if it is known. It is whenever nothing is unresolved, and also for sums of
    /// dice, exploding or not, and for counters where that is cheap.
    pub fn exact_mean(&self) -> Option<&Fraction> {
        self.figures.mean.as_ref().filter(|_| self.figures.are_exact)
    }

    /// The true variance, on the same terms as [`exact_mean`](Self::exact_mean).
    pub fn exact_variance(&self) -> Option<&Fraction> {
        self.figures.variance.as_ref().filter(|_| self.figures.are_exact)
    }

    /// The least values whose cumulative chance reaches 1/4, 1/2 and 3/4 of the plays that end.
    /// `None` for texts, if no play ends, or if what is unresolved could move one of them.
    pub fn quartiles(&self) -> Option<[i64; 3]> {
        self.figures.quartiles
    }

    /// The least value whose cumulative chance reaches so many percent, from 0 to 100, on the same
    /// terms as [`quartiles`](Self::quartiles). It needs more than [`Detail::Summary`].
    ///
    /// ```
    /// let odds = &astragal::Program::parse("3d6")?.odds()?[0];
    /// assert_eq!((odds.percentile(5.0), odds.percentile(90.0)), (Some(6), Some(14)));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn percentile(&self, percent: f64) -> Option<i64> {
        let ((low, high), share) = (self.range?, share_of_percent(percent)?);
        if share.is_one() {
            return self.is_range_whole.then_some(high);
        }
        if share.is_zero() && self.is_range_whole {
            return Some(low);
        }
        quantiles(&self.dist, [share]).map(|[value]| value)
    }
}

impl fmt::Debug for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.outcomes()).finish()
    }
}

/// How much of a distribution is wanted. Less is often much faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The mean, variance, range and quartiles. A number with more than two outcomes lists none.
    Summary,
    /// The chance of every outcome too.
    #[default]
    Chances,
    /// The same, to be printed as fractions. That work counts against the budget, and fractions
    /// that are too long for it are rounded.
    Fractions,
}
