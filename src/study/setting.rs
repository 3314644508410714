//! A name with the values to try for it.

use crate::error::{Error, ErrorKind};
use crate::hint::Change;
use crate::lang::template::Template;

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
    /// If a range is empty, there are more than 10,000 values, or a list could also be one number,
    /// as `1,000` could. The values themselves are checked with the program that they go into.
    pub fn new(name: &str, written: &str) -> Result<Self, Error> {
        let (name, written) = (name.trim(), written.trim());
        // In a valid roll, any comma belongs to the roll.
        let items = if Template::parse(written).is_ok() { vec![written] } else { items(written) };
        refuse_grouped_digits(name, &items)?;

        let mut setting =
            Self { name: name.to_owned(), values: Vec::new(), is_swept: items.len() > 1 };
        for item in &items {
            match Steps::read(item) {
                Some(steps) => {
                    setting.is_swept = true;
                    setting.values.extend(steps.values(name)?);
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

/// `1,000` and `2,500` may each be one number. `100,200` and `2, 500` are taken for lists.
fn refuse_grouped_digits(name: &str, items: &[&str]) -> Result<(), Error> {
    let digits = |item: &str| item.bytes().take_while(u8::is_ascii_digit).count();
    let is_group = |item: &&str| item.len() == 3 && digits(item) == 3;
    let is_padded = |item: &&str| item.starts_with('0') && digits(item) == 3;
    let (first, rest) = (items[0].trim_start_matches('-'), &items[1..]);
    let is_short_number = (1..=2).contains(&first.len()) && digits(first) == first.len();
    let is_one_number = is_short_number && !rest.is_empty() && rest.iter().all(is_group);
    let has_padded_item = rest.iter().any(is_padded);
    if !is_one_number && !has_padded_item {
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

    fn values(&self, name: &str) -> Result<Vec<String>, Error> {
        let Self { low, high, step } = *self;
        if low > high || step < 1 {
            let mut mended = format!("{}..{}", low.min(high), low.max(high));
            if step.unsigned_abs() > 1 {
                mended += &format!("..{}", step.unsigned_abs());
            }
            let message = format!("a range for `{name}` must go up, in steps of 1 or more");
            return Err(Error::plain(ErrorKind::Invalid, message)
                .with_hint("to go from the lower end to the higher", set(name, mended)));
        }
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
