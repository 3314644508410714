//! What the page can ask, and what it gets back. Its TypeScript types are generated from these.

use astragal::fairness::Layout;
use astragal::report::data::{BestPlay, Checked, Interval, Play, Preview, Problem, Results, Round};
use astragal::report::{Format, Options};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(tag = "job", rename_all = "camelCase")]
pub enum Request {
    /// The settings that a program can take.
    Outline {
        source: Source,
    },
    Odds {
        source: Source,
        view: View,
        typed: Typed,
    },
    Simulate {
        source: Source,
        run: Run,
        view: View,
        typed: Typed,
    },
    Roll {
        source: Source,
        seed: String,
    },
    Strategy {
        source: Source,
        /// The values that a position must have. With none, the answer is about the whole game.
        at: Vec<(String, String)>,
        thumb: Thumb,
        view: View,
    },
    /// A game against best play, as far as these moves go.
    Play {
        source: Source,
        seed: String,
        moves: Vec<usize>,
    },
    /// A loaded die, and the face that `z` falls on.
    Die {
        weights: Vec<String>,
        z: Option<f64>,
    },
    /// The faces to tap for a die.
    Faces {
        die: String,
    },
    /// The first rows of a log, and the role of each column.
    Preview {
        reading: Reading,
    },
    Check {
        check: Check,
    },
    /// Tapped rolls, as the text of a log.
    Taps {
        tally: Tally,
    },
    /// What another job finds, as a file. Without a format it is the chart, as SVG.
    File {
        of: Box<Request>,
        format: Option<Format>,
    },
}

#[derive(Clone, Deserialize, PartialEq, TS)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub program: String,
    pub any_dice: bool,
    /// The user has said that the program is not AnyDice's.
    pub not_any_dice: bool,
    /// Names with their values. Those that the program does not use are passed over.
    pub settings: Vec<(String, String)>,
    /// The name and the text of each draft that it imports, directly or not.
    pub imports: Vec<(String, String)>,
    pub budget: f64,
    pub tail: f64,
}

/// Whatever is left out keeps its default.
#[derive(Deserialize, TS)]
pub struct View(#[ts(type = r#"Partial<import("./Options").Options>"#)] pub Options);

/// The rules of thumb to hold against best play. With neither, a long table gets a few.
#[derive(Deserialize, PartialEq, TS)]
pub struct Thumb {
    /// How many simple rules to find.
    pub simple: Option<usize>,
    /// The user's own, each with its choice. They come before simple ones.
    pub own: Vec<(String, String)>,
}

/// Why no rules are shown.
#[derive(Serialize, TS)]
pub struct RuleProblem {
    /// The choice whose rule is at fault, if it is one alone.
    pub choice: Option<String>,
    pub problem: Box<Problem>,
}

/// The options that are typed into fields. An empty one asks for nothing.
#[derive(Deserialize, TS)]
pub struct Typed {
    pub percentiles: String,
    pub closest: String,
}

#[derive(Deserialize, TS)]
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

#[derive(Deserialize, TS)]
pub struct Check {
    pub rolls: Rolls,
    pub tolerance: f64,
    /// Give the details of every die.
    pub all: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Rolls {
    Tapped(Tally),
    Log {
        reading: Reading,
        /// The name and the length of each file. Their bytes come one after another.
        files: Vec<(String, usize)>,
    },
}

#[derive(Deserialize, TS)]
pub struct Tally {
    pub name: String,
    pub die: String,
    /// The faces, in the order in which they fell.
    pub rolls: Vec<String>,
}

/// What the user has said about a log. Each field is a setting of `LogReader`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    /// Empty for a die that is to be assumed.
    pub die: String,
    pub sheet: Option<String>,
    pub separator: Option<char>,
    pub skip_rows: u32,
    pub last_row: Option<u32>,
    pub header: Option<bool>,
    pub columns: Vec<String>,
    pub by: Vec<String>,
    pub faces: Option<String>,
    pub sides: Option<String>,
    pub layout: Option<Layout>,
    pub pooled: bool,
    pub skip_invalid: bool,
}

/// Each job has a reply of its own name, unless it fails.
#[derive(Serialize, TS)]
#[serde(tag = "job", content = "value", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Reply {
    /// The names that can be set, each with its value in the program.
    Outline(Vec<(String, String)>),
    Odds(Results),
    Simulate(Results),
    Roll {
        plays: Vec<Play>,
        plays_in_all: usize,
        notes: Vec<String>,
    },
    Strategy {
        best: BestPlay,
        /// Why no choice is made in the position.
        position_problem: Option<Box<Problem>>,
        rule_problem: Option<RuleProblem>,
    },
    Play(Round),
    Die {
        faces: Vec<Interval>,
        rolled: Option<u64>,
    },
    Faces(Vec<String>),
    Preview(Option<Preview>),
    Check(Checked),
    Taps(String),
    File(String),
    Failed(Box<Problem>),
}
