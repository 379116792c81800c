//! The clock that other players are shown by: far enough behind the snapshots to interpolate.

use crate::replication::draft::NEAR_PERIOD;

/// How much faster or slower than real time the clock may run.
const STEERING: f64 = 0.1;
/// Seconds of error beyond which a snapshot is an outlier, and the clock jumps.
const LARGE_ERROR: f64 = 0.3;
/// So many outliers in a row mean that the timeline has moved.
const MAX_OUTLIERS: u32 = 3;
/// With each snapshot, the longest gap shrinks by this share of an interval, so that an old one is
/// forgotten.
const GAP_DECAY: f64 = 0.02;
/// The weight of the newest snapshot in the mean arrival time and in the jitter.
const SMOOTHING: f64 = 0.05;
/// The delay covers this many mean deviations of the arrival time.
const JITTER_MARGIN: f64 = 2.0;

/// All times but `now` and `elapsed` count ticks.
#[derive(Debug)]
pub(crate) struct Playout {
    rate: f64,
    interval: f64,
    /// A snapshot's tick less the local time at which it comes: the mean, and the mean deviation.
    arrival: Option<f64>,
    jitter: f64,
    outliers: u32,
    /// The longest that any player has lately gone between snapshots.
    gap: f64,
    time: f64,
}

impl Playout {
    pub fn new(tick_rate: u32, interval: u32) -> Self {
        let (rate, interval) = (tick_rate.into(), interval.into());
        Self { rate, interval, arrival: None, jitter: 0.0, outliers: 0, gap: interval, time: 0.0 }
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    /// The longest gap between a player's records that the delay is made to cover.
    pub fn covered_gap(&self) -> f64 {
        (f64::from(NEAR_PERIOD) * self.rate).max(self.interval)
    }

    /// One more snapshot's worth than is needed, so that a single loss does not show.
    pub fn delay(&self) -> f64 {
        self.gap + self.interval + JITTER_MARGIN * self.jitter
    }

    pub fn hear(&mut self, now: f64, tick: u64, gap: u64) {
        self.gap = (self.gap - GAP_DECAY * self.interval)
            .max(gap as f64)
            .clamp(self.interval, self.covered_gap());
        let sample = tick as f64 - now * self.rate;
        let mean = self.arrival.get_or_insert(sample);
        let error = sample - *mean;
        self.outliers = if error.abs() > LARGE_ERROR * self.rate { self.outliers + 1 } else { 0 };
        if self.outliers == 0 {
            *mean += error * SMOOTHING;
            self.jitter += (error.abs() - self.jitter) * SMOOTHING;
        } else if self.outliers >= MAX_OUTLIERS {
            *mean = sample;
        }
    }

    pub fn advance(&mut self, now: f64, elapsed: f64) {
        let Some(arrival) = self.arrival else { return };
        let ticks = elapsed * self.rate;
        let error = now * self.rate + arrival - self.delay() - (self.time + ticks);
        let limit = if error.abs() > LARGE_ERROR * self.rate { f64::MAX } else { STEERING * ticks };
        self.time += ticks + error.clamp(-limit, limit);
    }
}
