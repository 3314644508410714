//! Dice, fair or loaded: what did I roll, what are the odds, what should I do, and is this die fair?
//!
//! # One die
//!
//! A [`Die`] has any number of sides and any weights. A [`RollingDie`] also owns a generator, and
//! [`delta_game`] plays two of them against each other.
//!
//! ```
//! use astragal::{Die, RollingDie, delta_game};
//!
//! let loaded = Die::weighted(&[1.0, 2.0, 0.5, 1.0, 1.5, 2.0])?;
//! assert_eq!(loaded.probability(5).to_string(), "3/16");
//!
//! let mut a = RollingDie::seeded(loaded, 1);
//! let mut b = RollingDie::seeded(Die::default(), 2);
//! println!("the game took {} rolls", delta_game(&mut a, &mut b));
//! # Ok::<(), astragal::DieError>(())
//! ```
//!
//! # Programs
//!
//! A [`Program`] is a roll or a whole game in the dice language. Three engines run it, each with a
//! shortcut on the program and a type that takes options:
//!
//! | Question | Shortcut | With options | Answer |
//! | --- | --- | --- | --- |
//! | What did I roll? | [`Program::roll`] | [`Roller`] | [`Play`] |
//! | What comes up in many plays? | [`Program::simulate`] | [`Simulator`] | [`Tally`] |
//! | What are the exact odds? | [`Program::odds`] | [`Solver`] | [`Odds`] |
//!
//! ```
//! let score = astragal::Program::parse("4d6kh3")?;
//! println!("I rolled {}", score.roll(&mut rand::rng())?.values()[0]);
//! assert_eq!(score.simulate(100_000, 42)?[0].trials(), 100_000);
//! assert_eq!(score.odds()?[0].probability(18).to_string(), "7/432");
//! # Ok::<(), astragal::Error>(())
//! ```
//!
//! For a game with choices, [`Program::strategy`] finds the best play; see [`strategy`].
//!
//! All of them take the same [`Limits`], which can also cancel them.
//!
//! A [`Template`] is a program with settings, and a [`study`] runs several with sweeps. [`games`]
//! has some ready-made, and [`fairness`] tests real dice against any program. The [`guide`] has
//! recipes for games.
//!
//! # Features
//!
//! The default feature `cli` builds the `astragal` command, and offers it as a function; a library user wants
//! `default-features = false`. The library then does no I/O, asks the system for no randomness, and
//! starts threads only when told to. The feature `logs` adds the reader of roll logs, and `report`
//! adds the module of that name: tables, JSON, CSV, Markdown, HTML and charts.

mod anydice;
mod base;
mod best_play;
#[cfg(feature = "cli")]
pub mod cli;
mod diagnose;
mod die;
mod exact;
pub mod fairness;
pub mod games;
mod program;

#[cfg(any(doc, doctest))]
#[doc = include_str!("../docs/library.md")]
pub mod guide {}
mod interpret;
mod lang;
mod markov;
#[cfg(feature = "report")]
pub mod report;
mod roll;
mod simulate;
pub mod study;

#[cfg(feature = "logs")]
pub use base::decode::decode_text;
pub use base::error::{Error, ErrorKind};
pub use base::fraction::Fraction;
pub use base::hint::{Change, Dialect, Hint, Rewrite};
pub use base::limits::{Limits, Progress};
pub use base::value::Value;
pub use die::{CustomDie, Die, DieError, RollingDie, Toss, delta_game};
pub use exact::{Detail, Odds};
pub use interpret::trace::{Event, RolledDie};
pub use lang::compiled::Output;
pub use program::{Argument, Import, Program, Roller, Simulator, Solver, Template, strategy};
pub use roll::Play;
pub use simulate::{Series, Tally};
