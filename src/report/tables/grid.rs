//! A sweep over two names, as a grid for each output.

use indexmap::IndexMap;

use crate::report::distribution::{Distribution, OutputKind};
use crate::report::document::{Block, Document, Table};
use crate::report::labels::Labels;
use crate::report::numbers::rounded_percent;
use crate::report::options::Options;
use crate::report::ways::Ways;

/// A cell holds the chance of yes for a question, and the mean for a number.
pub fn add(
    document: &mut Document,
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) {
    let mut grids = IndexMap::<_, Vec<&Distribution<'_>>>::new();
    for each in distributions {
        let key = (each.entry.case().position(), each.entry.place, each.run());
        grids.entry(key).or_default().push(each);
    }
    for (index, cells) in grids.values().enumerate() {
        let first = cells[0];
        let [down, across] = first.entry.case().combination.swept()[..] else { continue };
        let mut table = Table::new([down.name()]);
        table.header.extend(across.setting.values.iter().cloned());
        for value in &down.setting.values {
            let mut row = vec![String::new(); table.header.len()];
            row[0] = value.clone();
            table.row(row);
        }
        let all_ways: Option<Vec<Ways>> =
            cells.iter().map(|cell| Ways::of(cell, options)).collect();
        for (place, cell) in cells.iter().enumerate() {
            let swept = cell.entry.case().combination.swept();
            table.rows[swept[0].place][1 + swept[1].place] = match kind {
                OutputKind::YesNo if let Some(all) = &all_ways => {
                    format!("{}/{}", all[place].count_of_yes(cell), all[place].out_of)
                }
                OutputKind::YesNo => chance_of_yes(cell, options.decimals_or(1)),
                _ => cell.mean().map(|mean| options.decimal(mean)).unwrap_or_default(),
            };
        }

        let subject = labels.subject(first.entry);
        let what = match (kind, labels.has_several_subjects()) {
            (OutputKind::YesNo, false) if all_ways.is_some() => "Ways to a yes".to_owned(),
            (OutputKind::YesNo, true) if all_ways.is_some() => format!("Ways to {subject}"),
            (OutputKind::YesNo, false) => "Percent chance of yes".to_owned(),
            (OutputKind::YesNo, true) => format!("Percent chance of {subject}"),
            (_, false) => "Mean".to_owned(),
            (_, true) => format!("Mean of {subject}"),
        };
        let what = labels.with_source(what, first);
        if index > 0 {
            document.add(Block::Gap);
        }
        document.text(format!("{what}, with {} down and {} across", down.name(), across.name()));
        document.table(table);
        if let Some(margin) = widest_margin(cells) {
            let margin = match kind {
                OutputKind::YesNo => {
                    format!("{} points", rounded_percent(margin, options.decimals_or(1)))
                }
                _ => options.decimal(margin),
            };
            document.text(format!("The widest 95% margin is {margin}."));
        }
    }
}

fn widest_margin(cells: &[&Distribution<'_>]) -> Option<f64> {
    let margin = |cell: &&Distribution<'_>| {
        let ([low, high], mean) = cell.mean_interval().zip(cell.mean())?;
        Some((mean - low).max(high - mean))
    };
    cells.iter().filter_map(margin).reduce(f64::max)
}

fn chance_of_yes(question: &Distribution<'_>, decimals: usize) -> String {
    let chance = question.chance_of_yes();
    if chance > 0.0 || !question.is_cut() {
        let could_show = 100.0 * question.unresolved() >= 0.1f64.powi(decimals as i32 + 1);
        return format!(
            "{}{}",
            if could_show { "≥" } else { "" },
            rounded_percent(chance, decimals)
        );
    }
    // Yes may lie in the tail that was cut off.
    let step = 0.1f64.powi(decimals as i32);
    let bound = ((100.0 * question.unresolved() / step).floor() + 1.0) * step;
    format!("<{bound:.decimals$}")
}
