//! How many plays each batch has. That follows from the program and the batch's index alone.

use crate::die::bulk::BLOCK;
use crate::lang::program::Program;

/// The lanes of all variables together that stay in the cache.
const LANES_IN_CACHE: usize = 1 << 19;
/// About how many columns a pool takes.
const COLUMNS_OF_POOL: usize = 8;
/// The first batches are one block each, so that a few slow plays still use every thread, show
/// progress, and meet their errors early.
pub(super) const SMALL_BATCHES: u64 = 32;
/// After those, so many batches have each size before it doubles.
const BATCHES_OF_A_SIZE: u64 = 4;

/// The plays in a full batch. A loop needs more, since its last passes are over a few lanes. A lane's
/// index must fit 16 bits.
pub(super) fn lanes(program: &Program) -> usize {
    let pools = program.variables.iter().filter(|variable| variable.is_pool).count();
    let columns = program.variables.len() + pools * COLUMNS_OF_POOL;
    let lanes = LANES_IN_CACHE / columns.next_power_of_two();
    if program.loops { lanes.clamp(1 << 14, 1 << 16) } else { lanes.clamp(1 << 12, 1 << 14) }
}

/// The index of a batch's first play, if a full batch has so many `lanes`.
pub(super) fn first_play(batch: u64, lanes: u64) -> u64 {
    let (mut size, mut batches_of_size) = (BLOCK as u64, SMALL_BATCHES);
    let (mut plays, mut left) = (0, batch);
    while size < lanes && left > batches_of_size {
        plays += size * batches_of_size;
        left -= batches_of_size;
        (size, batches_of_size) = (2 * size, BATCHES_OF_A_SIZE);
    }
    left.saturating_mul(size).saturating_add(plays)
}
