//! The verdicts on a log as data.

use serde::Serialize;
use ts_rs::TS;

use super::blocks::{self, Block};
use super::figures::{self, Figure};
use crate::base::value::Value;
use crate::fairness::{Log, Report};
use crate::report::check::{self, overview, tables, words};
use crate::report::export::csv::{CsvRows, text_cell, value_cell};
use crate::report::options::Options;

/// A check shows the details of only so many dice.
const MOST_DICE: usize = 6;
const MOST_DICE_IN_ALL: usize = 40;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    reading: String,
    warnings: Vec<String>,
    notes: Vec<String>,
    /// Only for several dice.
    overview: Option<Overview>,
    dice: Vec<Verdict>,
    dice_in_all: usize,
}

#[derive(Serialize, TS)]
pub struct Overview {
    headline: String,
    blocks: Vec<Block>,
    chart: overview::Overview,
}

#[derive(Serialize, TS)]
pub struct Verdict {
    title: String,
    verdict: &'static str,
    headline: String,
    finding: String,
    warnings: Vec<String>,
    figures: Vec<Figure>,
    blocks: Vec<Block>,
    fitted: String,
}

/// Unless `all` is set, only suspect dice get their details.
pub fn check(log: &Log, reports: &[Report], all: bool) -> Checked {
    let mut shown = tables::suspects(reports, MOST_DICE);
    if all {
        let others =
            reports.iter().filter(|report| !shown.iter().any(|it| std::ptr::eq(*it, *report)));
        shown.extend(others.take(MOST_DICE_IN_ALL - shown.len()).collect::<Vec<_>>());
    }
    let overview = || Overview {
        headline: words::overall(reports),
        blocks: blocks::all(&tables::summary(reports, all)),
        chart: overview::Overview::of(reports),
    };
    let die = |report: &Report| Verdict {
        title: words::title(report),
        verdict: words::verdict_name(report.verdict),
        headline: words::headline(report).into(),
        finding: format!("{} {}", words::surprise(report, reports.len()), words::finding(report)),
        warnings: words::warnings(report),
        figures: figures::all(&[check::figure(report)], &Options::default()),
        blocks: blocks::all(&tables::evidence(report, reports.len())),
        fitted: report.fitted.clone(),
    };
    Checked {
        reading: log.reading.clone(),
        warnings: log.warnings.clone(),
        notes: log.notes.clone(),
        overview: (reports.len() > 1).then(overview),
        dice: shown.into_iter().map(die).collect(),
        dice_in_all: reports.len(),
    }
}

/// The rolls of one die in order, as a log.
pub fn rolls_as_csv(name: &str, rolls: &[Value]) -> String {
    let write = |bytes: &mut Vec<u8>| {
        let mut rows = CsvRows::new(bytes);
        rows.row(["die", "result"])?;
        for roll in rolls {
            rows.row([text_cell(name), value_cell(roll)])?;
        }
        rows.finish()
    };
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory takes it");
    String::from_utf8_lossy(&bytes).into()
}
