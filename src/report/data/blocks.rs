//! A page's blocks as data.

use serde::Serialize;
use ts_rs::TS;

use super::errors::Hint;
use crate::report::document::{self, Document};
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

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Block {
    Title { text: String },
    Heading { text: String },
    Text { text: String },
    Line { text: String },
    Advice { text: String, hint: Hint },
    Measures { measures: Vec<(&'static str, String)> },
    Table(Table),
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    left_aligned: usize,
    /// From 0 to 1.
    bars: Vec<f64>,
    is_cut: bool,
}

pub fn all(document: &Document) -> Vec<Block> {
    use document::Block as Written;
    let short = |text: &str| shorten(text.trim(), LONGEST_TEXT);
    let (mut blocks, mut room) = (Vec::new(), MOST_CELLS);
    for block in &document.blocks {
        if blocks.len() == MOST_BLOCKS || room == 0 {
            let text = "The rest is too long to show here. The downloads hold all of it.".into();
            blocks.push(Block::Text { text });
            break;
        }
        blocks.push(match block {
            Written::Title(text) | Written::Verdict(text) => Block::Title { text: short(text) },
            Written::Heading(text) => Block::Heading { text: short(text) },
            Written::Text(text) => Block::Text { text: short(text) },
            Written::Line(text) => Block::Line { text: short(text) },
            Written::Advice(text, hint) => Block::Advice { text: text.clone(), hint: hint.into() },
            Written::Table(it) | Written::Counts { table: it, .. } => {
                Block::Table(table(it, &mut room))
            }
            Written::Measures(measures) => Block::Measures { measures: measures.clone() },
            // A check gives its hints apart from its blocks.
            Written::Gap | Written::Hint(_) => continue,
        });
    }
    blocks
}

/// As much of a table as there is room for. It takes no more than half the room, unless it fits.
fn table(table: &document::Table, room: &mut usize) -> Table {
    let columns = table.header.len().min(MOST_COLUMNS);
    let fits = table.rows.len() * columns <= *room;
    let cells = if fits { *room } else { LEAST_CELLS.max(*room / 2) };
    let rows = table.rows.len().min(cells / columns).min(MOST_ROWS);
    *room = room.saturating_sub(rows * columns);

    let row = |row: &Vec<String>| -> Vec<String> {
        row[..columns].iter().map(|cell| shorten(cell, LONGEST_CELL)).collect()
    };
    let longest = table.bars.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    Table {
        header: row(&table.header),
        rows: table.rows[..rows].iter().map(row).collect(),
        left_aligned: table.left_aligned,
        bars: table.bars.iter().take(rows).map(|length| length / longest).collect(),
        is_cut: rows < table.rows.len() || columns < table.header.len(),
    }
}
