//! Chooses among the shapes of the manual. Where two fit, it asks.

use super::cell::count;
use super::column::{self, Column};
use super::count::trial;
use super::headings::{self, DICE, FACES, NUMBERS, PEOPLE, RESULTS, THROWS};
use super::reading::{Dice, Reading, Role};
use super::rolls;
use super::table::Table;
use super::tally::{self, Tally};
use crate::base::hint::{Change, Layout};
use crate::fairness::Sample;
use crate::fairness::doubt::{Doubt, Result, quoted};
use crate::fairness::infer::rivals::common_die;
use crate::fairness::infer::{seem_biased, sides_in};

/// The largest die that people write numbered lists of.
const LARGEST_LISTED: usize = 20;
/// A wider table without headings is a list that was wrapped.
const MOST_BARE_COLUMNS: usize = 8;

pub fn choose<'a>(table: &'a Table<'a>, columns: &'a [Column<'a>]) -> Result<Reading<'a>> {
    let options = table.options;
    if table.body.is_empty() {
        return rolls::find(table, columns);
    }
    let layout = options.layout.or(options.faces.as_ref().map(|_| Layout::Tally));
    let tally = match layout {
        Some(Layout::Tally) => Some(tally::find(table, columns)?.ok_or_else(no_tally)?),
        _ if options.faces.is_some() => {
            return Err(Doubt::invalid("only a tally has a column of faces")
                .help("choose a layout or the faces, not both"));
        }
        Some(Layout::Counts) => return tally::in_order(table, columns),
        Some(_) => return rolls::find(table, columns),
        None => tally::find(table, columns)?,
    };
    match tally {
        Some(tally) if layout.is_some() || is_tally(&tally)? => {
            tally::refuse_odd_counts(&tally.reading)?;
            Ok(tally.reading)
        }
        _ => {
            let reading = rolls::find(table, columns)?;
            refuse_bare_faces(&reading)?;
            refuse_bare_counts(&reading)?;
            refuse_bare_columns(&reading)?;
            refuse_unlike_columns(&reading)?;
            Ok(reading)
        }
    }
}

fn no_tally() -> Doubt {
    Doubt::unclear("this is no tally: no column has each face once, with counts beside it")
        .or("to say where the faces are", [Change::Faces(None)])
}

/// Whether a table is a tally, and not rolls with numbers beside or above them.
fn is_tally(tally: &Tally<'_>) -> Result<bool> {
    let (reading, table) = (&tally.reading, tally.reading.table);
    if is_headed_as_rolls(reading) || tally.is_said {
        return Ok(!is_headed_as_rolls(reading));
    }
    let cells: Vec<&str> =
        reading.with(Role::Counts).iter().flat_map(|it| it.cells.clone()).collect();
    let is_roll = |cell: &&&str| match table.faces.model {
        Some(_) => table.faces.place(cell).is_some(),
        None => count(cell).is_some_and(|number| (1..=LARGEST_LISTED as u64).contains(&number)),
    };
    let no_rolls = cells.len() - cells.iter().filter(is_roll).count();
    let may_be_rolls = no_rolls <= (cells.len() / 10).max(1);
    let key = reading.with(Role::Faces).pop();
    if tally.may_be_numbering {
        let are_runs = cells.iter().all(|cell| table.faces.holds_values(cell))
            && cells.first().is_some_and(|it| table.faces.is_run(it));
        return Ok(!may_be_rolls && !are_runs && tally.faces <= LARGEST_LISTED && key.is_some());
    }
    let Ok(samples) = trial(reading) else { return Ok(!tally.is_far_fetched) };
    if samples.len() > 2 && samples.iter().all(|it| it.rolls() == samples[0].rolls()) {
        return Ok(true);
    }

    // Nobody tests a die with fewer rolls than it has faces, and those of a d20 never look even.
    let highest = cells.iter().filter_map(|cell| count(cell)).max().unwrap_or(0);
    let are_enough_rolls = no_rolls == 0 && common_die(highest as usize) <= tally.faces.min(12);
    let is_biased = seem_biased(&samples);
    let rolls_fit = are_enough_rolls || may_be_rolls && is_biased;
    let heading = key.unwrap_or(&reading.columns[0]).heading;
    if rolls_fit && headings::has(heading, THROWS) && tally.faces > 6 {
        return Ok(false);
    }
    // Eight sessions with their minutes must not convict a d8.
    let names_faces = [FACES, DICE, NUMBERS].iter().any(|words| headings::has(heading, words));
    let sounds_odd = key.is_some() && !heading.is_empty() && !names_faces;
    let would_convict = is_biased && table.faces.model.is_none();
    let is_run = |cell: &&str| cell.bytes().all(|digit| (b'1'..=b'8').contains(&digit));
    let are_far_apart = cells.iter().filter_map(|cell| count(cell)).any(|it| it < highest / 5 * 4);
    let may_be_digits = are_far_apart && cells[0].len() > 2 && cells.iter().all(is_run);
    if rolls_fit
        || may_be_digits
        || tally.is_far_fetched
        || sounds_odd && (may_be_rolls || would_convict)
    {
        return Err(tally_or_rolls(reading));
    }
    Ok(true)
}

/// Whether the headings over the numbers are like `result`, `Roll 1` or, across the top, `Die 1`.
fn is_headed_as_rolls(reading: &Reading<'_>) -> bool {
    let is_across = reading.layout == Layout::Tally && reading.with(Role::Faces).is_empty();
    reading.with(reading.values()).iter().all(|it| {
        let numbers = |words| headings::is_numbered(it.heading, words);
        headings::is(it.heading, RESULTS)
            || numbers(THROWS)
            || is_across && [DICE, PEOPLE, "d"].into_iter().any(numbers)
    })
}

fn tally_or_rolls(tally: &Reading<'_>) -> Doubt {
    let is_down = !tally.with(Role::Faces).is_empty();
    let mut doubt = Doubt::unclear("this may be a tally, or rolls that are numbered")
        .or("if these are faces and their counts", [Change::Layout(Layout::Tally)]);
    if !is_down || tally.table.header.is_none() {
        doubt = doubt.or("if they are rolls", as_rolls(tally, Layout::Rolls));
    }
    doubt = doubt.or("if each column has the rolls of a die", [Change::Layout(Layout::Columns)]);
    if is_down {
        doubt = doubt.or("if each digit is a roll", [Change::Layout(Layout::Digits)]);
        doubt = doubt.or("to say which column has faces", [Change::Faces(None)]);
    }
    doubt
}

fn as_rolls(reading: &Reading<'_>, layout: Layout) -> Vec<Change> {
    let labels =
        reading.with(Role::Label).into_iter().filter(|_| reading.table.options.by.is_empty());
    [Change::Layout(layout)]
        .into_iter()
        .chain(labels.map(|it| Change::By(Some(it.key()))))
        .collect()
}

/// A tally that was never filled in is not one roll of each face.
fn refuse_bare_faces(rolls: &Reading<'_>) -> Result<()> {
    let [only] = rolls.with(Role::Rolls)[..] else { return Ok(()) };
    let counts_up = only.cells.iter().zip(1..).all(|(cell, face)| count(cell) == Some(face));
    if counts_up && only.cells.len() > 3 && headings::is(only.heading, FACES) {
        return Err(Doubt::unclear(format!("{} only lists the faces", only.mention()))
            .help("write beside each face how often it came up")
            .or("if they are rolls", [Change::Layout(Layout::Rolls)]));
    }
    Ok(())
}

/// As many numbers as a die has faces may be its counts.
fn refuse_bare_counts(rolls: &Reading<'_>) -> Result<()> {
    let table = rolls.table;
    let has_several_columns = rolls.dice == Dice::ByColumn && rolls.with(Role::Rolls).len() > 1;
    if is_headed_as_rolls(rolls) || !table.head.is_whole || has_several_columns {
        return Ok(());
    }
    let as_counts = tally::in_order(table, rolls.columns)?;
    // Lines without names are one list of rolls, however long each is.
    if as_counts.dice == Dice::ByRow
        || as_counts.with(Role::Label).len() > rolls.with(Role::Label).len()
    {
        return Ok(());
    }
    let (Ok(counts), Ok(samples)) = (trial(&as_counts), trial(rolls)) else { return Ok(()) };
    let faces = |sample: &Sample| sample.counts().len() as u64;
    let are_few = samples.iter().all(|it| it.rolls() <= faces(it));
    let are_digits = rolls.layout == Layout::Digits;
    if are_few || are_digits && !seem_biased(&counts) {
        let layout = if are_digits { Layout::Digits } else { Layout::Rolls };
        return Err(Doubt::unclear("these numbers may be rolls, or how often each face came up")
            .or("if they are counts", [Change::Layout(Layout::Counts)])
            .or("if they are rolls", as_rolls(rolls, layout)));
    }
    Ok(())
}

/// A few columns without a header are one list, unless something says that they differ.
fn refuse_bare_columns(list: &Reading<'_>) -> Result<()> {
    let (table, rolls) = (list.table, list.with(Role::Rolls).len());
    let is_bare =
        list.beyond == Role::Rolls && list.with(Role::Label).is_empty() && table.body.len() > 1;
    if !is_bare || !(2..=MOST_BARE_COLUMNS).contains(&rolls) || table.options.pooled {
        return Ok(());
    }
    let narrow = table.body.iter().take_while(|row| row.filled().count() == 1).count();
    if let Some(wide) = table.body.get(narrow).filter(|_| narrow > LARGEST_LISTED / 2) {
        let message = format!("line {} has several values, unlike the lines above it", wide.line);
        let mut doubt = Doubt::unclear(message);
        if let Some(end) = table.ending_before(wide.line) {
            doubt = doubt.or("if the rolls end before it", [end]);
        }
        return Err(doubt.or("if all are rolls of one die", [Change::Layout(Layout::Rolls)]));
    }
    let by_column = Reading { dice: Dice::ByColumn, ..list.clone() };
    let differ =
        || trial(&by_column).is_ok_and(|dice| dice.iter().any(|it| it.model() != dice[0].model()));
    let is_biased = || trial(list).ok().is_none_or(|samples| seem_biased(&samples));
    if rolls::has_loose_headings(list) || table.faces.model.is_none() && is_biased() && differ() {
        return Err(Doubt::unclear("the columns may be different dice")
            .or("if each column is a die", [Change::Layout(Layout::Columns)])
            .or("if all are rolls of one die", [Change::Layout(Layout::Rolls)]));
    }
    Ok(())
}

/// A column that fits another die than its neighbours, and badly, may be no die at all.
fn refuse_unlike_columns(rolls: &Reading<'_>) -> Result<()> {
    let (options, columns) = (rolls.table.options, rolls.with(Role::Rolls));
    let is_stated = options.die.is_some() || options.sides.is_some() || !options.columns.is_empty();
    if is_stated || rolls.dice != Dice::ByColumn || columns.len() < 2 {
        return Ok(());
    }
    let Ok(dice) = trial(rolls) else { return Ok(()) };
    let is_suspect = |die: &&Sample| {
        let is_alone = dice.iter().filter(|it| it.model() == die.model()).count() == 1;
        is_alone && sides_in(die.name()).is_none() && seem_biased(std::slice::from_ref(die))
    };
    match dice.iter().find(is_suspect).filter(|_| seem_biased(&dice)) {
        None => Ok(()),
        Some(die) => {
            let (name, model) = (quoted(die.name()), die.model().name());
            let mut others = columns.clone();
            others.retain(|it| it.heading != die.name());
            Err(Doubt::unclear(format!("{name} is unlike the other columns, and no fair {model}"))
                .help("if it is a die, put its size in its heading, or choose the layout `columns`")
                .or("if it is to be left out", column::choose(&others)))
        }
    }
}
