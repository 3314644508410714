//! What JSON and CSV add for a record or a list.

use indexmap::IndexSet;
use serde::Serialize;

use super::csv::{text_cell, value_cell};
use super::json::Percentiles;
use crate::base::value::Value;
use crate::lang::compiled::Output;
use crate::report::distribution::Distribution;
use crate::report::options::Options;

#[derive(Serialize)]
pub struct JointJson {
    fields: Vec<FieldJson>,
    covariance: Option<Vec<Vec<f64>>>,
}

#[derive(Serialize)]
struct FieldJson {
    name: String,
    mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_interval: Option<[f64; 2]>,
    variance: Option<f64>,
    quartiles: Option<[i64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percentiles: Option<Percentiles>,
}

impl JointJson {
    pub fn of(distribution: &Distribution<'_>, options: &Options) -> Option<Self> {
        let field = |field: &Distribution<'_>| FieldJson {
            name: field.entry.output().name().to_owned(),
            mean: field.mean(),
            mean_interval: field.mean_interval(),
            variance: field.variance(),
            quartiles: field.quartiles(),
            percentiles: Percentiles::of(field, options),
        };
        distribution.entry.output().is_joint().then(|| Self {
            fields: distribution.fields().iter().map(field).collect(),
            covariance: distribution.covariance(),
        })
    }
}

/// The last columns of a CSV file: one for each field that any of its outputs has.
#[derive(Debug, Default)]
pub struct FieldColumns(IndexSet<String>);

impl FieldColumns {
    pub fn new<'a>(outputs: impl IntoIterator<Item = &'a Output>) -> Self {
        Self(outputs.into_iter().flat_map(Output::fields).collect())
    }

    /// A header with these after it. A name that is taken gets a prefix.
    pub fn after(&self, mut header: Vec<String>) -> Vec<String> {
        let others = header.len();
        for name in &self.0 {
            let mut heading = name.clone();
            while header[..others].contains(&heading)
                || heading != *name && self.0.contains(&heading)
            {
                heading.insert_str(0, "field_");
            }
            header.push(text_cell(&heading));
        }
        header
    }

    /// A function from a value of this output to its cells.
    pub fn cells_of(&self, output: &Output) -> impl Fn(&Value) -> Vec<String> {
        let columns: Vec<_> = output.fields().iter().map(|it| self.0.get_index_of(it)).collect();
        move |value| {
            let mut cells = vec![String::new(); self.0.len()];
            for (part, column) in value.parts().into_iter().zip(&columns) {
                if let Some(column) = column {
                    cells[*column] = value_cell(part);
                }
            }
            cells
        }
    }
}

/// What has a row in a summary, with its cell under `field`: each field, or else the whole.
pub fn summarized(distribution: Distribution<'_>) -> Vec<(Distribution<'_>, String)> {
    if !distribution.entry.output().is_joint() {
        return vec![(distribution, String::new())];
    }
    let names = distribution.entry.output().fields();
    distribution.fields().into_iter().zip(names.iter().map(|name| text_cell(name))).collect()
}
