//! Finds the options that were asked for and cannot apply, so that a front end can say so.

use super::distribution::{self, OutputKind};
use super::labels::Labels;
use super::options::{Format, Options, Sort};
use super::tables::{self, Arrangement};
use super::ways::Ways;
use crate::study::results::Results;

/// An option that has no effect on a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS))]
pub struct Ignored {
    /// Which one.
    pub option: OptionName,
    /// Why, as the end of a sentence.
    pub reason: &'static str,
}

/// A field of [`Options`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS))]
pub enum OptionName {
    /// [`Options::cumulative`]
    Cumulative,
    /// [`Options::sort`]
    Sort,
    /// [`Options::ways`]
    Ways,
    /// [`Options::percentiles`]
    Percentiles,
    /// [`Options::all_rows`]
    AllRows,
    /// [`Options::digits`]
    Digits,
    /// [`Options::title`]
    Title,
}

/// The options that change neither the report nor, if one is drawn, its chart.
pub fn ignored(results: &Results, options: &Options, has_chart: bool) -> Vec<Ignored> {
    let is_export = matches!(options.format, Format::Json | Format::Csv);
    let sections = distribution::by_kind(results.entries());
    let labels = Labels::new(results);
    let is_swept = labels.swept_names() > 0;
    let layouts: Vec<(OutputKind, Arrangement)> = sections
        .iter()
        .map(|(kind, all)| (*kind, tables::layout(*kind, all, &labels, options)))
        .collect();

    let lists_values = |&(kind, layout): &(OutputKind, Arrangement)| match layout {
        _ if is_export => !options.summary,
        Arrangement::Odds | Arrangement::Counts => !options.summary || kind == OutputKind::Text,
        Arrangement::Comparison | Arrangement::Joint => !options.summary,
        Arrangement::Answer | Arrangement::Answers | Arrangement::Grids => false,
    };
    let charts_values = |&(kind, _): &(OutputKind, Arrangement)| match kind {
        OutputKind::Number => has_chart && !(options.summary && is_swept),
        OutputKind::Text => has_chart,
        OutputKind::YesNo | OutputKind::Joint => false,
    };
    let has_rows = layouts.iter().any(lists_values);
    let has_curves = layouts.iter().any(charts_values);
    let why_no_rows = if layouts.iter().all(|(kind, _)| *kind == OutputKind::YesNo) {
        "a yes-or-no question has only its chance of yes"
    } else {
        "a summary has no row for each value"
    };

    let mut ignored = Vec::new();
    let mut add = |option, reason| ignored.push(Ignored { option, reason });
    let are_joint = layouts.iter().all(|(kind, _)| *kind == OutputKind::Joint);
    if options.cumulative.is_some() && are_joint {
        add(OptionName::Cumulative, "the values of a record or a list have no order to add up in");
    } else if options.cumulative.is_some() && !has_rows && !has_curves {
        add(OptionName::Cumulative, why_no_rows);
    }
    if let Some(sort) = options.sort {
        let has_layout = |wanted| !is_export && layouts.iter().any(|(_, layout)| *layout == wanted);
        let has_lone_joint =
            sections.iter().any(|(kind, all)| *kind == OutputKind::Joint && all.len() == 1);
        let has_single =
            has_layout(Arrangement::Odds) || has_layout(Arrangement::Counts) || has_lone_joint;
        let reason = match sort {
            Sort::Count if has_layout(Arrangement::Answers) => None,
            _ if !has_rows => Some(why_no_rows),
            Sort::Value => None,
            Sort::Count if options.cumulative.is_some() => {
                Some("running totals go in order of value")
            }
            Sort::Count if is_export && results.runs.is_none() => {
                Some("JSON and CSV give odds in order of value")
            }
            Sort::Count if !is_export && !has_single => Some("a comparison goes in order of value"),
            Sort::Count => None,
        };
        if let Some(reason) = reason {
            add(OptionName::Sort, reason);
        }
    }
    if options.ways {
        let has_questions =
            !is_export && layouts.iter().any(|(kind, _)| *kind == OutputKind::YesNo);
        let mut all = sections.iter().flat_map(|(_, distributions)| distributions);
        if !has_rows && !has_questions {
            add(OptionName::Ways, "a summary has no row for each value");
        } else if let Some(reason) = all.find_map(|each| Ways::find(each, options).err()) {
            add(OptionName::Ways, reason);
        }
    }
    if !options.percentiles.is_empty() {
        let has_numbers = |kind| matches!(kind, OutputKind::Number | OutputKind::Joint);
        if options.format == Format::Csv && !options.summary {
            add(OptionName::Percentiles, "CSV gives them only in a summary");
        } else if !layouts
            .iter()
            .any(|&(kind, _)| has_numbers(kind) || is_export && kind == OutputKind::YesNo)
        {
            add(OptionName::Percentiles, "only numbers have percentiles");
        }
    }
    if options.all_rows && !has_curves && (is_export || !has_rows) {
        add(
            OptionName::AllRows,
            if is_export { "JSON and CSV are never folded" } else { why_no_rows },
        );
    }
    if options.digits.is_some() && is_export {
        add(OptionName::Digits, "JSON and CSV keep every digit");
    }
    if options.title.is_some() && is_export && !has_chart {
        add(OptionName::Title, "JSON and CSV have no title");
    }
    ignored
}
