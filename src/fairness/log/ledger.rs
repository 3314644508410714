//! Accounts for every cell that is not counted as a roll.

use std::collections::BTreeMap;

use super::doubt::{MOST_LISTED, listed, listed_with_more, quoted};
use super::row::Row;
use super::table::Table;

/// Some things that were passed over: the first few, and how many more.
#[derive(Default)]
pub struct Passed {
    first: Vec<String>,
    more: u64,
}

impl Passed {
    pub fn add_cell(&mut self, line: u64, cell: &str) {
        self.add(|| format!("{} on line {line}", quoted(cell)));
    }

    pub fn add_row(&mut self, row: &Row) {
        self.add(|| format!("{} on line {}", quoted(&row.text()), row.line));
    }

    pub fn add(&mut self, describe: impl FnOnce() -> String) {
        if self.first.len() < MOST_LISTED {
            self.first.push(describe());
        } else {
            self.more += 1;
        }
    }

    pub fn len(&self) -> u64 {
        self.first.len() as u64 + self.more
    }
}

#[derive(Default)]
pub struct Ledger {
    pub titles: Passed,
    pub comments: Passed,
    pub summaries: Passed,
    pub missing: Passed,
    pub skipped: Passed,
    /// The columns that were left out and had something in them, with the reason.
    pub columns: BTreeMap<usize, &'static str>,
    pub has_zeros: bool,
}

impl Ledger {
    pub fn notes(self, table: &Table<'_>) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.columns.is_empty() {
            let describe =
                |(&index, reason)| format!("{} ({reason})", table.column(index).mention());
            notes.push(format!("Left out: {}.", listed(self.columns.iter().map(describe))));
        }
        if self.has_zeros {
            notes.push(format!("A 0 was read as {}.", table.faces.len()));
        }
        for (lead, passed) in [
            ("Passed over as titles", self.titles),
            ("Passed over as comments", self.comments),
            ("Left out as totals or repeated headers", self.summaries),
            ("Read as no roll", self.missing),
            ("Skipped as invalid", self.skipped),
        ] {
            if passed.len() > 0 {
                notes.push(format!("{lead}: {}.", listed_with_more(passed.first, passed.more)));
            }
        }
        notes
    }
}
