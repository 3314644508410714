//! The rows of a text file.

use std::io::{self, Cursor, Read};

use super::cell::{bare, is_digits, is_missing, whole_number};
use super::doubt::{invalid, unreadable};
use super::faces::Faces;
use super::pieces::{Piece, Pieces};
use super::row::{Row, Rows};
use super::separator;
use crate::base::decode::decode_text;
use crate::base::error::Error;

const SAMPLE_BYTES: u64 = 32 << 10;
const MOST_LINES_IN_NOTE: u64 = 50;

pub struct TextRows<'a> {
    pieces: Pieces<Box<dyn Read + 'a>>,
    separator: u8,
    /// The last piece ended in a comment.
    is_in_comment: bool,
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
        Ok(Self { pieces: Pieces::new(text, separator), separator, is_in_comment: false })
    }
}

impl Rows for TextRows<'_> {
    fn read(&mut self, row: &mut Row) -> Result<bool, Error> {
        let Some(piece) = self.pieces.next()? else { return Ok(false) };
        if has_swallowed_rows(&piece, self.separator) {
            return Err(invalid(format!("line {}: a quote is not closed", piece.line))
                .with_help("close it, or remove it"));
        }
        row.cells.clear();
        row.starts.clear();
        (row.line, row.cells_before, row.has_comment) = (piece.line, piece.fields_before, false);
        if !self.is_in_comment || piece.fields_before == 0 {
            self.is_in_comment = match self.separator {
                b' ' => !copy_words(&piece, row),
                _ => !copy_fields(&piece, row),
            };
        }
        Ok(true)
    }

    fn separator(&self) -> Option<u8> {
        Some(self.separator)
    }
}

/// A note in quotes may have several lines, but rows among them mean that a quote went astray.
fn has_swallowed_rows(piece: &Piece<'_>, separator: u8) -> bool {
    let is_number = |cell: &str| whole_number(cell.trim()).is_some();
    let is_row = |line: &str| {
        let cells = || line.split(char::from(separator));
        let has_like_number =
            cells().zip(piece.fields()).any(|(a, b)| is_number(a) && is_number(b));
        cells().all(is_number) || has_like_number && cells().count() >= piece.fields().len()
    };
    match piece.breaks() {
        0 => false,
        1..=MOST_LINES_IN_NOTE if !piece.is_open => {
            piece.fields().flat_map(|cell| cell.lines().skip(1)).any(is_row)
        }
        _ => true,
    }
}

/// Returns false if a comment ends the line.
fn copy_fields(piece: &Piece<'_>, row: &mut Row) -> bool {
    let mut fields = piece.fields();
    // In `3. 4, 2, 6` and `Ann: 4, 2, 6`, what leads the line shares a field with the first roll.
    if let Some((lead, roll)) = piece.fields().next().and_then(|it| it.rsplit_once(' '))
        && (lead.ends_with(':')
            || lead.strip_suffix(['.', ')']).is_some_and(|it| is_digits(it.trim())))
        && is_digits(roll)
        && fields.len() > 2
        && piece.fields().skip(1).all(|it| it.starts_with(' ') && is_digits(it.trim()))
    {
        match lead.strip_suffix(':') {
            Some(name) => row.cells.push_field(name.trim()),
            None => row.has_comment = true,
        }
        row.cells.push_field(roll);
        fields.next();
    }
    fields.all(|field| push_cell(row, field))
}

/// Returns false if a comment ends the line.
fn copy_words(piece: &Piece<'_>, row: &mut Row) -> bool {
    let mut start = 0;
    for field in piece.fields() {
        if is_digits(field) {
            row.cells.push_field(field);
            row.starts.push(start);
            start += field.len() + 1;
            continue;
        }
        for word in field.split('\t') {
            // R starts each line of a vector with its position, as `[21]`.
            let position = word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            if row.cells.is_empty() && piece.fields().len() > 1 && position.is_some_and(is_digits) {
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
