//! The engine with the jobs of “Check a die”. The page fetches it when one is first asked for.

mod check;
mod engine;
mod messages;
mod programs;
mod reply;
mod strategy;

pub use engine::Engine;

const HAS_CHECKS: bool = true;
