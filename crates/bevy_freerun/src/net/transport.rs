//! What carries the packets.

use std::any::Any;

use freerun::Game;
use freerun_net::udp::{ClientSocket, ServerSocket};
use freerun_net::{Client, Server};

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

impl<G: Game> ClientTransport<G> for ClientSocket {
    fn receive(&mut self, client: &mut Client<G>) {
        ClientSocket::receive(self, client);
    }

    fn send(&mut self, client: &mut Client<G>) {
        ClientSocket::send(self, client);
    }
}

impl<G: Game> ServerTransport<G> for ServerSocket {
    fn receive(&mut self, server: &mut Server<G>) {
        ServerSocket::receive(self, server);
    }

    fn send(&mut self, server: &mut Server<G>) {
        ServerSocket::send(self, server);
    }
}
