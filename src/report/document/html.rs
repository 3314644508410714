//! A document as a fragment of HTML, with no style but the alignment and the padding of its cells.

use std::io::{self, Write};

use super::model::{Block, Table, hint_text, measures_text};
use crate::report::options::Options;
use crate::report::text::visible;

/// The spaces of a line set its parts apart.
const SPACED: &str = r#"<p style="white-space: pre-wrap">"#;

pub fn write(out: &mut impl Write, block: &Block, options: &Options) -> io::Result<()> {
    match block {
        Block::Title(title) | Block::Verdict(title) => writeln!(out, "<h4>{}</h4>", escaped(title)),
        Block::Heading(heading) => writeln!(out, "<h5>{}</h5>", escaped(heading)),
        Block::Text(text) => writeln!(out, "<p>{}</p>", escaped(text)),
        Block::Line(line) => writeln!(out, "{SPACED}{}</p>", escaped(line)),
        Block::Hint(hint) => writeln!(out, "<p>{}</p>", with_code(&hint_text(hint, options))),
        Block::Measures(all) => writeln!(out, "{SPACED}{}</p>", escaped(&measures_text(all))),
        Block::Advice(text, hint) => {
            writeln!(out, "<p>{}; {}.</p>", escaped(text), with_code(&(options.word_hint)(hint)))
        }
        Block::Table(table) | Block::Counts { table, .. } => write_table(out, table),
        Block::Gap => Ok(()),
    }
}

fn write_table(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let row = |tag: &str, cells: &[String]| {
        let mut row = String::new();
        for (column, cell) in cells.iter().enumerate() {
            let side = if column < table.left_aligned { "left" } else { "right" };
            row += &format!(
                r#"<{tag} style="text-align: {side}; padding: 0.1em 0.5em">{}</{tag}>"#,
                escaped(cell)
            );
        }
        format!("<tr>{row}</tr>")
    };
    writeln!(out, "<table>\n<thead>{}</thead>\n<tbody>", row("th", &table.header))?;
    for cells in &table.rows {
        writeln!(out, "{}", row("td", cells))?;
    }
    writeln!(out, "</tbody>\n</table>")
}

/// A hint has what is to be typed between backticks.
fn with_code(hint: &str) -> String {
    let mut html = String::new();
    for (place, piece) in hint.split('`').map(escaped).enumerate() {
        html += &if place % 2 == 1 { format!("<code>{piece}</code>") } else { piece };
    }
    html
}

/// Text that shows as it is between tags. It is not safe in an attribute.
pub fn escaped(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
