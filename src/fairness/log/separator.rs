//! Finds what separates the cells of a text file.

use csv::{Reader, ReaderBuilder, Terminator};

use super::cell::{bare, count, whole_number};
use super::faces::Faces;
use super::row::Head;

/// In the order in which they are tried.
const SEPARATORS: [(u8, &str); 6] = [
    (b'\t', "tabs"),
    (b';', "semicolons"),
    (b'|', "bars"),
    (b':', "colons"),
    (b'=', "equals signs"),
    (b',', "commas"),
];

fn reader(text: &[u8], separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).terminator(Terminator::Any(b'\n'));
    builder.delimiter(separator).from_reader(text)
}

/// The first separator that cuts values out of most rows, or else a space.
pub fn find(sample: &str, faces: &Faces<'_>) -> u8 {
    if let Some(&[stated, b'\n', ..]) = sample.strip_prefix("sep=").map(str::as_bytes) {
        return stated;
    }
    let lines = || sample.lines().map(str::trim).filter(|line| !line.is_empty());
    // One text to a line may hold any separator, and is quoted if it holds a comma.
    let texts = reader(sample.as_bytes(), b',').into_records().flatten();
    let lone_texts = texts.filter(|row| row.len() == 1 && faces.is_value(bare(&row[0])));
    if faces.has_texts() && 2 * lone_texts.count() >= lines().count() {
        return b',';
    }
    let data: Vec<&str> =
        lines().filter(|line| has_digit(line) && !line.starts_with('#')).collect();
    let is_usual = |test: fn(&str) -> bool| {
        4 * data.iter().filter(|line| test(line)).count() > 3 * data.len().saturating_sub(2).max(1)
    };
    // In `4,0` and in `1 3,246` a comma is part of a number, unless a header has one too.
    let has_comma_header =
        lines().any(|line| !has_digit(line) && line.contains(',') && !line.contains(", "));
    let has_commas_in_numbers = !has_comma_header
        && (is_usual(|line| line.contains(',') && whole_number(line).is_some())
            || is_usual(|line| {
                line.contains(' ')
                    && !line.contains(", ")
                    && line.split_whitespace().all(|word| count(word).is_some())
            }));
    let bars = |line: &str| line.matches('|').count();
    let has_tally_marks =
        sample.contains("|||") && data.iter().any(|line| bars(line) != bars(data[0]));
    for (separator, _) in SEPARATORS {
        let is_ruled_out =
            separator == b',' && has_commas_in_numbers || separator == b'|' && has_tally_marks;
        if !is_ruled_out && cuts_out_values(sample, separator, faces) {
            return separator;
        }
    }
    b' '
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn cuts_out_values(sample: &str, separator: u8, faces: &Faces<'_>) -> bool {
    let (mut cut, mut uncut) = (0, 0);
    for row in reader(sample.as_bytes(), separator).into_records().flatten() {
        let cells: Vec<&str> = row.iter().map(bare).collect();
        let has_values = cells.iter().any(|cell| faces.is_data(cell));
        let is_cut = match cells[..] {
            // Titles, comments and lone values read the same with any separator.
            _ if !has_values && !has_digit(row.as_slice()) && !faces.has_texts() => continue,
            [first, ..] if first.starts_with("# ") => continue,
            [only] if faces.is_value(only) => continue,
            [_] => false,
            // A time of day has colons too.
            [key, value] if separator == b':' => {
                count(value).is_some()
                    || has_values
                        && (!has_digit(key) || row[1].starts_with(' ') && !faces.is_value(key))
            }
            _ => has_values && separator != b':',
        };
        if is_cut {
            cut += 1;
        } else {
            uncut += 1;
        }
    }
    cut > uncut || cut == uncut && cut > 0 && separator == b','
}

pub fn describe(head: &Head) -> String {
    let has_several_cells = head.rows.last().is_some_and(|row| row.cells.len() > 1);
    let name = SEPARATORS.iter().find(|(separator, _)| Some(*separator) == head.separator);
    match name {
        Some((_, name)) if head.rows.iter().any(|row| row.cells.len() > 1) => {
            format!("Read as text, with {name} between values.")
        }
        None if has_several_cells => "Read as text, with spaces between values.".to_owned(),
        _ => "Read as text.".to_owned(),
    }
}
