//! The requests about best play.

use astragal::report::{self, Options, data};
use astragal::study::Strategies;

use crate::messages::Reply;
use crate::reply::{Failure, Outcome, Wanted, written};

pub fn show(
    strategies: &Strategies,
    at: &[(String, String)],
    options: Options,
    wanted: Wanted,
) -> Outcome {
    let at: Vec<(&str, &str)> = at.iter().map(|(name, value)| (&**name, &**value)).collect();
    let (mut advice, mut notes) = (Vec::new(), Vec::new());
    if let Some(strategy) = strategies.strategy() {
        // A value that is half typed should not take the tables away.
        advice = strategy.advice(&at).or_else(|error| {
            notes.push(format!("{}, so all positions are shown", error.message()));
            strategy.advice(&[])
        })?;
    }
    match wanted {
        Wanted::Data => {
            let mut shown = data::strategy(strategies, &advice, &options);
            shown.notes = notes;
            Ok(Reply::Strategy(shown))
        }
        Wanted::Chart => Ok(Reply::File(report::chart_strategy(&advice)?)),
        Wanted::Text(format) => {
            written(options, format, |out, it| report::write_strategy(out, strategies, &advice, it))
        }
    }
}

pub fn play(strategies: &Strategies, seed: u64, moves: &[usize]) -> Outcome {
    let Some(strategy) = strategies.strategy() else {
        return Err(Failure::plain("a sweep is several games: give each setting one value"));
    };
    Ok(Reply::Play(data::round(strategy, &strategy.play(seed, moves)?)))
}
