//! How long ticks take.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// Times are counted to this many microseconds.
const RESOLUTION: u128 = 10;

/// How many ticks took each time, which stays small however long a server runs.
#[derive(Default)]
pub struct TickTimes(BTreeMap<u128, u64>);

impl TickTimes {
    pub fn add(&mut self, time: Duration) {
        *self.0.entry(time.as_micros().div_ceil(RESOLUTION)).or_default() += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The milliseconds that this share of ticks did not exceed.
    pub fn percentile(&self, share: f64) -> f64 {
        let mut slower = ((1.0 - share) * self.count() as f64) as u64;
        for (&time, &count) in self.0.iter().rev() {
            match slower.checked_sub(count) {
                Some(rest) => slower = rest,
                None => return (time * RESOLUTION) as f64 / 1000.0,
            }
        }
        0.0
    }
}

impl fmt::Display for TickTimes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, high, longest] = [0.5, 0.99, 1.0].map(|share| self.percentile(share));
        write!(formatter, "median {median:.2} ms, 99% within {high:.2} ms, longest {longest:.2} ms")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_of_one_to_a_hundred() {
        let mut times = TickTimes::default();
        (1..=100).for_each(|time| times.add(Duration::from_millis(time)));
        assert_eq!([0.5, 0.99, 1.0].map(|share| times.percentile(share)), [50.0, 99.0, 100.0]);
    }
}
