//! What clients go through while they play, summed up.

use crate::{Client, ClientEvent, ClientStats, PlayerId};
use freerun::{Event, Game, Name};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

/// How long a client may take to be introduced to everyone, during which updates are larger and rarer.
const INTRODUCTIONS: Duration = Duration::from_secs(2);

/// Averages for each player, over the time from when it has a character until it is disconnected.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Each player's statistics at the last call, and how long it has played.
    latest: HashMap<PlayerId, (ClientStats, Duration)>,
    longest_update_gap: Duration,
    seconds: f64,
    up_bytes: u64,
    down_bytes: u64,
    updates: u64,
    update_bytes: u64,
    /// Each weighted by the seconds that it held for.
    round_trip: f64,
    input_delay: f64,
    /// How many corrections there were of each size in millimetres.
    corrections: BTreeMap<u32, u64>,
    moves: BTreeMap<Name, u64>,
}

impl Tally {
    /// Adds the time that has `elapsed` for a client since the last call, and takes its events.
    pub fn add<G: Game>(&mut self, client: &mut Client<G>, elapsed: Duration) {
        for event in client.events() {
            match event {
                ClientEvent::Corrected { distance } => {
                    *self.corrections.entry((distance * 1000.0).round() as u32).or_default() += 1;
                }
                ClientEvent::Own(
                    Event::Started { name, .. } | Event::TakeOff { reason: name, .. },
                ) => {
                    *self.moves.entry(name).or_default() += 1;
                }
                _ => {}
            }
        }
        let Some(player) =
            client.id().filter(|_| client.state().is_some() && client.disconnected().is_none())
        else {
            return;
        };
        let (stats, seconds) = (client.stats(), elapsed.as_secs_f64());
        let played =
            self.latest.get(&player).map_or(Duration::ZERO, |&(_, played)| played + elapsed);
        if played > INTRODUCTIONS {
            self.longest_update_gap = self.longest_update_gap.max(stats.update_gap);
        }
        if let Some((before, _)) = self.latest.insert(player, (stats, played)) {
            self.seconds += seconds;
            self.up_bytes += stats.up_bytes.saturating_sub(before.up_bytes);
            self.down_bytes += stats.down_bytes.saturating_sub(before.down_bytes);
            self.updates += stats.updates.saturating_sub(before.updates);
            self.update_bytes += stats.update_bytes.saturating_sub(before.update_bytes);
            self.round_trip += stats.round_trip.as_secs_f64() * seconds;
            self.input_delay += stats.input_delay.as_secs_f64() * seconds;
        }
    }

    /// How many corrections there were in all.
    pub fn corrections(&self) -> u64 {
        self.corrections.values().sum()
    }

    /// Corrections in a minute of one player's play.
    pub fn corrections_per_minute(&self) -> f64 {
        self.per_second(self.corrections() as f64) * 60.0
    }

    /// The distance in metres that this share of corrections did not exceed: 0.5 for the median, 1 for the largest.
    pub fn correction_distance(&self, share: f64) -> f64 {
        let (wanted, mut count) = (share.min(1.0) * self.corrections() as f64, 0);
        let reached = self.corrections.iter().find(|&(_, &more)| {
            count += more;
            count as f64 >= wanted
        });
        reached.map_or(0.0, |(&millimetres, _)| f64::from(millimetres) / 1000.0)
    }

    /// Bytes that one player sent in a second, as on the wire.
    pub fn up_bytes_per_second(&self) -> f64 {
        self.per_second(self.up_bytes as f64)
    }

    /// Bytes that one player received in a second, as on the wire.
    pub fn down_bytes_per_second(&self) -> f64 {
        self.per_second(self.down_bytes as f64)
    }

    /// The mean size of one update of another player, with its label and its events.
    pub fn bytes_per_update(&self) -> f64 {
        self.update_bytes as f64 / self.updates.max(1) as f64
    }

    /// The mean of [`ClientStats::round_trip`].
    pub fn round_trip(&self) -> Duration {
        Duration::from_secs_f64(self.per_second(self.round_trip))
    }

    /// The mean of [`ClientStats::input_delay`].
    pub fn input_delay(&self) -> Duration {
        Duration::from_secs_f64(self.per_second(self.input_delay))
    }

    /// The greatest [`ClientStats::update_gap`], apart from each player's first two seconds.
    pub fn longest_update_gap(&self) -> Duration {
        self.longest_update_gap
    }

    /// How often each move was started, and each kind of take-off made, in order of name.
    pub fn moves(&self) -> impl Iterator<Item = (Name, u64)> {
        self.moves.iter().map(|(&name, &count)| (name, count))
    }

    fn per_second(&self, total: f64) -> f64 {
        if self.seconds > 0.0 { total / self.seconds } else { 0.0 }
    }
}
