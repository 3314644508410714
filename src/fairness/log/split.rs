//! Finds what separates the cells of a line, and splits lines by it.

use std::collections::VecDeque;
use std::ops::Range;

use super::Result;
use super::cell::{Faces, count};
use super::lines::{Line, has_open_quote};

/// Only so much of a long line is studied.
const STUDIED_BYTES: usize = 16 << 10;

pub(super) struct Splitter {
    /// A space stands for any run of white space.
    separator: char,
    is_sheet: bool,
    has_several_cells: bool,
    /// For a table that is laid out with spaces: where the cells of its last full line were.
    aligned: Option<Vec<Range<usize>>>,
    /// Reads the lines that have quotes.
    quoted: csv::Reader<VecDeque<u8>>,
    record: csv::StringRecord,
}

/// A line that starts with `#`, unless that is the heading of an index or the first cell of a row.
pub(super) fn is_comment(line: &str) -> bool {
    let is_cell = |rest: &str| match rest.split_once([',', ';', '\t']) {
        Some(("" | "\"", others)) => others.contains(char::is_alphanumeric),
        Some((first, others)) => {
            !first.contains(' ') && others.trim_start_matches('"').starts_with(char::is_numeric)
        }
        None => false,
    };
    line.trim_start().trim_start_matches('"').strip_prefix('#').is_some_and(|rest| !is_cell(rest))
        || line.starts_with("sep=")
}

/// The start of a line, up to a separator.
pub(super) fn studied_part(line: &str) -> &str {
    let start = &line[..line.floor_char_boundary(STUDIED_BYTES)];
    if start.len() == line.len() {
        line
    } else {
        start.rsplit_once([' ', ',', ';', '\t']).map_or(start, |(before, _)| before)
    }
}

/// A line without the comment at its end.
fn without_comment(line: &str) -> &str {
    let comment = line.match_indices('#').find(|&(at, _)| {
        let is_spaced =
            line[..at].ends_with([' ', '\t']) && line[..at].contains(char::is_alphanumeric);
        // `Die #1` is a name.
        is_spaced
            && !line[at + 1..].starts_with(|c: char| c.is_ascii_digit() || ",;\t".contains(c))
            && !has_open_quote(&line.as_bytes()[..at])
    });
    comment.map_or(line, |(at, _)| &line[..at])
}

impl Splitter {
    pub fn detect(lines: &[Line], is_sheet: bool, faces: &Faces<'_>) -> Self {
        let separator = if is_sheet { '\t' } else { separator(lines, faces) };
        Self {
            separator,
            is_sheet,
            has_several_cells: false,
            aligned: None,
            quoted: reader(separator),
            record: csv::StringRecord::new(),
        }
    }

    pub fn separator(&self) -> char {
        self.separator
    }

    pub fn describe(&self) -> Option<&'static str> {
        let names = [
            (',', "commas"),
            (';', "semicolons"),
            ('\t', "tabs"),
            ('|', "bars"),
            (':', "colons"),
            ('=', "equals signs"),
        ];
        self.has_several_cells.then(|| {
            names.iter().find(|(c, _)| *c == self.separator).map_or("spaces", |(_, name)| name)
        })
    }

    /// Calls `take` with the index and the trimmed text of each cell.
    pub fn split(
        &mut self,
        line: &str,
        mut take: impl FnMut(usize, &str) -> Result<()>,
    ) -> Result<()> {
        let line = if self.is_sheet { line } else { without_comment(line) };
        // A list that was pasted from a program has its brackets.
        let line = if line.starts_with('[') || line.ends_with(']') {
            line.trim_matches(['[', ']'])
        } else {
            line
        };
        if let Some(spans) = self.aligned.as_mut().filter(|_| !line.contains(['"', '\t'])) {
            return split_aligned(line, spans, take);
        }
        let mut index = 0;
        let mut each = |cell: &str| {
            index += 1;
            take(index - 1, cell.trim())
        };
        let has_quotes = !self.is_sheet
            && line.len() < 1 << 20
            && line.contains('"')
            && !has_open_quote(line.as_bytes());
        if has_quotes && self.read_quoted(line) {
            let cells = self.record.iter().map(|cell| {
                cell.trim()
                    .strip_prefix('"')
                    .and_then(|rest| rest.strip_suffix('"'))
                    .unwrap_or(cell)
            });
            cells
                .filter(|cell| self.separator != ' ' || !cell.is_empty() || self.record.len() == 1)
                .try_for_each(&mut each)
        } else if self.separator == ' ' {
            line.split_ascii_whitespace().try_for_each(&mut each)
        } else {
            line.split(self.separator).try_for_each(&mut each)
        }
    }

    /// Notes that the data has separators worth a mention.
    pub fn saw_several_cells(&mut self) {
        self.has_several_cells = true;
    }

    /// From now on, a line that is short of cells keeps each under its own column.
    pub fn keep_alignment(&mut self) {
        self.aligned = (self.separator == ' ').then(Vec::new);
    }

    fn read_quoted(&mut self, line: &str) -> bool {
        let input = self.quoted.get_mut();
        input.extend(
            line.bytes().map(|byte| if byte == b'\n' { b' ' } else { byte }).chain([b'\n']),
        );
        let is_read =
            self.quoted.read_record(&mut self.record).unwrap_or(false) && !self.quoted.is_done();
        if self.quoted.is_done() {
            // A stray quote took the reader to the end of its input, where it would stay.
            self.quoted = reader(self.separator);
        }
        is_read
    }
}

