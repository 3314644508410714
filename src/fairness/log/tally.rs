//! Recognises a tally: each face once, with its count.

use rustc_hash::FxHashSet;

use super::cell::{Faces, count, is_missing, names_one_of, whole_number};
use super::collect::Collector;
use super::guess::COMMON_DICE;
use super::head::{Head, Row};
use super::{Layout, LogReader, Result, invalid, listed, quoted, unclear};
use crate::hint::Change;

const COUNT_WORDS: &[&str] = &[
    "count",
    "counts",
    "frequency",
    "freq",
    "tally",
    "times",
    "occurrences",
    "observed",
    "anzahl",
    "häufigkeit",
];
const FACE_WORDS: &[&str] = &["face", "faces", "side", "pips", "value", "outcome", "augenzahl"];
const ROLL_WORDS: &[&str] = &[
    "result", "value", "outcome", "roll", "face", "rolled", "total", "sum", "score", "d4", "d6",
    "d8", "d10", "d12", "d20", "d100",
];
const DERIVED_WORDS: &[&str] =
    &["expected", "percent", "percentage", "%", "share", "cumulative", "difference"];

pub(super) struct Tally {
    /// The faces are in the first column and the counts of each die in one of the others.
    rows: Vec<Row>,
    /// For long form, each row's die.
    labels: Vec<String>,
    names: Vec<String>,
    /// A last row that adds up the others.
    total: Option<Row>,
    notes: Vec<String>,
}

/// The log as a tally, if it is one.
pub(super) fn find(options: &LogReader, head: &Head, faces: &Faces<'_>) -> Result<Option<Tally>> {
    if !matches!(options.layout, None | Some(Layout::Tally)) {
        return Ok(None);
    }
    let is_forced = options.layout == Some(Layout::Tally);
    if head.is_whole {
        let turned = transposed(head, faces);
        for (table, is_turned) in turned.iter().map(|table| (table, true)).chain([(head, false)]) {
            if let Some(tally) = read(options, table, faces, is_forced, is_turned)? {
                return Ok(Some(tally));
            }
        }
    }
    if matches!(head.separator, ':' | '=') && !is_forced && !head.is_index(0, &[]) {
        return Err(invalid(
            "this is written like a tally, but a face is there twice, or is none of the die's",
        )
        .with_help("give each face one line"));
    }
    let counted = (0..head.width()).find(|&column| {
        column > 0 && names_one_of(head.heading(column), COUNT_WORDS) && !head.is_index(column, &[])
    });
    match counted.filter(|_| options.columns.is_empty()) {
        _ if is_forced => Err(invalid("this is not a tally")
            .with_help("a tally has each face once, in a column beside its count")),
        Some(column) => Err(unclear(format!(
            "{} sounds like a tally, but no column has each face once",
            head.mention(column)
        ))
        .with_help("give each face one row")
        .with_hint("if another column holds rolls", [Change::Column(None)])),
        None => Ok(None),
    }
}

/// A table whose first row is the faces, turned so that its first column is.
fn transposed(head: &Head, faces: &Faces<'_>) -> Option<Head> {
    let rows: Vec<&Row> = head.header.iter().chain(&head.rows).collect();
    let has_labels = !faces.is_value(rows[0].cell(0));
    let keys: Vec<&str> = rows[0]
        .cells
        .iter()
        .skip(has_labels.into())
        .map(String::as_str)
        .filter(|cell| !cell.is_empty())
        .collect();
    let places: Vec<usize> = keys.iter().map(|cell| faces.place(cell)).collect::<Option<_>>()?;
    let is_in_order = places.is_sorted() || faces.has_texts();
    if !(2..=8).contains(&rows.len()) || !is_in_order || !is_complete(&places, faces) {
        return None;
    }
    let column = |index: usize| Row {
        line: rows[rows.len() - 1].line,
        cells: rows.iter().map(|row| row.cell(index).to_owned()).collect(),
    };
    let start = usize::from(has_labels);
    Some(head.with_table(
        has_labels.then(|| column(0)),
        (start..start + keys.len()).map(column).collect(),
    ))
}

