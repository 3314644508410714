//! A game that a person plays, told as it goes on.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::telling::{self, Happening, briefing, grade, result, summary};
use crate::base::value::Value;
use crate::best_play::{Position, Round, Shown, Strategy};
use crate::report::document::{Block, Document};
use crate::report::options::Options;
use crate::report::roll::steps::Act;
use crate::report::text;

/// Of what happens between two moves, only the last so many lines are shown.
const MOST_LINES: usize = 60;

/// Writes the [`Round`]s of one game, each from the person's last move on.
#[derive(Debug)]
pub struct RoundWriter<'a> {
    strategy: &'a Strategy,
    options: &'a Options,
}

impl<'a> RoundWriter<'a> {
    /// A writer for a new game.
    pub fn new(strategy: &'a Strategy, options: &'a Options) -> Self {
        Self { strategy, options }
    }

    /// Writes the grade of the last move, what has happened since, and the numbered options or the
    /// result.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(&mut self, out: &mut impl Write, round: &Round) -> io::Result<()> {
        let (mut document, goal) = (Document::default(), self.strategy.goal());
        document.text(match round.decisions.iter().rfind(|decision| decision.is_yours) {
            Some(decision) => grade(goal, decision, self.options),
            None => briefing(self.strategy, self.options),
        });
        document.add(Block::Gap);
        let turns = telling::happenings(round);
        if turns.len() > MOST_LINES {
            document.add(Block::Line("  …".to_owned()));
        }
        for turn in &turns[turns.len().saturating_sub(MOST_LINES)..] {
            let each = turn.iter().take(MOST_LINES).map(|happening| match happening {
                Happening::Throw(throw) => Act::Throw(*throw).text(),
                Happening::Move(words) => words.clone(),
            });
            document.text(format!("  {}", each.collect::<Vec<_>>().join("  ")));
        }
        match &round.waiting {
            Some(position) => add_question(&mut document, position, self.options.width),
            None => {
                add_shown(&mut document, &round.shown, self.options.width);
                for (output, value) in self.strategy.outputs().iter().zip(round.play.values()) {
                    document.add(Block::Heading(format!(
                        "{}: {}",
                        output.name(),
                        result(output, value)
                    )));
                }
                document
                    .blocks
                    .extend(telling::ending(self.strategy, round, self.options).map(Block::Text));
                document.text(summary(goal, round, self.options));
            }
        }
        document.write(out, self.options)
    }
}

/// On one line if they fit, and else each on its own.
fn add_shown(document: &mut Document, shown: &[Shown], width: usize) {
    let each = shown.iter().map(|it| format!("{}: {}", it.caption, telling::briefly(&it.value)));
    let each: Vec<String> = each.collect();
    let line = each.join("   ");
    if each.len() > 1 && line.width() <= width {
        document.add(Block::Line(line));
    } else {
        document.blocks.extend(each.into_iter().map(Block::Text));
    }
}

fn add_question(document: &mut Document, position: &Position, width: usize) {
    add_shown(document, &position.shown, width);
    let is_shown = |source: &&Value| position.shown.iter().any(|it| it.value == **source);
    if let Some(source) = position.source.as_ref().filter(|it| !is_shown(it)) {
        document.text(format!("From {}", text::value(source)));
    }
    if let Some(question) = &position.question {
        document.text(question.clone());
    }
    let mut line = String::new();
    for (offer, number) in position.options.iter().zip(1..) {
        let option = format!("  {number}) {} ", telling::option(offer));
        if !line.is_empty() && line.width() + option.width() > width {
            document.add(Block::Line(std::mem::take(&mut line).trim_end().to_owned()));
        }
        line += &option;
    }
    document.add(Block::Line(line.trim_end().to_owned()));
}
