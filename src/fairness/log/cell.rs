//! What one cell says.

use rustc_hash::FxHashMap;

use crate::fairness::model::Model;
use crate::formula;
use crate::lang::program::Value;

/// Without a model, values from 0 to this are kept, and the die is chosen afterwards.
pub(super) const LARGEST_GUESSED: usize = 100;

/// Reads `4`, `+4`, `4.0` and `4,0`.
pub(super) fn whole_number(cell: &str) -> Option<i64> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    // NumPy writes `4.000e+00`.
    if cell.contains(['e', 'E']) {
        return cell
            .parse::<f64>()
            .ok()
            .filter(|number| {
                cell.contains(['.', '+']) && number.fract() == 0.0 && number.abs() < 1e15
            })
            .map(|number| number as i64);
    }
    // A spreadsheet marks a number that is kept as text with an apostrophe.
    let cell = cell.trim_start_matches('\'');
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, zeros)) if zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => cell,
    };
    whole.replacen(['−', '–'], "-", 1).parse().ok()
}

/// Reads a count, which may have thousands separators. `3,000` is three thousand, unless
/// `has_decimals` says that the whole column is written with three zeros.
pub(super) fn count(cell: &str, has_decimals: bool) -> Option<u64> {
    let is_separator = |c: char| ",.'’_".contains(c) || c.is_whitespace();
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, zeros))
            if zeros.bytes().all(|byte| byte == b'0') && (zeros.len() != 3 || has_decimals) =>
        {
            whole
        }
        _ => cell,
    };
    let mut groups = whole.split(is_separator);
    let first = groups.next()?;
    let is_grouped = first.len() == whole.len()
        || (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups.all(|group| group.len() == 3);
    is_grouped.then(|| whole.replace(is_separator, "").parse().ok())?
}

/// A cell that stands for no value, as programs write them for the short columns of a table.
pub(super) fn is_missing(cell: &str) -> bool {
    cell.is_empty()
        || ["NA", "N/A", "#N/A", "NaN", "null"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub(super) fn is_date(cell: &str) -> bool {
    cell.starts_with("date ")
        || cell.bytes().filter(u8::is_ascii_digit).count() >= 3
            && cell.contains(['-', '/', ':', '.', ' '])
}

/// Whether a heading is one of these words, or has one among its own.
pub(super) fn names_one_of(heading: &str, words: &[&str]) -> bool {
    let lower = heading.to_lowercase();
    words.contains(&lower.as_str())
        || lower.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
}

/// Whether a cell starts a row that sums up the others.
pub(super) fn is_summary(cell: &str) -> bool {
    const WORDS: [&str; 14] = [
        "total",
        "totals",
        "grand total",
        "sum",
        "summe",
        "gesamt",
        "mean",
        "average",
        "avg",
        "median",
        "min",
        "max",
        "stdev",
        "all",
    ];
    let word = cell.trim_end_matches(':');
    WORDS.iter().any(|summary| summary.eq_ignore_ascii_case(word))
}

/// The faces that cells may name. A face is known by its place among the model's.
pub(super) struct Faces<'a> {
    pub model: Option<&'a Model>,
    /// Text faces as they are, and in lower case where that is not ambiguous.
    texts: FxHashMap<String, usize>,
    /// The place of the face that a written 0 stands for.
    pub zero: Option<usize>,
    is_fate: bool,
}

impl<'a> Faces<'a> {
    pub fn new(model: Option<&'a Model>) -> Self {
        let faces = model.map_or(&[][..], Model::faces);
        let named = faces.iter().enumerate().filter(|(_, (face, _))| face.as_number().is_none());
        let mut texts: FxHashMap<String, usize> =
            named.clone().map(|(place, (face, _))| (face.to_string(), place)).collect();
        let lower: FxHashMap<String, usize> = named
            .map(|(place, (face, _))| (face.to_string().trim().to_lowercase(), place))
            .collect();
        if lower.len() == texts.len() {
            texts.extend(lower);
        }
        // A series file holds a text as it is guarded against spreadsheets.
        for (place, (face, _)) in faces.iter().enumerate() {
            if let Value::Text(text) = face {
                texts.entry(formula::guarded(text)).or_insert(place);
            }
        }
        let zero = model
            .filter(|model| matches!(faces.len(), 10 | 100) && model.counts_from_one())
            .map(|_| faces.len() - 1);
        Self {
            model,
            texts,
            zero,
            is_fate: faces.iter().map(|(face, _)| face.as_number()).eq([-1, 0, 1].map(Some)),
        }
    }

    pub fn len(&self) -> usize {
        self.model.map_or(LARGEST_GUESSED + 1, |model| model.faces().len())
    }

    pub fn has_texts(&self) -> bool {
        !self.texts.is_empty()
    }

    /// The face that a cell names. Without a model, a number is its own place.
    #[inline]
    pub fn place(&self, cell: &str) -> Option<usize> {
        if self.has_texts() {
            let find = |text: &str| {
                self.texts.get(text).or_else(|| self.texts.get(&text.to_lowercase())).copied()
            };
            return find(cell).or_else(|| find(cell.strip_prefix('\'')?));
        }
        match (self.number(cell)?, self.model) {
            (0, _) if self.zero.is_some() => self.zero,
            (number, Some(model)) => model.place(&Value::Number(number)),
            (number, None) => {
                usize::try_from(number).ok().filter(|&number| number <= LARGEST_GUESSED)
            }
        }
    }

    fn number(&self, cell: &str) -> Option<i64> {
        match cell {
            "+" if self.is_fate => Some(1),
            "-" | "−" if self.is_fate => Some(-1),
            _ => whole_number(cell),
        }
    }

    /// Whether a cell is of the kind that rolls are, whether or not the die can show it.
    pub fn is_value(&self, cell: &str) -> bool {
        let is_digits = || !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
        if self.has_texts() {
            self.place(cell).is_some()
        } else {
            self.number(cell).is_some() || is_digits()
        }
    }

    /// Whether each face is one character, so that rolls can be run together.
    pub fn can_run_together(&self) -> bool {
        let is_short = |(face, _): &(Value, f64)| face.to_string().chars().count() == 1;
        self.is_fate || self.model.is_some_and(|model| model.faces().iter().all(is_short))
    }

    /// Whether a cell is several rolls with nothing between them, give or take a slip.
    pub fn is_run(&self, cell: &str) -> bool {
        let rolls =
            cell.chars().take(1000).filter(|c| self.is_value(c.encode_utf8(&mut [0; 4]))).count();
        self.can_run_together() && rolls > 1 && rolls * 10 >= cell.chars().take(1000).count() * 9
    }
}
