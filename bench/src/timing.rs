//! Timing, and tables of results.

use std::time::Duration;

use cpu_time::ThreadTime;

/// A case that takes this long is steady enough, and is run only once.
const LONG: Duration = Duration::from_secs(4);

/// Times pieces of work against each other.
#[derive(Clone, Copy)]
pub struct Timer {
    pub rounds: u32,
}

impl Timer {
    /// The least time that `work` reports for each of `count` cases. Cases take turns, so that a
    /// slow spell of the machine falls on all alike.
    pub fn least(self, count: usize, mut work: impl FnMut(usize) -> Duration) -> Vec<Duration> {
        let mut least = vec![Duration::MAX; count];
        for round in 0..self.rounds {
            for (case, least) in least.iter_mut().enumerate() {
                if round == 0 || *least < LONG {
                    *least = work(case).min(*least);
                }
            }
        }
        least
    }
}

/// The processor time that this thread spends on `work`.
pub fn on_this_thread(work: impl FnOnce()) -> Duration {
    let start = ThreadTime::now();
    work();
    start.elapsed()
}

pub fn nanoseconds_each(time: Duration, count: usize) -> f64 {
    time.as_nanos() as f64 / count as f64
}

/// Starts a Markdown table.
pub fn table(title: &str, columns: &[&str]) {
    println!("\n## {title}\n");
    println!("| {} |", columns.join(" | "));
    println!("|{}", "---|".repeat(columns.len()));
}
