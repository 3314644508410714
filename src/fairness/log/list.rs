//! Plans the reading of a log of single rolls: which columns hold them, and which only look so.

use super::cell::{is_formula, whole_number, words};
use super::column::{self, mention_all};
use super::doubt::{Doubt, Result, invalid, quoted};
use super::headings::{self, DICE, NAMES, NOTES, OTHER_NUMBERS};
use super::labels::{self, is_numbered_throw};
use super::plan::{Cut, Dice, Plan, Role};
use super::reader::{Layout, LogReader};
use super::rivals;
use super::row::Row;
use super::table::{Column, Table, no_rolls};
use crate::base::hint::Change;

pub fn plan(options: &LogReader, table: &Table<'_>) -> Result<Plan> {
    let mut plan = Plan::new(options, table, Role::Rolls)?;
    let is_chosen = !options.columns.is_empty();
    if !is_chosen {
        refuse_chat(table)?;
        if options.by.is_empty() {
            refuse_roll_in_name(table)?;
        }
        find_rolls(&mut plan, table)?;
        leave_out_other_numbers(&mut plan, table, options.layout == Some(Layout::Columns));
    }
    let rolls = plan.with(Role::Rolls, table);
    let is_settled = is_chosen || options.layout.is_some();
    if !is_settled {
        ask_about_strangers(&plan, table, &rolls)?;
    }
    if !is_settled && !options.pooled && table.is_header_doubtful && rolls.len() > 1 {
        return Err(Doubt::unclear("it is unclear whether the first row is a header")
            .or("if all the values are rolls of one die", [Change::ReadAsRolls])
            .or("if each column is a die", [Change::ReadAsColumns]));
    }
    plan.dice = match options.layout {
        Some(Layout::Columns) => Dice::ByColumn,
        None if table.header.is_some() || is_chosen => Dice::ByColumn,
        _ => Dice::Together,
    };
    labels::choose(&mut plan, options, table)?;
    plan.leave_out_the_rest(table, "not rolls");
    if plan.dice == Dice::Together && table.header.is_none() && !is_chosen {
        plan.beyond = Role::Rolls;
        plan.leave_out_the_rest(table, "not rolls");
    }
    plan.cut = cut(&plan, table, &rolls);
    describe(&mut plan, table, &rolls);
    Ok(plan)
}

/// In `5d8 (7, 2, 5)` the separator cuts the text, and its pieces would pass for columns.
fn refuse_chat(table: &Table<'_>) -> Result<()> {
    let has_throw = |row: &&Row| {
        let text = row.text();
        let Some((before, after)) = text.split_once(['(', '[']) else { return false };
        let has_dice = before.split('d').skip(1).any(|rest| rest.starts_with(char::is_numeric));
        has_dice && after.trim_start_matches([' ', '*']).starts_with(char::is_numeric)
    };
    let headings = table.header.as_ref().map_or(0, |header| header.cells.len());
    let throws = table.body.iter().filter(has_throw).count();
    if table.width > headings && 4 * throws > table.body.len() {
        let error =
            invalid("the rolls are inside messages such as `1d20 (9)`, not in cells of their own");
        return Err(error.with_help("copy the rolls of one kind of die into a column").into());
    }
    Ok(())
}

/// In `Ann 2, 5, 1` the 2 is probably a roll, which in `Group 2, 5, 1` it is not.
fn refuse_roll_in_name(table: &Table<'_>) -> Result<()> {
    let name_in = |cell| {
        let (name, last) = str::rsplit_once(cell, ' ')?;
        (table.faces.place(last).is_some() && !table.faces.holds_values(cell)).then_some(name)
    };
    let first = table.column(0);
    let names: Option<Vec<&str>> = first.cells().map(name_in).collect();
    let has_several = names.is_some_and(|names| names.iter().any(|name| *name != names[0]));
    if has_several && table.header.is_none() && table.width > 2 {
        let example = quoted(table.body[0].cell(0));
        return Err(Doubt::unclear(format!("in {example}, a name and a roll may share a cell"))
            .help("if the number is a roll, start each line like `Ann: 2, 5, 1`")
            .or(
                "if it is part of the name",
                [Change::By(Some(first.key())), Change::ReadAsRolls],
            ));
    }
    Ok(())
}

