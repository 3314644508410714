//! Room on the stack for recursive functions.

/// How many blocks and expressions may be open at once, in all calls together. A browser's stack
/// cannot grow.
pub(super) const MAX_NESTING: usize = if cfg!(target_family = "wasm") { 450 } else { 50_000 };

/// Runs one call with enough stack for all that it does, up to the next call.
#[cfg(not(target_family = "wasm"))]
pub(super) fn with_room<T>(call: impl FnOnce() -> T) -> T {
    const LEAST_BYTES: usize = 1 << 20;
    stacker::maybe_grow(LEAST_BYTES, 8 * LEAST_BYTES, call)
}

#[cfg(target_family = "wasm")]
pub(super) fn with_room<T>(call: impl FnOnce() -> T) -> T {
    call()
}
