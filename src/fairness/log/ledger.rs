//! Keeps account of whatever is not counted.

use super::row::Row;
use crate::fairness::doubt::{MOST_LISTED, listed_with_more, quoted};

/// Some things that were passed over: the first few, and how many in all.
#[derive(Default)]
pub struct Passed {
    first: Vec<String>,
    pub count: u64,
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
        }
        self.count += 1;
    }
}

#[derive(Default)]
pub struct Ledger {
    pub titles: Passed,
    pub comments: Passed,
    pub summaries: Passed,
    pub missing: Passed,
    pub skipped: Passed,
}

impl Ledger {
    pub fn notes(self) -> Vec<String> {
        let mut notes = Vec::new();
        for (lead, Passed { first, count }) in [
            ("Passed over as titles", self.titles),
            ("Passed over as comments", self.comments),
            ("Left out as totals or repeated headers", self.summaries),
            ("Read as no roll", self.missing),
            ("Skipped as invalid", self.skipped),
        ] {
            if count > 0 {
                let more = count - first.len() as u64;
                notes.push(format!("{lead}: {}.", listed_with_more(first, more)));
            }
        }
        notes
    }
}
