//! A page's blocks as data.

use serde_json::{Value as Json, json};

use super::errors;
use crate::report::document::{Block, Page, Table};
use crate::report::text::shorten;

const MOST_BLOCKS: usize = 200;
/// In all the tables together. It is enough for a grid of 100 by 100.
const MOST_CELLS: usize = 10_400;
const MOST_ROWS: usize = 1200;
const MOST_COLUMNS: usize = 201;
/// However many cells went before, a table shows this many.
const LEAST_CELLS: usize = 600;
const LONGEST_CELL: usize = 80;
const LONGEST_TEXT: usize = 2000;

pub fn all(page: &Page) -> Vec<Json> {
    let words =
        |kind: &str, text: &str| json!({"kind": kind, "text": shorten(text.trim(), LONGEST_TEXT)});
    let (mut blocks, mut room) = (Vec::new(), MOST_CELLS);
    for block in &page.blocks {
        if blocks.len() == MOST_BLOCKS || room == 0 {
            blocks.push(words(
                "text",
                "The rest is too long to show here. The downloads hold all of it.",
            ));
            break;
        }
        blocks.push(match block {
            Block::Title(text) | Block::Verdict(text) => words("title", text),
            Block::Heading(text) => words("heading", text),
            Block::Text(text) => words("text", text),
            Block::Line(text) => words("line", text),
            Block::Advice(text, hint) => {
                json!({"kind": "advice", "text": text, "hint": errors::hint(hint)})
            }
            Block::Table(table) | Block::Counts { table, .. } => self::table(table, &mut room),
            Block::Measures(measures) => json!({"kind": "measures", "measures": measures}),
            // A check gives its hints apart from its blocks.
            Block::Gap | Block::Hint(_) => continue,
        });
    }
    blocks
}

/// As much of a table as there is room for. It takes no more than half the room, unless it fits.
fn table(table: &Table, room: &mut usize) -> Json {
    let columns = table.header.len().min(MOST_COLUMNS);
    let fits = table.rows.len() * columns <= *room;
    let cells = if fits { *room } else { LEAST_CELLS.max(*room / 2) };
    let rows = table.rows.len().min(cells / columns).min(MOST_ROWS);
    *room = room.saturating_sub(rows * columns);

    let row = |row: &Vec<String>| -> Vec<String> {
        row[..columns].iter().map(|cell| shorten(cell, LONGEST_CELL)).collect()
    };
    let longest = table.bars.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    json!({
        "kind": "table",
        "header": row(&table.header),
        "rows": table.rows[..rows].iter().map(row).collect::<Vec<_>>(),
        "leftAligned": table.left_aligned,
        "bars": table.bars.iter().take(rows).map(|length| length / longest).collect::<Vec<_>>(),
        "isCut": rows < table.rows.len() || columns < table.header.len(),
    })
}
