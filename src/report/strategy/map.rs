//! The best option of a choice over two of its variables.

use std::collections::BTreeMap;

use super::rules::Rules;
use crate::best_play::Advice;
use crate::report::numbers::round_step;
use crate::report::text::{self, shorten};

const MOST_MAPS: usize = 4;
/// An axis with more values than this shows only some, evenly spaced.
const MOST_CELLS: usize = 400;
const MOST_TICKS: usize = 11;
const LONGEST_LABEL: usize = 24;
const LONGEST_CAPTION: usize = 110;

#[cfg_attr(
    feature = "page",
    derive(serde::Serialize, ts_rs::TS),
    serde(rename_all = "camelCase"),
    ts(rename = "OptionMap")
)]
pub struct Map {
    pub title: String,
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    pub options: Vec<String>,
    pub strips: Vec<Strip>,
}

#[cfg_attr(
    feature = "page",
    derive(serde::Serialize, ts_rs::TS),
    serde(rename_all = "camelCase"),
    ts(rename = "MapAxis")
)]
pub struct Axis {
    pub name: String,
    pub cells: usize,
    /// Some cells, each with its label.
    pub ticks: Vec<(usize, String)>,
}

/// Cells of one column that have the same option.
#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS), serde(rename_all = "camelCase"))]
pub struct Strip {
    pub x: usize,
    pub y: usize,
    pub height: usize,
    pub option: usize,
}

pub fn maps(advice: &[Advice]) -> Vec<Map> {
    advice.iter().filter_map(map).take(MOST_MAPS).collect()
}

fn map(advice: &Advice) -> Option<Map> {
    let Rules { mut columns, best, open: mut rows, .. } = Rules::of(advice);
    let rank = |column: usize, row: usize| advice.values[column].ranks[row];
    let varies =
        |column: &usize| rows.iter().any(|&row| rank(*column, row) != rank(*column, rows[0]));
    if columns.is_empty() {
        columns.push((0..advice.columns.len()).filter(|&it| advice.is_number(it)).rfind(varies)?);
    }
    // Only numbers have an order. A map for one pool among many would say little.
    if columns.iter().any(|&column| advice.columns[column].is_pool) {
        return None;
    }
    let (mut columns, mut others): (Vec<_>, Vec<_>) =
        columns.into_iter().partition(|&column| advice.is_number(column));
    if columns.len() > 2 {
        // The axes go to the variables with the most values, give or take a factor of two.
        columns.sort_by_key(|&column| advice.values[column].values.len().ilog2());
    }
    columns.first()?;
    let (mut x, mut y) = (columns.pop(), columns.pop());
    if y.is_some() {
        std::mem::swap(&mut x, &mut y);
    }
    // Any further variable is held at the value that leaves the most to show.
    let mut held = Vec::new();
    others.append(&mut columns);
    for column in others {
        let mut counts = vec![0; advice.values[column].values.len()];
        rows.iter().for_each(|&row| counts[rank(column, row) as usize] += 1);
        let commonest = (0..counts.len()).rev().max_by_key(|&rank| counts[rank])?;
        rows.retain(|&row| rank(column, row) as usize == commonest);
        held.push((
            advice.columns[column].name.clone(),
            advice.values[column].values[commonest].clone(),
        ));
    }

    let ((x_axis, x_cell), (y_axis, y_cell)) = (axis(advice, x, &rows), axis(advice, y, &rows));
    let options = distinct(rows.iter().map(|&row| best.ranks[row]).collect());
    let mut cells = BTreeMap::new();
    for &row in &rows {
        cells
            .entry((x_cell(row), y_cell(row)))
            .or_insert(options.partition_point(|&it| it < best.ranks[row]));
    }
    let mut strips: Vec<Strip> = Vec::new();
    for ((x, y), option) in cells {
        match strips.last_mut() {
            Some(last) if (last.x, last.y + last.height, last.option) == (x, y, option) => {
                last.height += 1
            }
            _ => strips.push(Strip { x, y, height: 1, option }),
        }
    }
    held.splice(0..0, advice.fixed());
    let mut caption = Vec::from_iter(advice.scope.passes());
    if !held.is_empty() {
        caption.push(format!("with {}", text::state(&held)));
    }
    // A range that was asked for is on an axis, unless the map leaves its variable out.
    let ranges: Vec<_> = advice.at.iter().filter(|(_, value)| value.contains("..")).collect();
    caption.extend(ranges.iter().map(|(name, range)| format!("for {name} = {range}")));
    let label = |&rank: &u32| shorten(&text::value(&best.values[rank as usize]), LONGEST_LABEL);
    Some(Map {
        title: shorten(&format!("The best {} (line {})", advice.name(), advice.line()), 60),
        caption: shorten(&caption.join(", "), LONGEST_CAPTION),
        x: x_axis,
        y: y_axis,
        options: options.iter().map(label).collect(),
        strips,
    })
}

/// The axis of a column, and the cell of each position on it. Without a column it has one cell.
fn axis<'a>(
    advice: &'a Advice,
    column: Option<usize>,
    rows: &[usize],
) -> (Axis, impl Fn(usize) -> usize + use<'a>) {
    let ranked = column.map(|column| &advice.values[column]);
    let rank = move |row: usize| ranked.map_or(0, |ranked| ranked.ranks[row]);
    let used = distinct(rows.iter().map(|&row| rank(row)).collect());
    let step = used.len().div_ceil(MOST_CELLS).max(1);
    let (name, cells) =
        (column.map_or("", |it| &advice.columns[it].name), used.len().div_ceil(step));
    let mut axis = Axis { name: shorten(name, 2 * LONGEST_LABEL), cells, ticks: Vec::new() };
    if let Some(ranked) = ranked {
        let value = |cell: usize| &ranked.values[used[cell * step] as usize];
        let gap = round_step(cells as f64 / MOST_TICKS as f64).max(1.0) as usize;
        let round = |cell: &usize| value(*cell).as_number().is_some_and(|it| it % gap as i64 == 0);
        let mut ticks: Vec<usize> = (0..cells).filter(round).collect();
        if !(2..=MOST_TICKS + 1).contains(&ticks.len()) {
            ticks = (0..cells).step_by(gap).collect();
        }
        let tick = |cell| (cell, shorten(&text::value(value(cell)), LONGEST_LABEL));
        axis.ticks = ticks.into_iter().map(tick).collect();
    }
    (axis, move |row| used.partition_point(|&other| other < rank(row)) / step)
}

fn distinct(mut ranks: Vec<u32>) -> Vec<u32> {
    ranks.sort_unstable();
    ranks.dedup();
    ranks
}
