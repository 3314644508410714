//! The head of a log as a table, and what kind of row each row is.

use rustc_hash::FxHashMap;

use super::cell::{count, is_date, is_missing};
use super::doubt::{Doubt, Result, invalid, listed, quoted, test_as};
use super::faces::{Faces, common_die};
use super::header::{self, Shape};
use super::headings::{self, AVERAGES, EXTREMES, SUMS};
use super::reader::LogReader;
use super::row::{Head, Row};
use crate::base::hint::Change;

/// Enough for the tally of any die. Further columns can only be a list of rolls.
const STUDIED_COLUMNS: usize = 10_100;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Empty, or a rule such as Markdown has under a header.
    Blank,
    Comment,
    Title,
    Header,
    RepeatedHeader,
    /// A total, an average or the like.
    Summary,
    Data,
}

pub struct Table<'a> {
    pub head: &'a Head,
    pub faces: &'a Faces<'a>,
    pub header: Option<Row>,
    /// The header could be a title, a comment or a row of rolls.
    pub is_header_doubtful: bool,
    /// The rows of data that the head holds.
    pub body: Vec<Row>,
    pub width: usize,
    pub(crate) first_line: u64,
    /// The lines in the head that sum up others.
    pub(crate) summaries: Vec<u64>,
    /// The column of names, where `Max` or `Total` may be one more name.
    pub(crate) names: Option<usize>,
}

impl<'a> Table<'a> {
    pub(crate) fn set_body(&mut self, mut rows: Vec<Row>) {
        rows.retain(|row| !self.repeats_header(row));
        let widths = rows.iter().chain(&self.header).map(|row| row.cells.len());
        self.width = widths.max().unwrap_or(0).min(STUDIED_COLUMNS);
        self.body = rows;
    }

    pub(crate) fn find_header(&mut self, above: Option<&Row>, first: &Row, shape: &Shape<'_>) {
        let Some(mut header) = above.cloned().or_else(|| self.commented_header(first)) else {
            return;
        };
        self.is_header_doubtful = above.is_none();
        let (words, usual) = (header.cells.len(), first.cells.len());
        if self.head.separator == Some(b' ') {
            if usual == 1 && !first.starts.is_empty() && !self.is_ragged(&header) {
                header.cells = vec![header.text()].into();
                header.starts.truncate(1);
            } else if header::is_phrase(&header) {
                return;
            } else if words + 1 == usual && first.cell(0).parse::<u8>().is_ok_and(|n| n <= 1) {
                // R and pandas leave out the heading of their row numbers.
                header.cells = [""].into_iter().chain(&header.cells).collect();
                header.starts.insert(0, 0);
            } else if words != usual && !self.is_ragged(&header) {
                // Headings with spaces in them cannot be matched with their columns.
                self.is_header_doubtful =
                    usual <= 8 && words > usual && header.line + 1 == first.line;
                return;
            }
        }
        if shape.is_header(&header) {
            self.header = Some(header);
        }
    }

    /// Whether some later row of values is as wide as the header.
    fn is_ragged(&self, header: &Row) -> bool {
        let is_full = |row: &Row| {
            row.cells.len() == header.cells.len()
                && row.cells.iter().all(|it| self.faces.is_value(it))
        };
        header.cells.len() > 1 && self.head.rows.iter().any(is_full)
    }

    /// A comment such as `# red,blue` just above the data, with a word for each column.
    fn commented_header(&self, first: &Row) -> Option<Row> {
        let comment = self.head.rows.iter().find(|row| row.line + 1 == first.line)?;
        let words = comment.filled().map(|(_, cell)| cell.trim_start_matches(['#', ' ']));
        let cells: csv::StringRecord = words.filter(|word| !word.is_empty()).collect();
        let fits =
            cells.len() > 1 && cells.len() == first.cells.len() && !cells.as_slice().contains(' ');
        fits.then(|| Row { line: comment.line, cells, ..Row::default() })
    }

    /// Tells the rows that sum up from those of a die or a player with such a name.
    pub(crate) fn find_summaries(&mut self, options: &LogReader) {
        let is_name = |cell: &str| cell.contains(char::is_alphabetic) && !is_date(cell);
        let first = self.columns().next().unwrap_or(self.column(0));
        let is_chosen =
            options.by.iter().any(|name| self.find(name).is_ok_and(|it| it.index == first.index));
        let (mut others, mut named_others, mut highest) = (0, 0, 0);
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for row in &self.body {
            if let Some((_, word)) = self.summary_word(row) {
                *uses.entry(word).or_default() += 1;
            } else {
                others += 1;
                named_others += usize::from(is_name(row.cell(first.index)));
                highest = row.cells.iter().filter_map(count).fold(highest, u64::max);
            }
        }
        let names = (is_chosen || 2 * named_others >= others).then_some(first.index);
        let ceiling = highest.max(common_die(highest as usize) as u64) as f64;
        let could_be_roll = |cell: &str| match cell.replace(',', ".").parse::<f64>() {
            Ok(number) => number.fract() == 0.0 && (number <= ceiling || others == 0),
            Err(_) => true,
        };
        let (mut summaries, mut follows_summary) = (Vec::new(), false);
        for row in &self.body {
            follows_summary = self.summary_word(row).is_some_and(|(column, word)| {
                let is_label = is_chosen || uses[word] > 2;
                let is_name = match headings::is(word, EXTREMES) {
                    true => is_label || !follows_summary,
                    false => is_label && row.cells.iter().all(could_be_roll),
                };
                Some(column) != names || !is_name
            });
            if follows_summary {
                summaries.push(row.line);
            }
        }
        (self.summaries, self.names) = (summaries, names);
    }

