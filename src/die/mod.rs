//! The N-sided die, fair or loaded, and the machinery that rolls it.

pub(crate) mod bulk;
mod custom;
mod delta;
pub(crate) mod faces;
mod generators;
pub(crate) mod lane;
mod numbered;
mod rolling;
pub(crate) mod run;
pub(crate) mod sampler;
pub(crate) mod weight;
pub(crate) mod words;

pub use custom::CustomDie;
pub use delta::{Toss, delta_game};
pub use numbered::{Die, DieError};
pub use rolling::RollingDie;
