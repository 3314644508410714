//! Counts the rolls of each die as the lines go by.

use indexmap::IndexMap;

use super::cell::{Faces, is_missing, is_summary, whole_number};
use super::head::Head;
use super::plan::{Plan, Role};
use super::split::{Splitter, is_comment};
use super::{LogReader, MAX_DICE, Result, guess, invalid, listed, past_limit, quoted, unclear};
use crate::error::Error;
use crate::fairness::order::Order;
use crate::fairness::sample::MAX_ROLLS;
use crate::fairness::sample::Sample;
use crate::hint::Change;

/// The dice times the faces, which bounds the memory.
const MAX_COUNTS: usize = 1_000_000;

pub(super) struct Die {
    /// By the place that [`Faces`] gives.
    pub counts: Vec<u64>,
    /// The line on which each face first came.
    pub first_lines: Vec<u64>,
    pub order: Option<Order>,
}

/// Some things that were passed over: the first few, and how many.
#[derive(Default)]
struct Passed(Vec<String>, usize);

impl Passed {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.0.extend((self.1 < 10).then(describe));
        self.1 += 1;
    }

    fn note(self, lead: &str) -> Option<String> {
        (self.1 > 0).then(|| format!("{lead}: {}.", listed(self.0, self.1)))
    }
}

pub(super) struct Collector<'a> {
    options: &'a LogReader,
    faces: &'a Faces<'a>,
    head: &'a Head,
    /// By column and name.
    dice: IndexMap<(usize, String), Die>,
    /// The die of each column, while there are no labels.
    by_column: Vec<Option<usize>>,
    label: String,
    skipped: Passed,
    extra_rows: Passed,
    missing: Passed,
    has_zeros: bool,
}

impl<'a> Collector<'a> {
    pub fn new(options: &'a LogReader, faces: &'a Faces<'a>, head: &'a Head) -> Self {
        let (dice, by_column, label, skipped, extra_rows, missing) = Default::default();
        Self {
            options,
            faces,
            head,
            dice,
            by_column,
            label,
            skipped,
            extra_rows,
            missing,
            has_zeros: false,
        }
    }

    pub fn die(&mut self, column: usize, name: &str) -> Result<usize> {
        let (count, faces) = (self.dice.len(), self.faces.len());
        let entry = self.dice.entry((column, name.to_owned()));
        let index = entry.index();
        if index == count && (count == MAX_DICE || count * faces > MAX_COUNTS) {
            return Err(past_limit(
                "a log can hold at most 1,000 dice, and 1,000,000 faces in all",
            )
            .with_hint(
                "if the labels do not name dice",
                [Change::By(None), Change::Column(None)],
            ));
        }
        entry.or_insert_with(|| Die {
            counts: vec![0; faces],
            first_lines: vec![0; faces],
            order: None,
        });
        Ok(index)
    }

    pub fn take_line(
        &mut self,
        plan: &Plan,
        splitter: &mut Splitter,
        line: u64,
        text: &str,
    ) -> Result<()> {
        if line < self.head.rows[0].line || is_comment(text) {
            return Ok(());
        }
        let has_labels = plan.roles.contains(&Role::Label);
        if (has_labels || text.contains(|c: char| c.is_alphabetic() || c == '-'))
            && !self.read_labels(plan, splitter, line, text)?
        {
            return Ok(());
        }
        splitter.split(text, |column, cell| match plan.roles.get(column).unwrap_or(&plan.beyond) {
            Role::Rolls if !is_missing(cell) || self.faces.place(cell).is_some() => {
                let die = self.die_at(plan, column, has_labels, line)?;
                self.take_cell(plan, die, line, cell)
            }
            Role::Rolls if !cell.is_empty() => {
                self.note_missing(line, cell);
                Ok(())
            }
            Role::Unseen if self.faces.is_value(cell) && self.head.heading(column).is_empty() => {
                Err(unclear(format!(
                    "line {line}: {} is in column {}, past those of the table",
                    quoted(cell),
                    column + 1
                ))
                .with_hint("if all values are rolls of one die", [Change::ReadAsRolls])
                .with_hint("if it is no roll", [Change::Column(None)]))
            }
            Role::Unseen if self.faces.is_value(cell) => self
                .die_at(plan, column, has_labels, line)
                .and_then(|die| self.take_cell(plan, die, line, cell)),
            _ => Ok(()),
        })
    }

