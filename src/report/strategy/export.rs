//! A strategy as JSON and CSV.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::tables::is_maximized;
use crate::base::fraction::Fraction;
use crate::base::value::Value;
use crate::best_play::{Advice, Mistake, Position, Rule, Rules};
use crate::report::export::csv::{CsvRows, number_cell, text_cell, value_cell};
use crate::report::export::identity::Identity;
use crate::report::export::json::{self, FORMAT, Json};
use crate::report::options::Options;
use crate::study::Strategies;
use crate::study::strategies::Worth;

/// The positions of a choice that are written, unless all are asked for.
const MOST_ROWS: usize = 20_000;

#[derive(Serialize)]
struct ValueJson<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    goal: &'a str,
    sense: &'static str,
    value: Option<f64>,
    value_fraction: Option<String>,
    error: Option<f64>,
}

#[derive(Serialize)]
struct GameJson<'a> {
    format: u32,
    #[serde(flatten)]
    value: ValueJson<'a>,
    #[serde(flatten)]
    rules: Option<RulesJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<Vec<ChoiceJson<'a>>>,
}

#[derive(Serialize)]
struct RulesJson<'a> {
    rules_value: f64,
    rules_value_fraction: Option<String>,
    rules_error: f64,
    rules: Vec<RuleJson<'a>>,
    mistakes: Vec<MistakeJson<'a>>,
}

#[derive(Serialize)]
struct RuleJson<'a> {
    choice: &'a str,
    expression: &'a str,
    count: usize,
    sentences: &'a [String],
}

#[derive(Serialize)]
struct MistakeJson<'a> {
    choice: &'a str,
    #[serde(serialize_with = "state")]
    state: &'a [(String, Value)],
    option: Json,
    best: Json,
    loss: Option<f64>,
    visits: f64,
}

#[derive(Serialize)]
struct SweepJson<'a> {
    format: u32,
    results: Vec<ValueJson<'a>>,
}

#[derive(Serialize)]
struct ChoiceJson<'a> {
    name: &'a str,
    line: usize,
    #[serde(serialize_with = "rows")]
    rows: (&'a Advice, usize),
    truncated: bool,
}

#[derive(Serialize)]
struct RowJson {
    #[serde(serialize_with = "state")]
    state: Vec<(String, Value)>,
    player: u8,
    best: Json,
    options: Vec<OptionJson>,
}

#[derive(Serialize)]
struct OptionJson {
    option: Json,
    value: Option<f64>,
    loss: Option<f64>,
}

fn rows<S: Serializer>((advice, count): &(&Advice, usize), to: S) -> Result<S::Ok, S::Error> {
    let row = |Position { state, player, options, best, .. }| {
        let best = Json(options[best].option.clone());
        let options = options.into_iter();
        let options = options.map(|it| OptionJson {
            option: Json(it.option),
            value: it.value,
            loss: it.loss,
        });
        RowJson { state, player, best, options: options.collect() }
    };
    to.collect_seq(advice.positions().take(*count).map(row))
}

fn state<S: Serializer>(state: &[(String, Value)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(state.iter().map(|(name, value)| (name, Json(value.clone()))))
}

fn value(worth: &Worth) -> Option<ValueJson<'_>> {
    let goal = worth.case.program().goal()?;
    Some(ValueJson {
        identity: Identity::new(&worth.case, goal),
        goal: goal.name(),
        sense: if is_maximized(worth) { "maximize" } else { "minimize" },
        value: worth.is_whole.then_some(worth.value),
        value_fraction: worth.exact.as_ref().filter(|_| worth.is_whole).map(Fraction::to_string),
        error: worth.is_whole.then_some(worth.error),
    })
}

