//! Charts. These files decide what to show as a `figure`, and `svg` draws it.

mod axis;
mod chances;
pub mod figure;
mod heat;
mod heat_svg;
pub mod paint;
pub mod svg;
mod sweep;

use super::distribution::{ByKind, Distribution, OutputKind, fields_by_kind};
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
    for (kind, distributions) in sections {
        figures.extend(of_kind(&blank, *kind, distributions, &labels, options));
    }
    figures
}

fn of_kind(
    blank: &Figure,
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) -> Vec<Figure> {
    let first = distributions[0].entry;
    let is_swept = labels.swept_names() > 0;
    let entries: Vec<_> = distributions.chunk_by(|a, b| std::ptr::eq(a.entry, b.entry)).collect();
    let has_counts_and_odds = first.odds().is_some() && !first.tallies().is_empty();
    let is_one_measure = kind == OutputKind::YesNo || kind == OutputKind::Number && options.summary;
    let titled = |name: String| {
        let title = options.title.as_ref().map(|title| format!("{title}: {name}"));
        Figure { title: title.unwrap_or(name), ..blank.clone() }
    };

    let mut figures = Vec::new();
    if kind == OutputKind::Joint {
        let grids = heat::grids(distributions, options).filter(|_| !(is_swept && options.summary));
        for (grid, joint) in grids.iter().flatten().zip(distributions) {
            let is_alone = distributions.len() == 1 && labels.has_one_entry();
            let blank = if is_alone { blank.clone() } else { titled(labels.of(joint)) };
            figures.push(heat::figure(blank, grid, joint));
        }
        if figures.is_empty() {
            for (kind, fields) in fields_by_kind(distributions) {
                figures.extend(of_kind(blank, kind, &fields, labels, options));
            }
        }
    } else if is_swept && is_one_measure {
        figures.push(sweep::figure(blank.clone(), kind, distributions, labels));
    } else if has_counts_and_odds && entries.len() <= MOST_FIGURES {
        for entry in entries {
            let is_alone = labels.has_one_entry() && first.field().is_none();
            let blank =
                if is_alone { blank.clone() } else { titled(labels.of_entry(entry[0].entry)) };
            figures.push(chances::against_odds(blank, kind, entry, labels, options));
        }
    } else if kind == OutputKind::YesNo && distributions.len() > 1 {
        figures.push(chances::answers(blank.clone(), distributions, labels));
    } else {
        figures.push(chances::figure(blank.clone(), kind, distributions, labels, options));
    }
    figures
}
