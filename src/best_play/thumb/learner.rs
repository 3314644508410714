//! Learns the cases for the choices of one name.

use std::sync::Arc;

use indexmap::IndexMap;

use super::fit::{Case, Column, Examples, Test, largest};
use super::terms::{self, Action, Clue, State};
use super::walk::{Visit, thinned};
use crate::base::error::ErrorKind;
use crate::base::fault::Result;
use crate::base::meter::Meter;
use crate::base::value::Value;
use crate::best_play::code::Choosing;
use crate::best_play::columns;
use crate::best_play::solved::Solved;
use crate::best_play::whole::Part;
use crate::lang::check::with_rules;

const MOST_EXAMPLES: usize = 3000;
const MOST_VARIABLES: usize = 24;
/// So many of the options that best play takes most often are tried as they are.
const MOST_CONSTANTS: usize = 16;
/// One subset is tried as it is only if best play takes it in this share of the cases.
const SHARE_FOR_SUBSET: f64 = 0.25;
/// A test must gain this share of the value, or of what the plainest rule loses if that is more.
const LEAST_PRICE: f64 = 1e-6;
/// It must also gain this share of what the rules would lose with all the tests that help.
const PRICE: f64 = 0.08;

/// A choice, with the place and the column of each variable that a rule can read.
type Choice<'a> = (&'a Choosing, Vec<(usize, columns::Column)>);

pub(super) struct Learner<'a> {
    solved: &'a Solved,
    pub name: String,
    choices: Vec<Choice<'a>>,
    clues: Vec<Clue>,
    actions: Vec<Action>,
    /// Later ones weigh more.
    examples: Vec<Visit>,
    pub cases: Vec<Case>,
}

impl<'a> Learner<'a> {
    /// `None` if player 1 has nothing to choose there. `visits` are those of best play.
    pub fn new(solved: &'a Solved, name: &str, visits: &[Visit]) -> Option<Self> {
        let mut learner = Self {
            solved,
            name: name.to_owned(),
            choices: choices_named(solved, name),
            clues: Vec::new(),
            actions: Vec::new(),
            examples: Vec::new(),
            cases: Vec::new(),
        };
        learner.add_examples(visits);
        let states = learner.states();
        if states.is_empty() {
            return None;
        }
        let variables = &learner.choices[0].1;
        let names: Vec<String> = variables.iter().map(|(_, it)| it.name.clone()).collect();
        learner.clues = terms::clues(&names, &states);
        learner.actions = terms::actions(&names, &states, learner.usual_options());
        Some(learner)
    }

    /// The options that best play takes most often.
    fn usual_options(&self) -> Vec<Value> {
        let mut taken = IndexMap::<Value, f64>::new();
        for Visit { part, node, times } in &self.examples {
            let best = part.solution.picks[*node as usize] as usize;
            *taken.entry(self.options(part, *node).swap_remove(best)).or_default() += times;
        }
        if self.solved.code.holds_pool(self.choices[0].0.slot as u32) {
            let all: f64 = taken.values().sum();
            taken.retain(|_, times| *times >= SHARE_FOR_SUBSET * all);
            taken.insert(Value::Pool([].into()), all);
        }
        let commonest = largest(&Vec::from_iter(taken.values().copied()), MOST_CONSTANTS);
        commonest.filter_map(|it| Some(taken.get_index(it)?.0.clone())).collect()
    }

    pub fn has(&self, part: &Part, node: u32) -> bool {
        self.choices.iter().any(|(choice, _)| choice.site == part.positions.site(node))
    }

