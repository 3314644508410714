//! What there is to say about a game that a person plays.

use std::sync::Arc;

use super::amount::amount;
use crate::base::value::Value;
use crate::best_play::{Decision, Offer, Round, Strategy};
use crate::interpret::trace::Event;
use crate::lang::compiled::Output;
use crate::report::numbers::counted;
use crate::report::options::Options;
use crate::report::roll::steps::{Act, Throw};
use crate::report::text;

pub enum Happening<'a> {
    Throw(Throw<'a>),
    /// One that the person did not make.
    Move(String),
}

/// What has happened since the person's last move, turn by turn. The last throws are left out if
/// their dice are shown anyway.
pub fn happenings(round: &Round) -> Vec<Vec<Happening<'_>>> {
    let (mut turns, mut decisions) = (vec![Vec::new()], round.decisions.iter());
    let events = round.play.events();
    let last_choice = events.iter().rposition(|event| matches!(event, Event::Choice { .. }));
    let last_throw = events.iter().rposition(|event| matches!(event, Event::Throw { .. }));
    let is_last =
        |place| Some(place) > last_choice || round.waiting.is_none() && Some(place) == last_throw;
    for (place, event) in events.iter().enumerate() {
        let happening = match (event, Act::of(event)) {
            (Event::Turn { .. }, _) => {
                turns.push(Vec::new());
                continue;
            }
            (_, Some(Act::Choice { .. })) => match decisions.next() {
                Some(decision) if !decision.is_yours => Happening::Move(other_move(decision)),
                _ => {
                    turns = vec![Vec::new()];
                    continue;
                }
            },
            (_, Some(Act::Throw(throw))) if is_last(place) && is_shown(throw, round) => {
                continue;
            }
            (_, Some(Act::Throw(throw))) => Happening::Throw(plainly(throw)),
            (_, None) => continue,
        };
        turns.last_mut().expect("there is always one").push(happening);
    }
    turns.retain(|turn| !turn.is_empty());
    turns
}

