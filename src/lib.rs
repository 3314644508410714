//! Dice.
mod die;
mod error;
mod fraction;
mod lang;
pub use die::{Die, DieError, RollingDie, Toss, delta_game};
pub use error::{Error, ErrorKind};
pub use fraction::Fraction;
pub use lang::{Output, Program, Template, Value};
mod roll;
mod simulate;
pub use roll::{Event, Play, RolledDie, Roller};
pub use simulate::{Series, Simulator, Tally};
mod exact;
pub use exact::{Odds, Solver};
pub mod fairness;
pub mod games;
