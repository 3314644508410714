//! The chance of yes, for one question or several.

use crate::report::distribution::Distribution;
use crate::report::labels::Labels;
use crate::report::numbers::{one_in, percent, short_fraction};
use crate::report::page::Table;

/// `d20 >= 11: 50.00% (1/2), 1 in 2`
pub fn line(name: &str, question: &Distribution<'_>) -> String {
    let exact = question.odds().filter(|_| !question.is_cut()).map(|odds| odds.probability(1));
    let fraction = exact.and_then(|exact| short_fraction(&exact)).filter(|text| text.contains('/'));
    let (percent, words) = answer(question, fraction.as_deref());
    match fraction {
        Some(fraction) => format!("{name}: {percent} ({fraction}), {words}"),
        None => format!("{name}: {percent}, {words}"),
    }
}

pub fn table(questions: &[Distribution<'_>], labels: &Labels<'_>) -> Table {
    let mut table = Table::new(["", "yes", ""]).left_aligned(1);
    for question in questions {
        let (percent, words) = answer(question, None);
        table.row([labels.of(question), percent, words.replace("about ", "")]);
        table.bar(question.chance_of_yes());
    }
    table
}

/// The chance of yes as a percentage, and in words.
fn answer(question: &Distribution<'_>, fraction: Option<&str>) -> (String, String) {
    let chance = question.chance_of_yes();
    (percent(chance), one_in(chance, fraction))
}
