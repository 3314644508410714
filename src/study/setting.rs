//! A name with the values to try for it.

use crate::base::error::{Error, ErrorKind};
use crate::base::hint::Change;
use crate::program::template::Template;

/// The most cases that one program of a study may have.
pub(super) const MAX_COMBINATIONS: usize = 10_000;

/// A `def` to replace or supply, with one value or with several to sweep over.
///
/// | Written | Values |
/// | --- | --- |
/// | `d8 + 2` | That one |
/// | `1..5` | Each whole number from 1 to 5 |
/// | `4..12..2` | 4, 6, 8, 10 and 12 |
/// | `d6,dw{1, 3},2d4` | Each item of the list. An item may be a range |
///
/// ```
/// let sides = astragal::study::Setting::new("sides", "4..8..2,20")?;
/// assert_eq!(sides.values(), ["4", "6", "8", "20"]);
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub(crate) name: String,
    pub(crate) values: Vec<String>,
    /// It was written as a list or a range, even if that holds one value.
    pub(crate) is_swept: bool,
}

impl Setting {
    /// Reads a value, a range or a list.
    ///
    /// # Errors
    ///
    /// If a range is empty, there are more than 10,000 values, or the text has two meanings, as
    /// `1,000` and `10-20` have. The values themselves are checked with the program that they go into.
    pub fn new(name: &str, written: &str) -> Result<Self, Error> {
        let (name, written) = (name.trim(), written.trim());
        // In a valid roll, any comma belongs to the roll.
        let is_roll = Template::parse(written).is_ok();
        let items = if is_roll { vec![written] } else { items(written) };
        refuse_dashed_ranges(name, &items)?;
        if !is_roll {
            refuse_grouped_digits(name, &items)?;
            refuse_other_spellings(name, &items)?;
        }

        let mut setting =
            Self { name: name.to_owned(), values: Vec::new(), is_swept: items.len() > 1 };
        for item in &items {
            match Steps::read(item) {
                Some(steps) => {
                    setting.is_swept = true;
                    setting.values.extend(steps.values()?);
                }
                None if setting.is_swept && item.trim().is_empty() => {
                    return Err(empty_item(name, &items));
                }
                None => setting.values.push(item.trim().to_owned()),
            }
            if setting.values.len() > MAX_COMBINATIONS {
                return Err(too_many());
            }
        }
        Ok(setting)
    }

