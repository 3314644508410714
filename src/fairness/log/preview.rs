//! The first rows of a log with the role of each column, for the page to show and edit.

use std::io::Read;

use serde::Serialize;
use ts_rs::TS;

use super::column::Column;
use super::reader::LogReader;
use super::reading::{Reading, Role};
use super::row::Row;
use super::table::Table;
use super::{input, shapes};
use crate::base::hint::Layout;

const SHOWN_ROWS: usize = 4;
const SHOWN_COLUMNS: usize = 40;
const SHOWN_CHARACTERS: usize = 40;

/// How a log starts, and what is made of its columns.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// The sheets with numbers, starting with the one that is shown.
    sheets: Vec<String>,
    header: Option<Vec<String>>,
    rows: Vec<Vec<String>>,
    has_more_rows: bool,
    /// For each column that is shown.
    roles: Vec<Role>,
    columns: usize,
    /// `None` while the reading is in doubt. The roles are then those that were stated.
    layout: Option<Layout>,
}

impl LogReader {
    /// `None` if the file has no rows to show.
    pub fn preview(&self, file: impl Read) -> Option<Preview> {
        let input = input::open(file, self).ok()?;
        let without_header = self.clone().header(false);
        let table = Table::new(&input.head, self)
            .or_else(|_| Table::new(&input.head, &without_header))
            .ok()?;
        let columns = Column::all(&table);
        let found = shapes::choose(&table, &columns).ok();
        let layout = found.as_ref().map(|reading| reading.layout);
        let stated =
            || Reading::stated(&table, &columns, self.layout.unwrap_or(Layout::Rolls)).ok();
        let mut roles = found.or_else(stated).map_or_else(Vec::new, |reading| reading.roles);
        roles.resize(columns.len().min(SHOWN_COLUMNS), Role::LeftOut);
        let cells = |row: &Row| {
            (0..roles.len())
                .map(|it| row.cell(it).chars().take(SHOWN_CHARACTERS).collect())
                .collect()
        };
        Some(Preview {
            sheets: input
                .sheet
                .iter()
                .chain(input.other_sheets.iter().map(|it| &it.0))
                .cloned()
                .collect(),
            header: table.header.as_ref().map(cells),
            rows: table.body.iter().take(SHOWN_ROWS).map(|row| cells(row)).collect(),
            has_more_rows: table.body.len() > SHOWN_ROWS,
            columns: columns.len(),
            roles,
            layout,
        })
    }
}
