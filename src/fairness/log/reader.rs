//! What a reader of logs can be told, and what it gives.

use crate::base::hint::Hint;
use crate::fairness::{Model, Sample};

/// The shape of a log, for a file that could be read in two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(
    feature = "page",
    derive(serde::Deserialize, ts_rs::TS),
    serde(rename_all = "camelCase")
)]
pub enum Layout {
    /// All the values are rolls of one die, in reading order. An index column is still left out.
    Rolls,
    /// Each column is a die.
    Columns,
    /// The log has counts, with the faces down a column or across a row.
    Tally,
}

/// The dice of a log, and how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Log {
    /// The dice, in the file's order.
    pub samples: Vec<Sample>,
    /// Sentences on what was taken for what, left out, skipped or assumed. Show them to the user.
    pub notes: Vec<String>,
    /// How to overrule what was assumed.
    pub hints: Vec<Hint>,
}

impl From<Sample> for Log {
    /// A log of one die that was not read from a file.
    fn from(sample: Sample) -> Self {
        Self { samples: vec![sample], notes: Vec::new(), hints: Vec::new() }
    }
}

/// Reads a text file, an `.xlsx` or an `.ods` into [`Sample`]s.
///
/// ```
/// let text = "Roll,red,blue\n1,4,6\n2,1,6\n3,5,2\n";
/// let log = astragal::fairness::LogReader::new().read(text.as_bytes())?;
/// assert_eq!(log.samples[1].name(), "blue");
/// assert_eq!(log.samples[1].counts(), [0, 1, 0, 0, 0, 2]);
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LogReader {
    pub(super) die: Option<Model>,
    pub(super) sheet: Option<String>,
    pub(super) columns: Vec<String>,
    pub(super) by: Vec<String>,
    pub(super) layout: Option<Layout>,
    pub(super) pooled: bool,
    pub(super) skip_invalid: bool,
}

impl LogReader {
    /// A reader that works out the die and the shape, and stops where they are unclear.
    pub fn new() -> Self {
        Self::default()
    }

    /// What every die in the log should be. Without it, each is taken for the die in its name, or
    /// for the smallest of d4, d6, d8, d10, d12, d20 and d100 that holds its values.
    #[must_use]
    pub fn die(self, model: Model) -> Self {
        Self { die: Some(model), ..self }
    }

    /// Reads this sheet of a workbook, by its name or its number from 1, even if it is hidden.
    #[must_use]
    pub fn sheet(self, name: &str) -> Self {
        Self { sheet: Some(name.to_owned()), ..self }
    }

    /// Reads this column, by its heading or its number from 1. Call it again for more.
    #[must_use]
    pub fn column(mut self, name: &str) -> Self {
        self.columns.push(name.to_owned());
        self
    }

    /// Takes this column to say which die each row is of. Call it again for more.
    #[must_use]
    pub fn by(mut self, name: &str) -> Self {
        self.by.push(name.to_owned());
        self
    }

    /// Settles the shape.
    #[must_use]
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Whether to add up all the dice of the log into one sample, as for a class.
    #[must_use]
    pub fn pooled(self, pooled: bool) -> Self {
        Self { pooled, ..self }
    }

    /// Whether to skip and list the values that the die cannot show, instead of failing.
    #[must_use]
    pub fn skip_invalid(self, skip_invalid: bool) -> Self {
        Self { skip_invalid, ..self }
    }
}
