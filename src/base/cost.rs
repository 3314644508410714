//! What things cost. A unit of work is about a nanosecond.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// What any operation on a big number costs, however short it is.
pub(crate) const OVERHEAD: f64 = 40.0;

/// The work of putting one entry in a [`Gather`].
pub(crate) const GATHER_WORK: f64 = 120.0;

/// Finding an expression's distribution where it is already known.
pub(crate) const LOOKUP: f64 = 60.0;
/// Evaluating one node of an expression that rolls no dice.
pub(crate) const FIXED_NODE: f64 = 5.0;
/// Finding the outcomes that fit one pattern of a `match`.
pub(crate) const PATTERN: f64 = 15.0;
/// One pass of the planner over one node or statement.
pub(crate) const PLAN_NODE: f64 = 100.0;
/// Making a state of a loop into a node of its chain, and each of its edges.
pub(crate) const NEW_NODE: f64 = 300.0;
pub(crate) const NEW_EDGE: f64 = 150.0;
/// Following an edge with exact weights, apart from multiplying them.
pub(crate) const EXACT_EDGE: f64 = 250.0;
/// Following an edge with rounded weights, to a node that is found in a map.
pub(crate) const ROUNDED_EDGE: f64 = 30.0;
/// Turning to the plays that have the next value of a counter.
pub(crate) const NEXT_COUNT: f64 = 80.0;
/// Multiplying two rounded chances, and adding the product to a third.
pub(crate) const ROUNDED_PRODUCT: f64 = 3.0;
/// Recording one way in which a loop ends.
pub(crate) const ENDING: f64 = 300.0;
/// One branch of a walk over the faces of a pool, apart from its weights.
pub(crate) const BRANCH: f64 = 100.0;

/// One operation of a game's code, and finding the position that a move leads to.
pub(crate) const OPERATION: f64 = 2.0;
pub(crate) const MOVE: f64 = 50.0;
/// Working out a step of a game that is not remembered yet, apart from its dice.
pub(crate) const NEW_STEP: f64 = 300.0;
/// One look at a move of a game in floats, and one in a search through a cycle.
pub(crate) const SWEPT_MOVE: f64 = 3.0;
pub(crate) const CYCLE_MOVE: f64 = 6.0;
/// One look at a move for its value alone.
pub(crate) const QUICK_MOVE: f64 = 1.0;

/// The memory of a position of a game while it is solved, apart from its variables, and of a move.
pub(crate) const POSITION_BYTES: f64 = 70.0;
pub(crate) const MOVE_BYTES: f64 = 16.0;
/// The memory of a node of a chain, apart from its state, and of an edge.
pub(crate) const NODE_BYTES: f64 = 100.0;
pub(crate) const EDGE_BYTES: f64 = 32.0;
/// The memory of an ending on its way to becoming an outcome.
pub(crate) const ENDING_BYTES: f64 = 160.0;

/// The length of a number in 64-bit words, with its fraction.
pub(crate) fn words(number: &UBig) -> f64 {
    match u64::try_from(number) {
        Ok(small) => (small.max(1) as f64).log2() / 64.0,
        Err(_) => number.bit_len() as f64 / 64.0,
    }
}

/// The work of multiplying numbers of these lengths.
pub(crate) fn product_work(a: f64, b: f64) -> f64 {
    let (short, long) = (a.min(b).max(1.0), a.max(b).max(1.0));
    // Long multiplication, Karatsuba and Toom, or a fast transform.
    OVERHEAD + long * short.min(8.0 * short.sqrt()).min(100.0 * short.log2().max(1.0))
}

/// The work of the greatest common divisor of numbers of these lengths.
pub(crate) fn gcd_work(a: f64, b: f64) -> f64 {
    let short = a.min(b).max(1.0);
    product_work(a, b) + short * (250.0 + 3.0 * short)
}

/// In how many ways so many dice with so many faces can fall, whatever their order.
pub(crate) fn throws(dice: f64, faces: usize) -> f64 {
    (1..faces).map(|more| (dice + more as f64) / more as f64).product()
}

/// The memory of so many weighted values whose weights have this length.
pub(crate) fn bytes(count: f64, words: f64) -> f64 {
    count * (32.0 + if words > 2.0 { 9.0 * words + 32.0 } else { 0.0 })
}
