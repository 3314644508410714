//! Paragraphs and tables, written for a terminal or as Markdown.

use std::io::{self, Write};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Format;
use super::text::{shorten, visible};
use crate::terminal;

const LONGEST_BAR: usize = 50;

#[derive(Default)]
pub struct Page(Vec<Block>);

pub enum Block {
    Title(String),
    /// Sentences, wrapped to the terminal.
    Text(String),
    /// Something to paste, which must not be wrapped.
    Code(String),
    Table(Table),
    Gap,
}

pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    left_aligned: Range<usize>,
    /// For each row, a length to draw after it.
    bars: Vec<f64>,
}

impl From<Table> for Block {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

impl Page {
    pub fn with(mut self, block: impl Into<Block>) -> Self {
        self.add(block);
        self
    }

    pub fn add(&mut self, block: impl Into<Block>) {
        self.0.push(block.into());
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.add(Block::Text(text.into()));
    }

    pub fn write(&self, out: &mut impl Write, format: Format) -> io::Result<()> {
        let width = terminal::width();
        let bold = if terminal::has_colour() {
            anstyle::Style::new().bold()
        } else {
            anstyle::Style::new()
        };
        for block in &self.0 {
            match (block, format == Format::Markdown) {
                (Block::Title(title), false) => writeln!(out, "{bold}{}{bold:#}", visible(title))?,
                (Block::Text(text), false) => wrap(&visible(text), width)
                    .iter()
                    .try_for_each(|line| writeln!(out, "{line}"))?,
                (Block::Code(code), false) => writeln!(out, "{}", visible(code))?,
                (Block::Table(table), false) => table.write_aligned(out, width)?,
                (Block::Gap, false) => writeln!(out)?,
                (Block::Title(title), true) => writeln!(out, "### {}\n", markdown(title))?,
                (Block::Text(text) | Block::Code(text), true) => {
                    writeln!(out, "{}\n", markdown(text.trim()))?
                }
                (Block::Table(table), true) => table.write_markdown(out)?,
                (Block::Gap, true) => {}
            }
        }
        Ok(())
    }
}

impl Table {
    pub fn new<S: Into<String>>(header: impl IntoIterator<Item = S>) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
            left_aligned: 0..0,
            bars: Vec::new(),
        }
    }

    pub fn left_aligned(self, columns: Range<usize>) -> Self {
        Self { left_aligned: columns, ..self }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// Gives the last row a bar. The longest fills the room that is left.
    pub fn bar(&mut self, length: f64) {
        self.bars.push(length);
    }

    /// Removes the columns that have a heading and nothing else.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (1..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.rows
                    .iter_mut()
                    .chain([&mut self.header])
                    .for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    /// Columns that do not fit go on in another block, under the first column again.
    fn write_aligned(&self, out: &mut impl Write, width: usize) -> io::Result<()> {
        let cell = |text: &String| shorten(text, width / 2);
        let widest = |column: usize| {
            self.rows
                .iter()
                .chain([&self.header])
                .map(|row| cell(&row[column]).width())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.header.len()).map(widest).collect();
        let used = |columns: &[usize], gap: usize| {
            columns.iter().map(|&column| widths[column] + gap).sum::<usize>() - gap
        };
        let all: Vec<usize> = (0..widths.len()).collect();
        let gap = if used(&all, 2) > width && used(&all, 1) <= width { 1 } else { 2 };
        let mut blocks = vec![vec![0]];
        for (column, own_width) in widths.iter().enumerate().skip(1) {
            match blocks.last_mut() {
                Some(block) if block.len() == 1 || used(block, gap) + gap + own_width <= width => {
                    block.push(column)
                }
                _ => blocks.push(vec![0, column]),
            }
        }
        let longest = self.bars.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for (index, block) in blocks.iter().enumerate() {
            let room = if blocks.len() == 1 {
                width.saturating_sub(used(block, gap) + 3).min(LONGEST_BAR)
            } else {
                0
            };
            let pad = |row: &[String], column: usize| {
                let text = cell(&row[column]);
                let padding = " ".repeat(widths[column] - text.width());
                if self.left_aligned.contains(&column) { text + &padding } else { padding + &text }
            };
            let line = |row: &[String]| {
                block
                    .iter()
                    .map(|&column| pad(row, column))
                    .collect::<Vec<_>>()
                    .join(&" ".repeat(gap))
            };
            writeln!(
                out,
                "{}{}",
                if index > 0 { "\n" } else { "" },
                line(&self.header).trim_end()
            )?;
            for (place, row) in self.rows.iter().enumerate() {
                if blocks.len() == 1 || block[1..].iter().any(|&column| !row[column].is_empty()) {
                    let bar = self
                        .bars
                        .get(place)
                        .map_or_else(String::new, |length| bar(length / longest * room as f64));
                    writeln!(out, "{}", format!("{}  {bar}", line(row)).trim_end())?;
                }
            }
        }
        Ok(())
    }

    fn write_markdown(&self, out: &mut impl Write) -> io::Result<()> {
        let line =
            |row: &[String]| row.iter().map(|cell| markdown(cell)).collect::<Vec<_>>().join(" | ");
        let rule = (0..self.header.len())
            .map(|column| if self.left_aligned.contains(&column) { "---" } else { "--:" });
        writeln!(out, "| {} |\n| {} |", line(&self.header), rule.collect::<Vec<_>>().join(" | "))?;
        self.rows.iter().try_for_each(|row| writeln!(out, "| {} |", line(row)))?;
        writeln!(out)
    }
}

/// A bar so many columns long, to the nearest eighth.
fn bar(columns: f64) -> String {
    let eighths = (columns * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// Breaks text at spaces. Later lines keep the first one's indent.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    let mut lines: Vec<String> = Vec::new();
    for word in text[indent.len()..].split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + word.width() <= width => {
                *line = format!("{line} {word}")
            }
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines
}

/// Text that Markdown shows as it is.
fn markdown(text: &str) -> String {
    let text = visible(text);
    // At the start of a line, `- ` and `1. ` would begin a list.
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let list_mark = ["- ", "+ ", ". ", ") "]
        .iter()
        .any(|mark| after_digits.starts_with(mark))
        .then(|| text.len() - after_digits.len());
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ if "\\`*_[]|~#$".contains(c) || list_mark == Some(at) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