    pub fn add_examples(&mut self, visits: &[Visit]) {
        let is_open = |Visit { part, node, .. }: &&Visit| {
            self.has(part, *node) && part.positions.options(*node).len() > 1 && part.is_sure(*node)
        };
        let mut examples: Vec<Visit> = visits.iter().filter(is_open).cloned().collect();
        // Where a position is met again, it is one example.
        let mut earlier = IndexMap::new();
        for visit in self.examples.drain(..) {
            earlier.insert((Arc::as_ptr(&visit.part), visit.node), visit);
        }
        for visit in &mut examples {
            let before = earlier.swap_remove(&(Arc::as_ptr(&visit.part), visit.node));
            visit.times += before.map_or(0.0, |it| it.times / 2.0);
        }
        examples.extend(earlier.into_values().map(|it| Visit { times: it.times / 2.0, ..it }));
        self.examples = thinned(examples, MOST_EXAMPLES);
    }

    pub fn fit(&mut self, most_cases: usize, meter: &Meter<'_>) -> Result<()> {
        let (states, scale) = (self.states(), self.solved.value().0.abs());
        let mut losses = vec![Vec::new(); self.actions.len()];
        for (visit, state) in self.examples.iter().zip(&states) {
            let (options, own) = (self.options(&visit.part, visit.node), visit.losses());
            let worst =
                own.iter().copied().filter(|it| it.is_finite()).fold(scale.max(1.0), f64::max);
            for (action, losses) in self.actions.iter().zip(&mut losses) {
                losses.push(visit.times * own[edge(action, state, &options)].min(10.0 * worst));
            }
        }
        let plainest = losses.iter().map(|it| it.iter().sum()).fold(f64::MAX, f64::min);
        let column = |clue: &Clue| Column::new(&Vec::from_iter(states.iter().map(&clue.of)));
        let price = (LEAST_PRICE * scale.max(plainest)).max(f64::MIN_POSITIVE);
        let columns = self.clues.iter().map(column).collect();
        let mut examples = Examples { columns, losses, price, meter };
        examples.price = price.max(PRICE * examples.loss(&examples.fit(most_cases)?));
        self.cases = examples.fit(most_cases)?;
        Ok(())
    }

    /// The edge that its cases take at one of its nodes.
    pub fn pick(&self, part: &Part, node: u32) -> usize {
        let state = self.state(part, node);
        edge(&self.actions[self.action(&state)], &state, &self.options(part, node))
    }

    /// Never again takes the action that it takes here, if it has another.
    pub fn give_up(&mut self, part: &Part, node: u32) {
        if self.actions.len() > 1 {
            self.actions.remove(self.action(&self.state(part, node)));
        }
    }

    /// Its cases as one expression, and as sentences.
    pub fn written(&self) -> (String, Vec<String>) {
        let (mut arms, mut sentences) = (Vec::new(), Vec::new());
        for Case { tests, action } in &self.cases {
            let Action { code, words, .. } = &self.actions[*action];
            let (codes, phrases): (Vec<_>, Vec<_>) =
                tests.iter().filter_map(|it| self.test_among(*it, tests)).unzip();
            let (arm, start) = match (arms.is_empty(), tests.is_empty()) {
                (true, true) => (code.clone(), "Always".to_owned()),
                (false, true) => (format!("{{ {code} }}"), "Otherwise".to_owned()),
                (_, false) => (
                    format!("if {} {{ {code} }}", codes.join(" and ")),
                    format!("If {}", phrases.join(", and ")),
                ),
            };
            arms.push(arm);
            sentences.push(format!("{start}: {words}."));
        }
        (arms.join(" else "), sentences)
    }

    /// Whether it ever gives an option that is not legal, where its words do not allow for that.
    pub fn falls_back(&self) -> bool {
        self.examples.iter().zip(self.states()).any(|(visit, state)| {
            let action = &self.actions[self.action(&state)];
            action.code != "pool()"
                && !self.options(&visit.part, visit.node).contains(&(action.of)(&state))
        })
    }

    /// Two tests that leave one value are written as one.
    fn test_among(&self, test: Test, all: &[Test]) -> Option<(String, String)> {
        if !all.contains(&Test { is_least: !test.is_least, ..test }) {
            return Some(self.test(test));
        }
        let (Clue { code, words, .. }, value) = (&self.clues[test.clue], test.value);
        test.is_least.then(|| (format!("{code} == {value}"), format!("{words} is {value}")))
    }

