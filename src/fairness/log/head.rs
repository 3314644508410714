//! The first lines of a log as a table: its titles, its header, and what each column holds.

use rustc_hash::FxHashSet;

use super::cell::{Faces, count, is_missing, is_summary, whole_number};
use super::lines::Line;
use super::preamble::{first_data_row, is_commented_header, reads_as_title};
use super::split::{Splitter, is_comment, studied_part};
use super::{Result, invalid, listed, quoted, unclear};
use crate::hint::Change;

#[derive(Clone)]
pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !is_missing(cell))
    }

    pub fn is_summary(&self, faces: &Faces<'_>) -> bool {
        self.filled().next().is_some_and(|(_, cell)| is_summary(cell) && !faces.is_value(cell))
    }
}

pub(super) struct Head {
    titles: Vec<Row>,
    pub header: Option<Row>,
    /// The rows of data that the head holds.
    pub rows: Vec<Row>,
    /// They are all the rows there are.
    pub is_whole: bool,
    pub separator: char,
    /// The line above the data could be a title or a header.
    pub has_unmatched_header: bool,
}

impl Head {
    pub fn study(
        lines: &[Line],
        is_whole: bool,
        splitter: &mut Splitter,
        faces: &Faces<'_>,
    ) -> Result<Self> {
        let mut rows = Vec::new();
        for line in lines.iter().filter(|line| !is_comment(&line.text)) {
            let mut row = Row { line: line.number, cells: Vec::new() };
            splitter.split(studied_part(&line.text), |_, cell| {
                row.cells.push(cell.to_owned());
                Ok(())
            })?;
            // A Markdown table has a rule under its header.
            let is_rule = |cell: &String| {
                cell.is_empty() || cell.len() > 2 && cell.chars().all(|c| "-=:".contains(c))
            };
            if !row.cells.iter().all(is_rule) || faces.place("").is_some() {
                rows.push(row);
            }
        }
        if rows.is_empty() {
            return Err(invalid("the log is empty")
                .with_help("write the rolls in it, such as one to a line"));
        }
        let data = rows.split_off(first_data_row(&rows, faces));
        if data.is_empty() {
            let error = invalid("the log holds no rolls");
            return Err(error.with_hint(
                "if the faces are words, or letters such as H and T",
                [Change::Die(Some(r#"d{"H", "T"}"#.to_owned()))],
            ));
        }
        if data.iter().any(|row| row.filled().count() > 1) {
            splitter.saw_several_cells();
        }
        let is_whole =
            is_whole && lines.iter().all(|line| studied_part(&line.text).len() == line.text.len());
        let mut head = Self {
            titles: rows,
            header: None,
            rows: data,
            is_whole,
            separator: splitter.separator(),
            has_unmatched_header: false,
        };
        head.find_header(faces);
        match &head.header {
            Some(_) => splitter.keep_alignment(),
            None => {
                head.has_unmatched_header |=
                    is_commented_header(lines, &head.rows[0], head.separator)
            }
        }
        Ok(head)
    }

    /// The last line before the data is a header if it has a word over each column of values.
    fn find_header(&mut self, faces: &Faces<'_>) {
        let Some(mut header) = self.titles.pop() else { return };
        let (width, values) = (
            self.width(),
            (0..self.width())
                .filter(|&column| self.holds_values(column, faces))
                .collect::<Vec<_>>(),
        );
        let original = header.clone();
        if self.separator == ' ' {
            let usual = self.rows[0].cells.len();
            if usual == 1 {
                header.cells = vec![header.cells.join(" ")];
            } else if reads_as_title(&header) {
                return self.titles.push(original);
            } else if header.cells.len() + 1 == usual && self.is_index(0, &[]) {
                // R leaves out the heading of its row numbers.
                header.cells.insert(0, String::new());
            } else if header.cells.len() != usual && header.cells.len() != width {
                self.has_unmatched_header = width <= 4
                    && header.cells.len() > width
                    && header.line + 1 == self.rows[0].line
                    && self.rows.iter().all(|row| row.cells.len() <= usual);
                return self.titles.push(original);
            }
        }
        let named = values
            .iter()
            .filter(|&&column| !header.cell(column).is_empty() || self.is_index(column, &[]))
            .count();
        let filled = (0..width).filter(|&column| self.filled(column).next().is_some()).count();
        if header.filled().count() >= filled.min(2) && 2 * named > values.len()
            || header.filled().count() == 1
                && named == values.len()
                && !header.cell(values.last().copied().unwrap_or(0)).is_empty()
        {
            self.header = Some(header);
        } else {
            self.titles.push(original);
        }
    }

    /// Another table from the same file.
    pub fn with_table(&self, header: Option<Row>, rows: Vec<Row>) -> Self {
        Self { titles: Vec::new(), header, rows, separator: '\t', ..*self }
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    pub fn heading(&self, column: usize) -> &str {
        self.header.as_ref().map_or("", |header| header.cell(column))
    }

    /// A column's heading, or else its number.
    pub fn name(&self, column: usize) -> String {
        Some(self.heading(column))
            .filter(|heading| !heading.is_empty())
            .map_or_else(|| format!("column {}", column + 1), str::to_owned)
    }

    /// How a sentence refers to a column.
    pub fn mention(&self, column: usize) -> String {
        if self.heading(column).is_empty() {
            self.name(column)
        } else {
            quoted(self.heading(column))
        }
    }

    /// How an option refers to a column.
    pub fn key(&self, column: usize) -> String {
        if self.heading(column).is_empty() {
            (column + 1).to_string()
        } else {
            self.heading(column).to_owned()
        }
    }

    /// The column that a user means by a heading or a number.
    pub fn find(&self, name: &str) -> Result<usize> {
        let columns =
            0..self.width().max(self.header.as_ref().map_or(0, |header| header.cells.len()));
        let matching = |same: &dyn Fn(&str) -> bool| {
            columns.clone().filter(|&column| same(self.heading(column))).collect::<Vec<_>>()
        };
        let exact = matching(&|heading| heading == name.trim());
        let found = if exact.is_empty() {
            matching(&|heading| heading.to_lowercase() == name.trim().to_lowercase())
        } else {
            exact
        };
        match (&found[..], name.trim().parse::<usize>()) {
            ([only], _) => Ok(*only),
            ([], Ok(number)) if number > 0 && columns.contains(&(number - 1)) => Ok(number - 1),
            ([], _) => {
                Err(invalid(format!("there is no column {}", quoted(name))).with_help(format!(
                    "the columns are {}",
                    listed(columns.clone().map(|column| quoted(&self.key(column))), columns.len())
                )))
            }
            _ => Err(unclear(format!("several columns are headed {}", quoted(name)))
                .with_help("give the column's number, from 1")),
        }
    }

    /// The cells of a column that say something, leaving out rows that sum up or repeat the header.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.body().map(move |row| row.cell(column)).filter(|cell| !is_missing(cell))
    }

    pub fn body(&self) -> impl Iterator<Item = &Row> + Clone {
        let is_extra = |row: &Row| {
            row.filled().next().is_some_and(|(_, cell)| is_summary(cell))
                || self.header.as_ref().is_some_and(|header| header.cells == row.cells)
        };
        self.rows.iter().filter(move |row| !is_extra(row))
    }

    pub fn holds_values(&self, column: usize, faces: &Faces<'_>) -> bool {
        let values = self.filled(column).filter(|cell| is_roll_like(cell, faces)).count();
        values > 0 && 2 * values >= self.filled(column).count()
    }

    pub fn distinct(&self, column: usize) -> usize {
        self.filled(column).collect::<FxHashSet<_>>().len()
    }

    /// Whether a column numbers the rows: all of them, or those of each label in `by`.
    pub fn is_index(&self, column: usize, by: &[usize]) -> bool {
        let mut last = rustc_hash::FxHashMap::default();
        let (mut steps, mut ones, mut rises, mut falls, mut first) = (0, [0, 0], 0, 0, None);
        for row in self.body().filter(|row| !row.cell(column).is_empty()) {
            let cell = row.cell(column).trim_end_matches([':', ')']).trim_start_matches('#');
            let Some(number) = count(cell, false)
                .filter(|_| cell.len() > 4)
                .map(|count| count as i64)
                .or(whole_number(cell))
            else {
                continue;
            };
            first.get_or_insert(number);
            if let Some(before) =
                last.insert(by.iter().map(|&column| row.cell(column)).collect::<Vec<_>>(), number)
            {
                steps += 1;
                ones[0] += usize::from(number.checked_sub(before) == Some(1));
                ones[1] += usize::from(before.checked_sub(number) == Some(1));
                (rises, falls) =
                    (rises + usize::from(number > before), falls + usize::from(number < before));
            }
        }
        match steps {
            0 => false,
            // So short a run of numbers could be luck.
            1..=4 => {
                ones[0] == steps
                    && matches!(first, Some(0 | 1))
                    && (0..column)
                        .all(|left| self.filled(left).all(|cell| whole_number(cell).is_none()))
            }
            _ => {
                ones[0].max(ones[1]) * 10 >= steps * if steps < 20 { 10 } else { 8 }
                    || steps >= 8 && rises.max(falls) == steps
            }
        }
    }

    /// Whether `column` is the sum of `others` in every row.
    pub fn is_sum(&self, column: usize, others: &[usize]) -> bool {
        let number = |row: &Row, column| {
            count(row.cell(column), false)
                .map(i128::from)
                .or(whole_number(row.cell(column)).map(i128::from))
        };
        let adds_up = |row: &Row| {
            number(row, column).is_some_and(|total| {
                Some(total) == others.iter().map(|&other| number(row, other)).sum()
            })
        };
        others.len() > 1 && self.body().count() > 3 && self.body().all(adds_up)
    }

    pub fn notes(&self) -> Option<String> {
        let titles = self.titles.iter().map(|row| {
            format!(
                "line {} ({})",
                row.line,
                quoted(&row.filled().map(|(_, cell)| cell).collect::<Vec<_>>().join(" "))
            )
        });
        (!self.titles.is_empty())
            .then(|| format!("Passed over as titles: {}.", listed(titles, self.titles.len())))
    }
}

/// Whether a cell holds one or more values of the kind that rolls are.
pub(super) fn is_roll_like(cell: &str, faces: &Faces<'_>) -> bool {
    let is_list = || {
        cell.split([' ', ',', ';']).filter(|word| !word.is_empty()).all(|word| faces.is_value(word))
    };
    faces.is_value(cell) || faces.is_run(cell) || cell.contains(char::is_alphanumeric) && is_list()
}
