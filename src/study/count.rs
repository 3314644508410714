//! Numbers of plays, as people type them.

use crate::base::error::{Error, ErrorKind};

/// Letters that stand for so many zeros.
const UNITS: [(char, u8); 4] = [('k', 3), ('m', 6), ('b', 9), ('g', 9)];

/// Reads a count such as `1000000`, `1,000,000`, `1_000_000`, `1e6`, `10k` or `2.5M`.
///
/// ```
/// assert_eq!(astragal::study::parse_count("2.5k")?, 2500);
/// # Ok::<(), astragal::Error>(())
/// ```
///
/// # Errors
///
/// If it is not a whole number from 0 to about 9e18, or is doubtful, as `1.000` and `1,5` are.
pub fn parse_count(text: &str) -> Result<u64, Error> {
    let text = text.trim();
    if text.starts_with('-') {
        return Err(invalid("a count cannot be negative"));
    }
    let lower = text.trim_start_matches('+').to_ascii_lowercase();
    let (number, exponent) = split_exponent(&lower).ok_or_else(not_a_count)?;
    let number = number.trim_end();
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    // `1.000` is a thousand in some places and one in others.
    if exponent == 0 && decimals == "000" {
        return Err(invalid(&format!("write that as {whole} or as {whole}000")));
    }
    let is_well_grouped =
        whole.split([',', ' ']).skip(1).all(|group| group.len() == 3) && !whole.starts_with(',');
    let decimals = decimals.trim_end_matches('0');
    let digits = whole.replace([',', '_', ' '], "") + decimals;
    if digits.is_empty() || !is_well_grouped || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(not_a_count());
    }
    let Some(zeros) = usize::from(exponent).checked_sub(decimals.len()) else {
        return Err(invalid("a count is a whole number"));
    };
    match (digits + &"0".repeat(zeros)).parse::<i64>() {
        Ok(count) => Ok(count.unsigned_abs()),
        Err(_) => Err(invalid("that is too many; the most is 9e18")),
    }
}

/// The number, and the power of ten that its unit or exponent stands for.
fn split_exponent(text: &str) -> Option<(&str, u8)> {
    for (unit, zeros) in UNITS {
        if let Some(number) = text.strip_suffix(unit) {
            return Some((number, zeros));
        }
    }
    match text.split_once('e') {
        Some((number, exponent)) => Some((number, exponent.parse().ok()?)),
        None => Some((text, 0)),
    }
}

fn invalid(message: &str) -> Error {
    Error::plain(ErrorKind::Invalid, message)
}

fn not_a_count() -> Error {
    invalid("that is not a count; try a whole number such as 1000, 1e6 or 10k")
}
