//! The public face of the language: [`Program`], and [`Template`] for programs with settings.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::ast::{Script, Statement};
use super::check::{self, Setting};
use super::ir::{Slot, Stmt};
use super::normalize::normalize;
use super::parser;
use super::source::{Fault, Sources, Span};
use crate::error::Error;

const MAX_TEXT: usize = 16 << 20;

/// What an output gives: a number or a text.
///
/// Numbers order by size and texts by code point.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A whole number. A comparison gives 1 or 0.
    Number(i64),
    /// A text such as `"win"`, without its quotes.
    Text(String),
}

impl Value {
    /// The number, if this is one.
    pub fn as_number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// One result of a program.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) name: String,
    pub(crate) slot: Slot,
    pub(crate) is_text: bool,
    pub(crate) is_yes_no: bool,
}

impl Output {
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
    pub(crate) notes: Vec<String>,
    pub(crate) sources: Sources,
    pub(crate) span: Span,
    pub(crate) loops: bool,
}

impl Program {
    /// Parses and checks a program.
    ///
    /// # Errors
    ///
    /// If the text is not a valid program, is ambiguous, or is past one of the language's limits.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Template::parse(text)?.with(&[])
    }

    /// The program's results, in order. There is at least one.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// Remarks on valid text that may not mean what its writer expects, such as `d66`.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn value(&self, is_text: bool, raw: i64) -> Value {
        if is_text { Value::Text(self.texts[raw as usize].clone()) } else { Value::Number(raw) }
    }
}

impl FromStr for Program {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outputs: Vec<&str> = self.outputs.iter().map(Output::name).collect();
        f.debug_struct("Program").field("outputs", &outputs).finish_non_exhaustive()
    }
}

/// A parsed program whose `def`s can still be replaced or supplied, as `--set` does.
///
/// ```
/// let pool = astragal::Template::parse("(n)d6kh1")?;
/// let best_of_two = pool.with(&[("n", "2")])?;
/// assert_eq!(best_of_two.odds()?[0].probability(6).to_string(), "11/36");
/// # Ok::<(), astragal::Error>(())
/// ```
pub struct Template {
    script: Script,
    sources: Sources,
}

impl Template {
    /// Parses a program without checking its names and types.
    ///
    /// # Errors
    ///
    /// If the text is not in the dice language, is ambiguous, or is past a limit.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read(None, text)
    }

    /// Like [`parse`](Self::parse), with a file name for errors to show.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn parse_named(file_name: &str, text: &str) -> Result<Self, Error> {
        Self::read(Some(file_name.to_owned()), text)
    }

    fn read(origin: Option<String>, text: &str) -> Result<Self, Error> {
        let mut sources = Sources::default();
        let script = parse_into(&mut sources, origin, text)?;
        Ok(Self { script, sources })
    }

    /// Whether any expression of the program spells this name.
    pub fn mentions(&self, name: &str) -> bool {
        let in_defs = self.defs().flat_map(|def| &def.footprint.mentions);
        self.script
            .footprint
            .mentions
            .iter()
            .chain(in_defs)
            .any(|&span| self.sources.text(span) == name)
    }

    /// The name and the whole text of each `def`, in order.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, String)> {
        self.defs().map(|def| {
            (self.sources.text(def.name), format!("def {}", self.sources.text(def.span)))
        })
    }

    /// Whether the program has an output, as opposed to `def`s alone.
    pub fn has_output(&self) -> bool {
        let body = &self.script.body;
        body.has_value()
            || body.statements.iter().any(|statement| matches!(statement, Statement::Output { .. }))
    }

    fn defs(&self) -> impl Iterator<Item = &super::ast::Def> {
        self.script.body.statements.iter().filter_map(|statement| match statement {
            Statement::Def(def) => Some(&**def),
            _ => None,
        })
    }

    /// Checks the program. Each setting is a name and the text of a recipe: it replaces a `def`
    /// without parameters, or supplies one that the program uses and does not define.
    ///
    /// # Errors
    ///
    /// If the program or a setting is not valid, or the program never uses a setting.
    pub fn with(&self, settings: &[(&str, &str)]) -> Result<Program, Error> {
        let mut sources = self.sources.clone();
        let parse = |&(name, text)| {
            Ok(Setting {
                name,
                script: parse_into(&mut sources, Some(format!("--set {name}")), text)?,
            })
        };
        let settings: Vec<Setting<'_>> =
            settings.iter().map(parse).collect::<Result<_, Error>>()?;
        check::check(&self.script, &settings, &sources).map_err(|fault| sources.explain(&fault))
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.sources.text(self.script.body.span)).finish()
    }
}

fn parse_into(sources: &mut Sources, origin: Option<String>, text: &str) -> Result<Script, Error> {
    if text.len() > MAX_TEXT {
        let fault = Fault::limit("a program can be at most 16 MiB of text");
        return Err(sources.explain(&fault.help("shorten what repeats with `def`, `of` or a loop")));
    }
    parser::parse(sources.add(origin, normalize(text))).map_err(|fault| sources.explain(&fault))
}
