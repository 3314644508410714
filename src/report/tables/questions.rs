//! The chance of yes, for one question or several.

use super::measures;
use crate::report::distribution::Distribution;
use crate::report::labels::Labels;
use crate::report::numbers::{grouped, one_in, round_step, short_fraction};
use crate::report::options::{Options, Sort};
use crate::report::page::Table;

/// `d20 >= 11: 50.00% (1/2), 1 in 2`
pub fn line(name: &str, question: &Distribution<'_>, options: &Options) -> String {
    let exact = question.odds().filter(|_| !question.is_cut()).map(|odds| odds.probability(1));
    let fraction = exact.and_then(|exact| short_fraction(&exact)).filter(|text| text.contains('/'));
    let (percent, words) = answer(question, fraction.as_deref(), options);
    match fraction {
        Some(fraction) => format!("{name}: {percent} ({fraction}), {words}"),
        None => format!("{name}: {percent}, {words}"),
    }
}

pub fn table(questions: &[Distribution<'_>], labels: &Labels<'_>, options: &Options) -> Table {
    let mut table = Table::new(["", "yes", "", "distance"]).left_aligned(1);
    for question in questions {
        let (percent, words) = answer(question, None, options);
        let distance = measures::distance(question, options).unwrap_or_default();
        table.row([labels.of(question), percent, words.replace("about ", ""), distance]);
        table.bar(question.chance_of_yes());
    }
    if options.sort == Some(Sort::Count) {
        table.sort_by_bars();
    }
    table.without_empty_columns()
}

/// The chance of yes as a percentage, and in words.
fn answer(
    question: &Distribution<'_>,
    fraction: Option<&str>,
    options: &Options,
) -> (String, String) {
    let chance = question.chance_of_yes();
    if let Some(bound) = bound(question) {
        return (
            format!("<{}%", bound_percent(bound)),
            format!("less than {}", one_in_round(bound)),
        );
    }
    let words = match (question.run(), chance) {
        // What did not come up may still be possible.
        (Some(_), 0.0) => "not seen".to_owned(),
        (Some(_), 1.0) => "every time".to_owned(),
        _ => one_in(chance, fraction),
    };
    (options.percent(chance), words)
}

/// A round chance that yes stays below, if most of its chance may lie in the tail that was cut off.
fn bound(question: &Distribution<'_>) -> Option<f64> {
    let (chance, unresolved) = (question.chance_of_yes(), question.unresolved());
    let most = (chance + unresolved).max(1e-300) * (1.0 + 1e-9);
    if unresolved > chance { Some(round_step(most).min(1.0)) } else { None }
}

fn bound_percent(bound: f64) -> String {
    let percent = 100.0 * bound;
    if percent < 0.009 {
        return format!("{percent:.0e}");
    }
    format!("{percent:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn one_in_round(bound: f64) -> String {
    let plays = (1.0 / bound).round();
    if plays < 1e7 {
        format!("1 in {}", grouped(plays as u64))
    } else {
        format!("1 in {plays:.0e}")
    }
}
