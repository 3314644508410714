//! Programs as a user of the library holds them, and the builders that run them.

pub mod strategy;
pub(crate) mod template;
