//! What a client tells its game: events and statistics.

use crate::protocol::OVERHEAD;
use crate::{Disconnect, PlayerId};
use freerun::{Event, Game};
use std::time::Duration;

/// Something that a client's game should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent<G: Game = ()> {
    /// The player has a character, and prediction has begun.
    Spawned,
    /// The player's character did something. It comes once, as soon as it is predicted, or late if
    /// it took a correction to learn of it.
    Own(Event<G>),
    /// An event that came as [`Own`](Self::Own) did not happen after all.
    Undone(Event<G>),
    /// Another player did something, at the time that the others are being shown at.
    Other(PlayerId, Event<G>),
    /// Another player joined or became visible.
    Appeared(PlayerId),
    /// Another player left or was hidden.
    Vanished(PlayerId),
    /// The prediction was wrong, and has been put right.
    #[non_exhaustive]
    Corrected {
        /// How far that moved the character, in metres.
        distance: f32,
    },
    /// The server's new tuning is now in force.
    Tuned,
    /// The server's game sent a message.
    Message(Vec<u8>),
    /// The connection ended or was refused. This is the last event.
    Disconnected(Disconnect),
    /// The player's character is gone. Show the others until [`Spawned`](Self::Spawned) comes again.
    Despawned,
    /// Load this level into a fresh world, and then call [`Client::level_loaded`](crate::Client::level_loaded).
    #[non_exhaustive]
    LoadLevel {
        /// Its [name](crate::ServerConfig::with_level_name). It is the server's word, so check it before
        /// using it as a path.
        name: String,
        /// The number that identifies it.
        level: u64,
    },
    /// A [published](crate::Client::published) value has come, changed or gone.
    #[non_exhaustive]
    Published {
        /// The player that it is about, if any.
        about: Option<PlayerId>,
        /// Its name.
        name: String,
    },
}

/// How a connection is doing. Bytes are as on the wire, with IPv4, UDP and encryption.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// The time to the server and back.
    pub round_trip: Duration,
    /// How long an input waits at the server for its tick, as a guard against jitter and loss.
    pub input_delay: Duration,
    /// How far the other players are shown behind the snapshots as they come.
    pub interpolation_delay: Duration,
    /// The longest that any player in the latest snapshot had gone without one.
    pub update_gap: Duration,
    /// The share of the server's packets that have been lost lately.
    pub loss: f32,
    /// How many times the prediction was wrong.
    pub corrections: u64,
    /// How far all corrections together moved the character, in metres.
    pub correction_distance: f32,
    /// How far the largest one did.
    pub largest_correction: f32,
    /// How many updates of other players have come.
    pub(crate) updates: u64,
    /// The bytes that those took in their snapshots, with their events.
    pub(crate) update_bytes: u64,
    /// Bytes sent.
    pub up_bytes: u64,
    /// Bytes received.
    pub down_bytes: u64,
    /// Bytes sent in the last whole second.
    pub up_bytes_per_second: f32,
    /// Bytes received in the last whole second.
    pub down_bytes_per_second: f32,
}

/// Counts the bytes that go one way.
#[derive(Debug, Default)]
pub(super) struct Meter {
    pub total: u64,
    pub per_second: f32,
    /// When the present second began, and the total then.
    start: (f64, u64),
}

impl Meter {
    pub fn count(&mut self, packet: &[u8]) {
        self.total += (packet.len() + OVERHEAD) as u64;
    }

    pub fn advance(&mut self, now: f64) {
        let (since, total) = self.start;
        if now - since >= 1.0 {
            self.per_second = ((self.total - total) as f64 / (now - since)) as f32;
            self.start = (now, self.total);
        }
    }
}
