//! A play as the steps that a reader follows: its throws and choices, its turns and its results.

use crate::base::value::Value;
use crate::interpret::player::FIRST_PASSES;
use crate::interpret::trace::{Event, RolledDie};
use crate::report::numbers::counted;
use crate::study::runner::Roll;

#[derive(Clone, Copy)]
pub struct Throw<'a> {
    pub term: &'a str,
    pub dice: &'a [RolledDie],
}

#[derive(Clone, Copy)]
pub enum Act<'a> {
    Throw(Throw<'a>),
    Choice { name: &'a str, option: &'a Value, player: u8 },
}

impl<'a> Act<'a> {
    pub fn of(event: &'a Event) -> Option<Self> {
        match event {
            Event::Throw { term, dice } => Some(Self::Throw(Throw { term, dice })),
            Event::Choice { name, option, player } => {
                Some(Self::Choice { name, option, player: *player })
            }
            _ => None,
        }
    }
}

/// `depth` is how many loops are around a step.
pub enum Step<'a> {
    /// One outside any turn.
    Act {
        depth: usize,
        act: Act<'a>,
    },
    Turn {
        depth: usize,
        number: u64,
        acts: Vec<Act<'a>>,
        variables: &'a [(String, Value)],
    },
    Result {
        name: &'a str,
        value: &'a Value,
    },
}

pub struct Steps<'a> {
    /// The first steps, and every result.
    pub shown: Vec<Step<'a>>,
    pub is_cut: bool,
    most: usize,
}

impl<'a> Steps<'a> {
    /// No more than `most` steps besides the results, and no more acts than that in a turn.
    pub fn of(roll: &'a Roll, most: usize) -> Self {
        let mut steps = Self { shown: Vec::new(), is_cut: roll.play.is_truncated(), most };
        let mut acts = Vec::new();
        for event in roll.play.events() {
            match event {
                Event::Throw { .. } | Event::Choice { .. } if acts.len() == most => {
                    steps.is_cut = true
                }
                Event::Throw { .. } | Event::Choice { .. } => acts.extend(Act::of(event)),
                Event::Turn { number, depth, variables } => {
                    let acts = std::mem::take(&mut acts);
                    steps.add(Step::Turn { depth: *depth, number: *number, acts, variables });
                }
                Event::LoopStart { depth } => {
                    for act in acts.drain(..) {
                        steps.add(Step::Act { depth: *depth, act });
                    }
                }
                Event::Output { index } => {
                    for act in acts.drain(..) {
                        steps.add(Step::Act { depth: 0, act });
                    }
                    let name = roll.case.program().outputs()[*index].name();
                    steps.shown.push(Step::Result { name, value: &roll.play.values()[*index] });
                }
            }
        }
        steps
    }

    /// What a reader should know about the play besides its steps.
    pub fn remarks(&self, roll: &Roll) -> Vec<String> {
        let mut remarks = Vec::new();
        if roll.play.discarded() > 0 {
            let plays = counted(roll.play.discarded(), "play");
            remarks.push(format!("Discarded before this one: {plays}."));
        }
        if roll.case.program().is_endless() {
            remarks
                .push(format!("The game goes on for ever. This is after {FIRST_PASSES} passes."));
        }
        if self.is_cut {
            remarks.push("The play was too long to show all of its dice and turns.".to_owned());
        }
        remarks
    }

    fn add(&mut self, step: Step<'a>) {
        if self.shown.len() < self.most {
            self.shown.push(step);
        } else {
            self.is_cut = true;
        }
    }
}

pub fn marks(die: &RolledDie) -> Vec<&'static str> {
    let marks = [
        (die.rerolled, "rerolled"),
        (die.exploded, "exploded"),
        (die.dropped, "dropped"),
        (die.success, "success"),
        (die.failure, "failure"),
    ];
    marks.into_iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| mark).collect()
}
