//! The map to use wherever entries are walked over.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Walks in the order of insertion. A hash map's order differs between machines, and the order of
/// a walk decides its work, the numbers that states get, and which error is met first.
pub(crate) type OrderedMap<K, V> = IndexMap<K, V, FxBuildHasher>;
