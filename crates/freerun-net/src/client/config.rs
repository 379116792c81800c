//! A client's settings.

use crate::common::{DEFAULT_PACKET_SIZE, DEFAULT_TIMEOUT};
use freerun::Loadout;
use std::time::Duration;

/// How a [`Client`](crate::Client) runs. [`Client::new`](crate::Client::new) checks it.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClientConfig {
    /// None for whichever the server has.
    pub(super) level: Option<u64>,
    pub(super) spectator: bool,
    pub(super) loadout: Loadout,
    pub(super) ghost: bool,
    pub(super) packet_size: usize,
    pub(super) timeout: Duration,
}

impl ClientConfig {
    /// The defaults, for the level that `level` identifies. A server that has another number refuses.
    pub fn new(level: u64) -> Self {
        Self { level: Some(level), ..Self::any_level() }
    }

    /// The defaults, for a client that has no level yet and will [load](crate::ClientEvent::LoadLevel) the server's.
    pub fn any_level() -> Self {
        Self {
            level: None,
            spectator: false,
            loadout: Loadout::ALL,
            ghost: false,
            packet_size: DEFAULT_PACKET_SIZE,
            timeout: DEFAULT_TIMEOUT,
        }
    }

    /// Sets the abilities to ask for. The server decides. By default, all.
    pub fn with_loadout(self, loadout: Loadout) -> Self {
        Self { loadout, ..self }
    }

    /// Asks to be sent this player as the others are, for [`Client::ghost`](crate::Client::ghost).
    pub fn with_ghost(self, ghost: bool) -> Self {
        Self { ghost, ..self }
    }

    /// Joins to [watch](crate::Client::spectate): with no character, and with no round waiting for it.
    pub fn with_spectator(self, spectator: bool) -> Self {
        Self { spectator, ..self }
    }

    /// Sets the most bytes in a packet, at least 128. The default is under 1,200 once encrypted.
    pub fn with_packet_size(self, packet_size: usize) -> Self {
        Self { packet_size, ..self }
    }

    /// Sets how long the server may be silent. By default, 10 s.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}
