//! The report of `astragal check`, in words that need no statistics and are still true.

use std::io::{self, Write};

use astragal::fairness::{FaceReport, Method, Report, Verdict, Warning};
use serde::Serialize;

use super::Format;
use super::export::{self, FORMAT, Json, number_cell, text_cell, value_cell};
use super::page::{Block, Page, Table};
use super::text::{self, counted, grouped, percent, shorten};

pub fn write(
    out: &mut impl Write,
    notes: &[String],
    reports: &[Report],
    format: Format,
) -> io::Result<()> {
    match format {
        Format::Json => json(out, notes, reports),
        Format::Csv => csv(out, reports),
        format => page(notes, reports).write(out, format),
    }
}

pub(super) fn title(report: &Report) -> String {
    let name = if report.name == "die" {
        String::new()
    } else {
        format!("{}: ", shorten(&report.name, 30))
    };
    format!("{name}{}, tested as {}", counted(report.rolls, "roll"), shorten(&report.model, 30))
}

/// Both answers in one line.
pub(super) fn conclusion(report: &Report) -> String {
    let bias = if report.is_biased() { "Bias detected" } else { "No bias detected" };
    format!(
        "{bias}; verdict at a tolerance of {}: {}",
        share(report.tolerance),
        verdict_name(report.verdict)
    )
}

fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Within => "within",
        Verdict::Off => "off",
        Verdict::Undecided => "undecided",
    }
}

fn warning_name(warning: &Warning) -> &'static str {
    match warning {
        Warning::Sorted => "sorted",
        Warning::Repeats { .. } => "repeats",
        _ => "drift",
    }
}

fn method_name(method: Method) -> &'static str {
    if method == Method::ChiSquare { "chi-square" } else { "simulation" }
}

fn share(share: f64) -> String {
    format!("{}%", format!("{:.4}", 100.0 * share).trim_end_matches('0').trim_end_matches('.'))
}

/// The smallest tolerance, rounded up so that it still passes.
fn passing_share(report: &Report) -> String {
    let step = if report.smallest_tolerance < 0.01 { 1e-5 } else { 1e-3 };
    if report.smallest_tolerance > 1e4 {
        "over 1,000,000%".to_owned()
    } else {
        share((report.smallest_tolerance / step).ceil() * step)
    }
}

fn p_text(p: f64) -> String {
    match p {
        ..1e-300 => "<1e-300".to_owned(),
        ..0.001 => format!("{p:.1e}"),
        _ => format!("{p:.3}"),
    }
}

/// A number of rolls to two digits.
fn about(rolls: u64) -> String {
    let unit = 10u64.pow(rolls.max(10).ilog10() - 1);
    grouped(((rolls + unit / 2) / unit * unit).max(1))
}

