//! What a program gives.

use std::fmt;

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
    /// The dice of a `pool` variable, ascending. Only a trace or a state shows one; no output does.
    Pool(Box<[Value]>),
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
            Self::Pool(dice) => {
                let dice: Vec<String> = dice.iter().map(Self::to_string).collect();
                write!(f, "[{}]", dice.join(", "))
            }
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
