//! One run, as the Dice Roll Stats Calculator reports it.

use std::cmp::Reverse;

use super::measures;
use crate::base::value::Value;
use crate::report::distribution::{Distribution, OutputKind};
use crate::report::document::{Block, Document, Table};
use crate::report::numbers::rounded_percent;
use crate::report::options::{Options, Sort};
use crate::report::rows::{Row, Rows};

/// `distributions` are the run, and then its exact odds if they were asked for.
pub fn add(
    document: &mut Document,
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    options: &Options,
) {
    let (counted, exact) = (&distributions[0], distributions.get(1));
    let is_pair = is_pair_of_dice(counted.entry.output().name());
    // Texts have no mean, so their table is their summary.
    if kind == OutputKind::Text || !options.summary {
        let rows = Rows::for_table(distributions, options);
        document.add(Block::Counts { table: table(&rows, kind, counted, exact, options), is_pair });
        document.blocks.extend(rows.remark(distributions));
    }
    if kind == OutputKind::YesNo {
        if let Some(interval) = measures::interval(counted, options) {
            document.add(Block::Gap);
            let yes = options.percent(counted.chance_of_yes());
            document.add(Block::Measures(vec![("yes", yes), ("95% interval", interval)]));
        }
        return;
    }
    let Some(mean) = counted.mean() else { return };
    if !options.summary {
        // The report on a pair of dice has a fixed form, which ends with the table.
        if is_pair && options.percentiles.is_empty() {
            return;
        }
        document.add(Block::Gap);
    }
    document.add(measures::all(counted, Some(options.decimal(mean)), options));
    if let Some((mean, sd)) =
        exact.and_then(|exact| exact.mean().zip(measures::deviation(exact, options)))
    {
        document.text(format!("expected mean {}   sd {sd}", options.decimal(mean)));
    }
}

fn table(
    rows: &Rows,
    kind: OutputKind,
    counted: &Distribution<'_>,
    exact: Option<&Distribution<'_>>,
    options: &Options,
) -> Table {
    let trials = counted.entry.tallies()[0].trials().max(1);
    let count = |row: &Row| -> u64 {
        let within = counted.between(&row.low, &row.high).unwrap_or_default();
        counted.points()[within].iter().map(|point| counted.count(point)).sum()
    };
    let counts: Vec<u64> = rows.rows.iter().map(count).collect();
    let expected = exact.map(|exact| rows.chances(exact, None));
    let running = options.cumulative.map(|_| rows.chances(counted, options.cumulative));

    let mut order: Vec<usize> = (0..counts.len()).collect();
    // Ranges read best in order, and those at the ends may be narrower than the others.
    let usual_sort = if rows.step.is_some() { Sort::Value } else { Sort::Count };
    if options.sort.unwrap_or(usual_sort) == Sort::Count && options.cumulative.is_none() {
        order.sort_by_key(|&place| Reverse((counts[place], &rows.rows[place].low)));
    }

    let is_whole = |count: &u64| u128::from(*count) * 100 % u128::from(trials) == 0;
    let decimals = if counts.iter().all(is_whole) { 0 } else { 2 };
    let percent = |chance: Option<f64>, decimals| {
        rounded_percent(chance.unwrap_or(0.0), options.decimals_or(decimals)) + "%"
    };
    let name = counted.entry.output().name();
    let name = if is_pair_of_dice(name) { "dice pair total" } else { name };
    let mut table = Table::new([name, "count", "percent"]);
    table.header.extend(exact.map(|_| "expected".to_owned()));
    table.header.extend(options.cumulative.map(|way| way.heading().to_owned()));
    for place in order {
        let label = match (kind, &rows.rows[place].low) {
            (OutputKind::YesNo, Value::Number(0)) => "no".to_owned(),
            (OutputKind::YesNo, _) => "yes".to_owned(),
            _ => rows.rows[place].label(None),
        };
        let mut cells = vec![label, counts[place].to_string()];
        cells.push(percent(Some(counts[place] as f64 / trials as f64), decimals));
        cells.extend(expected.as_ref().map(|chances| percent(chances[place], 2)));
        cells.extend(running.as_ref().map(|shares| percent(shares[place], decimals)));
        table.row(cells);
    }
    table
}

/// Whether a name is two like dice and nothing else, such as `2d6` or `2dw{1, 2}`.
fn is_pair_of_dice(name: &str) -> bool {
    let Some(die) = name.strip_prefix("2d").or(name.strip_prefix("2D")) else { return false };
    let (sides, faces) = die.split_once('{').unwrap_or((die, "}"));
    let is_one_list = faces.find('}').is_some_and(|end| end + 1 == faces.len());
    is_one_list
        && (sides.bytes().all(|byte| byte.is_ascii_digit())
            || ["w", "F", "f", "%"].contains(&sides))
}