/// Whether these are all the faces of the die, or of a common die or sum, each once.
fn is_complete(places: &[usize], faces: &Faces<'_>) -> bool {
    let (low, high) =
        (places.iter().min().copied().unwrap_or(0), places.iter().max().copied().unwrap_or(0));
    let is_known = low == 1 && COMMON_DICE.contains(&high)
        || [(2, 12), (3, 18), (0, 9)].contains(&(low, high));
    let expected = if faces.model.is_some() { faces.len() } else { high - low + 1 };
    places.len() == expected
        && places.iter().collect::<FxHashSet<_>>().len() == expected
        && (faces.model.is_some() || is_known)
}

fn read(
    options: &LogReader,
    head: &Head,
    faces: &Faces<'_>,
    is_forced: bool,
    is_turned: bool,
) -> Result<Option<Tally>> {
    let columns: Vec<usize> =
        (0..head.width()).filter(|&column| head.filled(column).next().is_some()).collect();
    let says = |column, words| names_one_of(head.heading(column), words);
    let is_count = |column| {
        head.filled(column).filter(|cell| count(cell, false).is_some()).count() * 2
            > head.filled(column).count()
    };
    let named_counts: Vec<usize> = columns
        .iter()
        .copied()
        .filter(|&c| says(c, COUNT_WORDS) && !says(c, DERIVED_WORDS) && is_count(c))
        .collect();
    let mut by: Vec<usize> =
        options.by.iter().map(|name| head.find(name)).collect::<Result<_>>()?;
    if by.is_empty() && (is_forced || !named_counts.is_empty()) {
        let repeats = |&column: &usize| {
            !head.holds_values(column, faces)
                && !is_count(column)
                && (2..=head.rows.len() / 2).contains(&head.distinct(column))
        };
        by.extend(columns.iter().copied().find(|column| {
            repeats(column) && head.filled(*column).all(|cell| cell.contains(char::is_alphabetic))
        }));
    }
    let label = |row: &Row| by.iter().map(|&column| row.cell(column)).collect::<Vec<_>>().join(" ");

    // The column of faces: each is there once for each label. The last row may be a total.
    let keys = |column: usize| {
        let has_total = head.rows.len() > 2
            && head.rows.last().is_some_and(|last| {
                last.is_summary(faces)
                    || !faces.is_value(last.cell(column))
                    || head.separator == ' ' && last.cells.len() < head.rows[0].cells.len()
            });
        let rows = &head.rows[..head.rows.len() - usize::from(has_total)];
        let places: Vec<usize> =
            rows.iter().filter_map(|row| faces.place(row.cell(column))).collect();
        let distinct =
            rows.iter().map(|row| (label(row), row.cell(column))).collect::<FxHashSet<_>>().len();
        let is_told = is_forced || !named_counts.is_empty() || says(column, FACE_WORDS);
        (distinct == rows.len() && places.len() * if is_told { 2 } else { 1 } >= rows.len())
            .then_some((column, rows, places))
    };
    let candidates = columns
        .iter()
        .filter(|column| !by.contains(column) && !named_counts.contains(column))
        .filter_map(|&column| keys(column));
    let best = candidates.min_by_key(|(column, _, places)| {
        (!is_complete(places, faces), !says(*column, FACE_WORDS), *column)
    });
    let Some((key, rows, places)) = best else { return Ok(None) };

    let mut counts: Vec<usize> =
        options.columns.iter().map(|name| head.find(name)).collect::<Result<_>>()?;
    if counts.is_empty() {
        let is_index = |column| column < key && head.is_index(column, &[]);
        let others = columns.iter().copied().filter(|&c| {
            c != key && !by.contains(&c) && is_count(c) && !says(c, DERIVED_WORDS) && !is_index(c)
        });
        counts = if named_counts.is_empty() { others.collect() } else { named_counts.clone() };
        if let Some((&last, others)) = counts.split_last()
            && head.is_sum(last, others)
        {
            counts.pop();
        }
    }
    let is_told = is_forced || counts.iter().any(|column| named_counts.contains(column));
    if counts.is_empty()
        || counts.contains(&key)
        || !is_told && !is_likely(head, faces, (key, &places), &counts, rows)?
    {
        return Ok(None);
    }

    let pick = |row: &Row| Row {
        line: row.line,
        cells: [key].iter().chain(&counts).map(|&column| row.cell(column).to_owned()).collect(),
    };
    let mut tally = Tally {
        rows: rows.iter().map(pick).collect(),
        labels: if by.is_empty() { Vec::new() } else { rows.iter().map(label).collect() },
        names: counts
            .iter()
            .map(|&column| {
                if counts.len() > 1
                    || !named_counts.contains(&column) && !head.heading(column).is_empty()
                {
                    head.name(column)
                } else {
                    String::new()
                }
            })
            .collect(),
        total: head.rows.get(rows.len()).map(|last| {
            let missing = if head.separator == ' ' {
                head.rows[0].cells.len().saturating_sub(last.cells.len())
            } else {
                0
            };
            pick(&Row {
                line: last.line,
                cells: [vec![String::new(); missing], last.cells.clone()].concat(),
            })
        }),
        notes: Vec::new(),
    };
    tally.refuse_split_thousands(head)?;
    let (unit, mention) =
        if is_turned { ("row", "the first row".to_owned()) } else { ("column", head.mention(key)) };
    let dice = listed(
        counts.iter().map(|&column| head.mention(column).replace("column", unit)),
        counts.len(),
    );
    tally.notes.push(format!("It is a tally, with the faces in {mention} and the counts in {dice}. A tally has no order to check."));
    let unused: Vec<usize> = columns
        .iter()
        .copied()
        .filter(|c| *c != key && !counts.contains(c) && !by.contains(c))
        .collect();
    tally.notes.extend((!unused.is_empty()).then(|| {
        format!(
            "Left out: {}.",
            listed(unused.iter().map(|&column| head.mention(column)), unused.len())
        )
    }));
    Ok(Some(tally))
}

