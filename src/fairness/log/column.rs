//! What each column holds, as far as the head shows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::{count, folded, is_decimal, is_name, whole_number};
use super::headings::{self, DICE, NOTES, PEOPLE, THROWS};
use super::table::Table;
use crate::base::hint::Change;
use crate::fairness::doubt::{Doubt, Result, listed, quoted};
use crate::fairness::infer::rivals::COMMON_DICE;

/// Up to so many rising numbers could be the faces of a tally.
const MOST_FACES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Empty,
    /// Dates, decimals, notes and the like.
    Text,
    /// Words that could say which die a row is of.
    Names,
    RowNumbers,
    /// Whatever could be rolls or counts.
    Values,
}

pub struct Column<'a> {
    pub index: usize,
    pub heading: &'a str,
    /// The cells that say something.
    pub cells: Vec<&'a str>,
    pub kind: Kind,
    /// No other column has its heading.
    is_unique: bool,
}

impl<'a> Column<'a> {
    pub fn all(table: &'a Table<'a>) -> Vec<Self> {
        let rows = table.header.iter().chain(table.body.iter().map(|row| &**row));
        let width = rows.map(|row| row.cells.len()).max().unwrap_or(0);
        let heading = |index| table.header.as_ref().map_or("", |header| header.cell(index));
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        for index in 0..width {
            *uses.entry(folded(heading(index))).or_default() += 1;
        }
        let new = |index| Self {
            index,
            heading: heading(index),
            cells: Vec::new(),
            kind: Kind::Empty,
            is_unique: !heading(index).is_empty() && uses[&folded(heading(index))] == 1,
        };
        let mut columns: Vec<Self> = (0..width).map(new).collect();
        for (index, cell) in table.body.iter().flat_map(|row| row.filled()) {
            if !table.faces.says_nothing(cell) {
                columns[index].cells.push(cell);
            }
        }
        let used: Vec<usize> = (0..width).filter(|&it| !columns[it].cells.is_empty()).collect();
        // In a single line, a word after the first value is a slip, and no reason to leave it out.
        let is_one_line = table.header.is_none() && table.body.len() == 1;
        let start =
            *used.iter().find(|&&it| table.faces.is_data(columns[it].cells[0])).unwrap_or(&0);
        for &index in &used {
            let is_surely_rolls = used.len() == 1 || is_one_line && index > start;
            columns[index].kind =
                if is_surely_rolls { Kind::Values } else { columns[index].find_kind(table) };
        }
        let label = columns.iter().position(|column| column.kind == Kind::Names);
        let first_values = columns.iter().position(|column| column.kind == Kind::Values);
        for column in columns.iter_mut().filter(|it| it.kind == Kind::Values && used.len() > 1) {
            let is_first = Some(column.index) == first_values;
            if column.numbers_rows(table, is_first) || column.numbers_rolls_of(label, table) {
                column.kind = Kind::RowNumbers;
            }
        }
        columns
    }

    fn find_kind(&self, table: &Table<'_>) -> Kind {
        let has_lists = self.has_lists(table);
        let is_value = |cell: &str| {
            let may_be_decimal = is_decimal(cell) && !has_lists && count(cell).is_none();
            table.faces.is_data(cell) && !may_be_decimal
        };
        let is_label = |cell: &str| is_name(cell) && !headings::is_numbered(cell, THROWS);
        if self.share(is_value) >= 0.25 {
            Kind::Values
        } else if self.share(is_label) > 0.5 && !headings::is(self.heading, NOTES) {
            Kind::Names
        } else {
            Kind::Text
        }
    }

    /// A few rows must count from 0 or 1. Many need only rise, with a rare gap or a new start.
    fn numbers_rows(&self, table: &Table<'_>, is_first: bool) -> bool {
        let numbers: Vec<Option<i64>> = self.cells.iter().map(|cell| whole_number(cell)).collect();
        let rises = numbers.windows(2).filter(|two| two[0].is_some() && two[0] < two[1]).count();
        let always_rises = rises + 1 == numbers.len();
        let least_rows = match (is_first, &table.header) {
            (true, Some(_)) if self.heading.is_empty() => return always_rises,
            (true, Some(_)) => 3,
            (true, None) => 4,
            (false, _) => 6,
        };
        if numbers.len() > MOST_FACES {
            return always_rises || !self.is_headed_as_label() && 20 * rises >= 19 * numbers.len();
        }
        let counts_from =
            |start: i64| numbers.iter().copied().eq((start..).map(Some).take(numbers.len()));
        let is_long = numbers.len() >= least_rows && 2 * numbers.len() > table.body.len();
        is_long && (counts_from(0) || counts_from(1))
    }

    /// Whether it counts 1, 2, 3 for each label.
    fn numbers_rolls_of(&self, label: Option<usize>, table: &Table<'_>) -> bool {
        let Some(label) = label else { return false };
        let mut last = FxHashMap::default();
        let counts_on = table.body.iter().all(|row| {
            let Some(number) = whole_number(row.cell(self.index)) else { return false };
            last.insert(row.cell(label), number)
                .map_or(number <= 1, |it| it == number.wrapping_sub(1))
        });
        counts_on && table.body.len() >= 3 * last.len()
    }

