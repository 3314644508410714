//! A page for a terminal: aligned columns, bars, and wrapped sentences.

use std::collections::HashSet;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::model::{Block, Table, hint_text, measures_text};
use crate::base::hint::Change;
use crate::report::options::Options;
use crate::report::text::{shorten, visible};

const LEAST_WIDTH: usize = 40;
const LONGEST_BAR: usize = 50;
/// The longest cell in the calculator's table.
const LONGEST_COUNTED: usize = 40;

pub fn write(out: &mut impl Write, block: &Block, options: &Options) -> io::Result<()> {
    let width = options.width.max(LEAST_WIDTH);
    let bold = if options.colour { anstyle::Style::new().bold() } else { anstyle::Style::new() };
    match block {
        Block::Verdict(text) => writeln!(out, "{bold}{}{bold:#}", wrap(text, width)),
        Block::Title(title) | Block::Heading(title) => {
            writeln!(out, "{bold}{}{bold:#}", visible(title))
        }
        Block::Text(text) => writeln!(out, "{}", wrap(text, width)),
        Block::Advice(text, hint) => {
            let advice = (options.word_hint)(hint);
            let sentence = visible(&format!("{text}; {advice}."));
            if sentence.width() <= width {
                return writeln!(out, "{sentence}");
            }
            // The advice keeps to one line if it can, so that a flag is not broken.
            writeln!(out, "{}", wrap(&format!("{text};"), width))?;
            writeln!(out, "{}", wrap(&format!("{advice}."), width))
        }
        Block::Hint(hint) if matches!(hint.changes(), [Change::At { .. }, ..]) => {
            // Its flags are to be pasted, so they keep to one line.
            writeln!(out, "{}", visible(&hint_text(hint, options)).replacen(", ", ",\n", 1))
        }
        Block::Hint(hint) => writeln!(out, "{}", wrap(&hint_text(hint, options), width)),
        Block::Measures(measures) => write_measures(out, measures, width),
        Block::Line(line) => writeln!(out, "{}", visible(line)),
        Block::Table(table) if options.all_rows => write_table(out, table, width, usize::MAX),
        Block::Table(table) => write_table(out, table, width, longest_cell(table, width / 2)),
        Block::Counts { table, is_pair } => write_counts(out, table, *is_pair),
        Block::Gap => writeln!(out),
    }
}

/// As many on a line as fit, and none broken that has room on a line of its own.
fn write_measures(
    out: &mut impl Write,
    mut measures: &[(&str, String)],
    width: usize,
) -> io::Result<()> {
    while !measures.is_empty() {
        let fits = |count: &usize| measures_text(&measures[..*count]).width() <= width;
        let line;
        (line, measures) =
            measures.split_at((2..=measures.len()).take_while(fits).last().unwrap_or(1));
        writeln!(out, "{}", wrap(&measures_text(line), width))?;
    }
    Ok(())
}

/// `wanted`, or as much more as it takes for the cells of each column to stay apart.
fn longest_cell(table: &Table, wanted: usize) -> usize {
    let stay_apart = |most: usize, column: usize| {
        let cells: HashSet<&str> = table.rows.iter().map(|row| &*row[column]).collect();
        let long = cells.into_iter().filter(|cell| cell.width() > most);
        let mut shown = HashSet::new();
        long.map(|cell| shorten(cell, most)).all(|cell| shown.insert(cell))
    };
    let mut most = wanted;
    while !(0..table.header.len()).all(|column| stay_apart(most, column)) {
        most *= 2;
    }
    most
}

