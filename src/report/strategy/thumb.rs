//! Rules of thumb, beside best play.

use super::amount::amount;
use super::telling::briefly;
use crate::best_play::{Rule, Rules, Strategy};
use crate::report::document::{Block, Document};
use crate::report::numbers::rounded;
use crate::report::options::Options;

pub fn add(document: &mut Document, best: &Strategy, rules: &Rules, options: &Options) {
    document.add(Block::Gap);
    if rules.rules.is_empty() {
        return document.text("Player 1 never has a choice to make, and so needs no rules.");
    }
    for Rule { choice, expression, sentences, falls_back, .. } in &rules.rules {
        if sentences.is_empty() {
            document.add(Block::Heading(format!("Your rule for {choice}")));
            document.text(format!("  {expression}"));
            continue;
        }
        let order = if sentences.len() > 2 { ": take the first that fits" } else { "" };
        document.add(Block::Heading(format!("Rules of thumb for {choice}{order}")));
        for (number, sentence) in (1..).zip(sentences) {
            document.text(format!("  {number}. {sentence}"));
        }
        if *falls_back {
            document.text("  Where that is not legal, take the first option that is.");
        }
    }
    document.text(worth(best, rules, options));
    add_mistakes(document, best, rules, options);
}

fn worth(best: &Strategy, rules: &Rules, options: &Options) -> String {
    let (goal, gap) = (best.goal(), (best.value() - rules.value).abs());
    let measure = if goal.is_yes_no() { "chance" } else { "mean" };
    let start = format!("Played so, the {measure} is {}", amount(goal, rules.value, options));
    if gap <= best.error() + rules.error + 4.0 * f64::EPSILON * best.value().abs() {
        return format!("{start}: as good as best play.");
    }
    let mut share = String::new();
    if best.is_maximized() && rules.value >= 0.0 {
        // Rounded down, so that it never reads as all of it.
        let percent = (1000.0 * rules.value / best.value()).floor() / 10.0;
        share = format!(", and keeps {}% of it", rounded(percent.min(99.9), 1));
    }
    format!("{start}. That is {} worse than best play{share}.", amount(goal, gap, options))
}

fn add_mistakes(document: &mut Document, best: &Strategy, rules: &Rules, options: &Options) {
    if rules.mistakes.is_empty() {
        return;
    }
    document.add(Block::Gap);
    document.add(Block::Heading("Where that loses most".to_owned()));
    for mistake in &rules.mistakes {
        let (position, amount) = (&mistake.position, |it| amount(best.goal(), it, options));
        let [taken, better] = [mistake.taken, position.best].map(|place| &position.options[place]);
        let state = position.state.iter().map(|(name, it)| format!("{name} = {}", briefly(it)));
        document.text(format!("With {}:", state.collect::<Vec<_>>().join(", ")));
        document.text(format!(
            "  {} loses {} against {}, in {} visits a play.",
            briefly(&taken.option),
            amount(taken.loss.unwrap_or_default()),
            briefly(&better.option),
            rounded(mistake.visits, options.decimals_or(4)),
        ));
    }
}
