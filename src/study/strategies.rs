//! The best play of each case of a study.

use std::sync::Arc;

use super::case::Case;
use crate::base::fraction::Fraction;
use crate::best_play::{Rules, Strategy};

/// What [`Runner::strategies`](super::Runner::strategies) found.
#[derive(Clone, Debug)]
pub struct Strategies {
    pub(crate) worths: Vec<Worth>,
    pub(super) only: Option<Strategy>,
    pub(super) rules: Option<Rules>,
}

/// The value of one case.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "report"), expect(dead_code))]
pub(crate) struct Worth {
    pub case: Arc<Case>,
    pub value: f64,
    pub exact: Option<Fraction>,
    pub error: f64,
    /// These are of the game, and not of some position in it.
    pub is_whole: bool,
}

impl Worth {
    pub(super) fn new(case: &Arc<Case>, strategy: &Strategy) -> Self {
        let (value, exact) = (strategy.value(), strategy.exact_value().cloned());
        Self {
            case: Arc::clone(case),
            value,
            exact,
            error: strategy.error(),
            is_whole: strategy.is_whole(),
        }
    }
}

impl Strategies {
    /// Each case, with the mean of its goal under best play.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&Case, f64)> {
        self.worths.iter().map(|worth| (&*worth.case, worth.value))
    }

    /// The strategy of a study with one case. Of several, only the values are kept.
    pub fn strategy(&self) -> Option<&Strategy> {
        self.only.as_ref()
    }

    /// The same, with rules for a report to hold against best play.
    #[must_use]
    pub fn with_rules(self, rules: Option<Rules>) -> Self {
        Self { rules, ..self }
    }

    /// What [`with_rules`](Self::with_rules) was given.
    pub fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }
}
