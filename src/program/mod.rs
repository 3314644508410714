//! Programs as a user of the library holds them, and the builders that hand them to the engines.

mod argument;
pub(crate) mod handle;
mod import;
pub(crate) mod roller;
mod shortcuts;
pub(crate) mod simulator;
pub(crate) mod solver;
pub mod strategy;
pub(crate) mod template;

pub use argument::Argument;
pub use handle::Program;
pub use import::Import;
pub use roller::Roller;
pub use simulator::Simulator;
pub use solver::Solver;
pub use template::Template;
