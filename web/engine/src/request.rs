//! What the page can ask. `web/src/engine/requests.ts` has the same shapes.

use astragal::report::{Cumulative, Format, Options, Sort};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "camelCase")]
pub enum Request {
    /// The settings that a program can take.
    Outline {
        source: Source,
    },
    Odds {
        source: Source,
        view: View,
        export: Option<Export>,
    },
    Simulate {
        source: Source,
        run: Run,
        view: View,
        export: Option<Export>,
    },
    Roll {
        source: Source,
        seed: String,
        export: Option<Export>,
    },
    Strategy {
        source: Source,
        /// The values that a position must have.
        at: Vec<(String, String)>,
        view: View,
        export: Option<Export>,
    },
    /// A game against best play, as far as these moves go.
    Play {
        source: Source,
        seed: String,
        moves: Vec<usize>,
    },
    /// A loaded die, and the face that `z` falls on.
    Die {
        weights: Vec<f64>,
        z: Option<f64>,
    },
    /// The faces to tap for a die.
    Faces {
        die: String,
    },
    Check {
        check: Check,
        export: Option<Export>,
    },
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub program: String,
    pub any_dice: bool,
    /// The user has said that the program is not AnyDice's.
    pub not_any_dice: bool,
    /// Names with their values. Those that the program does not use are passed over.
    pub settings: Vec<(String, String)>,
    pub budget: f64,
    pub tail: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    show: Show,
    summary: bool,
    all_rows: bool,
    sort: Option<Order>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Order {
    Count,
    Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Show {
    Exactly,
    AtLeast,
    AtMost,
}

#[derive(Deserialize)]
pub struct Run {
    /// The count, as it was typed.
    pub rolls: String,
    pub seed: String,
    /// Add two shorter runs.
    pub compare: bool,
    /// Put the exact odds beside the counts.
    pub expected: bool,
    /// Play only a first part, which grows with this number.
    pub preview: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    /// The faces that were tapped, in place of a log.
    pub taps: Option<Vec<String>>,
    /// Empty for a die that is to be guessed.
    pub die: String,
    pub tolerance: f64,
    /// Empty for the first sheet with rolls.
    pub sheet: String,
    pub columns: Vec<String>,
    pub by: Vec<String>,
    pub layout: Option<Layout>,
    pub pooled: bool,
    pub skip_invalid: bool,
    /// Give the details of every die.
    pub all: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Layout {
    Rolls,
    Columns,
    Tally,
}

/// A file to give, in place of data to draw.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Export {
    Json,
    Csv,
    Markdown,
    Svg,
}

impl View {
    pub fn options(&self, export: Option<Export>) -> Options {
        let mut options = export.map_or_else(Options::default, Export::options);
        options.cumulative = match self.show {
            Show::Exactly => None,
            Show::AtLeast => Some(Cumulative::AtLeast),
            Show::AtMost => Some(Cumulative::AtMost),
        };
        options.summary = self.summary;
        options.all_rows = self.all_rows;
        options.sort = match self.sort {
            None => None,
            Some(Order::Count) => Some(Sort::Count),
            Some(Order::Value) => Some(Sort::Value),
        };
        options
    }
}

impl Export {
    pub fn options(self) -> Options {
        let mut options = Options::default();
        options.format = match self {
            Self::Json => Format::Json,
            Self::Csv => Format::Csv,
            Self::Markdown | Self::Svg => Format::Markdown,
        };
        options
    }
}
