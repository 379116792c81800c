//! Real time for a loop that has no engine to keep it.

use std::time::{Duration, Instant};

/// How long a wait sleeps between calls to its work.
const POLL: Duration = Duration::from_millis(2);
/// A loop that falls further behind than this gives the time up.
const MAX_BACKLOG: Duration = Duration::from_millis(500);

/// Paces a loop at a steady rate. Beats that come late are made up for.
#[derive(Debug)]
pub struct Metronome {
    period: Duration,
    next: Instant,
}

impl Metronome {
    /// A metronome with this many beats in a second. The first is now.
    pub fn new(rate: u32) -> Self {
        Self { period: Duration::from_secs(1) / rate.max(1), next: Instant::now() }
    }

    /// Sleeps until the next beat.
    pub fn wait(&mut self) {
        self.wait_by(self.period, || {});
    }

    /// Waits for the next beat, calling `work` every 2 ms and at the end.
    ///
    /// A server should receive in it: a tick's packets from hundreds of clients overflow a socket's buffer.
    pub fn wait_with(&mut self, work: impl FnMut()) {
        self.wait_by(POLL, work);
    }

    fn wait_by(&mut self, nap: Duration, mut work: impl FnMut()) {
        loop {
            std::thread::sleep(self.next.saturating_duration_since(Instant::now()).min(nap));
            work();
            if Instant::now() >= self.next {
                break;
            }
        }
        if self.next.elapsed() > MAX_BACKLOG {
            self.next = Instant::now();
        }
        self.next += self.period;
    }
}
