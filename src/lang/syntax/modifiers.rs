//! How modifiers are spelled, here and in other dice tools.

use crate::lang::ops::{Compare, Test};

/// The `t` modifier for a test that is `==`, `<=` or `>=`.
pub(crate) fn success_modifier(Test { compare, value }: Test<i64>) -> String {
    match compare {
        Compare::AtLeast if value >= 0 => format!("t{value}"),
        Compare::Equal => format!("t={value}"),
        _ => format!("t{}{value}", compare.symbol()),
    }
}

/// The faces that pass, in words: "8 or more".
pub(crate) fn faces_of(Test { compare, value }: Test<i64>) -> String {
    match compare {
        Compare::AtLeast => format!("{value} or more"),
        Compare::AtMost => format!("{value} or less"),
        _ => value.to_string(),
    }
}

/// The dice that pass, in words: "dice that show 8 or more".
pub(crate) fn counted_dice(test: Test<i64>) -> String {
    format!("dice that show {}", faces_of(test))
}
