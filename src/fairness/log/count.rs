//! Follows a plan through the rows, and counts the rolls of each die.

use super::cell::{self, is_digits, is_formula, is_missing, whole_number};
use super::die::Die;
use super::doubt::{Doubt, Result, invalid, listed, quoted};
use super::headings::{self, SUMS, face_in};
use super::ledger::Ledger;
use super::plan::{Cut, Dice, Plan, Role};
use super::reader::{Log, LogReader};
use super::roster::{Roster, misspelt_labels};
use super::row::Row;
use super::slips::cannot_show;
use super::table::{Column, Kind, Table, no_rolls};
use super::{column, guess};
use crate::base::hint::{Change, Hint};

const MAX_COUNT: u64 = 10_000_000_000_000;

pub struct Counted {
    pub log: Log,
    /// The values that were skipped as invalid, and how many of them are numbers.
    pub skipped: u64,
    pub skipped_numbers: u64,
}

pub struct Counter<'a> {
    options: &'a LogReader,
    table: &'a Table<'a>,
    plan: &'a Plan,
    roster: Roster<'a>,
    face_column: Option<usize>,
    is_tally: bool,
    /// For each column of a tally, the sum of its counts in all and since the last total.
    sums: Vec<[u64; 2]>,
    ledger: Ledger,
    skipped_numbers: u64,
}

impl<'a> Counter<'a> {
    pub fn new(options: &'a LogReader, table: &'a Table<'a>, plan: &'a Plan) -> Self {
        Self {
            options,
            table,
            plan,
            roster: Roster::new(table, plan),
            face_column: plan.roles.iter().position(|&role| role == Role::Face),
            is_tally: plan.roles.contains(&Role::Counts),
            sums: vec![[0; 2]; table.width],
            ledger: Ledger::default(),
            skipped_numbers: 0,
        }
    }

    pub fn take(&mut self, row: &Row) -> Result<()> {
        let kind = self.table.kind(row);
        if row.has_comment || kind == Kind::Comment {
            self.ledger.comments.add(|| format!("line {}", row.line));
        }
        let aligned = self.table.aligned(row);
        let row = aligned.as_ref().unwrap_or(row);
        match kind {
            Kind::Blank | Kind::Header | Kind::Comment => {}
            Kind::Title => self.ledger.titles.add_row(row),
            Kind::Summary | Kind::Data if self.is_total_of_tally(row, kind) => {
                self.check_total(row)?
            }
            Kind::Summary | Kind::RepeatedHeader => self.ledger.summaries.add_row(row),
            Kind::Data if self.is_footer(row) => self.ledger.summaries.add_row(row),
            // The 2 of `Session 2` is no roll, so such a line is one bad value.
            Kind::Data if self.is_line_of_words(row) => {
                self.refuse_or_skip(row.line, 0, &row.text())?
            }
            Kind::Data => self.take_data(row)?,
        }
        Ok(())
    }

    /// A row with a word in place of its number, such as `Mode,7`.
    fn is_footer(&self, row: &Row) -> bool {
        let first = row.cell(0);
        self.plan.role(0) == Role::Index
            && first.starts_with(char::is_alphabetic)
            && !is_missing(first)
    }

    fn is_line_of_words(&self, row: &Row) -> bool {
        let starts_with_word = || {
            let first = row.cell(0);
            first.chars().filter(|c| c.is_alphabetic()).count() > 1
                && !is_missing(first)
                && !self.table.faces.holds_values(first)
        };
        row.starts.len() > 1 && self.plan.role(0) == Role::Rolls && starts_with_word()
    }

    fn take_data(&mut self, row: &Row) -> Result<()> {
        if row.cells_before == 0 {
            self.roster.read_label(row);
        }
        let line = row.line;
        for (cell, column) in row.cells.iter().zip(row.cells_before..) {
            match self.plan.role(column) {
                Role::Rolls => self.take_rolls(line, column, cell)?,
                _ if cell.is_empty() => {}
                Role::Counts => self.take_count(row, column)?,
                Role::Label | Role::Face => {}
                Role::LeftOut(reason) => {
                    self.ledger.columns.entry(column).or_insert(reason);
                }
                Role::Index => {
                    self.ledger.columns.entry(column).or_insert("an index");
                }
                Role::Open => self.take_unforeseen(line, column, cell)?,
            }
        }
        Ok(())
    }

    /// A cell in a column that was empty in the head.
    fn take_unforeseen(&mut self, line: u64, column: usize, cell: &str) -> Result<()> {
        if self.is_tally || !self.table.faces.is_value(cell) {
            self.ledger.columns.entry(column).or_insert("not rolls");
            return Ok(());
        }
        if !self.table.column(column).heading().is_empty() {
            return self.take_rolls(line, column, cell);
        }
        let (cell, number) = (quoted(cell), column + 1);
        Err(Doubt::unclear(format!("line {line}: {cell} is in column {number}, outside the table"))
            .or("if it is no roll", column::choose(&self.plan.with(Role::Rolls, self.table))))
    }

    #[inline]
    fn take_rolls(&mut self, line: u64, column: usize, cell: &str) -> Result<()> {
        let faces = self.table.faces;
        if let Some(place) = faces.place(cell) {
            self.roster.die_at(line, column)?.add_roll(place, line);
            self.ledger.has_zeros |= faces.zero == Some(place) && whole_number(cell) == Some(0);
            return Ok(());
        }
        if is_missing(cell) {
            if !cell.is_empty() {
                self.ledger.missing.add_cell(line, cell);
            }
            return Ok(());
        }
        let is_several =
            cell.chars().nth(1).is_some() && faces.holds_values(cell) && !is_formula(cell);
        match self.plan.cut {
            Cut::IntoCharacters if is_several => {
                for c in cell.chars().filter(|c| !c.is_whitespace() && !",;".contains(*c)) {
                    self.take_rolls(line, column, c.encode_utf8(&mut [0; 4]))?;
                }
            }
            Cut::IntoWords if is_several && cell::words(cell).next() != Some(cell) => {
                for word in cell::words(cell) {
                    self.take_rolls(line, column, word)?;
                }
            }
            _ => self.refuse_or_skip(line, column, cell)?,
        }
        Ok(())
    }

