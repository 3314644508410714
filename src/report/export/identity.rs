//! The fields that say which output of which case a JSON object or a CSV row is about.

use serde::{Serialize, Serializer};

use super::csv::text_cell;
use crate::lang::compiled::Output;
use crate::report::text::shorten;
use crate::study::case::Case;
use crate::study::results::Entry;

/// A program's text stands on every row of a CSV file, so a longer one is cut there.
const LONGEST_TEXT: usize = 200;
const KEPT_OF_TEXT: usize = 60;

#[derive(Serialize)]
pub struct Identity<'a> {
    name: &'a str,
    #[serde(skip)]
    output: &'a Output,
    program: usize,
    #[serde(rename = "set", serialize_with = "settings")]
    case: &'a Case,
}

fn settings<S: Serializer>(case: &Case, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(case.settings())
}

impl<'a> Identity<'a> {
    pub fn new(case: &'a Case, output: &'a Output) -> Self {
        Self { name: output.name(), output, program: case.position(), case }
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
        let name = if self.output.is_unnamed { cut(self.name) } else { self.name.to_owned() };
        let mut cells = vec![self.program.to_string(), text_cell(&name)];
        for (_, value) in self.case.settings() {
            cells.push(match value.parse::<i64>() {
                Ok(number) => number.to_string(),
                Err(_) => text_cell(&cut(value)),
            });
        }
        cells
    }
}

/// The start of a long text, with a digest that tells it from others that start alike.
fn cut(text: &str) -> String {
    if text.len() <= LONGEST_TEXT {
        return text.to_owned();
    }
    let digest =
        text.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    format!("{} #{digest:08x}", shorten(text, KEPT_OF_TEXT))
}
