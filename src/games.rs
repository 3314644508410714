//! The games that come with Astragal, as programs in the dice language.
//!
//! ```
//! let delta = astragal::games::find("delta").unwrap();
//! let odds = astragal::Program::parse(delta.source())?.odds()?;
//! assert_eq!(odds[0].exact_mean().unwrap().to_string(), "7");
//! # Ok::<(), astragal::Error>(())
//! ```

/// A bundled game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    name: &'static str,
    source: &'static str,
}

macro_rules! games {
    ($($name:literal),*) => {
        &[$(Game { name: $name, source: include_str!(concat!("../games/", $name, ".dice")) }),*]
    };
}

/// Every bundled game.
pub fn all() -> &'static [Game] {
    games![
        "delta",
        "craps",
        "risk",
        "chutes-and-ladders",
        "yahtzee",
        "pig",
        "monopoly",
        "party",
        "left-center-right",
        "pig-for-two",
        "shut-the-box",
        "threes",
        "farkle",
        "zombie-dice",
        "yahtzee-solitaire"
    ]
}

/// The game with this name.
pub fn find(name: &str) -> Option<Game> {
    all().iter().copied().find(|game| game.name == name)
}

impl Game {
    /// The name by which the command line knows it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The question that it answers, in one line.
    pub fn summary(&self) -> &'static str {
        self.source.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// Its program.
    pub fn source(&self) -> &'static str {
        self.source
    }
}
