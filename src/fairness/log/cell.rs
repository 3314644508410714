//! What one cell says.

use unicode_normalization::UnicodeNormalization;

/// What a workbook has in place of a formula that was never calculated.
pub const FORMULA: &str = "=formula";

/// A cell without its padding, or the brackets of a list that was pasted from a program.
pub fn bare(cell: &str) -> &str {
    // DOS ends a file with Ctrl-Z, and joined files have a byte-order mark inside.
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}' || c == '\u{feff}');
    let inside = cell.trim_matches(['[', ']', ' ']);
    // R starts each line of a vector with its position, as `[21]`.
    let is_position = cell.starts_with('[') && cell.ends_with(']');
    if inside.is_empty() || !is_position && whole_number(inside).is_some() {
        return inside;
    }
    // `csv` leaves the quotes that come after a space.
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Reads `4`, `+4`, `4.0` and `4,0`.
pub fn whole_number(cell: &str) -> Option<i64> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    // NumPy writes `4.000e+00`.
    if cell.contains(['e', 'E']) {
        let number: f64 = cell.parse().ok()?;
        let is_whole = cell.contains(['.', '+']) && number.fract() == 0.0 && number.abs() < 1e15;
        return is_whole.then_some(number as i64);
    }
    // A spreadsheet marks a number that is kept as text with an apostrophe.
    let cell = cell.trim_start_matches('\'');
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, zeros)) if zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => cell,
    };
    match whole.strip_prefix(['−', '–']) {
        Some(size) => size.parse::<i64>().ok()?.checked_neg(),
        None => whole.parse().ok(),
    }
}

/// Reads a count, which may have thousands separators: `3,000` is three thousand.
pub fn count(cell: &str) -> Option<u64> {
    let is_separator = |c: char| ",.'’_".contains(c) || c.is_whitespace();
    let mut groups = cell.split(is_separator);
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3);
    if is_grouped {
        cell.replace(is_separator, "").parse().ok()
    } else {
        u64::try_from(whole_number(cell)?).ok()
    }
}

/// Whether a cell stands for no value: it is empty, `NA`, or a spreadsheet's error such as `#REF!`.
pub fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 7] = ["", "NA", "N/A", "#N/A", "#NV", "NaN", "null"];
    let is_error = cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(' ');
    is_error || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub fn is_formula(cell: &str) -> bool {
    cell.strip_prefix('=').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// Whether a cell could name a die or a person. `Seat 101` could, and `Jan 5, 2021` not.
pub fn is_name(cell: &str) -> bool {
    let numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    let is_date = digits >= 3 && numbers.count() >= 2 && !cell.contains(['d', 'D']);
    !is_date && cell.contains(|c: char| c.is_alphabetic() || c == '#' || !c.is_ascii())
}

pub fn is_digits(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// `3,5` may be a decimal, or a list of two rolls.
pub fn is_decimal(cell: &str) -> bool {
    cell.split_once(',').is_some_and(|(whole, part)| is_digits(whole) && is_digits(part))
}

/// The parts of a cell such as `4 1 6` or `[4, 1, 6]`.
pub fn parts(cell: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    cell.trim_matches(['[', ']']).split(is_separator).filter(|part| !part.is_empty())
}

/// What is the same for names that differ only in case, spaces or Unicode form.
pub fn folded(name: &str) -> String {
    name.nfkc().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}
