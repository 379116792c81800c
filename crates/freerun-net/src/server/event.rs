//! What a server tells its game.

use crate::{Disconnect, PlayerId};
use freerun::Loadout;

/// Something that a server's game should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A client joined. It has a character already if the config has spawns.
    #[non_exhaustive]
    Joined {
        /// Who.
        player: PlayerId,
        /// The abilities that it asked for, less those that the config withholds.
        loadout: Loadout,
        /// Whether it has come to watch, and so was given no character.
        spectator: bool,
    },
    /// A player is gone.
    #[non_exhaustive]
    Left {
        /// Who.
        player: PlayerId,
        /// Why.
        reason: Disconnect,
    },
    /// A client was not let in.
    #[non_exhaustive]
    Refused {
        /// Who.
        player: PlayerId,
        /// Why.
        reason: Disconnect,
    },
    /// A client's game sent a message.
    #[non_exhaustive]
    Message {
        /// Who.
        player: PlayerId,
        /// The message. A modified client can send anything.
        bytes: Vec<u8>,
    },
    /// A client has loaded the level that it was told to, and can be spawned.
    #[non_exhaustive]
    Loaded {
        /// Who.
        player: PlayerId,
    },
    /// After a change of level, every player has loaded it or the time to wait is up. Clients have
    /// characters already if the config has spawns.
    LevelReady,
}
