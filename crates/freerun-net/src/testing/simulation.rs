//! A server and its clients in one process, on simulated links and simulated time.

use super::{Conditions, Link};
use crate::{Client, PlayerId, Server};
use freerun::{Game, Geometry, Input, Random, Rules, State, World};
use std::collections::BTreeMap;
use std::time::Duration;

/// Each client runs this many frames in a tick, so that its clock need not keep step with the server's.
const FRAMES_PER_TICK: u32 = 4;

/// A server and its clients in one process, on seeded links. It runs as fast as it can, and repeats exactly.
///
/// The [crate's example](crate) uses one.
#[derive(Debug)]
pub struct Simulation<G: Game = ()> {
    server: Server<G>,
    seats: BTreeMap<PlayerId, Seat<G>>,
    random: Random,
    frames: u64,
}

#[derive(Debug)]
struct Seat<G: Game> {
    client: Client<G>,
    up: Link,
    down: Link,
    drift: f32,
    world: Option<World>,
}

impl<G: Game> Simulation<G> {
    /// A simulation with no clients yet.
    pub fn new(server: Server<G>, seed: u64) -> Self {
        Self { server, seats: BTreeMap::new(), random: Random::new(seed), frames: 0 }
    }

    /// Gives a client a link to the server, in place of any that had this id.
    pub fn connect(&mut self, player: PlayerId, client: Client<G>, conditions: Conditions) {
        let [up, down] = [(); 2].map(|()| Link::new(conditions, self.random.bits()));
        self.seats.insert(player, Seat { client, up, down, drift: conditions.drift, world: None });
    }

    /// As [`connect`](Self::connect), for a client with a world of its own, as it would have in a real game.
    pub fn connect_in(
        &mut self,
        player: PlayerId,
        client: Client<G>,
        conditions: Conditions,
        world: World,
    ) {
        self.connect(player, client, conditions);
        self.seats.entry(player).and_modify(|seat| seat.world = Some(world));
    }

    /// A client's [own](Self::connect_in) world.
    pub fn world(&self, player: PlayerId) -> Option<&World> {
        self.seats.get(&player)?.world.as_ref()
    }

    /// A client's [own](Self::connect_in) world, to change it or to load another level into it.
    pub fn world_mut(&mut self, player: PlayerId) -> Option<&mut World> {
        self.seats.get_mut(&player)?.world.as_mut()
    }

    /// Changes a client's link. Packets that are on their way still arrive.
    pub fn set_conditions(&mut self, player: PlayerId, conditions: Conditions) {
        if let Some(seat) = self.seats.get_mut(&player) {
            seat.up.set_conditions(conditions);
            seat.down.set_conditions(conditions);
            seat.drift = conditions.drift;
        }
    }

    /// The server.
    pub fn server(&self) -> &Server<G> {
        &self.server
    }

    /// The server, to take its events or to command it.
    pub fn server_mut(&mut self) -> &mut Server<G> {
        &mut self.server
    }

    /// One client.
    pub fn client(&self, player: PlayerId) -> Option<&Client<G>> {
        self.seats.get(&player).map(|seat| &seat.client)
    }

    /// One client, to take its events or to send a message.
    pub fn client_mut(&mut self, player: PlayerId) -> Option<&mut Client<G>> {
        self.seats.get_mut(&player).map(|seat| &mut seat.client)
    }

    /// Every client, in order of id.
    pub fn clients_mut(&mut self) -> impl Iterator<Item = (PlayerId, &mut Client<G>)> {
        self.seats.iter_mut().map(|(&player, seat)| (player, &mut seat.client))
    }

    /// Runs for one tick of the server, asking for the input of every tick that a client predicts.
    ///
    /// The geometry is the server's, and that of each client that has no world of its own.
    pub fn step(
        &mut self,
        geometry: &dyn Geometry,
        input: impl FnMut(PlayerId, &State<G>, &Rules<G>) -> Input<G>,
    ) {
        self.step_clients(geometry, input);
        self.step_server(|server| server.step(geometry));
    }

    /// As [`step`](Self::step), with a server that [changes its world](Server::step_in).
    pub fn step_in(
        &mut self,
        world: &mut World,
        input: impl FnMut(PlayerId, &State<G>, &Rules<G>) -> Input<G>,
    ) {
        self.step_clients(world, input);
        self.step_server(|server| server.step_in(world));
    }

    /// The first half of a step: a tick's time passes for the clients and the links.
    ///
    /// Calling it alone stalls the server, whose packets wait for it.
    pub fn step_clients(
        &mut self,
        geometry: &dyn Geometry,
        mut input: impl FnMut(PlayerId, &State<G>, &Rules<G>) -> Input<G>,
    ) {
        let frame = self.frame();
        let frames = self.frames + 1..=self.frames + u64::from(FRAMES_PER_TICK);
        self.frames = *frames.end();
        for (&player, Seat { client, up, down, drift, world }) in &mut self.seats {
            for now in frames.clone().map(|frames| frame.mul_f64(frames as f64)) {
                std::iter::from_fn(|| down.receive(now)).for_each(|packet| client.receive(&packet));
                let elapsed = frame.mul_f64(1.0 + f64::from(*drift));
                match world {
                    Some(world) => client.update_with_in(elapsed, world, |state, rules, _| {
                        input(player, state, rules)
                    }),
                    None => client
                        .update_with(elapsed, geometry, |state, rules| input(player, state, rules)),
                }
                client.packets().for_each(|packet| up.send(now, packet));
            }
        }
    }

    /// The second half of a step: the server takes what has arrived, is stepped by `step`, and sends.
    pub fn step_server(&mut self, step: impl FnOnce(&mut Server<G>)) {
        let now = self.frame().mul_f64(self.frames as f64);
        for (&player, seat) in &mut self.seats {
            std::iter::from_fn(|| seat.up.receive(now))
                .for_each(|packet| self.server.receive(player, &packet));
        }
        step(&mut self.server);
        for (player, packet) in self.server.packets() {
            if let Some(seat) = self.seats.get_mut(&player) {
                seat.down.send(now, packet);
            }
        }
    }

    fn frame(&self) -> Duration {
        Duration::from_secs(1) / (self.server.rules().tick_rate() * FRAMES_PER_TICK)
    }
}
