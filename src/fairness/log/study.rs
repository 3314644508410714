//! Finds the header and the body among a log's first rows.

use super::doubt::{Result, invalid};
use super::faces::Faces;
use super::header::{self, Shape};
use super::reader::{Layout, LogReader};
use super::row::{Head, Row};
use super::table::{Kind, Table, no_rolls};
use super::{tally, worded};

impl<'a> Table<'a> {
    pub fn study(head: &'a Head, options: &LogReader, faces: &'a Faces<'a>) -> Result<Self> {
        let mut table = Self {
            head,
            faces,
            header: None,
            is_header_doubtful: false,
            body: Vec::new(),
            width: 0,
            first_line: 0,
            summaries: Vec::new(),
            names: None,
        };
        let is_content = |row: &&Row| {
            row.cells_before == 0 && !matches!(table.kind(row), Kind::Blank | Kind::Comment)
        };
        let rows: Vec<&Row> = head.rows.iter().filter(is_content).collect();
        if rows.is_empty() {
            let error = invalid("the log is empty");
            return Err(error.with_help("write the rolls in it, such as one to a line").into());
        }
        worded::refuse_one_line(rows[0])?;
        let shape = Shape::of(&rows, faces).ok_or_else(no_rolls)?;
        let (above, mut data) = rows.split_at(shape.rows_above_data(&rows, options));
        let may_be_tally = matches!(options.layout, None | Some(Layout::Tally));
        let may_be_numbered = above.is_empty() && options.layout != Some(Layout::Rolls);
        match data {
            [] => return Err(no_rolls()),
            [first, second, ..]
                if may_be_tally && tally::are_faces_over_counts(first, second, faces)
                    || may_be_numbered && header::numbers_columns(first, second) =>
            {
                (table.header, table.is_header_doubtful) = (Some((*first).clone()), true);
                data = &data[1..];
            }
            [first, ..] => table.find_header(above.last().copied(), first, &shape),
        }
        table.first_line = data[0].line;
        table.set_body(
            data.iter().map(|row| table.aligned(row).unwrap_or_else(|| (*row).clone())).collect(),
        );
        worded::name_faces(&mut table, options);
        table.find_summaries(options);
        let summaries = &table.summaries;
        table.body.retain(|row| summaries.binary_search(&row.line).is_err());
        if table.body.is_empty() { Err(no_rolls()) } else { Ok(table) }
    }
}
