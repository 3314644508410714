//! Reads logs of rolls as people keep them.
//!
//! `input` gives rows of cells. The first of them make a `table`, with a kind for each `column`.
//! `shapes` chooses a `reading` from those that `rolls` and `tally` propose, and `count` follows it
//! through all the rows. Whatever is in doubt becomes a `question`.

mod cell;
mod column;
mod count;
mod faces;
mod header;
mod headings;
mod input;
mod labels;
mod ledger;
mod oddity;
mod offers;
#[cfg(feature = "page")]
pub(crate) mod preview;
mod question;
mod reader;
mod reading;
mod rolls;
mod roster;
mod row;
mod samples;
mod shapes;
mod table;
mod tally;

pub use reader::{Log, LogReader};

use std::io::Read;

use super::doubt::{self, invalid, listed, quoted};
use super::infer::counted::NAMELESS;
use crate::base::error::Error;
use crate::base::hint::{Change, Hint};
use column::Column;
use input::Input;
use samples::Counts;
use table::Table;

impl LogReader {
    /// Reads a whole log. Text is read as a stream.
    ///
    /// # Errors
    ///
    /// If the input holds no rolls, has no one reading that explains it, has a value that the die
    /// cannot show, is past a limit, or cannot be read.
    pub fn read(&self, file: impl Read) -> Result<Log, Error> {
        let mut input = self.open(file)?;
        let log = self.count(&mut input).and_then(|counts| samples::finish(counts, self));
        let mut log = log.map_err(|doubt| self.ask(doubt, &input))?;
        if let Some((name, _)) = input.other_sheets.first() {
            log.hints.push(Hint::new("to read another sheet", [Change::Sheet(Some(name.clone()))]));
        }
        Ok(log)
    }

    /// Reads several files, each with its name, as one log. The dice of one file are never taken
    /// for those of another, unless all are [pooled](Self::pooled).
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read), or if there is no file.
    pub fn read_all(
        &self,
        files: impl IntoIterator<Item = (String, impl Read)>,
    ) -> Result<Log, Error> {
        let (mut all, mut readings, mut first) = (Counts::default(), Vec::new(), None);
        for (name, file) in files {
            let mut input = self.open(file).map_err(|error| error.about(&name))?;
            let counts =
                self.count(&mut input).map_err(|doubt| self.ask(doubt, &input).about(&name))?;
            let is_only_die = counts.dice.len() == 1;
            for mut die in counts.dice {
                let is_plain = is_only_die && die.name == NAMELESS;
                die.name = if is_plain { name.clone() } else { format!("{name} {}", die.name) };
                all.dice.push(die);
            }
            if all.dice.len() > roster::MAX_DICE {
                return Err(roster::too_many_dice().error);
            }
            all.notes.extend(counts.notes.iter().map(|note| format!("{name}: {note}")));
            all.skipped += counts.skipped;
            readings.push((name, counts.reading));
            first.get_or_insert(input.head);
        }
        let first = first.ok_or_else(|| invalid("there is no log").with_help("give a file"))?;
        all.reading = match readings.iter().all(|(_, reading)| *reading == readings[0].1) {
            true => format!("each of the {} files {}", readings.len(), readings[0].1),
            false => listed(readings.iter().map(|(name, reading)| format!("{name} {reading}"))),
        };
        samples::finish(all, self).map_err(|doubt| question::ask(doubt, self, &first, &[]))
    }

    fn open<'a>(&self, file: impl Read + 'a) -> Result<Input<'a>, Error> {
        if self.die.is_some() && self.sides.is_some() {
            return Err(invalid(
                "a column of sizes and a named die cannot both say what was rolled",
            )
            .with_help("leave out one of them"));
        }
        input::open(file, self)
    }

    fn count(&self, input: &mut Input<'_>) -> doubt::Result<Counts> {
        let table = Table::new(&input.head, self)?;
        let columns = Column::all(&table);
        let mut counts = count::run(&shapes::choose(&table, &columns)?, &mut *input.rest)?;
        if let Some(sheet) = &input.sheet {
            counts.reading = format!("the sheet {} {}", quoted(sheet), counts.reading);
        }
        if !input.other_sheets.is_empty() {
            let names = listed(input.other_sheets.iter().map(|(name, _)| quoted(name)));
            counts.notes.push(format!("Other sheets with numbers: {names}."));
        }
        Ok(counts)
    }

    fn ask(&self, doubt: doubt::Doubt, input: &Input<'_>) -> Error {
        let error = question::ask(doubt, self, &input.head, &input.other_sheets);
        match &input.sheet {
            Some(sheet) => error.about(&format!("sheet {}", quoted(sheet))),
            None => error,
        }
    }
}
