//! A game that a person plays, told as it goes on.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::tables::amount;
use crate::base::value::Value;
use crate::best_play::{Decision, Position, Round, Strategy};
use crate::interpret::trace::Event;
use crate::lang::compiled::Output;
use crate::report::document::{Block, Document};
use crate::report::numbers::counted;
use crate::report::options::Options;
use crate::report::roll::acts_text;
use crate::report::roll::steps::Act;
use crate::report::text;

/// Of what happens between two moves, only the last so many lines are shown.
const MOST_LINES: usize = 60;

/// Writes the [`Round`]s of one game, each from where the last one stopped.
#[derive(Debug)]
pub struct RoundWriter<'a> {
    strategy: &'a Strategy,
    options: &'a Options,
    /// How many events have been written.
    told: Option<usize>,
}

impl<'a> RoundWriter<'a> {
    /// A writer for a new game.
    pub fn new(strategy: &'a Strategy, options: &'a Options) -> Self {
        Self { strategy, options, told: None }
    }

    /// Writes the grade of the last move, what has happened since, and the numbered options or the
    /// result.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(&mut self, out: &mut impl Write, round: &Round) -> io::Result<()> {
        let (mut document, events) = (Document::default(), round.play.events());
        let goal = self.strategy.goal();
        document.text(match round.decisions.iter().rfind(|decision| decision.is_yours) {
            Some(decision) => {
                // Options that are numbers differ from the numbers that they are picked by.
                let taken = text::value(&decision.position.options[decision.taken].option);
                format!("You chose {taken}. {}", grade(goal, decision, self.options))
            }
            None => briefing(self.strategy, self.options),
        });
        document.add(Block::Gap);
        // The first new event is the person's own move.
        let first = self.told.replace(events.len()).map_or(0, |told| told + 1);
        let lines = lines(events.get(first..).unwrap_or_default());
        if lines.len() > MOST_LINES {
            document.add(Block::Line("  …".to_owned()));
        }
        for acts in &lines[lines.len().saturating_sub(MOST_LINES)..] {
            document.text(format!("  {}", acts_text(acts)));
        }
        match &round.waiting {
            Some(position) => add_question(&mut document, position, self.options.width),
            None => {
                for (output, value) in self.strategy.outputs().iter().zip(round.play.values()) {
                    document.add(Block::Heading(format!(
                        "{}: {}",
                        output.name(),
                        result(output, value)
                    )));
                }
                document.text(summary(goal, round, self.options));
            }
        }
        document.write(out, self.options)
    }
}

/// The throws and choices of each turn.
pub fn lines(events: &[Event]) -> Vec<Vec<Act<'_>>> {
    let turns = events.split(|event| matches!(event, Event::Turn { .. }));
    let acts = turns.map(|events| events.iter().filter_map(Act::of).collect::<Vec<_>>());
    acts.filter(|acts| !acts.is_empty()).collect()
}

fn add_question(document: &mut Document, position: &Position, width: usize) {
    if !position.state.is_empty() {
        document.text(text::state(&position.state));
    }
    let mut line = String::new();
    for (offer, number) in position.options.iter().zip(1..) {
        let option = format!("  {number}) {} ", text::value(&offer.option));
        if !line.is_empty() && line.width() + option.width() > width {
            document.add(Block::Line(std::mem::take(&mut line).trim_end().to_owned()));
        }
        line += &option;
    }
    document.add(Block::Line(line.trim_end().to_owned()));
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
    let best = text::value(&position.options[position.best].option);
    match position.options[*taken].loss {
        _ if *taken == position.best => "That is the best move.".to_owned(),
        Some(0.0) => format!("That is as good as the best move, {best}."),
        Some(loss) => {
            format!("A better move was {best}. The mistake cost {}.", amount(goal, loss, options))
        }
        None => format!("A better move was {best}. After yours, the game may never end."),
    }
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
