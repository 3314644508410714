//! Decides which columns of a log are dice, which name them, and which are left out.

use super::cell::{Faces, is_date, names_one_of, whole_number};
use super::guess::{COIN, test_as};
use super::head::Head;
use super::{Layout, LogReader, MAX_DICE, Result, invalid, listed, past_limit, unclear};
use crate::hint::Change;

const NOTE_WORDS: &[&str] = &[
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "memo",
    "date",
    "time",
    "timestamp",
    "day",
    "weekday",
    "datum",
    "notiz",
];
const LABEL_WORDS: &[&str] = &["die", "dice", "label", "name", "colour", "color", "id"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Rolls,
    Label,
    LeftOut,
    /// Empty in the head. A roll in it later would be missed, so that is an error.
    Unseen,
}

pub(super) struct Plan {
    pub roles: Vec<Role>,
    /// The role of the columns past those.
    pub beyond: Role,
    /// Each column is a die, as opposed to all being one.
    pub per_column: bool,
    /// Each character is a roll.
    pub run_together: bool,
    pub notes: Vec<String>,
}

/// What the columns were taken for, so far.
struct Columns<'a> {
    head: &'a Head,
    values: Vec<usize>,
    by: Vec<usize>,
    /// Each with the reason.
    left_out: Vec<(usize, &'static str)>,
}

pub(super) fn choose(options: &LogReader, head: &Head, faces: &Faces<'_>) -> Result<Plan> {
    let find =
        |names: &[String]| names.iter().map(|name| head.find(name)).collect::<Result<Vec<usize>>>();
    let filled: Vec<usize> =
        (0..head.width()).filter(|&column| head.filled(column).next().is_some()).collect();
    let mut columns = Columns {
        head,
        values: find(&options.columns)?,
        by: find(&options.by)?,
        left_out: Vec::new(),
    };
    let (is_chosen, is_wide) = (!columns.values.is_empty(), filled.len() > MAX_DICE);
    if !is_chosen {
        let holds_rolls = |column: &usize| {
            is_wide
                || head.holds_values(*column, faces)
                || head.header.is_none()
                    && column > &filled[0]
                    && head.holds_values(column - 1, faces)
                    && head.filled(*column).count() == 1
                    && head.rows.len() == 1
        };
        columns.values = filled
            .iter()
            .copied()
            .filter(|column| !columns.by.contains(column) && holds_rolls(column))
            .collect();
        // A lone column holds the rolls, whatever is wrong with them.
        if columns.values.is_empty() && filled.len() < 2 {
            columns.values.push(filled.first().copied().unwrap_or(0));
        }
    }
    let words: Vec<usize> = filled
        .iter()
        .copied()
        .filter(|c| !columns.values.contains(c) && !columns.by.contains(c))
        .collect();
    let labels = if columns.by.is_empty() && options.layout.is_none() {
        label_columns(head, &words, faces)
    } else {
        Vec::new()
    };
    if !is_chosen && !is_wide {
        columns.leave_out_numbering(&labels, faces, options.layout.is_some())?;
    }
    columns.take_label(&labels)?;
    let is_only_index = !is_chosen
        && !words.is_empty()
        && matches!(columns.values[..], [only] if head.rows.len() > 5 && head.is_index(only, &[]));
    if columns.values.is_empty() || is_only_index {
        return Err(invalid("no column holds rolls")
            .with_hint("if one does", [Change::Column(None)])
            .with_hint("if the faces are letters such as H and T", [test_as(COIN)]));
    }
    let has_headings = head.header.is_some() || is_chosen;
    let per_column = options.layout.map_or(has_headings, |layout| layout == Layout::Columns);
    if per_column && columns.values.len() > MAX_DICE {
        return Err(past_limit("a log can hold at most 1,000 dice")
            .with_hint("if these are all rolls of one die", [Change::ReadAsRolls]));
    }
    if head.has_unmatched_header
        && columns.values.len() > 1
        && options.layout.is_none()
        && !is_chosen
    {
        return Err(unclear("the line above the rolls could be a title or a header")
            .with_hint("for one die", [Change::ReadAsRolls])
            .with_hint("for a die in each column", [Change::ReadAsColumns]));
    }
    let rest = words.iter().filter(|column| !columns.by.contains(column));
    columns.left_out.extend(
        rest.map(|&column| (column, if is_chosen { "not chosen" } else { "not rolls" }))
            .collect::<Vec<_>>(),
    );
    columns.left_out.sort_unstable();

    let is_list = !per_column && !is_chosen;
    let role = |column: usize| match column {
        _ if columns.values.binary_search(&column).is_ok()
            || is_chosen && columns.values.contains(&column) =>
        {
            Role::Rolls
        }
        _ if columns.by.contains(&column) => Role::Label,
        _ if is_chosen || filled.binary_search(&column).is_ok() => Role::LeftOut,
        _ if is_list => Role::Rolls,
        _ => Role::Unseen,
    };
    let width = columns
        .values
        .iter()
        .chain(&columns.by)
        .map(|column| column + 1)
        .fold(head.width(), usize::max);
    let run_together = is_run_together(head, &columns.values, faces);
    Ok(Plan {
        roles: (0..width).map(role).collect(),
        beyond: role(width),
        per_column,
        run_together,
        notes: columns.notes(per_column, run_together),
    })
}

