//! Advice as data, which each front end words in its own way: as a flag, or as a button.

use std::fmt;
use std::ops::Range;

/// Advice to try again with other options.
///
/// It prints in words that suit any front end:
///
/// ```
/// use astragal::{Change, Program};
///
/// let error = Program::parse("d20 + bonus").unwrap_err();
/// let hint = error.hints().next().unwrap();
/// assert_eq!(hint.changes(), [Change::Set { name: "bonus".into(), value: "3".into() }]);
/// assert!(hint.to_string().ends_with("set `bonus` to 3"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    purpose: String,
    changes: Vec<Change>,
}

/// One option that a [`Hint`] advises.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(
    feature = "page",
    derive(serde::Serialize, ts_rs::TS),
    serde(tag = "kind", content = "value", rename_all = "camelCase")
)]
pub enum Change {
    /// Scale the limits on work and memory by this much.
    Budget(f64),
    /// Leave this much probability unresolved.
    Tail(f64),
    /// Play many times, instead of solving.
    Simulate,
    /// Solve, instead of playing.
    Solve,
    /// Supply or replace a `def`.
    Set {
        /// The `def`.
        name: String,
        /// Its value, list or range.
        value: String,
    },
    /// Read the program in this dialect.
    Dialect(Dialect),
    /// Show a table's rows unfolded.
    AllRows,
    /// Show only the positions of a game in which a variable has this value.
    At {
        /// The variable.
        name: String,
        /// Its value, as [`Strategy::advice`](crate::best_play::Strategy::advice) takes it.
        value: String,
    },
    /// Test a log against this die, or with `None` against one that the user names.
    Die(Option<String>),
    /// Read only this column of a log, or with `None` one that the user picks.
    Column(Option<String>),
    /// Tell a log's dice apart by this column, or with `None` by one that the user picks.
    By(Option<String>),
    /// Take the faces of a tally from this column, or with `None` from one that the user picks.
    Faces(Option<String>),
    /// Take the size of each row's die from this column.
    Sides(String),
    /// Read a log in this layout.
    Layout(Layout),
    /// Pass over so many lines at the top of a log.
    SkipRows(u64),
    /// Read a log no further than this line.
    LastRow(u64),
    /// Take the first row of a log for its header, or not.
    Header(bool),
    /// Skip the values of a log that the die cannot show.
    SkipInvalid,
    /// Read this sheet of a workbook, or with `None` one that the user picks.
    Sheet(Option<String>),
    /// Test all the dice of a log as one.
    Pooled,
}

impl Hint {
    pub(crate) fn new(purpose: impl Into<String>, changes: impl Into<Vec<Change>>) -> Self {
        Self { purpose: purpose.into(), changes: changes.into() }
    }

    /// When or why to follow it, as the start of a sentence: "for faces and counts".
    pub fn purpose(&self) -> &str {
        &self.purpose
    }

    /// What to change, all at once.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes: Vec<String> = self.changes.iter().map(Change::to_string).collect();
        write!(f, "{}, {}", self.purpose, changes.join(" and "))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Budget(scale) => write!(f, "raise the budget to {scale}"),
            Self::Tail(tail) => write!(f, "set the tail to {tail:e}"),
            Self::Simulate => write!(f, "simulate it"),
            Self::Solve => write!(f, "ask for its odds"),
            Self::Set { name, value } => write!(f, "set `{name}` to {value}"),
            Self::Dialect(Dialect::AnyDice) => write!(f, "read it as one"),
            Self::Dialect(Dialect::Astragal) => write!(f, "read it in Astragal's language"),
            Self::AllRows => write!(f, "unfold the table"),
            Self::At { name, value } => write!(f, "look where `{name}` is {value}"),
            Self::Die(Some(die)) => write!(f, "test it as `{die}`"),
            Self::Die(None) => write!(f, "name the die"),
            Self::Column(Some(name)) => write!(f, "read only column `{name}`"),
            Self::Column(None) => write!(f, "choose the column of rolls"),
            Self::By(Some(name)) => write!(f, "split the rows by column `{name}`"),
            Self::By(None) => write!(f, "choose the column that names the dice"),
            Self::Faces(Some(name)) => write!(f, "take the faces from column `{name}`"),
            Self::Faces(None) => write!(f, "choose the column of faces"),
            Self::Sides(name) => write!(f, "take the sizes from column `{name}`"),
            Self::Layout(Layout::Rolls) => write!(f, "read it as a list of rolls"),
            Self::Layout(Layout::Columns) => write!(f, "read it column by column"),
            Self::Layout(Layout::Tally) => write!(f, "read it as a tally"),
            Self::Layout(Layout::Counts) => write!(f, "read it as counts in order"),
            Self::Layout(Layout::Digits) => write!(f, "read it digit by digit"),
            Self::SkipRows(1) => write!(f, "skip the first row"),
            Self::SkipRows(rows) => write!(f, "skip {rows} rows"),
            Self::LastRow(line) => write!(f, "stop after line {line}"),
            Self::Header(true) => write!(f, "take it for the header"),
            Self::Header(false) => write!(f, "count the first row"),
            Self::SkipInvalid => write!(f, "skip invalid values"),
            Self::Sheet(Some(name)) => write!(f, "read the sheet `{name}`"),
            Self::Sheet(None) => write!(f, "choose the sheet"),
            Self::Pooled => write!(f, "pool them"),
        }
    }
}

/// An edit that mends a program, for an editor to offer.
///
/// The mended program has been compiled, so one edit is enough. If it still needs a setting, the
/// label says so.
///
/// ```
/// let text = "2 × d6r1";
/// let error = astragal::Program::parse(text).unwrap_err();
/// let once = error.rewrites().next().unwrap();
/// assert_eq!(once.label(), "to reroll once, as in Foundry");
/// assert!(once.apply(text).unwrap().ends_with("d6ro1"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub(crate) label: String,
    pub(crate) range: Range<usize>,
    pub(crate) replacement: String,
}

impl Rewrite {
    /// What the program then means, such as "to reroll once".
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The bytes to replace, in the same text as [`Error::range`](crate::Error::range).
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// What takes their place.
    pub fn replacement(&self) -> &str {
        &self.replacement
    }

    /// The text with this edit made; `None` if the range is not part of it.
    pub fn apply(&self, text: &str) -> Option<String> {
        let (before, after) = (text.get(..self.range.start)?, text.get(self.range.end..)?);
        Some(format!("{before}{}{after}", self.replacement))
    }
}

/// The language that a program is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "page", derive(serde::Serialize, ts_rs::TS))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Dialect {
    /// Astragal's own.
    #[default]
    Astragal,
    /// That of anydice.com. Such a program takes no settings, and has only odds. Its outputs are not
    /// known until it has run, so ask a [`Runner`](crate::study::Runner) for their names.
    #[cfg_attr(feature = "cli", value(name = "anydice", help = "That of anydice.com"))]
    AnyDice,
}

/// What the numbers of a log are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(
    feature = "page",
    derive(serde::Serialize, serde::Deserialize, ts_rs::TS),
    serde(rename_all = "camelCase")
)]
pub enum Layout {
    /// Rolls of one die, or of one for each label, in reading order.
    Rolls,
    /// Rolls, with a die in each column.
    Columns,
    /// Counts, with the faces down a column or across the top.
    Tally,
    /// Counts of the faces in order, as one list or a row for each die.
    Counts,
    /// Rolls that are run together, one to a character.
    Digits,
}
