//! A seeded, imperfect link.

use freerun::Random;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

/// The longest delay of any one kind.
const MAX_DELAY: Duration = Duration::from_secs(60);
/// The most that reordering holds a packet back.
const REORDER_DELAY: Duration = Duration::from_millis(50);
/// The most packets on their way. More are lost, as in a full router.
const MAX_IN_FLIGHT: usize = 1 << 14;

/// What a [`Link`] does to packets. The default is a perfect link.
///
/// Shares run from 0 to 1, and each applies to each direction on its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Conditions {
    round_trip: Duration,
    jitter: Duration,
    loss: f32,
    burst_interval: Duration,
    burst_length: Duration,
    duplicates: f32,
    reordering: f32,
    pub(super) drift: f32,
}

impl Conditions {
    /// Sets the time there and back. Each direction takes half.
    pub fn with_round_trip(self, round_trip: Duration) -> Self {
        Self { round_trip: round_trip.min(MAX_DELAY), ..self }
    }

    /// Makes each packet early or late by up to this much, evenly spread.
    pub fn with_jitter(self, jitter: Duration) -> Self {
        Self { jitter: jitter.min(MAX_DELAY), ..self }
    }

    /// Loses this share of packets, each independently.
    pub fn with_loss(self, loss: f32) -> Self {
        Self { loss, ..self }
    }

    /// Loses everything for `length`, at random times that are on average `interval` apart.
    pub fn with_bursts(self, interval: Duration, length: Duration) -> Self {
        Self { burst_interval: interval, burst_length: length.min(MAX_DELAY), ..self }
    }

    /// Delivers this share of packets twice.
    pub fn with_duplicates(self, duplicates: f32) -> Self {
        Self { duplicates, ..self }
    }

    /// Holds this share of packets back by up to 50 ms, so that others overtake them.
    pub fn with_reordering(self, reordering: f32) -> Self {
        Self { reordering, ..self }
    }

    /// Makes a client's clock in a [`Simulation`](crate::Simulation) fast by this share, or slow if negative.
    pub fn with_drift(self, drift: f32) -> Self {
        Self { drift: if drift.is_nan() { 0.0 } else { drift.clamp(-0.9, 10.0) }, ..self }
    }
}

/// One direction of an imperfect link. The same seed and packets give the same outcome.
///
/// Times are since any fixed start.
#[derive(Clone, Debug)]
pub struct Link {
    conditions: Conditions,
    random: Random,
    /// When each packet arrives, with a count that keeps ties in order.
    in_flight: BinaryHeap<Reverse<(Duration, u64, Vec<u8>)>>,
    count: u64,
    last_sent: Duration,
    burst_ends: Duration,
}

impl Link {
    /// An empty link.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        let (last_sent, burst_ends) = (Duration::MAX, Duration::ZERO);
        Self {
            conditions,
            random: Random::new(seed),
            in_flight: BinaryHeap::new(),
            count: 0,
            last_sent,
            burst_ends,
        }
    }

    /// Changes what happens to packets that are sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Puts a packet on its way, or loses it.
    pub fn send(&mut self, now: Duration, packet: Vec<u8>) {
        if self.is_in_burst(now)
            || self.random.chance(self.conditions.loss)
            || self.in_flight.len() >= MAX_IN_FLIGHT
        {
            return;
        }
        if self.random.chance(self.conditions.duplicates) {
            self.carry(now, packet.clone());
        }
        self.carry(now, packet);
    }

    /// Takes the next packet that has arrived by now.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.in_flight.peek().filter(|Reverse((arrival, ..))| *arrival <= now)?;
        self.in_flight.pop().map(|Reverse((.., packet))| packet)
    }

    fn is_in_burst(&mut self, now: Duration) -> bool {
        let Conditions { burst_interval, burst_length, .. } = self.conditions;
        let since = now.saturating_sub(std::mem::replace(&mut self.last_sent, now));
        if !burst_length.is_zero() && self.random.chance(since.div_duration_f32(burst_interval)) {
            self.burst_ends = now.saturating_add(burst_length);
        }
        now < self.burst_ends
    }

    fn carry(&mut self, now: Duration, packet: Vec<u8>) {
        let Conditions { round_trip, jitter, reordering, .. } = self.conditions;
        let mut delay =
            (round_trip / 2 + jitter.mul_f32(self.random.between(0.0, 2.0))).saturating_sub(jitter);
        if self.random.chance(reordering) {
            delay += REORDER_DELAY.mul_f32(self.random.between(0.0, 1.0));
        }
        self.count += 1;
        self.in_flight.push(Reverse((now.saturating_add(delay), self.count, packet)));
    }
}
