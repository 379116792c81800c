//! A client's socket.

use super::token::NO_TIMEOUT;
use super::{
    Key, MAX_PACKET, NAME_SIZE, Token, name, open, read, resolve, socket_error, wall_clock, write,
};
use crate::{Client, Conditions, Disconnect, Error, Link, PlayerId};
use freerun::Game;
use renetcode2::{ClientAuthentication, DisconnectReason, NetcodeClient};
use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

/// The most datagrams that one call reads.
const MAX_READS: usize = 1024;
/// After this long without a packet, the client's address may have changed.
const QUIET: Duration = Duration::from_millis(150);
/// A datagram is not named if that would make it larger than this.
const SAFE_SIZE: usize = 1200;

/// Carries one [`Client`]'s packets over UDP. Call both methods once a frame, around its update.
pub struct ClientSocket {
    socket: UdpSocket,
    netcode: Box<NetcodeClient>,
    /// Time counts from the first use, since a game may load its level after connecting.
    first_used: Option<Instant>,
    now: Duration,
    /// When the server was last heard through this socket.
    heard: Option<Duration>,
    up: Link,
    down: Link,
}

impl ClientSocket {
    /// Starts connecting to a server that has no key, as a player with a random id.
    pub fn connect(server: impl ToSocketAddrs + Display) -> Result<Self, Error> {
        // Fifty bits are enough to differ, and fit a number in JSON.
        let player = PlayerId(u64::from_le_bytes(renetcode2::generate_random_bytes()) >> 14);
        Self::connect_with(&Key::NONE.token(player, resolve(&server)?)?)
    }

    /// Starts connecting to the server that a token names.
    pub fn connect_with(token: &Token) -> Result<Self, Error> {
        let local: IpAddr = match token.server().ip() {
            ip @ IpAddr::V6(Ipv6Addr::LOCALHOST) => ip,
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
            IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        };
        let mut connect_token = *token.token.clone();
        connect_token.timeout_seconds = NO_TIMEOUT;
        let netcode =
            NetcodeClient::new(wall_clock(), ClientAuthentication::Secure { connect_token })
                .map_err(|error| {
                    Error::invalid("the token", format_args!("cannot be used: {error}"))
                })?;
        let [up, down] = [0, 1].map(|way| Link::new(Conditions::default(), token.player().0 ^ way));
        let socket = open(SocketAddr::new(local, 0))?;
        Ok(Self {
            socket,
            netcode: Box::new(netcode),
            first_used: None,
            heard: None,
            now: Duration::ZERO,
            up,
            down,
        })
    }

    /// Goes on from a new local port, as the same player. Call it when the device has changed network.
    ///
    /// A change that the device does not notice, such as a router's, needs no call.
    pub fn rebind(&mut self) -> Result<(), Error> {
        let local = self.socket.local_addr().map_err(socket_error(&"the socket"))?;
        (self.socket, self.heard) = (open(SocketAddr::new(local.ip(), 0))?, None);
        Ok(())
    }

    /// Puts a simulated link in front of the real one, to try a game on a bad connection.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.up.set_conditions(conditions);
        self.down.set_conditions(conditions);
    }

    /// Gives the client what has arrived.
    pub fn receive<G: Game>(&mut self, client: &mut Client<G>) {
        client.limit_packet_size(MAX_PACKET);
        let now = self.elapsed();
        let before = std::mem::replace(&mut self.now, now);
        if !self.netcode.is_disconnected() {
            self.netcode.update(self.now - before);
        }
        read(&self.socket, MAX_READS, |_, _, datagram| self.down.send(self.now, datagram.to_vec()));
        while let Some(mut datagram) = self.down.receive(self.now) {
            if let Some(packet) = self.netcode.process_packet(&mut datagram) {
                self.heard = Some(self.now);
                client.receive(packet);
            }
        }
        match self.netcode.disconnect_reason() {
            Some(DisconnectReason::ConnectionDenied) => client.close(Disconnect::Full),
            Some(reason) => client.close(Disconnect::Transport(reason.to_string())),
            None => {}
        }
    }

    /// Sends what the client has ready. Once it has disconnected, this tells the server so.
    pub fn send<G: Game>(&mut self, client: &mut Client<G>) {
        let (server, ending) = (self.netcode.server_addr(), client.disconnected().is_some());
        let is_quiet = self.heard.is_none_or(|heard| self.now - heard > QUIET);
        let player = PlayerId(self.netcode.client_id());
        for packet in client.packets() {
            if let Ok((_, datagram)) = self.netcode.generate_payload_packet(&packet) {
                let is_named = is_quiet && datagram.len() + NAME_SIZE <= SAFE_SIZE;
                self.up.send(
                    self.now,
                    if is_named { name(player, datagram) } else { datagram.to_vec() },
                );
            }
        }
        if let Some((datagram, _)) = self.netcode.generate_ping() {
            self.up.send(self.now, datagram.to_vec());
        }
        // There may be no later call to send what the simulated link holds.
        let until = if ending { Duration::MAX } else { self.elapsed() };
        std::iter::from_fn(|| self.up.receive(until))
            .for_each(|datagram| write(&self.socket, server, &datagram));
        if ending
            && self.netcode.is_connected()
            && let Ok((_, datagram)) = self.netcode.disconnect()
        {
            write(&self.socket, server, datagram);
        }
    }

    fn elapsed(&mut self) -> Duration {
        self.first_used.get_or_insert_with(Instant::now).elapsed()
    }
}

// Netcode's own would print its keys.
impl fmt::Debug for ClientSocket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ClientSocket")
            .field("server", &self.netcode.server_addr())
            .finish_non_exhaustive()
    }
}
