//! A server's socket.

use super::sessions::{Session, Sessions};
use super::wire::{Route, Wire};
use super::{Key, open, resolve, socket_error};
use crate::protocol::OVERHEAD;
use crate::{Disconnect, Error, MAX_PLAYERS, PlayerId, Server};
use freerun::Game;
use renetcode2::ServerResult;
use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

/// The most datagrams that one call reads, so that a flood cannot hold up the tick.
const MAX_READS: usize = 2 * MAX_PLAYERS;
/// The most addresses without a connection that are heard in a tick, for one datagram each. Such
/// datagrams cost the most to check, and a client that is joining sends its own again.
const MAX_STRANGERS: usize = 64;
/// The most datagrams in a tick that are checked for being a player's from a new address.
const MAX_MOVES: usize = 512;
/// The receive buffer that is asked for, which holds the packets that come during a long tick.
const RECEIVE_BUFFER: usize = 4 << 20;
/// How long a connection is kept while the server has no such player: time to join, or to hear why not.
const GRACE: Duration = Duration::from_secs(3);
/// How often every connection is looked at. Netcode wants a datagram four times a second.
const TENDING_PERIOD: Duration = Duration::from_millis(100);

/// Who may connect to a [`ServerSocket`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Access {
    /// Programs on this machine, with no token. The address must be a loopback one.
    Loopback,
    /// Holders of tokens. See [`Access::key`].
    #[non_exhaustive]
    Key {
        /// The key that the tokens were made with.
        key: Key,
        /// The address that they name.
        public_address: SocketAddr,
    },
    /// Anyone, with no token. This gives up authentication and secrecy: a client can claim any id,
    /// and whoever sees the traffic can read and forge it.
    Insecure,
}

impl Access {
    /// Holders of tokens that were made with this key for this address. Port 0 stands for the socket's own.
    pub fn key(key: Key, public_address: SocketAddr) -> Self {
        Self::Key { key, public_address }
    }
}

/// Carries a [`Server`]'s packets over UDP. Receive before each step, and send after it.
pub struct ServerSocket {
    wire: Wire,
    address: SocketAddr,
    #[cfg(feature = "browsers")]
    access: Access,
    sessions: Sessions,
    peers: HashMap<PlayerId, Peer>,
    /// The peers' addresses, and the others that have been heard since the last send.
    connected: HashMap<Route, PlayerId>,
    strangers: HashSet<Route>,
    moves: usize,
    tended: Instant,
    bytes_sent: u64,
    bytes_received: u64,
}

struct Peer {
    session: Session,
    route: Route,
    playing_at: Instant,
}

