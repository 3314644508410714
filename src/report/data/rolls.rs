//! A traced play as data.

use serde_json::{Value as Json, json};

use crate::interpret::trace::RolledDie;
use crate::report::roll::steps::{Act, Step, Steps, Throw, marks};
use crate::report::text::{self, shorten};
use crate::study::case::SettingValue;
use crate::study::runner::Roll;

const MOST_STEPS: usize = 200;
const MOST_RESULTS: usize = 100;
const MOST_DICE: usize = 600;
const LONGEST_TEXT: usize = 60;

/// The results of a play, and the steps that led to them.
pub fn roll(roll: &Roll) -> Json {
    let mut all = Steps::of(roll, MOST_STEPS);
    let (mut steps, mut results, mut room) = (Vec::new(), Vec::new(), MOST_DICE);
    for step in &all.shown {
        match step {
            Step::Result { name, value } if results.len() < MOST_RESULTS => {
                let value = shorten(&text::value(value), LONGEST_TEXT);
                results.push(json!({"name": shorten(name, LONGEST_TEXT), "value": value}));
            }
            Step::Act { depth, act: only } if room > 0 => {
                steps.push(json!({"depth": depth, "throws": [act(only, &mut room)]}));
            }
            Step::Turn { depth, number, acts, variables } if room > 0 => {
                let throws: Vec<Json> = acts.iter().map(|each| act(each, &mut room)).collect();
                let state = shorten(&text::state(variables), 4 * LONGEST_TEXT);
                steps.push(
                    json!({"depth": depth, "turn": number, "throws": throws, "state": state}),
                );
            }
            _ => all.is_cut = true,
        }
    }
    let swept: Vec<String> =
        roll.case.combination.swept().iter().map(SettingValue::label).collect();
    json!({"label": swept.join(", "), "results": results, "steps": steps, "remarks": all.remarks(roll)})
}

/// A choice is a throw without dice.
pub(super) fn act(act: &Act<'_>, room: &mut usize) -> Json {
    match act {
        Act::Throw(thrown) => throw(thrown, room),
        Act::Choice { .. } => {
            json!({"term": shorten(&act.text(), LONGEST_TEXT), "dice": [], "more": 0, "isChoice": true})
        }
    }
}

/// As many of a throw's dice as there is room for.
fn throw(throw: &Throw<'_>, room: &mut usize) -> Json {
    let die = |die: &RolledDie| {
        let faces: Vec<String> = die.faces.iter().take(20).map(i64::to_string).collect();
        let value = shorten(&text::value(&die.value), LONGEST_TEXT);
        json!({"value": value, "faces": faces, "marks": marks(die)})
    };
    let dice: Vec<Json> = throw.dice.iter().take(*room).map(die).collect();
    *room -= dice.len();
    let more = throw.dice.len() - dice.len();
    json!({"term": shorten(throw.term, LONGEST_TEXT), "dice": dice, "more": more})
}
