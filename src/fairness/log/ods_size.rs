//! The size of an `.ods` before it is expanded: one element can stand for any number of rows or cells.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

#[derive(Default)]
pub struct Size {
    /// For each sheet, rows times columns up to the last cell that is filled.
    pub cells: u64,
    /// The text of all the filled cells, with their markup.
    pub bytes: u64,
}

pub fn measure(content: &str) -> Result<Size, quick_xml::Error> {
    let mut reader = Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let mut size = Size::default();
    let (mut row, mut column, mut height, mut width) = (0u64, 0u64, 0u64, 0u64);
    // How many cells the element at hand stands for, if it is a filled one.
    let (mut rows, mut copies) = (1u64, 0u64);
    loop {
        let bytes = match reader.read_event()? {
            Event::Eof => {
                size.cells = size.cells.saturating_add(height.saturating_mul(width));
                return Ok(size);
            }
            Event::Text(text) => text.len() as u64,
            Event::Start(element) => match element.name().as_ref() {
                "table:table-row" => {
                    rows = repeats(&element, "table:number-rows-repeated");
                    (row, column) = (row.saturating_add(rows), 0);
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let columns = repeats(&element, "table:number-columns-repeated");
                    column = column.saturating_add(columns);
                    copies = 0;
                    if is_filled(&element) {
                        (height, width) = (row, width.max(column));
                        copies = rows.saturating_mul(columns);
                    }
                    // Attributes of a usual length are paid for as part of the cell.
                    (element.len() as u64).saturating_sub(200)
                }
                "text:s" => repeats(&element, "text:c"),
                _ => 1,
            },
            Event::End(element) if element.name().as_ref() == "table:table" => {
                size.cells = size.cells.saturating_add(height.saturating_mul(width));
                (row, height, width) = (0, 0, 0);
                0
            }
            _ => 1,
        };
        size.bytes = size.bytes.saturating_add(bytes.saturating_mul(copies));
    }
}

fn repeats(element: &BytesStart<'_>, name: &str) -> u64 {
    match element.try_get_attribute(name) {
        Ok(None) => 1,
        Ok(Some(count)) => count.value.parse().unwrap_or(u64::MAX),
        Err(_) => u64::MAX,
    }
}

fn is_filled(element: &BytesStart<'_>) -> bool {
    let says_something = |name: &str| name.contains("value") || name == "table:formula";
    element.attributes().any(|it| it.is_err() || it.is_ok_and(|it| says_something(it.key.as_ref())))
}
