//! One exact distribution: its table with fractions and bars, and its measures.

use std::slice;

use super::measures;
use crate::exact::odds::Odds;
use crate::report::distribution::{Distribution, OutputKind};
use crate::report::document::{Block, Document, Table};
use crate::report::numbers::short_fraction;
use crate::report::options::{Options, Sort};
use crate::report::rows::Rows;
use crate::report::ways::Ways;

pub fn add(
    document: &mut Document,
    kind: OutputKind,
    distribution: &Distribution<'_>,
    options: &Options,
) {
    let Some(odds) =
        distribution.odds().filter(|odds| odds.outcomes().len() > 0 || odds.range().is_some())
    else {
        return;
    };
    // Texts have no mean, so their table is their summary.
    if kind == OutputKind::Text || !options.summary {
        add_table(document, distribution, options);
    }
    if kind == OutputKind::Text {
        return;
    }
    if !options.summary {
        document.add(Block::Gap);
    }
    document.add(measures::all(distribution, mean(odds, options), options));
    if let Some(variance) = odds.exact_variance().and_then(short_fraction) {
        document.add(Block::Measures(vec![("variance", variance)]));
    }
}

fn mean(odds: &Odds, options: &Options) -> Option<String> {
    let mean = options.decimal(odds.mean()?);
    let Some(exact) = odds.exact_mean() else { return Some(format!("about {mean}")) };
    match short_fraction(exact) {
        Some(fraction) if fraction.contains('/') => Some(format!("{mean} ({fraction})")),
        _ => Some(mean),
    }
}

fn add_table(document: &mut Document, distribution: &Distribution<'_>, options: &Options) {
    let rows = Rows::for_table(slice::from_ref(distribution), options);
    let chances = rows.chances(distribution, options.cumulative);
    // The chances of a distribution with a cut tail are only bounds.
    let ways = Ways::of(distribution, options);
    let has_fractions = rows.step.is_none() && !distribution.is_cut() && ways.is_none();
    let mut fractions =
        distribution.points().iter().zip(distribution.fractions(options.cumulative));
    let mut table = Table::new([options.value_heading(), "percent", "fraction"]);
    for (row, chance) in rows.rows.iter().zip(chances) {
        let mut fraction = None;
        if has_fractions {
            let own = fractions.find(|(point, _)| distribution.key(&row.low) == Some(point.key));
            fraction = own.and_then(|(_, fraction)| short_fraction(&fraction));
        }
        let chance = chance.unwrap_or(0.0);
        table.row([
            row.label(options.cumulative),
            options.percent(chance),
            fraction.unwrap_or_default(),
        ]);
        table.bar(chance);
    }
    if let Some(ways) = ways {
        table.column(
            format!("ways in {}", ways.out_of),
            ways.in_rows(&rows, distribution, options.cumulative),
        );
    }
    if options.sort == Some(Sort::Count) && options.cumulative.is_none() {
        table.sort_by_bars();
    }
    document.table(table.without_empty_columns());
    document.blocks.extend(rows.remark(slice::from_ref(distribution)));
}
