//! A client's settings.

use crate::common::{DEFAULT_PACKET_SIZE, DEFAULT_TIMEOUT};
use freerun::Loadout;
use std::time::Duration;

/// How a [`Client`](crate::Client) runs. [`Client::new`](crate::Client::new) checks it.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClientConfig {
    pub(super) level: u64,
    pub(super) loadout: Loadout,
    pub(super) ghost: bool,
    pub(super) packet_size: usize,
    pub(super) timeout: Duration,
}

impl ClientConfig {
    /// The defaults, for the level that `level` identifies. A server that has another number refuses.
    pub fn new(level: u64) -> Self {
        Self {
            level,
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

    /// Sets the most bytes in a packet, at least 128. The default is under 1,200 once encrypted.
    pub fn with_packet_size(self, packet_size: usize) -> Self {
        Self { packet_size, ..self }
    }

    /// Sets how long the server may be silent. By default, 10 s.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}
