//! A client's end of a connection.

use super::BROWSER_PACKET;
use super::datagram::{NAME_SIZE, name, split};
use super::token::{NO_TIMEOUT, Token};
use crate::{Client, Disconnect, Error, PlayerId};
use freerun::Game;
use renetcode2::{ClientAuthentication, DisconnectReason, NetcodeClient};
use std::fmt;
use std::time::Duration;

/// After this long without a packet, the client's address may have changed.
const QUIET: Duration = Duration::from_millis(150);
/// The player's id is not put before a datagram if that would make it larger than this, which any
/// path carries.
const SAFE_SIZE: usize = 1200;

/// Logs a [`Client`] in to a server's socket and encrypts its packets, over a link of your own such as
/// a browser's WebTransport. The link may lose, double or reorder datagrams, and may be replaced.
pub struct Login {
    netcode: Box<NetcodeClient>,
    packet_size: usize,
    /// The time of the last send. It counts from the first, since a game may load its level in between.
    sent: Option<Duration>,
    /// The time of the last send that a packet from the server followed.
    heard: Option<Duration>,
}

impl Login {
    /// For a server that has no key, as a player with a random id.
    pub fn keyless() -> Result<Self, Error> {
        Self::new(&Token::keyless(([0; 4], 0).into())?)
    }

    /// For the server that a token was made for.
    pub fn new(token: &Token) -> Result<Self, Error> {
        Self::with_packet_size(token, BROWSER_PACKET)
    }

    pub(crate) fn with_packet_size(token: &Token, packet_size: usize) -> Result<Self, Error> {
        let mut connect_token = *token.token.clone();
        connect_token.timeout_seconds = NO_TIMEOUT;
        let netcode =
            NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token })
                .map_err(|error| {
                    Error::invalid("the token", format_args!("cannot be used: {error}"))
                })?;
        Ok(Self { netcode: Box::new(netcode), packet_size, sent: None, heard: None })
    }

    /// Gives the client a datagram that has arrived, if it is the server's. It is decrypted in place.
    pub fn receive<G: Game>(&mut self, datagram: &mut [u8], client: &mut Client<G>) {
        client.limit_packet_size(self.packet_size);
        if let Some((None, datagram)) = split(datagram)
            && let Some(packet) = self.netcode.process_packet(datagram)
        {
            self.heard = self.sent;
            client.receive(packet);
        }
        self.report_end(client);
    }

    /// Hands `write` the datagrams to send. Call it once a frame, after the client's update, with the
    /// time by any steady clock. Once the client has disconnected, this tells the server so.
    pub fn send<G: Game>(
        &mut self,
        now: Duration,
        client: &mut Client<G>,
        mut write: impl FnMut(&[u8]),
    ) {
        self.send_packets(now, client, &mut write);
        if client.disconnected().is_some() {
            self.farewell().into_iter().for_each(write);
        }
    }

    pub(crate) fn send_packets<G: Game>(
        &mut self,
        now: Duration,
        client: &mut Client<G>,
        mut write: impl FnMut(&[u8]),
    ) {
        let before = self.sent.replace(now).unwrap_or(now);
        if !self.netcode.is_disconnected() {
            self.netcode.update(now.saturating_sub(before));
        }
        self.report_end(client);
        let is_quiet = self.heard.is_none_or(|heard| now.saturating_sub(heard) > QUIET);
        let player = PlayerId(self.netcode.client_id());
        for packet in client.packets() {
            match self.netcode.generate_payload_packet(&packet) {
                Ok((_, datagram)) if is_quiet && datagram.len() + NAME_SIZE <= SAFE_SIZE => {
                    write(&name(player, datagram));
                }
                Ok((_, datagram)) => write(datagram),
                Err(_) => {}
            }
        }
        if let Some((datagram, _)) = self.netcode.generate_ping() {
            write(datagram);
        }
    }

    /// Ends the connection if it is open, and returns the datagram that says so.
    pub(crate) fn farewell(&mut self) -> Option<&[u8]> {
        if self.netcode.is_connected() { Some(self.netcode.disconnect().ok()?.1) } else { None }
    }

    /// Says that the link is a new one, so that the server is told at once whose it is.
    #[cfg(feature = "udp")]
    pub(crate) fn moved(&mut self) {
        self.heard = None;
    }

    fn report_end<G: Game>(&self, client: &mut Client<G>) {
        match self.netcode.disconnect_reason() {
            Some(DisconnectReason::ConnectionDenied) => client.close(Disconnect::Full),
            Some(reason) => client.close(Disconnect::Transport(reason.to_string())),
            None => {}
        }
    }
}

// A derived `Debug` would print netcode's keys.
impl fmt::Debug for Login {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let player = PlayerId(self.netcode.client_id());
        formatter.debug_struct("Login").field("player", &player).finish_non_exhaustive()
    }
}
