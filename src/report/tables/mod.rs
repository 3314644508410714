//! Lays out the page of exact or counted results. Each kind of output gets a section.

mod calculator;
mod compare;
mod conditions;
mod correlation;
mod grid;
mod joint;
mod measures;
mod questions;
mod remainders;
mod single;

use super::distribution::{ByKind, Distribution, OutputKind};
use super::document::{Block, Document};
use super::labels::Labels;
use super::numbers::counted;
use super::options::Options;
use crate::base::words::grouped;
use crate::study::results::{Ranking, Results};

const WHAT_DISTANCE_IS: &str =
    "Distance: the share of the rolls that would have to change to match the odds.";

const WHAT_LONG_RUNS_ARE: &str = "In the long run: these are shares of the passes of `forever`.";

pub fn document(results: &Results, sections: &ByKind<'_>, options: &Options) -> Document {
    let labels = Labels::new(results);
    let mut document = Document::default();
    // A lone question is its own title.
    let is_one_line = matches!(sections, [(OutputKind::YesNo, questions)] if questions.len() == 1);
    match (&options.title, &results.runs) {
        (Some(title), runs) => {
            document.add(Block::Title(title.clone()));
            // A report always shows the seed that repeats it.
            if let Some(runs) = runs {
                document.add(Block::Line(labels.title_of_runs(runs)));
            }
        }
        (None, Some(runs)) => document.add(Block::Title(labels.title_of_runs(runs))),
        (None, None) if is_one_line => {}
        (None, None) => document.add(Block::Title(labels.title())),
    }
    if let Some(Ranking { target, cases, unranked }) = &results.ranking {
        let others = if *unranked > 0 {
            format!(" {} more lack the figures to tell.", grouped(*unranked as u64))
        } else {
            String::new()
        };
        document.text(format!(
            "Of {}, the closest to {target} come first.{others}",
            counted(*cases as u64, "case")
        ));
    }
    let has_several_sections = sections.len() > 1;
    let (mut has_starred_range, mut has_distances) = (false, false);
    for (kind, distributions) in sections {
        if has_several_sections {
            document.add(Block::Gap);
        }
        let section = Section { kind: *kind, distributions, labels: &labels, options };
        let layout = layout(*kind, distributions, &labels, options);
        section.add(&mut document, layout, has_several_sections);
        if !matches!(layout, Arrangement::Grids | Arrangement::Counts) {
            has_starred_range |= *kind == OutputKind::Number
                && distributions.iter().any(Distribution::has_open_range);
            has_starred_range |=
                distributions.iter().flat_map(Distribution::fields).any(|it| it.has_open_range());
            has_distances |= measures::distance(&distributions[0], options).is_some();
        }
    }
    if has_distances {
        document.text(WHAT_DISTANCE_IS);
    }
    if results.entries().iter().any(|entry| entry.case().program().is_endless()) {
        document.text(WHAT_LONG_RUNS_ARE);
    }
    conditions::add(&mut document, results, &labels);
    remainders::add(&mut document, results, &labels, has_starred_range);
    document
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arrangement {
    /// One question, answered in a line.
    Answer,
    /// A row for each question.
    Answers,
    /// One figure for each pair of swept values.
    Grids,
    /// One run, in the calculator's table.
    Counts,
    /// One exact distribution, with fractions and bars.
    Odds,
    /// A column for each distribution.
    Comparison,
    /// Records or lists, as grids or rows.
    Joint,
}

pub fn layout(
    kind: OutputKind,
    distributions: &[Distribution<'_>],
    labels: &Labels<'_>,
    options: &Options,
) -> Arrangement {
    let entry = distributions[0].entry;
    let has_one_entry = distributions.iter().all(|each| std::ptr::eq(each.entry, entry));
    let sweeps_two_names = labels.swept_names() == 2;
    match (kind, entry.tallies().len()) {
        (OutputKind::Joint, _) => Arrangement::Joint,
        (OutputKind::YesNo, 0) if has_one_entry => Arrangement::Answer,
        (_, 0) if has_one_entry => Arrangement::Odds,
        (OutputKind::YesNo, 1) if has_one_entry && options.summary => Arrangement::Answers,
        (_, 1) if has_one_entry => Arrangement::Counts,
        (OutputKind::YesNo, _) if sweeps_two_names => Arrangement::Grids,
        (OutputKind::YesNo, _) => Arrangement::Answers,
        (OutputKind::Number, _)
            if sweeps_two_names && options.summary && options.percentiles.is_empty() =>
        {
            Arrangement::Grids
        }
        _ => Arrangement::Comparison,
    }
}

/// The distributions of one kind.
struct Section<'a, 'd> {
    kind: OutputKind,
    distributions: &'a [Distribution<'d>],
    labels: &'a Labels<'a>,
    options: &'a Options,
}

impl Section<'_, '_> {
    fn add(&self, document: &mut Document, layout: Arrangement, needs_heading: bool) {
        let Self { kind, distributions, labels, options } = *self;
        let first = &distributions[0];
        let name = if needs_heading { labels.of_entry(first.entry) } else { labels.title() };
        let is_alone = matches!(layout, Arrangement::Odds | Arrangement::Counts)
            || layout == Arrangement::Joint && distributions.len() == 1;
        if needs_heading && is_alone {
            document.add(Block::Heading(name.clone()));
        }
        match layout {
            Arrangement::Answer => {
                document.add(Block::Line(questions::line(&name, first, options)))
            }
            Arrangement::Answers => {
                document.table(questions::table(distributions, labels, options))
            }
            Arrangement::Grids => grid::add(document, kind, distributions, labels, options),
            Arrangement::Counts => calculator::add(document, kind, distributions, options),
            Arrangement::Odds => single::add(document, kind, first, options),
            Arrangement::Comparison => compare::add(document, distributions, labels, options),
            Arrangement::Joint => joint::add(document, distributions, labels, options),
        }
    }
}
