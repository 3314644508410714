//! Workbooks: their tabs, their formulas and their limits.

use std::io::{Cursor, Write};

use astragal::fairness::LogReader;
use astragal::{Change, ErrorKind};

use super::{COUNTS, lines, read};

fn archive(files: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A name that starts with a dot is that of a hidden sheet.
fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let relation = |id: usize, kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="r{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let (mut files, mut relations, mut tabs) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in (1..).zip(sheets) {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        tabs += &format!(r#"<sheet name="{name}" sheetId="{id}" state="{state}" r:id="r{id}"/>"#);
        relations += &relation(id, "worksheet", &format!("worksheets/{id}.xml"));
        let end = match rows {
            _ if rows.ends_with("CUT") => "",
            _ if rows.contains("</sheetData>") => "</worksheet>",
            _ => "</sheetData></worksheet>",
        };
        files.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}{end}"),
        ));
    }
    let book = relation(1, "officeDocument", "xl/workbook.xml");
    files.push(("_rels/.rels".into(), format!("<Relationships>{book}</Relationships>")));
    files.push((
        "xl/_rels/workbook.xml.rels".into(),
        format!("<Relationships>{relations}</Relationships>"),
    ));
    files.push(("xl/workbook.xml".into(), format!("<workbook><sheets>{tabs}</sheets></workbook>")));
    archive(&files)
}

fn ods(sheets: &[(&str, &str)]) -> Vec<u8> {
    let table = |(name, rows): &(&str, &str)| {
        format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
    };
    let tables: String = sheets.iter().map(table).collect();
    archive(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        (
            "content.xml".into(),
            format!("<office:document-content>{tables}</office:document-content>"),
        ),
    ])
}

fn xlsx_rolls() -> String {
    lines("", "<row><c><v>R</v></c></row>")
}

fn ods_rolls() -> String {
    lines(
        "",
        r#"<table:table-row><table:table-cell office:value-type="float" office:value="R"/></table:table-row>"#,
    )
}

