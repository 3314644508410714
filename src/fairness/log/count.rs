//! Follows a reading through the rows, and counts the rolls of each die. It guesses nothing.

use std::collections::VecDeque;

use super::cell::{
    count, is_decimal, is_digits, is_formula, is_missing, is_name, parts, whole_number,
};
use super::column::Kind;
use super::faces::Faces;
use super::headings::{self, SUMS};
use super::ledger::Ledger;
use super::oddity;
use super::reading::{Dice, Reading, Role};
use super::roster::Roster;
use super::row::{Row, Rows};
use super::samples::{self, Counts};
use super::table::RowKind;
use super::tally::face_above;
use crate::base::hint::{Change, Layout};
use crate::fairness::Sample;
use crate::fairness::doubt::{Doubt, Result, quoted, test_as};
use crate::fairness::infer::rivals::COMMON_DICE;

const MAX_COUNT: u64 = 10_000_000_000_000;
/// A row of a tally may be worked out from one so far above it.
const RECENT_ROWS: usize = 3;

/// Counts the head, and then the rest.
pub fn run(reading: &Reading<'_>, rest: &mut dyn Rows) -> Result<Counts> {
    let mut counter = Counter::new(reading);
    for row in &reading.table.head.rows {
        counter.take(row)?;
    }
    let mut row = Row::default();
    while rest.read(&mut row)? {
        counter.take(&row)?;
    }
    counter.finish()
}

/// The dice that a reading finds in the head.
pub fn trial(reading: &Reading<'_>) -> Result<Vec<Sample>> {
    let counts = run(reading, &mut Vec::new().into_iter())?;
    let options = reading.table.options.clone().pooled(false);
    Ok(samples::finish(counts, &options)?.samples)
}

struct Counter<'a> {
    reading: &'a Reading<'a>,
    faces: &'a Faces<'a>,
    roster: Roster<'a>,
    ledger: Ledger,
    /// A cell such as `3,5` is two rolls.
    has_lists: bool,
    /// A column in which a word marks a row that is no roll.
    margin: Option<usize>,
    face_column: Option<usize>,
    count_columns: Vec<usize>,
    /// For each column of counts, their sum in all and since the last total.
    sums: Vec<[u64; 2]>,
    count_rows: usize,
    rows_since_total: usize,
    /// The last few rows of counts, if each row is a die.
    recent: VecDeque<Vec<f64>>,
    /// How many counts in order the die at hand has had, and how many the first had.
    listed: usize,
    first_listed: Option<usize>,
}

impl<'a> Counter<'a> {
    fn new(reading: &'a Reading<'a>) -> Self {
        let table = reading.table;
        let is_chosen = !table.options.columns.is_empty();
        let values = reading.with(reading.values());
        Self {
            reading,
            faces: &table.faces,
            roster: Roster::new(reading),
            ledger: Ledger::default(),
            has_lists: values
                .iter()
                .any(|it| it.has_lists(table) || is_chosen && it.share(is_decimal) > 0.5),
            margin: margin(reading),
            face_column: reading.with(Role::Faces).first().map(|it| it.index),
            count_columns: reading.with(Role::Counts).iter().map(|it| it.index).collect(),
            sums: vec![[0; 2]; reading.roles.len()],
            count_rows: 0,
            rows_since_total: 0,
            recent: VecDeque::new(),
            listed: 0,
            first_listed: None,
        }
    }

    fn take(&mut self, row: &Row) -> Result<()> {
        let table = self.reading.table;
        let kind = table.kind(row);
        if row.has_comment || kind == RowKind::Comment {
            self.ledger.comments.add(|| format!("line {}", row.line));
        }
        let (row, is_tally) = (&*table.aligned(row), !self.count_columns.is_empty());
        match kind {
            RowKind::Nothing | RowKind::Comment => {}
            RowKind::Title => self.ledger.titles.add_row(row),
            RowKind::Summary if is_tally && headings::has(row.first(), SUMS) => {
                self.take_total(row)?
            }
            RowKind::Summary | RowKind::RepeatedHeader => self.ledger.summaries.add_row(row),
            RowKind::Data if is_tally && self.is_bare_total(row) => self.take_total(row)?,
            RowKind::Data if is_tally && self.is_derived(row) => self.ledger.summaries.add_row(row),
            RowKind::Data if is_tally => self.take_counts(row)?,
            RowKind::Data if self.is_line_of_words(row) => self.refuse_or_skip(row, &row.text())?,
            RowKind::Data => self.take_rolls(row)?,
        }
        Ok(())
    }

