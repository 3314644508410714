//! Plans the reading of a tally: each face once, down a column or across a row, with its counts.

use rustc_hash::FxHashSet;

use super::cell::{count, is_digits};
use super::column::mention_all;
use super::doubt::{Doubt, Result, invalid};
use super::faces::Faces;
use super::headings::{self, COUNTS, DERIVED, DICE, FACES, RESULTS, THROWS, face_in};
use super::plan::{Dice, Plan, Role};
use super::reader::{Layout, LogReader};
use super::row::Row;
use super::table::{Column, Table};
use super::worded::{self, are_counts, is_complete, is_roll, tally_or_rolls};
use crate::base::hint::Change;
use crate::fairness::pearson::{chi_square_tail, statistic};

/// The plan, if the log is a tally.
pub fn plan(options: &LogReader, table: &Table<'_>) -> Result<Option<Plan>> {
    if !matches!(options.layout, None | Some(Layout::Tally)) {
        return Ok(None);
    }
    let found = match across(options, table)? {
        None => down(options, table)?,
        found => found,
    };
    if let Some(mut plan) = found {
        plan.leave_out_the_rest(table, "not counts");
        return Ok(Some(plan));
    }
    if options.layout.is_none() && options.columns.is_empty() {
        worded::ask_if_counts(table)?;
    }
    let is_written_so = matches!(table.head.separator, Some(b':' | b'='))
        && table.column(0).holds_values()
        && !table.column(0).is_index(None);
    let sounds_so = |column: &Column<'_>| {
        column.index > 0
            && column.is_headed(COUNTS)
            && column.len() == table.body.len()
            && !column.is_index(None)
    };
    let why = match table.columns().find(sounds_so) {
        _ if options.layout.is_some() && !options.columns.is_empty() => {
            "the chosen columns are no tally".to_owned()
        }
        _ if options.layout.is_some() => "this is not a tally".to_owned(),
        _ if !options.columns.is_empty() => return Ok(None),
        _ if is_written_so => "this is written like a tally".to_owned(),
        Some(column) => format!("{} sounds like a tally", column.mention()),
        None => return Ok(None),
    };
    Err(Doubt::from(invalid(format!("{why}; no column beside the counts has each face once")))
        .help("give each face one row, with its count beside it")
        .or("if each column holds rolls", [Change::ReadAsColumns]))
}

/// Whether a row without words heads a tally.
pub fn are_faces_over_counts(first: &Row, second: &Row, faces: &Faces<'_>) -> bool {
    let places: Option<Vec<usize>> = first.filled().map(|(_, cell)| faces.place(cell)).collect();
    places.is_some_and(|places| {
        is_complete(&places, faces) && (places.is_sorted() || faces.has_texts())
    }) && first.filled().all(|(column, _)| count(second.cell(column)).is_some())
}

/// A tally with the faces as its headings, and a row for each die.
fn across(options: &LogReader, table: &Table<'_>) -> Result<Option<Plan>> {
    let place = |column: &Column<'_>| table.faces.counted(column.heading());
    let all = (0..table.width).map(|index| table.column(index));
    let counts: Vec<Column<'_>> =
        all.filter(|it| !it.heading().is_empty() && place(it).is_some()).collect();
    let places: Vec<usize> = counts.iter().filter_map(place).collect();
    let is_told = options.layout.is_some()
        || counts.iter().all(|column| table.faces.place(column.heading()).is_none())
        || table.column(0).is_headed(FACES)
        || table.column(0).cells().any(|cell| headings::has(cell, COUNTS));
    let is_other_number =
        |it: Column<'_>| table.faces.is_value(it.heading()) && place(&it).is_none();
    let is_all_faces = is_complete(&places, table.faces) && !table.columns().any(is_other_number);
    let has_face_column =
        table.columns().any(|it| it.is_headed(FACES) && place(&it).is_none() && it.holds_values());
    if places.len() < 2
        || !options.columns.is_empty()
        || has_face_column
        || !(is_told || is_all_faces)
    {
        return Ok(None);
    }
    let cells = |row| counts.iter().map(move |column| Row::cell(row, column.index)).collect();
    let rows: Vec<Vec<&str>> = table.body.iter().map(cells).collect();
    let or_by_row = |doubt: Doubt| match table.columns().find(|it| it.holds_names()) {
        Some(names) => doubt.or(
            "if each row has the rolls of a die",
            [Change::ReadAsRolls, Change::By(Some(names.key()))],
        ),
        None => doubt,
    };
    if !is_told && !are_counts(&rows, &places, table.faces).map_err(or_by_row)? {
        return Ok(None);
    }
    let mut plan = Plan::new(options, table, Role::Counts)?;
    for &column in &counts {
        plan.set(column, Role::Counts);
    }
    let is_name = |it: &Column<'_>| {
        it.index < counts[0].index && it.len() == rows.len() && it.distinct() == rows.len()
    };
    if options.by.is_empty() && rows.len() > 1 {
        match plan.open(table).into_iter().rfind(is_name) {
            Some(names) => plan.set(names, Role::Label),
            None => plan.dice = Dice::ByRow,
        }
    }
    plan.notes
        .push("It is a tally, with the faces across the top and a row for each die.".to_owned());
    Ok(Some(plan))
}

