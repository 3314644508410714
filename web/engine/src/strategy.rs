//! The requests about best play.

use astragal::report::{self, data};
use astragal::study::Strategies;
use serde_json::Value as Json;

use crate::failure::{Failure, Outcome, written};
use crate::request::{Export, View};

pub fn show(
    strategies: &Strategies,
    at: &[(String, String)],
    view: &View,
    export: Option<Export>,
) -> Outcome<Json> {
    let at: Vec<(&str, &str)> = at.iter().map(|(name, value)| (&**name, &**value)).collect();
    let (mut advice, mut notes) = (Vec::new(), Vec::new());
    if let Some(strategy) = strategies.strategy() {
        // A value that is half typed should not take the tables away.
        advice = strategy.advice(&at).or_else(|error| {
            notes.push(format!("{}, so all positions are shown", error.message()));
            strategy.advice(&[])
        })?;
    }
    let options = view.options(export);
    match export {
        Some(Export::Svg) => Ok(report::chart_strategy(&advice)?.into()),
        Some(_) => written(|out| report::write_strategy(out, strategies, &advice, &options)),
        None => {
            let mut shown = data::strategy(strategies, &advice, &options);
            shown["notes"] = notes.into();
            Ok(shown)
        }
    }
}

pub fn play(strategies: &Strategies, seed: u64, moves: &[usize]) -> Outcome<Json> {
    let Some(strategy) = strategies.strategy() else {
        return Err(Failure::plain("a sweep is several games: give each setting one value"));
    };
    Ok(data::round(strategy, &strategy.play(seed, moves)?))
}
