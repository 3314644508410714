//! What every other folder uses: errors, limits, the budget, and exact numbers.

pub(crate) mod cost;
#[cfg(any(feature = "logs", feature = "report"))]
pub(crate) mod csv_guard;
#[cfg(feature = "logs")]
pub(crate) mod decode;
pub(crate) mod error;
pub(crate) mod fault;
pub(crate) mod fraction;
pub(crate) mod hint;
pub(crate) mod limits;
pub(crate) mod meter;
pub(crate) mod threads;
pub(crate) mod value;
pub(crate) mod weights;
pub(crate) mod words;
