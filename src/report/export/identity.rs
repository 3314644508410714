//! The fields that say which output of which case a JSON object or a CSV row is about.

use serde::{Serialize, Serializer};

use super::csv::text_cell;
use crate::lang::program::Output;
use crate::study::case::Case;
use crate::study::results::Entry;

#[derive(Serialize)]
pub struct Identity<'a> {
    name: &'a str,
    program: usize,
    #[serde(rename = "set", serialize_with = "settings")]
    case: &'a Case,
}

fn settings<S: Serializer>(case: &Case, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(case.settings())
}

impl<'a> Identity<'a> {
    pub fn new(case: &'a Case, output: &'a Output) -> Self {
        Self { name: output.name(), program: case.position(), case }
    }

    pub fn of(entry: &'a Entry) -> Self {
        Self::new(entry.case(), entry.output())
    }

    /// The same fields as the first columns of a CSV header, before `others`.
    pub fn header(&self, others: &[&str]) -> Vec<String> {
        let mut header = vec!["program".to_owned(), "name".to_owned()];
        header.extend(self.case.settings().map(|(name, _)| text_cell(&format!("set_{name}"))));
        header.extend(others.iter().map(|name| (*name).to_owned()));
        header
    }

    /// The first cells of a row.
    pub fn cells(&self) -> Vec<String> {
        let mut cells = vec![self.program.to_string(), text_cell(self.name)];
        for (_, value) in self.case.settings() {
            cells.push(match value.parse::<i64>() {
                Ok(number) => number.to_string(),
                Err(_) => text_cell(value),
            });
        }
        cells
    }
}
