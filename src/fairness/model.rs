//! What a die is supposed to be.

use std::sync::Arc;

use crate::base::error::{Error, ErrorKind};
use crate::base::value::Value;
use crate::exact::odds::Odds;
use crate::program::Program;

const MAX_FACES: usize = 10_000;

/// The faces that a die should show, with their chances. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    name: String,
    faces: Arc<[(Value, f64)]>,
}

impl Model {
    /// The model of a program with one output, such as `d20`, `2d6` or `d{"H", "T"}`.
    ///
    /// # Errors
    ///
    /// If the program is not valid, or as for [`from_odds`](Self::from_odds).
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::from_odds(text.trim(), &Program::parse(text)?.odds()?)
    }

    /// The model of a program's odds.
    ///
    /// # Errors
    ///
    /// Unless there is one output, with from 2 to 10,000 outcomes and nothing beyond them.
    pub fn from_odds(name: &str, odds: &[Odds]) -> Result<Self, Error> {
        let refuse = |why: &str, help: &str| {
            Err(Error::plain(ErrorKind::Invalid, format!("`{name}` {why}")).with_help(help))
        };
        match odds {
            [odds] if !odds.unresolved().is_zero() || !odds.never_ends().is_zero() => refuse(
                "has no end to its outcomes",
                "log the plain rolls, or cap the model, as in `min(d6!o, 12)`",
            ),
            [odds] if odds.outcomes().len() < 2 => {
                refuse("has only one outcome, so there is nothing to test", "try `d6`")
            }
            [odds] if odds.outcomes().len() > MAX_FACES => {
                refuse("has more than 10,000 outcomes", "log each die by itself")
            }
            [odds] => {
                let faces =
                    odds.outcomes().map(|(value, chance)| (value, chance.to_f64().max(1e-250)));
                Ok(Self { name: name.to_owned(), faces: faces.collect() })
            }
            _ => refuse("has several outputs", "a model has one, as `d20` and `2d6` do"),
        }
    }

    /// The name that reports show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each face with its chance, ascending.
    pub fn faces(&self) -> &[(Value, f64)] {
        &self.faces
    }

    pub(super) fn place(&self, value: &Value) -> Option<usize> {
        self.faces.binary_search_by(|(face, _)| face.cmp(value)).ok()
    }

    /// Whether its faces are 1 to some number.
    pub(super) fn counts_from_one(&self) -> bool {
        self.faces.iter().zip(1..).all(|((face, _), number)| *face == Value::Number(number))
    }
}
