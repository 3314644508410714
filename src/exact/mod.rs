//! The third engine: distributions in whole-number weights over one denominator. They are exact
//! where that is affordable, and otherwise lower bounds.
//!
//! - `solve` is the way in. `output` solves one output, and `figures` says which of its figures are sure. `given` scales
//!   chances to the plays that are kept.
//! - `eval` has an `evaluator` give the `dist` of an expression, adding independent parts with `sums`, or `rounded`.
//! - `pool` answers questions about pools without listing their throws.
//! - `block` runs statements on a `state_table`, as `plan` has arranged them.
//! - `loops` turns a loop into a `graph` for `markov`, and `rewards` finds a counter's moments.
//!   `forever` finds the long run of a loop that never ends, and `states` hands that to the simulator.
//! - `oracle` gives the outcomes of single rolls to the search for a strategy, and `algebra` lends the
//!   methods to AnyDice's language.
//! - `shared` and `family` let the programs of a sweep use each other's work.

mod algebra;
mod blame;
mod block;
mod cache;
mod context;
mod dist;
mod eval;
mod evaluator;
mod family;
mod figures;
mod forever;
mod given;
mod graph;
mod loops;
mod moments;
pub(crate) mod odds;
mod oracle;
mod output;
pub(crate) mod plan;
mod pool;
mod recurrence;
mod rewards;
mod rounded;
mod sequel;
mod shared;
mod solve;
mod state_table;
mod states;
mod sums;
mod tail;
mod throws;

pub(crate) use crate::lang::passes::prune::prune;
pub(crate) use algebra::Algebra;
pub(crate) use dist::Dist;
pub use odds::{Detail, Odds};
pub(crate) use oracle::{Oracle, Outcomes};
pub(crate) use solve::Exact;
