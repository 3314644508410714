//! Best play: its value, its advice, and rules of thumb.

use std::sync::Arc;

use astragal::strategy::{self, Strategist};
use astragal::study::Strategies;
use pyo3::prelude::*;

use crate::error::raise;
use crate::report::{Report, Subject};
use crate::values::{Figure, Outcome, Pairs, borrowed, figure};
use crate::work::interruptible;

/// The choice, the player, the state, the place of the best option, and each with its value and loss.
type PositionFields = (String, u8, Vec<(String, Outcome)>, usize, Vec<OfferFields>);
type OfferFields = (Outcome, Option<f64>, Option<f64>);
/// Their value, each choice with its rule, and their report.
type RulesFields = (Figure, Pairs, Report);

#[pyclass(frozen, module = "astragal._engine")]
pub struct Strategy(Strategies);

impl From<Strategies> for Strategy {
    fn from(strategies: Strategies) -> Self {
        Self(strategies)
    }
}

impl Strategy {
    fn best(&self) -> &strategy::Strategy {
        self.0.strategy().expect("a program is one case")
    }

    fn rules(
        &self,
        py: Python<'_>,
        budget: f64,
        find: impl FnOnce(Strategist, strategy::Strategy) -> Result<strategy::Rules, astragal::Error>
        + Send
        + 'static,
    ) -> PyResult<RulesFields> {
        let best = self.best().clone();
        let rules = interruptible(py, move |stop| {
            find(Strategist::new().limits(stop.limits(budget, 0)), best)
        });
        let rules = rules?.map_err(raise)?;
        let value = figure(rules.value, rules.exact_value.as_ref());
        let each =
            rules.rules.iter().map(|it| (it.choice.clone(), it.expression.clone())).collect();
        Ok((value, each, Subject::Rules(self.0.clone().with_rules(Some(rules))).into()))
    }
}

#[pymethods]
impl Strategy {
    fn value(&self) -> Figure {
        figure(self.best().value(), self.best().exact_value())
    }

    fn error(&self) -> f64 {
        self.best().error()
    }

    fn advice(&self, py: Python<'_>, at: Pairs) -> PyResult<Advice> {
        let best = self.best().clone();
        let choices = interruptible(py, move |_| best.advice(&borrowed(&at)))?.map_err(raise)?;
        Ok(Advice { strategies: self.0.clone(), choices: choices.into() })
    }

    fn simple_rules(&self, py: Python<'_>, most: usize, budget: f64) -> PyResult<RulesFields> {
        self.rules(py, budget, move |strategist, best| strategist.simple_rules(&best, most))
    }

    fn grade(&self, py: Python<'_>, rules: Pairs, budget: f64) -> PyResult<RulesFields> {
        self.rules(py, budget, move |strategist, best| strategist.grade(&best, &borrowed(&rules)))
    }
}

#[pyclass(frozen, module = "astragal._engine")]
pub struct Advice {
    strategies: Strategies,
    choices: Arc<[strategy::Advice]>,
}

#[pymethods]
impl Advice {
    /// How many positions each choice has.
    fn sizes(&self) -> Vec<usize> {
        self.choices.iter().map(|advice| advice.positions().len()).collect()
    }

    fn is_partial(&self) -> bool {
        self.choices.iter().any(strategy::Advice::is_partial)
    }

    fn position(&self, choice: usize, place: usize) -> PositionFields {
        let position = self.choices[choice].position(place);
        let state = position.state.into_iter().map(|(name, value)| (name, Outcome(value)));
        let options =
            position.options.into_iter().map(|it| (Outcome(it.option), it.value, it.loss));
        (position.choice, position.player, state.collect(), position.best, options.collect())
    }

    fn report(&self) -> Report {
        Subject::Advice(self.strategies.clone(), Arc::clone(&self.choices)).into()
    }
}
