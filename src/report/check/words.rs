//! What a check found, in words that need no statistics and are still true.

use crate::fairness::order::Warning;
use crate::fairness::pearson::Method;
use crate::fairness::report::{Report, Verdict};
use crate::report::numbers::{counted, decimal, grouped};
use crate::report::text::{self, shorten};

pub fn title(report: &Report) -> String {
    let name = if report.name == "die" {
        String::new()
    } else {
        format!("{}: ", shorten(&report.name, 30))
    };
    format!("{name}{}, tested as {}", counted(report.rolls, "roll"), shorten(&report.model, 30))
}

/// Both answers as a player would put them.
pub fn headline(report: &Report) -> &'static str {
    match (report.verdict, report.is_biased()) {
        (Verdict::Off, true) => "This die is not fair.",
        (Verdict::Off, false) => "This die looks off, but that could still be luck.",
        (Verdict::Within, false) => "This die is fair enough.",
        (Verdict::Within, true) => "This die is slightly biased, but fair enough.",
        (Verdict::Undecided, true) => "This die is biased; more rolls would show how much.",
        (Verdict::Undecided, false) => "No sign of bias so far, but too few rolls to call it fair.",
    }
}

/// Both answers in one line.
pub fn conclusion(report: &Report) -> String {
    let bias = if report.is_biased() { "Bias detected" } else { "No bias detected" };
    format!(
        "{bias}; verdict at a tolerance of {}: {}",
        share(report.tolerance),
        verdict_name(report.verdict)
    )
}

pub fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Within => "within",
        Verdict::Off => "off",
        Verdict::Undecided => "undecided",
    }
}

pub fn warning_name(warning: &Warning) -> &'static str {
    match warning {
        Warning::Sorted => "sorted",
        Warning::Repeats { .. } => "repeats",
        Warning::Drift => "drift",
    }
}

pub fn method_name(method: Method) -> &'static str {
    if method == Method::ChiSquare { "chi-square" } else { "simulation" }
}

pub fn share(share: f64) -> String {
    format!("{}%", format!("{:.4}", 100.0 * share).trim_end_matches('0').trim_end_matches('.'))
}

/// The smallest tolerance, rounded up so that it still passes.
pub fn passing_share(report: &Report) -> String {
    let step = if report.smallest_tolerance < 0.01 { 1e-5 } else { 1e-3 };
    if report.smallest_tolerance > 1e4 {
        "over 1,000,000%".to_owned()
    } else {
        share((report.smallest_tolerance / step).ceil() * step)
    }
}

pub fn p_text(p: f64) -> String {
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

pub fn bias(report: &Report, dice: usize) -> String {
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
        decimal(report.chi_square),
        report.faces.len() - 1
    );
    match report.is_biased() {
        true => format!("Bias detected. {evidence} ({figures})."),
        false => format!(
            "No bias detected. {evidence} ({figures}). That does not show that the die is fair."
        ),
    }
}

pub fn verdict(report: &Report) -> String {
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

pub fn warnings(report: &Report) -> Vec<String> {
    // Sorting explains whatever else is odd about the order.
    if report.warnings.contains(&Warning::Sorted) {
        return vec![warning(&Warning::Sorted)];
    }
    report.warnings.iter().map(warning).collect()
}

fn warning(warning: &Warning) -> String {
    match warning {
        Warning::Sorted => "Warning: the rolls are sorted, so their order cannot be checked. The counts are as good as before.".to_owned(),
        Warning::Repeats { seen, expected, .. } => format!(
            "Warning: a roll equals the one before it {}, where about {expected:.0} would be usual. The die may not tumble enough, or the log may be miscopied. The figures above assume independent rolls.",
            counted(*seen, "time")
        ),
        Warning::Drift => "Warning: the two halves of the log differ more than chance explains. The die or the way of rolling may have changed, or the log may mix two dice.".to_owned(),
    }
}
