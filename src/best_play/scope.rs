//! Which of a game's positions a piece of advice has looked at.

use crate::base::value::Value;
use crate::base::words::listed;

#[derive(Clone, PartialEq)]
pub(crate) enum Scope {
    Whole,
    /// The game has no last position, and these are the ones that a play gets to in practice.
    Followed,
    FirstPass,
    /// Every pass that starts with these values, as they were asked for.
    PassesWith(Vec<(String, String)>),
    /// The pass that starts with these values, out of so many that were asked for.
    OnePass(Vec<(String, Value)>, usize),
}

impl Scope {
    /// The passes in words, such as "in the first pass". `None` if it is not about passes.
    pub fn passes(&self) -> Option<String> {
        match self {
            Self::Whole | Self::Followed => None,
            Self::FirstPass => Some("in the first pass".to_owned()),
            Self::PassesWith(at) => Some(format!("in the passes that start with {}", values(at))),
            Self::OnePass(start, _) => {
                Some(format!("in the pass that starts with {}", values(start)))
            }
        }
    }
}

/// `a = 1 and b = 2`
pub(crate) fn values(pairs: &[(impl AsRef<str>, impl std::fmt::Display)]) -> String {
    let each = pairs.iter().map(|(name, value)| format!("{} = {value}", name.as_ref()));
    listed(&each.collect::<Vec<_>>())
}