    /// Gathers a line's label. Returns false for a line that sums up or repeats the header.
    fn read_labels(
        &mut self,
        plan: &Plan,
        splitter: &mut Splitter,
        line: u64,
        text: &str,
    ) -> Result<bool> {
        let (mut is_header, mut sums_up, mut is_rule) =
            (self.head.header.is_some(), None, text.contains("---"));
        let mut is_heading = None;
        self.label.clear();
        splitter.split(text, |column, cell| {
            is_header &= cell == self.head.heading(column);
            is_rule &= cell.chars().all(|c| "-:".contains(c));
            if !cell.is_empty() {
                sums_up.get_or_insert_with(|| is_summary(cell) && !self.faces.is_value(cell));
                is_heading.get_or_insert_with(|| {
                    cell.len() > 2
                        && cell.chars().all(char::is_alphabetic)
                        && !self.faces.is_value(cell)
                        && plan.roles.get(column) == Some(&Role::Rolls)
                });
                if plan.roles.get(column) == Some(&Role::Label) {
                    self.label.extend([
                        if self.label.is_empty() { "" } else { " " },
                        cell.trim_end_matches(':'),
                    ]);
                }
            }
            Ok(())
        })?;
        let is_extra = is_header && !self.faces.has_texts() || sums_up == Some(true);
        if is_extra {
            self.extra_rows.add(|| format!("line {line} ({})", quoted(text.trim())));
        }
        // The 2 of `Session 2` is no roll, so a line that starts with a word is skipped whole.
        let is_skipped = is_heading == Some(true)
            && !is_extra
            && !plan.per_column
            && !plan.run_together
            && self.head.separator == ' '
            && self.skip(line, text.trim());
        Ok(!is_extra && !is_rule && !is_skipped)
    }

    fn die_at(&mut self, plan: &Plan, column: usize, has_labels: bool, line: u64) -> Result<usize> {
        let column = if plan.per_column { column } else { 0 };
        if let Some(&Some(die)) = self.by_column.get(column) {
            return Ok(die);
        }
        if has_labels && self.label.is_empty() {
            return Err(invalid(format!("line {line}: this roll has no label"))
                .with_help("give every row the name of its die"));
        }
        let is_only_column = plan.roles.iter().filter(|role| **role == Role::Rolls).count() == 1;
        let name = match (has_labels, plan.per_column) {
            (true, true) if !is_only_column => format!("{} {}", self.label, self.head.name(column)),
            (true, _) => self.label.clone(),
            (false, true) => self.head.name(column),
            (false, false) => String::new(),
        };
        let die = self.die(column, &name)?;
        if !has_labels {
            self.by_column.resize(self.by_column.len().max(column + 1), None);
            self.by_column[column] = Some(die);
        }
        Ok(die)
    }

    fn take_cell(&mut self, plan: &Plan, die: usize, line: u64, cell: &str) -> Result<()> {
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        match self.faces.place(cell) {
            _ if plan.run_together => cell
                .chars()
                .filter(|&c| !is_separator(c))
                .try_for_each(|c| self.add_roll(die, line, c.encode_utf8(&mut [0; 4]))),
            // A list may mix its separators. In a table, or with a decimal comma, `3,5` is one bad value.
            None if !plan.per_column
                && cell.contains(is_separator)
                && !(cell.contains(',') && matches!(self.head.separator, ';' | '\t')) =>
            {
                cell.split(is_separator)
                    .filter(|word| !word.is_empty())
                    .try_for_each(|word| self.add_roll(die, line, word))
            }
            place => self.record(die, line, cell, place),
        }
    }

    fn add_roll(&mut self, die: usize, line: u64, cell: &str) -> Result<()> {
        self.record(die, line, cell, self.faces.place(cell))
    }

    #[inline]
    fn record(&mut self, die: usize, line: u64, cell: &str, place: Option<usize>) -> Result<()> {
        let Some(place) = self.accept(die, line, cell, place)? else { return Ok(()) };
        let Die { counts, order, .. } = &mut self.dice[die];
        order.get_or_insert_default().record(counts, place);
        Ok(())
    }

    pub fn note_missing(&mut self, line: u64, cell: &str) {
        self.missing.add(|| format!("{} on line {line}", quoted(cell)));
    }

