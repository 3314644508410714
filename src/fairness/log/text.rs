//! The rows of a text file.

use std::io::{self, Cursor, Read, Take};
use std::ops::Range;

use csv::{Reader, StringRecord};

use super::cell::{bare, is_digits, is_missing, whole_number};
use super::doubt::{invalid, past_limit, unreadable};
use super::faces::Faces;
use super::row::{Row, Rows};
use super::separator;
use crate::decode::decode_text;
use crate::error::Error;

const MAX_LINE_BYTES: u64 = 32 << 20;
const CELLS_IN_PIECE: usize = 20_000;
const SAMPLE_BYTES: u64 = 32 << 10;

pub struct TextRows<'a> {
    reader: Reader<Take<Box<dyn Read + 'a>>>,
    record: StringRecord,
    /// The line of the record, and how many of its fields have been handed on.
    line: u64,
    taken: usize,
    separator: u8,
}

impl<'a> TextRows<'a> {
    pub fn open(input: impl Read + 'a, faces: &Faces<'_>) -> Result<Self, Error> {
        let text = decode_text(input).map_err(unreadable)?.chain(&b"\n"[..]);
        let mut text = LineFeeds { text, after_return: false };
        let mut start = Vec::new();
        text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start).map_err(unreadable)?;
        if start.contains(&0) || start.starts_with(b"%PDF") {
            return Err(invalid("this is a binary file, or UTF-16 without its mark")
                .with_help("save the rolls as UTF-8 text, CSV, .xlsx or .ods"));
        }
        let separator = separator::find(&String::from_utf8_lossy(&start), faces);
        let text: Box<dyn Read> = Box::new(Cursor::new(start).chain(text));
        let reader = separator::reader(text.take(MAX_LINE_BYTES), separator);
        Ok(Self { reader, record: StringRecord::new(), line: 0, taken: 0, separator })
    }

    /// A note in quotes may have several lines, but rows among them mean that a quote went astray.
    fn has_swallowed_rows(&self) -> bool {
        let is_row = |line: &str| {
            let cells = || line.split(char::from(self.separator)).map(str::trim);
            cells().count() >= self.record.len() && cells().any(|cell| whole_number(cell).is_some())
        };
        let later_lines = || self.record.iter().flat_map(|cell| cell.lines().skip(1));
        later_lines().any(is_row) || later_lines().count() > 50
    }

    fn read_record(&mut self) -> Result<bool, Error> {
        self.reader.get_mut().set_limit(MAX_LINE_BYTES);
        let earliest_line = self.reader.position().line();
        self.taken = 0;
        if !self.reader.read_record(&mut self.record).map_err(unreadable)? {
            return Ok(false);
        }
        let breaks = self.record.as_slice().bytes().filter(|&byte| byte == b'\n').count() as u64;
        self.line = earliest_line.max(self.reader.position().line().saturating_sub(1 + breaks));
        if breaks > 0 && self.has_swallowed_rows() {
            return Err(invalid(format!("line {}: a quote is not closed", self.line))
                .with_help("close it, or remove it"));
        }
        if self.reader.get_ref().limit() == 0 {
            return Err(past_limit(format!("line {} is longer than 32 MiB", self.line))
                .with_help("break it into shorter lines"));
        }
        Ok(true)
    }

    /// Returns false if a comment ends the line.
    fn copy_words(&self, fields: Range<usize>, row: &mut Row) -> bool {
        let mut start = 0;
        for field in fields.map(|field| &self.record[field]) {
            if is_digits(field) {
                row.cells.push_field(field);
                row.starts.push(start);
                start += field.len() + 1;
                continue;
            }
            for word in field.split('\t') {
                // R starts each line of a vector with its position, as `[21]`.
                let position = word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                if row.cells.is_empty() && self.record.len() > 1 && position.is_some_and(is_digits)
                {
                    row.has_comment = true;
                } else if !bare(word).is_empty() {
                    if !push_cell(row, word) {
                        return false;
                    }
                    row.starts.push(start);
                }
                start += word.chars().count() + 1;
            }
        }
        true
    }
}

impl Rows for TextRows<'_> {
    fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        if self.taken == self.record.len() && !self.read_record()? {
            return Ok(false);
        }
        row.cells.clear();
        row.starts.clear();
        (row.line, row.cells_before, row.has_comment) = (self.line, self.taken, false);
        let mut fields = self.taken..self.record.len().min(self.taken + CELLS_IN_PIECE);
        let end = fields.end;
        let goes_on = match self.separator {
            b' ' => self.copy_words(fields, row),
            _ => fields.all(|field| push_cell(row, &self.record[field])),
        };
        self.taken = if goes_on { end } else { self.record.len() };
        Ok(true)
    }

    fn separator(&self) -> Option<u8> {
        Some(self.separator)
    }
}

/// Adds a cell. Returns false if a comment starts in it: that is a `#` after a number.
fn push_cell(row: &mut Row, cell: &str) -> bool {
    if cell.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        row.cells.push_field(cell);
        return true;
    }
    let Some((before, after)) = cell.split_once('#') else {
        row.cells.push_field(bare(cell));
        return true;
    };
    let is_after_number = match before.trim() {
        "" => {
            let stands_apart = !row.starts.is_empty() || after.starts_with(' ');
            let last = row.cells.iter().next_back();
            stands_apart && last.is_some_and(|last| whole_number(last).is_some())
        }
        number => before.ends_with(' ') && whole_number(number).is_some(),
    };
    // `#N/A` and `#2` are no comments.
    let is_code = after.starts_with(char::is_numeric) || is_missing(cell.trim());
    if !is_after_number || is_code {
        row.cells.push_field(bare(cell));
        return true;
    }
    if !before.trim().is_empty() {
        row.cells.push_field(bare(before));
    }
    row.has_comment = true;
    false
}

/// Ends every line with a line feed, since `csv` numbers lines by those alone.
struct LineFeeds<R> {
    text: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.text.read(buffer)?;
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}
