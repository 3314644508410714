//! Looks at checked code, and rewrites it, for the exact engine and for best play.

pub(crate) mod additions;
pub(crate) mod classes;
pub(crate) mod fuse;
pub(crate) mod merge_faces;
pub(crate) mod prune;
pub(crate) mod readings;
pub(crate) mod rewrite;
pub(crate) mod size;
