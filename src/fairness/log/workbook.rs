//! The rows of an `.xlsx` or an `.ods`, and which of its sheets to read.
//!
//! A small file can unpack to gigabytes, or put one cell a million rows away, so sizes are checked
//! before the whole is parsed.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::cell::FORMULA;
use super::doubt::{invalid, listed, past_limit, quoted, unreadable};
use super::faces::Faces;
use super::header::has_chosen_heading;
use super::ods_size;
use super::reader::LogReader;
use super::row::Row;
use crate::base::error::Error;

const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// Rows times columns, up to the last cell that is filled.
const MAX_CELLS: u64 = 10_000_000;

/// A cover sheet may have a few numbers on it, and gives way to a sheet with so many.
const ENOUGH_DATA: usize = 8;

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub rows: Vec<Row>,
    is_hidden: bool,
    /// How many cells could be rolls or counts, up to `ENOUGH_DATA`.
    data: usize,
}

pub struct Workbook {
    pub chosen: Sheet,
    /// Without their rows, if they are hidden or a sheet was named.
    others: Vec<Sheet>,
}

impl Workbook {
    pub fn open(input: impl Read, options: &LogReader) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        let mut file = File::open(&bytes)?;
        let mut sheets = file.sheets();
        let named = options.sheet.as_ref().map(|name| find(&sheets, name)).transpose()?;
        let (faces, mut size) = (Faces::new(options.die.as_ref()), Size::default());
        for (index, sheet) in sheets.iter_mut().enumerate() {
            if named.map_or(!sheet.is_hidden, |named| named == index) {
                let mut rows = SheetRows { rows: Vec::new(), width: 0, size: &mut size };
                file.read(&sheet.name, &mut rows)?;
                sheet.rows = rows.rows;
                let cells = sheet.rows.iter().flat_map(|row| &row.cells);
                sheet.data = cells.filter(|cell| faces.is_data(cell)).take(ENOUGH_DATA).count();
            }
        }
        let has_headings =
            |sheet: &Sheet| sheet.rows.iter().take(30).any(|row| has_chosen_heading(row, options));
        let rank = |sheet: &Sheet| {
            (!has_headings(sheet), sheet.data < ENOUGH_DATA, sheet.data < 3, sheet.rows.is_empty())
        };
        let Some(chosen) = named.or((0..sheets.len()).min_by_key(|&index| rank(&sheets[index])))
        else {
            return Err(broken("it has no sheets"));
        };
        Ok(Self { chosen: sheets.remove(chosen), others: sheets })
    }

    /// The other sheets that could hold the rolls.
    pub fn alternatives(&self) -> impl Iterator<Item = &Sheet> {
        self.others.iter().filter(|sheet| sheet.data >= 3)
    }

    pub fn describe(&self) -> String {
        let name =
            |sheet: &Sheet| quoted(&sheet.name) + if sheet.is_hidden { " (hidden)" } else { "" };
        match &self.others[..] {
            [] => format!("Read the sheet {}.", name(&self.chosen)),
            others => format!(
                "Read the sheet {}, and not {}.",
                name(&self.chosen),
                listed(others.iter().map(name))
            ),
        }
    }
}

/// The sheet that a user means by a name, or by a number among the tabs that show.
fn find(sheets: &[Sheet], name: &str) -> Result<usize, Error> {
    let lower = name.trim().to_lowercase();
    let mut tabs = (0..sheets.len()).filter(|&index| !sheets[index].is_hidden);
    let by_name = sheets.iter().position(|sheet| sheet.name.trim().to_lowercase() == lower);
    by_name.or_else(|| tabs.nth(lower.parse::<usize>().ok()?.checked_sub(1)?)).ok_or_else(|| {
        let names = listed(sheets.iter().map(|sheet| quoted(&sheet.name)));
        invalid(format!("there is no sheet {}", quoted(name)))
            .with_help(format!("the sheets are {names}"))
    })
}

fn broken(error: impl Display) -> Error {
    invalid(format!("this spreadsheet cannot be read: {error}"))
        .with_help("save it again as .xlsx, .ods or CSV")
}

fn too_large() -> Error {
    past_limit("the spreadsheet is past 32 MiB, 256 MiB unpacked, or 10,000,000 cells")
        .with_help("save the sheet as CSV, which can be any size")
}

enum File<'a> {
    Ods(Box<Ods<Cursor<&'a [u8]>>>),
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>),
}

