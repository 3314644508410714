//! The sheets of an `.xlsx`.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::sheet::{Sheet, Size, broken, number_text};
use crate::base::error::Error;
use crate::fairness::doubt::quoted;
use crate::fairness::log::cell::FORMULA;

/// Hidden sheets are left empty, unless they are wanted.
pub fn read(bytes: &[u8], wants_hidden: bool) -> Result<Vec<Sheet>, Error> {
    let mut file = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let (mut sheets, mut size) = (Vec::new(), Size::default());
    for tab in file.sheets_metadata().to_vec() {
        let is_hidden = tab.visible != SheetVisible::Visible;
        let mut sheet = Sheet { name: tab.name, is_hidden, rows: Vec::new() };
        if tab.typ == SheetType::WorkSheet && (wants_hidden || !is_hidden) {
            fill(&mut sheet, &mut file, &mut size)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn fill(sheet: &mut Sheet, file: &mut Xlsx<Cursor<&[u8]>>, size: &mut Size) -> Result<(), Error> {
    let name = sheet.name.clone();
    let damaged =
        |error: XlsxError| broken(format!("its sheet {} is damaged ({error})", quoted(&name)));
    let mut cells = file.worksheet_cells_reader(&name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let text = match cell.value.into() {
            Data::Empty if cell.formula.is_some() => FORMULA.to_owned(),
            // A date is a number inside, and must not be taken for a roll.
            Data::DateTime(date) => {
                let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}").replace(" 00:00", "")
            }
            Data::Float(number) => number_text(number),
            Data::Error(error) => format!("#{}", error.to_string().trim_start_matches('#')),
            other => other.to_string(),
        };
        sheet.put(cell.pos.0.into(), cell.pos.1.into(), &text, size)?;
    }
    drop(cells);
    for merged in file.merge_cells_by_sheet_name(&name).map_err(damaged)? {
        let ((top, left), (bottom, right)) = (merged.start, merged.end);
        sheet.merge(top.into()..=bottom.into(), left.into()..=right.into(), size)?;
    }
    Ok(())
}
