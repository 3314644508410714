//! What a reader of logs can be told, and what it gives.

use crate::base::hint::{Change, Hint, Layout};
use crate::fairness::{Model, Sample};

/// The dice of a log, and how it was read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Log {
    /// The dice, in the file's order.
    pub samples: Vec<Sample>,
    /// One sentence on how the file was read. Show it before any verdict.
    pub reading: String,
    /// How many values were skipped as invalid.
    pub skipped: u64,
    /// Reasons to distrust the verdict. Show them before it too.
    pub warnings: Vec<String>,
    /// Sentences on what was left out or skipped.
    pub notes: Vec<String>,
    /// How to overrule what was assumed.
    pub hints: Vec<Hint>,
}

impl From<Vec<Sample>> for Log {
    /// A log of dice that were not read from a file.
    fn from(samples: Vec<Sample>) -> Self {
        Self { samples, ..Self::default() }
    }
}

/// Reads a text file, an `.xlsx` or an `.ods` into [`Sample`]s.
///
/// Each setting states a part of the reading. The rest is filled in if only one way explains the
/// whole file; otherwise the error shows its columns, and has the settings to try as hints.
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
    pub(super) separator: Option<char>,
    pub(super) skip_rows: u64,
    pub(super) last_row: Option<u64>,
    pub(super) header: Option<bool>,
    pub(super) columns: Vec<String>,
    pub(super) by: Vec<String>,
    pub(super) faces: Option<String>,
    pub(super) sides: Option<String>,
    pub(super) layout: Option<Layout>,
    pub(super) pooled: bool,
    pub(super) skip_invalid: bool,
}

impl LogReader {
    /// A reader that has been told nothing.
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

    /// What stands between the cells of a text: one ASCII character. A space means any run of them.
    #[must_use]
    pub fn separator(self, separator: char) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Passes over so many lines at the top.
    #[must_use]
    pub fn skip_rows(self, skip_rows: u64) -> Self {
        Self { skip_rows, ..self }
    }

    /// Reads no further than this line, counted from 1 at the top of the file.
    #[must_use]
    pub fn last_row(self, line: u64) -> Self {
        Self { last_row: Some(line), ..self }
    }

    /// Whether the first row that is not skipped is the header.
    #[must_use]
    pub fn header(self, has_header: bool) -> Self {
        Self { header: Some(has_header), ..self }
    }

    /// Reads the rolls or the counts in this column. It is a heading, a number from 1, or a range
    /// of numbers such as `2..31`. Call it again for more.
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

    /// Reads a tally, with its faces in this column.
    #[must_use]
    pub fn faces(self, name: &str) -> Self {
        Self { faces: Some(name.to_owned()), ..self }
    }

    /// Takes this column to give the size of each row's die, as `20` or `d20`.
    #[must_use]
    pub fn sides(self, name: &str) -> Self {
        Self { sides: Some(name.to_owned()), ..self }
    }

    /// Says what the numbers are.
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

    /// The reader that a hint advises. It is `None` if the hint leaves a choice to the user, or
    /// would overrule one.
    pub fn following(&self, hint: &Hint) -> Option<Self> {
        let mut new = self.clone();
        for change in hint.changes() {
            new = match change {
                Change::Die(Some(die)) if new.die.is_none() => new.die(Model::parse(die).ok()?),
                Change::Sheet(Some(name)) if new.sheet.is_none() => new.sheet(name),
                Change::SkipRows(rows) if new.skip_rows == 0 => new.skip_rows(*rows),
                Change::LastRow(line) if new.last_row.is_none() => new.last_row(*line),
                Change::Header(has_header) if new.header.is_none() => new.header(*has_header),
                Change::Column(Some(name)) if self.columns.is_empty() => new.column(name),
                Change::By(Some(name)) if !new.by.contains(name) => new.by(name),
                Change::Faces(Some(name)) if new.faces.is_none() => new.faces(name),
                Change::Sides(name) if new.sides.is_none() => new.sides(name),
                Change::Layout(layout) if new.layout.is_none() => new.layout(*layout),
                Change::SkipInvalid if !new.skip_invalid => new.skip_invalid(true),
                Change::Pooled => new.pooled(true),
                _ => return None,
            };
        }
        (new.die.is_none() || new.sides.is_none()).then_some(new)
    }

    /// The columns that are asked for by a heading, and not by number.
    pub(super) fn headings(&self) -> impl Iterator<Item = &String> {
        let names = self.columns.iter().chain(&self.by).chain(&self.faces).chain(&self.sides);
        names.filter(|name| !name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
    }
}
