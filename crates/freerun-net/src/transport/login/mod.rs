//! Logging in and encrypting, by the netcode protocol, with no socket and no clock.
//!
//! Every way into a server carries these same datagrams, so keys, tokens and changes of address
//! work alike over UDP and from a browser.

mod client;
pub(super) mod datagram;
pub(super) mod token;

pub use client::Login;
pub use token::Token;

/// The same in every release, so that a mismatch gets as far as being told its reason.
pub(super) const PROTOCOL_ID: u64 = u64::from_be_bytes(*b"freerun.");
/// Encrypted and named, a packet of this size fits a QUIC datagram on the narrowest path that QUIC allows.
pub(crate) const BROWSER_PACKET: usize = 1100;
