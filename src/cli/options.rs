//! From flags and the terminal to the library's options for a report.

use super::args::View;
use super::{hints, terminal};
use crate::report::{self, Cumulative, Format, OptionName, Options};
use crate::study::Results;

pub fn for_format(format: Format) -> Options {
    let (width, colour) = (terminal::width(), terminal::has_colour());
    Options { format, width, colour, word_hint: hints::word, ..Options::default() }
}

pub fn for_view(view: &View, format: Format) -> Options {
    let mut options = for_format(format);
    if view.at_least {
        options.cumulative = Some(Cumulative::AtLeast);
    } else if view.at_most {
        options.cumulative = Some(Cumulative::AtMost);
    }
    options.sort = view.sort;
    options.summary = view.summary;
    options.percentiles = view.percentiles.clone().unwrap_or_default();
    options.digits = view.digits;
    // The space that keeps `-d4` from being read as a flag is no part of a title.
    options.title = view.title.as_ref().map(|title| title.trim().to_owned());
    options.all_rows = view.all;
    options
}

/// Says which of the flags could not apply to these results.
pub fn note_ignored(results: &Results, options: &Options, view: &View) {
    for ignored in report::ignored(results, options, view.plot.is_some()) {
        let flag = match ignored.option {
            OptionName::Cumulative if view.at_least => "--at-least",
            OptionName::Cumulative => "--at-most",
            OptionName::Sort => "--sort",
            OptionName::Ways => "--ways",
            OptionName::Percentiles => "--percentiles",
            OptionName::AllRows => "--all",
            OptionName::Digits => "--digits",
            OptionName::Title => "--title",
        };
        terminal::note(&format!("{flag} has no effect here: {}", ignored.reason));
    }
}