    /// Neither the 2 of `Session 2` in a list is a roll, nor the 7 of `Best,7` among numbered rows.
    fn is_line_of_words(&self, row: &Row) -> bool {
        let is_in_list = row.starts.len() > 1 && self.reading.role(0) == Role::Rolls;
        let Some(column) = self.margin.or(is_in_list.then_some(0)) else { return false };
        let cell = row.cell(column);
        let is_word = cell.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2;
        is_word && row.cells_before == 0 && !is_missing(cell) && !self.faces.is_data(cell)
    }

    fn take_rolls(&mut self, row: &Row) -> Result<()> {
        if row.cells_before == 0 {
            self.roster.start_row(row);
        }
        for (cell, column) in row.cells.iter().zip(row.cells_before..) {
            match self.reading.role(column) {
                Role::Rolls => self.take_cell(row, column, cell)?,
                Role::Unseen if !self.faces.is_value(cell) => {}
                Role::Unseen
                    if self
                        .reading
                        .columns
                        .get(column)
                        .is_some_and(|it| !it.heading.is_empty()) =>
                {
                    self.take_cell(row, column, cell)?;
                }
                Role::Unseen => {
                    let (line, cell) = (row.line, quoted(cell));
                    return Err(Doubt::unclear(format!(
                        "line {line}: {cell} is outside the table"
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn take_cell(&mut self, row: &Row, column: usize, cell: &str) -> Result<()> {
        if self.reading.layout == Layout::Digits && !is_missing(cell) && !is_formula(cell) {
            for part in parts(cell) {
                for c in part.trim_end_matches(".0").trim_end_matches('.').chars() {
                    self.take_roll(row, column, c.encode_utf8(&mut [0; 4]))?;
                }
            }
            return Ok(());
        }
        if let Some(place) = self.faces.place(cell) {
            return self.add_roll(row, column, place, cell);
        }
        let is_list = self.faces.is_list(cell) && (self.has_lists || !is_decimal(cell));
        if !is_list {
            return self.take_roll(row, column, cell);
        }
        parts(cell).try_for_each(|part| self.take_roll(row, column, part))
    }

    fn take_roll(&mut self, row: &Row, column: usize, cell: &str) -> Result<()> {
        match self.faces.place(cell) {
            Some(place) => self.add_roll(row, column, place, cell)?,
            None if cell.is_empty() => {}
            None if is_missing(cell) => self.ledger.missing.add_cell(row.line, cell),
            None => self.refuse_or_skip(row, cell)?,
        }
        Ok(())
    }

    #[inline]
    fn add_roll(&mut self, row: &Row, column: usize, place: usize, cell: &str) -> Result<()> {
        let die = self.roster.die_at(row, column)?;
        match die.sides {
            None => die.add_roll(place, row.line),
            Some(sides @ (10 | 100)) if place == 0 => die.add_roll(sides, row.line),
            Some(sides) if (1..=sides).contains(&place) => die.add_roll(place, row.line),
            Some(_) => self.refuse_or_skip(row, cell)?,
        }
        Ok(())
    }

    fn take_counts(&mut self, row: &Row) -> Result<()> {
        self.roster.start_row(row);
        let is_table = self.reading.table.header.is_some() && self.count_columns.len() > 1;
        for index in 0..self.count_columns.len() {
            let column = self.count_columns[index];
            let cell = row.cell(column);
            let is_one_count = count(cell).is_some() || cell.is_empty() && is_table;
            if self.reading.layout == Layout::Tally || is_one_count {
                self.take_count(row, column, cell)?;
            } else {
                parts(cell).try_for_each(|part| self.take_count(row, column, part))?;
            }
        }
        self.count_rows += 1;
        self.rows_since_total += 1;
        if let Some(numbers) = self.numbers_across(row) {
            self.recent.truncate(RECENT_ROWS - 1);
            self.recent.push_front(numbers);
        }
        let is_one_list =
            self.reading.dice == Dice::Together && !self.reading.roles.contains(&Role::Label);
        if self.reading.layout == Layout::Counts && !is_one_list {
            self.end_list(row.line)?;
        }
        Ok(())
    }

    fn take_count(&mut self, row: &Row, column: usize, cell: &str) -> Result<()> {
        let line = row.line;
        let number = if cell.is_empty() { Some(0) } else { count(cell) };
        let Some(number) = number.filter(|&number| number <= MAX_COUNT) else {
            refuse_formula(line, cell)?;
            return Err(Doubt::invalid(format!("line {line}: {} is not a count", quoted(cell)))
                .help("write a whole number from 0 to 1e13 there"));
        };
        self.sums[column] = self.sums[column].map(|sum| sum.saturating_add(number));
        let heading = &self.reading.columns[column];
        let (face, place) = match self.face_column {
            Some(faces) => (row.cell(faces), self.faces.counted(row.cell(faces))),
            None if self.reading.layout == Layout::Tally => {
                (heading.heading, face_above(heading, self.reading.table))
            }
            None => {
                self.listed += 1;
                let place = self.listed - usize::from(self.faces.model.is_some());
                ("", Some(place.min(self.faces.len() - 1)))
            }
        };
        match place {
            Some(place) => self.roster.die_at(row, column)?.add_count(place, number, line),
            // A template may list more faces than the die has.
            None if number == 0 => self.ledger.missing.add_row(row),
            None => self.refuse_or_skip(row, face)?,
        }
        Ok(())
    }

    /// Counts in order must be as many as the die has faces.
    fn end_list(&mut self, line: u64) -> Result<()> {
        let listed = std::mem::take(&mut self.listed);
        let first = *self.first_listed.get_or_insert(listed);
        let message = match self.faces.model {
            Some(model) if listed != self.faces.len() => {
                format!("{} has {} faces", model.name(), self.faces.len())
            }
            None if listed != first => format!("the first die has {first}"),
            None if !COMMON_DICE.contains(&listed) => "no common die has so many faces".to_owned(),
            _ => return Ok(()),
        };
        let mut doubt =
            Doubt::invalid(format!("line {line}: there are {listed} counts, but {message}"));
        for die in [&format!("d{listed}"), "2d6", "3d6"] {
            doubt = doubt.or(format!("if {die} was rolled"), [test_as(die)]);
        }
        Err(doubt
            .help("give a count for each face, with 0 for one that never came up")
            .or("to say what was rolled", [Change::Die(None)]))
    }

    /// Whether a row that names no face adds up the rows above it.
    fn is_bare_total(&self, row: &Row) -> bool {
        let is_lone = row.filled().count() == 1 && self.face_column.is_some();
        let has_face =
            self.face_column.is_some_and(|it| self.faces.counted(row.cell(it)).is_some());
        let is_list = self.face_column.is_none() && self.count_columns.len() == 1;
        let adds_up = |since: usize| {
            self.count_columns.iter().all(|&column| {
                count(if is_lone { row.first() } else { row.cell(column) })
                    == Some(self.sums[column][since])
            })
        };
        let is_sum = self.count_rows > 1 && adds_up(0) || self.rows_since_total > 1 && adds_up(1);
        (is_lone || !has_face) && !is_list && is_sum
    }

    fn numbers_across(&self, row: &Row) -> Option<Vec<f64>> {
        let number = |&column: &usize| {
            let cell = row.cell(column).trim_end_matches(['%', ' ']);
            count(cell).map(|it| it as f64).or_else(|| cell.replace(',', ".").parse().ok())
        };
        self.face_column.is_none().then(|| self.count_columns.iter().map(number).collect())?
    }

    fn is_derived(&self, row: &Row) -> bool {
        let Some(numbers) = self.numbers_across(row) else { return false };
        self.recent.iter().any(|source| oddity::is_derived(&numbers, source))
    }

    fn take_total(&mut self, row: &Row) -> Result<()> {
        for &column in &self.count_columns {
            let [in_all, since_last] = self.sums[column];
            let is_wrong =
                count(row.cell(column)).is_some_and(|it| it != in_all && it != since_last);
            if is_wrong && in_all > 0 && !self.reading.table.options.skip_invalid {
                return Err(Doubt::invalid(format!(
                    "line {}: the counts above add up to {in_all}, and not to this total",
                    row.line
                ))
                .help("correct the counts or the total")
                .or("if the total can be left out", [Change::SkipInvalid]));
            }
            self.sums[column][1] = 0;
        }
        self.rows_since_total = 0;
        self.ledger.summaries.add_row(row);
        Ok(())
    }

    #[cold]
    fn refuse_or_skip(&mut self, row: &Row, cell: &str) -> Result<()> {
        let (line, table) = (row.line, self.reading.table);
        if table.options.skip_invalid {
            self.ledger.skipped.add_cell(line, cell);
            return Ok(());
        }
        refuse_formula(line, cell)?;
        let what = match self.faces.model {
            Some(model) => format!("a value that {} can show", model.name()),
            None if table.options.sides.is_some() => "a face of its die".to_owned(),
            None => "a face of any common die".to_owned(),
        };
        let mut doubt = Doubt::invalid(format!("line {line}: {} is not {what}", quoted(cell)))
            .help("correct it if it is a slip, and check the die if it is not");
        if line == table.first_line && whole_number(cell).is_none() {
            doubt = doubt.or("if that line is a title", [Change::SkipRows(line)]);
        }
        if line == table.first_line && is_digits(cell) {
            doubt = doubt.or("if each digit is a roll", [Change::Layout(Layout::Digits)]);
        }
        // One bad value among the last rolls is a slip.
        let is_words = row.cells.iter().any(is_name);
        if let Some(end) = table.ending_before(line).filter(|_| is_words) {
            doubt = doubt.or("if the rolls end before it", [end]);
        }
        Err(doubt
            .or("if such values are no rolls", [Change::SkipInvalid])
            .or("if another die was rolled", [Change::Die(None)]))
    }

    fn finish(mut self) -> Result<Counts> {
        if self.listed > 0 {
            self.end_list(self.reading.table.first_line)?;
        }
        let skipped = self.ledger.skipped.count;
        let notes = self.reading.left_out().into_iter().chain(self.ledger.notes()).collect();
        let dice = self.roster.into_dice();
        if dice.iter().all(|die| die.rolls() == 0) {
            return Err(Doubt::invalid("the log holds no rolls")
                .help("write them in it as bare numbers, such as one to a line")
                .or("if the faces are not numbers", [Change::Die(None)]));
        }
        Ok(Counts { dice, reading: format!("as {}", self.reading.describe()), notes, skipped })
    }
}

/// The column of row numbers, or a first one that is blank beside all but the last few rows.
fn margin(reading: &Reading<'_>) -> Option<usize> {
    let numbers = reading.open(&[Kind::RowNumbers]).first().map(|it| it.index);
    let body = &reading.table.body;
    let blank_rows = body.iter().take_while(|row| row.cell(0).is_empty()).count();
    let is_unused = matches!(reading.role(0), Role::LeftOut | Role::Unseen);
    numbers.or((is_unused && 3 * blank_rows > 2 * body.len()).then_some(0))
}

fn refuse_formula(line: u64, cell: &str) -> Result<()> {
    if is_formula(cell) {
        return Err(Doubt::invalid(format!("line {line}: a formula has no value"))
            .help("if the file is from a spreadsheet, open it there and save it again")
            .help("otherwise, keep only the rolls in it, without any `=`"));
    }
    Ok(())
}
