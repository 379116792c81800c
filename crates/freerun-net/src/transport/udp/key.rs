//! The key that tokens are made with.

use super::{Token, wall_clock};
use crate::transport::login::token::{read_hex, write_hex};
use crate::{Error, PlayerId};
use renetcode2::NETCODE_KEY_BYTES;
use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

const KEY_PREFIX: &str = "freerun-key-1:";

/// The secret that a server shares with whoever hands out its tokens. Clients must never see it.
///
/// `to_string` and `parse` turn it into one line of text and back.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(pub(super) [u8; NETCODE_KEY_BYTES]);

impl Key {
    /// A new key from the system's random numbers.
    pub fn generate() -> Self {
        Self(renetcode2::generate_random_bytes())
    }

    /// A token that lets one client connect once as `player`, to the server with this key and public address.
    ///
    /// It must be made [no more than a minute](super::ServerSocket::refuse_earlier_tokens) before that server
    /// started, and used within [`Token::LIFETIME`].
    pub fn token(&self, player: PlayerId, server: SocketAddr) -> Result<Token, Error> {
        Token::generate(&self.0, wall_clock(), player, server)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(formatter, KEY_PREFIX, &self.0)
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bytes = read_hex(text, "the key", KEY_PREFIX)?;
        bytes.try_into().map(Self).map_err(|_| Error::invalid("the key", "must have 64 digits"))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Key").finish_non_exhaustive()
    }
}
