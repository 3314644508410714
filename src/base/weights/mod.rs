//! Chances as whole weights over a total, and the arithmetic that solving does on them.

pub(crate) mod fixed;
pub(crate) mod float;
pub(crate) mod list;
pub(crate) mod ordered;
pub(crate) mod polynomial;
pub(crate) mod totals;
