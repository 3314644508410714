//! Reports on best play: its value, what to do, a map of that, and a game against it.

mod amount;
mod export;
pub(super) mod map;
mod map_svg;
pub(super) mod round;
mod rules;
mod scope;
pub(super) mod tables;
pub(super) mod telling;
mod thumb;

use std::io::{self, Write};

pub use round::RoundWriter;

use super::document::{Block, Document};
use super::options::{Format, Options};
use crate::base::error::{Error, ErrorKind};
use crate::best_play::{Advice, Rules, Strategy};
use crate::program::strategy::Strategist;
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
        Format::Table | Format::Markdown | Format::Html => {
            tables::document(strategies, advice, options).write(out, options)
        }
    }
}

/// The same without the opening lines of a table, for one answer among several.
///
/// # Errors
///
/// If `out` fails.
pub fn write_advice(
    out: &mut impl Write,
    strategies: &Strategies,
    advice: &[Advice],
    options: &Options,
) -> io::Result<()> {
    let (Format::Table | Format::Markdown | Format::Html, Some(strategy)) =
        (options.format, strategies.strategy())
    else {
        return write_strategy(out, strategies, advice, options);
    };
    let mut document = Document::default();
    tables::add_advice(&mut document, strategy, advice, options);
    document.add(Block::Gap);
    document.write(out, options)
}

/// A few simple rules for a report to open with, if a table of the advice would be too long to
/// read. A game that is solved pass by pass gets none, since its tables are of single passes.
///
/// # Errors
///
/// If the search is cancelled.
pub fn opening_rules(
    strategist: &Strategist,
    best: &Strategy,
    advice: &[Advice],
) -> Result<Option<Rules>, Error> {
    const CASES: usize = 5;
    let is_long =
        |it: &Advice| it.at.is_empty() && rules::Rules::of(it).rules.len() > tables::MOST_ROWS;
    if best.is_by_passes() || !advice.iter().any(is_long) {
        return Ok(None);
    }
    match strategist.simple_rules(best, CASES) {
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        // The tables stand without them.
        rules => Ok(rules.ok()),
    }
}

/// An SVG map of the best option over two variables, for each choice that has any.
///
/// # Errors
///
/// If no choice depends on a number, or the chart cannot be drawn.
pub fn chart_strategy(advice: &[Advice]) -> Result<String, Error> {
    let maps = map::maps(advice);
    if maps.is_empty() {
        let message = "there is nothing to map: no choice here depends on a number that varies";
        let help =
            "a map needs numbers for its axes, and not pools or texts; if there are any, fix fewer";
        return Err(Error::plain(ErrorKind::Invalid, message).with_help(help));
    }
    map_svg::draw(&maps)
}
