//! Records and lists: their outcomes as grids or as rows, and the measures of their fields.

use std::slice;

use dashu_int::UBig;

use super::{compare, correlation};
use crate::report::crossing::Crossing;
use crate::report::distribution::Distribution;
use crate::report::document::{Block, Document, Table};
use crate::report::labels::Labels;
use crate::report::numbers::{rounded_percent, share, short_fraction};
use crate::report::options::{Options, Sort};
use crate::report::rows::{Row, Rows};
use crate::report::text;
use crate::report::ways::Ways;

/// A side with more rows than this makes a grid mostly empty, or too large to read.
const LONGEST_SIDE: usize = 100;
/// With more fields than this, a value is written in one column.
const MOST_COLUMNS: usize = 8;

pub fn add(
    document: &mut Document,
    joints: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) {
    if !options.summary {
        let grids = || Crossing::of_all(joints, options, LONGEST_SIDE);
        match options.sort.is_none().then(grids).flatten() {
            Some(grids) => {
                for (grid, joint) in grids.iter().zip(joints) {
                    let label = (joints.len() > 1).then(|| labels.briefly(joint));
                    add_grid(document, grid, joint, label, options);
                }
            }
            None => add_rows(document, joints, labels, options),
        }
    }
    let fields: Vec<Distribution<'_>> = joints.iter().flat_map(Distribution::fields).collect();
    let names = fields.iter().map(|field| labels.of(field)).collect();
    document.table(compare::measures_table(&fields, names, options));
    correlation::add(document, joints, labels, options);
}

fn add_grid(
    document: &mut Document,
    grid: &Crossing<'_>,
    joint: &Distribution<'_>,
    label: Option<String>,
    options: &Options,
) {
    let Crossing { down, across, cells } = grid;
    let (whole, ways) = (joint.whole(), Ways::of(joint, options));
    let show = |weight: &UBig| match &ways {
        _ if weight.is_zero() => String::new(),
        Some(ways) => ways.count(weight),
        None => rounded_percent(share(weight, &whole), options.decimals_or(2)),
    };
    let mut table = Table::new([down.name()]);
    table.header.extend(across.labels());
    table.header.push("all".to_owned());
    for ((label, row), total) in down.labels().into_iter().zip(cells).zip(&down.margin) {
        table.row([label].into_iter().chain(row.iter().chain([total]).map(show)));
    }
    let totals = across.margin.iter().map(show);
    table.row(["all".to_owned()].into_iter().chain(totals).chain([String::new()]));

    let what = match (&ways, joint.run()) {
        (Some(ways), _) => format!("Ways in {}", ways.out_of),
        (None, Some(_)) => "Percent of the rolls".to_owned(),
        (None, None) => "Percent chance".to_owned(),
    };
    let of = label.map(|label| format!(" ({label})")).unwrap_or_default();
    document.text(format!("{what}{of}, with {} down and {} across", down.name(), across.name()));
    document.table(table);
    for side in [down, across] {
        if let Some(Block::Advice(remark, hint)) = side.rows.remark(slice::from_ref(&side.field)) {
            document.add(Block::Advice(format!("{}: {remark}", side.name()), hint));
        }
    }
    document.add(Block::Gap);
}

fn add_rows(
    document: &mut Document,
    joints: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) {
    let rows = Rows::likeliest(joints, options);
    let fields = joints[0].entry.output().fields();
    let has_columns = fields.len() <= MOST_COLUMNS;
    let mut table = if has_columns { Table::new(fields) } else { Table::new(["value"]) };
    for Row { low: value, .. } in &rows.rows {
        let parts = if has_columns { value.parts() } else { vec![value] };
        table.row(parts.into_iter().map(text::value));
    }
    table.keys = table.header.len();
    if let [only] = joints {
        add_chances(&mut table, &rows, only, options);
    } else {
        let headings = joints.iter().map(|joint| labels.briefly(joint)).collect();
        compare::add_columns(&mut table, &rows, joints, headings, options);
    }
    document.table(table.without_empty_columns());
    document.blocks.extend(rows.remark(joints));
    document.add(Block::Gap);
}

fn add_chances(table: &mut Table, rows: &Rows, joint: &Distribution<'_>, options: &Options) {
    table.header.extend(["count", "percent", "fraction"].map(str::to_owned));
    let ways = Ways::of(joint, options);
    let shown = joint.points().iter().zip(rows.places(joint));
    for (point, row) in shown.filter_map(|(point, row)| Some((point, row?))) {
        let exact = joint.odds().filter(|_| !joint.is_cut() && ways.is_none());
        let fraction = exact.and_then(|odds| short_fraction(&odds.probability(joint.value(point))));
        table.rows[row].extend([
            joint.run().map(|_| joint.count(point).to_string()).unwrap_or_default(),
            options.percent(point.chance),
            fraction.unwrap_or_default(),
        ]);
        table.bar(point.chance);
    }
    if let Some(ways) = ways {
        table.column(format!("ways in {}", ways.out_of), ways.in_rows(rows, joint, None));
    }
    let usual = if joint.run().is_some() { Sort::Count } else { Sort::Value };
    if options.sort.unwrap_or(usual) == Sort::Count {
        table.sort_by_bars();
    }
}
