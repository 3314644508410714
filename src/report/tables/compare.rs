//! Several distributions side by side, and their measures one under the other.

use unicode_width::UnicodeWidthStr;

use super::measures;
use crate::report::distribution::Distribution;
use crate::report::document::{Block, Document, Table};
use crate::report::labels::Labels;
use crate::report::numbers::rounded_percent;
use crate::report::options::Options;
use crate::report::rows::Rows;

/// Longer labels than this head their columns by a number.
const LONGEST_HEADING: usize = 18;

pub fn add(
    document: &mut Document,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) {
    let mut names: Vec<String> = distributions.iter().map(|each| labels.of(each)).collect();
    if !options.summary {
        let mut headings = names.clone();
        if names.iter().any(|name| name.width() > LONGEST_HEADING) {
            for (index, name) in names.iter_mut().enumerate() {
                headings[index] = format!("({})", index + 1);
                *name = format!("{} {name}", headings[index]);
            }
        }
        let rows = Rows::for_table(distributions, options);
        let mut table = Table::new([options.value_heading()]);
        for row in &rows.rows {
            table.row([row.label(options.cumulative)]);
        }
        add_columns(&mut table, &rows, distributions, headings, options);
        document.table(table);
        document.blocks.extend(rows.remark(distributions));
        document.add(Block::Gap);
    }
    document.table(measures_table(distributions, names, options));
}

pub fn measures_table(
    distributions: &[Distribution<'_>],
    names: Vec<String>,
    options: &Options,
) -> Table {
    let mut table = Table::new(["", "mean", "sd", "range", "quartiles", "likeliest", "distance"])
        .left_aligned(1);
    for (distribution, name) in distributions.iter().zip(names) {
        let cells = [
            Some(name),
            distribution.mean().map(|mean| options.decimal(mean)),
            measures::deviation(distribution, options),
            measures::range(distribution),
            measures::quartiles(distribution),
            if distribution.entry.output().is_number() {
                None
            } else {
                measures::likeliest(distribution)
            },
            measures::distance(distribution, options),
        ];
        table.row(cells.map(Option::unwrap_or_default));
    }
    table.without_empty_columns()
}

/// Adds a column of chances for each distribution to a table of these rows.
pub fn add_columns(
    table: &mut Table,
    rows: &Rows,
    distributions: &[Distribution<'_>],
    headings: Vec<String>,
    options: &Options,
) {
    table.header.extend(headings);
    // Tiny chances would widen every column, so they are spelled out only with every row.
    let show = |chance| {
        if options.all_rows {
            options.percent(chance)
        } else {
            rounded_percent(chance, options.decimals_or(2)) + "%"
        }
    };
    for distribution in distributions {
        let chances = rows.chances(distribution, distribution.cumulative(options));
        // Beside the exact odds, a value that never came up is a finding.
        let has_counts = distribution.run().is_some() && !distribution.points().is_empty();
        let has_expected = has_counts && distribution.entry.odds().is_some();
        let absent = if has_expected { show(0.0) } else { String::new() };
        for (cells, chance) in table.rows.iter_mut().zip(chances) {
            cells.push(chance.map_or_else(|| absent.clone(), show));
        }
    }
}