/// A tally with the faces in one column, and the counts of each die in another.
fn down(options: &LogReader, table: &Table<'_>) -> Result<Option<Plan>> {
    let mut plan = Plan::new(options, table, Role::Counts)?;
    let holds_counts = |column: &Column<'_>| column.holds_counts() && !column.is_headed(DERIVED);
    let named: Vec<Column<'_>> =
        table.columns().filter(|it| it.is_headed(COUNTS) && holds_counts(it)).collect();
    let is_told = options.layout.is_some() || !named.is_empty();
    let mut found = find_faces(&plan, table, is_told);
    if found.is_none() && is_told && options.by.is_empty() {
        let repeats = |it: &Column<'_>| {
            it.holds_names() && (2..=table.body.len() / 2).contains(&it.distinct())
        };
        if let Some(labels) = plan.open(table).into_iter().find(repeats) {
            plan.set(labels, Role::Label);
            found = find_faces(&plan, table, is_told);
        }
    }
    let Some((key, places)) = found.filter(|_| is_told || table.head.is_whole) else {
        return Ok(None);
    };
    plan.set(key, Role::Face);
    let mut counts = plan.with(Role::Counts, table);
    if counts.is_empty() {
        let is_index = |column: &Column<'_>| column.index < key.index && column.is_index(None);
        counts = plan.open(table);
        counts.retain(|it| {
            holds_counts(it) && !is_index(it) && (named.is_empty() || it.is_headed(COUNTS))
        });
        drop_derived(&mut counts, key);
    }
    let is_told = options.layout.is_some() || counts.iter().any(|it| it.is_headed(COUNTS));
    if counts.is_empty() || !is_told && !is_likely(key, &places, &counts)? {
        return Ok(None);
    }
    refuse_split_thousands(table)?;
    refuse_second_block(key)?;
    for &column in &counts {
        plan.set(column, Role::Counts);
    }
    if counts.len() > 1 || !counts[0].is_headed(COUNTS) {
        plan.dice = Dice::ByColumn;
    }
    let (faces, counts) = (key.mention(), mention_all(&counts));
    plan.notes
        .push(format!("It is a tally, with the faces in {faces} and the counts in {counts}."));
    Ok(Some(plan))
}

/// The column that is likeliest to hold the faces, and their places.
fn find_faces<'a>(
    plan: &Plan,
    table: &'a Table<'a>,
    is_told: bool,
) -> Option<(Column<'a>, Vec<usize>)> {
    let labels = plan.with(Role::Label, table);
    let columns = plan.open(table).into_iter().filter(|it| !it.is_headed(COUNTS));
    let keys = columns
        .filter_map(|it| Some((it, faces_once(it, &labels, is_told || it.is_headed(FACES))?)));
    keys.min_by_key(|(it, places)| {
        (!is_complete(places, table.faces), !it.is_headed(FACES), it.heading().is_empty())
    })
}

/// Drops the columns that are worked out from the others: a total with whatever follows it, each
/// face times its count, and what is expected of every face.
fn drop_derived(counts: &mut Vec<Column<'_>>, key: Column<'_>) {
    let mut last_few = counts.len().saturating_sub(4)..counts.len();
    if let Some(total) = last_few.find(|&place| counts[place].is_sum_of(&counts[..place])) {
        counts.truncate(total);
    }
    if let [first, _, ..] = counts[..] {
        let product =
            |row: &Row| count(row.cell(key.index))?.checked_mul(count(row.cell(first.index))?);
        let is_product = |it: &Column<'_>| {
            key.table.body.iter().all(|row| product(row) == count(row.cell(it.index)))
        };
        let is_constant =
            |it: &Column<'_>| it.len() > 3 && it.distinct() == 1 && first.distinct() > 1;
        counts.retain(|it| it.index == first.index || !is_product(it) && !is_constant(it));
    }
}

/// In `1,10,4,9` over `2,12,5,11`, the third column has more faces.
fn refuse_second_block(key: Column<'_>) -> Result<()> {
    let next = key.cells().filter_map(count).max().map_or(0, |last| last.saturating_add(1));
    let goes_on = |it: &Column<'_>| {
        it.index > key.index + 1
            && it.len() > 2
            && it.cells().zip(0..).all(|(cell, step)| count(cell) == next.checked_add(step))
    };
    match key.table.columns().find(goes_on) {
        Some(more) => Err(Doubt::unclear(format!(
            "the faces of this tally go on in column {}",
            more.index + 1
        ))
        .help("put all the faces in one column, with their counts beside them")),
        None => Ok(()),
    }
}

