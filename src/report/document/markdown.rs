//! A page as Markdown.

use std::io::{self, Write};

use super::model::{Block, Table, hint_text, measures_text};
use crate::report::options::Options;
use crate::report::text::visible;

pub fn write(out: &mut impl Write, block: &Block, options: &Options) -> io::Result<()> {
    match block {
        Block::Title(title) | Block::Verdict(title) => writeln!(out, "### {}\n", escaped(title)),
        Block::Heading(heading) => writeln!(out, "#### {}\n", escaped(heading)),
        Block::Text(text) | Block::Line(text) => writeln!(out, "{}\n", escaped(text.trim())),
        // It may name a column or a sheet.
        Block::Hint(hint) => writeln!(out, "{}\n", escaped(&hint_text(hint, options))),
        Block::Measures(measures) => writeln!(out, "{}\n", escaped(&measures_text(measures))),
        // This hint holds no text of the user's, and its backticks are meant.
        Block::Advice(text, hint) => {
            writeln!(out, "{}; {}.\n", escaped(text.trim()), (options.word_hint)(hint))
        }
        Block::Table(table) | Block::Counts { table, .. } => write_table(out, table),
        Block::Gap => Ok(()),
    }
}

fn write_table(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let line =
        |row: &[String]| row.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | ");
    let rule = |column| if column < table.left_aligned { "---" } else { "--:" };
    let rules: Vec<&str> = (0..table.header.len()).map(rule).collect();
    writeln!(out, "| {} |\n| {} |", line(&table.header), rules.join(" | "))?;
    for row in &table.rows {
        writeln!(out, "| {} |", line(row))?;
    }
    writeln!(out)
}

/// Text that Markdown shows as it is.
fn escaped(text: &str) -> String {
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
