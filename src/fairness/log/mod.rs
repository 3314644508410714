//! Reads logs of rolls as people keep them.
//!
//! `lines` decodes a text file and `sheet` a spreadsheet. `split` finds the separator, and `head`
//! studies the first lines: titles, the header, and what each column holds. A `tally` is all in the
//! head. Otherwise `plan` says which columns are dice, and `collect` counts the rest as a stream.

mod cell;
mod collect;
mod guess;
mod head;
mod lines;
mod plan;
mod preamble;
mod sheet;
mod split;
mod tally;

use std::io::Read;

use super::{Model, Sample};
use crate::error::{Error, ErrorKind};
use crate::hint::{Change, Hint};
use crate::words;
use cell::Faces;
use collect::Collector;
use head::Head;
use lines::Lines;
use split::Splitter;

type Result<T> = std::result::Result<T, Error>;

const MAX_DICE: usize = 1000;

/// The shape of a log, for a file that could be read in two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// All the values are rolls of one die, in reading order. An index column is still left out.
    Rolls,
    /// Each column is a die.
    Columns,
    /// Each row is a face with its count.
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
    columns: Vec<String>,
    by: Vec<String>,
    layout: Option<Layout>,
    skip_invalid: bool,
}

impl LogReader {
    /// A reader that works out the die and the shape, and stops where they are unclear.
    pub fn new() -> Self {
        Self::default()
    }

    /// What every die in the log should be. Without it, each is taken for the smallest of d4, d6,
    /// d8, d10, d12, d20 and d100 that holds its values.
    #[must_use]
    pub fn die(self, model: Model) -> Self {
        Self { die: Some(model), ..self }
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
    pub fn read(&self, input: impl Read) -> std::result::Result<Log, Error> {
        let faces = Faces::new(self.die.as_ref());
        let mut lines = Lines::open(input)?;
        let first_lines = lines.head()?;
        let mut splitter = Splitter::detect(&first_lines, lines.is_sheet(), &faces);
        let head = Head::study(&first_lines, lines.is_done(), &mut splitter, &faces)?;
        let mut collector = Collector::new(self, &faces, &head);
        let mut notes = match tally::find(self, &head, &faces)? {
            Some(tally) => tally.collect(&mut collector)?,
            None => {
                let plan = plan::choose(self, &head, &faces)?;
                let mut take =
                    |number, text: &str| collector.take_line(&plan, &mut splitter, number, text);
                first_lines.into_iter().try_for_each(|line| take(line.number, &line.text))?;
                while let Some((number, text)) = lines.next()? {
                    take(number, text)?;
                }
                plan.notes
            }
        };
        notes.insert(0, lines.describe(splitter.describe()));
        notes.extend(head.notes());
        let samples = collector.finish(&mut notes)?;
        let mut hints = Vec::new();
        if self.die.is_none() {
            hints.push(Hint::new("to name it", [Change::Die(None)]));
        }
        Ok(Log { samples, notes, hints })
    }
}

fn invalid(message: impl AsRef<str>) -> Error {
    Error::plain(ErrorKind::Invalid, message)
}

fn unclear(message: impl AsRef<str>) -> Error {
    Error::plain(ErrorKind::Ambiguous, message)
}

fn past_limit(message: impl AsRef<str>) -> Error {
    Error::plain(ErrorKind::Limit, message)
}

/// A cell or a line in quotes, cut short if it is long.
fn quoted(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(40)];
    format!("\"{start}{}\"", if start.len() < text.len() { "…" } else { "" })
}

/// `a`, `a and b`, or `a, b, c and 5 more`. `count` is how many there are in all.
fn listed(items: impl IntoIterator<Item = String>, count: usize) -> String {
    let mut shown: Vec<String> = items.into_iter().take(10).collect();
    shown.extend((count > shown.len()).then(|| format!("{} more", count - shown.len())));
    words::listed(&shown)
}
