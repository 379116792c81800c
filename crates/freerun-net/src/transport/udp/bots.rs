//! Bots that play over real sockets.

use super::ClientSocket;
use crate::{Bot, Client, Tally};
use freerun::{Game, Geometry, World};
use std::time::Instant;

/// Predicting clients, each played by a [`Bot`] over a socket of its own.
#[derive(Debug, Default)]
pub struct Bots<G: Game = ()> {
    members: Vec<Member<G>>,
    seed: u64,
    tally: Tally,
}

#[derive(Debug)]
struct Member<G: Game> {
    socket: ClientSocket,
    client: Client<G>,
    bot: Bot,
    world: Option<World>,
    updated: Instant,
}

impl<G: Game> Bots<G> {
    /// None yet. The seeds of those to come follow from this one.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Adds one.
    pub fn add(&mut self, socket: ClientSocket, client: Client<G>) {
        self.seed = self.seed.wrapping_add(1);
        self.members.push(Member {
            socket,
            client,
            bot: Bot::new(self.seed),
            world: None,
            updated: Instant::now(),
        });
    }

    /// Adds one with a world of its own, for a server that [changes its world](crate::Server::step_in).
    pub fn add_in(&mut self, socket: ClientSocket, client: Client<G>, world: World) {
        self.add(socket, client);
        if let Some(member) = self.members.last_mut() {
            member.world = Some(world);
        }
    }

    /// Runs a frame of each, in real time.
    pub fn update(&mut self, geometry: &dyn Geometry) {
        for Member { socket, client, bot, world, updated } in &mut self.members {
            socket.receive(client);
            let before = std::mem::replace(updated, Instant::now());
            match world {
                Some(world) => {
                    client.update_with_in(*updated - before, world, |state, rules, world| {
                        bot.input(state, rules, world)
                    })
                }
                None => client.update_with(*updated - before, geometry, |state, rules| {
                    bot.input(state, rules, geometry)
                }),
            }
            socket.send(client);
            self.tally.add(client, *updated - before);
        }
    }

    /// How many there are, connected or not.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Their clients.
    pub fn clients(&self) -> impl Iterator<Item = &Client<G>> {
        self.members.iter().map(|member| &member.client)
    }

    /// What they have been through.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Has them all leave.
    pub fn disconnect(&mut self) {
        for Member { mut socket, mut client, .. } in self.members.drain(..) {
            client.disconnect();
            socket.send(&mut client);
        }
    }
}
