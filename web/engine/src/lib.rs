//! The page's engine: a thin shim that turns requests into calls of the library.

mod check;
mod engine;
mod messages;
mod programs;
mod reply;
mod strategy;

pub use engine::Engine;

/// Without the checks, linking drops the reader of logs, which is too large for a first visit.
const HAS_CHECKS: bool = false;
