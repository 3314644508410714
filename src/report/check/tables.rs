//! The page of a check.

use super::words::{self, p_text, passing_share, share, verdict_name, warning_name};
use crate::fairness::log::Log;
use crate::fairness::report::Report;
use crate::report::numbers::{grouped, percent};
use crate::report::page::{Block, Page, Table};
use crate::report::text::{self, shorten};

pub fn page(log: &Log, reports: &[Report]) -> Page {
    let mut page = Page::default();
    page.add(Block::Title("How the file was read".into()));
    for note in &log.notes {
        page.text(format!("  {note}"));
    }
    for hint in &log.hints {
        page.add(Block::Advice("  The die is a guess".to_owned(), hint.clone()));
    }
    if reports.len() > 1 {
        page.add(Block::Gap);
        page.add(Block::Title("Summary".into()));
        page.blocks.extend(summary(reports).blocks);
    }
    for report in reports {
        add_die(&mut page, report, reports.len());
    }
    page
}

/// A row for each die, if there are several.
pub fn summary(reports: &[Report]) -> Page {
    let mut page = Page::default();
    if reports.len() < 2 {
        return page;
    }
    let heading = format!("at {}", share(reports[0].tolerance));
    let mut table =
        Table::new(["die", "model", "rolls", "bias", "p", &heading, "passes at", "order"])
            .left_aligned(2);
    for report in reports {
        table.row([
            shorten(&report.name, 18),
            shorten(&report.model, 10),
            grouped(report.rolls),
            if report.is_biased() { "detected" } else { "not seen" }.to_owned(),
            p_text(report.p_adjusted),
            verdict_name(report.verdict).to_owned(),
            passing_share(report),
            report.warnings.first().map_or("", warning_name).to_owned(),
        ]);
    }
    page.table(table.without_empty_columns());
    page
}

/// The counts of one die among so many, and the test on them.
pub fn evidence(report: &Report, dice: usize) -> Page {
    let mut page = Page::default();
    page.table(faces(report));
    page.text("The ranges hold all the true chances at once, with 95% confidence.");
    page.add(Block::Gap);
    page.text(words::bias(report, dice));
    page
}

fn add_die(page: &mut Page, report: &Report, dice: usize) {
    page.add(Block::Gap);
    page.add(Block::Title(words::title(report)));
    page.text(words::headline(report));
    page.blocks.extend(evidence(report, dice).blocks);
    let mut paragraphs = vec![words::verdict(report)];
    paragraphs.extend(words::warnings(report));
    paragraphs.push("The die as measured, to use in any program or setting:".to_owned());
    for paragraph in paragraphs {
        page.add(Block::Gap);
        page.text(paragraph);
    }
    page.add(Block::Line(format!("  {}", report.fitted)));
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
