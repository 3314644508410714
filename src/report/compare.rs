//! Several distributions in one table.

use unicode_width::UnicodeWidthStr;

use super::column::{Column, choose_rows};
use super::page::{Block, Page, Table};
use super::text::{self, decimal, one_in, percent, rounded_percent};
use crate::args::View;

/// Longer labels than this head their columns by a number.
const LONGEST_HEADING: usize = 18;

/// What the columns have in common, for a title.
pub fn title(columns: &[Column<'_>]) -> String {
    let (first, last) = (&columns[0], &columns[columns.len() - 1]);
    if first.case.position == last.case.position {
        let has_one_output = first.case.program.outputs().len() == 1;
        let heading = first.case.heading();
        return if has_one_output && !first.case.is_text {
            format!("{heading}: {}", first.name)
        } else {
            heading
        };
    }
    let mut titles: Vec<&str> = columns.iter().map(|column| column.case.title.as_str()).collect();
    titles.dedup();
    first.case.with_settings(text::shorten(&titles.join(" vs "), 70))
}

pub fn add(page: &mut Page, columns: &[Column<'_>], view: &View, summary_only: bool) {
    if columns.iter().all(|column| column.is_yes_no) {
        return if columns[0].case.swept().count() == 2 {
            add_grids(page, columns)
        } else {
            page.add(answers(columns))
        };
    }
    let is_numbered =
        !summary_only && columns.iter().any(|column| column.label.width() > LONGEST_HEADING);
    if !summary_only {
        let (rows, remark) = choose_rows(columns, view);
        let heading = |(column, number): (&Column<'_>, u32)| {
            if is_numbered { format!("({number})") } else { column.label.clone() }
        };
        let mut table = Table::new(
            [view.value_heading().to_owned()]
                .into_iter()
                .chain(columns.iter().zip(1..).map(heading)),
        );
        let chances: Vec<_> = columns.iter().map(|column| column.chances(&rows, view)).collect();
        let show =
            |chance| if view.all { percent(chance) } else { rounded_percent(chance, 2) + "%" };
        for (index, row) in rows.iter().enumerate() {
            table.row([row.label(view)].into_iter().chain(
                chances.iter().map(|chances| chances[index].map_or_else(String::new, show)),
            ));
        }
        page.add(table);
        remark.into_iter().for_each(|remark| page.text(remark));
        page.add(Block::Gap);
    }
    let mut table =
        Table::new(["", "yes", "mean", "sd", "range", "quartiles", "likeliest"]).left_aligned(0..1);
    for (column, number) in columns.iter().zip(1..) {
        let label =
            if is_numbered { format!("({number}) {}", column.label) } else { column.label.clone() };
        let likeliest = column
            .points
            .iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|_| column.mean.is_none());
        let mut cells = [
            None,
            column.mean.map(decimal),
            column.deviation(),
            column.range(),
            column.quartile_list(),
            likeliest.map(|(value, _)| text::value(value)),
        ];
        if column.is_yes_no {
            cells = [Some(percent(column.chance_of_yes())), None, None, None, None, None];
        }
        table.row([label].into_iter().chain(cells.map(Option::unwrap_or_default)));
    }
    page.add(table.without_empty_columns());
}

/// Yes-or-no questions, one to a row.
fn answers(columns: &[Column<'_>]) -> Table {
    let mut table = Table::new(["", "yes", ""]).left_aligned(0..1);
    for column in columns {
        let chance = column.chance_of_yes();
        table.row([
            column.label.clone(),
            percent(chance),
            one_in(chance, None).replace("about ", ""),
        ]);
        table.bar(chance);
    }
    table
}

/// A grid for each question that is swept over two names.
fn add_grids(page: &mut Page, columns: &[Column<'_>]) {
    let mut is_first = true;
    for program in columns.chunk_by(|a, b| a.case.position == b.case.position) {
        let outputs = program[0].case.program.outputs().len();
        for output in 0..outputs {
            let cells: Vec<&Column<'_>> = program.iter().skip(output).step_by(outputs).collect();
            let swept = |column: &Column<'_>, axis: usize| {
                column
                    .case
                    .swept()
                    .nth(axis)
                    .map(|s| (s.name.clone(), s.value.clone()))
                    .unwrap_or_default()
            };
            let rows: Vec<_> = cells.chunk_by(|a, b| swept(a, 0) == swept(b, 0)).collect();
            let (down, across) = (swept(cells[0], 0).0, swept(cells[0], 1).0);
            let mut table = Table::new(
                [down.clone()].into_iter().chain(rows[0].iter().map(|cell| swept(cell, 1).1)),
            );
            for row in rows {
                table.row(
                    [swept(row[0], 0).1]
                        .into_iter()
                        .chain(row.iter().map(|cell| rounded_percent(cell.chance_of_yes(), 1))),
                );
            }
            if !std::mem::take(&mut is_first) {
                page.add(Block::Gap);
            }
            let subject = if cells.len() == columns.len() { "yes" } else { &cells[0].subject };
            page.text(format!("Percent chance of {subject}, with {down} down and {across} across"));
            page.add(table);
        }
    }
}