fn rules(rules: &Rules) -> RulesJson<'_> {
    let (mut each, mut mistakes) = (Vec::new(), Vec::new());
    for Rule { choice, expression, count, sentences, .. } in &rules.rules {
        each.push(RuleJson { choice, expression, count: *count, sentences });
    }
    for Mistake { position, taken, visits, .. } in &rules.mistakes {
        let Position { choice, state, options, best, .. } = position;
        let [option, best] = [taken, best].map(|&place| Json(options[place].option.clone()));
        let loss = options[*taken].loss;
        mistakes.push(MistakeJson { choice, state, option, best, loss, visits: *visits });
    }
    RulesJson {
        rules_value: rules.value,
        rules_value_fraction: rules.exact_value.as_ref().map(Fraction::to_string),
        rules_error: rules.error,
        rules: each,
        mistakes,
    }
}

fn written(advice: &Advice, options: &Options) -> usize {
    if options.all_rows { advice.len() } else { advice.len().min(MOST_ROWS) }
}

pub fn json(
    out: &mut impl Write,
    strategies: &Strategies,
    advice: &[Advice],
    options: &Options,
) -> io::Result<()> {
    let mut results: Vec<ValueJson<'_>> = strategies.worths.iter().filter_map(value).collect();
    if results.len() != 1 {
        return json::write(out, &SweepJson { format: FORMAT, results });
    }
    let mut choices = Vec::new();
    for choice in advice {
        let count = written(choice, options);
        let truncated = count < choice.len() || choice.is_partial();
        choices.push(ChoiceJson {
            name: choice.name(),
            line: choice.line(),
            rows: (choice, count),
            truncated,
        });
    }
    let (rules, choices) = (strategies.rules().map(rules), (!options.summary).then_some(choices));
    json::write(out, &GameJson { format: FORMAT, value: results.remove(0), rules, choices })
}

pub fn csv(
    out: &mut impl Write,
    strategies: &Strategies,
    advice: &[Advice],
    options: &Options,
) -> io::Result<()> {
    let mut rows = CsvRows::new(out);
    if let (Some(rules), Some(best)) = (strategies.rules(), strategies.strategy()) {
        rows.row(["choice", "expression", "count", "rules_value", "value"].map(str::to_owned))?;
        for Rule { choice, expression, count, .. } in &rules.rules {
            let values = [rules.value, best.value()].map(|value| number_cell(Some(value)));
            let cells = [text_cell(choice), text_cell(expression), count.to_string()];
            rows.row(cells.into_iter().chain(values))?;
        }
        return rows.finish();
    }
    if !options.summary && strategies.strategy().is_some() {
        return positions_csv(rows, advice);
    }
    for (place, value) in strategies.worths.iter().filter_map(value).enumerate() {
        if place == 0 {
            rows.row(value.identity.header(&["sense", "value", "value_fraction", "error"]))?;
        }
        let mut cells = value.identity.cells();
        cells.extend([value.sense.to_owned(), number_cell(value.value)]);
        cells.extend([value.value_fraction.unwrap_or_default(), number_cell(value.error)]);
        rows.row(cells)?;
    }
    rows.finish()
}

/// CSV has no place to say that it is cut, so it never is.
fn positions_csv(mut rows: CsvRows<impl Write>, advice: &[Advice]) -> io::Result<()> {
    let columns = advice.iter().flat_map(|choice| &choice.columns);
    let names: indexmap::IndexSet<&str> = columns.map(|column| column.name.as_str()).collect();
    let mut header = Vec::from(["choice", "line", "player"].map(str::to_owned));
    header.extend(names.iter().map(|name| text_cell(&format!("at_{name}"))));
    header.extend(["option", "value", "loss", "best"].map(str::to_owned));
    rows.row(header)?;
    for choice in advice {
        let line = choice.line().to_string();
        for position in choice.positions() {
            let held = |name: &&str| position.state.iter().find(|(own, _)| own == name);
            let mut start =
                vec![text_cell(choice.name()), line.clone(), position.player.to_string()];
            start.extend(
                names.iter().map(|name| held(name).map_or(String::new(), |it| value_cell(&it.1))),
            );
            for (place, offer) in position.options.iter().enumerate() {
                let is_best = u8::from(place == position.best).to_string();
                let own = [
                    value_cell(&offer.option),
                    number_cell(offer.value),
                    number_cell(offer.loss),
                    is_best,
                ];
                rows.row(start.iter().chain(&own))?;
            }
        }
    }
    rows.finish()
}