/// A player has not seen the program, so a term that is more than plain dice is put in a word.
fn plainly(throw: Throw<'_>) -> Throw<'_> {
    match throw.term {
        term if term.starts_with("draw") => Throw { term: "drawn", ..throw },
        term if term.contains(['(', '{']) => Throw { term: "thrown", ..throw },
        _ => throw,
    }
}

fn is_shown(throw: Throw<'_>, round: &Round) -> bool {
    let shown = round.waiting.as_ref().map_or(&round.shown, |position| &position.shown);
    let dice = shown.iter().filter(|it| !it.is_tiles).map(|it| &it.value);
    let mut pools = dice.chain(round.waiting.iter().flat_map(|position| &position.source));
    let holds_all = |pool: &Value| {
        let Value::Pool(pool) = pool else { return false };
        let mut left = pool.to_vec();
        let mut take =
            |die: &Value| left.iter().position(|it| it == die).map(|it| left.swap_remove(it));
        throw.dice.iter().all(|die| !die.dropped && !die.rerolled && take(&die.value).is_some())
    };
    throw.dice.is_empty() || pools.any(holds_all)
}

fn other_move(Decision { position, taken, .. }: &Decision) -> String {
    let option = option(&position.options[*taken]);
    match (position.player, position.options.len()) {
        (1, _) => format!("Your only move: {option}"),
        (_, 1) => format!("Player 2's only move: {option}"),
        _ => format!("Player 2 chose {option}"),
    }
}

/// A record reads as a list: its texts as they are, and each number with its field, as in `12 points`.
pub fn label(value: &Value) -> String {
    let Value::Record(fields) = value else { return text::value(value) };
    let part = |(name, value): &(Arc<str>, Value)| match value {
        Value::Number(1) if name.ends_with("ts") => format!("1 {}", &name[..name.len() - 1]),
        Value::Number(number) => format!("{number} {name}"),
        _ => value.to_string(),
    };
    fields.iter().map(part).collect::<Vec<_>>().join(", ")
}

/// A long pool of texts by its counts, as in `[5 green, 2 red]`, and one of records by their labels.
pub fn briefly(value: &Value) -> String {
    const MOST_SPELT_OUT: usize = 4;
    const MOST_RECORDS: usize = 20;
    match value {
        Value::Pool(dice) if dice.len() > MOST_SPELT_OUT && has_repeated_text(dice) => {
            let sets = dice.chunk_by(|a, b| a == b);
            let sets: Vec<_> =
                sets.map(|set| format!("{} {}", set.len(), text::value(&set[0]))).collect();
            format!("[{}]", sets.join(", "))
        }
        Value::Pool(dice) if dice.is_empty() => "none".to_owned(),
        Value::Pool(dice) if dice.len() <= MOST_RECORDS && matches!(dice[0], Value::Record(_)) => {
            format!("[{}]", dice.iter().map(label).collect::<Vec<_>>().join("; "))
        }
        _ => text::value(value),
    }
}

fn has_repeated_text(dice: &[Value]) -> bool {
    dice.windows(2).any(|pair| matches!(pair[0], Value::Text(_)) && pair[0] == pair[1])
}

/// A label stands in the place of an option, but beside a pool.
pub fn option(offer: &Offer) -> String {
    match (&offer.option, &offer.label) {
        (Value::Pool(_), Some(own)) => format!("{} ({})", briefly(&offer.option), label(own)),
        (_, Some(own)) => label(own),
        (Value::Pool(dice), None) if dice.is_empty() => "no dice".to_owned(),
        (option, None) => briefly(option),
    }
}

/// Who won, or else the goal beside its mean under best play. `None` until the game is over.
pub fn ending(strategy: &Strategy, round: &Round, options: &Options) -> Option<String> {
    let goal = strategy.goal();
    let place = strategy.outputs().iter().position(|output| std::ptr::eq(output, goal))?;
    let result = round.play.values().get(place)?.as_number()?;
    if !goal.is_yes_no() {
        let mean = amount(goal, strategy.value(), options);
        return Some(format!("You finished with {result}. Best play averages {mean}."));
    }
    let has_second = round.decisions.iter().any(|decision| decision.position.player == 2);
    let ending = match ((result != 0) == strategy.is_maximized(), has_second) {
        (true, _) => "You won.",
        (false, true) => "Player 2 won.",
        (false, false) => "You lost.",
    };
    Some(ending.to_owned())
}

pub fn result(output: &Output, value: &Value) -> String {
    match value {
        Value::Number(0) if output.is_yes_no() => "no".to_owned(),
        Value::Number(_) if output.is_yes_no() => "yes".to_owned(),
        _ => text::value(value),
    }
}

pub fn briefing(strategy: &Strategy, options: &Options) -> String {
    let (goal, value) = (strategy.goal(), amount(strategy.goal(), strategy.value(), options));
    let (aim, measure) = match (goal.is_yes_no(), strategy.is_maximized()) {
        (true, true) => ("make this true", "chance"),
        (true, false) => ("make this false", "chance of yes"),
        (false, true) => ("make this high", "mean"),
        (false, false) => ("make this low", "mean"),
    };
    format!("Your goal is to {aim}: {}. With best play its {measure} is {value}.", goal.name())
}

pub fn grade(
    goal: &Output,
    Decision { position, taken, .. }: &Decision,
    options: &Options,
) -> String {
    let [own, best] = [*taken, position.best].map(|place| option(&position.options[place]));
    let verdict = match position.options[*taken].loss {
        _ if *taken == position.best => "That is the best move.".to_owned(),
        Some(0.0) => format!("That is as good as the best move, {best}."),
        Some(loss) => {
            format!("A better move was {best}. The mistake cost {}.", amount(goal, loss, options))
        }
        None => format!("A better move was {best}. After yours, the game may never end."),
    };
    format!("You chose {own}. {verdict}")
}

pub fn summary(goal: &Output, round: &Round, options: &Options) -> String {
    let yours = || round.decisions.iter().filter(|decision| decision.is_yours);
    let mistakes = yours().filter(|it| it.position.options[it.taken].loss != Some(0.0)).count();
    let tally = format!("Mistakes: {mistakes} in {}", counted(yours().count() as u64, "move"));
    match round.loss() {
        Some(loss) => format!("{tally}, with a total cost of {}.", amount(goal, loss, options)),
        None => format!("{tally}, and one of them risked a game without end."),
    }
}