    pub fn add_count(&mut self, die: usize, line: u64, face: &str, count: u64) -> Result<()> {
        if count > MAX_ROLLS / 100 {
            return Err(past_limit(format!("line {line}: a count can be at most 1e13")));
        }
        if let Some(place) = self.accept(die, line, face, self.faces.place(face))? {
            self.dice[die].counts[place] += count;
        }
        Ok(())
    }

    /// The place of a valid value; `None` for one that is skipped.
    #[inline]
    fn accept(
        &mut self,
        die: usize,
        line: u64,
        cell: &str,
        place: Option<usize>,
    ) -> Result<Option<usize>> {
        match place {
            Some(place) => {
                self.has_zeros |= self.faces.zero == Some(place) && whole_number(cell) == Some(0);
                let first_line = &mut self.dice[die].first_lines[place];
                *first_line = if *first_line == 0 { line } else { *first_line };
            }
            None if self.skip(line, cell) => {}
            None => return Err(self.cannot_show(line, cell)),
        }
        Ok(place)
    }

    /// Notes an invalid value, if those are to be skipped. Without a die, a negative number is no
    /// slip but a sign of other dice, and skipping it would bend the counts.
    pub fn skip(&mut self, line: u64, cell: &str) -> bool {
        let skips = self.options.skip_invalid
            && (self.faces.model.is_some() || whole_number(cell).is_none_or(|number| number >= 0));
        if skips {
            self.skipped.add(|| format!("{} on line {line}", quoted(cell)));
        }
        skips
    }

    #[cold]
    fn cannot_show(&self, line: u64, cell: &str) -> Error {
        let what = self.faces.model.map_or("a face of any common die".to_owned(), |model| {
            format!("a value that {} can show", model.name())
        });
        let error = invalid(format!("line {line}: {} is not {what}", quoted(cell)));
        let error = match self.faces.model {
            None if cell.len() > 3 && cell.bytes().all(|byte| byte.is_ascii_digit()) => {
                error.with_hint("if each digit is a roll", [guess::test_as("d6")])
            }
            None => error.with_hint(
                format!("for another die, such as `4dF` or `{}`", guess::COIN),
                [Change::Die(None)],
            ),
            Some(_) if self.head.header.is_some() && self.head.width() > 1 => {
                error.with_hint("if its column is of another die", [Change::Column(None)])
            }
            Some(_) => error,
        };
        error
            .with_help("correct it, if it is a slip")
            .with_hint("to go on without such values", [Change::SkipInvalid])
    }

    pub fn finish(mut self, notes: &mut Vec<String>) -> Result<Vec<Sample>> {
        notes.extend(self.extra_rows.note("Left out as totals or repeated headers"));
        notes.extend(self.has_zeros.then(|| format!("A 0 was read as {}.", self.faces.len())));
        notes.extend(self.missing.note("Read as no roll"));
        notes.extend(self.skipped.note("Skipped as invalid"));
        self.dice.retain(|_, die| die.counts.iter().any(|&count| count > 0));
        if self.dice.is_empty() {
            return Err(invalid("the log holds no rolls that the die can show")
                .with_hint("if another die was rolled", [Change::Die(None)])
                .with_hint("if the rolls are elsewhere", [Change::Column(None)]));
        }
        // Ragged columns may start late, and labels keep the order in which they came.
        if !self.by_column.is_empty() {
            self.dice.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        }
        notes.extend(self.by_column.is_empty().then(|| misspelt_labels(&self.dice)).flatten());
        let mut samples = Vec::new();
        for ((_, name), die) in self.dice {
            let name = if name.is_empty() { "die".to_owned() } else { name };
            samples.push(match self.faces.model {
                Some(model) => {
                    Sample { name, model: model.clone(), counts: die.counts, order: die.order }
                }
                None => guess::sample(name, die)?,
            });
        }
        notes.extend(self.faces.model.is_none().then(|| guess::note(&samples)));
        Ok(samples)
    }
}

/// A label with a roll or two among dice with many is most likely a slip.
fn misspelt_labels(dice: &IndexMap<(usize, String), Die>) -> Option<String> {
    let rolls = |die: &Die| die.counts.iter().sum::<u64>();
    let most = dice.values().map(rolls).max()?;
    let rare: Vec<String> = dice
        .iter()
        .filter(|(_, die)| rolls(die) * 15 <= most.min(60))
        .map(|((_, name), _)| quoted(name))
        .collect();
    let count = rare.len();
    (count > 0).then(|| {
        format!("Warning: very few rolls have the label {}. Is it misspelt?", listed(rare, count))
    })
}
