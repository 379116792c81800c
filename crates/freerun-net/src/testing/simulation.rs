//! A server and its clients in one process, on simulated links and simulated time.

use super::{Conditions, Link};
use crate::{Client, PlayerId, Server};
use freerun::{Game, Geometry, Input, Random, Rules, State};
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
}

impl<G: Game> Simulation<G> {
    /// A simulation with no clients yet.
    pub fn new(server: Server<G>, seed: u64) -> Self {
        Self { server, seats: BTreeMap::new(), random: Random::new(seed), frames: 0 }
    }

    /// Gives a client a link to the server, in place of any that had this id.
    pub fn connect(&mut self, player: PlayerId, client: Client<G>, conditions: Conditions) {
        let [up, down] = [(); 2].map(|()| Link::new(conditions, self.random.bits()));
        self.seats.insert(player, Seat { client, up, down, drift: conditions.drift });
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
    pub fn step(
        &mut self,
        geometry: &dyn Geometry,
        mut input: impl FnMut(PlayerId, &State<G>, &Rules<G>) -> Input<G>,
    ) {
        let frame = Duration::from_secs(1) / (self.server.rules().tick_rate() * FRAMES_PER_TICK);
        let time = |frames: u64| frame.mul_f64(frames as f64);
        let frames = self.frames + 1..=self.frames + u64::from(FRAMES_PER_TICK);
        self.frames = *frames.end();
        for (&player, Seat { client, up, down, drift }) in &mut self.seats {
            for now in frames.clone().map(time) {
                std::iter::from_fn(|| down.receive(now)).for_each(|packet| client.receive(&packet));
                let elapsed = frame.mul_f64(1.0 + f64::from(*drift));
                client.update_with(elapsed, geometry, |state, rules| input(player, state, rules));
                client.packets().for_each(|packet| up.send(now, packet));
            }
            std::iter::from_fn(|| up.receive(time(self.frames)))
                .for_each(|packet| self.server.receive(player, &packet));
        }
        self.server.step(geometry);
        for (player, packet) in self.server.packets() {
            if let Some(seat) = self.seats.get_mut(&player) {
                seat.down.send(time(self.frames), packet);
            }
        }
    }
}
