//! A checked program, as the engines run it, and its outputs.

use std::sync::Arc;

use indexmap::IndexSet;

use super::ir::{Loop, Slot, Stmt};
use super::source::Sources;
use crate::base::fault::Span;
use crate::base::value::Value;

/// One result of a program.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) name: String,
    /// It has no name but its text.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) is_unnamed: bool,
    pub(crate) slot: Slot,
    pub(crate) is_text: bool,
    pub(crate) is_yes_no: bool,
}

impl Output {
    /// One that no slot holds.
    pub(crate) fn of_number(name: String) -> Self {
        Self { name, is_unnamed: false, slot: 0, is_text: false, is_yes_no: false }
    }

    /// The name given with `output "name": ...`, or else the text of the expression.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is written as a question, such as `d20 >= 15`, that gives 1 for yes and 0 for no.
    pub fn is_yes_no(&self) -> bool {
        self.is_yes_no
    }
}

/// What traces and errors need to know about a slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variable {
    /// `None` for a slot that the checker made for its own use.
    pub name: Option<Box<str>>,
    pub is_text: bool,
    pub is_mutable: bool,
    pub is_pool: bool,
}

/// What the checker makes of a program.
#[derive(Clone)]
pub(crate) struct Compiled {
    pub body: Vec<Stmt>,
    pub outputs: Vec<Output>,
    pub variables: Vec<Variable>,
    /// Every text of the program. The engines know a text by its index here.
    pub texts: Arc<[String]>,
    /// The same texts, in the order in which they are first written.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub texts_as_written: IndexSet<String>,
    pub notes: Vec<String>,
    pub sources: Sources,
    pub span: Span,
    pub loops: bool,
    /// Where the first `given` stands.
    pub condition: Option<Span>,
    /// The place of `forever` in the body.
    pub forever: Option<usize>,
    pub goal: Option<Goal>,
    pub has_choices: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// Its place among the outputs.
    pub output: usize,
    pub is_maximized: bool,
    pub span: Span,
}

/// The parts of a program with `forever`.
#[derive(Clone, Copy)]
pub(crate) struct Endless<'a> {
    pub setup: &'a [Stmt],
    pub passes: &'a Loop,
    pub outputs: &'a [Stmt],
}

impl Compiled {
    /// The output that `maximize` or `minimize` names, if there is one.
    pub fn goal(&self) -> Option<&Output> {
        self.goal.map(|goal| &self.outputs[goal.output])
    }

    pub fn endless(&self) -> Option<Endless<'_>> {
        match self.body.split_at(self.forever?) {
            (setup, [Stmt::Loop(passes), outputs @ ..]) => Some(Endless { setup, passes, outputs }),
            _ => None,
        }
    }

    pub fn value(&self, is_text: bool, raw: i64) -> Value {
        if is_text { Value::Text(self.texts[raw as usize].clone()) } else { Value::Number(raw) }
    }

    /// A variable with its dice, or with its number as one die.
    pub fn named_value(&self, slot: Slot, dice: &[i64]) -> (String, Value) {
        let Variable { name, is_text, is_pool, .. } = &self.variables[slot];
        let value = if *is_pool {
            self.pool_value(*is_text, dice.iter().copied())
        } else {
            self.value(*is_text, dice[0])
        };
        (name.as_deref().unwrap_or_default().to_owned(), value)
    }

    pub fn pool_value(&self, is_text: bool, dice: impl Iterator<Item = i64>) -> Value {
        let mut dice: Box<[Value]> = dice.map(|raw| self.value(is_text, raw)).collect();
        dice.sort_unstable();
        Value::Pool(dice)
    }
}
