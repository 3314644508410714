//! Several distributions side by side, and their measures one under the other.

use unicode_width::UnicodeWidthStr;

use super::measures;
use crate::report::distribution::Distribution;
use crate::report::document::{Block, Document, Table};
use crate::report::labels::Labels;
use crate::report::numbers::rounded_percent;
use crate::report::options::Options;
use crate::report::rows::Rows;
use crate::report::ways::Ways;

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
    let mut table =
        Table::new(["", "mean", "95% margin", "sd", "range", "quartiles", "likeliest", "distance"])
            .left_aligned(1);
    for (distribution, name) in distributions.iter().zip(names) {
        let cells = [
            Some(name),
            distribution.mean().map(|mean| options.decimal(mean)),
            measures::margin(distribution, options),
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
    let all: Vec<_> = distributions.iter().map(|each| each.percentiles(options)).collect();
    for (place, percent) in options.percentiles.iter().enumerate() {
        let cell = |own: &Vec<(f64, _)>| {
            own.get(place).map(|it| measures::percentile(it.1)).unwrap_or_default()
        };
        table.column(format!("{percent}%"), all.iter().map(cell));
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
    // Tiny chances would widen every column, so they are spelled out only with every row.
    let show = |chance| {
        if options.all_rows {
            options.percent(chance)
        } else {
            rounded_percent(chance, options.decimals_or(2)) + "%"
        }
    };
    let all_ways: Vec<_> = distributions.iter().map(|each| Ways::of(each, options)).collect();
    for ((distribution, heading), ways) in distributions.iter().zip(headings).zip(&all_ways) {
        let cumulative = distribution.cumulative(options);
        if let Some(ways) = ways {
            table.column(heading, ways.in_rows(rows, distribution, cumulative));
            continue;
        }
        // Beside the exact odds, a value that never came up is a finding.
        let has_counts = distribution.run().is_some() && !distribution.points().is_empty();
        let has_expected = has_counts && distribution.entry.odds().is_some();
        let absent = if has_expected { show(0.0) } else { String::new() };
        let chances = rows.chances(distribution, cumulative).into_iter();
        table.column(heading, chances.map(|chance| chance.map_or_else(|| absent.clone(), show)));
    }
    if all_ways.iter().any(Option::is_some) {
        let mut last = vec![String::new(); table.keys];
        last[0] = "out of".to_owned();
        last.extend(
            all_ways
                .iter()
                .map(|it| it.as_ref().map(|it| it.out_of.to_string()).unwrap_or_default()),
        );
        table.row(last);
    }
}
