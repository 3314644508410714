//! Finds the best play of a game with choices.
//!
//! A program is simplified and compiled to `code`, with the `liveness` that says what a position is.
//! The `machine` runs that from one position to the next, asking `steps` about pools and rolls, and so
//! finds the `positions`. They are solved as a `whole`, or if the `forecast` is large, in `passes`.
//! Those share the opening of a `pass`, and its `rest` as far as the `exits`. Only
//! the values of pass starts are kept, and other positions are solved `again` when they are needed.
//! Rules of `thumb` are fitted to a solved game, and valued by solving it again under them.

pub(crate) mod advice;
mod again;
mod blame;
mod code;
pub(crate) mod columns;
mod compile;
mod exits;
mod filter;
mod forecast;
mod grid;
mod key_table;
mod liveness;
mod machine;
mod missing;
mod pass;
mod passes;
mod pools;
mod position;
mod positions;
mod rest;
mod round;
pub(crate) mod scope;
mod shown;
mod simplify;
mod site_table;
mod solved;
mod start;
mod steps;
mod strategy;
mod thumb;
mod whole;

pub use advice::Advice;
pub use position::{Offer, Position, Shown};
pub use round::{Decision, Round};
pub use strategy::Strategy;
pub use thumb::{Mistake, Rule, Rules};
