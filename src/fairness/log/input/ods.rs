//! The sheets of an `.ods`. `calamine` would expand repeated cells before their size is known, and
//! gives neither merged cells nor the text of an error.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::sheet::{Sheet, Size, broken, number_text};
use crate::base::error::Error;
use crate::fairness::log::cell::FORMULA;

type Xml<'a> = Reader<&'a [u8]>;

/// A cell with something in it.
struct Cell {
    column: u64,
    copies: u64,
    /// The rows and columns that it is merged over.
    spans: (u64, u64),
    text: String,
}

pub fn read(content: &str) -> Result<Vec<Sheet>, Error> {
    let mut xml = Reader::from_str(content);
    xml.config_mut().expand_empty_elements = true;
    let (mut sheets, mut size) = (Vec::new(), Size::default());
    let (mut style, mut hidden_styles) = (None, Vec::new());
    while let Some(element) = next_inside(&mut xml, "office:document-content")? {
        match element.name().as_ref() {
            "style:style" => style = attribute(&element, "style:name"),
            "style:table-properties" if is(&element, "table:display", "false") => {
                hidden_styles.push(style.clone());
            }
            "table:table" => {
                let name = attribute(&element, "table:name").unwrap_or_default();
                let is_hidden = hidden_styles.contains(&attribute(&element, "table:style-name"));
                let mut sheet = Sheet { name, is_hidden, rows: Vec::new() };
                fill(&mut sheet, &mut xml, &mut size)?;
                sheets.push(sheet);
            }
            _ => {}
        }
    }
    Ok(sheets)
}

fn fill(sheet: &mut Sheet, xml: &mut Xml<'_>, size: &mut Size) -> Result<(), Error> {
    let (mut top, mut merged) = (0u64, Vec::new());
    while let Some(element) = next_inside(xml, "table:table")? {
        if element.name().as_ref() != "table:table-row" {
            continue;
        }
        let next_top = top.saturating_add(number(&element, "table:number-rows-repeated"));
        let cells = read_row(xml)?;
        for row in (top..next_top).take_while(|_| !cells.is_empty()) {
            for cell in &cells {
                for column in cell.column..cell.column.saturating_add(cell.copies) {
                    sheet.put(row, column, &cell.text, size)?;
                }
            }
        }
        for Cell { column, spans, .. } in cells.iter().filter(|cell| cell.spans != (1, 1)) {
            let (bottom, right) =
                (top.saturating_add(spans.0 - 1), column.saturating_add(spans.1 - 1));
            merged.push((top..=bottom, *column..=right));
        }
        top = next_top;
    }
    merged.into_iter().try_for_each(|(rows, columns)| sheet.merge(rows, columns, size))
}

fn read_row(xml: &mut Xml<'_>) -> Result<Vec<Cell>, Error> {
    let (mut cells, mut column) = (Vec::new(), 0u64);
    while let Some(element) = next_inside(xml, "table:table-row")? {
        let copies = number(&element, "table:number-columns-repeated");
        let spans = (
            number(&element, "table:number-rows-spanned"),
            number(&element, "table:number-columns-spanned"),
        );
        let shown = read_text(xml, element.name().as_ref())?;
        let value = attribute(&element, "office:value").and_then(|value| value.parse().ok());
        let text = match (value, shown) {
            (Some(value), _) if is(&element, "office:value-type", "float") => number_text(value),
            _ if let Some(date) = attribute(&element, "office:date-value") => date,
            (_, Some(shown)) => shown,
            _ if let Some(text) = attribute(&element, "office:string-value") => text,
            _ => attribute(&element, "table:formula").map_or("", |_| FORMULA).to_owned(),
        };
        if !text.trim().is_empty() {
            cells.push(Cell { column, copies, spans, text });
        }
        column = column.saturating_add(copies);
    }
    Ok(cells)
}

/// What a cell shows; `None` if it has not even an empty paragraph.
fn read_text(xml: &mut Xml<'_>, cell: &str) -> Result<Option<String>, Error> {
    let mut text: Option<String> = None;
    loop {
        match (xml.read_event().map_err(broken)?, &mut text) {
            (Event::Start(element), _)
                if matches!(element.name().as_ref(), "text:p" | "text:s") =>
            {
                text.get_or_insert_default().push(' ');
            }
            // A note or a drawing may be tied to a cell.
            (Event::Start(element), _) if !element.name().as_ref().starts_with("text:") => {
                xml.read_to_end(element.name()).map_err(broken)?;
            }
            (Event::Text(part), Some(text)) => text.push_str(&part),
            (Event::GeneralRef(name), Some(text)) => {
                text.push_str(&unescape(&format!("&{};", &*name)).map_err(broken)?);
            }
            (Event::End(element), _) if element.name().as_ref() == cell => return Ok(text),
            (Event::Eof, _) => return Err(broken("it is cut short")),
            _ => {}
        }
    }
}

/// The next element that starts before `parent` ends.
fn next_inside<'a>(xml: &mut Xml<'a>, parent: &str) -> Result<Option<BytesStart<'a>>, Error> {
    loop {
        match xml.read_event().map_err(broken)? {
            Event::Start(element) => return Ok(Some(element)),
            Event::End(element) if element.name().as_ref() == parent => return Ok(None),
            Event::Eof => return Err(broken("it is cut short")),
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let attribute = element.try_get_attribute(name).ok()??;
    Some(unescape(&attribute.value).ok()?.into_owned())
}

fn is(element: &BytesStart<'_>, name: &str, value: &str) -> bool {
    attribute(element, name).is_some_and(|it| it == value)
}

/// A number of rows or columns, which is 1 unless it is stated.
fn number(element: &BytesStart<'_>, name: &str) -> u64 {
    attribute(element, name).map_or(1, |number| number.parse().unwrap_or(u64::MAX).max(1))
}
