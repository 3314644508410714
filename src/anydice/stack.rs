//! Room on the stack for recursive functions.

/// How many blocks and expressions may be open at once, in all calls together. A browser's stack
/// cannot grow.
pub(super) const MAX_NESTING: usize = if cfg!(target_family = "wasm") { 450 } else { 50_000 };

/// Enough for all that one call does, up to the next call.
const BYTES_OF_CALL: usize = 1 << 20;

pub(super) fn with_room<T>(call: impl FnOnce() -> T) -> T {
    with_bytes(BYTES_OF_CALL, call)
}

pub(super) fn with_room_for_calls<T>(run: impl FnOnce() -> T) -> T {
    with_bytes(4 * BYTES_OF_CALL, run)
}

#[cfg(not(target_family = "wasm"))]
fn with_bytes<T>(least: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(least, 8 * BYTES_OF_CALL, work)
}

#[cfg(target_family = "wasm")]
fn with_bytes<T>(_: usize, work: impl FnOnce() -> T) -> T {
    work()
}
