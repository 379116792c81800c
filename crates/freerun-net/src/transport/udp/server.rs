//! A server's socket.

use super::{Key, PROTOCOL_ID, Token, open, read, resolve, socket_error, wall_clock, write};
use crate::{Disconnect, Error, MAX_PLAYERS, PlayerId, Server};
use freerun::Game;
use renetcode2::{
    NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
};
use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

/// The most datagrams that one call reads, so that a flood cannot hold up the tick.
const MAX_READS: usize = 2 * MAX_PLAYERS;
/// The most addresses without a connection that are heard in a tick, for a datagram each. Theirs
/// cost the most to check, and a client that is joining repeats itself.
const MAX_STRANGERS: usize = 64;
/// How long a connection is kept while the server has no such player: time to join, or to hear why not.
const GRACE: Duration = Duration::from_secs(3);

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
    socket: UdpSocket,
    address: SocketAddr,
    netcode: Box<NetcodeServer>,
    updated: Instant,
    peers: HashMap<PlayerId, Peer>,
    /// The peers' addresses, and the others that have been heard since the last send.
    connected: HashSet<SocketAddr>,
    strangers: HashSet<SocketAddr>,
    bytes_sent: u64,
    bytes_received: u64,
}

struct Peer {
    /// Netcode's.
    slot: usize,
    address: SocketAddr,
    playing_at: Instant,
}

impl ServerSocket {
    /// Opens a socket. With port 0, the system picks one.
    pub fn bind(address: impl ToSocketAddrs + Display, access: Access) -> Result<Self, Error> {
        let wanted = resolve(&address)?;
        match access {
            Access::Loopback if !wanted.ip().is_loopback() => {
                return Err(Error::invalid(
                    &address.to_string(),
                    "is not a loopback address, so it needs a key",
                ));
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
        let (authentication, mut public_address, max_token_lifetime) = match access {
            // With the lifetime, netcode refuses tokens that an earlier run of the server may have seen.
            Access::Key { key, public_address } => (
                ServerAuthentication::Secure { private_key: key.0 },
                public_address,
                Token::LIFETIME.as_secs() as u16,
            ),
            Access::Loopback | Access::Insecure => (ServerAuthentication::Unsecure, address, 0),
        };
        if public_address.port() == 0 {
            public_address.set_port(address.port());
        }
        let netcode = Box::new(NetcodeServer::new(ServerConfig {
            current_time: wall_clock(),
            max_token_lifetime,
            max_clients: MAX_PLAYERS,
            protocol_id: PROTOCOL_ID,
            sockets: vec![ServerSocketConfig::new(vec![public_address])],
            authentication,
        }));
        Ok(Self {
            socket,
            address,
            netcode,
            updated: Instant::now(),
            peers: HashMap::new(),
            connected: HashSet::new(),
            strangers: HashSet::new(),
            bytes_sent: 0,
            bytes_received: 0,
        })
    }

    /// The address that it listens on.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Where a player connects from.
    pub fn address_of(&self, player: PlayerId) -> Option<SocketAddr> {
        self.peers.get(&player).map(|peer| peer.address)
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
        let before = std::mem::replace(&mut self.updated, Instant::now());
        self.netcode.update(self.updated - before);
        read(&self.socket, MAX_READS, |from, datagram| {
            let heard = self.connected.contains(&from)
                || self.strangers.len() < MAX_STRANGERS && self.strangers.insert(from);
            if !heard {
                return;
            }
            match act(&self.socket, self.netcode.process_packet(0, from, datagram)) {
                News::Nothing => {}
                News::Packet(player, packet) => {
                    self.bytes_received += (packet.len() + crate::protocol::OVERHEAD) as u64;
                    server.receive(player, packet);
                }
                News::Connected(player) => {
                    if let Some((slot, _)) =
                        self.netcode.clients_id_iter_with_slots().find(|&(_, id)| id == player.0)
                    {
                        self.peers
                            .insert(player, Peer { slot, address: from, playing_at: self.updated });
                        self.connected.insert(from);
                    }
                }
                News::Disconnected(player) => {
                    self.peers.remove(&player);
                    self.connected.remove(&from);
                    hang_up(server, player, Disconnect::Left);
                }
            }
        });
    }

    /// Sends what the server has ready, and closes the connections that it is done with.
    pub fn send<G: Game>(&mut self, server: &mut Server<G>) {
        self.strangers.clear();
        for (player, packet) in server.packets() {
            let Some(peer) = self.peers.get(&player) else { continue };
            match self.netcode.generate_payload_packet(peer.slot, player.0, &packet) {
                Ok((_, to, datagram)) => write(&self.socket, to, datagram),
                Err(error) => {
                    tracing::error!(%error, "a packet was not sent; is the packet size too large for UDP?")
                }
            }
            self.bytes_sent += (packet.len() + crate::protocol::OVERHEAD) as u64;
        }
        self.peers.retain(|&player, peer| {
            if server.is_connected(player) {
                peer.playing_at = self.updated;
            }
            act(&self.socket, self.netcode.generate_client_ping(peer.slot, player.0));
            let result = if self.updated - peer.playing_at > GRACE {
                self.netcode.disconnect(player.0)
            } else {
                self.netcode.update_client(peer.slot, player.0)
            };
            let closed = matches!(act(&self.socket, result), News::Disconnected(_));
            if closed {
                self.connected.remove(&peer.address);
                hang_up(server, player, Disconnect::TimedOut);
            }
            !closed
        });
    }
}

/// Leaves alone a local player whose id a client has claimed.
fn hang_up<G: Game>(server: &mut Server<G>, player: PlayerId, reason: Disconnect) {
    if server.is_connected(player) {
        server.dismiss(player, reason);
    }
}

enum News<'a> {
    Nothing,
    Packet(PlayerId, &'a [u8]),
    Connected(PlayerId),
    Disconnected(PlayerId),
}

/// Sends any answer that netcode has made, and says what the server needs to know.
fn act<'a>(socket: &UdpSocket, result: ServerResult<'a, '_>) -> News<'a> {
    let (news, to, answer) = match result {
        ServerResult::None | ServerResult::Error { .. } => return News::Nothing,
        ServerResult::Payload { client_id, payload } => {
            return News::Packet(PlayerId(client_id), payload);
        }
        ServerResult::ConnectionDenied { addr, payload, .. } => (News::Nothing, addr, payload),
        ServerResult::ConnectionAccepted { addr, payload, .. }
        | ServerResult::PacketToSend { addr, payload, .. } => (News::Nothing, addr, Some(payload)),
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            (News::Connected(PlayerId(client_id)), addr, Some(payload))
        }
        ServerResult::ClientDisconnected { client_id, addr, payload, .. } => {
            (News::Disconnected(PlayerId(client_id)), addr, payload)
        }
    };
    if let Some(answer) = answer {
        write(socket, to, answer);
    }
    news
}

// Netcode's own would print its keys.
impl fmt::Debug for ServerSocket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ServerSocket")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}
