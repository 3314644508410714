//! What the operators and the pool functions compute from plain numbers.
//!
//! Types that hold operands are generic: `T` is an expression in a program, and `i64` once the
//! operands are known.

use std::cmp::Ordering;
use std::ops::Range;

use crate::base::error::ErrorKind;
use crate::base::fault::{Fault, Result, overflow};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Compare {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Compare {
    #[inline(always)]
    pub fn holds<T: Ord>(self, a: T, b: T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// The values whose answer against `value` differs from that of the one below.
    pub fn changes_at(self, value: i64) -> impl Iterator<Item = i64> {
        let at = (!matches!(self, Self::Greater | Self::AtMost)).then_some(value);
        let above = value.checked_add(1).filter(|_| !matches!(self, Self::Less | Self::AtLeast));
        at.into_iter().chain(above)
    }

    /// The same comparison, with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::NotEqual => self,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    DivideDown,
    DivideUp,
    DivideNearest,
    Remainder,
    Min,
    Max,
    Compare(Compare),
    /// Passes on a place in a pool of so many dice, and refuses one that has no die.
    Rank,
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Result<i64> {
        self.checked(a, b).ok_or_else(|| match (self, b) {
            (Self::Rank, _) => no_such_die(a, b),
            (_, 0) => division_by_zero(),
            _ => overflow(),
        })
    }

    #[inline(always)]
    pub fn checked(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::DivideDown => floor_divide(a, b).map(|(quotient, _)| quotient),
            Self::DivideUp => {
                floor_divide(a, b).map(|(quotient, rest)| quotient + i64::from(rest != 0))
            }
            Self::DivideNearest => floor_divide(a, b).map(|(quotient, rest)| {
                quotient + i64::from(2 * rest.unsigned_abs() >= b.unsigned_abs())
            }),
            // The quotient of the least number and -1 overflows, but its remainder does not.
            Self::Remainder if b == -1 => Some(0),
            Self::Remainder => floor_divide(a, b).map(|(_, rest)| rest),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Compare(compare) => Some(compare.holds(a, b).into()),
            Self::Rank => (1..=b).contains(&a).then_some(a),
        }
    }

    pub fn is_additive(self) -> bool {
        matches!(self, Self::Add | Self::Subtract)
    }
}

/// The quotient rounded down, and a remainder with the divisor's sign.
#[inline(always)]
fn floor_divide(a: i64, b: i64) -> Option<(i64, i64)> {
    let (quotient, rest) = (a.checked_div(b)?, a % b);
    Some(if rest != 0 && (rest < 0) != (b < 0) {
        (quotient - 1, rest + b)
    } else {
        (quotient, rest)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    Abs,
    Not,
    /// Passes on the count of a `repeat`, and refuses a negative one.
    Count,
}

impl Unary {
    #[inline]
    pub fn apply(self, a: i64) -> Result<i64> {
        match self {
            Self::Negate => a.checked_neg().ok_or_else(overflow),
            Self::Abs => a.checked_abs().ok_or_else(overflow),
            Self::Not => Ok((a == 0).into()),
            Self::Count => count(a).map(|_| a),
        }
    }
}

#[cold]
fn division_by_zero() -> Fault {
    Fault::new(ErrorKind::Arithmetic, "division by zero")
        .help("guard the division, as in `if b == 0 { 0 } else { a // b }`")
}

#[cold]
fn no_such_die(place: i64, size: i64) -> Fault {
    let invalid = |message: String| Fault::new(ErrorKind::Invalid, message);
    if place < 1 {
        return invalid(format!("there is no die number {place}"))
            .help("the highest die is `nth(1, p)`");
    }
    let message = match size {
        0 => "a die is needed here, but the pool is empty".to_owned(),
        _ => format!("there is no die number {place} in a pool of {size}"),
    };
    invalid(message).help(format!("test the pool first, as in `if size(p) >= {place} {{ ... }}`"))
}

/// A number of dice, items or passes.
#[inline]
pub(crate) fn count(number: i64) -> Result<u64> {
    u64::try_from(number).map_err(|_| {
        Fault::new(
            ErrorKind::Invalid,
            format!("a count cannot be negative, but this one is {number}"),
        )
        .help("hold it at zero with `max(0, ...)`")
    })
}

/// A comparison that each die takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test<T> {
    pub compare: Compare,
    pub value: T,
}

impl<T> Test<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Test<U>, E> {
        Ok(Test { compare: self.compare, value: f(&self.value)? })
    }
}

impl Test<i64> {
    #[inline]
    pub fn passes(&self, face: i64) -> bool {
        self.compare.holds(face, self.value)
    }

    /// Whether any face from `low` to `high` passes.
    pub fn passes_any(&self, low: i64, high: i64) -> bool {
        [low, high, self.value.clamp(low, high)].into_iter().any(|face| self.passes(face))
    }
}

/// Which of a pool's dice stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep<T> {
    Highest(T),
    Lowest(T),
    Drop { lowest: T, highest: T },
}

impl<T> Keep<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Keep<U>, E> {
        Ok(match self {
            Self::Highest(k) => Keep::Highest(f(k)?),
            Self::Lowest(k) => Keep::Lowest(f(k)?),
            Self::Drop { lowest, highest } => {
                Keep::Drop { lowest: f(lowest)?, highest: f(highest)? }
            }
        })
    }

    pub fn operands(&self) -> impl Iterator<Item = &T> {
        let (first, second) = match self {
            Self::Highest(k) | Self::Lowest(k) => (k, None),
            Self::Drop { lowest, highest } => (lowest, Some(highest)),
        };
        std::iter::once(first).chain(second)
    }
}

