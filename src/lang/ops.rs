//! What the operators compute from plain numbers.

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
    /// The same for a place in a list of so many items.
    Item,
}

impl Binary {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Result<i64> {
        self.checked(a, b).ok_or_else(|| match (self, b) {
            (Self::Rank, _) => no_such_die(a, b),
            (Self::Item, _) => no_such_item(a, b),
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
            Self::Rank | Self::Item => (1..=b).contains(&a).then_some(a),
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

#[cold]
pub(crate) fn no_such_item(place: i64, length: i64) -> Fault {
    let message = format!("there is no item {place} in a list of {length}");
    Fault::new(ErrorKind::Invalid, message).help(format!("its items are 1 to {length}"))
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
