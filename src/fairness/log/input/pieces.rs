//! The records of delimited text. A very long one comes in pieces, so that it needs no more memory.

use std::io::{self, BufRead, BufReader, Read};

use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};

use crate::base::error::Error;
use crate::fairness::doubt::{past_limit, unreadable};

const FIELDS_IN_PIECE: usize = 20_000;
const MAX_PIECE_BYTES: usize = 32 << 20;

pub struct Pieces<R> {
    text: BufReader<R>,
    parser: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    line: u64,
    /// What the earlier pieces of an unfinished record held.
    fields_before: usize,
    bytes_before: usize,
}

pub struct Piece<'a> {
    pub line: u64,
    pub fields_before: usize,
    /// The text ended inside a quote.
    pub is_open: bool,
    /// The fields, with nothing between them.
    pub text: &'a str,
    ends: &'a [usize],
}

impl<'a> Piece<'a> {
    pub fn fields(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let (text, mut start) = (self.text, 0);
        self.ends.iter().map(move |&end| &text[std::mem::replace(&mut start, end)..end])
    }

    /// The line breaks inside quotes.
    pub fn breaks(&self) -> u64 {
        self.text.bytes().filter(|&byte| byte == b'\n').count() as u64
    }
}

impl<R: Read> Pieces<R> {
    pub fn new(text: R, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        Self {
            text: BufReader::new(text),
            parser: builder.delimiter(separator).terminator(Terminator::Any(b'\n')).build(),
            bytes: vec![0; 1 << 16],
            ends: vec![0; FIELDS_IN_PIECE],
            line: 0,
            fields_before: 0,
            bytes_before: 0,
        }
    }

    pub fn next(&mut self) -> Result<Option<Piece<'_>>, Error> {
        let (earliest_line, fields_before) = (self.parser.line(), self.fields_before);
        let (mut length, mut fields, mut is_open) = (0, 0, false);
        let is_finished = loop {
            let input = self.text.fill_buf().map_err(unreadable)?;
            // The text ends with a line feed, which ends any record outside a quote.
            is_open |= input.is_empty();
            let (result, read, written, ended) =
                self.parser.read_record(input, &mut self.bytes[length..], &mut self.ends[fields..]);
            self.text.consume(read);
            (length, fields) = (length + written, fields + ended);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull if length >= MAX_PIECE_BYTES => {
                    return Err(past_limit(format!("line {earliest_line} is longer than 32 MiB"))
                        .with_help("break it into shorter lines"));
                }
                ReadRecordResult::OutputFull => self.bytes.resize(2 * length, 0),
                ReadRecordResult::OutputEndsFull => break false,
                ReadRecordResult::Record => break true,
                ReadRecordResult::End => return Ok(None),
            }
        };
        // The parser counts from the start of the record.
        for end in &mut self.ends[..fields] {
            *end -= self.bytes_before;
        }
        (self.fields_before, self.bytes_before) =
            if is_finished { (0, 0) } else { (fields_before + fields, self.bytes_before + length) };
        let text =
            str::from_utf8(&self.bytes[..length]).map_err(io::Error::other).map_err(unreadable)?;
        let mut piece =
            Piece { line: self.line, fields_before, is_open, text, ends: &self.ends[..fields] };
        if fields_before == 0 {
            // The parser has passed over any empty lines before the record.
            let lines = piece.breaks() + u64::from(is_finished);
            self.line = earliest_line.max(self.parser.line().saturating_sub(lines));
            piece.line = self.line;
        }
        Ok(Some(piece))
    }
}