    fn take_count(&mut self, row: &Row, column: usize) -> Result<()> {
        let (line, cell) = (row.line, row.cell(column));
        let face = match self.face_column {
            Some(faces) => row.cell(faces),
            None => self.table.column(column).heading(),
        };
        if is_missing(cell) {
            self.ledger.missing.add_cell(line, cell);
            return Ok(());
        }
        let Some(count) = cell::count(cell).filter(|&count| count <= MAX_COUNT) else {
            if is_formula(cell) {
                return Err(cannot_show(self.table, self.plan, line, column, cell));
            }
            let error = invalid(format!("line {line}: {} is not a count", quoted(cell)));
            return Err(error.with_help("a count is a whole number from 0 to 1e13").into());
        };
        self.sums[column] = self.sums[column].map(|sum| sum.saturating_add(count));
        let Some(place) = self.table.faces.counted(face) else {
            // A template may list more faces than the die has.
            if count == 0 {
                self.ledger.missing.add_row(row);
                return Ok(());
            }
            return self.refuse_or_skip(line, column, face);
        };
        self.roster.die_at(line, column)?.add_count(place, count, line);
        Ok(())
    }

    /// A total has a word for it, or it is the last row and has no face or adds up the others.
    fn is_total_of_tally(&self, row: &Row, kind: Kind) -> bool {
        if !self.is_tally {
            return false;
        }
        if kind == Kind::Summary {
            return row.filled().next().is_some_and(|(_, word)| headings::has(word, SUMS));
        }
        let is_last = self.table.body.last().is_some_and(|last| last.line == row.line);
        let lacks_face = |column| !self.table.faces.is_value(face_in(row.cell(column)));
        let is_lone = row.filled().count() == 1 && self.table.faces.place(row.cell(0)).is_none();
        let adds_up =
            |it: &Column<'_>| cell::count(row.cell(it.index)) == Some(self.sums[it.index][0]);
        match self.face_column {
            Some(column) => is_last && (is_lone || lacks_face(column)),
            None => {
                is_last
                    && self.table.body.len() > 2
                    && self.plan.with(Role::Counts, self.table).iter().all(adds_up)
            }
        }
    }

    fn check_total(&mut self, row: &Row) -> Result<()> {
        for column in self.plan.with(Role::Counts, self.table) {
            let sums = self.sums[column.index];
            let cell = if row.cells.len() == 1 { row.cell(0) } else { row.cell(column.index) };
            let stated = cell::count(cell);
            if sums[0] > 0 && stated.is_some_and(|stated| !sums.contains(&stated)) {
                if self.options.skip_invalid {
                    self.ledger.skipped.add_row(row);
                    return Ok(());
                }
                let (line, sum) = (row.line, sums[0]);
                let message =
                    format!("line {line}: this is no face, nor the total above it, which is {sum}");
                return Err(Doubt::from(invalid(message))
                    .help("correct the counts, or remove the line")
                    .or("if the line can be left out", [Change::SkipInvalid]));
            }
            self.sums[column.index][1] = 0;
        }
        self.ledger.summaries.add_row(row);
        Ok(())
    }

    fn refuse_or_skip(&mut self, line: u64, column: usize, cell: &str) -> Result<()> {
        // Without a die, a negative number is no slip but a sign of other dice.
        let number = whole_number(cell);
        let is_other_die =
            self.table.faces.model.is_none() && number.is_some_and(|number| number < 0);
        if !self.options.skip_invalid || is_other_die {
            return Err(cannot_show(self.table, self.plan, line, column, cell));
        }
        self.ledger.skipped.add_cell(line, cell);
        self.skipped_numbers += u64::from(number.is_some() || is_digits(cell));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Counted> {
        let (mut dice, empty): (Vec<Die>, Vec<Die>) =
            self.roster.dice.drain(..).partition(|die| die.rolls() > 0);
        if dice.is_empty() {
            return Err(no_rolls());
        }
        // Ragged columns may start late, and labels keep the order in which they came.
        dice.sort_by_key(|die| die.place);
        let skipped = self.ledger.skipped.len();
        let mut log = Log {
            samples: Vec::new(),
            notes: self.plan.notes.clone(),
            hints: self.plan.hints.clone(),
        };
        log.notes.extend(self.ledger.notes(self.table));
        if !empty.is_empty() {
            log.notes.push(format!(
                "Without any rolls: {}.",
                listed(empty.iter().map(|die| quoted(&die.name)))
            ));
        }
        if self.roster.has_labels() {
            log.notes.extend(misspelt_labels(&dice));
        }
        let has_columns = self.plan.dice == Dice::ByColumn && !self.roster.has_labels();
        guess::add_samples(&mut log, dice, self.options, has_columns.then_some(self.table))?;
        let is_one_kind = log.samples.iter().all(|it| it.model() == log.samples[0].model());
        if log.samples.len() > 1 && is_one_kind {
            log.hints.push(Hint::new("to test all the dice as one", [Change::Pooled]));
        }
        Ok(Counted { log, skipped, skipped_numbers: self.skipped_numbers })
    }
}