impl ServerSocket {
    /// Opens a socket. With port 0, the system picks one.
    pub fn bind(address: impl ToSocketAddrs + Display, access: Access) -> Result<Self, Error> {
        let wanted = resolve(&address)?;
        match access {
            Access::Loopback if !wanted.ip().is_loopback() => {
                return Err(exposed(&address, "a key"));
            }
            Access::Key { public_address, .. } if public_address.ip().is_unspecified() => {
                return Err(Error::invalid(
                    "the public address",
                    "must be one that clients can reach",
                ));
            }
            _ => {}
        }
        let socket = open(wanted)?;
        let address = socket.local_addr().map_err(socket_error(&wanted))?;
        if let Err(error) = socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER) {
            tracing::debug!(%error, "the receive buffer keeps its default size");
        }
        let (key, mut public_address) = match &access {
            Access::Key { key, public_address } => (Some(key.clone()), *public_address),
            Access::Loopback | Access::Insecure => (None, address),
        };
        if public_address.port() == 0 {
            public_address.set_port(address.port());
        }
        Ok(Self {
            wire: Wire::new(socket),
            address,
            #[cfg(feature = "browsers")]
            access,
            sessions: Sessions::new(key, public_address),
            peers: HashMap::new(),
            connected: HashMap::new(),
            moves: 0,
            tended: Instant::now(),
            strangers: HashSet::new(),
            bytes_sent: 0,
            bytes_received: 0,
        })
    }

    /// Also takes browsers, with the same [`Access`]: by WebTransport on this UDP address, and by WebSocket
    /// on the same TCP one. Returns the address, whose port the system picks if it is 0.
    ///
    /// Call it before anyone joins, since it lowers the packet size to the 1,100 bytes that browsers can take.
    /// Off loopback it needs a certificate, unless the access is [`Access::Insecure`].
    #[cfg(feature = "browsers")]
    pub fn admit_browsers(
        &mut self,
        address: impl ToSocketAddrs + Display,
        config: super::BrowserConfig,
    ) -> Result<SocketAddr, Error> {
        let wanted = resolve(&address)?;
        match self.access {
            _ if wanted.ip().is_loopback() => {}
            Access::Loopback => return Err(exposed(&address, "a key")),
            Access::Key { .. } if !config.has_certificate() => {
                return Err(exposed(&address, "a certificate"));
            }
            Access::Key { .. } | Access::Insecure => {}
        }
        let gateway = crate::transport::browsers::Gateway::start(wanted, config)
            .map_err(socket_error(&wanted))?;
        Ok(self.wire.gateway.insert(gateway).local_addr())
    }

    /// Refuses every token that was made before the next whole second, so that none that an earlier run of
    /// the server took is taken again. Without a key it does nothing.
    ///
    /// Otherwise a token may be from up to a minute before the socket was opened, in case its issuer's clock
    /// is slow. Call this if the clocks agree, as they do within one cluster.
    pub fn refuse_earlier_tokens(&mut self) {
        self.sessions.refuse_earlier_tokens();
    }

    /// The address that it listens on.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Where a player connects from.
    pub fn address_of(&self, player: PlayerId) -> Option<SocketAddr> {
        self.peers.get(&player).map(|peer| peer.route.address())
    }

    /// What carries a player's packets now: `"UDP"`, `"WebTransport"` or `"WebSocket"`.
    pub fn transport_of(&self, player: PlayerId) -> Option<&'static str> {
        self.peers.get(&player).map(|peer| peer.route.transport())
    }

    /// The bytes of all packets sent to players so far, as on the wire.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }

    /// The bytes of all packets received from players so far, as on the wire.
    pub fn bytes_received(&self) -> u64 {
        self.bytes_received
    }

    /// Gives the server what has arrived. It may be called any number of times in a tick.
    pub fn receive<G: Game>(&mut self, server: &mut Server<G>) {
        server.limit_packet_size(self.wire.max_packet());
        let Self { wire, sessions, peers, connected, strangers, moves, bytes_received, .. } = self;
        wire.read(MAX_READS, |wire, from, named, datagram| {
            let settled = connected.get(&from).copied();
            let Some(player) = named.or(settled) else {
                if strangers.len() < MAX_STRANGERS && strangers.insert(from) {
                    let progress = sessions
                        .handshake(from, datagram, |it| peers.contains_key(&it))
                        .unwrap_or_default();
                    progress.answer.inspect(|answer| wire.write(from, answer));
                    if let Some((player, session)) = progress.joined {
                        peers.insert(
                            player,
                            Peer { session, route: from, playing_at: Instant::now() },
                        );
                        connected.insert(from, player);
                    }
                }
                return;
            };
            let is_moving = settled != Some(player);
            let Some(peer) = peers.get_mut(&player).filter(|_| !is_moving || *moves < MAX_MOVES)
            else {
                return;
            };
            *moves += usize::from(is_moving);
            match sessions.open(peer.session, datagram) {
                ServerResult::Payload { payload, .. } => {
                    // Only the player has the key, and no datagram is taken twice.
                    if is_moving {
                        forget_address(connected, std::mem::replace(&mut peer.route, from), player);
                        connected.insert(from, player);
                    }
                    *bytes_received += (payload.len() + OVERHEAD) as u64;
                    server.receive(player, payload);
                }
                ServerResult::ClientDisconnected { .. } => {
                    sessions.close(player, peer.session);
                    forget_address(connected, peer.route, player);
                    peers.remove(&player);
                    hang_up(server, player, Disconnect::Left);
                }
                _ => {}
            }
        });
    }

    /// Sends what the server has ready, and closes the connections that it is done with.
    pub fn send<G: Game>(&mut self, server: &mut Server<G>) {
        let now = Instant::now();
        self.sessions.update(now);
        self.strangers.clear();
        self.moves = 0;
        for (player, packet) in server.packets() {
            if let Some(peer) = self.peers.get(&player)
                && let Some(datagram) = self.sessions.seal(player, peer.session, &packet)
            {
                self.wire.queue(peer.route, datagram);
                self.bytes_sent += (packet.len() + OVERHEAD) as u64;
            }
        }
        self.wire.flush();
        if now - self.tended >= TENDING_PERIOD {
            self.tend_peers(server, now);
        }
    }

    /// Keeps quiet connections open, and closes those that have had no player for a while.
    fn tend_peers<G: Game>(&mut self, server: &Server<G>, now: Instant) {
        self.tended = now;
        self.peers.retain(|&player, peer| {
            if server.is_connected(player) {
                peer.playing_at = now;
            }
            if now.saturating_duration_since(peer.playing_at) <= GRACE {
                let datagram = self.sessions.keep_alive(player, peer.session);
                datagram.inspect(|datagram| self.wire.write(peer.route, datagram));
                return true;
            }
            let farewell = self.sessions.close(player, peer.session);
            farewell.inspect(|datagram| self.wire.write(peer.route, datagram));
            forget_address(&mut self.connected, peer.route, player);
            false
        });
    }
}

fn exposed(address: &impl Display, need: &str) -> Error {
    Error::invalid(
        &address.to_string(),
        format_args!("is not a loopback address, so it needs {need}"),
    )
}

/// Leaves alone an address that another player has since moved to.
fn forget_address(connected: &mut HashMap<Route, PlayerId>, route: Route, player: PlayerId) {
    if connected.get(&route) == Some(&player) {
        connected.remove(&route);
    }
}

/// Leaves alone a local player whose id a client has claimed.
fn hang_up<G: Game>(server: &mut Server<G>, player: PlayerId, reason: Disconnect) {
    if server.is_connected(player) {
        server.dismiss(player, reason);
    }
}

// A derived `Debug` would print netcode's keys.
impl fmt::Debug for ServerSocket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ServerSocket")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}
