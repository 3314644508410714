//! Lays out the page of a strategy.

use super::amount::amount;
use super::rules::{Rules, Run};
use super::{scope, thumb};
use crate::base::hint::{Change, Hint};
use crate::base::value::Value;
use crate::best_play::scope::Scope;
use crate::best_play::{Advice, Strategy};
use crate::lang::compiled::Output;
use crate::report::document::{Block, Document, Table};
use crate::report::numbers::counted;
use crate::report::options::Options;
use crate::report::{labels, text};
use crate::study::Strategies;
use crate::study::case::SettingValue;
use crate::study::strategies::Worth;

pub(super) const MOST_ROWS: usize = 40;
const LONGEST_FRACTION: usize = 30;
/// A game of bluffing or guessing, written as it is played, has another value than its writer expects.
const NOTHING_HIDDEN: &str = "Players see every roll and every choice once it is made.";

pub fn document(strategies: &Strategies, advice: &[Advice], options: &Options) -> Document {
    let (mut document, first) = (Document::default(), &strategies.worths[0]);
    let title = format!("Best play of {}", labels::heading(&first.case));
    document.add(Block::Title(options.title.clone().unwrap_or(title)));
    let Some(strategy) = strategies.strategy() else {
        document.table(values(&strategies.worths, options));
        document.text(NOTHING_HIDDEN);
        return document;
    };
    document.text(headline(first, options));
    document.text(NOTHING_HIDDEN);
    if let Some(rules) = strategies.rules() {
        thumb::add(&mut document, strategy, rules, options);
    }
    add_advice(&mut document, strategy, advice, options);
    document
}

pub fn add_advice(
    document: &mut Document,
    strategy: &Strategy,
    advice: &[Advice],
    options: &Options,
) {
    for choice in advice {
        document.add(Block::Gap);
        document.add(Block::Heading(format!("{} (line {})", choice.name(), choice.line())));
        let is_short = choice.len() <= MOST_ROWS / 2;
        // Where there is just one position, no flag could pick it.
        let is_asked_for = !choice.at.is_empty();
        if is_asked_for && (is_short || options.all_rows) || choice.len() == 1 {
            add_options(document, strategy, choice, options);
        } else {
            add_rules(document, choice, options);
            document.blocks.extend(one_position(choice).map(Block::Hint));
        }
    }
    document
        .blocks
        .extend(scope::remark(advice).into_iter().flat_map(|remark| [Block::Gap, remark]));
}

fn goal(worth: &Worth) -> &Output {
    let program = worth.case.program();
    program.goal().unwrap_or(&program.outputs()[0])
}

pub fn is_maximized(worth: &Worth) -> bool {
    worth.case.program().compiled().and_then(|it| it.goal).is_some_and(|goal| goal.is_maximized)
}

fn fraction(worth: &Worth) -> Option<String> {
    let text = worth.exact.as_ref()?.to_string();
    (text.contains('/') && text.len() <= LONGEST_FRACTION).then_some(text)
}

fn headline(worth: &Worth, options: &Options) -> String {
    let goal = goal(worth);
    if !worth.is_whole {
        let scope =
            "only what can follow from these values is solved, whether or not a play can get there";
        return format!("{}: {scope}.", goal.name());
    }
    let measure = match (is_maximized(worth), goal.is_yes_no()) {
        (true, true) => "highest chance",
        (false, true) => "lowest chance",
        (true, false) => "highest mean",
        (false, false) => "lowest mean",
    };
    let precision = match (fraction(worth), &worth.exact) {
        (Some(fraction), _) => format!(" ({fraction})"),
        (None, Some(_)) => String::new(),
        (None, None) => format!(", solved to within {:.0e}", worth.error * 1.5),
    };
    let value = amount(goal, worth.value, options);
    format!("{}: the {measure} is {value}{precision}.", goal.name())
}

fn values(worths: &[Worth], options: &Options) -> Table {
    let mut table = Table::new(["", goal(&worths[0]).name(), "fraction"]);
    for worth in worths {
        let swept: Vec<String> =
            worth.case.combination.swept().iter().map(SettingValue::label).collect();
        let label = if swept.is_empty() { worth.case.title() } else { swept.join(", ") };
        let value = amount(goal(worth), worth.value, options);
        table.row([label, value, fraction(worth).unwrap_or_default()]);
    }
    table.without_empty_columns()
}