    /// Whether a cell is surely several rolls.
    pub fn has_lists(&self, table: &Table<'_>) -> bool {
        let is_list =
            |cell: &&str| !is_decimal(cell) && count(cell).is_none() && table.faces.is_list(cell);
        self.cells.iter().any(is_list)
    }

    /// Whether it stays the same for long, or goes round, as no die does.
    pub fn is_regular(&self) -> bool {
        let length = self.cells.len();
        let changes = self.cells.windows(2).filter(|two| two[0] != two[1]).count();
        let period = self.cells.iter().skip(1).position(|cell| *cell == self.cells[0]);
        let goes_round = period.is_some_and(|last| {
            last < length / 3 && self.cells[last + 1..].iter().zip(&self.cells).all(|(a, b)| a == b)
        });
        let rises = self.cells.iter().map(|cell| whole_number(cell)).is_sorted_by(|a, b| a < b);
        let is_in_blocks = changes < self.distinct().min(length / 3) || 10 * changes < length;
        length >= 6 && rises || length >= 12 && (goes_round || is_in_blocks)
    }

    /// Whether it may say which die was rolled, as 6 for a d6.
    pub fn has_sizes(&self) -> bool {
        self.share(|cell| cell.parse().is_ok_and(|sides| COMMON_DICE.contains(&sides))) == 1.0
    }

    pub fn is_headed_as_label(&self) -> bool {
        headings::is(self.heading, DICE) || headings::is(self.heading, PEOPLE)
    }

    pub fn distinct(&self) -> usize {
        self.cells.iter().collect::<FxHashSet<_>>().len()
    }

    /// The share of its cells that pass a test.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        self.cells.iter().filter(|cell| test(cell)).count() as f64 / self.cells.len().max(1) as f64
    }

    /// How a sentence refers to it.
    pub fn mention(&self) -> String {
        if self.is_unique { quoted(self.heading) } else { format!("column {}", self.index + 1) }
    }

    /// How an option refers to it.
    pub fn key(&self) -> String {
        let is_plain = self.is_unique && self.heading.starts_with(char::is_alphabetic);
        if is_plain { self.heading.to_owned() } else { (self.index + 1).to_string() }
    }
}

/// The columns that a user means by a heading, a number or a range of numbers.
pub fn find<'c, 'a>(columns: &'c [Column<'a>], name: &str) -> Result<&'c [Column<'a>]> {
    let wanted = folded(name);
    let (first, last) = wanted.split_once("..").unwrap_or((&wanted, &wanted));
    let place = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    let numbered =
        place(first).zip(place(last)).and_then(|(first, last)| columns.get(first..=last));
    let headed = columns.iter().find(|it| !wanted.is_empty() && folded(it.heading) == wanted);
    match (numbered.filter(|range| !range.is_empty()), headed) {
        (Some(range), _) => Ok(range),
        (_, Some(column)) if column.is_unique => Ok(&columns[column.index..=column.index]),
        (_, Some(_)) => Err(Doubt::unclear(format!("several columns are headed {}", quoted(name)))
            .help("give the column's number")),
        _ => Err(Doubt::unclear(format!("there is no column {}", quoted(name))).help(format!(
            "the columns are {}",
            listed(columns.iter().map(|it| quoted(&it.key())))
        ))),
    }
}

/// The first or the last of some columns, if it is the sum of the others in every row.
pub fn total(columns: &[&Column<'_>], table: &Table<'_>) -> Option<usize> {
    let is_total = |total: &usize| {
        table.body.iter().all(|row| {
            let number = |index: usize| count(row.cell(index)).map_or(0, u128::from);
            2 * number(*total) == columns.iter().map(|column| number(column.index)).sum()
        })
    };
    let ends = [columns.last()?, columns.first()?];
    let is_sure =
        |it: &&&Column<'_>| table.body.len() > 3 || headings::has(it.heading, headings::SUMS);
    let ends = ends
        .into_iter()
        .filter(|it| columns.len() > 2 && it.share(|cell| count(cell).is_some()) > 0.9);
    ends.filter(is_sure).map(|column| column.index).find(is_total)
}

pub fn mention_all(columns: &[&Column<'_>]) -> String {
    match columns {
        [first, _, _, .., last] if last.index - first.index + 1 == columns.len() => {
            format!("columns {} to {}", first.index + 1, last.index + 1)
        }
        _ => listed(columns.iter().map(|column| column.mention())),
    }
}

/// The options that read just these columns.
pub fn choose(columns: &[&Column<'_>]) -> Vec<Change> {
    let mut keys = Vec::new();
    for run in columns.chunk_by(|a, b| a.index + 1 == b.index) {
        match run {
            [first, _, _, .., last] => {
                keys.push(format!("{}..{}", first.index + 1, last.index + 1))
            }
            _ => keys.extend(run.iter().map(|column| column.key())),
        }
    }
    keys.into_iter().map(|key| Change::Column(Some(key))).collect()
}