/// Whether a table with each of some faces once is a tally, and not a numbered list of rolls.
fn is_likely(
    head: &Head,
    faces: &Faces<'_>,
    (key, places): (usize, &[usize]),
    counts: &[usize],
    rows: &[Row],
) -> Result<bool> {
    let cells: Vec<&str> = rows
        .iter()
        .flat_map(|row| counts.iter().map(|&column| row.cell(column)))
        .filter(|cell| !is_missing(cell))
        .collect();
    let numbers: Vec<f64> =
        cells.iter().filter_map(|cell| count(cell, false)).map(|count| count as f64).collect();
    let is_roll = |cell: &str| {
        whole_number(cell).is_some_and(|n| {
            Some(n as u64) == count(cell, false) && (n != 0 || faces.model.is_some())
        })
    };
    let rolls = cells.iter().filter(|cell| is_roll(cell) && faces.place(cell).is_some()).count();
    if rows.len() < 2 || numbers.len() * 2 <= cells.len() {
        return Ok(false);
    }
    if names_one_of(head.heading(key), FACE_WORDS)
        && key == 0
        && !counts.iter().any(|&column| head.is_index(column, &[]) && rolls == cells.len())
    {
        return Ok(true);
    }
    if !is_complete(places, faces) {
        // A slip or two must not turn a list of rolls into a tally.
        return Ok(rolls * 10 < cells.len() * 7
            && counts.iter().all(|&column| {
                column > key && !head.is_index(column, &[]) && numbers.iter().all(|&n| n < 1e7)
            })
            && rows.len() > 2);
    }
    if rolls < cells.len() {
        return Ok(true);
    }
    if counts.iter().all(|&column| names_one_of(head.heading(column), ROLL_WORDS)) {
        return Ok(false);
    }
    // Without a die, numbers above the last face are counts if they are as close together as counts are.
    let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
    let variance =
        numbers.iter().map(|number| (number - mean).powi(2)).sum::<f64>() / numbers.len() as f64;
    let exceeds_faces =
        numbers.iter().any(|&number| number > places.iter().max().map_or(0.0, |&high| high as f64));
    if faces.model.is_none()
        && exceeds_faces
        && (variance < 4.0 * mean
            || head.separator == ':'
            || head.header.is_some() && !head.is_index(key, &[]))
    {
        return Ok(true);
    }
    Err(unclear("this could be a tally of faces with their counts, or a numbered list of rolls")
        .with_hint("for faces and counts", [Change::ReadAsTally])
        .with_hint("for rolls of one die", [Change::ReadAsRolls])
        .with_hint("for a die in each column", [Change::ReadAsColumns]))
}

