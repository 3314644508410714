//! Rules of thumb: what they are worth, and how a few good ones are found.
//!
//! A `walk` says how often play is in each position. From those a `learner` makes examples, with
//! the `terms` that a rule may use, and has cases `fit` to them.

mod fit;
mod learner;
mod terms;
mod walk;

use indexmap::IndexMap;

use super::code::Code;
use super::columns::Column;
use super::compile::compile;
use super::pools::Pools;
use super::position::Position;
use super::solved::Solved;
use super::whole::{Part, ROOT};
use crate::base::error::{Error, ErrorKind};
use crate::base::fault::{Fault, Result};
use crate::base::fraction::Fraction;
use crate::base::limits::{Limits, Progress};
use crate::base::meter::Meter;
use crate::lang::check::with_rules;
use crate::lang::compiled::Compiled;
use learner::Learner;
use walk::{Visit, visits};

const MOST_CASES: usize = 30;
/// Rules lead to other positions than best play does, so they are fitted again so many times, or
/// until that has taken this share of the budget.
const MOST_ROUNDS: usize = 8;
const SHARE_FOR_ROUNDS: f64 = 0.025;
const MOST_MISTAKES: usize = 5;
/// Mistakes are sought among so many of the commonest positions, or fewer if each must be solved again.
const MOST_SEARCHED: usize = 100_000;
const MOST_SOLVED_AGAIN: usize = 200;

/// Rules for player 1, and what they are worth. Other choices, and player 2, are perfect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// One for each choice that has any.
    pub rules: Vec<Rule>,
    /// The mean of the goal under them.
    pub value: f64,
    /// The same as a fraction, if that was affordable.
    pub exact_value: Option<Fraction>,
    /// The most by which the value can be wrong.
    pub error: f64,
    /// Of rules that were given, where they lose most, the worst first.
    pub mistakes: Vec<Mistake>,
}

/// How to make the choices of one name. Where its option is not legal, the first legal one is taken.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// The name that `choose` gives the option.
    pub choice: String,
    /// The option, in the dice language.
    pub expression: String,
    /// How many cases it has.
    pub count: usize,
    /// If it was found and not given, a sentence for each case. The first that fits decides.
    pub sentences: Vec<String>,
    /// It was found, and sometimes gives an option that is not legal.
    pub falls_back: bool,
}

/// A position in which a rule does not take the best option.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// With the values of best play.
    pub position: Position,
    /// The place of the rule's option among the position's.
    pub taken: usize,
    /// How often a play by the rules is there, on average. Of a very large game, a sample of plays says.
    pub visits: f64,
}

impl Mistake {
    /// Its loss times its visits. In a game for one, these add up to what the rules lose.
    pub fn cost(&self) -> f64 {
        self.visits * self.position.options[self.taken].loss.unwrap_or(0.0)
    }
}

pub(super) fn grade(
    best: &Solved,
    rules: &[(&str, &str)],
    limits: &Limits,
) -> Result<Rules, Error> {
    let (program, counts) = with_rules(&best.code.program, rules)?;
    let code = &best.code;
    for (name, _) in rules {
        let mut own = code.choices.iter().filter(|it| code.column(it.slot).name == *name);
        // Only the register of a constant holds anything before the game starts.
        if own.all(|choice| code.registers[choice.player as usize] == 2) {
            let error = Error::plain(ErrorKind::Invalid, format!("only player 2 chooses `{name}`"));
            return Err(error.with_help("a rule is for player 1; player 2 stays perfect"));
        }
    }
    let rule = |(&(choice, expression), count): (&(&str, &str), usize)| Rule {
        choice: choice.to_owned(),
        expression: expression.trim().to_owned(),
        count,
        sentences: Vec::new(),
        falls_back: false,
    };
    let rules = rules.iter().zip(counts).map(rule).collect();
    let ruled = solve(&program, true, limits).map_err(|fault| under_rules(&program, &fault))?;
    let mistakes = match mistakes(best, &ruled, &program, limits) {
        // The value stands without them.
        Err(fault) if fault.kind() != ErrorKind::Cancelled => Vec::new(),
        found => found.map_err(|fault| program.sources.explain(&fault))?,
    };
    Ok(Rules { mistakes, ..valued(rules, &ruled) })
}

pub(super) fn find(best: &Solved, most_cases: usize, limits: &Limits) -> Result<Rules, Error> {
    let game = &best.code.program;
    let rules = with_meter(limits, |meter| learn(best, most_cases, meter));
    let rules = rules.map_err(|fault| game.sources.explain(&fault))?;
    let texts: Vec<(&str, &str)> = rules.iter().map(|it| (&*it.choice, &*it.expression)).collect();
    let (program, _) = with_rules(game, &texts)?;
    let ruled = solve(&program, true, limits).map_err(|fault| under_rules(&program, &fault))?;
    Ok(valued(rules, &ruled))
}

