//! Turns a spreadsheet into lines of tab-separated text, one for each row.
//!
//! A small file can unpack to gigabytes, or put one cell a million rows away, so sizes are checked
//! before the whole is parsed.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Ods, Reader, Xlsx};
use zip::ZipArchive;

use super::lines::unreadable;
use super::{Result, invalid, listed, past_limit, quoted};
use crate::error::Error;

const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// Rows times columns, up to the last cell that is filled.
const MAX_CELLS: u64 = 10_000_000;

fn broken(error: impl Display) -> Error {
    invalid(format!("this is not a spreadsheet that can be read: {error}"))
        .with_help("save it again as .xlsx, .ods or CSV")
}

fn too_large() -> Error {
    past_limit("the spreadsheet is past 32 MiB, 256 MiB unpacked, or 10,000,000 cells")
        .with_help("save it as CSV, which can be any size")
}

/// The first sheet with numbers in it, and a description of it.
pub(super) fn to_text(input: impl Read) -> Result<(String, String)> {
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    let mut sheets = if is_ods(&bytes)? { ods_sheets(&bytes)? } else { xlsx_sheets(&bytes)? };
    sheets.retain(|(_, text)| !text.is_empty());
    // A cover sheet has no numbers.
    sheets.sort_by_key(|(_, text)| !has_numbers(text));
    let others = sheets.iter().skip(1).map(|(name, _)| quoted(name));
    let others =
        (sheets.len() > 1).then(|| format!(", and not {}", listed(others, sheets.len() - 1)));
    let (name, text) = sheets.into_iter().next().unwrap_or_default();
    Ok((text, format!("a spreadsheet: its sheet {}{}", quoted(&name), others.unwrap_or_default())))
}

fn has_numbers(text: &str) -> bool {
    text.split(['\t', '\n']).filter(|cell| cell.parse::<f64>().is_ok()).nth(2).is_some()
}

/// Also checks the sizes, by unpacking: those that an archive states need not be true.
fn is_ods(bytes: &[u8]) -> Result<bool> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let size =
            io::copy(&mut archive.by_index(index).map_err(broken)?.take(room + 1), &mut io::sink())
                .map_err(broken)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    let Ok(mut content) = archive.by_name("content.xml") else { return Ok(false) };
    let mut xml = String::new();
    content.read_to_string(&mut xml).map_err(broken)?;
    let cells = xml.split("<table:table ").map(ods_cells).fold(0, u64::saturating_add);
    if cells > MAX_CELLS { Err(too_large()) } else { Ok(true) }
}

/// The size of one table of an `.ods`, where one element can stand for any number of rows or cells.
fn ods_cells(table: &str) -> u64 {
    let repeats = |element: &str, name: &str| {
        let tag = element.split('>').next().unwrap_or_default();
        tag.split_once(name)
            .and_then(|(_, rest)| rest.split(['"', '\'']).nth(1)?.parse::<u64>().ok())
            .unwrap_or(1)
    };
    let (mut row, mut height, mut width) = (0u64, 0, 0);
    for cells in table.split("<table:table-row").skip(1) {
        row = row.saturating_add(repeats(cells, "number-rows-repeated"));
        let mut column = 0u64;
        for cell in cells.split("<table:").skip(1) {
            column = column.saturating_add(repeats(cell, "number-columns-repeated"));
            if cell.contains("office:value") || cell.contains("table:formula") {
                (height, width) = (row, width.max(column));
            }
        }
    }
    height.saturating_mul(width)
}

fn ods_sheets(bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let mut sheets = Vec::new();
    for (name, range) in Ods::new(Cursor::new(bytes)).map_err(broken)?.worksheets() {
        let (mut text, (top, left)) = (Text::default(), range.start().unwrap_or_default());
        range.used_cells().try_for_each(|(row, column, value)| {
            text.put((top + row as u32, left + column as u32), value)
        })?;
        sheets.push((name, text.text));
    }
    Ok(sheets)
}

fn xlsx_sheets(bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let mut sheets: Vec<(String, String)> = Vec::new();
    for name in workbook.sheet_names() {
        // A chart has no cells.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let (mut text, is_wanted) =
            (Text::default(), !sheets.iter().any(|(_, text)| has_numbers(text)));
        while let Some(cell) =
            cells.next_cell().map_err(broken)?.filter(|_| is_wanted || text.text.is_empty())
        {
            text.put(cell.get_position(), &cell.get_value().clone().into())?;
        }
        sheets.push((name, text.text));
    }
    Ok(sheets)
}

/// Takes cells in reading order.
#[derive(Default)]
struct Text {
    text: String,
    row: u32,
    column: u32,
    width: u64,
}

impl Text {
    fn put(&mut self, (row, column): (u32, u32), value: &Data) -> Result<()> {
        let value = match value {
            Data::Empty => return Ok(()),
            // A date is a number inside, and must not be taken for a roll.
            Data::DateTime(date) => format!("date {}", date.as_f64()),
            other => other.to_string().replace(['\t', '\n', '\r', '\0'], " "),
        };
        self.width = self.width.max(u64::from(column) + 1);
        if self.width.saturating_mul(u64::from(row) + 1) > MAX_CELLS
            || self.text.len() as u64 > MAX_UNPACKED_BYTES
        {
            return Err(too_large());
        }
        if (row, column) < (self.row, self.column)
            || (row, column) == (self.row, self.column) && !self.text.is_empty()
        {
            return Err(broken("its cells are out of order"));
        }
        self.text.extend((self.row..row).map(|_| '\n'));
        self.text.extend((if row == self.row { self.column } else { 0 }..column).map(|_| '\t'));
        self.text += &value;
        (self.row, self.column) = (row, column);
        Ok(())
    }
}
