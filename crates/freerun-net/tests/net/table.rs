//! What the tests over real sockets share: a server on loopback, and its UDP clients.

use crate::harness::*;
use freerun::World;
use freerun_net::udp::{Access, ClientSocket, Key, Metronome, ServerSocket};
use freerun_net::{Client, Server};
use std::time::{Duration, Instant};

/// Generous, since it only has to end a test that has failed.
pub const LIMIT: Duration = Duration::from_secs(60);

/// Admits tokens that are made with this key for the table's own address.
pub fn keyed(key: &Key) -> Access {
    Access::key(key.clone(), "127.0.0.1:0".parse().unwrap())
}

pub fn bind(access: Access) -> ServerSocket {
    ServerSocket::bind("127.0.0.1:0", access).unwrap()
}

/// A server and some UDP clients in one thread, in real time. Every client walks forward.
pub struct Table {
    pub world: World,
    pub server: Server,
    pub socket: ServerSocket,
    pub clients: Vec<(ClientSocket, Client)>,
}

impl Table {
    pub fn new(access: Access) -> Self {
        let server = Server::new(rules(), config()).unwrap();
        Self { world: plain(), server, socket: bind(access), clients: Vec::new() }
    }

    /// A socket that is connecting to the server, with no token.
    pub fn connect(&self) -> ClientSocket {
        ClientSocket::connect(self.socket.local_addr()).unwrap()
    }

    pub fn seat(&mut self, socket: ClientSocket) {
        self.clients.push((socket, client()));
    }

    pub fn client(&self, index: usize) -> &Client {
        &self.clients[index].1
    }

    /// Runs a frame of each client, and then a tick of the server.
    pub fn tick(&mut self) {
        for (socket, client) in &mut self.clients {
            socket.receive(client);
            client.update(TICK, forward(), &self.world);
            socket.send(client);
        }
        self.socket.receive(&mut self.server);
        self.server.step(&self.world);
        self.socket.send(&mut self.server);
    }

    #[track_caller]
    pub fn play_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let (start, mut metronome) = (Instant::now(), Metronome::new(60));
        while !done(self) {
            assert!(start.elapsed() < LIMIT, "it never happened");
            metronome.wait();
            self.tick();
        }
    }

    /// Whether the server has seen a client walk a metre, however that client is connected.
    pub fn has_seen_walk(&self, client: &Client) -> bool {
        let player = client.id().and_then(|id| self.server.player(id));
        player.is_some_and(|player| player.state().position().z < -1.0)
    }

    pub fn has_walked(&self, index: usize) -> bool {
        self.has_seen_walk(self.client(index))
    }
}