impl Tally {
    /// In `1,3,246` the second comma may belong to the count.
    fn refuse_split_thousands(&self, head: &Head) -> Result<()> {
        let headings = head.header.as_ref().map(|header| header.cells.len());
        let is_split = |row: &Row| {
            row.cells.len() > 2
                && row.cells[2..].iter().all(|cell| cell.len() == 3)
                && (1..=3).contains(&row.cell(1).len())
        };
        let is_suspect = match headings {
            Some(headings) => head
                .rows
                .iter()
                .any(|row| row.cells.iter().skip(headings).any(|cell| cell.len() == 3)),
            None => {
                head.rows.iter().all(|row| {
                    is_split(row) && row.cell(1).len() < 3
                        || row.cells.len() == 2 && row.cell(1).len() == 3
                }) && head.rows.iter().any(is_split)
            }
        };
        if is_suspect && matches!(head.separator, ',' | ' ') {
            return Err(unclear("the counts seem to have thousands separators that also separate the columns")
                .with_help("write the counts without them, or in quotes; if these are several dice, give each column a heading"));
        }
        Ok(())
    }

    /// Counts the tally, and returns the notes on it.
    pub fn collect(mut self, collector: &mut Collector<'_>) -> Result<Vec<String>> {
        for (name, column) in self.names.iter().zip(1..) {
            let cells = self.rows.iter().map(|row| row.cell(column));
            let has_decimals = cells.clone().all(|cell| cell.ends_with(".000"))
                && cells.clone().any(|cell| cell.len() > 7 || cell.starts_with('0'));
            let mut sum = 0u64;
            for (index, row) in self.rows.iter().enumerate() {
                let cell = row.cell(column);
                let not_a_count = || {
                    invalid(format!("line {}: {} is not a count", row.line, quoted(cell)))
                        .with_help("a count is a whole number, 0 or more")
                };
                let count = if is_missing(cell) {
                    collector.note_missing(row.line, cell);
                    0
                } else {
                    count(cell, has_decimals).ok_or_else(not_a_count)?
                };
                let parts = self
                    .labels
                    .get(index)
                    .into_iter()
                    .chain(Some(name).filter(|name| !name.is_empty()));
                let die = collector.die(column, &parts.cloned().collect::<Vec<_>>().join(" "))?;
                collector.add_count(die, row.line, row.cell(0), count)?;
                sum = sum.saturating_add(count);
            }
            if let Some(total) = &self.total
                && !total.cell(column).is_empty()
                && count(total.cell(column), has_decimals) != Some(sum)
                && !collector.skip(total.line, &total.cells.join(" "))
            {
                let message = format!(
                    "line {}: this is no face, nor the total of the counts above it, which is {sum}",
                    total.line
                );
                return Err(invalid(message)
                    .with_help("correct the counts, or remove the line")
                    .with_hint("to go on without it", [Change::SkipInvalid]));
            }
        }
        self.notes
            .extend(self.total.map(|total| format!("Left out: the total on line {}.", total.line)));
        Ok(self.notes)
    }
}
