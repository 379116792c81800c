//! What carries the packets. Code that is written against these traits runs over any network.

#[cfg(feature = "browsers")]
mod browsers;
#[cfg(feature = "login")]
pub(crate) mod login;
#[cfg(feature = "udp")]
pub mod udp;

use crate::{Client, Server};
use freerun::Game;
use std::any::Any;

/// Carries a client's packets, which may be lost, doubled or reordered on the way.
pub trait ClientTransport<G: Game = ()>: Any + Send + Sync {
    /// Hands what has arrived to [`Client::receive`], without blocking.
    fn receive(&mut self, client: &mut Client<G>);

    /// Sends the [`Client::packets`].
    fn send(&mut self, client: &mut Client<G>);
}

/// Carries a server's packets, and vouches for who sent each.
pub trait ServerTransport<G: Game = ()>: Any + Send + Sync {
    /// Hands what has arrived to [`Server::receive`], without blocking.
    fn receive(&mut self, server: &mut Server<G>);

    /// Sends the [`Server::packets`].
    fn send(&mut self, server: &mut Server<G>);
}

#[cfg(feature = "udp")]
impl<G: Game> ClientTransport<G> for udp::ClientSocket {
    fn receive(&mut self, client: &mut Client<G>) {
        Self::receive(self, client);
    }

    fn send(&mut self, client: &mut Client<G>) {
        Self::send(self, client);
    }
}

#[cfg(feature = "udp")]
impl<G: Game> ServerTransport<G> for udp::ServerSocket {
    fn receive(&mut self, server: &mut Server<G>) {
        Self::receive(self, server);
    }

    fn send(&mut self, server: &mut Server<G>) {
        Self::send(self, server);
    }
}
