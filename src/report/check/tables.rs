//! The page of a check.

use super::words::{self, p_text, passing_share, warning_name};
use crate::base::hint::{Change, Hint};
use crate::base::words::grouped;
use crate::fairness::log::Log;
use crate::fairness::order::Warning;
use crate::fairness::report::{Report, Verdict};
use crate::report::document::{Block, Document, Table};
use crate::report::numbers::percent;
use crate::report::text::{self, shorten};

/// Unless all is asked for, a summary has so many rows, and so many dice get their details.
const MOST_ROWS: usize = 60;
const MOST_DETAILED: usize = 3;

/// With `all`, it has the method, and the details of every die.
pub fn document(log: &Log, reports: &[Report], all: bool) -> Document {
    let mut document = Document::default();
    for line in [&log.reading].into_iter().chain(&log.warnings).filter(|line| !line.is_empty()) {
        document.text(line.clone());
        document.add(Block::Gap);
    }
    if reports.len() > 1 {
        document.add(Block::Verdict(words::overall(reports)));
        document.add(Block::Gap);
        document.blocks.extend(summary(reports, all).blocks);
        document.add(Block::Gap);
    }
    let detailed = if all { reports.iter().collect() } else { suspects(reports, MOST_DETAILED) };
    for report in &detailed {
        add_die(&mut document, report, reports.len(), all);
    }
    if !log.notes.is_empty() {
        document.add(Block::Title("Notes on the log".into()));
        for note in &log.notes {
            document.text(format!("  {note}"));
        }
        document.add(Block::Gap);
    }
    for hint in &log.hints {
        document.add(Block::Hint(hint.clone()));
    }
    if !all {
        let purpose = if detailed.len() < reports.len() {
            "for every die, and the method"
        } else {
            "for the method"
        };
        document.add(Block::Hint(Hint::new(purpose, [Change::AllRows])));
    }
    document
}

/// A row for each die or, if there are very many, for the most suspect.
pub fn summary(reports: &[Report], all: bool) -> Document {
    let mut document = Document::default();
    let mut shown: Vec<&Report> = reports.iter().collect();
    if !all && reports.len() > MOST_ROWS {
        shown.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        shown.truncate(MOST_ROWS / 3);
        document.text(format!("These are the {} that stray furthest.", shown.len()));
    }
    let header = ["die", "tested as", "verdict", "rolls", "adjusted p", "shown within", "order"];
    let mut table = Table::new(header).left_aligned(3);
    for report in shown {
        let too_wide = if report.is_biased() { "over 100%" } else { "too few rolls" };
        table.row([
            shorten(&report.name, 18),
            shorten(&report.model, 10),
            words::short_verdict(report).to_owned(),
            grouped(report.rolls),
            p_text(report.p_adjusted),
            passing_share(report).unwrap_or_else(|| too_wide.to_owned()),
            report.warnings.first().map_or("", warning_name).to_owned(),
        ]);
    }
    document.table(table.without_empty_columns());
    document
}

/// The counts of one die among so many, and the method.
pub fn evidence(report: &Report, dice: usize) -> Document {
    let mut document = Document::default();
    document.table(faces(report));
    document.add(Block::Gap);
    document.text(words::method(report, dice));
    document
}

fn add_die(document: &mut Document, report: &Report, dice: usize, has_method: bool) {
    let (headline, title) = (words::headline(report).to_owned(), words::title(report));
    let (first, second) = if dice == 1 { (headline, title + ".") } else { (title, headline) };
    document.add(Block::Title(first));
    document.text(format!("{second} {} {}", words::surprise(report, dice), words::finding(report)));
    for warning in words::warnings(report) {
        document.add(Block::Gap);
        document.text(warning);
    }
    document.add(Block::Gap);
    if has_method {
        document.blocks.extend(evidence(report, dice).blocks);
    } else {
        document.table(faces(report));
    }
    document.add(Block::Gap);
    document.text("The die as measured, to use in any program or setting:");
    document.add(Block::Line(format!("  {}", report.fitted)));
    document.add(Block::Gap);
}

fn faces(report: &Report) -> Table {
    let mut table = Table::new(["face", "count", "expected", "ideal", "true chance", ""]);
    for face in &report.faces {
        let expected = face.chance * report.rolls as f64;
        let mark = match face.is_off {
            true if face.count as f64 > expected => "high",
            true => "low",
            false => "",
        };
        let range = format!("{} to {}", percent(face.interval.0), percent(face.interval.1));
        table.row([
            text::value(&face.value),
            face.count.to_string(),
            format!("{expected:.1}"),
            percent(face.chance),
            range,
            mark.to_owned(),
        ]);
        table.bar(face.count as f64);
    }
    table.without_empty_columns()
}

/// The dice that deserve their details, the most suspect first. A lone die always does.
pub(crate) fn suspects(reports: &[Report], most: usize) -> Vec<&Report> {
    let is_suspect = |report: &&Report| {
        let is_unfair = report.is_biased() && report.verdict != Verdict::Within;
        let has_odd_order =
            !report.warnings.is_empty() && !report.warnings.contains(&Warning::Sorted);
        reports.len() == 1 || is_unfair || has_odd_order
    };
    let mut suspects: Vec<&Report> = reports.iter().filter(is_suspect).collect();
    suspects.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
    suspects.truncate(most);
    suspects
}