fn find_rolls(plan: &mut Plan, table: &Table<'_>) -> Result<()> {
    let open = plan.open(table);
    // In a bare list, a line of words is a slip, and no reason to leave its columns out.
    let starts_with_value = |row: &&Row| table.faces.holds_values(row.cell(0));
    let has_words = |row: &&Row| row.filled().any(|(_, cell)| !table.faces.holds_values(cell));
    let of_values = table.body.iter().filter(starts_with_value).count();
    let mixed = table.body.iter().filter(starts_with_value).filter(has_words).count();
    let is_bare_list = 4 * of_values > table.body.len() && 10 * mixed <= of_values;
    let is_one_line = table.header.is_none() && table.body.len() == 1;
    for &column in &open {
        let is_surely_rolls = open.len() == 1
            || is_one_line && (column.index > 0 || of_values == 1)
            || is_bare_list && column.index == 0;
        if is_surely_rolls || column.holds_values() {
            plan.set(column, Role::Rolls);
        }
    }
    match plan.with(Role::Rolls, table)[..] {
        [] => Err(no_rolls()),
        [only] if open.len() > 1 && only.len() > 5 && only.is_index(None) => Err(no_rolls()),
        _ => Ok(()),
    }
}

/// Leaves out the columns of numbers that are surely no rolls, as long as another remains.
fn leave_out_other_numbers(plan: &mut Plan, table: &Table<'_>, are_all_dice: bool) {
    let faces = table.faces;
    let rolls = plan.with(Role::Rolls, table);
    let mut labels = plan.with(Role::Label, table);
    labels.extend(plan.open(table).into_iter().filter(|column| column.holds_names()).take(3));
    let mut leave_out = |role: Role, test: &dyn Fn(Column<'_>) -> bool| {
        let (out, kept): (Vec<_>, Vec<_>) =
            plan.with(Role::Rolls, table).into_iter().partition(|&it| test(it));
        if !kept.is_empty() {
            for column in out {
                plan.set(column, role);
            }
        }
    };

    // In wrapped lines only the first column can be an index, and in a few lines luck can make it one.
    let is_wrapped = table.header.is_none() && rolls.len() > 2;
    leave_out(Role::Index, &|column| {
        let is_first = column.index == rolls[0].index;
        let could_be_luck = match is_wrapped {
            true => !is_first || column.len() <= 3,
            false => headings::numbered(column.heading()).is_some() && column.len() <= 5,
        };
        let is_unheaded =
            column.index == 0 && table.header.is_some() && column.heading().is_empty();
        let numbers_rows =
            || column.is_index(None) || labels.iter().any(|&by| column.is_index(Some(by)));
        is_unheaded || !could_be_luck && numbers_rows()
    });
    leave_out(Role::LeftOut("formulas without values"), &|column| column.cells().all(is_formula));
    leave_out(Role::LeftOut("dates or notes"), &|column| {
        headings::is(column.heading(), NOTES)
            && (column.is_patterned() || !rivals::looks_fair(column))
    });
    let throws = rolls.iter().filter(|it| is_numbered_throw(it)).count();
    if throws > 2 && 2 * throws > rolls.len() && !are_all_dice {
        leave_out(Role::LeftOut("not one of the numbered rolls"), &|column| {
            !is_numbered_throw(&column)
        });
    }
    if !is_wrapped || table.body.len() > 5 {
        let is_no_roll = |cell: &str| words(cell).all(|word| faces.place(word).is_none());
        let is_long = |column: Column<'_>| 2 * column.len() > table.body.len();
        let has_no_rolls = |column: Column<'_>| is_long(column) && column.cells().all(is_no_roll);
        leave_out(Role::LeftOut("numbers that the die cannot show"), &has_no_rolls);
        // If no column has plain rolls, those that are run together may be the ones.
        leave_out(Role::LeftOut("numbers that the die cannot show"), &|column| {
            has_no_rolls(column) && column.share(|cell| faces.is_run(cell)) < 0.9
        });
    }
    let rolls: Vec<_> = rolls.iter().copied().filter(|it| !it.is_index(None)).collect();
    if let Some((&last, parts)) = rolls.split_last()
        && last.is_sum_of(parts)
    {
        let fits = |it: &Column<'_>| {
            faces.model.is_some() && it.cells().all(|cell| faces.place(cell).is_some())
        };
        if fits(&last) && !parts.iter().all(fits) {
            leave_out(Role::LeftOut("parts of the total"), &|column| column.index != last.index);
        } else {
            leave_out(Role::LeftOut("the total of the others"), &|column| {
                column.index == last.index
            });
        }
    }
}

