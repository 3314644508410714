//! Looks at checked code, and rewrites it, for the exact engine and for best play.

pub(crate) mod additions;
pub(crate) mod classes;
pub(crate) mod prune;
pub(crate) mod rewrite;
pub(crate) mod size;
