//! A checked program, as the engines run it, and its outputs.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::display::Displays;
use super::form::{Coding, Form};
use super::ir::{Loop, Slot, Stmt};
use super::source::Sources;
use super::syntax::ast::Script;
use crate::base::fault::Span;
use crate::base::value::Value;

/// One result of a program.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) name: String,
    /// It has no name but its text.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) is_unnamed: bool,
    pub(crate) form: Form,
    /// A slot for each number or text in it.
    pub(crate) cells: Vec<(Slot, Coding)>,
    /// For one with a `given` of its own: the slot that says whether that holds, and its text.
    pub(crate) condition: Option<(Slot, Span)>,
    pub(crate) is_yes_no: bool,
}

impl Output {
    pub(crate) fn of_number(name: String, slot: Slot) -> Self {
        let (form, cells) = (Form::default(), vec![(slot, Coding::Number)]);
        Self { name, is_unnamed: false, form, cells, condition: None, is_yes_no: false }
    }

    /// The names of the parts of a record or a list, such as `hits`, `[2]` or `[2].hp`. A number or
    /// a text has none.
    pub fn fields(&self) -> Vec<String> {
        let name = |cell| self.form.path(cell).trim_start_matches('.').to_owned();
        (0..self.cells.len()).filter(|_| self.is_joint()).map(name).collect()
    }

    /// Whether it is a record or a list.
    pub fn is_joint(&self) -> bool {
        !self.form.is_single()
    }

    /// Whether it is one number, as the answer to a question also is.
    pub fn is_number(&self) -> bool {
        !self.is_joint() && self.cells[0].1 == Coding::Number
    }

    /// One of its cells, as an output of its own.
    pub(crate) fn field(&self, place: usize) -> Self {
        let name = self.form.path(place).trim_start_matches('.').to_owned();
        let cells = vec![self.cells[place]];
        Self { cells, condition: self.condition, ..Self::of_number(name, 0) }
    }

    /// Those of its cells, and then that of its condition.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.cells.iter().map(|(slot, _)| *slot).chain(self.condition.map(|(slot, _)| slot))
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
    pub coding: Coding,
    pub is_mutable: bool,
    pub is_pool: bool,
    /// The list or record that it is a cell of, if that can change.
    pub whole: Option<Arc<Whole>>,
}

#[derive(Debug)]
pub(crate) struct Whole {
    pub name: String,
    pub form: Form,
    pub slots: Range<Slot>,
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
    /// Every record that a pool can hold. The engines know one by its index here.
    pub records: Arc<[Value]>,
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
    pub displays: Arc<Displays>,
    /// A game with choices may be checked again, with rules for them.
    pub recipe: Option<Arc<Recipe>>,
}

/// What a program was checked from.
pub(crate) struct Recipe {
    pub script: Script,
    pub settings: Vec<(String, Script)>,
    pub most_nodes: u64,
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

    /// The slots of all the outputs, in order.
    pub fn output_slots(&self) -> impl Iterator<Item = Slot> {
        self.outputs.iter().flat_map(Output::slots)
    }

    #[inline]
    pub fn value(&self, coding: Coding, raw: i64) -> Value {
        match coding {
            Coding::Number => Value::Number(raw),
            Coding::Text => Value::Text(self.texts[raw as usize].clone()),
            Coding::Record { .. } => self.records[raw as usize].clone(),
        }
    }

    /// `raw` gives the number at each place among the output's [slots](Output::slots).
    #[inline]
    pub fn output_value(&self, output: &Output, raw: impl Fn(usize) -> i64) -> Value {
        if output.condition.is_some() && raw(output.cells.len()) == 0 {
            return Value::Missing;
        }
        let cells = output.cells.iter().enumerate();
        output.form.value(cells.map(|(place, (_, coding))| self.value(*coding, raw(place))))
    }

    /// The value of each output, given those of all the slots.
    pub fn output_values(&self, values: &[i64]) -> Vec<Value> {
        let value = |output: &Output| {
            let slots: Vec<Slot> = output.slots().collect();
            self.output_value(output, |place| values[slots[place]])
        };
        self.outputs.iter().map(value).collect()
    }

    /// A variable with its dice, or with its number as one die.
    pub fn named_value(&self, slot: Slot, dice: &[i64]) -> (String, Value) {
        let Variable { name, coding, is_pool, .. } = &self.variables[slot];
        let value = if *is_pool {
            self.pool_value(*coding, dice.iter().copied())
        } else {
            self.value(*coding, dice[0])
        };
        (name.as_deref().unwrap_or_default().to_owned(), value)
    }

    pub fn pool_value(&self, coding: Coding, dice: impl Iterator<Item = i64>) -> Value {
        let mut dice: Box<[Value]> = dice.map(|raw| self.value(coding, raw)).collect();
        dice.sort_unstable();
        Value::Pool(dice)
    }
}
