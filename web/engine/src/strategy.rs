//! The requests about best play.

use astragal::Error;
use astragal::report::{self, Format, Options, data};
use astragal::strategy::{Advice, Rules, Strategy};
use astragal::study::{Runner, Strategies, Study};

use crate::messages::{Reply, RuleProblem, Thumb};
use crate::reply::{Failure, Outcome, Wanted, written};

/// Rules, or an error with the choice whose rule is at fault.
type Found = Result<Option<Rules>, (Option<String>, Error)>;

/// A solved game, with the rules of thumb that have been asked for.
pub struct Solution {
    runner: Runner,
    strategies: Strategies,
    found: Vec<(Thumb, Found)>,
}

impl Solution {
    pub fn new(runner: Runner, study: &Study) -> Result<Self, Error> {
        Ok(Self { strategies: runner.strategies(study)?, runner, found: Vec::new() })
    }

    pub fn show(
        &mut self,
        at: &[(String, String)],
        thumb: Thumb,
        mut options: Options,
        wanted: Wanted,
    ) -> Outcome {
        let mut strategies = self.strategies.clone();
        let (mut advice, mut position_problem, mut rule_problem) = (Vec::new(), None, None);
        if let Some(strategy) = strategies.strategy() {
            match strategy.advice(&borrowed(at)) {
                Ok(found) => advice = found,
                // The fields must stay while a value is half typed.
                Err(error) if !at.is_empty() && wanted == Wanted::Data => {
                    position_problem = Some(Failure::from(error).0);
                    options.summary = true;
                }
                Err(error) => return Err(error.into()),
            }
            // As on the command line, a file for a program has rules only if they were asked for.
            let is_read = !matches!(wanted, Wanted::Text(Format::Json | Format::Csv));
            let is_asked = thumb.simple.is_some() || !thumb.own.is_empty();
            if at.is_empty() && (is_read || is_asked) {
                match self.rules(strategy, &advice, thumb) {
                    Ok(rules) => strategies = strategies.with_rules(rules),
                    Err((choice, error)) => {
                        rule_problem =
                            Some(RuleProblem { choice, problem: Failure::from(error).0 });
                    }
                }
            }
        }
        match wanted {
            Wanted::Data => {
                let best = data::strategy(&strategies, &advice, &options);
                Ok(Reply::Strategy { best, position_problem, rule_problem })
            }
            Wanted::Chart => Ok(Reply::File(report::chart_strategy(&advice)?)),
            Wanted::Text(format) => written(options, format, |out, options| {
                report::write_strategy(out, &strategies, &advice, options)
            }),
        }
    }

    pub fn play(&self, seed: u64, moves: &[usize]) -> Outcome {
        let Some(strategy) = self.strategies.strategy() else {
            return Err(Failure::plain("a sweep is several games: give each setting one value"));
        };
        Ok(Reply::Play(data::round(strategy, &strategy.play(seed, moves)?)))
    }

    fn rules(&mut self, best: &Strategy, advice: &[Advice], thumb: Thumb) -> Found {
        if let Some((_, found)) = self.found.iter().find(|(asked, _)| *asked == thumb) {
            return found.clone();
        }
        let (strategist, own) = (self.runner.strategist(), borrowed(&thumb.own));
        let found = match thumb.simple {
            _ if !own.is_empty() => strategist.grade(best, &own).map(Some),
            Some(most) => strategist.simple_rules(best, most).map(Some),
            None => report::opening_rules(&strategist, best, advice),
        };
        let found = found.map_err(|error| {
            // An error does not name its rule, so each is tried alone.
            let fails_alone = |&rule: &(&str, &str)| {
                let error = strategist.grade(best, &[rule]).err()?;
                Some((Some(rule.0.to_owned()), error))
            };
            own.iter().find_map(fails_alone).unwrap_or((None, error))
        });
        self.found.push((thumb, found.clone()));
        found
    }
}

fn borrowed(pairs: &[(String, String)]) -> Vec<(&str, &str)> {
    pairs.iter().map(|(name, value)| (&**name, &**value)).collect()
}