/// The columns of words that could say which die a row is of.
fn label_columns(head: &Head, words: &[usize], faces: &Faces<'_>) -> Vec<usize> {
    let rows = head.body().count();
    let is_label = |&column: &usize| {
        let is_named = names_one_of(head.heading(column), LABEL_WORDS);
        let is_note = names_one_of(head.heading(column), NOTE_WORDS)
            || !is_named
                && head.filled(column).all(|cell| is_date(cell) || cell.parse::<f64>().is_ok());
        let is_full = head.filled(column).count() * 10 >= rows * 9;
        // `red: 4 1 6` has each label once, with many rolls after it.
        let heads_a_line = column == 0 && head.header.is_none() && head.width() > 3 && rows > 1;
        !is_note
            && !head.holds_values(column, faces)
            && (is_named || is_full)
            && (2 * head.distinct(column) <= rows || is_named && rows < 8 || heads_a_line)
    };
    words.iter().copied().filter(is_label).collect()
}

fn is_run_together(head: &Head, columns: &[usize], faces: &Faces<'_>) -> bool {
    if !faces.can_run_together() {
        return false;
    }
    let words = columns
        .iter()
        .flat_map(|&column| head.filled(column))
        .flat_map(|cell| cell.split([' ', ',']));
    let lengths: Vec<usize> = words
        .map(|word| if faces.place(word).is_some() { 1 } else { word.chars().count() })
        .collect();
    // A stray `66` among single digits is a slip, not two rolls.
    let in_runs: usize = lengths.iter().filter(|&&length| length > 2).sum();
    2 * in_runs > lengths.iter().sum()
        || lengths.iter().filter(|&&length| length > 1).count() * 10 >= lengths.len().max(1) * 9
}

