//! From bytes to numbered lines, in any usual encoding and with any line end.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Result, invalid, past_limit, sheet};
use crate::error::{Error, ErrorKind};

const MAX_LINE_BYTES: usize = 32 << 20;
/// The head is long enough for any tally.
const HEAD_LINES: usize = 10_100;
const HEAD_BYTES: usize = 512 << 10;

pub(super) struct Line {
    pub number: u64,
    pub text: String,
}

pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    /// What kind of file this is, for the user.
    kind: String,
    is_sheet: bool,
    is_done: bool,
    number: u64,
    text: String,
    /// The last line ended with a carriage return, so a line feed may still belong to it.
    after_return: bool,
}

pub(super) fn unreadable(error: io::Error) -> Error {
    Error::plain(ErrorKind::Io, format!("cannot read the log: {error}"))
}

fn binary() -> Error {
    invalid("this is a binary file, not a log of rolls")
        .with_help("save the rolls as text, CSV, .xlsx or .ods")
}

impl<'a> Lines<'a> {
    pub fn open(mut input: impl Read + 'a) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(4096).read_to_end(&mut start).map_err(unreadable)?;
        let (is_sheet, encoding) = (start.starts_with(b"PK\x03\x04"), utf_16(&start));
        if start.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(invalid("this is an old .xls file, or one with a password")
                .with_help("save it as .xlsx or CSV"));
        }
        let controls =
            start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
        if !is_sheet
            && encoding.is_none()
            && (controls * 50 > start.len() || start.starts_with(b"%PDF"))
        {
            return Err(binary());
        }
        let input = Cursor::new(start).chain(input);
        let (input, kind): (Box<dyn BufRead>, _) = if is_sheet {
            let (text, kind) = sheet::to_text(input)?;
            (Box::new(Cursor::new(text)), kind)
        } else {
            let decoded = DecodeReaderBytesBuilder::new()
                .encoding(encoding)
                .utf8_passthru(true)
                .strip_bom(true)
                .build(input);
            (
                Box::new(BufReader::with_capacity(1 << 16, decoded)),
                if encoding.is_some() { "UTF-16 text" } else { "text" }.to_owned(),
            )
        };
        Ok(Self {
            input,
            kind,
            is_sheet,
            is_done: false,
            number: 0,
            text: String::new(),
            after_return: false,
        })
    }

    pub fn is_sheet(&self) -> bool {
        self.is_sheet
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn describe(&self, separator: Option<&str>) -> String {
        match separator.filter(|_| !self.is_sheet) {
            Some(separator) => format!("Read as {}, with {separator} between values.", self.kind),
            None => format!("Read as {}.", self.kind),
        }
    }

    /// The first lines that are not blank.
    pub fn head(&mut self) -> Result<Vec<Line>> {
        let (mut head, mut bytes) = (Vec::new(), 0);
        while head.len() < HEAD_LINES && bytes < HEAD_BYTES && self.next()?.is_some() {
            bytes += self.text.len();
            head.push(Line { number: self.number, text: std::mem::take(&mut self.text) });
            self.number += head[head.len() - 1].text.matches('\n').count() as u64;
        }
        Ok(head)
    }

    /// The next line that is not blank, and its number. A quoted cell may hold line ends.
    pub fn next(&mut self) -> Result<Option<(u64, &str)>> {
        loop {
            self.number += self.text.bytes().filter(|&byte| byte == b'\n').count() as u64 + 1;
            let mut bytes = std::mem::take(&mut self.text).into_bytes();
            bytes.clear();
            self.is_done = !self.read_line(&mut bytes)? && bytes.is_empty();
            if self.is_done {
                return Ok(None);
            }
            let mut extra_lines = 0;
            while !self.is_sheet && !bytes.starts_with(b"#") && has_open_quote(&bytes) {
                bytes.push(b'\n');
                extra_lines += 1;
                if !self.read_line(&mut bytes)? && has_open_quote(&bytes) || extra_lines > 50 {
                    return Err(invalid(format!("line {}: a quote is never closed", self.number))
                        .with_help("close it, or remove it"));
                }
            }
            self.text = String::from_utf8(bytes).unwrap_or_else(|broken| {
                self.kind = "Windows-1252 text".to_owned();
                WINDOWS_1252.decode_without_bom_handling(broken.as_bytes()).0.into_owned()
            });
            // DOS ends a file with Ctrl-Z.
            self.text.truncate(self.text.trim_end_matches('\u{1a}').len());
            if !self.text.trim_start().is_empty() {
                return Ok(Some((self.number, &self.text)));
            }
        }
    }

    /// Appends up to the next line end, and returns whether there was one.
    fn read_line(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        loop {
            let chunk = self.input.fill_buf().map_err(unreadable)?;
            if std::mem::take(&mut self.after_return) && chunk.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let end = chunk.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let (length, ending) = (end.unwrap_or(chunk.len()), end.map(|end| chunk[end]));
            if line.len() + length > MAX_LINE_BYTES {
                return Err(past_limit(format!("line {} is longer than 32 MiB", self.number))
                    .with_help("break it into shorter lines"));
            }
            line.extend_from_slice(&chunk[..length]);
            self.input.consume(length + usize::from(end.is_some()));
            self.after_return = ending == Some(b'\r');
            match ending {
                Some(0) => return Err(binary()),
                Some(_) => return Ok(true),
                None if length == 0 => return Ok(false),
                None => {}
            }
        }
    }
}

/// UTF-16 has a byte-order mark, or a zero in every other byte.
fn utf_16(start: &[u8]) -> Option<&'static Encoding> {
    let zeros =
        |offset| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() * 10;
    match Encoding::for_bom(start) {
        Some((encoding, 2)) => Some(encoding),
        _ if zeros(1) > start.len() * 4 && zeros(0) < start.len() / 4 => Some(UTF_16LE),
        _ if zeros(0) > start.len() * 4 && zeros(1) < start.len() / 4 => Some(UTF_16BE),
        _ => None,
    }
}

/// Whether a cell starts with a quote that has not been closed.
pub(super) fn has_open_quote(line: &[u8]) -> bool {
    if !line.contains(&b'"') {
        return false;
    }
    let (mut is_open, mut may_open) = (false, true);
    for &byte in line {
        if byte == b'"' && (is_open || may_open) {
            // A doubled quote closes the cell and opens it again.
            (is_open, may_open) = (!is_open, true);
        } else {
            may_open = b",;\t|: ".contains(&byte);
        }
    }
    is_open
}
