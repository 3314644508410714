//! Best play as data: the strategy, and a game against it.

use serde::Serialize;
use ts_rs::TS;

use super::blocks::{self, Block};
use super::rolls::{self, Step};
use crate::base::value::Value;
use crate::best_play::{self, Advice, Strategy};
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

#[derive(Serialize, TS)]
pub struct BestPlay {
    blocks: Vec<Block>,
    maps: Vec<map::Map>,
    /// The variables that pick a position, each with an example.
    variables: Vec<(String, String)>,
    pub notes: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Round {
    briefing: String,
    grade: Option<Grade>,
    /// What has happened since the last move.
    steps: Vec<Step>,
    /// There is none once the game is over.
    question: Option<Question>,
    results: Vec<(String, Shown)>,
    summary: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    text: String,
    is_best: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    choice: String,
    state: Vec<(String, Shown)>,
    options: Vec<Shown>,
    options_in_all: usize,
}

/// A value, with its dice if it is a short pool.
#[derive(Serialize, TS)]
pub struct Shown {
    text: String,
    dice: Option<Vec<String>>,
}

pub fn strategy(strategies: &Strategies, advice: &[Advice], options: &Options) -> BestPlay {
    let mut variables = indexmap::IndexMap::new();
    for (name, value) in advice.iter().flat_map(|choice| choice.position(choice.len() / 2).state) {
        variables.entry(name).or_insert(shorten(&value.to_string(), LONGEST_TEXT));
    }
    BestPlay {
        blocks: blocks::all(&tables::document(strategies, advice, options)),
        maps: map::maps(advice),
        variables: variables.into_iter().take(MOST_VARIABLES).collect(),
        notes: Vec::new(),
    }
}

/// The grade of the last move, what has happened since, and the question or the result.
pub fn round(strategy: &Strategy, round: &best_play::Round) -> Round {
    let (goal, options, events) = (strategy.goal(), Options::default(), round.play.events());
    let last_move = round.decisions.iter().rposition(|decision| decision.is_yours);
    let mut choices = (0..events.len()).filter(|&it| matches!(events[it], Event::Choice { .. }));
    let first = last_move.map_or(0, |last| choices.nth(last).map_or(events.len(), |it| it + 1));
    let (lines, mut room) = (lines(&events[first..]), MOST_DICE);
    let mut steps = Vec::new();
    for acts in &lines[lines.len().saturating_sub(MOST_LINES)..] {
        let acts = acts.iter().take(MOST_LINES).map(|act| rolls::act(act, &mut room));
        steps.push(Step { throws: acts.collect(), ..Step::default() });
    }
    let graded = last_move.map(|last| {
        let decision = &round.decisions[last];
        let is_best = decision.position.options[decision.taken].loss == Some(0.0);
        Grade { text: grade(goal, decision, &options), is_best }
    });
    let question = round.waiting.as_ref().map(|position| {
        let state = position.state.iter().take(MOST_VARIABLES);
        let offers = position.options.iter().take(MOST_OPTIONS);
        Question {
            choice: shorten(&position.choice, LONGEST_TEXT),
            state: state.map(|(name, value)| (name.clone(), shown(value))).collect(),
            options: offers.map(|offer| shown(&offer.option)).collect(),
            options_in_all: position.options.len(),
        }
    });
    let results = strategy.outputs().iter().zip(round.play.values()).take(MOST_VARIABLES);
    let results = results
        .map(|(it, value)| (it.name().to_owned(), Shown { text: result(it, value), dice: None }));
    Round {
        briefing: briefing(strategy, &options),
        grade: graded,
        steps,
        question,
        results: results.collect(),
        summary: summary(goal, round, &options),
    }
}

fn shown(value: &Value) -> Shown {
    const MOST_DRAWN: usize = 15;
    let text = |value: &Value| shorten(&text::value(value), LONGEST_TEXT);
    let dice = match value {
        Value::Pool(dice) if dice.len() <= MOST_DRAWN => Some(dice.iter().map(text).collect()),
        _ => None,
    };
    Shown { text: text(value), dice }
}
