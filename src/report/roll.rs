//! The report of `astragal roll`, written play by play.

use std::io::{self, Write};

use astragal::{Event, Play, RolledDie};
use serde::Serialize;

use super::export::{self, CsvWriter, FORMAT, Json, text_cell, value_cell};
use super::page::{Block, Page};
use super::text::{self, counted, shorten};
use super::{Format, Identity};
use crate::programs::Case;

/// The most dice of one throw, and lines of one play, that are written for a reader.
const MOST_DICE: usize = 200;
const MOST_LINES: usize = 2000;

pub struct PlayWriter<W> {
    out: W,
    format: Format,
    seed: u64,
    times: u64,
    has_title: bool,
    is_first: bool,
}

impl<W: Write> PlayWriter<W> {
    pub fn new(out: W, format: Format, seed: u64, times: u64, has_title: bool) -> Self {
        Self { out, format, seed, times, has_title, is_first: true }
    }

    /// `number` counts the case's plays from 1.
    pub fn write(&mut self, case: &Case, number: u64, play: &Play) -> io::Result<()> {
        match self.format {
            Format::Json => self.json(case, number, play),
            Format::Csv => self.csv(case, number, play),
            format => self.page(case, number, play).write(&mut self.out, format),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.format == Format::Json && !self.is_first {
            writeln!(self.out, "]}}")
        } else {
            Ok(())
        }
    }

    fn page(&mut self, case: &Case, number: u64, play: &Play) -> Page {
        let mut page = Page::default();
        let is_simple = play.values().len() == 1
            && !play.events().iter().any(|event| matches!(event, Event::Turn { .. }));
        let is_one_line = is_simple && (self.times > 1 || !self.has_title);
        if !std::mem::take(&mut self.is_first) && (number == 1 || !is_one_line) {
            page.add(Block::Gap);
        }
        let swept: String =
            case.swept().map(|setting| format!(", {}={}", setting.name, setting.value)).collect();
        if number == 1 && (self.has_title || !swept.is_empty()) {
            page.add(Block::Title(format!(
                "{} of {}{swept} (seed {})",
                counted(self.times, "roll"),
                case.heading(),
                self.seed
            )));
        }
        let (mut throws, mut lines): (Vec<String>, _) = (Vec::new(), 0);
        let mut line = |text: String, is_result: bool| {
            lines += 1;
            if lines <= MOST_LINES || is_result {
                page.add(Block::Code(text));
            }
        };
        for event in play.events() {
            match event {
                Event::Throw { term, dice, .. } if throws.len() < MOST_LINES => {
                    throws.push(throw(term, dice))
                }
                Event::Turn { number, depth, variables, .. } => {
                    let state: Vec<String> = variables
                        .iter()
                        .map(|(name, value)| format!("{name} = {}", text::value(value)))
                        .collect();
                    let parts = [
                        format!("turn {number}"),
                        std::mem::take(&mut throws).join("  "),
                        state.join(", "),
                    ];
                    let parts: Vec<String> =
                        parts.into_iter().filter(|part| !part.is_empty()).collect();
                    line("  ".repeat(depth + 1) + &parts.join("   "), false);
                }
                Event::LoopStart { depth, .. } => {
                    throws.drain(..).for_each(|throw| line("  ".repeat(depth + 1) + &throw, false))
                }
                Event::Output { index, .. } => {
                    let value = text::value(&play.values()[*index]);
                    if is_one_line {
                        line(
                            format!("{}  = {value}", throws.join("  ")).trim_start().to_owned(),
                            true,
                        );
                    } else {
                        throws.drain(..).for_each(|throw| line(format!("  {throw}"), false));
                        line(
                            format!(
                                "{} = {value}",
                                shorten(case.program.outputs()[*index].name(), 60)
                            ),
                            true,
                        );
                    }
                }
                _ => {}
            }
        }
        if play.is_truncated() || lines > MOST_LINES {
            page.text("(The play was too long to show all of its dice and turns.)");
        }
        page
    }

    fn json(&mut self, case: &Case, number: u64, play: &Play) -> io::Result<()> {
        #[derive(Serialize)]
        struct Item<'a> {
            #[serde(flatten)]
            identity: Identity<'a>,
            play: u64,
            value: Json,
            dice: Vec<Throw<'a>>,
            truncated: bool,
        }
        #[derive(Serialize)]
        struct Throw<'a> {
            term: &'a str,
            dice: Vec<Die<'a>>,
        }
        #[derive(Serialize)]
        struct Die<'a> {
            value: Json,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            faces: &'a [i64],
            #[serde(skip_serializing_if = "Vec::is_empty")]
            marks: Vec<&'static str>,
        }
        for (index, throws) in throws_by_output(play).into_iter().enumerate() {
            match std::mem::take(&mut self.is_first) {
                true => write!(
                    self.out,
                    "{{\"format\":{FORMAT},\"seed\":\"{}\",\"results\":[",
                    self.seed
                )?,
                false => write!(self.out, ",")?,
            }
            let dice = throws.into_iter().map(|(term, dice)| Throw {
                term,
                dice: dice
                    .iter()
                    .map(|die| Die {
                        value: Json(die.value.clone()),
                        faces: &die.faces,
                        marks: marks(die),
                    })
                    .collect(),
            });
            let (identity, value) = (
                Identity::new(case, &case.program.outputs()[index]),
                Json(play.values()[index].clone()),
            );
            export::json_part(
                &mut self.out,
                &Item {
                    identity,
                    play: number,
                    value,
                    dice: dice.collect(),
                    truncated: play.is_truncated(),
                },
            )?;
        }
        Ok(())
    }

    fn csv(&mut self, case: &Case, number: u64, play: &Play) -> io::Result<()> {
        let mut rows = Vec::new();
        let mut writer = CsvWriter::new(&mut rows);
        for ((output, value), throws) in
            case.program.outputs().iter().zip(play.values()).zip(throws_by_output(play))
        {
            let identity = Identity::new(case, output);
            if std::mem::take(&mut self.is_first) {
                writer.row(identity.header(&["play", "value", "dice", "seed"]))?;
            }
            let dice: Vec<String> = throws.iter().map(|(term, dice)| throw(term, dice)).collect();
            writer.row(identity.cells([
                number.to_string(),
                value_cell(value),
                text_cell(&dice.join("  ")),
                self.seed.to_string(),
            ]))?;
        }
        writer.finish()?;
        self.out.write_all(&rows)
    }
}

