//! A client's socket.

use super::{MAX_PACKET, Token, open, read, resolve, socket_error, write};
use crate::{Client, Conditions, Error, Link, Login};
use freerun::Game;
use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

/// The most datagrams that one call reads.
const MAX_READS: usize = 1024;

/// Carries one [`Client`]'s packets over UDP. Call both methods once a frame, around its update.
pub struct ClientSocket {
    socket: UdpSocket,
    server: SocketAddr,
    login: Login,
    /// Time counts from the first use, since a game may load its level after connecting.
    first_used: Option<Instant>,
    up: Link,
    down: Link,
}

impl ClientSocket {
    /// Starts connecting to a server that has no key, as a player with a random id.
    pub fn connect(server: impl ToSocketAddrs + Display) -> Result<Self, Error> {
        Self::connect_with(&Token::keyless(resolve(&server)?)?)
    }

    /// Starts connecting to the server that a token names.
    pub fn connect_with(token: &Token) -> Result<Self, Error> {
        let local: IpAddr = match token.server().ip() {
            ip @ IpAddr::V6(Ipv6Addr::LOCALHOST) => ip,
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
            IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        };
        let [up, down] = [0, 1].map(|way| Link::new(Conditions::default(), token.player().0 ^ way));
        let socket = open(SocketAddr::new(local, 0))?;
        let login = Login::with_packet_size(token, MAX_PACKET)?;
        Ok(Self { socket, server: token.server(), login, first_used: None, up, down })
    }

    /// Goes on from a new local port, as the same player. Call it when the device has changed network.
    ///
    /// A change that the device does not notice, such as a router's, needs no call.
    pub fn rebind(&mut self) -> Result<(), Error> {
        let local = self.socket.local_addr().map_err(socket_error(&"the socket"))?;
        self.socket = open(SocketAddr::new(local.ip(), 0))?;
        self.login.moved();
        Ok(())
    }

    /// Puts a simulated link in front of the real one, to try a game on a bad connection.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.up.set_conditions(conditions);
        self.down.set_conditions(conditions);
    }

    /// Gives the client what has arrived.
    pub fn receive<G: Game>(&mut self, client: &mut Client<G>) {
        let now = self.elapsed();
        read(&self.socket, MAX_READS, |_, datagram| self.down.send(now, datagram.to_vec()));
        while let Some(mut datagram) = self.down.receive(now) {
            self.login.receive(&mut datagram, client);
        }
    }

    /// Sends what the client has ready. Once it has disconnected, this tells the server so.
    pub fn send<G: Game>(&mut self, client: &mut Client<G>) {
        let now = self.elapsed();
        self.login.send_packets(now, client, |datagram| self.up.send(now, datagram.to_vec()));
        let ending = client.disconnected().is_some();
        // There may be no later call to send what the simulated link holds.
        let until = if ending { Duration::MAX } else { now };
        std::iter::from_fn(|| self.up.receive(until))
            .for_each(|datagram| write(&self.socket, self.server, &datagram));
        if ending && let Some(datagram) = self.login.farewell() {
            write(&self.socket, self.server, datagram);
        }
    }

    fn elapsed(&mut self) -> Duration {
        self.first_used.get_or_insert_with(Instant::now).elapsed()
    }
}

impl fmt::Debug for ClientSocket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ClientSocket").field("server", &self.server).finish_non_exhaustive()
    }
}
