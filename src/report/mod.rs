//! Results as tables, JSON, CSV, Markdown, HTML and charts.
//!
//! The fields of JSON and the columns of CSV are stable. The layout of tables and charts, and their wording, may change.
//!
//! ```
//! use astragal::Template;
//! use astragal::report::{self, Format, Options};
//! use astragal::study::{Runner, Study};
//!
//! let study = Study::new(&[Template::parse("2d6")?, Template::parse("d12")?], &[])?;
//! let results = Runner::new().odds(&study)?;
//!
//! let mut options = Options::default();
//! options.format = Format::Markdown;
//! let mut text = Vec::new();
//! report::write(&mut text, &results, &options)?;
//! assert!(String::from_utf8(text)?.contains("| 7 | 16.67% | 8.33% |"));
//! assert!(report::chart(&results, &options)?.starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `distribution` reads the results, exact or counted, in one way. From there `tables` lays out a
// `document`, `chart` a figure, and `export` writes JSON and CSV. Rolls, strategies, checks and games have
// their own files, and share the document, the figure and the writers.
mod chart;
#[cfg(feature = "logs")]
mod check;
mod crossing;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod data;
mod distribution;
mod document;
mod export;
mod games;
mod ignored;
mod labels;
pub(crate) mod numbers;
mod options;
mod percentiles;
mod roll;
mod rows;
mod strategy;
mod tables;
mod text;
mod ways;

use std::io::{self, Write};

#[cfg(feature = "logs")]
pub use check::{chart_check, write_check};
pub use export::series::SeriesWriter;
pub use games::{write_game, write_games};
pub use ignored::{Ignored, OptionName, ignored};
pub use options::{Cumulative, Format, Options, Sort};
pub use percentiles::parse_percentiles;
pub use roll::RollWriter;
pub use strategy::{RoundWriter, chart_strategy, opening_rules, write_advice, write_strategy};
pub use text::visible;

use crate::base::error::Error;
use crate::study::results::Results;

/// Writes the report on exact odds, on counted plays, or on both.
///
/// # Errors
///
/// If `out` fails.
pub fn write(out: &mut impl Write, results: &Results, options: &Options) -> io::Result<()> {
    match (options.format, &results.runs) {
        (Format::Json, None) => export::odds::json(out, results, options),
        (Format::Json, Some(runs)) => export::stats::json(out, results, runs.seed, options),
        (Format::Csv, None) => export::odds::csv(out, results, options),
        (Format::Csv, Some(runs)) => export::stats::csv(out, results, runs.seed, options),
        (Format::Table | Format::Markdown | Format::Html, _) => {
            tables::document(results, &distribution::by_kind(results.entries()), options)
                .write(out, options)
        }
    }
}

/// The results as an SVG chart.
///
/// # Errors
///
/// If the chart cannot be drawn.
pub fn chart(results: &Results, options: &Options) -> Result<String, Error> {
    chart::svg::draw(&chart::figures(results, &distribution::by_kind(results.entries()), options))
}
