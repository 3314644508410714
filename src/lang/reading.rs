//! The ways to read one number from a pool.
//!
//! `T` is an expression in a program, and `i64` once it is known.

use super::ops::Test;
use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading<T> {
    /// Adds up a score for each die, so the dice need not be sorted or even kept.
    Additive(Score<T>),
    /// Looks at the dice side by side, in order.
    Sorted(Pattern<T>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Score<T> {
    /// The face itself.
    Sum,
    /// 1 for each die.
    Size,
    /// 1 for passing the first test, less 1 for passing the second.
    Successes(Test<T>, Option<Test<T>>),
    /// Occurrences of the text with this number.
    Symbols(T),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern<T> {
    LargestSet,
    Sets(T),
    LongestRun,
}

impl<T> Reading<T> {
    pub const SUM: Self = Self::Additive(Score::Sum);
    pub const SIZE: Self = Self::Additive(Score::Size);

    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Reading<U>, E> {
        Ok(match self {
            Self::Additive(score) => Reading::Additive(score.map(f)?),
            Self::Sorted(pattern) => Reading::Sorted(pattern.map(f)?),
        })
    }

    pub fn operands(&self) -> impl Iterator<Item = &T> {
        let (first, second) = match self {
            Self::Additive(Score::Successes(success, failure)) => {
                (Some(&success.value), failure.as_ref().map(|test| &test.value))
            }
            Self::Additive(Score::Symbols(operand)) | Self::Sorted(Pattern::Sets(operand)) => {
                (Some(operand), None)
            }
            Self::Additive(Score::Sum | Score::Size)
            | Self::Sorted(Pattern::LargestSet | Pattern::LongestRun) => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The most that the size of the answer can be, for so many dice whose sizes add up to `total`.
    pub fn largest(&self, dice: f64, total: f64) -> f64 {
        match self {
            Self::Additive(Score::Sum) => total,
            Self::Additive(Score::Size | Score::Successes(..) | Score::Symbols(_))
            | Self::Sorted(Pattern::LargestSet | Pattern::Sets(_) | Pattern::LongestRun) => dice,
        }
    }
}

impl Reading<i64> {
    pub fn validated(self, texts: &[String]) -> Result<Self> {
        match self {
            Self::Additive(score) => score.validated(texts).map(Self::Additive),
            Self::Sorted(pattern) => pattern.validated().map(Self::Sorted),
        }
    }
}

impl<T> Score<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Score<U>, E> {
        Ok(match self {
            Self::Sum => Score::Sum,
            Self::Size => Score::Size,
            Self::Successes(success, failure) => {
                Score::Successes(success.map(f)?, failure.as_ref().map(|it| it.map(f)).transpose()?)
            }
            Self::Symbols(text) => Score::Symbols(f(text)?),
        })
    }
}

impl Score<i64> {
    pub fn validated(self, texts: &[String]) -> Result<Self> {
        if matches!(self, Self::Symbols(text) if texts[text as usize].is_empty()) {
            let fault = Fault::new(ErrorKind::Invalid, "the symbol to count is empty");
            return Err(fault.help("`count(p == \"\")` counts blank faces"));
        }
        Ok(self)
    }

    /// What one die adds.
    #[inline]
    pub fn of(&self, face: i64, texts: &[String]) -> i64 {
        match self {
            Self::Sum => face,
            Self::Size => 1,
            Self::Successes(success, failure) => {
                i64::from(success.passes(face))
                    - i64::from(failure.is_some_and(|it| it.passes(face)))
            }
            Self::Symbols(text) => {
                texts[face as usize].matches(&texts[*text as usize]).count() as i64
            }
        }
    }

    /// The faces between which all score alike. `None` if any two may differ.
    pub fn thresholds(&self) -> Option<Vec<i64>> {
        match self {
            Self::Sum | Self::Symbols(_) => None,
            Self::Size | Self::Successes(..) => {
                Some(Reading::Additive(*self).operands().copied().collect())
            }
        }
    }
}

impl<T> Pattern<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Pattern<U>, E> {
        Ok(match self {
            Self::LargestSet => Pattern::LargestSet,
            Self::Sets(size) => Pattern::Sets(f(size)?),
            Self::LongestRun => Pattern::LongestRun,
        })
    }
}

impl Pattern<i64> {
    pub fn validated(self) -> Result<Self> {
        if let Self::Sets(size @ ..1) = self {
            let message = format!("a set has at least one die, not {size}");
            return Err(Fault::new(ErrorKind::Invalid, message).help("`sets(p, 2)` counts pairs"));
        }
        Ok(self)
    }
}
