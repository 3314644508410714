//! A game as a flat list of operations on numbered registers, which can stop and go on anywhere.
//!
//! The first registers are the program's slots. A pool is its number among the [`Pools`](crate::best_play::pools).

use rustc_hash::FxHashMap;

use crate::base::fault::Span;
use crate::lang::compiled::Compiled;
use crate::lang::ir::{Expr, Pool, Slot};
use crate::lang::ops::{Binary, Compare, Unary};
use crate::lang::passes::classes::Classes;

pub(super) type Register = u32;
/// The place of an operation.
pub(super) type Address = u32;

#[derive(Clone, Copy)]
pub(crate) enum Op {
    Copy {
        to: Register,
        from: Register,
    },
    Unary {
        op: Unary,
        to: Register,
        from: Register,
    },
    Binary {
        op: Binary,
        to: Register,
        left: Register,
        right: Register,
    },
    Jump(Address),
    /// Jumps if the comparison holds.
    Branch {
        compare: Compare,
        left: Register,
        right: Register,
        target: Address,
    },
    /// Answers a question about pools that rolls no dice.
    Ask {
        to: Register,
        question: u32,
    },
    /// Adds the product to what the first player makes large.
    Gain {
        from: Register,
        factor: Register,
    },
    /// The play is at a position of this site.
    Stop(u32),
    /// The same, if the game is solved pass by pass.
    Checkpoint(u32),
    Roll {
        to: Register,
        question: u32,
    },
    /// Goes on with each option.
    Choose(u32),
    /// The option is not legal.
    Reject,
    End,
}

pub(crate) enum Subject {
    Number(Expr),
    Pool(Slot, Pool),
}

pub(crate) struct Question {
    pub subject: Subject,
    pub reads: Vec<Register>,
    pub span: Span,
}

pub(crate) enum Options {
    List(Vec<Register>),
    Dice(Register),
    Subsets(Register),
}

pub(crate) struct Choosing {
    pub site: u32,
    pub options: Options,
    pub player: Register,
    /// It holds the option that a rule gives.
    pub rule: Option<Register>,
    pub slot: Slot,
    /// Where to go on if no option is legal.
    pub otherwise: Option<Address>,
}

/// A place in the code where positions are remembered.
pub(crate) struct Site {
    pub start: Address,
    /// The registers that the rest of the game depends on, which make the position.
    pub key: Vec<Register>,
    /// The places in the key whose values are only compared with constants from here on.
    pub classes: Vec<(usize, Classes)>,
    pub span: Span,
}

/// The sites that divide the game's main loop.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoints {
    pub pass_start: u32,
    /// Up to here, a pass uses no variable from outside the loop.
    pub middle: u32,
    /// The variables from outside the loop have lower registers than this.
    pub first_own: Register,
}

/// Where the rest of a pass stops being the same for many pass starts.
#[derive(Default)]
pub(crate) struct Exits {
    /// The operations, with a stop in the place of each that an exit starts with.
    pub ops: Vec<Op>,
    /// The sites from this one on are the exits.
    pub first_site: u32,
    /// The outer variables that some roll or choice of a pass may depend on, or come after a change of.
    pub deciding: Vec<Register>,
    /// A pass changes no outer variable before its last roll or choice.
    pub is_steady: bool,
}

pub(super) const START: u32 = 0;

pub(crate) struct Code {
    pub program: Compiled,
    pub ops: Vec<Op>,
    /// For each operation, the text that its errors point to.
    pub spans: Vec<Span>,
    /// Zero, except for the constants.
    pub registers: Vec<i64>,
    pub questions: Vec<Question>,
    pub choices: Vec<Choosing>,
    pub sites: Vec<Site>,
    pub checkpoints: Option<Checkpoints>,
    pub exits: Exits,
    /// The pools that are kept as the one number that is read from them.
    pub readings: FxHashMap<Slot, Expr>,
    /// The slots that count down the passes of a loop.
    pub countdowns: Vec<Slot>,
    /// The variables that add up some of the goal along the way, and are in no position.
    pub totals: Vec<Slot>,
    /// If not, rules only make the positions as fine as they need them.
    pub obeys_rules: bool,
}

impl Code {
    pub fn reads(&self, address: Address) -> Vec<Register> {
        match self.ops[address as usize] {
            Op::Copy { from, .. } | Op::Unary { from, .. } | Op::Gain { from, .. } => vec![from],
            Op::Binary { left, right, .. } | Op::Branch { left, right, .. } => vec![left, right],
            Op::Ask { question, .. } | Op::Roll { question, .. } => {
                self.questions[question as usize].reads.clone()
            }
            Op::Choose(choice) => {
                let choice = &self.choices[choice as usize];
                let options = match &choice.options {
                    Options::List(items) => &items[..],
                    Options::Dice(pool) | Options::Subsets(pool) => std::slice::from_ref(pool),
                };
                options.iter().copied().chain([choice.player]).chain(choice.rule).collect()
            }
            Op::Jump(_) | Op::Stop(_) | Op::Checkpoint(_) | Op::Reject | Op::End => Vec::new(),
        }
    }

    pub fn written(&self, address: Address) -> Option<Register> {
        match self.ops[address as usize] {
            Op::Copy { to, .. }
            | Op::Unary { to, .. }
            | Op::Binary { to, .. }
            | Op::Ask { to, .. }
            | Op::Roll { to, .. } => Some(to),
            Op::Choose(choice) => Some(self.choices[choice as usize].slot as Register),
            _ => None,
        }
    }

    pub fn successors(&self, address: Address) -> Vec<Address> {
        match self.ops[address as usize] {
            Op::Jump(target) => vec![target],
            Op::Branch { target, .. } => vec![address + 1, target],
            Op::Choose(choice) => {
                [address + 1].into_iter().chain(self.choices[choice as usize].otherwise).collect()
            }
            Op::Reject | Op::End => Vec::new(),
            _ => vec![address + 1],
        }
    }

    /// For each operation, those that lead to it.
    pub fn sources(&self) -> Vec<Vec<Address>> {
        let mut sources = vec![Vec::new(); self.ops.len()];
        for address in 0..self.ops.len() as Address {
            self.successors(address).into_iter().for_each(|it| sources[it as usize].push(address));
        }
        sources
    }

    pub fn holds_pool(&self, register: Register) -> bool {
        let slot = register as Slot;
        self.program.variables.get(slot).is_some_and(|variable| variable.is_pool)
            && !self.readings.contains_key(&slot)
    }

    /// 1 if the goal is to be large, and otherwise -1.
    pub fn sign(&self) -> i8 {
        if self.program.goal.is_some_and(|goal| goal.is_maximized) { 1 } else { -1 }
    }

    pub fn choice_of(&self, slot: Slot) -> &Choosing {
        // Choices are compiled in the order in which their slots were made.
        &self.choices[self.choices.partition_point(|choice| choice.slot < slot)]
    }
}
