//! A check as JSON and CSV.

use std::io::{self, Write};

use serde::Serialize;

use super::words::{method_name, verdict_name, warning_name};
use crate::fairness::log::Log;
use crate::fairness::report::{FaceReport, Report};
use crate::report::export::csv::{CsvRows, number_cell, text_cell, value_cell};
use crate::report::export::json::{self, FORMAT, Json};

#[derive(Serialize)]
struct CheckJson<'a> {
    format: u32,
    notes: Vec<&'a String>,
    dice: Vec<DieJson<'a>>,
}

#[derive(Serialize)]
struct DieJson<'a> {
    name: &'a str,
    model: &'a str,
    rolls: u64,
    counts: Vec<FaceJson>,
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
struct FaceJson {
    value: Json,
    count: u64,
    probability: f64,
    interval: (f64, f64),
}

pub fn json(out: &mut impl Write, log: &Log, reports: &[Report]) -> io::Result<()> {
    let count = |face: &FaceReport| FaceJson {
        value: Json(face.value.clone()),
        count: face.count,
        probability: face.chance,
        interval: face.interval,
    };
    let dice = reports.iter().map(|report| DieJson {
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
    let notes = [&log.reading].into_iter().chain(&log.warnings).chain(&log.notes);
    let notes = notes.filter(|note| !note.is_empty()).collect();
    json::write(out, &CheckJson { format: FORMAT, notes, dice: dice.collect() })
}

pub fn csv(out: &mut impl Write, reports: &[Report]) -> io::Result<()> {
    let header = "name,model,rolls,value,count,probability,low,high,chi_square,p_value,p_adjusted,smallest_tolerance,verdict,warnings";
    let mut rows = CsvRows::new(out);
    rows.row(header.split(','))?;
    for report in reports {
        let test =
            [report.chi_square, report.p_value, report.p_adjusted, report.smallest_tolerance];
        let warnings: Vec<&str> = report.warnings.iter().map(warning_name).collect();
        for face in &report.faces {
            let mut cells = vec![text_cell(&report.name), text_cell(&report.model)];
            cells.extend([
                report.rolls.to_string(),
                value_cell(&face.value),
                face.count.to_string(),
            ]);
            cells.extend([face.chance, face.interval.0, face.interval.1].map(number_cell));
            cells.extend(test.map(number_cell));
            cells.extend([verdict_name(report.verdict).to_owned(), warnings.join(" ")]);
            rows.row(cells)?;
        }
    }
    rows.finish()
}