fn with_meter<T>(limits: &Limits, task: impl FnOnce(&Meter<'_>) -> T) -> T {
    task(&Meter::new(limits.budget, &|share| limits.goes_on(Progress::Budget(share))))
}

fn solve(program: &Compiled, obeys_rules: bool, limits: &Limits) -> Result<Solved> {
    let goal = program.goal.expect("it was solved without the rules");
    with_meter(limits, |meter| {
        let code = Code { obeys_rules, ..compile(program, goal, meter)? };
        Solved::new(code, Pools::default(), limits.threads, false, meter)
    })
}

fn under_rules(program: &Compiled, fault: &Fault) -> Error {
    program.sources.explain(fault).with_note("that is with player 1 held to the rules")
}

fn valued(rules: Vec<Rule>, ruled: &Solved) -> Rules {
    let ((value, exact_value), worth) = (ruled.value(), ruled.first.solution.worths[ROOT as usize]);
    Rules { rules, value, exact_value, error: worth.error, mistakes: Vec::new() }
}

fn learn(best: &Solved, most_cases: usize, meter: &Meter<'_>) -> Result<Vec<Rule>> {
    if !(1..=MOST_CASES).contains(&most_cases) {
        let message =
            format!("a choice can have from 1 to {MOST_CASES} simple rules, not {most_cases}");
        return Err(Fault::new(ErrorKind::Invalid, message).help("try 5"));
    }
    let mut names = IndexMap::new();
    for Column { name, coding, is_pool, .. } in
        best.code.choices.iter().map(|it| best.code.column(it.slot))
    {
        if *names.entry(name.clone()).or_insert((coding, is_pool)) != (coding, is_pool) {
            let message = format!(
                "the choices called `{name}` have unlike options, so no rule suits them all"
            );
            return Err(Fault::new(ErrorKind::Name, message).help("give each a name of its own"));
        }
    }
    let (mut met, _) = visits(best, &|_, _| None, meter)?;
    let mut learners: Vec<_> =
        names.keys().filter_map(|name| Learner::new(best, name, &met)).collect();
    let mut found: Option<(f64, Vec<Rule>)> = None;
    for _ in 0..MOST_ROUNDS {
        learners.iter_mut().try_for_each(|learner| learner.fit(most_cases, meter))?;
        let pick = |part: &Part, node: u32| {
            learners.iter().find(|it| it.has(part, node)).map(|it| it.pick(part, node))
        };
        let do_all_end;
        (met, do_all_end) = visits(best, &pick, meter)?;
        let loss =
            |it: &Visit| pick(&it.part, it.node).map_or(0.0, |edge| it.times * it.losses()[edge]);
        let loss: f64 = met.iter().map(loss).sum();
        if !do_all_end {
            let stalling = met.iter().max_by(|a, b| a.times.total_cmp(&b.times));
            if let Some(Visit { part, node, .. }) = stalling {
                learners
                    .iter_mut()
                    .filter(|it| it.has(part, *node))
                    .for_each(|it| it.give_up(part, *node));
            }
            continue;
        }
        if loss.is_finite() && found.as_ref().is_none_or(|(least, _)| loss < *least) {
            found = Some((loss, learners.iter().map(rule_of).collect()));
        }
        if found.is_some() && (loss == 0.0 || meter.spent() > meter.share(SHARE_FOR_ROUNDS)) {
            break;
        }
        learners.iter_mut().for_each(|learner| learner.add_examples(&met));
    }
    found.map(|(_, rules)| rules).ok_or_else(|| {
        Fault::new(
            ErrorKind::Invalid,
            "no rules so simple were found that are sure to end the game",
        )
        .help("allow more of them, or forbid the moves that stall with `where`")
    })
}

fn rule_of(learner: &Learner<'_>) -> Rule {
    let (expression, sentences) = learner.written();
    let (choice, falls_back) = (learner.name.clone(), learner.falls_back());
    Rule { choice, expression, count: sentences.len(), sentences, falls_back }
}

/// `program` has the rules.
fn mistakes(
    best: &Solved,
    ruled: &Solved,
    program: &Compiled,
    limits: &Limits,
) -> Result<Vec<Mistake>> {
    let names = |Solved { code, .. }: &Solved| -> Vec<_> {
        let columns = code.choices.iter().flat_map(|choice| code.columns(choice.site));
        columns.map(|column| (column.name, column.is_pool)).collect()
    };
    let is_alike = names(best) == names(ruled)
        && (&program.texts, &program.records)
            == (&best.code.program.texts, &best.code.program.records);
    // A rule may read more than best play needs to.
    let finer = if is_alike { None } else { Some(solve(program, false, limits)?) };
    let judge = finer.as_ref().unwrap_or(best);

    let (mut met, _) = with_meter(limits, |meter| visits(ruled, &|_, _| None, meter))?;
    met.sort_by(|a, b| b.times.total_cmp(&a.times));
    met.truncate(if judge.pass_starts.is_some() { MOST_SOLVED_AGAIN } else { MOST_SEARCHED });
    let mut mistakes: Vec<Mistake> = Vec::new();
    for visit in &met {
        mistakes.extend(judged(visit, ruled, judge).filter(|it| it.cost() > 0.0));
        mistakes.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
        mistakes.truncate(MOST_MISTAKES);
    }
    Ok(mistakes)
}

/// The same position under best play, if a rule decides there.
fn judged(Visit { part, node, times }: &Visit, ruled: &Solved, judge: &Solved) -> Option<Mistake> {
    let (code, site) = (&ruled.code, part.positions.site(*node));
    let place = code.choices.iter().position(|it| it.site == site && it.rule.is_some())?;
    let held = Vec::from_iter(
        code.columns(site).into_iter().zip(part.positions.key(*node).iter().copied()),
    );
    let dice = |(column, raw): &(Column, i64)| match column.is_pool {
        true => ruled.pools.dice(*raw),
        false => [*raw].into(),
    };
    let known: Vec<_> = held.iter().map(dice).collect();
    let state = held
        .iter()
        .map(|(it, raw)| (it.name.clone(), code.shown(it, *raw, &ruled.pools)))
        .collect();
    let (choice, known) =
        (&judge.code.choices[place], Vec::from_iter(known.iter().map(|it| &it[..])));
    let position = judge
        .with_position(choice, &known, |part, node| judge.position(choice, state, part, node))
        .ok()?;
    let option = code.shown(
        &code.column(code.choices[place].slot),
        part.positions.options(*node)[0],
        &ruled.pools,
    );
    let taken = position.options.iter().position(|offer| offer.option == option)?;
    Some(Mistake { position, taken, visits: *times })
}