    /// The `def` that it replaces or supplies.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its values in the dice language, in order.
    pub fn values(&self) -> &[String] {
        &self.values
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn items(list: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let (mut start, mut depth, mut is_quoted) = (0, 0, false);
    for (at, c) in list.char_indices() {
        match c {
            '"' | '“' | '”' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth -= 1,
            ',' if depth == 0 => {
                items.push(&list[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    items.push(&list[start..]);
    items
}

/// `1,000`, `2,500` and `0..2,500` may each hold one number. `100,200` and `2, 500` are lists.
fn refuse_grouped_digits(name: &str, items: &[&str]) -> Result<(), Error> {
    let digits = |item: &str| item.bytes().take_while(u8::is_ascii_digit).count();
    let is_number = |item: &str| item.trim().parse::<i64>().is_ok();
    let ends_short = |item: &str| {
        let last_digits = item.bytes().rev().take_while(u8::is_ascii_digit).count();
        (1..=2).contains(&last_digits)
    };
    let rest = &items[1..];
    let has_padded_item = rest.iter().any(|item| item.starts_with('0') && digits(item) == 3);
    let could_group = items.windows(2).any(|two| ends_short(two[0]) && digits(two[1]) == 3);
    // Such as `10,100,1000`, which could not be one number.
    let is_plain_list =
        items.iter().all(|item| is_number(item)) && rest.iter().any(|item| digits(item) != 3);
    if !has_padded_item && (!could_group || is_plain_list) {
        return Ok(());
    }

    let mut joined = items[0].to_owned();
    for item in rest {
        if digits(item) != 3 {
            joined.push(',');
        }
        joined.push_str(item);
    }
    let message = format!("the commas in `{}` could make a list or group digits", items.join(","));
    let mut error = Error::plain(ErrorKind::Ambiguous, message)
        .with_hint("if they group digits", set(name, joined));
    if !has_padded_item {
        error = error.with_hint("for a list", set(name, items.join(", ")));
    }
    Err(error)
}

/// `10-20` is a difference in a program, but people write a range that way.
fn refuse_dashed_ranges(name: &str, items: &[&str]) -> Result<(), Error> {
    let ends = |item: &str| {
        let (low, high) = item.rsplit_once(['-', '–', '−'])?;
        let (low, high): (i64, i64) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
        (low < high).then_some((low, high))
    };
    let Some(dashed) = items.iter().find(|item| ends(item).is_some()) else { return Ok(()) };
    let with = |write: fn((i64, i64)) -> String| {
        let mend = |item: &&str| ends(item).map_or_else(|| item.trim().to_owned(), write);
        set(name, items.iter().map(mend).collect::<Vec<_>>().join(", "))
    };
    let message = format!("`{}` could be a range or a difference", dashed.trim());
    Err(Error::plain(ErrorKind::Ambiguous, message)
        .with_hint("for a range", with(|(low, high)| format!("{low}..{high}")))
        .with_hint("for a difference", with(|(low, high)| format!("({low} - {high})"))))
}

/// Ranges that do not go up, and ranges and lists that are written as in other languages.
fn refuse_other_spellings(name: &str, items: &[&str]) -> Result<(), Error> {
    let mend = |item: &&str| {
        let words: Vec<&str> = item.split_whitespace().collect();
        if words.iter().all(|word| word.parse::<i64>().is_ok()) {
            return words.join(", ");
        }
        let range = Steps::read(&item.replace("...", "..").replace("..=", ".."));
        range.map_or_else(|| item.trim().to_owned(), |range| range.upwards())
    };
    for item in items {
        let is_valid = match Steps::read(item) {
            Some(steps) => steps.low <= steps.high && steps.step >= 1,
            None => mend(item) == item.trim() && !is_range_of_others(item),
        };
        if is_valid {
            continue;
        }
        let message = format!(
            "`{}` is neither a rising range, such as `4..12..2`, nor a list, such as `d4,d6`",
            item.trim()
        );
        let error = Error::plain(ErrorKind::Syntax, message);
        if is_range_of_others(item) {
            return Err(
                error.with_help("a range goes over whole numbers; list other values with commas")
            );
        }
        let mended: Vec<String> = items.iter().map(mend).collect();
        return Err(error.with_hint("for those values", set(name, mended.join(", "))));
    }
    Ok(())
}

/// Such as `d4..d8`, or `0.1..0.5`.
fn is_range_of_others(item: &str) -> bool {
    let has_decimals = item.split("..").any(|end| end.trim_start_matches('.').contains('.'));
    let has_other_ends = has_decimals || item.contains(char::is_alphabetic);
    item.contains("..") && !item.contains(['{', '(', '"']) && has_other_ends
}

/// `low..high` or `low..high..step`.
struct Steps {
    low: i64,
    high: i64,
    step: i64,
}

impl Steps {
    fn read(text: &str) -> Option<Self> {
        let numbers: Option<Vec<i64>> =
            text.split("..").map(|number| number.trim().parse().ok()).collect();
        match numbers?[..] {
            [low, high] => Some(Self { low, high, step: 1 }),
            [low, high, step] => Some(Self { low, high, step }),
            _ => None,
        }
    }

    /// The same range, written from its lower end.
    fn upwards(&self) -> String {
        let range = format!("{}..{}", self.low.min(self.high), self.low.max(self.high));
        match self.step.unsigned_abs() {
            0 | 1 => range,
            step => format!("{range}..{step}"),
        }
    }

    fn values(&self) -> Result<Vec<String>, Error> {
        let Self { low, high, step } = *self;
        let steps = low.abs_diff(high) / step.unsigned_abs();
        if steps >= MAX_COMBINATIONS as u64 {
            return Err(too_many());
        }
        let value = |taken: u64| i128::from(low) + i128::from(taken) * i128::from(step);
        Ok((0..=steps).map(|taken| value(taken).to_string()).collect())
    }
}

fn set(name: &str, value: String) -> [Change; 1] {
    [Change::Set { name: name.to_owned(), value }]
}

fn empty_item(name: &str, items: &[&str]) -> Error {
    let error = Error::plain(ErrorKind::Syntax, format!("the list for `{name}` has an empty item"));
    let filled: Vec<&str> =
        items.iter().map(|item| item.trim()).filter(|item| !item.is_empty()).collect();
    if filled.is_empty() {
        return error.with_help("write the values between the commas, as in `4,6,8`");
    }
    error.with_hint("to leave it out", set(name, filled.join(", ")))
}

pub(super) fn too_many() -> Error {
    Error::plain(ErrorKind::Limit, "a sweep can have at most 10,000 combinations")
        .with_help("narrow the ranges, or take larger steps, as in `0..1000..50`")
}