fn split_aligned(
    line: &str,
    spans: &mut Vec<Range<usize>>,
    mut take: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    let cells = || {
        line.split(' ')
            .scan(0, |end, cell| Some((std::mem::replace(end, *end + cell.len() + 1), cell.trim())))
            .filter(|(_, cell)| !cell.is_empty())
    };
    let count = cells().count();
    if count >= spans.len() && count <= super::MAX_DICE {
        spans.clear();
        spans.extend(cells().map(|(start, cell)| start..start + cell.len()));
    }
    let mut column = 0;
    for (index, (start, cell)) in cells().enumerate() {
        let distance = |span: &Range<usize>| {
            span.start.abs_diff(start).min(span.end.abs_diff(start + cell.len()))
        };
        let may_move = |column: usize| spans.len() - column > count - index;
        while count < spans.len()
            && may_move(column)
            && distance(&spans[column + 1]) < distance(&spans[column])
        {
            column += 1;
        }
        take(column, cell)?;
        column += 1;
    }
    Ok(())
}

fn reader(separator: char) -> csv::Reader<VecDeque<u8>> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(VecDeque::new())
}

fn separator(lines: &[Line], faces: &Faces<'_>) -> char {
    let stated = lines.first().and_then(|line| {
        line.text.trim_end_matches(' ').strip_prefix("sep=")?.parse::<char>().ok()
    });
    if let Some(stated) = stated.filter(char::is_ascii) {
        return stated;
    }
    // The lines that hold rolls, without what is in quotes.
    let unquoted = |line: &Line| {
        without_comment(studied_part(&line.text))
            .split('"')
            .step_by(2)
            .collect::<Vec<_>>()
            .join("x0")
    };
    let lines: Vec<String> =
        lines.iter().filter(|line| !is_comment(&line.text)).take(500).map(unquoted).collect();
    let is_data = |line: &&String| faces.has_texts() || line.contains(|c: char| c.is_ascii_digit());
    let data: Vec<&String> = lines.iter().filter(is_data).collect();
    // A long line outweighs a few titles.
    let weight = |line: &str| 1 + line.bytes().filter(u8::is_ascii_digit).count() / 8;
    let is_usual = |test: &dyn Fn(&str) -> bool| {
        let passing: usize = data.iter().filter(|line| test(line)).map(|line| weight(line)).sum();
        2 * passing > data.iter().map(|line| weight(line)).sum()
    };
    // A text face may hold a separator.
    if faces.has_texts() && is_usual(&|line| faces.place(line.trim()).is_some()) {
        return ',';
    }
    // The header of ragged columns has separators that the last rows lack.
    let in_table = |c: char| {
        is_usual(&|line| line.contains(c))
            || lines.iter().take(8).filter(|line| line.contains(c)).count() > 4
    };
    if let Some(found) = ['\t', ';', '|'].into_iter().find(|&c| {
        in_table(c)
            && is_usual(&|line| {
                !line.trim_matches(c).contains(", ") || line.trim_matches(c).contains(c)
            })
    }) {
        return found;
    }
    let is_pair = |line: &str, c| {
        line.split_once(c).is_some_and(|(key, value)| {
            (faces.is_value(key.trim()) || key.trim().parse::<i64>().is_ok())
                && count(value.trim(), false).is_some()
        })
    };
    if let Some(found) = [':', '='].into_iter().find(|&c| is_usual(&|line| is_pair(line, c))) {
        return found;
    }
    // In `4,0` and in `1 3,246` a comma is part of a number.
    let is_decimal = |word: &str| {
        word.split_once(',').is_some_and(|(whole, rest)| {
            whole.parse::<i64>().is_ok() && !rest.is_empty() && rest.bytes().all(|b| b == b'0')
        })
    };
    let in_numbers = |line: &str| {
        let mut words = line.split_whitespace().enumerate().filter(|(_, word)| word.contains(','));
        words.all(|(index, word)| is_decimal(word) || index > 0 && count(word, false).is_some())
    };
    let numeric = data.iter().filter(|line| !line.contains(char::is_alphabetic));
    let has_comma_header = lines
        .iter()
        .take_while(|line| !is_data(line))
        .last()
        .is_some_and(|line| line.contains(',') && !line.contains(", "));
    let only_in_numbers = !has_comma_header
        && numeric.clone().any(|line| line.contains(','))
        && numeric.clone().all(|line| in_numbers(line));
    if in_table(',') && !only_in_numbers { ',' } else { ' ' }
}
