//! A checked [`Program`], its outputs, and the values that they give.

use std::fmt;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::ir::{Loop, Slot, Stmt};
use super::source::Sources;
use crate::anydice;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, Span};
use crate::base::hint::Change;
use crate::base::value::Value;
use crate::interpret::start::Start;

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

/// A checked program in the dice language: a roll such as `4d6kh3`, or a whole game.
///
/// [`roll`](Self::roll) plays it once, [`simulate`](Self::simulate) plays it many times, and
/// [`odds`](Self::odds) solves it exactly.
///
/// ```
/// let attack: astragal::Program = "d20 + 5 >= 15".parse()?;
/// assert_eq!(attack.odds()?[0].probability(1).to_string(), "11/20");
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone)]
pub struct Program {
    pub(crate) body: Vec<Stmt>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) variables: Vec<Variable>,
    /// Every text of the program. The engines know a text by its index here.
    pub(crate) texts: Arc<[String]>,
    /// The same texts, in the order in which they are first written.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) texts_as_written: IndexSet<String>,
    pub(crate) notes: Vec<String>,
    pub(crate) sources: Sources,
    pub(crate) span: Span,
    pub(crate) loops: bool,
    /// Where the first `given` stands.
    pub(crate) condition: Option<Span>,
    /// The place of `forever` in the body.
    pub(crate) forever: Option<usize>,
    pub(crate) goal: Option<Goal>,
    pub(crate) has_choices: bool,
    /// The same game with every choice made by the best strategy, once that is found.
    pub(crate) at_best_play: OnceLock<Arc<Program>>,
    /// With `forever`: how its games start, once that is found, and under which limit on steps.
    pub(crate) start: OnceLock<(u64, Arc<Start>)>,
    /// For that dialect. `body` is then empty.
    pub(crate) anydice: Option<Arc<anydice::ast::Script>>,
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

impl Program {
    /// The program's results, in order. There is at least one.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// Remarks on valid text that may not mean what its writer expects, such as `d66`, or a
    /// roll that the tool it was pasted from reads another way.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The output that `maximize` or `minimize` names, if there is one.
    pub fn goal(&self) -> Option<&Output> {
        self.goal.map(|goal| &self.outputs[goal.output])
    }

    /// It has one output, which stands for all that it will give.
    pub(crate) fn of_anydice(script: Arc<anydice::ast::Script>, sources: Sources) -> Self {
        Self {
            body: Vec::new(),
            outputs: vec![Output::of_number("AnyDice".to_owned())],
            variables: vec![Variable::default()],
            texts: Arc::default(),
            texts_as_written: IndexSet::new(),
            notes: Vec::new(),
            sources,
            span: Span::default(),
            loops: false,
            condition: None,
            forever: None,
            goal: None,
            has_choices: false,
            at_best_play: OnceLock::new(),
            start: OnceLock::new(),
            anydice: Some(script),
        }
    }

    /// Fails for a dialect that has no single plays.
    pub(crate) fn require_plays(&self) -> Result<()> {
        if self.anydice.is_none() {
            return Ok(());
        }
        let message = "an AnyDice program works on whole distributions, so it cannot be rolled";
        Err(Fault::new(ErrorKind::Invalid, message).hint("for its results", Change::Solve))
    }

    pub(crate) fn endless(&self) -> Option<Endless<'_>> {
        match self.body.split_at(self.forever?) {
            (setup, [Stmt::Loop(passes), outputs @ ..]) => Some(Endless { setup, passes, outputs }),
            _ => None,
        }
    }

    pub(crate) fn value(&self, is_text: bool, raw: i64) -> Value {
        if is_text { Value::Text(self.texts[raw as usize].clone()) } else { Value::Number(raw) }
    }

    /// A variable with its dice, or with its number as one die.
    pub(crate) fn named_value(&self, slot: Slot, dice: &[i64]) -> (String, Value) {
        let Variable { name, is_text, is_pool, .. } = &self.variables[slot];
        let value = if *is_pool {
            self.pool_value(*is_text, dice.iter().copied())
        } else {
            self.value(*is_text, dice[0])
        };
        (name.as_deref().unwrap_or_default().to_owned(), value)
    }

    pub(crate) fn pool_value(&self, is_text: bool, dice: impl Iterator<Item = i64>) -> Value {
        let mut dice: Box<[Value]> = dice.map(|raw| self.value(is_text, raw)).collect();
        dice.sort_unstable();
        Value::Pool(dice)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs: Vec<&str> = self.outputs.iter().map(Output::name).collect();
        f.debug_struct("Program").field("outputs", &outputs).finish_non_exhaustive()
    }
}
