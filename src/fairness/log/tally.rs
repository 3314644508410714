//! The shapes with counts: the faces down a column, across the top, or left unsaid.

use rustc_hash::FxHashSet;

use super::cell::count;
use super::column::{self, Column, Kind};
use super::headings::{self, COUNTS, FACES};
use super::oddity;
use super::reading::{Dice, Reading, Role};
use super::row::Row;
use super::table::Table;
use crate::base::hint::Layout;
use crate::fairness::doubt::{Doubt, Result};
use crate::fairness::infer::rivals::COMMON_DICE;

/// Without a word for it, fewer faces than this make no tally of a die that is not named.
const LEAST_FACES: usize = 4;

/// A table that could be a tally.
pub struct Tally<'a> {
    pub reading: Reading<'a>,
    /// How many faces it lists.
    pub faces: usize,
    /// A heading says that it is a tally.
    pub is_said: bool,
    /// Its faces count 1, 2, 3 but are not those of a whole die, so they may number rolls.
    pub may_be_numbering: bool,
    /// Its faces are only numbers among other words, as in `Rolled 1` or `n1`.
    pub is_far_fetched: bool,
}

pub fn find<'a>(table: &'a Table<'a>, columns: &'a [Column<'a>]) -> Result<Option<Tally<'a>>> {
    let reading = Reading::stated(table, columns, Layout::Tally)?;
    Ok(across(reading.clone()).or_else(|| down(reading)))
}

fn is_stated(table: &Table<'_>) -> bool {
    table.options.layout.is_some() || table.options.faces.is_some()
}

/// Whether these different places are all the faces of the named die, or of a common one.
fn is_whole_die(places: &[usize], table: &Table<'_>) -> bool {
    match table.faces.model {
        Some(_) => places.len() == table.faces.len(),
        None => {
            COMMON_DICE[..6].contains(&places.len())
                && places.iter().all(|it| (1..=places.len()).contains(it))
        }
    }
}

/// The face of a column in a tally that has them across the top.
pub fn face_above(column: &Column<'_>, table: &Table<'_>) -> Option<usize> {
    let number = || table.faces.place(&headings::number_in(column.heading)?.to_string());
    table.faces.counted(column.heading).or_else(number)
}

fn across(mut reading: Reading<'_>) -> Option<Tally<'_>> {
    let table = reading.table;
    let is_chosen = !table.options.columns.is_empty();
    let mut counts = reading.with(Role::Counts);
    if !is_chosen {
        counts = reading.columns.iter().filter(|it| face_above(it, table).is_some()).collect();
        counts.retain(|it| matches!(reading.roles[it.index], Role::LeftOut | Role::Unseen));
    }
    let places: Vec<usize> =
        counts.iter().map(|it| face_above(it, table)).collect::<Option<_>>()?;
    let are_different = places.iter().collect::<FxHashSet<_>>().len() == places.len();
    let others = reading.open(&[Kind::Values, Kind::RowNumbers]);
    let has_face_column = others.iter().any(|it| headings::is(it.heading, FACES));
    if places.len() < 2 || !are_different || has_face_column || table.options.faces.is_some() {
        return None;
    }
    let says_so = |text: &str| headings::is(text, FACES) || headings::has(text, COUNTS);
    let is_said = counts.iter().all(|it| headings::face_in(it.heading).is_some())
        || says_so(reading.columns[0].heading)
        || says_so(table.body[0].cell(0));
    let is_whole = is_whole_die(&places, table);
    let is_run = places.len() >= LEAST_FACES && places.windows(2).all(|two| two[0] + 1 == two[1]);
    if !is_stated(table) && (is_chosen || !(is_said || is_whole || is_run)) {
        return None;
    }
    reading.set(&counts, Role::Counts);
    label_each_row(&mut reading);
    let has_more_numbers =
        reading.open(&[Kind::Values]).iter().any(|it| headings::number_in(it.heading).is_some());
    let starts_low = headings::number_in(counts[0].heading).is_some_and(|number| number <= 1);
    Some(Tally {
        reading,
        faces: places.len(),
        is_said,
        may_be_numbering: starts_low && (!is_whole || has_more_numbers),
        is_far_fetched: counts.iter().any(|it| table.faces.counted(it.heading).is_none()),
    })
}

/// Gives each row a die, with the name that stands before its counts if there is one.
fn label_each_row(reading: &mut Reading<'_>) {
    let (rows, first) = (reading.table.body.len(), reading.with(Role::Counts)[0].index);
    if rows > 1 && reading.with(Role::Label).is_empty() {
        let names = reading.open(&[Kind::Names, Kind::RowNumbers, Kind::Values]);
        match names.into_iter().rfind(|it| it.index < first && it.distinct() == rows) {
            Some(names) => reading.set(&[names], Role::Label),
            None => reading.dice = Dice::ByRow,
        }
    }
}

fn down(mut reading: Reading<'_>) -> Option<Tally<'_>> {
    let table = reading.table;
    let has_counts = |it: &&Column<'_>| {
        headings::has(it.heading, COUNTS) && it.share(|cell| count(cell).is_some()) >= 0.5
    };
    let mut said = reading.open(&[Kind::Values, Kind::RowNumbers]);
    said.retain(has_counts);
    let is_sure = is_stated(table) || !said.is_empty();
    let mut labelled = reading.clone();
    if is_sure && reading.with(Role::Label).is_empty() {
        let repeats = |it: &&Column<'_>| (2..=table.body.len() / 2).contains(&it.distinct());
        labelled
            .set(reading.open(&[Kind::Names]).into_iter().find(repeats).as_slice(), Role::Label);
    }
    // Labels split a tally only if its faces come again.
    let comes_again = |(key, places): &(&Column<'_>, Vec<usize>)| key.distinct() < places.len();
    let (key, places) = match find_faces(&labelled, is_sure).filter(comes_again) {
        Some(found) => {
            reading = labelled;
            found
        }
        None => find_faces(&reading, is_sure)?,
    };
    reading.set(&[key], Role::Faces);
    let mut counts = reading.with(Role::Counts);
    if counts.is_empty() {
        counts = reading.open(&[Kind::Values]);
        counts.retain(|it| it.share(|cell| count(cell).is_some()) >= 0.25);
        let total = column::total(&counts, table);
        counts.retain(|it| Some(it.index) != total);
        if !said.is_empty() {
            // What else a tally has is worked out from its counts, unless it has no heading.
            said.retain(|it| !headings::names_other_numbers(it.heading) && it.index != key.index);
            if let Some(&first) = said.first() {
                said.retain(|it| it.index == first.index || !is_product(it, key, first));
            }
            counts.retain(|it| it.heading.is_empty() || it.heading == key.heading);
            counts.extend(&said);
        }
    }
    let is_said =
        !said.is_empty() || counts.iter().any(has_counts) || headings::is(key.heading, FACES);
    let is_whole = is_whole_die(&places, table);
    // A few lines of rolls may start with different faces by luck.
    let is_short = counts.len() == 1 || table.header.is_some();
    let is_likely = if places.is_sorted() {
        let has_few_gaps = places.last().is_some_and(|&last| last <= 2 * places.len());
        is_whole || is_short && places.len() >= LEAST_FACES && has_few_gaps
    } else {
        is_whole && is_short
    };
    let has_names = !reading.open(&[Kind::Names]).is_empty() && counts.len() > 1;
    if counts.is_empty() || !(is_said || is_likely && !has_names || is_stated(table)) {
        return None;
    }
    reading.set(&counts, Role::Counts);
    if counts.len() > 1 || !headings::has(counts[0].heading, COUNTS) {
        reading.dice = Dice::ByColumn;
    }
    let may_be_numbering =
        key.kind == Kind::RowNumbers && !(is_whole && places.len() == key.cells.len());
    Some(Tally { reading, faces: places.len(), is_said, may_be_numbering, is_far_fetched: false })
}

/// Whether a column has each face times its count, as on the way to a mean.
fn is_product(column: &Column<'_>, faces: &Column<'_>, counts: &Column<'_>) -> bool {
    let rows = column.cells.iter().zip(faces.cells.iter().zip(&counts.cells));
    let mut numbers = rows.filter_map(|(it, (a, b))| Some((count(it)?, count(a)?, count(b)?)));
    numbers.all(|(product, face, times)| face.checked_mul(times) == Some(product))
}

/// The column that is likeliest to hold the faces, and the places of the different ones.
fn find_faces<'a>(reading: &Reading<'a>, is_sure: bool) -> Option<(&'a Column<'a>, Vec<usize>)> {
    let (table, labels) = (reading.table, reading.with(Role::Label));
    if let Some(stated) = reading.with(Role::Faces).pop() {
        return Some((stated, Vec::new()));
    }
    let faces_once = |column: &'a Column<'a>| {
        let (mut seen, mut places, mut others) = (FxHashSet::default(), Vec::new(), 0);
        for row in &table.body {
            let label: Vec<&str> = labels.iter().map(|label| row.cell(label.index)).collect();
            match table.faces.counted(row.cell(column.index)) {
                Some(_) if row.cells.len() == 1 => others += 1,
                Some(place) if !seen.insert((label, place)) => return None,
                Some(place) => places.push(place),
                None => others += 1,
            }
        }
        // One row may be a total, and a sure tally may have slips.
        let has_enough = places.len() > others && (others <= 1 || is_sure);
        has_enough.then_some((column, places))
    };
    let mut open = reading.open(&[Kind::RowNumbers, Kind::Values, Kind::Names]);
    open.retain(|it| !headings::has(it.heading, COUNTS));
    // Row numbers come before the faces, and the counts of a die after them.
    let keys =
        open.iter().take(3).enumerate().filter_map(|(place, it)| Some((place, faces_once(it)?)));
    let rank = |(place, (column, places)): &(usize, (&Column<'_>, Vec<usize>))| {
        let next_is_numbers = open.get(place + 1).is_some_and(|next| {
            next.cells.iter().map(|it| count(it)).is_sorted_by(|a, b| a.map(|a| a + 1) == *b)
        });
        (
            !headings::is(column.heading, FACES),
            !labels.is_empty() && column.distinct() == table.body.len(),
            column.heading.is_empty(),
            is_sure && next_is_numbers,
            !is_whole_die(places, table),
        )
    };
    keys.min_by_key(rank).map(|(_, found)| found)
}

/// Refuses the columns of a tally that were not chosen and may be no counts of a die.
pub fn refuse_odd_counts(reading: &Reading<'_>) -> Result<()> {
    let (table, counts) = (reading.table, reading.with(Role::Counts));
    let cells = || counts.iter().flat_map(|column| &column.cells);
    let are_marks = cells().all(|cell| *cell == "0" || cell.bytes().all(|digit| digit == b'1'));
    if are_marks && cells().any(|cell| cell.len() > 2) && table.options.columns.is_empty() {
        return Err(Doubt::unclear("the counts may be tally marks, typed as ones")
            .help("write each count as a number, or choose its column if it is one"));
    }
    let Some(key) = reading.with(Role::Faces).pop() else { return Ok(()) };
    if !table.options.columns.is_empty() || counts.len() == 1 {
        return Ok(());
    }
    if let Some(more) = reading.columns.iter().find(|it| continues(it, key) || continues(key, it)) {
        let both = column::mention_all(&[key, more]);
        return Err(Doubt::unclear(format!("the faces seem to be spread over {both}"))
            .help("put all the faces in one column, with the counts beside them"));
    }
    let is_one_count =
        |row: &Row| count(&row.cells.iter().skip(1).collect::<Vec<_>>().join(",")).is_some();
    if counts[1].heading.is_empty() && table.body.iter().all(|row| is_one_count(row)) {
        return Err(Doubt::unclear("the counts may have been cut at a thousands separator")
            .help("write a count such as 3,246 without it, or in quotes")
            .or("if each column is a die", column::choose(&counts)));
    }
    for column in &counts {
        if let Some(why) = oddity::of_counts(column, counts[0], key) {
            let mut others = counts.clone();
            others.retain(|it| it.index != column.index);
            let total = column::total(&others, table);
            others.retain(|it| Some(it.index) != total);
            return Err(Doubt::unclear(format!("in this tally, {} {why}", column.mention()))
                .or("if it is to be left out", column::choose(&others))
                .or("if it has the counts of a die all the same", column::choose(&counts)));
        }
    }
    Ok(())
}

/// Whether a column counts on from where another ends, as in a table that is printed in two halves.
fn continues(second: &Column<'_>, first: &Column<'_>) -> bool {
    let numbers = |it: &Column<'_>| it.cells.iter().filter_map(|cell| count(cell)).collect();
    let halves: [Vec<u64>; 2] = [numbers(first), numbers(second)];
    let counts_up = halves.concat().windows(2).all(|two| two[0].checked_add(1) == Some(two[1]));
    counts_up && halves.iter().all(|half| half.len() > 1)
}

/// Counts with no faces beside them: one list, or a row for each die.
pub fn in_order<'a>(table: &'a Table<'a>, columns: &'a [Column<'a>]) -> Result<Reading<'a>> {
    let mut reading = Reading::stated(table, columns, Layout::Counts)?;
    if table.options.columns.is_empty() {
        let mut counts = reading.open(&[Kind::Values]);
        let total = column::total(&counts, table);
        counts.retain(|it| Some(it.index) != total);
        reading.set(&counts, Role::Counts);
    }
    let counts = reading.with(Role::Counts);
    let cells: usize = counts.iter().map(|column| column.cells.len()).sum();
    let is_one_list = match counts[..] {
        [] => true,
        [only] => !only.has_lists(table),
        _ => table.faces.model.is_some() && cells == table.faces.len(),
    };
    if !is_one_list {
        label_each_row(&mut reading);
    }
    Ok(reading)
}
