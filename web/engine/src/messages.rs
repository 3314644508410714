//! What the page can ask, and what it gets back. Its TypeScript types are generated from these.

use astragal::fairness::Layout;
use astragal::report::data::{BestPlay, Checked, Interval, Play, Problem, Results, Round};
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
    },
    Simulate {
        source: Source,
        run: Run,
        view: View,
    },
    Roll {
        source: Source,
        seed: String,
    },
    Strategy {
        source: Source,
        /// The values that a position must have.
        at: Vec<(String, String)>,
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
        weights: Vec<f64>,
        z: Option<f64>,
    },
    /// The faces to tap for a die.
    Faces {
        die: String,
    },
    Check {
        check: Check,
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
    pub budget: f64,
    pub tail: f64,
}

/// Whatever is left out keeps its default.
#[derive(Deserialize, TS)]
pub struct View(#[ts(type = r#"Partial<import("./Options").Options>"#)] pub Options);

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
    Strategy(BestPlay),
    Play(Round),
    Die {
        program: String,
        faces: Vec<Interval>,
        rolled: Option<u64>,
    },
    Faces(Vec<String>),
    Check(Checked),
    File(String),
    Failed(Box<Problem>),
}
