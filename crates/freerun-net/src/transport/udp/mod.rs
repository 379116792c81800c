//! Real UDP, encrypted and authenticated by netcode. By default no datagram is larger than 1,200 bytes.
//!
//! ```no_run
//! use freerun::{Rules, Tuning, World};
//! use freerun_net::udp::{Access, Metronome, ServerSocket};
//! use freerun_net::{Server, ServerConfig};
//!
//! # let world = World::new();
//! let rules: Rules = Rules::new(Tuning::default(), 60)?;
//! let config = ServerConfig::new(world.fingerprint()).with_spawn([0.0, 0.0, 0.0], [0.0, 0.0, -1.0]);
//! let mut server = Server::new(rules, config)?;
//! let mut socket = ServerSocket::bind("127.0.0.1:7777", Access::Loopback)?;
//! let mut metronome = Metronome::new(60);
//! loop {
//!     metronome.wait_with(|| socket.receive(&mut server));
//!     server.step(&world);
//!     server.events().for_each(|event| println!("{event:?}"));
//!     socket.send(&mut server);
//! }
//! # Ok::<(), freerun_net::Error>(())
//! ```

mod bots;
mod client;
mod key;
mod metronome;
mod outbox;
mod server;
mod sessions;
mod wire;

#[cfg(feature = "browsers")]
pub use super::browsers::BrowserConfig;
pub use super::login::Token;
pub use bots::Bots;
pub use client::ClientSocket;
pub use key::Key;
pub use metronome::Metronome;
pub use server::{Access, ServerSocket};

use super::login::datagram::MAX_DATAGRAM;
use crate::Error;
use std::fmt::Display;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, SystemTime};

/// The largest packet that netcode takes. A config's larger size is lowered to it.
const MAX_PACKET: usize = renetcode2::NETCODE_MAX_PAYLOAD_BYTES;

fn wall_clock() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn socket_error(address: &impl Display) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::Socket { address: address.to_string(), cause }
}

/// Prefers IPv4, so that `localhost` means the same to a client and a server.
fn resolve(address: &(impl ToSocketAddrs + Display)) -> Result<SocketAddr, Error> {
    let first = |found: Option<_>| found.ok_or_else(|| io::Error::other("it has no address"));
    address
        .to_socket_addrs()
        .and_then(|all| first(all.min_by_key(SocketAddr::is_ipv6)))
        .map_err(socket_error(address))
}

fn open(address: SocketAddr) -> Result<UdpSocket, Error> {
    let socket =
        UdpSocket::bind(address).and_then(|socket| socket.set_nonblocking(true).map(|()| socket));
    socket.map_err(socket_error(&address))
}

/// Hands over the datagrams that are waiting, up to `most`.
fn read(socket: &UdpSocket, most: usize, mut take: impl FnMut(SocketAddr, &mut [u8])) {
    let mut buffer = [0; MAX_DATAGRAM];
    for _ in 0..most {
        match socket.recv_from(&mut buffer) {
            Ok((size, from)) => take(from, &mut buffer[..size]),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
            // Some systems report here that an earlier datagram was refused.
            _ => {}
        }
    }
}

/// A datagram that cannot be sent is one more that is lost.
fn write(socket: &UdpSocket, to: SocketAddr, datagram: &[u8]) {
    if let Err(error) = socket.send_to(datagram, to) {
        tracing::debug!(%to, %error, "a datagram was not sent");
    }
}
