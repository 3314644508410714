//! Values of a goal as text.

use crate::lang::compiled::Output;
use crate::report::numbers::{percent, rounded, rounded_percent};
use crate::report::options::Options;

/// The mean of a goal, or a difference of two. For a question it is a chance.
pub(super) fn amount(goal: &Output, value: f64, options: &Options) -> String {
    let decimals = options.decimals_or(4);
    let is_tiny = |least: f64| value != 0.0 && value.abs() < least && options.digits.is_none();
    match goal.is_yes_no() {
        true if is_tiny(1e-6) => percent(value),
        true => rounded_percent(value, decimals) + "%",
        false if is_tiny(1e-4) => format!("{value:.1e}"),
        false => rounded(value, decimals),
    }
}
