//! What a reader can ask of a report.

use super::numbers;
use crate::base::hint::Hint;
use crate::exact::Detail;

/// More decimals of a percent than this would show the rounding of an `f64`.
const MOST_DIGITS: u8 = 10;

/// How to write a report. Start from the default, and change the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(
    feature = "page",
    derive(serde::Deserialize, ts_rs::TS),
    serde(default, rename_all = "camelCase")
)]
pub struct Options {
    /// The kind of text to write.
    pub format: Format,
    /// Give running totals of the chances.
    pub cumulative: Option<Cumulative>,
    /// The order of the rows. Without one, counts go by [`Sort::Count`] and odds by [`Sort::Value`].
    pub sort: Option<Sort>,
    /// Give only the mean, spread, range and quartiles.
    pub summary: bool,
    /// Give exact chances as so many ways out of their least common denominator.
    pub ways: bool,
    /// Give the least values whose cumulative chances reach so many percent, each from 0 to 100.
    pub percentiles: Vec<f64>,
    /// Neither fold negligible rows nor group rows into ranges. In a check, show every die in full.
    pub all_rows: bool,
    /// The decimals of percents and means in tables, up to 10. Without it, they suit each figure.
    pub digits: Option<u8>,
    /// A title for tables and charts, in place of the program's.
    pub title: Option<String>,
    /// The columns that a plain table may take; at least 40 are used.
    pub width: usize,
    /// Make the titles of plain tables bold, with ANSI escapes.
    pub colour: bool,
    /// Words a hint, such as the one under a folded table, in the terms of the front end.
    #[cfg_attr(feature = "page", serde(skip))]
    pub word_hint: fn(&Hint) -> String,
}

/// The kind of text to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "page",
    derive(serde::Deserialize, ts_rs::TS),
    serde(rename_all = "kebab-case")
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// Aligned columns and bars, for a terminal.
    #[default]
    Table,
    /// One object on one line.
    Json,
    /// A header and rows, safe to open in a spreadsheet.
    Csv,
    /// Headings and pipe tables.
    Markdown,
    /// The same as a fragment of HTML.
    Html,
}

/// The way in which chances add up. Texts add up in the order in which they are first written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "page",
    derive(serde::Deserialize, ts_rs::TS),
    serde(rename_all = "kebab-case")
)]
pub enum Cumulative {
    /// The chance of each value or more.
    AtLeast,
    /// The chance of each value or less.
    AtMost,
}

/// The order of a table's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "page",
    derive(serde::Deserialize, ts_rs::TS),
    serde(rename_all = "kebab-case")
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Sort {
    /// The most frequent or likeliest first.
    #[cfg_attr(feature = "cli", value(alias = "chance"))]
    Count,
    /// The lowest number first, or texts in the order in which they are first written.
    #[cfg_attr(feature = "cli", value(name = "total", alias = "value"))]
    Value,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::Table,
            cumulative: None,
            sort: None,
            summary: false,
            ways: false,
            percentiles: Vec::new(),
            all_rows: false,
            digits: None,
            title: None,
            width: 80,
            colour: false,
            word_hint: Hint::to_string,
        }
    }
}

impl Options {
    /// What a report with these options needs of the odds. A chart needs at least the chances.
    pub fn detail(&self) -> Detail {
        match self.format {
            _ if self.summary && self.percentiles.is_empty() => Detail::Summary,
            _ if self.summary => Detail::Chances,
            Format::Json | Format::Csv => Detail::Fractions,
            _ if self.ways => Detail::Fractions,
            Format::Table | Format::Markdown | Format::Html => Detail::Chances,
        }
    }

    /// The heading of a table's first column.
    pub(super) fn value_heading(&self) -> &'static str {
        self.cumulative.map_or("value", Cumulative::heading)
    }

    /// The decimals that were asked for, or else the usual ones.
    pub(super) fn decimals_or(&self, usual: usize) -> usize {
        self.digits.map_or(usual, |digits| usize::from(digits.min(MOST_DIGITS)))
    }

    pub(super) fn percent(&self, chance: f64) -> String {
        match self.digits {
            Some(_) => numbers::rounded_percent(chance, self.decimals_or(2)) + "%",
            None => numbers::percent(chance),
        }
    }

    /// A measure such as a mean.
    pub(super) fn decimal(&self, number: f64) -> String {
        match self.digits {
            Some(_) => numbers::rounded(number, self.decimals_or(2)),
            None => numbers::decimal(number),
        }
    }
}

impl Cumulative {
    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
        }
    }

    /// Its name in JSON and CSV.
    pub(super) fn field(self) -> &'static str {
        match self {
            Self::AtLeast => "at_least",
            Self::AtMost => "at_most",
        }
    }
}