fn text_row(text: &str) -> String {
    format!(r#"<row><c t="inlineStr"><is><t>{text}</t></is></c></row>"#)
}

#[test]
fn the_first_tab_that_shows_and_has_rolls_is_read() {
    let twos = "<row><c><v>2</v></c></row>".repeat(3);
    let book = xlsx(&[
        (".lists", &twos),
        ("Cover", &text_row("Our dice")),
        ("Zinc", &xlsx_rolls()),
        ("Amber", &twos),
    ]);
    let log = LogReader::new().read(&book[..]).unwrap();
    assert_eq!(log.samples[0].counts(), COUNTS);
    assert!(log.reading.contains("Zinc") && log.notes[0].contains("Amber"), "{log:?}");
    for name in ["amber", "3", ".lists"] {
        assert_eq!(read(&super::die("d2").sheet(name), &book).unwrap(), [[0, 3]]);
    }
    let error = read(&LogReader::new().sheet("Tin"), &book).unwrap_err();
    assert!(error.help()[0].contains("Zinc"), "{error}");

    let book = ods(&[("Zinc", &ods_rolls()), ("Amber", &ods_rolls().repeat(2))]);
    assert_eq!(read(&LogReader::new(), book).unwrap(), [COUNTS]);
    assert!(read(&LogReader::new().sheet("Zinc"), "1 2 3").is_err());
}

#[test]
fn another_sheet_is_found_by_its_heading_or_advised() {
    let prices = text_row("price") + &lines("", "<row><c><v>R50</v></c></row>");
    let book = xlsx(&[("Shop", &prices), ("Dice", &(text_row("natural") + &xlsx_rolls()))]);
    assert_eq!(read(&LogReader::new().column("natural"), &book).unwrap(), [COUNTS]);
    let error = read(&LogReader::new(), &book).unwrap_err();
    assert!(crate::advised(&error).contains(&Change::Sheet(Some("Dice".into()))), "{error}");
}

#[test]
fn a_formula_without_a_value_and_a_damaged_sheet_are_errors() {
    let formula =
        r#"<table:table-row><table:table-cell table:formula="of:=1+1"/></table:table-row>"#;
    for (book, says) in [
        (xlsx(&[("a", &(xlsx_rolls() + "<row><c><f>1+1</f></c></row>"))]), "line 15: a formula"),
        (ods(&[("a", &(ods_rolls() + formula))]), "line 15: a formula"),
        (xlsx(&[("a", &(xlsx_rolls() + "CUT")), ("b", &xlsx_rolls())]), "\"a\" is damaged"),
    ] {
        let error = read(&LogReader::new(), book).unwrap_err();
        assert!(error.message().contains(says), "{error}");
    }
}

#[test]
fn a_number_with_three_decimals_is_not_thousands() {
    let rows: String = (1..=4)
        .map(|face| {
            format!("<row><c><v>{face}</v></c><c><v>500</v></c><c><v>1.25{face}</v></c></row>")
        })
        .collect();
    assert_eq!(read(&LogReader::new(), xlsx(&[("a", &rows)])).unwrap(), [[500; 4]]);
}

#[test]
fn sizes_are_checked_before_anything_is_expanded() {
    let repeated = |rows: u32, columns: u32, attributes: &str, text: &str| {
        format!(
            r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell table:number-columns-repeated="{columns}" {attributes}>{text}</table:table-cell></table:table-row>"#
        )
    };
    let padded = ods_rolls() + &repeated(1_000_000, 1024, "", "");
    assert_eq!(read(&LogReader::new(), ods(&[("a", &padded)])).unwrap(), [COUNTS]);
    let words = format!("<text:p>{}</text:p>", "x".repeat(30_000));
    for book in [
        ods(&[(
            "a",
            &repeated(1_000_000, 1024, r#"office:value-type="float" office:value="1""#, ""),
        )]),
        ods(&[("a", &repeated(1000, 1000, r#"office:value-type="string""#, &words))]),
        ods(&[("a", &repeated(1, 1, r#"table:number-columns-spanned="99999999999""#, &words))]),
        xlsx(&[(
            "a",
            &(1..1000)
                .map(|row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#))
                .collect::<String>(),
        )]),
    ] {
        assert_eq!(read(&LogReader::new(), book).unwrap_err().kind(), ErrorKind::Limit);
    }
}

fn ods_row(cells: &[&str]) -> String {
    let cell = |cell: &&str| match cell.split_once('>') {
        Some((attributes, inside)) => {
            format!("<table:table-cell {attributes}>{inside}</table:table-cell>")
        }
        None => format!("<table:table-cell><text:p>{cell}</text:p></table:table-cell>"),
    };
    format!("<table:table-row>{}</table:table-row>", cells.iter().map(cell).collect::<String>())
}

#[test]
fn merged_cells_hold_their_value_throughout() {
    let twice = COUNTS.map(|count| 2 * count);
    let heading =
        |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let across = format!("<row>{}{}</row>", heading("A1", "red"), heading("C1", "blue"))
        + &lines("", "<row><c><v>R</v></c><c><v>R</v></c><c><v>R</v></c></row>")
        + r#"</sheetData><mergeCells><mergeCell ref="A1:B1"/></mergeCells>"#;
    assert_eq!(read(&LogReader::new(), xlsx(&[("a", &across)])).unwrap(), [twice, COUNTS]);

    let block = |name: &str| {
        let label = format!(r#"table:number-rows-spanned="15"><text:p>{name}</text:p>"#);
        ods_row(&[&label, "NA"]) + &lines("", &ods_row(&["", "R"]))
    };
    let down = ods_row(&["die", "roll"]) + &block("cream &amp; gold") + &block("jade");
    let log = LogReader::new().read(&ods(&[("a", &down)])[..]).unwrap();
    let dice: Vec<_> = log.samples.iter().map(|it| (it.name(), it.counts())).collect();
    assert_eq!(dice, [("cream & gold", &COUNTS[..]), ("jade", &COUNTS)]);
}

#[test]
fn a_formula_may_give_a_blank_but_no_error_is_a_count() {
    let blank = ods_row(&[r#"table:formula="of:=T(1)"><text:p/>"#]);
    let noted = ods_row(&["><office:annotation><text:p>6</text:p></office:annotation>"]);
    for book in [
        ods(&[("a", &(ods_rolls() + &blank + &noted))]),
        xlsx(&[("a", &(xlsx_rolls() + r#"<row><c t="str"><f>T(1)</f><v></v></c></row>"#))]),
    ] {
        assert_eq!(read(&LogReader::new(), book).unwrap(), [COUNTS]);
    }
    let error = r#"table:formula="of:=NA()" office:string-value=""><text:p>#N/A</text:p>"#;
    let rows = [["face", "count"], ["1", "9"], ["2", error], ["3", "8"], ["4", "7"]];
    let book = ods(&[("a", &rows.map(|row| ods_row(&row)).concat())]);
    assert!(read(&LogReader::new(), book).unwrap_err().message().contains("#N/A"));
}
