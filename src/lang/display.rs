//! What a person sees of a game. No engine runs this code.

use rustc_hash::FxHashMap;

use super::form::{Coding, Form};
use super::ir::{Slot, Stmt};

#[derive(Clone, Default)]
pub(crate) struct Displays {
    /// By the slot of each choice.
    pub at_choices: FxHashMap<Slot, Display>,
    pub at_the_end: Vec<Item>,
}

#[derive(Clone)]
pub(crate) struct Display {
    pub question: Option<String>,
    pub items: Vec<Item>,
    /// It reads the option in the slot of the choice.
    pub label: Option<Item>,
    /// The pool whose subsets are the options.
    pub source: Option<Item>,
}

/// A value that is worked out when it is looked at. That rolls no dice.
#[derive(Clone)]
pub(crate) struct Item {
    pub caption: String,
    /// They set the cells. A pool has one.
    pub stmts: Vec<Stmt>,
    pub cells: Vec<(Slot, Coding)>,
    pub form: Form,
    pub is_yes_no: bool,
    pub is_tiles: bool,
}
