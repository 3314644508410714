//! What a check found, in words that need no statistics and are still true.

use crate::base::words::{grouped, listed};
use crate::fairness::order::Warning;
use crate::fairness::pearson::Method;
use crate::fairness::report::{FaceReport, Report, Verdict};
use crate::report::numbers::{counted, decimal};
use crate::report::text::{self, shorten};

const MOST_NAMED: usize = 5;

pub fn title(report: &Report) -> String {
    let name = if report.name == "die" {
        String::new()
    } else {
        format!("{}: ", shorten(&report.name, 30))
    };
    format!("{name}{}, tested as {}", counted(report.rolls, "roll"), shorten(&report.model, 30))
}

/// Both answers as a player would put them: a sentence, and two or three words for a table.
fn findings(report: &Report) -> (&'static str, &'static str) {
    match (report.verdict, report.is_biased()) {
        (Verdict::Off, _) => ("This die is not fair.", "not fair"),
        (Verdict::Within, false) => ("This die is fair enough.", "fair enough"),
        (Verdict::Within, true) => {
            ("This die is slightly biased, but fair enough.", "slightly biased")
        }
        (Verdict::Undecided, true) => {
            ("This die is biased; more rolls would show how much.", "biased")
        }
        (Verdict::Undecided, false) => {
            ("No sign of bias so far, but too few rolls to call it fair.", "no bias seen")
        }
    }
}

pub fn headline(report: &Report) -> &'static str {
    findings(report).0
}

pub fn short_verdict(report: &Report) -> &'static str {
    findings(report).1
}

