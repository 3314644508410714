//! Tests on one die, joined by `and` and `or`.

use super::ops::Test;

/// `T` is an expression in a program, and a number once the operands are known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Filter<T> {
    Test(Test<T>),
    All(Vec<Filter<T>>),
    Any(Vec<Filter<T>>),
}

impl<T> Filter<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Filter<U>, E> {
        let mut each =
            |parts: &[Self]| parts.iter().map(|part| part.map(f)).collect::<Result<_, E>>();
        Ok(match self {
            Self::All(parts) => Filter::All(each(parts)?),
            Self::Any(parts) => Filter::Any(each(parts)?),
            Self::Test(test) => Filter::Test(test.map(f)?),
        })
    }

    pub fn operands(&self) -> Vec<&T> {
        match self {
            Self::Test(test) => vec![&test.value],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::operands).collect(),
        }
    }

    /// The filter that passes the dice which this one fails.
    pub fn opposite(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::opposite).collect();
        match self {
            Self::Test(test) => Self::Test(Test { compare: test.compare.opposite(), ..test }),
            Self::All(parts) => Self::Any(each(parts)),
            Self::Any(parts) => Self::All(each(parts)),
        }
    }
}

impl Filter<i64> {
    pub fn passes(&self, face: i64) -> bool {
        match self {
            Self::Test(test) => test.passes(face),
            Self::All(parts) => parts.iter().all(|part| part.passes(face)),
            Self::Any(parts) => parts.iter().any(|part| part.passes(face)),
        }
    }
}
