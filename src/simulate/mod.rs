//! The second engine: many plays at once, in SIMD columns and on several threads.
//!
//! | Files | Job |
//! | --- | --- |
//! | `schedule`, `sizes` | Cut a run into batches, and hand them to threads |
//! | `batch`, `engine` | Play one batch, in the narrowest lanes that will do or play by play |
//! | `column`, `arithmetic`, `indices`, `packing` | The loops over a column, which has one lane for each play |
//! | `machine`, `control` | Expressions and statements on columns |
//! | `dice`, `computed`, `pool`, `stored`, `draw` | Throws and pools on columns |
//! | `spare` | Lets the arms of a branch share a roll |
//! | `transfer` | Packs the plays that a loop has left, or finishes them one by one |
//! | `given` | Refills a batch whose plays are discarded |
//! | `forever`, `settling` | Count the passes of endless games, once they are in their long run |
//! | `trial`, `watched`, `period` | Find a warm-up, where the long run is not known |
//! | `probe` | Tells whether simulating is worth advising |
//! | `tally`, `byte_count` | Count the results |

mod arithmetic;
mod batch;
mod byte_count;
mod column;
mod computed;
mod control;
mod counter;
mod dice;
mod draw;
mod engine;
mod forever;
mod given;
mod indices;
mod machine;
mod packing;
mod period;
mod pool;
mod probe;
pub(crate) mod schedule;
mod settling;
mod sizes;
mod spare;
mod stored;
mod tally;
#[cfg(test)]
mod tests;
mod transfer;
mod trial;
mod watched;

pub(crate) use probe::has_too_long_plays;
pub use schedule::Series;
pub(crate) use schedule::{Job, Receiver};
pub(crate) use settling::KeptStart;
pub use tally::Tally;