/// For each output, the throws since the one before.
fn throws_by_output(play: &Play) -> Vec<Vec<(&str, &[RolledDie])>> {
    let stretches = play
        .events()
        .split(|event| matches!(event, Event::Output { .. }))
        .take(play.values().len());
    fn as_throw(event: &Event) -> Option<(&str, &[RolledDie])> {
        if let Event::Throw { term, dice, .. } = event { Some((term, dice)) } else { None }
    }
    stretches.map(|events| events.iter().filter_map(as_throw).collect()).collect()
}

fn marks(die: &RolledDie) -> Vec<&'static str> {
    let marks = [
        (die.rerolled, "rerolled"),
        (die.exploded, "exploded"),
        (die.dropped, "dropped"),
        (die.success, "success"),
        (die.failure, "failure"),
    ];
    marks.into_iter().filter_map(|(is_set, mark)| is_set.then_some(mark)).collect()
}

/// `4d6kh3: [6, 4, 1 dropped, 3]`
fn throw(term: &str, dice: &[RolledDie]) -> String {
    let show = |die: &RolledDie| {
        let faces: Vec<String> = die.faces.iter().map(i64::to_string).collect();
        let rolled = (!faces.is_empty()).then(|| format!("(rolled {})", faces.join("+")));
        let words = [text::value(&die.value)]
            .into_iter()
            .chain(rolled)
            .chain(marks(die).into_iter().map(str::to_owned));
        words.collect::<Vec<_>>().join(" ")
    };
    let more = (dice.len() > MOST_DICE).then(|| "…".to_owned());
    format!(
        "{}: [{}]",
        shorten(term, 40),
        dice.iter().take(MOST_DICE).map(show).chain(more).collect::<Vec<_>>().join(", ")
    )
}
