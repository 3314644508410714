//! Shares work among threads.

use std::thread;

/// The limit on nesting is made for a stack of this size.
const STACK_BYTES: usize = 8 << 20;

/// Runs `own` on this thread, and `help` with its number on each of the other `threads`.
pub(crate) fn with_helpers<T>(
    threads: usize,
    help: impl Fn(usize) + Sync,
    own: impl FnOnce() -> T,
) -> T {
    thread::scope(|scope| {
        for number in 1..threads {
            let (builder, help) = (thread::Builder::new().stack_size(STACK_BYTES), &help);
            // A thread that cannot start leaves its share to the others.
            let _ = builder.spawn_scoped(scope, move || help(number));
        }
        own()
    })
}