fn page(notes: &[String], reports: &[Report]) -> Page {
    let mut page = Page::default().with(Block::Title("How the file was read".into()));
    notes.iter().for_each(|note| page.text(format!("  {note}")));
    if reports.len() > 1 {
        let heading = format!("at {}", share(reports[0].tolerance));
        let mut table =
            Table::new(["die", "model", "rolls", "bias", "p", &heading, "passes at", "order"])
                .left_aligned(0..2);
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
        page = page
            .with(Block::Gap)
            .with(Block::Title("Summary".into()))
            .with(table.without_empty_columns());
    }
    for report in reports {
        page = page.with(Block::Gap).with(Block::Title(title(report))).with(faces(report));
        page.text("The ranges hold all the true chances at once, with 95% confidence.");
        let warnings = report
            .warnings
            .iter()
            .take(if report.warnings.contains(&Warning::Sorted) { 1 } else { 3 })
            .map(warning);
        for paragraph in [bias(report, reports.len()), verdict(report)].into_iter().chain(warnings)
        {
            page.add(Block::Gap);
            page.text(paragraph);
        }
        page.add(Block::Gap);
        page.text("The die as measured, to use with `odds` or `--set`:");
        page.add(Block::Code(format!("  {}", report.fitted)));
    }
    page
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

fn bias(report: &Report, dice: usize) -> String {
    let how_often = match report.p_value {
        ..1e-6 => "less than once in a million tries".to_owned(),
        p @ ..0.01 if report.p_method == Method::Simulation && p < 1e-3 => {
            "in less than 0.1% of tries".to_owned()
        }
        p @ ..0.01 => format!("about once in {} tries", about((1.0 / p) as u64)),
        p => format!("in about {:.0}% of tries", 100.0 * p),
    };
    let evidence = format!(
        "A perfect {} would stray at least this far from the expected counts {how_often}",
        shorten(&report.model, 30)
    );
    let method = if report.p_method == Method::ChiSquare {
        "the chi-square tail"
    } else {
        "a seeded simulation"
    };
    let adjusted = if dice > 1 {
        format!(", or {} allowing for {dice} dice by Holm's method", p_text(report.p_adjusted))
    } else {
        String::new()
    };
    let p = format!("p = {}", p_text(report.p_value)).replace("= <", "< ");
    let figures = format!(
        "chi-square {}, df {}, {p} by {method}{adjusted}",
        text::decimal(report.chi_square),
        report.faces.len() - 1
    );
    match report.is_biased() {
        true => format!("Bias detected. {evidence} ({figures})."),
        false => format!(
            "No bias detected. {evidence} ({figures}). That does not show that the die is fair."
        ),
    }
}

fn verdict(report: &Report) -> String {
    let tolerance = share(report.tolerance);
    let finding = match report.verdict {
        Verdict::Within => {
            let but = if report.is_biased() { "The bias is small: with" } else { "With" };
            format!("{but} 95% confidence, every face's chance is within {tolerance} of its ideal.")
        }
        Verdict::Off => {
            let off: Vec<String> = report
                .faces
                .iter()
                .filter(|face| face.is_off)
                .map(|face| text::value(&face.value))
                .collect();
            let faces = if off.len() > 6 { format!("{} faces", off.len()) } else { off.join(", ") };
            format!(
                "With 95% confidence, the chance of {faces} is more than {tolerance} away from its ideal."
            )
        }
        Verdict::Undecided => {
            let more = match (
                report.rolls_to_certify.filter(|&rolls| rolls > report.rolls),
                report.rolls_needed,
            ) {
                (Some(in_all), Some(more)) => {
                    format!(
                        "A perfect die needs about {} rolls to pass 4 times in 5: about {} more.",
                        about(in_all),
                        about(more)
                    )
                }
                (None, Some(more)) => format!(
                    "If it goes on as it has, about {} more rolls should settle it.",
                    about(more)
                ),
                _ => "No practical number of rolls would settle it.".to_owned(),
            };
            format!(
                "These rolls cannot tell whether every face's chance is within {tolerance} of its ideal. {more}"
            )
        }
    };
    let name = verdict_name(report.verdict);
    format!(
        "Verdict at a tolerance of {tolerance}: {name}. {finding} The smallest tolerance that these rolls pass is {}.",
        passing_share(report)
    )
}

fn warning(warning: &Warning) -> String {
    match warning {
        Warning::Sorted => "Warning: the rolls are sorted, so their order cannot be checked. The counts are as good as before.".to_owned(),
        Warning::Repeats { seen, expected, .. } => format!(
            "Warning: a roll equals the one before it {}, where about {expected:.0} would be usual. The die may not tumble enough, or the log may be miscopied. The figures above assume independent rolls.",
            counted(*seen, "time")
        ),
        _ => "Warning: the two halves of the log differ more than chance explains. The die or the way of rolling may have changed, or the log may mix two dice.".to_owned(),
    }
}

fn json(out: &mut impl Write, notes: &[String], reports: &[Report]) -> io::Result<()> {
    #[derive(Serialize)]
    struct All<'a> {
        format: u32,
        notes: &'a [String],
        dice: Vec<Die<'a>>,
    }
    #[derive(Serialize)]
    struct Die<'a> {
        name: &'a str,
        model: &'a str,
        rolls: u64,
        counts: Vec<Count>,
        chi_square: f64,
        df: usize,
        p_value: f64,
        p_method: &'static str,
        p_adjusted: f64,
        bias_detected: bool,
        tolerance: f64,
        verdict: &'static str,
        smallest_tolerance: f64,
        rolls_to_certify: Option<u64>,
        rolls_needed: Option<u64>,
        fitted: &'a str,
        warnings: Vec<&'static str>,
    }
    #[derive(Serialize)]
    struct Count {
        value: Json,
        count: u64,
        probability: f64,
        interval: (f64, f64),
    }
    let count = |face: &FaceReport| Count {
        value: Json(face.value.clone()),
        count: face.count,
        probability: face.chance,
        interval: face.interval,
    };
    let dice = reports.iter().map(|report| Die {
        name: &report.name,
        model: &report.model,
        rolls: report.rolls,
        counts: report.faces.iter().map(count).collect(),
        chi_square: report.chi_square,
        df: report.faces.len() - 1,
        p_value: report.p_value,
        p_method: method_name(report.p_method),
        p_adjusted: report.p_adjusted,
        bias_detected: report.is_biased(),
        tolerance: report.tolerance,
        verdict: verdict_name(report.verdict),
        smallest_tolerance: report.smallest_tolerance,
        rolls_to_certify: report.rolls_to_certify,
        rolls_needed: report.rolls_needed,
        fitted: &report.fitted,
        warnings: report.warnings.iter().map(warning_name).collect(),
    });
    export::json(out, &All { format: FORMAT, notes, dice: dice.collect() })
}

fn csv(out: &mut impl Write, reports: &[Report]) -> io::Result<()> {
    let header = "name,model,rolls,value,count,probability,low,high,chi_square,p_value,p_adjusted,smallest_tolerance,verdict,warnings";
    let rows = reports.iter().flat_map(|report| {
        report.faces.iter().map(|face| {
            let own = [
                text_cell(&report.name),
                text_cell(&report.model),
                report.rolls.to_string(),
                value_cell(&face.value),
                face.count.to_string(),
            ];
            let numbers = [
                face.chance,
                face.interval.0,
                face.interval.1,
                report.chi_square,
                report.p_value,
                report.p_adjusted,
                report.smallest_tolerance,
            ];
            let words = [
                verdict_name(report.verdict).to_owned(),
                report.warnings.iter().map(warning_name).collect::<Vec<_>>().join(" "),
            ];
            own.into_iter().chain(numbers.map(number_cell)).chain(words).collect()
        })
    });
    export::csv(out, &header.split(',').collect::<Vec<_>>(), rows)
}
