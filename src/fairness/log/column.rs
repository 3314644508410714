//! What a column holds, as far as the head shows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::{count, is_date, whole_number};
use super::doubt::{listed, quoted};
use super::faces::COMMON_DICE;
use super::headings;
use super::row::Row;
use super::table::Column;
use crate::base::hint::Change;

impl<'a> Column<'a> {
    pub fn heading(self) -> &'a str {
        self.table.header.as_ref().map_or("", |header| header.cell(self.index))
    }

    /// Its heading, or else its number.
    pub fn name(self) -> String {
        match self.heading() {
            "" => format!("column {}", self.index + 1),
            heading if self.table.find(heading).is_err() => {
                format!("{heading} (column {})", self.index + 1)
            }
            heading => heading.to_owned(),
        }
    }

    /// How a sentence refers to it.
    pub fn mention(self) -> String {
        if self.heading().is_empty() { self.name() } else { quoted(self.heading()) }
    }

    /// How an option refers to it.
    pub fn key(self) -> String {
        let is_findable = self.table.find(self.heading()).is_ok_and(|it| it.index == self.index);
        if is_findable && !self.heading().is_empty() && !self.heading().starts_with('-') {
            self.heading().to_owned()
        } else {
            (self.index + 1).to_string()
        }
    }

    /// The cells that say something.
    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        let cells = self.table.body.iter().map(move |row| row.cell(self.index));
        cells.filter(move |cell| !self.table.faces.says_nothing(cell))
    }

    pub fn len(self) -> usize {
        self.cells().count()
    }

    pub fn distinct(self) -> usize {
        self.cells().collect::<FxHashSet<_>>().len()
    }

    /// The share of its cells that pass a test.
    pub fn share(self, test: impl Fn(&str) -> bool) -> f64 {
        self.cells().filter(|cell| test(cell)).count() as f64 / self.len().max(1) as f64
    }

    pub fn holds_values(self) -> bool {
        self.share(|cell| self.table.faces.holds_values(cell)) >= 0.5
    }

    pub fn holds_counts(self) -> bool {
        self.share(|cell| count(cell).is_some()) > 0.5
    }

    /// Whether it says which die was rolled, as 6 for a d6.
    pub fn holds_sizes(self) -> bool {
        let is_size = |cell: &str| cell.parse().is_ok_and(|sides| COMMON_DICE.contains(&sides));
        self.len() >= 12 && self.cells().all(is_size)
    }

    /// Whether it holds words that could name dice or people, as dates and notes do not.
    pub fn holds_names(self) -> bool {
        let is_name = |cell: &str| !is_date(cell) && cell.parse::<f64>().is_err();
        let is_named = self.is_headed(headings::DICE) || self.is_headed(headings::NAMES);
        !self.is_headed(headings::NOTES)
            && !self.holds_values()
            && (is_named || self.share(is_name) > 0.5)
    }

    pub fn is_headed(self, words: &'static [&'static str]) -> bool {
        headings::has(self.heading(), words)
    }

    /// Whether it numbers the rows: all of them, or those of each label in `by`.
    pub fn is_index(self, by: Option<Column<'_>>) -> bool {
        let mut last_of_label = FxHashMap::default();
        let (mut first, mut steps) = (None, Vec::new());
        for row in &self.table.body {
            let cell = row.cell(self.index).trim_end_matches([':', ')']).trim_start_matches('#');
            let Some(number) = count(cell).map(i128::from) else { continue };
            first.get_or_insert(number);
            let label = by.map(|by| row.cell(by.index));
            if let Some(before) = last_of_label.insert(label, number) {
                steps.push(number - before);
            }
        }
        let share =
            |step: i128| steps.iter().filter(|&&it| it == step).count() as f64 / steps.len() as f64;
        let is_monotonic = steps.iter().all(|&step| step > 0) || steps.iter().all(|&step| step < 0);
        match steps.len() {
            0 => false,
            // So short a run of numbers could be luck.
            1..5 => {
                let is_leftmost =
                    (0..self.index).all(|left| !self.table.column(left).holds_values());
                share(1) == 1.0 && matches!(first, Some(0 | 1)) && is_leftmost
            }
            5..8 => share(1).max(share(-1)) == 1.0,
            8..20 => is_monotonic,
            _ => is_monotonic || share(1).max(share(-1)) >= 0.8,
        }
    }

    /// Whether it is the sum of `others` in every row.
    pub fn is_sum_of(self, others: &[Column<'_>]) -> bool {
        let number = |row: &Row, column: &Column<'_>| {
            let cell = row.cell(column.index);
            count(cell).map(i128::from).or(whole_number(cell).map(i128::from))
        };
        let adds_up = |row: &Row| {
            let sum: Option<i128> = others.iter().map(|other| number(row, other)).sum();
            sum.is_some() && sum == number(row, &self)
        };
        let is_sure = self.table.body.len() > 3 || self.is_headed(headings::SUMS);
        others.len() > 1 && is_sure && self.table.body.iter().all(adds_up)
    }

    /// Whether it is in blocks, or repeats itself in a cycle, as no die would for so long.
    pub fn is_patterned(self) -> bool {
        let cells: Vec<&str> = self.cells().collect();
        let distinct = self.distinct();
        let is_in_blocks = cells.chunk_by(|a, b| a == b).count() == distinct;
        let cycles = cells.iter().zip(&cells[distinct..]).all(|(a, b)| a == b);
        cells.len() >= distinct + if distinct < 6 { 10 } else { 6 } && (is_in_blocks || cycles)
    }
}

pub fn mention_all(columns: &[Column<'_>]) -> String {
    listed(columns.iter().map(|column| column.mention()))
}

/// The changes that read only these columns.
pub fn choose(columns: &[Column<'_>]) -> Vec<Change> {
    columns.iter().map(|column| Change::Column(Some(column.key()))).collect()
}