impl Columns<'_> {
    fn leave_out(&mut self, reason: &'static str, test: impl Fn(usize) -> bool) {
        let (out, kept): (Vec<usize>, Vec<usize>) =
            self.values.iter().partition(|&&column| test(column));
        if !kept.is_empty() {
            self.left_out.extend(out.into_iter().map(|column| (column, reason)));
            self.values = kept;
        }
    }

    /// Leaves out the columns of numbers that are no rolls: indexes, dates and totals.
    fn leave_out_numbering(
        &mut self,
        labels: &[usize],
        faces: &Faces<'_>,
        is_settled: bool,
    ) -> Result<()> {
        let (head, by) =
            (self.head, if self.by.is_empty() { labels.to_vec() } else { self.by.clone() });
        // In wrapped lines of rolls, only the first column can be an index, and in a few lines luck can make it one.
        let is_wrapped = head.header.is_none() && self.values.len() > 2;
        let (first, rows) = (self.values.first().copied(), head.body().count());
        self.leave_out("an index", |column| {
            (!is_wrapped || Some(column) == first && rows > 3)
                && (head.is_index(column, &[])
                    || by.iter().any(|&label| head.is_index(column, &[label])))
        });
        let has_headings = self.values.iter().any(|&column| !head.heading(column).is_empty());
        self.leave_out("an index", |column| {
            column == 0 && has_headings && head.heading(0).is_empty()
        });
        let is_far = |column| {
            head.filled(column).all(|cell| {
                faces.place(cell).is_none() && whole_number(cell).is_some_and(|n| n > 1800)
            })
        };
        self.leave_out("dates or times", |column| {
            !faces.can_run_together() && is_far(column)
                || is_far(column) && names_one_of(head.heading(column), NOTE_WORDS)
        });
        self.leave_out("dates or notes", |column| {
            head.heading(column).chars().all(char::is_alphabetic)
                && names_one_of(head.heading(column), NOTE_WORDS)
        });
        if let Some((&last, others)) = self.values.clone().split_last()
            && head.is_sum(last, others)
        {
            let fits = |column| {
                faces.model.is_some() && head.filled(column).all(|cell| faces.place(cell).is_some())
            };
            let is_about_totals = fits(last) && !others.iter().all(|&column| fits(column));
            self.leave_out(
                if is_about_totals { "parts of the total" } else { "the total of the others" },
                |column| (column == last) != is_about_totals,
            );
        }
        let patterned: Vec<usize> =
            self.values.iter().copied().filter(|&column| is_patterned(head, column)).collect();
        match patterned.first() {
            Some(&column) if patterned.len() < self.values.len() && !is_settled => {
                let rolls = self
                    .values
                    .iter()
                    .find(|column| !patterned.contains(column))
                    .map(|&column| head.key(column));
                Err(unclear(format!(
                    "{} is too regular to be rolls; it may number the dice or the sessions",
                    head.mention(column)
                ))
                .with_hint("if it says which die was rolled", [Change::By(Some(head.key(column)))])
                .with_hint("to leave it out", [Change::Column(rolls)])
                .with_hint("if it is a die", [Change::ReadAsColumns]))
            }
            _ => Ok(()),
        }
    }

    /// Takes the one column that can name the dice, or asks which does.
    fn take_label(&mut self, labels: &[usize]) -> Result<()> {
        let head = self.head;
        let varied: Vec<usize> =
            labels.iter().copied().filter(|&column| head.distinct(column) > 1).collect();
        let has_gaps = |column| {
            head.body().any(|row| {
                row.cell(column).is_empty()
                    && self.values.iter().any(|&value| !row.cell(value).is_empty())
            })
        };
        match (&varied[..], self.values.len()) {
            // One label so far may have company after the head.
            ([], 1) => self.by.extend(labels.iter().find(|&&column| {
                !has_gaps(column)
                    && (labels.len() == 1 || names_one_of(head.heading(column), LABEL_WORDS))
            })),
            ([], _) => {}
            (&[only], 1) if !has_gaps(only) => self.by.push(only),
            _ => {
                let which = listed(varied.iter().map(|&column| head.mention(column)), varied.len());
                let mut error =
                    unclear(format!("it is unclear whether {which} says which die each row is of"));
                for &column in varied.iter().take(4) {
                    let purpose = format!("for a die for each label in {}", head.mention(column));
                    error = error.with_hint(purpose, [Change::By(Some(head.key(column)))]);
                }
                return Err(error
                    .with_hint("to choose the rolls as well", [Change::Column(None)])
                    .with_hint(
                        "to ignore the labels, with a die in each column",
                        [Change::ReadAsColumns],
                    )
                    .with_hint(
                        "to ignore the labels, with one die in all",
                        [Change::ReadAsRolls],
                    ));
            }
        }
        Ok(())
    }

    fn notes(&self, per_column: bool, run_together: bool) -> Vec<String> {
        let mention = |columns: &[usize]| {
            listed(columns.iter().map(|&column| self.head.mention(column)), columns.len())
        };
        let shape = match (&self.by[..], self.values.len()) {
            ([_, ..], _) => format!(
                "There is one die for each label in {}, with its rolls in {}.",
                mention(&self.by),
                mention(&self.values)
            ),
            (_, 1) if self.head.header.is_some() || !self.left_out.is_empty() => {
                format!("The rolls of one die are in {}.", mention(&self.values))
            }
            (_, 2..) if per_column => {
                format!("There is one die in each of {}.", mention(&self.values))
            }
            _ => "All values are rolls of one die, in reading order.".to_owned(),
        };
        let left_out = self
            .left_out
            .iter()
            .map(|(column, reason)| format!("{} ({reason})", self.head.mention(*column)));
        let left_out = (!self.left_out.is_empty())
            .then(|| format!("Left out: {}.", listed(left_out, self.left_out.len())));
        [Some(shape), run_together.then(|| "Each character is one roll.".to_owned()), left_out]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// Whether a column is in blocks, or repeats itself in a cycle, as no die would for so long.
fn is_patterned(head: &Head, column: usize) -> bool {
    let cells: Vec<&str> = head.filled(column).collect();
    let distinct = head.distinct(column);
    let is_in_blocks = cells.chunk_by(|a, b| a == b).count() == distinct;
    let cycles = cells.iter().zip(cells.iter().skip(distinct)).all(|(a, b)| a == b);
    cells.len() >= distinct + 10 && (is_in_blocks || cycles)
}
