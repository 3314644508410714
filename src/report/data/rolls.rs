//! A traced play as data.

use serde::Serialize;
use ts_rs::TS;

use crate::interpret::trace::RolledDie;
use crate::report::roll::steps::{self as shown, Act, Steps, marks};
use crate::report::text::{self, shorten};
use crate::study::case::SettingValue;
use crate::study::runner::Roll;

const MOST_STEPS: usize = 200;
const MOST_RESULTS: usize = 100;
const MOST_DICE: usize = 600;
const LONGEST_TEXT: usize = 60;

#[derive(Serialize, TS)]
pub struct Play {
    label: String,
    /// Each output's name and value.
    results: Vec<(String, String)>,
    steps: Vec<Step>,
    remarks: Vec<String>,
}

#[derive(Default, Serialize, TS)]
pub struct Step {
    pub(super) depth: usize,
    pub(super) throws: Vec<Throw>,
    pub(super) turn: Option<u64>,
    pub(super) state: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Throw {
    term: String,
    dice: Vec<Die>,
    more: usize,
    /// It is a player's choice, and `term` tells it.
    is_choice: bool,
}

#[derive(Serialize, TS)]
pub struct Die {
    value: String,
    faces: Vec<String>,
    marks: Vec<&'static str>,
}

/// The results of a play, and the steps that led to them.
pub fn roll(roll: &Roll) -> Play {
    let mut all = Steps::of(roll, MOST_STEPS);
    let (mut steps, mut results, mut room) = (Vec::new(), Vec::new(), MOST_DICE);
    for step in &all.shown {
        match step {
            shown::Step::Result { name, value } if results.len() < MOST_RESULTS => {
                let value = shorten(&text::value(value), LONGEST_TEXT);
                results.push((shorten(name, LONGEST_TEXT), value));
            }
            shown::Step::Act { depth, act: only } if room > 0 => {
                steps.push(Step {
                    depth: *depth,
                    throws: vec![act(only, &mut room)],
                    ..Step::default()
                });
            }
            shown::Step::Turn { depth, number, acts, variables } if room > 0 => {
                let throws = acts.iter().map(|each| act(each, &mut room)).collect();
                let state = shorten(&text::state(variables), 4 * LONGEST_TEXT);
                steps.push(Step { depth: *depth, turn: Some(*number), throws, state: Some(state) });
            }
            _ => all.is_cut = true,
        }
    }
    let swept: Vec<String> =
        roll.case.combination.swept().iter().map(SettingValue::label).collect();
    Play { label: swept.join(", "), results, steps, remarks: all.remarks(roll) }
}

/// A choice is a throw without dice.
fn act(act: &Act<'_>, room: &mut usize) -> Throw {
    match act {
        Act::Throw(thrown) => throw(thrown, room),
        Act::Choice { .. } => choice(&act.text()),
    }
}

pub(super) fn choice(words: &str) -> Throw {
    Throw { term: shorten(words, 2 * LONGEST_TEXT), dice: Vec::new(), more: 0, is_choice: true }
}

/// As many of a throw's dice as there is room for.
pub(super) fn throw(throw: &shown::Throw<'_>, room: &mut usize) -> Throw {
    let die = |die: &RolledDie| {
        let faces: Vec<String> = die.faces.iter().take(20).map(i64::to_string).collect();
        let value = shorten(&text::value(&die.value), LONGEST_TEXT);
        Die { value, faces, marks: marks(die) }
    };
    let dice: Vec<Die> = throw.dice.iter().take(*room).map(die).collect();
    *room -= dice.len();
    let more = throw.dice.len() - dice.len();
    Throw { term: shorten(throw.term, LONGEST_TEXT), dice, more, is_choice: false }
}
