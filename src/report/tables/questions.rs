//! The chance of yes, for one question or several.

use super::measures;
use crate::base::words::grouped;
use crate::report::distribution::Distribution;
use crate::report::document::Table;
use crate::report::labels::Labels;
use crate::report::numbers::{one_in, round_step, short_fraction};
use crate::report::options::{Options, Sort};
use crate::report::ways::Ways;

/// A cut tail below this share of the chance of yes does not show in the answer.
const UNSEEN_SHARE: f64 = 1e-4;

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
    let mut table = Table::new(["", "yes", "", "95% interval", "distance"]).left_aligned(1);
    for question in questions {
        let (percent, words) = answer(question, None, options);
        let interval = measures::interval(question, options).unwrap_or_default();
        let distance = measures::distance(question, options).unwrap_or_default();
        table.row([labels.of(question), percent, words.replace("about ", ""), interval, distance]);
        table.bar(question.chance_of_yes());
    }
    if options.sort == Some(Sort::Count) {
        table.sort_by_bars();
    }
    table.without_empty_columns()
}

/// The chance of yes as a percentage, and in words. Bounds, if the cut tail could add to it.
fn answer(
    question: &Distribution<'_>,
    fraction: Option<&str>,
    options: &Options,
) -> (String, String) {
    let (chance, unresolved) = (question.chance_of_yes(), question.unresolved());
    if chance == 0.0 && unresolved > 0.0 {
        let bound = round_step(unresolved.max(1e-300) * (1.0 + 1e-9)).min(1.0);
        return (
            format!("<{}%", bound_percent(bound)),
            format!("less than {}", one_in_round(bound)),
        );
    }
    if unresolved > chance * UNSEEN_SHARE {
        let (low, high) =
            (options.percent(chance), options.percent((chance + unresolved).min(1.0)));
        let at_least = one_in(chance, None).replace("about ", "");
        return (format!("{low} to {high}"), format!("{at_least} or likelier"));
    }
    let words = match (question.run(), chance) {
        _ if let Some(ways) = Ways::of(question, options) => ways.to_yes(question),
        // What did not come up may still be possible.
        (Some(_), 0.0) => "not seen".to_owned(),
        (Some(_), 1.0) => "every time".to_owned(),
        _ => one_in(chance, fraction),
    };
    (options.percent(chance), words)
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
