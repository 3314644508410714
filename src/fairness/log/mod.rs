//! Reads logs of rolls as people keep them.
//!
//! Rows come from `text` or a `workbook`. `study` makes a `table` of the first of them.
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
mod reader;
mod rivals;
mod roster;
mod row;
mod separator;
mod slips;
mod study;
mod table;
mod tally;
mod text;
mod worded;
mod workbook;

pub use reader::{Layout, Log, LogReader};

use std::io::{Cursor, Read};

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

impl LogReader {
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
