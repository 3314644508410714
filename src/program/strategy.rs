//! Best play.

pub use crate::best_play::{Advice, Decision, Offer, Position, Round, Strategist, Strategy};
