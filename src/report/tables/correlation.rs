//! How the numeric fields of records or lists go together.

use crate::report::distribution::Distribution;
use crate::report::document::{Block, Document, Table};
use crate::report::labels::Labels;
use crate::report::numbers::rounded;
use crate::report::options::Options;

/// Past these, only JSON has the figures.
const MOST_FIELDS: usize = 12;
const MOST_MATRICES: usize = 6;

pub fn add(
    document: &mut Document,
    joints: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) {
    let of_pair =
        |joint| Some(matrix(joint, options)?.first()?.get(1)?.clone()).filter(|it| !it.is_empty());
    match (numeric_fields(&joints[0]).len(), joints) {
        (2, [only]) => {
            document
                .blocks
                .extend(of_pair(only).map(|it| Block::Measures(vec![("correlation", it)])));
        }
        (2, _) => {
            let mut table = Table::new(["", "correlation"]).left_aligned(1);
            for joint in joints {
                table.row([labels.briefly(joint), of_pair(joint).unwrap_or_default()]);
            }
            document.add(Block::Gap);
            document.table(table);
        }
        (3..=MOST_FIELDS, _) if joints.len() <= MOST_MATRICES => {
            for joint in joints {
                let Some(matrix) = matrix(joint, options) else { continue };
                let names = numeric_fields(joint);
                let mut table = Table::new(["correlation"]).left_aligned(1);
                table.header.extend(names.clone());
                for (name, row) in names.into_iter().zip(matrix) {
                    table.row([name].into_iter().chain(row));
                }
                document.add(Block::Gap);
                if joints.len() > 1 {
                    document.add(Block::Heading(labels.briefly(joint)));
                }
                document.table(table);
            }
        }
        _ => {}
    }
}

fn numeric_fields(joint: &Distribution<'_>) -> Vec<String> {
    let outputs = joint.entry.fields().iter().map(|field| field.output());
    outputs.filter(|it| it.is_number()).map(|it| it.name().to_owned()).collect()
}

/// A field that never changes has no correlation.
fn matrix(joint: &Distribution<'_>, options: &Options) -> Option<Vec<Vec<String>>> {
    let covariance = joint.covariance()?;
    let cell = |down: usize, across: usize| {
        let spread = (covariance[down][down] * covariance[across][across]).sqrt();
        if spread == 0.0 {
            return String::new();
        }
        rounded(covariance[down][across] / spread, options.decimals_or(2))
    };
    let places = 0..covariance.len();
    Some(
        places
            .clone()
            .map(|down| places.clone().map(|across| cell(down, across)).collect())
            .collect(),
    )
}
