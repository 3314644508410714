//! Picks positions by the values of their variables.

use super::code::Code;
use super::columns::Column;
use super::pools::Pools;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};
use crate::lang::form::Coding;
use crate::lang::passes::classes::Classes;

/// A range in a pool may stand for so many dice.
const MOST_DICE: u64 = 10_000;

/// The ranges that some places of a key must be in.
pub(super) struct Filter(Vec<Range>);

struct Range {
    place: usize,
    low: i64,
    high: i64,
    classes: Option<Classes>,
}

impl Filter {
    /// Values for variables that are not among the columns are left out.
    pub fn new(
        at: &[(&str, &str)],
        columns: &[Column],
        code: &Code,
        pools: &Pools,
    ) -> Result<Self> {
        let mut ranges = Vec::new();
        for &(name, text) in at {
            let Some(place) = columns.iter().position(|column| column.name == name) else {
                continue;
            };
            let (low, high) = wanted(&columns[place], text.trim(), code, pools)?;
            ranges.push(Range { place, low, high, classes: columns[place].classes.clone() });
        }
        Ok(Self(ranges))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The only key of this length that passes, if there is just one.
    pub fn key(&self, length: usize) -> Option<Vec<i64>> {
        let value = |place| {
            self.0.iter().find(|it| it.place == place && it.low == it.high).map(|it| it.low)
        };
        (0..length).map(value).collect()
    }

    pub fn passes(&self, key: &[i64]) -> bool {
        self.0.iter().all(|range| {
            let merged = |value| range.classes.as_ref().map_or(value, |it| it.merged(value));
            (merged(range.low)..=merged(range.high)).contains(&key[range.place])
        })
    }

    /// A value of a key that passes. One that stands for a class becomes one that was asked for.
    pub fn nearest(&self, place: usize, value: i64) -> i64 {
        let range = self.0.iter().find(|range| range.place == place);
        range.map_or(value, |range| value.max(range.low).min(range.high))
    }
}

fn wanted(column: &Column, text: &str, code: &Code, pools: &Pools) -> Result<(i64, i64)> {
    let (kind, example) = match (column.is_pool, column.coding) {
        (false, Coding::Number) => ("a number or a range", "`7` or `5..9`"),
        (false, Coding::Text) => ("one of the program's texts", "`hold`"),
        (false, _) => ("one of the program's records", "`(suit: 1, rank: 7)`"),
        (true, Coding::Record { .. }) => ("a pool of records", "`[(suit: 1, rank: 7)]` or `[]`"),
        (true, _) => ("a pool", "`[1, 3, 3]`, `1..9` or `[]`"),
    };
    let refusal = || {
        Fault::new(ErrorKind::Invalid, format!("`{}` is {kind}, not `{text}`", column.name))
            .help(format!("write it as in {example}"))
    };
    if !column.is_pool {
        return item(column, text, code).ok_or_else(refusal);
    }
    let mut dice = Vec::new();
    let mut list = text.trim_start_matches("pool").trim_matches(['[', ']', '(', ')', '{', '}']);
    let is_separator = |c: char| match column.coding {
        Coding::Number => c == ',' || c == ' ',
        Coding::Text => c == ',',
        Coding::Record { .. } => c == ')',
    };
    if column.coding == Coding::Number && is_row_of_dice(text, pools) {
        dice.extend(text.bytes().map(|digit| i64::from(digit - b'0')));
        list = "";
    }
    for word in list.split(is_separator).map(str::trim).filter(|word| !word.is_empty()) {
        let range = item(column, word, code).filter(|(low, high)| low.abs_diff(*high) < MOST_DICE);
        let (low, high) = range.ok_or_else(refusal)?;
        dice.extend(low..=high);
    }
    dice.sort_unstable();
    let (number, _) = pools.number(&dice);
    Ok((number, number))
}

/// Whether digits such as `23356` are a die each, since no die that is known has as many.
fn is_row_of_dice(text: &str, pools: &Pools) -> bool {
    /// Before a game is solved, its dice are taken to have no more digits than this.
    const USUAL_DIGITS: usize = 2;
    let digits = pools.largest_die().map_or(USUAL_DIGITS, |die| die.to_string().len());
    text.len() > digits && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn item(column: &Column, text: &str, code: &Code) -> Option<(i64, i64)> {
    if let Coding::Record { .. } = column.coding {
        let bare = |text: &str| text.replace([' ', ',', '(', ')', '"'], "");
        let place =
            code.program.records.iter().position(|it| bare(&it.to_string()) == bare(text))?;
        return Some((place as i64, place as i64));
    }
    if column.coding == Coding::Text {
        let place = code.program.texts.iter().position(|known| known == text.trim_matches('"'))?;
        return Some((place as i64, place as i64));
    }
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    low.trim().parse().ok().zip(high.trim().parse().ok())
}