/// The faces in a column, if it has none twice for a label. A sure tally may have slips among them.
fn faces_once(column: Column<'_>, labels: &[Column<'_>], is_sure: bool) -> Option<Vec<usize>> {
    let (table, index) = (column.table, column.index);
    let place = |row: &Row| table.faces.counted(row.cell(index));
    let mut rows = &table.body[..];
    // The last row may be a total with no word for it.
    if let [others @ .., last] = rows
        && others.len() > 1
        && (last.filled().count() == 1 || !table.faces.is_value(face_in(last.cell(index))))
    {
        rows = others;
    }
    let mut seen = FxHashSet::default();
    for row in rows {
        let label: Vec<&str> = labels.iter().map(|label| row.cell(label.index)).collect();
        if !seen.insert((label, row.cell(index))) {
            return None;
        }
    }
    let places: Vec<usize> = rows.iter().filter_map(place).collect();
    (places.len() == rows.len() || is_sure && 2 * places.len() >= rows.len()).then_some(places)
}

/// Whether a table with each of some faces once is a tally, and not a numbered list of rolls.
fn is_likely(key: Column<'_>, places: &[usize], counts: &[Column<'_>]) -> Result<bool> {
    let faces = key.table.faces;
    let columns: Vec<Vec<&str>> = counts.iter().map(|column| column.cells().collect()).collect();
    let cells = || columns.iter().flatten();
    let rolls =
        cells().filter(|cell| is_roll(cell, faces)).count() as f64 / cells().count().max(1) as f64;
    let has_index = counts.iter().any(|column| column.is_index(None) && rolls == 1.0);
    if places.len() < 2 {
        return Ok(false);
    }
    if key.is_headed(FACES) && !has_index && (key.index == 0 || is_complete(places, faces)) {
        return Ok(true);
    }
    if !is_complete(places, faces) {
        // Dates and times of day are not counts either.
        let are_small = cells().filter_map(|cell| count(cell)).all(|count| count < 10_000_000);
        let follow_key = counts.iter().all(|it| it.index > key.index && !it.is_index(None));
        let has_rolls_too =
            columns.iter().any(|cells| cells.iter().all(|cell| is_roll(cell, faces)));
        let are_runs = cells().all(|cell| faces.is_run(cell));
        return Ok(places.len() > 2
            && rolls < 0.7
            && are_small
            && follow_key
            && !has_rolls_too
            && !are_runs);
    }
    let numbers_throws =
        headings::is(key.heading(), THROWS) && !headings::is(key.heading(), RESULTS);
    if rolls > 0.8 && (numbers_throws || counts.iter().all(|it| it.is_headed(RESULTS))) {
        return Ok(false);
    }
    // Eight sessions with their minutes must not convict a d8.
    let has_strange_heading =
        !key.heading().is_empty() && ![RESULTS, DICE].iter().any(|it| key.is_headed(it));
    if faces.model.is_none()
        && has_strange_heading
        && rolls < 0.8
        && !columns.iter().all(|it| are_even(it))
    {
        return Err(tally_or_rolls());
    }
    are_counts(&columns, places, faces)
}

fn are_even(cells: &[&str]) -> bool {
    let counts: Vec<u64> = cells.iter().filter_map(|cell| count(cell)).collect();
    let mean = counts.iter().map(|&count| count as f64).sum::<f64>() / counts.len() as f64;
    let expected = vec![mean; counts.len()];
    counts.len() > 1
        && chi_square_tail(statistic(counts.into_iter(), &expected), expected.len() - 1) > 1e-3
}

/// In `1,3,246` the second comma may belong to the count.
fn refuse_split_thousands(table: &Table<'_>) -> Result<()> {
    let is_group = |cell: &str| cell.len() == 3 && is_digits(cell);
    let is_split = |row: &Row| {
        row.cells.len() > 2 && row.cell(1).len() < 3 && row.cells.iter().skip(2).all(is_group)
    };
    let is_below_thousand = |row: &Row| row.cells.len() == 2 && is_group(row.cell(1));
    let is_suspect = match &table.header {
        Some(header) => {
            table.body.iter().any(|row| row.cells.iter().skip(header.cells.len()).any(is_group))
        }
        None => {
            table.body.iter().any(is_split)
                && table.body.iter().all(|row| is_split(row) || is_below_thousand(row))
        }
    };
    if is_suspect && matches!(table.head.separator, Some(b',' | b' ')) {
        return Err(Doubt::unclear(
            "the counts seem to have thousands separators that also separate the columns",
        )
        .help("write the counts without them, or in quotes")
        .help("if these are several dice, give each column a heading"));
    }
    Ok(())
}
