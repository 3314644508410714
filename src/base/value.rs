//! What a program gives.

use std::fmt;
use std::sync::Arc;

/// What an output gives: a number, a text, or a record or a list of those.
///
/// Numbers order by size, texts by code point, and records and lists by their parts in turn.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A whole number. A comparison gives 1 or 0.
    Number(i64),
    /// A text such as `"win"`, without its quotes.
    Text(String),
    /// The dice of a `pool` variable, ascending. Only a trace or a state shows one; no output does.
    Pool(Box<[Value]>),
    /// Named numbers or texts, in the order in which they are written.
    Record(Box<[(Arc<str>, Value)]>),
    /// Numbers, texts or records, in order.
    List(Box<[Value]>),
    /// What an output gives in a play in which its own `given` does not hold.
    Missing,
}

impl Value {
    /// The number, if this is one.
    pub fn as_number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The field of a record that has this name.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(own, _)| **own == *name).map(|(_, value)| value)
    }

    /// The numbers and texts of a record or a list, in the order of
    /// [`Output::fields`](crate::Output::fields). Any other value gives itself.
    pub fn parts(&self) -> Vec<&Value> {
        match self {
            Self::Record(fields) => fields.iter().map(|(_, value)| value).collect(),
            Self::List(items) => items.iter().flat_map(Self::parts).collect(),
            _ => vec![self],
        }
    }

    /// As it is written in a program.
    pub(crate) fn literal(&self) -> String {
        match self {
            Self::Text(text) => format!("\"{text}\""),
            Self::Pool(dice) => {
                format!("pool({})", Vec::from_iter(dice.iter().map(Self::literal)).join(", "))
            }
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Pool(dice) => {
                write!(f, "[{}]", joined(dice.iter().map(Self::to_string).collect()))
            }
            Self::List(items) => {
                write!(f, "[{}]", joined(items.iter().map(Self::literal).collect()))
            }
            Self::Record(fields) => {
                let field =
                    |(name, value): &(Arc<str>, Self)| format!("{name}: {}", value.literal());
                write!(f, "({})", joined(fields.iter().map(field).collect()))
            }
            Self::Missing => f.write_str("no value"),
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
