//! Reports on best play: its value, what to do, a map of that, and a game against it.

mod export;
pub(super) mod map;
mod map_svg;
pub(super) mod round;
mod rules;
mod scope;
pub(super) mod tables;

use std::io::{self, Write};

pub use round::RoundWriter;

use super::options::{Format, Options};
use crate::base::error::{Error, ErrorKind};
use crate::best_play::Advice;
use crate::study::Strategies;

/// Writes the value of best play, and then the advice. If that is for [some
/// values](crate::best_play::Strategy::advice) only, each option is listed with what it loses.
/// Tables and JSON cut a long list, unless [`Options::all_rows`] is set.
///
/// # Errors
///
/// If `out` fails.
pub fn write_strategy(
    out: &mut impl Write,
    strategies: &Strategies,
    advice: &[Advice],
    options: &Options,
) -> io::Result<()> {
    match options.format {
        Format::Json => export::json(out, strategies, advice, options),
        Format::Csv => export::csv(out, strategies, advice, options),
        Format::Table | Format::Markdown => {
            tables::document(strategies, advice, options).write(out, options)
        }
    }
}

/// An SVG map of the best option over two variables, for each choice that has any.
///
/// # Errors
///
/// If no choice depends on a variable, or the chart cannot be drawn.
pub fn chart_strategy(advice: &[Advice]) -> Result<String, Error> {
    let maps = map::maps(advice);
    if maps.is_empty() {
        let message = "there is nothing to map: no choice here is made in more than one position";
        return Err(Error::plain(ErrorKind::Invalid, message).with_help("fix fewer variables"));
    }
    map_svg::draw(&maps)
}