/// Columns that do not fit go on in another part, beside the keys again.
fn write_table(
    out: &mut impl Write,
    table: &Table,
    width: usize,
    longest_cell: usize,
) -> io::Result<()> {
    let mut widths = vec![0; table.header.len()];
    for row in table.rows.iter().chain([&table.header]) {
        widen(&mut widths, row, longest_cell);
    }
    let used = |columns: &[usize], gap: usize| {
        columns.iter().map(|&column| widths[column] + gap).sum::<usize>() - gap
    };
    let all: Vec<usize> = (0..widths.len()).collect();
    let gap = if used(&all, 2) > width && used(&all, 1) <= width { 1 } else { 2 };
    let keys = &all[..table.keys];
    let mut parts = vec![keys.to_vec()];
    for (column, own_width) in widths.iter().enumerate().skip(keys.len()) {
        match parts.last_mut() {
            Some(part) if part == keys || used(part, gap) + gap + own_width <= width => {
                part.push(column);
            }
            _ => parts.push([keys, &[column]].concat()),
        }
    }

    let line = |row: &[String], columns: &[usize]| {
        let padded = |&column: &usize| {
            let text = shorten(&row[column], longest_cell);
            let padding = " ".repeat(widths[column] - text.width());
            if column < table.left_aligned { text + &padding } else { padding + &text }
        };
        columns.iter().map(padded).collect::<Vec<_>>().join(&" ".repeat(gap))
    };
    let room_for_bars = width.saturating_sub(used(&all, gap) + 3).min(LONGEST_BAR) as f64;
    let longest_bar = table.bars.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        writeln!(out, "{}", line(&table.header, part).trim_end())?;
        for (place, row) in table.rows.iter().enumerate() {
            if parts.len() > 1 && part[keys.len()..].iter().all(|&column| row[column].is_empty()) {
                continue;
            }
            let length = table.bars.get(place).map_or(0.0, |length| length / longest_bar);
            let text = format!("{}  {}", line(row, part), bar(length * room_for_bars));
            writeln!(out, "{}", text.trim_end())?;
        }
    }
    Ok(())
}

/// The calculator's table: ruled, with headings of several lines, the first at the margin.
fn write_counts(out: &mut impl Write, table: &Table, is_pair: bool) -> io::Result<()> {
    let name = shorten(&table.header[0], LONGEST_COUNTED);
    let mut widths = vec![8; table.header.len()];
    widths[0] = if is_pair { 4 } else { name.width().max(4) };
    widths[1] = 6;
    for row in &table.rows {
        widen(&mut widths, row, LONGEST_COUNTED);
    }
    let mut ends = vec![widths[0], widths[0] + 3 + widths[1]];
    for width in &widths[2..] {
        ends.push(ends[ends.len() - 1] + 2 + width);
    }
    let line = |start: &str, cells: &[String], ends: &[usize]| {
        let mut line = start.to_owned();
        for (cell, end) in cells.iter().zip(ends) {
            let cell = shorten(cell, LONGEST_COUNTED);
            line += &" ".repeat(end.saturating_sub(line.width() + cell.width()));
            line += &cell;
        }
        line
    };

    writeln!(out, "{}", "-".repeat(ends[ends.len() - 1]))?;
    if is_pair {
        writeln!(out, "dice")?;
    }
    let (upper, lower) = if is_pair { ("pair", "total") } else { ("", &*name) };
    writeln!(out, "{}", line(upper, &["roll".to_owned()], &ends[1..]))?;
    writeln!(out, "{}", line(lower, &table.header[1..], &ends[1..]))?;
    let rules: Vec<String> = widths.iter().map(|&width| "-".repeat(width)).collect();
    for row in [&rules].into_iter().chain(&table.rows) {
        writeln!(out, "{}", line("", row, &ends))?;
    }
    Ok(())
}

/// Makes each width hold its cell of the row.
fn widen(widths: &mut [usize], row: &[String], longest_cell: usize) {
    for (width, cell) in widths.iter_mut().zip(row) {
        *width = shorten(cell, longest_cell).width().max(*width);
    }
}

/// A bar so many columns long, to the nearest eighth.
fn bar(columns: f64) -> String {
    let eighths = (columns * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// Breaks text at spaces. Later lines keep the first one's indent.
fn wrap(text: &str, width: usize) -> String {
    let text = visible(text);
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
    lines.join("\n")
}
