//! Best play as data: the strategy, and a game against it.

use serde::Serialize;
use ts_rs::TS;

use super::blocks::{self, Block};
use super::rolls::{self, Step};
use crate::base::value::Value;
use crate::best_play::{self, Advice, Position, Strategy};
use crate::report::options::Options;
use crate::report::strategy::telling::{self, Happening, briefing, grade, result, summary};
use crate::report::strategy::{map, tables};
use crate::report::text::shorten;
use crate::study::Strategies;

const MOST_LINES: usize = 40;
const MOST_DICE: usize = 300;
const MOST_OPTIONS: usize = 600;
const MOST_VARIABLES: usize = 20;
const MOST_FACES: usize = 20;
const LONGEST_TEXT: usize = 60;

#[derive(Serialize, TS)]
pub struct BestPlay {
    blocks: Vec<Block>,
    maps: Vec<map::Map>,
    /// What picks a position.
    variables: Vec<Variable>,
    /// The name of each choice, with an option of it as a rule would give it.
    choices: Vec<(String, String)>,
    /// The rules on show, each with its choice, as they can be given back.
    rules: Vec<(String, String)>,
    pub notes: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PositionVariable")]
pub struct Variable {
    name: String,
    /// Its value where a game starts, if it has one there.
    opening: Option<String>,
    /// If it is a pool, what its dice can show.
    faces: Option<Vec<String>>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Round {
    briefing: String,
    grade: Option<Grade>,
    /// What has happened since the last move.
    steps: Vec<Step>,
    /// The position: that of the question, or the last.
    shown: Vec<Item>,
    /// There is none once the game is over.
    question: Option<Question>,
    /// Who won.
    ending: Option<String>,
    results: Vec<(String, String)>,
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
    text: String,
    /// If the options are subsets, the pool to pick them from. It is not among the round's `shown`.
    source: Option<Item>,
    options: Vec<Offer>,
    options_in_all: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ShownItem")]
pub struct Item {
    caption: String,
    value: Shown,
    is_tiles: bool,
}

#[derive(Serialize, TS)]
pub struct Offer {
    value: Shown,
    /// What the game calls it. It stands in the place of the value, but beside a pool.
    label: Option<String>,
}

/// A value, with its dice if it is a short pool.
#[derive(Serialize, TS)]
pub struct Shown {
    text: String,
    dice: Option<Vec<String>>,
}

pub fn strategy(strategies: &Strategies, advice: &[Advice], options: &Options) -> BestPlay {
    let all = strategies.strategy().map(Strategy::variables).unwrap_or_default();
    let variable = |(name, opening): (String, Option<Value>)| Variable {
        faces: strategies
            .strategy()
            .and_then(|it| it.faces_of(&name, MOST_FACES))
            .map(|it| it.iter().map(Value::to_string).collect()),
        opening: opening.map(|value| value.to_string()),
        name,
    };
    let mut choices = indexmap::IndexMap::new();
    for choice in advice {
        let Position { options, best, .. } = choice.position(0);
        choices.entry(choice.name().to_owned()).or_insert(options[best].option.literal());
    }
    let rules = strategies.rules().into_iter().flat_map(|it| &it.rules);
    BestPlay {
        blocks: blocks::all(&tables::document(strategies, advice, options)),
        maps: map::maps(advice),
        variables: all.into_iter().take(MOST_VARIABLES).map(variable).collect(),
        choices: choices.into_iter().collect(),
        rules: rules.map(|rule| (rule.choice.clone(), rule.expression.clone())).collect(),
        notes: Vec::new(),
    }
}

/// The grade of the last move, what has happened since, and the question or the result.
pub fn round(strategy: &Strategy, round: &best_play::Round) -> Round {
    let (goal, options) = (strategy.goal(), Options::default());
    let (turns, mut room, mut steps) = (telling::happenings(round), MOST_DICE, Vec::new());
    for turn in &turns[turns.len().saturating_sub(MOST_LINES)..] {
        let throws = turn.iter().take(MOST_LINES).map(|happening| match happening {
            Happening::Throw(throw) => rolls::throw(throw, &mut room),
            Happening::Move(words) => rolls::choice(words),
        });
        steps.push(Step { throws: throws.collect(), ..Step::default() });
    }
    let graded = round.decisions.iter().rfind(|decision| decision.is_yours).map(|decision| {
        let is_best = decision.position.options[decision.taken].loss == Some(0.0);
        Grade { text: grade(goal, decision, &options), is_best }
    });
    let mut shown = round.waiting.as_ref().map_or(&round.shown, |it| &it.shown).clone();
    let question = round.waiting.as_ref().map(|position| question(position, &mut shown));
    let results = strategy.outputs().iter().zip(round.play.values()).take(MOST_VARIABLES);
    Round {
        briefing: briefing(strategy, &options),
        grade: graded,
        steps,
        shown: shown.iter().take(MOST_VARIABLES).map(item).collect(),
        question,
        ending: telling::ending(strategy, round, &options),
        results: results.map(|(it, value)| (it.name().to_owned(), result(it, value))).collect(),
        summary: summary(goal, round, &options),
    }
}

/// Takes the source of the options out of what is shown.
fn question(position: &Position, all_shown: &mut Vec<best_play::Shown>) -> Question {
    let source = position.source.as_ref().map(|source| {
        match all_shown.iter().position(|it| it.value == *source) {
            Some(place) => item(&all_shown.remove(place)),
            None => Item { caption: String::new(), value: shown(source), is_tiles: false },
        }
    });
    let offer = |offer: &best_play::Offer| Offer {
        value: shown(&offer.option),
        label: offer.label.as_ref().map(|it| shorten(&telling::label(it), LONGEST_TEXT)),
    };
    let text = position.question.clone().unwrap_or_else(|| format!("Choose {}", position.choice));
    Question {
        text: shorten(&text, 2 * LONGEST_TEXT),
        source,
        options: position.options.iter().take(MOST_OPTIONS).map(offer).collect(),
        options_in_all: position.options.len(),
    }
}

fn item(best_play::Shown { caption, value, is_tiles, .. }: &best_play::Shown) -> Item {
    Item { caption: shorten(caption, LONGEST_TEXT), value: shown(value), is_tiles: *is_tiles }
}

fn shown(value: &Value) -> Shown {
    const MOST_DRAWN: usize = 15;
    let dice = match value {
        Value::Pool(dice) if dice.len() <= MOST_DRAWN => {
            Some(dice.iter().map(|die| shorten(&telling::label(die), LONGEST_TEXT)).collect())
        }
        _ => None,
    };
    Shown { text: shorten(&telling::briefly(value), LONGEST_TEXT), dice }
}
