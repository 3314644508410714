//! Finds what separates the cells of a text file.

use csv::{ReaderBuilder, Terminator};

use crate::fairness::log::cell::{bare, count, is_digits, whole_number};
use crate::fairness::log::faces::Faces;

/// In the order in which they are tried.
const SEPARATORS: [u8; 7] = *b"\t;|:=, ";
/// Stands in where each line is one cell.
const NONE: u8 = 0x1f;

/// The first separator that cuts a value out of most of the lines that have numbers.
pub fn find(sample: &str, faces: &Faces<'_>) -> u8 {
    if let Some(&[stated, b'\n', ..]) = sample.strip_prefix("sep=").map(str::as_bytes) {
        return stated;
    }
    let is_right = |&separator: &u8| cuts_out_values(sample, separator, faces);
    SEPARATORS.into_iter().find(is_right).unwrap_or(NONE)
}

fn cuts_out_values(sample: &str, separator: u8, faces: &Faces<'_>) -> bool {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).terminator(Terminator::Any(b'\n'));
    let (mut cut, mut uncut, mut lone, mut has_header) = (0, 0, 0, false);
    for row in builder.delimiter(separator).from_reader(sample.as_bytes()).records().flatten() {
        let line = row.iter().collect::<Vec<_>>().join(&char::from(separator).to_string());
        let is_gap = |cell: &&str| separator == b' ' && cell.is_empty();
        let cells: Vec<&str> = row.iter().map(bare).filter(|cell| !is_gap(cell)).collect();
        // What stands before a colon is a name or a face.
        let values = cells.iter().skip(usize::from(separator == b':' && cells.len() > 1));
        let has_value = values.into_iter().any(|cell| faces.is_data(cell));
        if line.starts_with("# ") {
            continue;
        } else if !has_value && !line.contains(|c: char| c.is_ascii_digit()) {
            has_header |= cells.len() > 1 && !line.contains(", ");
        } else if !has_value && cells.len() > 2 && !has_header && cut + uncut + lone == 0 {
            // Headings may have numbers in them.
            has_header = true;
        } else if faces.is_value(bare(&line)) && !(has_header && cells.len() > 1) {
            // `4,0` is one number, unless the header has a comma too.
            lone += 1;
        } else if has_value && is_cut(&cells, &line, separator) {
            cut += 1;
        } else {
            uncut += 1;
        }
    }
    // Columns may be ragged, but a few phrases among lone values are no columns.
    let are_phrases = separator == b' ' && lone > 3 * cut && !has_header;
    (cut > uncut || cut == uncut && cut > 0 && separator == b',') && !are_phrases
}

fn is_cut(cells: &[&str], line: &str, separator: u8) -> bool {
    let is_in_quotes = cells.iter().filter(|cell| cell.matches('"').count() == 1).count() > 1;
    match (separator, cells) {
        (_, [] | [_]) => false,
        _ if is_in_quotes => false,
        // A time of day has colons too.
        (b':', [key, value]) => line.contains(": ") || !is_digits(key) || count(value).is_some(),
        (b':', _) => false,
        // Tally marks are bars too.
        (b'|', _) => line.starts_with('|') || !line.contains("||") || !line.contains([',', ' ']),
        // In `1 3,246` the comma is part of a number.
        (b',', [first, ..]) => {
            let is_spaced = first.contains(' ') && whole_number(first).is_none();
            !is_spaced
                || line.contains(", ")
                || line.split_whitespace().any(|it| count(it).is_none())
        }
        _ => true,
    }
}
