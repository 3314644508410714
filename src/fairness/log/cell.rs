//! What one cell says.

/// What a workbook has in place of a formula that was never calculated.
pub const FORMULA: &str = "=formula";

/// A cell without its padding, or the brackets of a list that was pasted from a program.
pub fn bare(cell: &str) -> &str {
    // DOS ends a file with Ctrl-Z, and joined files have a byte-order mark inside.
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}' || c == '\u{feff}');
    let inside = cell.trim_matches(['[', ']', ' ']);
    if inside.is_empty() || whole_number(inside).is_some() {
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

/// `1-Jan-21` and `Jan 5, 2021` are dates, and `Seat 101` is not.
pub fn is_date(cell: &str) -> bool {
    let numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    digits >= 3 && numbers.count() >= 2 && cell.contains(['-', '/', ':', '.', ' '])
}

pub fn is_digits(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// The parts of a cell such as `4 1 6` or `4, 1, 6`. `3,5` is one part: it may be a decimal.
pub fn words(cell: &str) -> impl Iterator<Item = &str> {
    let is_decimal = cell.split_once(',').is_some_and(|(a, b)| is_digits(a) && is_digits(b));
    let is_separator = move |c: char| !is_decimal && (c.is_whitespace() || c == ',' || c == ';');
    cell.split(is_separator).map(bare).filter(|word| !word.is_empty())
}
