//! Traced plays, written one at a time.

pub mod steps;

use std::io::{self, Write};

use serde::Serialize;

use super::document::{Block, Document};
use super::export::csv::{CsvRows, text_cell, value_cell};
use super::export::fields::FieldColumns;
use super::export::identity::Identity;
use super::export::json::{self, FORMAT, Json};
use super::labels;
use super::numbers::counted;
use super::options::{Format, Options};
use super::text::{self, shorten};
use crate::interpret::trace::{Event, RolledDie};
use crate::roll::Play;
use crate::study::runner::Roll;
use steps::{Act, Step, Steps, Throw, marks};

/// The most dice of one throw, and lines of one play, that are written for a reader.
const MOST_DICE: usize = 200;
const MOST_LINES: usize = 2000;

/// Writes the plays of [`Runner::rolls`](crate::study::Runner::rolls) as they come.
#[derive(Debug)]
pub struct RollWriter<'a, W> {
    out: W,
    options: &'a Options,
    times: u64,
    seed: u64,
    has_title: bool,
    is_first: bool,
    fields: FieldColumns,
}

#[derive(Serialize)]
struct ResultJson<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    play: u64,
    value: Json,
    dice: Vec<ThrowJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<ChoiceJson<'a>>,
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    discarded: Option<u64>,
}

#[derive(Serialize)]
struct ThrowJson<'a> {
    term: &'a str,
    dice: Vec<DieJson<'a>>,
}

#[derive(Serialize)]
struct ChoiceJson<'a> {
    name: &'a str,
    option: Json,
    player: u8,
}

#[derive(Serialize)]
struct DieJson<'a> {
    value: Json,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    faces: &'a [i64],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<&'static str>,
}

impl<'a, W: Write> RollWriter<'a, W> {
    /// A writer for so many plays of each case, from this seed.
    pub fn new(out: W, times: u64, seed: u64, options: &'a Options) -> Self {
        Self {
            out,
            options,
            times,
            seed,
            has_title: true,
            is_first: true,
            fields: FieldColumns::default(),
        }
    }

    /// Leaves out the title, as suits a prompt, unless it has swept values to name.
    #[must_use]
    pub fn without_title(self) -> Self {
        Self { has_title: false, ..self }
    }

    /// Writes one play.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(&mut self, roll: &Roll) -> io::Result<()> {
        match self.options.format {
            Format::Json => self.json(roll)?,
            Format::Csv => self.csv(roll)?,
            Format::Table | Format::Markdown | Format::Html => {
                self.document(roll).write(&mut self.out, self.options)?
            }
        }
        self.is_first = false;
        Ok(())
    }

    /// Ends the report.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn finish(mut self) -> io::Result<()> {
        if self.options.format == Format::Json && !self.is_first {
            writeln!(self.out, "]}}")?;
        }
        Ok(())
    }

    fn document(&self, roll: &Roll) -> Document {
        let Roll { case, number, play } = roll;
        let has_turns = play.events().iter().any(|event| matches!(event, Event::Turn { .. }));
        let is_simple = play.values().len() == 1 && !has_turns;
        let is_one_line = is_simple && (self.times > 1 || !self.has_title);
        let mut document = Document::default();
        if !self.is_first && (*number == 1 || !is_one_line) {
            document.add(Block::Gap);
        }
        let swept = case.combination.swept();
        if *number == 1 && (self.has_title || !swept.is_empty()) {
            let mut title = format!("{} of {}", counted(self.times, "roll"), labels::heading(case));
            for choice in swept {
                title += &format!(", {}", choice.label());
            }
            document.add(Block::Title(format!("{title} (seed {})", self.seed)));
        }
        let steps = Steps::of(roll, MOST_LINES);
        if is_one_line {
            let acts = acts_by_output(play).concat();
            let shown = &acts[..acts.len().min(MOST_LINES)];
            let line = format!("{}  = {}", acts_text(shown), text::value(&play.values()[0]));
            document.add(Block::Line(line.trim_start().to_owned()));
        } else {
            document.blocks.extend(steps.shown.iter().map(step_text).map(Block::Line));
        }
        if !is_one_line || steps.is_cut {
            for remark in steps.remarks(roll) {
                document.text(format!("({remark})"));
            }
        }
        document
    }

    fn json(&mut self, roll: &Roll) -> io::Result<()> {
        let Roll { case, number, play } = roll;
        for (index, acts) in acts_by_output(play).iter().enumerate() {
            if self.is_first && index == 0 {
                write!(self.out, r#"{{"format":{FORMAT},"seed":"{}","results":["#, self.seed)?;
            } else {
                write!(self.out, ",")?;
            }
            let (mut dice, mut choices) = (Vec::new(), Vec::new());
            for act in acts {
                match *act {
                    Act::Throw(throw) => dice.push(throw.json()),
                    Act::Choice { name, option, player } => {
                        choices.push(ChoiceJson { name, option: Json(option.clone()), player })
                    }
                }
            }
            let result = ResultJson {
                identity: Identity::new(case, &case.program().outputs()[index]),
                play: *number,
                value: Json(play.values()[index].clone()),
                dice,
                choices,
                truncated: play.is_truncated(),
                discarded: case.program().has_condition().then(|| play.discarded()),
            };
            json::write_part(&mut self.out, &result)?;
        }
        Ok(())
    }

    fn csv(&mut self, roll: &Roll) -> io::Result<()> {
        let Roll { case, number, play } = roll;
        // Finishing flushes, which `out` should not have to do after every play.
        let mut text = Vec::new();
        let mut rows = CsvRows::new(&mut text);
        for (index, acts) in acts_by_output(play).iter().enumerate() {
            let output = &case.program().outputs()[index];
            let identity = Identity::new(case, output);
            if self.is_first && index == 0 {
                self.fields = FieldColumns::new(case.program().outputs());
                rows.row(self.fields.after(identity.header(&["play", "value", "dice", "seed"])))?;
            }
            let mut cells = identity.cells();
            cells.extend([number.to_string(), value_cell(&play.values()[index])]);
            cells.extend([text_cell(&acts_text(acts)), self.seed.to_string()]);
            cells.extend(self.fields.cells_of(output)(&play.values()[index]));
            rows.row(cells)?;
        }
        rows.finish()?;
        self.out.write_all(&text)
    }
}

