//! Opens a workbook, and chooses the sheet to read.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::sheet::{MAX_FILE_BYTES, MAX_UNPACKED_BYTES, Sheet, broken, too_large};
use super::text::not_read;
use super::{ods, xlsx};
use crate::base::error::Error;
use crate::fairness::doubt::{invalid, listed, quoted, unreadable};
use crate::fairness::log::cell::folded;
use crate::fairness::log::faces::Faces;
use crate::fairness::log::header;
use crate::fairness::log::reader::LogReader;

/// A cover sheet may have a few numbers on it, and gives way to a sheet with so many.
const ENOUGH_DATA: usize = 8;

/// The sheet to read, and the others.
pub fn open(
    file: impl Read,
    options: &LogReader,
    faces: &Faces<'_>,
) -> Result<(Sheet, Vec<Sheet>), Error> {
    let mut sheets = read(file, options.sheet.is_some())?;
    let rank = |&index: &usize| {
        let sheet: &Sheet = &sheets[index];
        let lacks_headings = header::asked_for(sheet.rows.iter(), options).is_none();
        let has_data = |cells| sheet.has_data(faces, cells);
        (sheet.is_hidden, lacks_headings, !has_data(ENOUGH_DATA), !has_data(1))
    };
    let chosen = match &options.sheet {
        Some(name) => find(&sheets, name)?,
        None => (0..sheets.len()).min_by_key(rank).ok_or_else(|| broken("it has no sheets"))?,
    };
    Ok((sheets.remove(chosen), sheets))
}

fn read(file: impl Read, wants_hidden: bool) -> Result<Vec<Sheet>, Error> {
    let mut bytes = Vec::new();
    if file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
        > MAX_FILE_BYTES
    {
        return Err(too_large());
    }
    let mut archive = ZipArchive::new(Cursor::new(&bytes)).map_err(broken)?;
    // The sizes that an archive states need not be true.
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(broken)?.take(room + 1);
        let size = io::copy(&mut part, &mut io::sink()).map_err(broken)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    if let Ok(content) = archive.by_name("content.xml") {
        return ods::read(&io::read_to_string(content).map_err(broken)?);
    }
    let has = |part: &str| archive.index_for_name(part).is_some();
    if has("word/document.xml") {
        Err(not_read("a Word document"))
    } else if has("Index/Document.iwa") {
        Err(not_read("a document of Numbers or Pages"))
    } else if !has("_rels/.rels") {
        Err(not_read("a ZIP archive"))
    } else {
        xlsx::read(&bytes, wants_hidden)
    }
}

/// The sheet that a user means by a name, or by a number among the tabs that show.
fn find(sheets: &[Sheet], name: &str) -> Result<usize, Error> {
    let wanted = folded(name);
    let mut tabs = (0..sheets.len()).filter(|&index| !sheets[index].is_hidden);
    let by_name = sheets.iter().position(|sheet| folded(&sheet.name) == wanted);
    by_name.or_else(|| tabs.nth(wanted.parse::<usize>().ok()?.checked_sub(1)?)).ok_or_else(|| {
        let names = listed(sheets.iter().map(|sheet| quoted(&sheet.name)));
        invalid(format!("there is no sheet {}", quoted(name)))
            .with_help(format!("the sheets are {names}"))
    })
}