/// The verdict on several dice.
pub fn overall(reports: &[Report]) -> String {
    let all = grouped(reports.len() as u64);
    let names = |verdict: Verdict| -> Vec<String> {
        let such = reports.iter().filter(|report| report.is_biased() && report.verdict == verdict);
        such.map(|report| shorten(&report.name, 20)).collect()
    };
    let sentence = |names: &[String], among: &str, what: &str| match names.len() {
        1 => format!("1 {among} is {what}: {}.", names[0]),
        count if count == reports.len() => format!(
            "{} dice are {what}.",
            if count == 2 { "Both".into() } else { format!("All {all}") }
        ),
        count @ ..=MOST_NAMED => format!("{count} {among} are {what}: {}.", listed(names)),
        count => format!("{} {among} are {what}.", grouped(count as u64)),
    };
    let (unfair, biased, among) =
        (names(Verdict::Off), names(Verdict::Undecided), format!("of the {all} dice"));
    let passed = reports.iter().filter(|report| report.verdict == Verdict::Within).count();
    match (unfair.len(), biased.len()) {
        (1.., 0) => sentence(&unfair, &among, "not fair"),
        (1.., 1..) => {
            sentence(&unfair, &among, "not fair") + " " + &sentence(&biased, "more", "biased")
        }
        (0, 1..) => sentence(&biased, &among, "biased"),
        _ if passed == reports.len() => format!("The {all} dice are all fair enough."),
        _ if passed > 0 => {
            format!("{passed} {among} can be called fair enough; the rest need more rolls.")
        }
        _ => format!(
            "No sign of bias in these {all} dice so far, but too few rolls to call them fair."
        ),
    }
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

/// The smallest tolerance, rounded up so that it still passes; `None` if it is too wide to mean much.
pub fn passing_share(report: &Report) -> Option<String> {
    let step = if report.smallest_tolerance < 0.01 { 1e-5 } else { 1e-3 };
    (report.smallest_tolerance < 1.0)
        .then(|| share((report.smallest_tolerance / step).ceil() * step))
}

pub fn p_text(p: f64) -> String {
    match p {
        ..1e-300 => "<1e-300".to_owned(),
        ..0.001 => format!("{p:.1e}"),
        _ => format!("{p:.3}"),
    }
}

fn p_equation(p: f64) -> String {
    format!("p = {}", p_text(p)).replace("= <", "< ")
}

/// A number of rolls to two digits.
fn about(rolls: u64) -> String {
    let unit = 10u64.pow(rolls.max(10).ilog10() - 1);
    grouped(((rolls + unit / 2) / unit * unit).max(1))
}

/// How surprising the counts would be, for a die that is one of so many.
pub fn surprise(report: &Report, dice: usize) -> String {
    let how_often = match report.p_adjusted {
        ..1e-6 => "less than once in a million tries".to_owned(),
        // A simulation cannot tell how far below this it is.
        ..1e-3 if report.p_method == Method::Simulation => "in less than 0.1% of tries".to_owned(),
        p @ ..0.01 => format!("about once in {} tries", about((1.0 / p) as u64)),
        0.995.. => "nearly every time".to_owned(),
        p => format!("in about {:.0}% of tries", 100.0 * p),
    };
    let p = p_equation(report.p_adjusted);
    if dice > 1 {
        let dice = grouped(dice as u64);
        format!("Luck alone gives counts this uneven {how_often} ({p}, adjusted for {dice} dice).")
    } else {
        format!("Luck alone gives counts this uneven {how_often} ({p}).")
    }
}

/// What the verdict rests on, and what would settle it.
pub fn finding(report: &Report) -> String {
    let tolerance = share(report.tolerance);
    let so_far = passing_share(report);
    match report.verdict {
        Verdict::Within => {
            let within = so_far.unwrap_or(tolerance);
            format!("Every face's chance is within {within} of what it should be.")
        }
        Verdict::Off => {
            let sentences = [(true, "more"), (false, "less")].map(|(is_high, way)| {
                let is_such =
                    |face: &&FaceReport| face.is_off && (face.interval.0 > face.chance) == is_high;
                let faces: Vec<String> =
                    report.faces.iter().filter(is_such).map(|it| text::value(&it.value)).collect();
                match faces.len() {
                    0 => None,
                    1 => Some(format!(
                        "The {} comes up over {tolerance} {way} often than it should.",
                        faces[0]
                    )),
                    2..=MOST_NAMED => Some(format!(
                        "The {} come up over {tolerance} {way} often than they should.",
                        listed(&faces)
                    )),
                    count => Some(format!(
                        "{count} faces come up over {tolerance} {way} often than they should."
                    )),
                }
            });
            sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
        }
        Verdict::Undecided => {
            let known = match so_far {
                Some(within) => format!("These rolls only show that each face's chance is within {within} of what it should be."),
                None => "These are too few rolls to say how close each face's chance is to what it should be.".to_owned(),
            };
            format!("{known} {}", more_rolls(report))
        }
    }
}

fn more_rolls(report: &Report) -> String {
    let tolerance = share(report.tolerance);
    match (report.rolls_to_certify.filter(|&rolls| rolls > report.rolls), report.rolls_needed) {
        (Some(in_all), _) => format!(
            "To show that a good die is within {tolerance} takes about {} rolls.",
            about(in_all)
        ),
        (None, Some(more)) => {
            format!("About {} more should settle whether it is within {tolerance}.", about(more))
        }
        _ => format!("No practical number of rolls would settle whether it is within {tolerance}."),
    }
}

pub fn method(report: &Report, dice: usize) -> String {
    let source = match report.p_method {
        Method::ChiSquare => "its tail",
        Method::Simulation => "a seeded simulation",
    };
    let (statistic, degrees) = (decimal(report.chi_square), report.faces.len() - 1);
    let adjusted = if dice > 1 { ", before Holm's adjustment" } else { "" };
    format!(
        "Method: Pearson's chi-square is {statistic} with df {degrees}, and {} by {source}{adjusted}. \
         Bias counts as detected below 0.05. The ranges are Clopper-Pearson intervals that all hold \
         at once with 95% confidence. At a tolerance of {}, they make the verdict \"{}\".",
        p_equation(report.p_value),
        share(report.tolerance),
        verdict_name(report.verdict),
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
            "Warning: a roll equals the one before it {}, where about {expected:.0} would be usual. The die may not tumble enough, or the log may be miscopied. The figures assume independent rolls.",
            counted(*seen, "time")
        ),
        Warning::Drift => "Warning: the two halves of the log differ more than chance explains. The die or the way of rolling may have changed, or the log may mix two dice.".to_owned(),
    }
}