impl<'a> File<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
        // The sizes that an archive states need not be true.
        let mut room = MAX_UNPACKED_BYTES;
        for index in 0..archive.len() {
            let mut part = archive.by_index(index).map_err(broken)?.take(room + 1);
            let size = io::copy(&mut part, &mut io::sink()).map_err(broken)?;
            room = room.checked_sub(size).ok_or_else(too_large)?;
        }
        let Ok(content) = archive.by_name("content.xml") else {
            return Ok(Self::Xlsx(Box::new(Xlsx::new(Cursor::new(bytes)).map_err(broken)?)));
        };
        let size =
            ods_size::measure(&io::read_to_string(content).map_err(broken)?).map_err(broken)?;
        if size.cells > MAX_CELLS || size.bytes > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        Ok(Self::Ods(Box::new(Ods::new(Cursor::new(bytes)).map_err(broken)?)))
    }

    /// The sheets of cells in the order of their tabs, without their rows.
    fn sheets(&self) -> Vec<Sheet> {
        let tabs = match self {
            Self::Ods(file) => file.sheets_metadata(),
            Self::Xlsx(file) => file.sheets_metadata(),
        };
        let sheet = |tab: &calamine::Sheet| Sheet {
            name: tab.name.clone(),
            is_hidden: tab.visible != SheetVisible::Visible,
            ..Sheet::default()
        };
        tabs.iter().filter(|tab| tab.typ == SheetType::WorkSheet).map(sheet).collect()
    }

    fn read(&mut self, name: &str, rows: &mut SheetRows<'_>) -> Result<(), Error> {
        let damaged = |error: &dyn Display| {
            broken(format!("its sheet {} is damaged ({error})", quoted(name)))
        };
        match self {
            Self::Xlsx(file) => {
                let mut cells = file.worksheet_cells_reader(name).map_err(|it| damaged(&it))?;
                while let Some(cell) =
                    cells.next_cell_with_formula_metadata().map_err(|it| damaged(&it))?
                {
                    match cell.value.into() {
                        Data::Empty if cell.formula.is_some() => rows.put(cell.pos, FORMULA)?,
                        value => rows.put(cell.pos, &text(&value))?,
                    }
                }
            }
            Self::Ods(file) => {
                let formulas = file.worksheet_formula(name).map_err(|it| damaged(&it))?;
                let values = file.worksheet_range(name).map_err(|it| damaged(&it))?;
                let at = |start: Option<(u32, u32)>, row: usize, column: usize| {
                    let (top, left) = start.unwrap_or_default();
                    (top + row as u32, left + column as u32)
                };
                let mut cells = BTreeMap::new();
                for (row, column, _) in formulas.used_cells() {
                    cells.insert(at(formulas.start(), row, column), None);
                }
                for (row, column, value) in values.used_cells() {
                    cells.insert(at(values.start(), row, column), Some(value));
                }
                for (position, value) in cells {
                    rows.put(position, &value.map_or_else(|| FORMULA.to_owned(), text))?;
                }
            }
        }
        Ok(())
    }
}

fn text(value: &Data) -> String {
    match value {
        // A date is a number inside, and must not be taken for a roll.
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}").replace(" 00:00", "")
        }
        // With three decimals, it would pass for thousands.
        Data::Float(number) if number.fract() != 0.0 => format!("{number:.15}"),
        Data::Error(error) => format!("#{}", error.to_string().trim_start_matches('#')),
        other => other.to_string(),
    }
}

/// What has been read of all the sheets.
#[derive(Default)]
struct Size {
    cells: u64,
    bytes: u64,
}

/// Takes cells in reading order.
struct SheetRows<'a> {
    rows: Vec<Row>,
    width: u64,
    size: &'a mut Size,
}

impl SheetRows<'_> {
    fn put(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), Error> {
        let (text, line, column) = (text.trim(), u64::from(row) + 1, column as usize);
        if text.is_empty() {
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.line < line) {
            self.rows.push(Row { line, ..Row::default() });
        }
        let last = self.rows.len() - 1;
        let row = &mut self.rows[last];
        if row.line > line || row.cells.len() > column {
            return Err(broken("its cells are out of order"));
        }
        self.width = self.width.max(column as u64 + 1);
        self.size.cells += (column + 1 - row.cells.len()) as u64;
        self.size.bytes += text.len() as u64;
        if self.size.cells.max(self.width * line) > MAX_CELLS
            || self.size.bytes > MAX_UNPACKED_BYTES
        {
            return Err(too_large());
        }
        while row.cells.len() < column {
            row.cells.push_field("");
        }
        row.cells.push_field(text);
        Ok(())
    }
}
