//! Keys, and the connect tokens that are made with them.

use super::{PROTOCOL_ID, wall_clock};
use crate::{Error, PlayerId};
use renetcode2::{ConnectToken, NETCODE_KEY_BYTES};
use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

const KEY_PREFIX: &str = "freerun-key-1:";
const TOKEN_PREFIX: &str = "freerun-token-1:";
/// Turns off netcode's own time-out, since the client and the server each have theirs.
pub(super) const NO_TIMEOUT: i32 = -1;

/// The secret that a server shares with whoever hands out its tokens. Clients must never see it.
///
/// `to_string` and `parse` turn it into one line of text and back.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(pub(super) [u8; NETCODE_KEY_BYTES]);

impl Key {
    /// What netcode uses when there is no key.
    pub(super) const NONE: Self = Self([0; NETCODE_KEY_BYTES]);

    /// A new key from the system's random numbers.
    pub fn generate() -> Self {
        Self(renetcode2::generate_random_bytes())
    }

    /// A token that lets one client connect once as `player`, to the server with this key and public address.
    ///
    /// It must be made no more than a minute before that server started, and used within [`Token::LIFETIME`].
    pub fn token(&self, player: PlayerId, server: SocketAddr) -> Result<Token, Error> {
        self.token_made_at(wall_clock(), player, server)
    }

    pub(super) fn token_made_at(
        &self,
        now: Duration,
        player: PlayerId,
        server: SocketAddr,
    ) -> Result<Token, Error> {
        let lifetime = Token::LIFETIME.as_secs();
        ConnectToken::generate(
            now,
            PROTOCOL_ID,
            lifetime,
            player.0,
            NO_TIMEOUT,
            0,
            vec![server],
            None,
            &self.0,
        )
        .map(|token| Token { token: Box::new(token), server })
        .map_err(|error| Error::invalid("the token", format_args!("could not be made: {error}")))
    }
}

/// One client's pass to one server. It holds that connection's keys, so hand it over privately.
///
/// `to_string` and `parse` turn it into one line of text and back.
#[derive(Clone, PartialEq, Eq)]
pub struct Token {
    pub(super) token: Box<ConnectToken>,
    server: SocketAddr,
}

impl Token {
    /// How long after it is made a token can be used to connect.
    pub const LIFETIME: Duration = Duration::from_secs(300);

    /// The server that it is for.
    pub fn server(&self) -> SocketAddr {
        self.server
    }

    /// Who its holder will be.
    pub fn player(&self) -> PlayerId {
        PlayerId(self.token.client_id)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(formatter, KEY_PREFIX, &self.0)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.token.write(&mut bytes).map_err(|_| fmt::Error)?;
        write_hex(formatter, TOKEN_PREFIX, &bytes)
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bytes = read_hex(text, "the key", KEY_PREFIX)?;
        bytes.try_into().map(Self).map_err(|_| Error::invalid("the key", "must have 64 digits"))
    }
}

impl FromStr for Token {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let token = ConnectToken::read(&mut &read_hex(text, "the token", TOKEN_PREFIX)?[..]).ok();
        let token = token.filter(|token| token.create_timestamp <= token.expire_timestamp);
        let token = token.and_then(|token| {
            Some(Self { server: token.server_addresses[0]?, token: Box::new(token) })
        });
        token.ok_or_else(|| Error::invalid("the token", "is cut short or damaged"))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Key").finish_non_exhaustive()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Token")
            .field("player", &self.player())
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}

fn write_hex(formatter: &mut fmt::Formatter<'_>, prefix: &str, bytes: &[u8]) -> fmt::Result {
    formatter.write_str(prefix)?;
    bytes.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
}

fn read_hex(text: &str, subject: &str, prefix: &str) -> Result<Vec<u8>, Error> {
    let digits = text.trim_start_matches('\u{feff}').trim().strip_prefix(prefix);
    let digits = digits
        .ok_or_else(|| Error::invalid(subject, format_args!("must start with `{prefix}`")))?;
    let digit = |pair: &[u8], index: usize| char::from(*pair.get(index)?).to_digit(16);
    let bytes = digits
        .as_bytes()
        .chunks(2)
        .map(|pair| Some((digit(pair, 0)? << 4 | digit(pair, 1)?) as u8));
    bytes
        .collect::<Option<_>>()
        .ok_or_else(|| Error::invalid(subject, "must be pairs of hexadecimal digits"))
}
