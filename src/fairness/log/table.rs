//! The head of a log as a table, and what kind of row each row is.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::cell::{is_digits, is_missing, is_name};
use super::faces::Faces;
use super::header;
use super::headings::{self, DERIVED, EXTREMES, STATISTICS, SUMS};
use super::reader::LogReader;
use super::row::{Head, Row};
use crate::base::hint::Change;
use crate::fairness::doubt::{Doubt, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum RowKind {
    /// Blank, skipped, the header, or a rule such as Markdown has under it.
    Nothing,
    Comment,
    Title,
    RepeatedHeader,
    /// A total, an average or the like.
    Summary,
    Data,
}

pub struct Table<'a> {
    pub head: &'a Head,
    pub options: &'a LogReader,
    pub faces: Faces<'a>,
    pub header: Option<Row>,
    /// The head's rows of data, with only the first piece of a very long line.
    pub body: Vec<Cow<'a, Row>>,
    /// The line of the first row under the titles and the header.
    pub first_line: u64,
    /// Files that were joined repeat their header. Many such rows are something else.
    drops_repeats: bool,
    /// If the rows start with names, how often the head has each.
    names: Option<FxHashMap<&'a str, usize>>,
}

impl<'a> Table<'a> {
    pub fn new(head: &'a Head, options: &'a LogReader) -> Result<Self> {
        let mut table = Self {
            head,
            options,
            faces: Faces::new(options.die.as_ref()),
            header: None,
            body: Vec::new(),
            first_line: 0,
            drops_repeats: false,
            names: None,
        };
        let is_content = |row: &&Row| matches!(table.kind(row), RowKind::Data | RowKind::Summary);
        let rows: Vec<&Row> =
            head.rows.iter().filter(|row| row.cells_before == 0).filter(is_content).collect();
        if rows.is_empty() {
            if options.skip_rows > 0 || options.last_row.is_some() {
                let doubt = Doubt::invalid("nothing is left between the rows that are skipped");
                return Err(doubt.help("skip fewer rows"));
            }
            let doubt = Doubt::invalid("the log is empty");
            return Err(doubt.help("write the rolls in it, such as one to a line"));
        }
        let (header, mut start) = header::find(&rows, options, &table.faces)?;
        if !rows[start..].iter().any(|row| row.cells.iter().any(|it| table.faces.is_data(it))) {
            // It may all be faces in words, of a die that has not been named.
            start = start.min(1);
        }
        let rows = &rows[start..];
        table.first_line = rows.first().map_or(u64::MAX, |row| row.line);
        if let Some(header) = &header {
            let repeats = rows.iter().filter(|row| header.filled().eq(row.filled())).count();
            // A single word may be a face that is spelt wrong.
            let is_one_word = header.filled().all(|(_, cell)| cell == header.first());
            table.drops_repeats =
                repeats <= 1 || repeats * if is_one_word { 50 } else { 4 } <= rows.len();
        }
        table.header = header;
        if 2 * rows.iter().filter(|row| is_name(row.first())).count() > rows.len() {
            let names = table.names.insert(FxHashMap::default());
            for row in rows {
                *names.entry(row.first()).or_default() += 1;
            }
        }
        let data = rows.iter().filter(|row| table.kind(row) == RowKind::Data);
        table.body = data.map(|row| table.aligned(row)).collect();
        Ok(table)
    }

    #[inline]
    pub fn kind(&self, row: &Row) -> RowKind {
        let first = row.first();
        let is_rule = |(_, cell): (usize, &str)| cell.chars().all(|c| "-=:".contains(c));
        let is_header = |header: &Row| header.line == row.line;
        let is_past_end = self.options.last_row.is_some_and(|last| row.line > last);
        let is_skipped = row.line <= self.options.skip_rows || is_past_end;
        if is_skipped || self.header.as_ref().is_some_and(is_header) {
            RowKind::Nothing
        } else if row.line >= self.first_line && (is_digits(first) || self.faces.is_value(first)) {
            RowKind::Data
        } else if row.filled().all(is_rule) && first != "-" {
            RowKind::Nothing
        } else if self.is_comment(row, first) {
            RowKind::Comment
        } else if row.line < self.first_line {
            RowKind::Title
        } else if self.drops_repeats && self.header.iter().any(|it| it.filled().eq(row.filled())) {
            RowKind::RepeatedHeader
        } else if self.is_summary(first) {
            RowKind::Summary
        } else {
            RowKind::Data
        }
    }

    /// A row that starts with `#`, unless that is the heading of row numbers or part of a label.
    fn is_comment(&self, row: &Row, first: &str) -> bool {
        let is_spaced = !row.starts.is_empty();
        match first.strip_prefix('#') {
            None => row.line == 1 && first.starts_with("sep="),
            Some(_) if is_missing(first) => false,
            Some("") => is_spaced || row.filled().count() == 1,
            Some(rest) if rest.starts_with([' ', '#']) => true,
            Some(_) if is_spaced => !self.faces.is_data(row.cell(1)),
            Some(_) => !row.cells.iter().any(|cell| self.faces.is_data(cell)),
        }
    }

    /// Among names, a word that many rows have is a name too, and so is Max without Min.
    fn is_summary(&self, word: &str) -> bool {
        let is_extreme = headings::is(word, EXTREMES);
        let is_figure = [SUMS, STATISTICS, DERIVED].iter().any(|words| headings::has(word, words));
        match &self.names {
            _ if !is_extreme && !is_figure => false,
            None => true,
            Some(names) if names.get(word).is_some_and(|&uses| uses > 2) => false,
            Some(names) => {
                is_figure || names.keys().filter(|it| headings::is(it, EXTREMES)).count() > 1
            }
        }
    }

    /// An offer to stop before a line, if that is near the end, where summaries stand.
    pub fn ending_before(&self, line: u64) -> Option<Change> {
        let below = self.body.iter().rev().take_while(|row| row.line >= line).count();
        let last = self.body.iter().rfind(|row| row.line < line)?;
        let is_near_end = self.head.is_whole && 3 * below < self.body.len();
        is_near_end.then_some(Change::LastRow(last.line))
    }

    /// In text that is laid out with spaces, a short row gets its cells under their headings.
    #[inline]
    pub fn aligned<'r>(&self, row: &'r Row) -> Cow<'r, Row> {
        let aligned = self.header.as_ref().and_then(|header| row.aligned_with(header));
        aligned.map_or(Cow::Borrowed(row), Cow::Owned)
    }
}
