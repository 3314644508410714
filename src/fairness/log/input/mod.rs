//! From the bytes of a file to rows of cells.

mod ods;
mod pieces;
mod separator;
mod sheet;
mod text;
mod workbook;
mod xlsx;

use std::io::{Cursor, Read};

use super::faces::Faces;
use super::reader::LogReader;
use super::row::{Head, Rows};
use crate::base::error::Error;
use crate::fairness::doubt::{invalid, unreadable};
use text::TextRows;

const ZIP_MARK: &[u8] = b"PK\x03\x04";
/// How the files start that are not read, and what they are.
const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"\xd0\xcf\x11\xe0", "an old .xls file, or one with a password"),
    (b"%PDF", "a PDF"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"SQLite format", "an SQLite database"),
    (b"\x1f\x8b", "packed with gzip"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
];
const LONGEST_MARK: u64 = 16;

pub struct Input<'a> {
    pub head: Head,
    pub rest: Box<dyn Rows + 'a>,
    /// The sheet that is read, if the file has several.
    pub sheet: Option<String>,
    /// The other sheets that show and have numbers on them.
    pub other_sheets: Vec<(String, Head)>,
}

pub fn open<'a>(mut file: impl Read + 'a, options: &LogReader) -> Result<Input<'a>, Error> {
    let mut mark = Vec::new();
    file.by_ref().take(LONGEST_MARK).read_to_end(&mut mark).map_err(unreadable)?;
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| mark.starts_with(start)) {
        return Err(text::not_read(format));
    }
    let (is_zip, faces) = (mark.starts_with(ZIP_MARK), Faces::new(options.die.as_ref()));
    let file = Cursor::new(mark).chain(file);
    let mut other_sheets = Vec::new();
    let (mut rest, sheet): (Box<dyn Rows>, _) = if is_zip {
        let (chosen, others) = workbook::open(file, options, &faces)?;
        let name = (!others.is_empty()).then_some(chosen.name);
        for other in others.into_iter().filter(|it| !it.is_hidden && it.has_data(&faces, 3)) {
            let head = Head::take(&mut other.rows.into_iter(), options.skip_rows)?;
            other_sheets.push((other.name, head));
        }
        (Box::new(chosen.rows.into_iter()), name)
    } else if options.sheet.is_some() {
        return Err(invalid("this is text, so it has no sheets").with_help("do not choose a sheet"));
    } else {
        (Box::new(TextRows::open(file, options, &faces)?), None)
    };
    Ok(Input { head: Head::take(&mut *rest, options.skip_rows)?, rest, sheet, other_sheets })
}
