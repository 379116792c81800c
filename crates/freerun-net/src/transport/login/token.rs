//! Connect tokens, and the text that they and keys are kept as.

use super::PROTOCOL_ID;
use crate::{Error, PlayerId};
use renetcode2::{ConnectToken, NETCODE_KEY_BYTES};
use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

const TOKEN_PREFIX: &str = "freerun-token-1:";
/// Turns off netcode's own time-out, since the client and the server each have theirs.
pub(super) const NO_TIMEOUT: i32 = -1;
/// The time at which a token without a key claims to be made. A server without a key counts time
/// from its own start, so the token never expires, and the client needs no clock.
const FAR_FUTURE: Duration = Duration::from_secs(u32::MAX as u64);
/// A random id keeps 50 of its 64 bits. That is enough to differ, and fits a number in JSON.
const DROPPED_ID_BITS: u32 = 14;

/// One client's pass to one server. It holds that connection's keys, so hand it over privately.
///
/// `to_string` and `parse` turn it into one line of text and back.
#[derive(Clone, PartialEq, Eq)]
pub struct Token {
    pub(crate) token: Box<ConnectToken>,
    server: SocketAddr,
}

impl Token {
    /// How long after it is made a token can be used to connect.
    pub const LIFETIME: Duration = Duration::from_secs(300);

    pub(crate) fn generate(
        key: &[u8; NETCODE_KEY_BYTES],
        now: Duration,
        player: PlayerId,
        server: SocketAddr,
    ) -> Result<Self, Error> {
        let (lifetime, id) = (Self::LIFETIME.as_secs(), player.0);
        ConnectToken::generate(
            now,
            PROTOCOL_ID,
            lifetime,
            id,
            NO_TIMEOUT,
            0,
            vec![server],
            None,
            key,
        )
        .map(|token| Self { token: Box::new(token), server })
        .map_err(|error| Error::invalid("the token", format_args!("could not be made: {error}")))
    }

    /// For a server without a key, which netcode stands in for with zeros, as a player with a random id.
    pub(crate) fn keyless(server: SocketAddr) -> Result<Self, Error> {
        let player =
            PlayerId(u64::from_le_bytes(renetcode2::generate_random_bytes()) >> DROPPED_ID_BITS);
        Self::generate(&[0; NETCODE_KEY_BYTES], FAR_FUTURE, player, server)
    }

    /// The server that it is for.
    pub fn server(&self) -> SocketAddr {
        self.server
    }

    /// Who its holder will be.
    pub fn player(&self) -> PlayerId {
        PlayerId(self.token.client_id)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.token.write(&mut bytes).map_err(|_| fmt::Error)?;
        write_hex(formatter, TOKEN_PREFIX, &bytes)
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

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Token")
            .field("player", &self.player())
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}

pub(crate) fn write_hex(
    formatter: &mut fmt::Formatter<'_>,
    prefix: &str,
    bytes: &[u8],
) -> fmt::Result {
    formatter.write_str(prefix)?;
    bytes.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
}

pub(crate) fn read_hex(text: &str, subject: &str, prefix: &str) -> Result<Vec<u8>, Error> {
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
