//! Names and limits that both ends use.

use crate::Error;
use freerun::{BodyKey, DVec3};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// The most players on one server.
pub const MAX_PLAYERS: usize = 4096;

/// The most bytes in a packet unless a config says otherwise. Encrypted, that is under 1,200.
pub(crate) const DEFAULT_PACKET_SIZE: usize = 1175;
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// A packet must hold a goodbye with its reason, and fit one UDP datagram.
const PACKET_SIZES: std::ops::RangeInclusive<usize> = 128..=60_000;
/// The most bytes in a message, as [`Delivery`] promises.
const MAX_RELIABLE: usize = 1 << 20;
const MAX_UNRELIABLE: usize = 32 << 10;

pub(crate) fn check_connection(packet_size: usize, timeout: Duration) -> Result<(), Error> {
    Error::check_range("packet_size", packet_size, PACKET_SIZES)?;
    Error::check_range("timeout", timeout, Duration::from_millis(100)..=Duration::from_secs(3600))
}

/// A player, as the transport numbers its connections. Over UDP it comes from the connect token.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PlayerId(pub u64);

impl PlayerId {
    /// Keeps small ids apart from the small keys that a game gives its bodies.
    const KEY_MASK: u64 = u64::from_be_bytes(*b"freerun!");

    /// The key of this player's character, as contacts and rays report it.
    pub const fn key(self) -> BodyKey {
        BodyKey(self.0 ^ Self::KEY_MASK)
    }

    /// The player whose character would have this key.
    pub const fn from_key(key: BodyKey) -> Self {
        Self(key.0 ^ Self::KEY_MASK)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Where a player without a character watches from. Those nearest to it are sent most often.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Viewpoint {
    /// A free camera.
    At(DVec3),
    /// Wherever this player is, or last was.
    Following(PlayerId),
}

/// How a game's message travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// It arrives once, in order with the other reliable messages. At most 1 MiB.
    Reliable,
    /// It arrives once or not at all, in any order. At most 32 KiB.
    Unreliable,
}

impl Delivery {
    pub(crate) fn check(self, message: &[u8]) -> Result<(), Error> {
        let most = match self {
            Self::Reliable => MAX_RELIABLE,
            Self::Unreliable => MAX_UNRELIABLE,
        };
        Error::check_range("a message's size", message.len(), 0..=most)
    }
}