/// Asks about the columns of numbers that are probably no rolls.
fn ask_about_strangers(plan: &Plan, table: &Table<'_>, rolls: &[Column<'_>]) -> Result<()> {
    let mut strangers = Vec::new();
    let mut others = Vec::new();
    let mut is_apart = false;
    for &column in rolls {
        // A short table beside the rolls has an empty column or its own labels before it.
        let is_short = 2 * column.len() <= rolls[0].len();
        let follows_gap =
            column.index > rolls[0].index && plan.role(column.index - 1) != Role::Rolls;
        is_apart = is_short && (is_apart || follows_gap);
        let sounds_strange = [DICE, NAMES]
            .iter()
            .any(|words| headings::is(column.heading(), words))
            || column.is_headed(OTHER_NUMBERS) && headings::numbered(column.heading()).is_none();
        if is_apart {
            strangers.push((column, "is short and stands apart, like a table beside the rolls"));
        } else if column.is_patterned() {
            strangers.push((column, "is too regular to be rolls"));
        } else if column.holds_sizes() {
            strangers.push((column, "holds only the sizes of dice"));
        } else if sounds_strange && !rivals::looks_fair(column) {
            strangers.push((column, "does not look like the rolls of a die"));
        } else {
            others.push(column);
        }
    }
    let Some(&(stranger, why)) = strangers.first().filter(|_| !others.is_empty()) else {
        return Ok(());
    };
    let mut doubt = Doubt::unclear(format!("{} {why}", stranger.mention()));
    if stranger.index == 0 && stranger.is_patterned() {
        doubt = doubt.help("if these are several tallies, put their counts side by side");
    }
    let leave_out = ("if it is to be left out", column::choose(&others));
    let by = ("if it says whose roll it is", vec![Change::By(Some(stranger.key()))]);
    let could_be_label = stranger.len() == table.body.len();
    let readings = match could_be_label {
        true if stranger.holds_sizes() || stranger.is_headed(DICE) || stranger.is_headed(NAMES) => {
            vec![by, leave_out]
        }
        true if stranger.is_patterned() => vec![leave_out, by],
        _ => vec![leave_out],
    };
    for (condition, changes) in readings {
        doubt = doubt.or(condition, changes);
    }
    Err(doubt.or("if each column is a die", [Change::ReadAsColumns]))
}

fn cut(plan: &Plan, table: &Table<'_>, rolls: &[Column<'_>]) -> Cut {
    let faces = table.faces;
    let cells = || rolls.iter().flat_map(|column| column.cells());
    let (mut runs, mut in_runs, mut others) = (0, 0, 0);
    for word in cells().flat_map(words) {
        if faces.is_run(word) {
            runs += 1;
            in_runs += word.chars().count();
        } else {
            others += 1;
        }
    }
    // A stray `66` among single digits is a slip, not two rolls.
    let are_runs_long = in_runs > 3 * runs;
    let lists = cells().filter(|cell| faces.is_list(cell) && whole_number(cell).is_none()).count();
    if runs > 0 && (runs >= 9 * others || are_runs_long && in_runs > others) {
        Cut::IntoCharacters
    } else if plan.dice != Dice::ByColumn || 2 * lists > cells().count() {
        Cut::IntoWords
    } else {
        Cut::Never
    }
}

fn describe(plan: &mut Plan, table: &Table<'_>, rolls: &[Column<'_>]) {
    let labels = plan.with(Role::Label, table);
    let is_table = table.header.is_some() || rolls.len() < table.columns().count();
    let (labels_named, rolls_named) = (mention_all(&labels), mention_all(rolls));
    plan.notes.push(match plan.dice {
        Dice::ByColumn if rolls.len() > 1 && !labels.is_empty() => {
            format!("Each label in {labels_named} has one die in each of {rolls_named}.")
        }
        _ if !labels.is_empty() => {
            format!("There is one die for each label in {labels_named}, with its rolls in {rolls_named}.")
        }
        Dice::ByColumn if rolls.len() > 1 => format!("There is one die in each of {rolls_named}."),
        _ if is_table => format!("The rolls of one die are in {rolls_named}."),
        _ => "All values are rolls of one die, in reading order.".to_owned(),
    });
    if plan.cut == Cut::IntoCharacters {
        plan.notes.push("Each character is one roll.".to_owned());
    }
}
