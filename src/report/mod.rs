//! Results as tables, JSON, CSV, Markdown and charts.
//!
//! `odds`, `stats`, `roll` and `check` each lay out one command's results. Tables and Markdown go
//! through a `page`, JSON and CSV through `export`. `compare` and `chart` see distributions as
//! `column`s, whether they are exact or counted.

pub mod chart;
pub mod check;
mod column;
mod compare;
pub mod export;
pub mod odds;
pub mod page;
pub mod roll;
pub mod stats;
pub mod text;

use astragal::Output;
use serde::Serialize;
use serde::ser::SerializeMap;

use crate::programs::{Case, Setting};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
}

/// The result for one output of one case.
pub struct Entry<'a, T> {
    pub case: &'a Case,
    pub output: &'a Output,
    /// What tells it from the other entries.
    pub label: String,
    /// The same, leaving out the sweep.
    pub subject: String,
    pub result: T,
}

pub fn entries<T>(cases: &[Case], results: Vec<Vec<T>>) -> Vec<Entry<'_, T>> {
    let has_several_programs = cases.last().is_some_and(|case| case.position > 0);
    let mut entries = Vec::new();
    for (case, results) in cases.iter().zip(results) {
        let outputs = case.program.outputs();
        let swept: Vec<String> =
            case.swept().map(|setting| format!("{}={}", setting.name, setting.value)).collect();
        for (output, result) in outputs.iter().zip(results) {
            let subject = match (has_several_programs, outputs.len() > 1) {
                (true, true) if !case.is_text => format!("{}: {}", case.title, output.name()),
                (true, false) if !case.is_text => case.title.clone(),
                _ => output.name().to_owned(),
            };
            let needs_subject = has_several_programs || outputs.len() > 1 || swept.is_empty();
            let label = needs_subject
                .then(|| subject.clone())
                .into_iter()
                .chain(swept.iter().cloned())
                .collect::<Vec<_>>()
                .join(", ");
            entries.push(Entry { case, output, label, subject, result });
        }
    }
    entries
}

impl Case {
    fn swept(&self) -> impl Iterator<Item = &Setting> {
        self.settings.iter().filter(|setting| setting.is_swept)
    }

    fn heading(&self) -> String {
        self.with_settings(text::shorten(&self.title, 60))
    }

    /// A title with the settings that are not swept.
    fn with_settings(&self, title: String) -> String {
        let fixed: Vec<String> = self
            .settings
            .iter()
            .filter(|s| !s.is_swept)
            .map(|s| format!("{}={}", s.name, s.value))
            .collect();
        if fixed.is_empty() { title } else { format!("{title} with {}", fixed.join(", ")) }
    }
}

/// The fields that say which result a JSON object is.
#[derive(Serialize)]
struct Identity<'a> {
    name: &'a str,
    program: usize,
    set: Settings<'a>,
}

struct Settings<'a>(&'a [Setting]);

impl Serialize for Settings<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.0.iter().try_for_each(|setting| map.serialize_entry(&setting.name, &setting.value))?;
        map.end()
    }
}

impl<'a> Identity<'a> {
    fn new(case: &'a Case, output: &'a Output) -> Self {
        Self { name: output.name(), program: case.position, set: Settings(&case.settings) }
    }

    /// The same fields as the first columns of a CSV header, before `others`.
    fn header(&self, others: &[&str]) -> Vec<String> {
        let settings = self.set.0.iter().map(|setting| format!("set_{}", setting.name));
        let own = ["program", "name"].into_iter().map(str::to_owned).chain(settings);
        own.chain(others.iter().map(|name| (*name).to_owned()))
            .map(|name| export::text_cell(&name))
            .collect()
    }

    fn cells(&self, others: impl IntoIterator<Item = String>) -> Vec<String> {
        let setting = |setting: &Setting| {
            setting
                .value
                .parse::<i64>()
                .map_or_else(|_| export::text_cell(&setting.value), |n| n.to_string())
        };
        [self.program.to_string(), export::text_cell(self.name)]
            .into_iter()
            .chain(self.set.0.iter().map(setting))
            .chain(others)
            .collect()
    }
}

impl<T> Entry<'_, T> {
    fn identity(&self) -> Identity<'_> {
        Identity::new(self.case, self.output)
    }
}