    /// As code, and in words.
    fn test(&self, Test { clue, is_least, value }: Test) -> (String, String) {
        let Clue { code, words, opposite, negated, of } = &self.clues[clue];
        if let Some(opposite) = opposite {
            return if is_least { (code.clone(), words.clone()) } else { opposite.clone() };
        }
        let (code, words, is_least, value) = match (negated, value.checked_neg()) {
            (Some(negated), Some(positive @ 1..)) => (negated, negated, !is_least, positive),
            _ => (code, words, is_least, value),
        };
        let is_none = value == 0 && !is_least && self.states().iter().all(|state| of(state) >= 0);
        let (sign, bound) = match is_least {
            _ if is_none => ("<=", ""),
            true => (">=", " or more"),
            false => ("<=", " or less"),
        };
        (format!("{code} {sign} {value}"), format!("{words} is {value}{bound}"))
    }

    fn action(&self, state: &State) -> usize {
        let passes = |test: &Test| test.passes((self.clues[test.clue].of)(state));
        self.cases.iter().find(|case| case.tests.iter().all(passes)).map_or(0, |case| case.action)
    }

    fn states(&self) -> Vec<State> {
        self.examples.iter().map(|visit| self.state(&visit.part, visit.node)).collect()
    }

    fn choice(&self, part: &Part, node: u32) -> &Choice<'a> {
        let site = part.positions.site(node);
        self.choices.iter().find(|(choice, _)| choice.site == site).expect("the node is its own")
    }

    fn state(&self, part: &Part, node: u32) -> State {
        let (Solved { code, pools, .. }, key) = (self.solved, part.positions.key(node));
        let variables = self.choice(part, node).1.iter();
        variables.map(|(place, column)| code.shown(column, key[*place], pools)).collect()
    }

    fn options(&self, part: &Part, node: u32) -> Vec<Value> {
        let Solved { code, pools, .. } = self.solved;
        let column = code.column(self.choice(part, node).0.slot);
        part.positions.options(node).iter().map(|&raw| code.shown(&column, raw, pools)).collect()
    }
}

/// One rule serves them all, so it can read only the variables that they share.
fn choices_named<'a>(solved: &'a Solved, name: &str) -> Vec<Choice<'a>> {
    let code = &solved.code;
    let own: Vec<&Choosing> =
        code.choices.iter().filter(|choice| code.column(choice.slot).name == name).collect();
    let all: Vec<_> = own.iter().map(|choice| code.columns(choice.site)).collect();
    let is_shared = |own: &&columns::Column| all.iter().all(|it| place_in(it, own).is_some());
    let shared = all[0].iter().filter(is_shared).take(MOST_VARIABLES);
    let readable: Vec<_> = shared.filter(|it| can_read(solved, name, &it.name)).collect();
    let places = |columns: &Vec<columns::Column>| {
        readable.iter().filter_map(|&it| Some((place_in(columns, it)?, it.clone()))).collect()
    };
    own.into_iter().zip(all.iter().map(places)).collect()
}

fn place_in(columns: &[columns::Column], own: &columns::Column) -> Option<usize> {
    columns
        .iter()
        .position(|it| (&it.name, it.coding, it.is_pool) == (&own.name, own.coding, own.is_pool))
}

/// That of the action's option or, if it is not legal, the first.
fn edge(action: &Action, state: &State, options: &[Value]) -> usize {
    let option = (action.of)(state);
    options.iter().position(|it| *it == option).unwrap_or(0)
}

/// Whether a variable's name means something where the choice stands. The kind of its value may
/// not suit the choice.
fn can_read(solved: &Solved, choice: &str, variable: &str) -> bool {
    let checked = with_rules(&solved.code.program, &[(choice, variable)]);
    checked.err().is_none_or(|error| error.kind() == ErrorKind::Type)
}
