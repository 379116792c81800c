//! Why a call failed, and why a connection ended.

use crate::PlayerId;
use serde::{Deserialize, Serialize};

/// A call that could not be carried out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, a state, an effect or a tuning is out of range.
    #[error(transparent)]
    Invalid(#[from] freerun::Error),
    /// The player is not connected, or has no character where one is needed.
    #[error("there is no player {0}")]
    NoPlayer(PlayerId),
    /// The client is not connected.
    #[error("not connected")]
    NotConnected,
    /// A socket could not be opened.
    #[error("cannot use {address}: {cause}")]
    #[non_exhaustive]
    Socket {
        /// The address as it was given.
        address: String,
        /// What the system said.
        #[source]
        cause: std::io::Error,
    },
}

impl Error {
    pub(crate) fn invalid(subject: &str, cause: impl ToString) -> Self {
        freerun::Error::new(subject, cause.to_string()).into()
    }

    /// Fails unless a setting is within its range.
    pub(crate) fn check_range<T>(
        subject: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<(), Self>
    where
        T: PartialOrd + std::fmt::Debug,
    {
        let (least, most) = (range.start(), range.end());
        let error = || {
            Self::invalid(
                subject,
                format_args!("must be from {least:?} to {most:?}, not {value:?}"),
            )
        };
        if range.contains(&value) { Ok(()) } else { Err(error()) }
    }
}

/// Why a connection ended, or never began.
// Variants are sent by number, so new ones go last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnect {
    /// The two ends were built with different wire formats.
    #[error("the client and the server use different versions of Freerun's network protocol")]
    OtherProtocol,
    /// The two ends were built with different [simulation revisions](freerun::SIMULATION_REVISION).
    #[error("the server runs simulation revision {server}, and the client revision {client}")]
    #[non_exhaustive]
    OtherRevision {
        /// The server's.
        server: u32,
        /// The client's.
        client: u32,
    },
    /// The two ends' games have different moves, or the same in another order.
    #[error("the client and the server have different sets of moves")]
    OtherMoves,
    /// The two ends gave different identities for the level.
    #[error("the client and the server have different levels")]
    OtherLevel,
    /// The server has as many players as it takes.
    #[error("the server is full")]
    Full,
    /// The server's game sent the player away, with this reason.
    #[error("kicked: {0}")]
    Kicked(String),
    /// The server stopped.
    #[error("the server shut down")]
    ShutDown,
    /// The client left.
    #[error("the player left")]
    Left,
    /// The same player joined again.
    #[error("the player joined again")]
    Rejoined,
    /// Nothing was heard from the other end.
    #[error("timed out")]
    TimedOut,
    /// Reliable messages piled up faster than they were taken, or made no sense.
    #[error("reliable messages piled up or could not be read")]
    Overflow,
    /// The transport ended the connection, with this reason.
    #[error("{0}")]
    Transport(String),
}
