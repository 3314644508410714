//! How many threads a caller has asked for.

/// 0 means one for each core.
pub(crate) fn thread_count(asked: usize) -> usize {
    if asked == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { asked }
}
