//! Charts. These files decide what to show as a `figure`, and `svg` draws it.

mod axis;
mod chances;
pub mod figure;
pub mod svg;
mod sweep;

use super::distribution::{ByKind, OutputKind};
use super::labels::{self, Labels};
use super::options::Options;
use crate::study::results::Results;
use figure::Figure;

/// Up to this many outputs that have counts and odds get a figure each.
const MOST_FIGURES: usize = 6;

/// At least one figure for each kind of output.
pub fn figures(results: &Results, sections: &ByKind<'_>, options: &Options) -> Vec<Figure> {
    let labels = Labels::new(results);
    let runs = results.runs.as_ref();
    let caption = runs.map(|runs| format!("{}, seed {}", labels::rolls(runs), runs.seed));
    let blank = Figure {
        title: options.title.clone().unwrap_or_else(|| labels.title()),
        caption: caption.unwrap_or_default(),
        ..Figure::default()
    };

    let mut figures = Vec::new();
    for &(kind, ref distributions) in sections {
        let first = distributions[0].entry;
        let is_swept = !first.case().combination.swept().is_empty();
        let entries: Vec<_> =
            distributions.chunk_by(|a, b| std::ptr::eq(a.entry, b.entry)).collect();
        let has_counts_and_odds = first.odds().is_some() && !first.tallies().is_empty();
        let is_one_measure =
            kind == OutputKind::YesNo || kind == OutputKind::Number && options.summary;

        if is_swept && is_one_measure {
            figures.push(sweep::figure(blank.clone(), kind, distributions, &labels));
        } else if has_counts_and_odds && entries.len() <= MOST_FIGURES {
            for entry in entries {
                let mut figure =
                    chances::against_odds(blank.clone(), kind, entry, &labels, options);
                if results.entries().len() > 1 {
                    let name = labels.of_entry(entry[0].entry);
                    figure.title = match &options.title {
                        Some(title) => format!("{title}: {name}"),
                        None => name,
                    };
                }
                figures.push(figure);
            }
        } else if kind == OutputKind::YesNo && distributions.len() > 1 {
            figures.push(chances::answers(blank.clone(), distributions, &labels));
        } else {
            figures.push(chances::figure(blank.clone(), kind, distributions, &labels, options));
        }
    }
    figures
}