    fn summary_word<'r>(&self, row: &'r Row) -> Option<(usize, &'r str)> {
        let (column, word) = row.filled().next()?;
        let is_summary = word.starts_with(char::is_alphabetic)
            && (headings::is(word, EXTREMES)
                || word.len() < 20 && (headings::has(word, SUMS) || headings::has(word, AVERAGES)));
        (is_summary && !self.faces.is_value(word)).then_some((column, word))
    }

    fn repeats_header(&self, row: &Row) -> bool {
        let is_same = |header: &Row| header.filled().eq(row.filled());
        self.header.as_ref().is_some_and(is_same)
            && !row.cells.iter().all(|it| self.faces.is_value(it))
    }

    pub fn kind(&self, row: &Row) -> Kind {
        if self.header.as_ref().is_some_and(|header| header.line == row.line) {
            return Kind::Header;
        }
        let first = row.filled().next().map_or("", |(_, cell)| cell);
        let is_plain = self.faces.is_value(first);
        let is_rule = |(_, cell): (usize, &str)| cell.chars().all(|c| "-=:".contains(c));
        if !is_plain && row.filled().all(is_rule) {
            Kind::Blank
        } else if !is_plain && self.is_comment(row, first) {
            Kind::Comment
        } else if row.line < self.first_line {
            Kind::Title
        } else if !is_plain && self.repeats_header(row) {
            Kind::RepeatedHeader
        } else if !is_plain && self.is_summary(row) {
            Kind::Summary
        } else {
            Kind::Data
        }
    }

    /// A row that starts with `#`, unless that is the heading of an index or part of a label.
    fn is_comment(&self, row: &Row, first: &str) -> bool {
        let has_more = row.filled().nth(1).is_some();
        match first.strip_prefix('#') {
            None => row.line == 1 && first.starts_with("sep="),
            Some(_) if is_missing(first) => false,
            Some("") => self.head.separator == Some(b' ') || !has_more,
            Some(rest) if rest.starts_with([' ', '#']) => true,
            Some(_) if self.head.separator == Some(b' ') => !self.faces.is_data(row.cell(1)),
            Some(_) => !row.cells.iter().any(|cell| self.faces.is_data(cell)),
        }
    }

    fn is_summary(&self, row: &Row) -> bool {
        let Some((column, word)) = self.summary_word(row) else { return false };
        if self.head.rows.last().is_some_and(|last| row.line <= last.line) {
            return self.summaries.binary_search(&row.line).is_ok();
        }
        let is_known = || self.body.iter().any(|other| other.cell(column) == word);
        Some(column) != self.names || !headings::is(word, EXTREMES) && !is_known()
    }

    /// In text that is laid out with spaces, a short row with its cells under their headings.
    pub fn aligned(&self, row: &Row) -> Option<Row> {
        row.aligned_with(self.header.as_ref()?)
    }

    pub fn column(&self, index: usize) -> Column<'_> {
        Column { table: self, index }
    }

    /// The columns that have something in them.
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        (0..self.width).map(|index| self.column(index)).filter(|it| it.cells().next().is_some())
    }

    /// The column that a user means by a heading or a number.
    pub fn find(&self, name: &str) -> Result<Column<'_>> {
        let all = || (0..self.width).map(|index| self.column(index));
        let (name, lower) = (name.trim(), name.trim().to_lowercase());
        let mut found: Vec<_> = all().filter(|column| column.heading() == name).collect();
        if found.is_empty() {
            found.extend(all().filter(|column| column.heading().to_lowercase() == lower));
        }
        match (&found[..], name.parse::<usize>()) {
            ([only], _) => Ok(*only),
            ([], Ok(number)) if (1..=self.width).contains(&number) => Ok(self.column(number - 1)),
            ([], _) => {
                let keys = listed(all().map(|column| quoted(&column.key())));
                let error = invalid(format!("there is no column {}", quoted(name)));
                Err(error.with_help(format!("the columns are {keys}")).into())
            }
            _ => Err(Doubt::unclear(format!("several columns are headed {}", quoted(name)))
                .help("give the column's number, from 1")),
        }
    }
}

pub fn no_rolls() -> Doubt {
    Doubt::from(invalid("the log holds no rolls"))
        .or("if it is of a coin", [test_as(r#"d{"H", "T"}"#)])
        .or("if it is of a coin", [test_as(r#"d{"heads", "tails"}"#)])
        .or("if the faces are words", [Change::Die(None)])
}

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub table: &'a Table<'a>,
    pub index: usize,
}
