//! Best play as data: the strategy, and a game against it.

use serde_json::{Value as Json, json};

use super::{blocks, rolls};
use crate::base::value::Value;
use crate::best_play::{Advice, Round, Strategy};
use crate::interpret::trace::Event;
use crate::report::options::Options;
use crate::report::strategy::round::{briefing, grade, lines, result, summary};
use crate::report::strategy::{map, tables};
use crate::report::text::{self, shorten};
use crate::study::Strategies;

const MOST_LINES: usize = 40;
const MOST_DICE: usize = 300;
const MOST_OPTIONS: usize = 600;
const MOST_VARIABLES: usize = 20;
const LONGEST_TEXT: usize = 60;

/// The tables and maps of a strategy, and the variables that pick a position, each with an example.
pub fn strategy(strategies: &Strategies, advice: &[Advice], options: &Options) -> Json {
    let mut variables = indexmap::IndexMap::new();
    for (name, value) in advice.iter().flat_map(|choice| choice.position(choice.len() / 2).state) {
        variables.entry(name).or_insert(shorten(&value.to_string(), LONGEST_TEXT));
    }
    json!({
        "blocks": blocks::all(&tables::page(strategies, advice, options)),
        "maps": map::maps(advice),
        "variables": variables.into_iter().take(MOST_VARIABLES).collect::<Vec<_>>(),
    })
}

/// The grade of the last move, what has happened since, and the question or the result.
pub fn round(strategy: &Strategy, round: &Round) -> Json {
    let (goal, options, events) = (strategy.goal(), Options::default(), round.play.events());
    let last_move = round.decisions.iter().rposition(|decision| decision.is_yours);
    let mut choices = (0..events.len()).filter(|&it| matches!(events[it], Event::Choice { .. }));
    let first = last_move.map_or(0, |last| choices.nth(last).map_or(events.len(), |it| it + 1));
    let (lines, mut room) = (lines(&events[first..]), MOST_DICE);
    let mut steps = Vec::new();
    for acts in &lines[lines.len().saturating_sub(MOST_LINES)..] {
        let acts = acts.iter().take(MOST_LINES).map(|act| rolls::act(act, &mut room));
        steps.push(json!({"depth": 0, "throws": acts.collect::<Vec<_>>()}));
    }
    let graded = last_move.map(|last| {
        let decision = &round.decisions[last];
        let is_best = decision.position.options[decision.taken].loss == Some(0.0);
        json!({"text": grade(goal, decision, &options), "isBest": is_best})
    });
    let question = round.waiting.as_ref().map(|position| {
        let state = position.state.iter().take(MOST_VARIABLES);
        let offers = position.options.iter().take(MOST_OPTIONS);
        json!({
            "choice": shorten(&position.choice, LONGEST_TEXT),
            "state": state.map(|(name, value)| json!([name, shown(value)])).collect::<Vec<_>>(),
            "options": offers.map(|offer| shown(&offer.option)).collect::<Vec<_>>(),
            "optionsInAll": position.options.len(),
        })
    });
    let results = strategy.outputs().iter().zip(round.play.values()).take(MOST_VARIABLES);
    let results = results.map(|(it, value)| json!([it.name(), {"text": result(it, value)}]));
    json!({
        "briefing": briefing(strategy, &options),
        "grade": graded,
        "steps": steps,
        "question": question,
        "results": results.collect::<Vec<_>>(),
        "summary": summary(goal, round, &options),
    })
}

/// A short pool also comes as dice to draw.
fn shown(value: &Value) -> Json {
    const MOST_DRAWN: usize = 15;
    let text = |value: &Value| shorten(&text::value(value), LONGEST_TEXT);
    match value {
        Value::Pool(dice) if dice.len() <= MOST_DRAWN => {
            json!({"text": text(value), "dice": dice.iter().map(text).collect::<Vec<_>>()})
        }
        _ => json!({"text": text(value)}),
    }
}
