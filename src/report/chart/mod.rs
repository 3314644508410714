//! Charts. These files decide what to show as a `figure`, and `svg` draws it.

mod axis;
mod chances;
pub mod figure;
pub mod svg;
mod sweep;

use super::distribution::{self, Kind};
use super::labels::{self, Labels};
use super::options::Options;
use crate::study::results::Results;
use figure::Figure;

/// A figure for each kind of output.
pub fn figures(results: &Results, options: &Options) -> Vec<Figure> {
    let labels = Labels::new(results);
    let runs = results.runs.as_ref();
    let caption = runs.map(|runs| format!("{}, seed {}", labels::rolls(runs), runs.seed));
    let blank =
        Figure { title: labels.title(), caption: caption.unwrap_or_default(), ..Figure::default() };

    let mut figures = Vec::new();
    for (kind, distributions) in distribution::by_kind(results) {
        let is_swept = !distributions[0].entry.case().choices.swept().is_empty();
        let blank = blank.clone();
        figures.push(match kind {
            Kind::YesNo if is_swept => sweep::figure(blank, kind, &distributions, &labels),
            Kind::Number if is_swept && options.summary => {
                sweep::figure(blank, kind, &distributions, &labels)
            }
            Kind::YesNo if distributions.len() > 1 => {
                chances::answers(blank, &distributions, &labels)
            }
            _ => chances::figure(blank, kind, &distributions, &labels, options),
        });
    }
    figures
}
