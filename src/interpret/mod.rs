//! Evaluates one play of a checked program. All three engines use it for what they cannot do in bulk.

pub(crate) mod limits;
pub(crate) mod player;
pub(crate) mod pool_store;
pub(crate) mod sorted;
pub(crate) mod spread;
pub(crate) mod start;
pub(crate) mod trace;
