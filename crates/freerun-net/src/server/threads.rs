//! Shares a tick's work between threads. No share reads what another writes, so the bits are the same.

/// Runs the first job on this thread, and each other on one of its own.
pub(super) fn in_parallel<T: Send>(
    mut jobs: impl ExactSizeIterator<Item = T>,
    work: impl Fn(T) + Sync,
) {
    let Some(first) = jobs.next() else { return };
    if jobs.len() == 0 {
        return work(first);
    }
    std::thread::scope(|scope| {
        jobs.for_each(|job| _ = scope.spawn(|| work(job)));
        work(first);
    });
}
