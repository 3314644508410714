//! Reads logs of rolls as people keep them.
//!
//! Rows come from `text` or a `workbook`. `table` studies the first of them and classifies each.
//! `tally` or else `list` makes a `plan`, which gives each column its role, and `count` follows it
//! through all the rows. `guess` finds the die if none was named. Where any of these is in doubt,
//! `advice` tries the readings that would settle it.

mod advice;
mod cell;
mod column;
mod count;
mod die;
mod doubt;
mod faces;
mod guess;
mod header;
mod headings;
mod labels;
mod ledger;
mod list;
mod ods_size;
mod pieces;
mod plan;
mod rivals;
mod roster;
mod row;
mod separator;
mod slips;
mod table;
mod tally;
mod text;
mod worded;
mod workbook;

use std::io::{Cursor, Read};

use super::{Model, Sample};
use crate::base::error::Error;
use crate::base::hint::{Change, Hint};
use advice::OtherSheet;
use count::{Counted, Counter};
use doubt::{Doubt, Result};
use faces::Faces;
use row::{Head, Row, Rows};
use table::Table;
use text::TextRows;
use workbook::Workbook;

const ZIP_MARK: &[u8] = b"PK\x03\x04";
const OLD_OFFICE_MARK: &[u8] = b"\xd0\xcf\x11\xe0";

/// The shape of a log, for a file that could be read in two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    die: Option<Model>,
    sheet: Option<String>,
    columns: Vec<String>,
    by: Vec<String>,
    layout: Option<Layout>,
    pooled: bool,
    skip_invalid: bool,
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

    /// Reads a whole log. Text is read as a stream.
    ///
    /// # Errors
    ///
    /// If the input holds no rolls, has two live readings, has a value that the die cannot show,
    /// is past a limit, or cannot be read.
    pub fn read(&self, mut input: impl Read) -> std::result::Result<Log, Error> {
        let mut mark = Vec::new();
        input.by_ref().take(4).read_to_end(&mut mark).map_err(doubt::unreadable)?;
        let input = Cursor::new(&mark).chain(input);
        match &mark[..] {
            ZIP_MARK => self.read_workbook(input),
            OLD_OFFICE_MARK => Err(doubt::invalid("this is an old .xls file, or has a password")
                .with_help("save it as .xlsx or CSV, without a password")),
            _ if self.sheet.is_some() => Err(doubt::invalid("this is text, so it has no sheets")
                .with_help("do not choose a sheet")),
            _ => self.read_text(input),
        }
    }

    fn read_text(&self, input: impl Read) -> std::result::Result<Log, Error> {
        let mut rows = TextRows::open(input, &Faces::new(self.die.as_ref()))?;
        let head = Head::take(&mut rows)?;
        match self.count(&head, &mut rows) {
            Ok(mut counted) => {
                counted.log.notes.insert(0, separator::describe(&head));
                Ok(counted.log)
            }
            Err(doubt) => Err(advice::explain(doubt, self, &head, &[])),
        }
    }

    fn read_workbook(&self, input: impl Read) -> std::result::Result<Log, Error> {
        let workbook = Workbook::open(input, self)?;
        let mut rows = workbook.chosen.rows.iter();
        let head = Head::take(&mut rows)?;
        let mut others = Vec::new();
        for sheet in workbook.alternatives() {
            others
                .push(OtherSheet { name: &sheet.name, head: Head::take(&mut sheet.rows.iter())? });
        }
        match self.count(&head, &mut rows) {
            Ok(Counted { mut log, .. }) => {
                log.notes.insert(0, workbook.describe());
                if let Some(other) = others.first() {
                    let sheet = Change::Sheet(Some(other.name.to_owned()));
                    log.hints.push(Hint::new("to read another sheet", [sheet]));
                }
                Ok(log)
            }
            Err(doubt) => {
                let doubt = Doubt { error: doubt.error.with_note(&workbook.describe()), ..doubt };
                Err(advice::explain(doubt, self, &head, &others))
            }
        }
    }

    /// Chooses a layout by the head, and counts the head and the rest.
    fn count(&self, head: &Head, rest: &mut impl Rows) -> Result<Counted> {
        let faces = Faces::new(self.die.as_ref());
        let table = Table::study(head, self, &faces)?;
        let plan = match tally::plan(self, &table)? {
            Some(plan) => plan,
            None => list::plan(self, &table)?,
        };
        let mut counter = Counter::new(self, &table, &plan);
        for row in &head.rows {
            counter.take(row)?;
        }
        let mut row = Row::default();
        while rest.read(&mut row).map_err(Doubt::from)? {
            counter.take(&row)?;
        }
        counter.finish()
    }
}
