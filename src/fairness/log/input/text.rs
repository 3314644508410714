//! The rows of a text file.

use std::io::{self, Cursor, Read};

use super::pieces::{Piece, Pieces};
use super::separator;
use crate::base::decode::decode_text;
use crate::base::error::Error;
use crate::fairness::doubt::{invalid, unreadable};
use crate::fairness::log::cell::{bare, is_digits, is_missing, whole_number};
use crate::fairness::log::faces::Faces;
use crate::fairness::log::reader::LogReader;
use crate::fairness::log::row::{Row, Rows};

const SAMPLE_BYTES: u64 = 32 << 10;
const MOST_LINES_IN_NOTE: u64 = 50;

pub struct TextRows<'a> {
    pieces: Pieces<Box<dyn Read + 'a>>,
    separator: u8,
    /// The last piece ended in a comment.
    is_in_comment: bool,
}

impl<'a> TextRows<'a> {
    pub fn open(
        input: impl Read + 'a,
        options: &LogReader,
        faces: &Faces<'_>,
    ) -> Result<Self, Error> {
        let text = decode_text(input).map_err(unreadable)?.chain(&b"\n"[..]);
        let mut text = LineFeeds { text, after_return: false };
        let mut start = Vec::new();
        text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start).map_err(unreadable)?;
        let sample = String::from_utf8_lossy(&start);
        if let Some(format) = other_format(sample.trim_start()) {
            return Err(not_read(format));
        }
        let kept = sample.split_inclusive('\n').skip(options.skip_rows as usize);
        let separator = match options.separator {
            None => separator::find(&kept.collect::<String>(), faces),
            Some(stated) if stated.is_ascii() && !"\"\r\n".contains(stated) => stated as u8,
            Some(stated) => {
                return Err(invalid(format!("{stated:?} cannot separate cells"))
                    .with_help("use a tab, a space, or an ASCII sign such as a comma"));
            }
        };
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
                _ => !piece.fields().all(|field| push_cell(row, field)),
            };
        }
        Ok(true)
    }
}

fn other_format(start: &str) -> Option<&'static str> {
    let in_list = start.strip_prefix('[').unwrap_or_default().trim_start();
    if start.contains('\0') {
        Some("a binary file, or UTF-16 without its mark")
    } else if start.starts_with('{') || in_list.starts_with(['{', '[']) {
        Some("JSON")
    } else if start.starts_with("<!") || start.starts_with('<') && start.contains("</") {
        Some("HTML or XML")
    } else {
        None
    }
}

pub fn not_read(format: &str) -> Error {
    invalid(format!("this is {format}, which cannot be read as a log"))
        .with_help("put the rolls in a column, and save it as text, CSV, .xlsx or .ods")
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
fn copy_words(piece: &Piece<'_>, row: &mut Row) -> bool {
    let mut start = 0;
    for word in piece.fields().flat_map(|field| field.split('\t')) {
        let cell = word.trim_end_matches(if row.cells.is_empty() { [',', ':'] } else { [','; 2] });
        if is_digits(cell) || !bare(cell).is_empty() {
            let goes_on = push_cell(row, cell);
            row.starts.resize(row.cells.len(), start);
            if !goes_on {
                return false;
            }
        }
        start += word.chars().count() + 1;
    }
    true
}

/// Adds a cell. Returns false if a comment starts in it: that is a `#` after a number and a space.
fn push_cell(row: &mut Row, cell: &str) -> bool {
    if cell.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        row.cells.push_field(cell);
        return true;
    }
    if let Some((before, after)) = cell.split_once('#') {
        let last_word = before.split_whitespace().next_back().or(row.cells.iter().next_back());
        let has_space = before.ends_with(' ') || before.is_empty() && !row.starts.is_empty();
        // `#N/A` and `#2` are no comments.
        let is_code = after.starts_with(char::is_numeric) || is_missing(cell.trim());
        let follows_number = last_word.and_then(whole_number).is_some();
        if follows_number && (has_space || after.starts_with(' ')) && !is_code {
            if !before.trim().is_empty() {
                row.cells.push_field(bare(before));
            }
            row.has_comment = true;
            return false;
        }
    }
    row.cells.push_field(bare(cell));
    true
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