fn step_text(step: &Step<'_>) -> String {
    match step {
        Step::Act { depth, act } => "  ".repeat(depth + 1) + &act.text(),
        Step::Turn { depth, number, acts, variables } => {
            let mut parts = vec![format!("turn {number}"), acts_text(acts), text::state(variables)];
            parts.retain(|part| !part.is_empty());
            "  ".repeat(depth + 1) + &parts.join("   ")
        }
        Step::Result { name, value } => format!("{} = {}", shorten(name, 60), text::value(value)),
    }
}

impl Act<'_> {
    pub fn text(&self) -> String {
        match *self {
            Self::Throw(throw) => throw.text(),
            Self::Choice { name, option, player: 1 } => format!("{name}: {}", text::value(option)),
            Self::Choice { name, option, player } => {
                format!("player {player}'s {name}: {}", text::value(option))
            }
        }
    }
}

impl<'a> Throw<'a> {
    /// `4d6kh3: [6, 4, 1 dropped, 3]`
    fn text(&self) -> String {
        let mut dice: Vec<String> = self.dice.iter().take(MOST_DICE).map(die_text).collect();
        if self.dice.len() > MOST_DICE {
            dice.push("…".to_owned());
        }
        format!("{}: [{}]", shorten(self.term, 40), dice.join(", "))
    }

    fn json(&self) -> ThrowJson<'a> {
        let die = |die: &'a RolledDie| DieJson {
            value: Json(die.value.clone()),
            faces: &die.faces,
            marks: marks(die),
        };
        ThrowJson { term: self.term, dice: self.dice.iter().map(die).collect() }
    }
}

/// For each output, the throws and choices since the one before.
fn acts_by_output(play: &Play) -> Vec<Vec<Act<'_>>> {
    let (mut all, mut acts) = (Vec::new(), Vec::new());
    for event in play.events() {
        match event {
            Event::Output { .. } => all.push(std::mem::take(&mut acts)),
            _ => acts.extend(Act::of(event)),
        }
    }
    all
}

pub fn acts_text(acts: &[Act<'_>]) -> String {
    acts.iter().map(Act::text).collect::<Vec<_>>().join("  ")
}

fn die_text(die: &RolledDie) -> String {
    let mut words = vec![text::value(&die.value)];
    if !die.faces.is_empty() {
        let faces: Vec<String> = die.faces.iter().map(i64::to_string).collect();
        words.push(format!("(rolled {})", faces.join("+")));
    }
    words.extend(marks(die).into_iter().map(str::to_owned));
    words.join(" ")
}
