//! The values that a template can be given for its names.

use std::sync::Arc;

use crate::base::fault::{Result, Span};
use crate::die::{CustomDie, Die};
use crate::lang::normalize::Normalized;
use crate::lang::source::{Origin, Sources};
use crate::lang::syntax::ast::{
    self, Ast, Base, Block, Footprint, Script, Statement, Syntax, Term,
};
use crate::lang::syntax::parser;

/// What [`Template::bind`](crate::Template::bind) gives a name. A number, a text or a die turns
/// into one with `into`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Argument {
    /// A whole number.
    Number(i64),
    /// A text, which may hold any characters.
    Text(String),
    /// A die, which is rolled at each use of the name.
    Die(CustomDie),
    /// Anything that the dice language can say, such as `3 + d4`.
    Source(String),
}

impl Argument {
    /// Adds its text to `sources`. Only what was written is parsed.
    pub(super) fn to_script(&self, name: &str, sources: &mut Sources) -> Result<Script> {
        let origin = Origin::Setting(name.to_owned());
        let mut add = |text: String| {
            let source = sources.add_normalized(origin.clone(), Normalized::verbatim(text));
            Span { start: source.base, end: source.base + source.text().len() as u32 }
        };
        let value = match self {
            Self::Number(_) | Self::Source(_) => {
                return parser::parse(sources.add(origin, &self.stand_in()));
            }
            Self::Text(text) => Ast { kind: Syntax::Text, span: add(format!("\"{text}\"")) },
            Self::Die(die) => {
                let die = match die.numbers() {
                    Some(faces) => ast::Die::Numbers(Arc::clone(faces)),
                    None => {
                        let texts = die
                            .weights()
                            .map(|(text, weight)| (add(format!("\"{text}\"")), weight));
                        ast::Die::Texts(texts.collect())
                    }
                };
                let term = Term { base: Base::Dice(None, die), modifiers: Vec::new() };
                // A trace calls the die by the name.
                Ast { kind: Syntax::Term(Box::new(term)), span: add(name.to_owned()) }
            }
        };
        let body = Block { span: value.span, statements: vec![Statement::Expr(value)] };
        Ok(Script { body, footprint: Footprint { nodes: 1, mentions: Vec::new() } })
    }

    /// Source text of the same type, to try rewrites with.
    pub(super) fn stand_in(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(_) => "\"a\"".to_owned(),
            Self::Die(die) if die.numbers().is_some() => "d6".to_owned(),
            Self::Die(_) => "d{\"a\", \"b\"}".to_owned(),
            Self::Source(text) => text.clone(),
        }
    }
}

impl From<i64> for Argument {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<CustomDie> for Argument {
    fn from(die: CustomDie) -> Self {
        Self::Die(die)
    }
}

impl From<Die> for Argument {
    fn from(die: Die) -> Self {
        match CustomDie::try_from(die.clone()) {
            Ok(die) => Self::Die(die),
            // The parser says why it is too large.
            Err(_) => Self::Source(format!("d{}", die.sides())),
        }
    }
}