impl Keep<u64> {
    /// The positions that stay in an ascending pool of `size` dice.
    pub fn range(self, size: u64) -> Range<u64> {
        match self {
            Self::Highest(k) => size.saturating_sub(k)..size,
            Self::Lowest(k) => 0..k.min(size),
            Self::Drop { lowest, highest } => {
                lowest.min(size)..size.saturating_sub(highest).max(lowest.min(size))
            }
        }
    }
}

/// A way to read one number from a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading<T> {
    Sum,
    Size,
    /// The dice that pass the first test, less those that pass the second.
    Successes(Test<T>, Option<Test<T>>),
    /// Occurrences of the text with this number.
    Symbols(T),
    LargestSet,
    Sets(T),
    LongestRun,
}

impl<T> Reading<T> {
    pub fn map<U, E>(&self, f: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Reading<U>, E> {
        Ok(match self {
            Self::Sum => Reading::Sum,
            Self::Size => Reading::Size,
            Self::Successes(success, failure) => Reading::Successes(
                success.map(f)?,
                failure.as_ref().map(|test| test.map(f)).transpose()?,
            ),
            Self::Symbols(text) => Reading::Symbols(f(text)?),
            Self::LargestSet => Reading::LargestSet,
            Self::Sets(size) => Reading::Sets(f(size)?),
            Self::LongestRun => Reading::LongestRun,
        })
    }

    pub fn operands(&self) -> impl Iterator<Item = &T> {
        let (first, second) = match self {
            Self::Successes(success, failure) => {
                (Some(&success.value), failure.as_ref().map(|test| &test.value))
            }
            Self::Symbols(operand) | Self::Sets(operand) => (Some(operand), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// Whether the reading is a sum of one score for each die.
    pub fn is_additive(&self) -> bool {
        matches!(self, Self::Sum | Self::Size | Self::Successes(..) | Self::Symbols(_))
    }
}

impl Reading<i64> {
    pub fn validated(self, texts: &[String]) -> Result<Self> {
        let invalid = |message: String| Fault::new(ErrorKind::Invalid, message);
        match self {
            Self::Sets(size) if size < 1 => {
                Err(invalid(format!("a set has at least one die, not {size}"))
                    .help("`sets(p, 2)` counts pairs"))
            }
            Self::Symbols(text) if texts[text as usize].is_empty() => {
                Err(invalid("the symbol to count is empty".into())
                    .help("`count(p == \"\")` counts blank faces"))
            }
            _ => Ok(self),
        }
    }

    /// What one die adds to an additive reading.
    #[inline]
    pub fn score(&self, face: i64, texts: &[String]) -> i64 {
        match self {
            Self::Sum => face,
            Self::Successes(success, failure) => {
                i64::from(success.passes(face))
                    - i64::from(failure.is_some_and(|test| test.passes(face)))
            }
            Self::Symbols(text) => {
                texts[face as usize].matches(&texts[*text as usize]).count() as i64
            }
            _ => 1,
        }
    }

    /// Reads a pool, which it may reorder.
    pub fn read(&self, dice: &mut [i64], texts: &[String]) -> Result<i64> {
        if self.is_additive() {
            // A pool has no order, so only its final sum can overflow.
            let sum: i128 = dice.iter().map(|&face| i128::from(self.score(face, texts))).sum();
            return i64::try_from(sum).map_err(|_| overflow());
        }
        dice.sort_unstable();
        let sets = dice.chunk_by(|a, b| a == b).map(<[i64]>::len);
        let answer = match self {
            Self::Sets(size) => sets.filter(|&len| len as i64 == *size).count(),
            Self::LargestSet => sets.max().unwrap_or(0),
            _ => {
                let runs = dice.chunk_by(|a, b| a.abs_diff(*b) <= 1);
                runs.map(|run| run[0].abs_diff(run[run.len() - 1]) as usize + 1).max().unwrap_or(0)
            }
        };
        Ok(answer as i64)
    }
}

/// How many pairs `attack` wins outright, when both pools are paired off from the top.
pub(crate) fn beats(attack: &mut [i64], defence: &mut [i64]) -> i64 {
    attack.sort_unstable();
    defence.sort_unstable();
    attack.iter().rev().zip(defence.iter().rev()).filter(|(a, d)| a > d).count() as i64
}

/// The dice that are left after each of `cancelling` removes one equal die.
pub(crate) fn without(dice: &mut [i64], cancelling: &mut [i64]) -> Vec<i64> {
    dice.sort_unstable();
    cancelling.sort_unstable();
    let mut next = 0;
    let survives = |&face: &i64| loop {
        match cancelling.get(next).map(|other| other.cmp(&face)) {
            None | Some(Ordering::Greater) => return true,
            Some(order) => {
                next += 1;
                if order.is_eq() {
                    return false;
                }
            }
        }
    };
    dice.iter().copied().filter(survives).collect()
}

/// The pool after `current` among those that `whole` contains: by size, and then by their lowest
/// dice. After the last comes `whole` again.
pub(crate) fn next_subset(whole: &mut [i64], current: &mut [i64]) -> Vec<i64> {
    whole.sort_unstable();
    current.sort_unstable();
    for place in (0..current.len()).rev() {
        let higher = &whole[whole.partition_point(|&die| die <= current[place])..];
        if let Some(end) = higher.get(..current.len() - place) {
            return [&current[..place], end].concat();
        }
    }
    whole[..whole.len().min(current.len() + 1)].to_vec()
}
