//! Shares jobs between threads. No job reads what another writes, and results keep the jobs' order,
//! so the graph is the same for any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Jobs are taken this many at a time. Neighbours share their cache of the geometry.
const BATCH: usize = 16;

pub(super) struct Workers<'a> {
    pub threads: usize,
    pub progress: &'a (dyn Fn(f32) + Sync),
}

impl Workers<'_> {
    /// The results of `work` for each job, which make up `share` of the whole build.
    ///
    /// Each thread keeps one of what `tools` makes. Only the calling thread reports progress.
    pub fn run<J: Sync, T, R: Send>(
        &self,
        share: Range<f32>,
        jobs: &[J],
        tools: impl Fn() -> T + Sync,
        work: impl Fn(&mut T, &J) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let take_batches = |reports: bool| {
            let (mut tools, mut done) = (tools(), Vec::new());
            loop {
                let first = next.fetch_add(BATCH, Ordering::Relaxed);
                if first >= jobs.len() {
                    return done;
                }
                if reports {
                    (self.progress)(
                        share.start + (share.end - share.start) * first as f32 / jobs.len() as f32,
                    );
                }
                let batch = jobs[first..].iter().take(BATCH);
                done.push((first, batch.map(|job| work(&mut tools, job)).collect::<Vec<R>>()));
            }
        };
        let mut batches = std::thread::scope(|scope| {
            let helpers = self.threads.min(jobs.len().div_ceil(BATCH)).saturating_sub(1);
            let helpers: Vec<_> =
                (0..helpers).map(|_| scope.spawn(|| take_batches(false))).collect();
            let mut batches = take_batches(true);
            for helper in helpers {
                batches
                    .extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            batches
        });
        batches.sort_by_key(|(first, _)| *first);
        batches.into_iter().flat_map(|(_, results)| results).collect()
    }
}