fn add_rules(document: &mut Document, advice: &Advice, options: &Options) {
    let Rules { columns, best, open, rules } = Rules::of(advice);
    let option = |rank: u32| written(&best.values[rank as usize], options);
    let scope = scope::phrase(advice).map(|phrase| format!(" {phrase}")).unwrap_or_default();
    match &rules[..] {
        [] => return document.text(format!("There is never more than one legal option{scope}.")),
        [only] => {
            return document
                .text(format!("Whenever there is a choice{scope}: {}.", option(only.best)));
        }
        _ if !scope.is_empty() || open.len() < advice.len() => {
            document.text(format!("Whenever there is a choice{scope}:"));
        }
        _ => {}
    }
    let names = columns.iter().map(|&column| advice.columns[column].name.as_str());
    let mut table = Table::new(names.chain([advice.name()])).left_aligned(columns.len() + 1);
    // The least and the greatest rank of each column, where there is a choice.
    let ends = |&column: &usize| {
        let ranks = open.iter().map(|&row| advice.values[column].ranks[row]);
        (ranks.clone().min().unwrap_or(0), ranks.max().unwrap_or(0))
    };
    let ends: Vec<(u32, u32)> = columns.iter().map(ends).collect();
    let shown = if options.all_rows { rules.len() } else { rules.len().min(MOST_ROWS) };
    for rule in &rules[..shown] {
        let cell = |(place, &column): (usize, &usize)| {
            let run = rule.runs.get(place).copied().unwrap_or_default();
            run_text(run, ends[place], advice, column, options)
        };
        table.row(columns.iter().enumerate().map(cell).chain([option(rule.best)]));
    }
    document.table(table);
    if shown < rules.len() {
        let more = counted((rules.len() - shown) as u64, "more row");
        document
            .add(Block::Advice(format!("And {more}"), Hint::new("to see all", [Change::AllRows])));
    }
}

/// With all rows, a long pool is not cut, or two might look alike.
fn written(value: &Value, options: &Options) -> String {
    if options.all_rows && matches!(value, Value::Pool(_)) {
        value.to_string()
    } else {
        text::value(value)
    }
}

fn run_text(
    run: Run,
    ends: (u32, u32),
    advice: &Advice,
    column: usize,
    options: &Options,
) -> String {
    let value = |rank: u32| advice.values[column].values[rank as usize].clone();
    let (mut low, mut high) =
        (Some(value(run.low.unwrap_or(ends.0))), Some(value(run.high.unwrap_or(ends.1))));
    if let Some(classes) = &advice.columns[column].classes {
        low = low.and_then(|low| classes.ends(low.as_number()?).0).map(Value::Number);
        high = high.and_then(|high| classes.ends(high.as_number()?).1).map(Value::Number);
    } else if run.high.is_none() && advice.scope == Scope::Followed && low != high {
        high = None;
    }
    let [low, high] = [low, high].map(|end| end.map(|value| written(&value, options)));
    match (low, high) {
        _ if run == Run::default() => "any".to_owned(),
        (Some(low), Some(high)) if low == high => low,
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, high) => format!("{} or less", high.unwrap_or_default()),
    }
}

/// How to ask about one position.
fn one_position(advice: &Advice) -> Option<Hint> {
    let open: Vec<usize> =
        (0..advice.len()).filter(|&index| advice.is_open(index)).take(MOST_ROWS).collect();
    let state = advice.position(*open.get(open.len() / 2)?).state;
    let changes = scope::at(state);
    (!changes.is_empty()).then(|| Hint::new("for what each option costs in one position", changes))
}

fn add_options(document: &mut Document, strategy: &Strategy, advice: &Advice, options: &Options) {
    let goal = strategy.goal();
    let value = if strategy.has_running_total() { "still to come" } else { "value" };
    for position in advice.positions() {
        let player = if position.player == 2 { " (player 2 chooses)" } else { "" };
        if !position.state.is_empty() {
            document.text(format!("With {}{player}:", text::state(&position.state)));
        }
        let mut table = Table::new([advice.name(), value, "loss"]).left_aligned(1);
        let mut order: Vec<usize> = (0..position.options.len()).collect();
        let loss = |place: usize| position.options[place].loss.unwrap_or(f64::INFINITY);
        order.sort_by(|&a, &b| {
            loss(a).total_cmp(&loss(b)).then((a != position.best).cmp(&(b != position.best)))
        });
        let shown = if options.all_rows { order.len() } else { order.len().min(MOST_ROWS) };
        for &place in &order[..shown] {
            let offer = &position.options[place];
            let loss = match offer.loss {
                _ if place == position.best => "best".to_owned(),
                Some(0.0) => "none".to_owned(),
                Some(loss) => amount(goal, loss, options),
                None => String::new(),
            };
            let value =
                offer.value.map_or("may never end".to_owned(), |it| amount(goal, it, options));
            table.row([written(&offer.option, options), value, loss]);
        }
        document.table(table);
        if shown < order.len() {
            let more = counted((order.len() - shown) as u64, "worse option");
            document.add(Block::Advice(
                format!("And {more}"),
                Hint::new("to see all", [Change::AllRows]),
            ));
        }
    }
}
