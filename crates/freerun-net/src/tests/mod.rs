//! Tests that need the private wire format, to play a modified client or a broken server.

mod cheats;
mod fuzz;

use crate::protocol::bits::to_bytes;
use crate::protocol::channel::{Channel, Kind};
use crate::protocol::{Hello, Identity};
use crate::{Client, ClientConfig, Conditions, PlayerId, Server, ServerConfig, Simulation};
use freerun::{Body, Input, Loadout, Rules, Shape, State, Tuning, World};
use std::time::Duration;

const HONEST: PlayerId = PlayerId(1);
const ROGUE: PlayerId = PlayerId(2);

fn forward() -> Input {
    Input::default().with_move(0.0, 1.0)
}

/// A server with an honest client who walks, and a rogue whose frames the test writes.
struct Trial {
    world: World,
    net: Simulation,
    rogue: Channel,
}

impl Trial {
    fn new(loadout: Loadout) -> Self {
        Self::with(|config| config.with_loadout(loadout))
    }

    fn with(configure: impl FnOnce(ServerConfig) -> ServerConfig) -> Self {
        let mut world = World::new();
        world
            .insert(
                "floor",
                Body::new(Shape::cuboid([2000.0, 1.0, 2000.0]).unwrap()).at([0.0, -0.5, 0.0]),
            )
            .unwrap();
        let config = configure(ServerConfig::new(0).with_spawn([0.0; 3], [0.0, 0.0, -1.0]));
        let mut net = Simulation::new(
            Server::new(Rules::new(Tuning::default(), 60).unwrap(), config).unwrap(),
            0,
        );
        let link = Conditions::default().with_round_trip(Duration::from_millis(100));
        net.connect(HONEST, Client::new(ClientConfig::new(0)).unwrap(), link);
        let mut trial = Self { world, net, rogue: Channel::new(0, 1175) };
        trial.join();
        (0..60).for_each(|_| trial.step());
        trial
    }

    fn join(&mut self) {
        let identity = Identity::new(self.net.server().rules(), 0);
        self.rogue = Channel::new(self.rogue.session() + 1, 1175);
        self.send(Kind::Hello, &to_bytes(&Hello::new(identity)));
    }

    fn send(&mut self, kind: Kind, frame: &[u8]) {
        self.rogue.send(kind, frame);
        self.rogue.seal();
        self.rogue.take_packets().for_each(|packet| self.net.server_mut().receive(ROGUE, &packet));
    }

    fn step(&mut self) {
        self.net.step(&self.world, |_, _, _| forward());
    }

    fn rogue_state(&self) -> &State {
        self.net.server().player(ROGUE).unwrap().state()
    }

    #[track_caller]
    fn assert_undisturbed(&self) {
        let honest = self.net.client(HONEST).unwrap();
        assert_eq!((honest.disconnected(), honest.stats().corrections), (None, 0));
        assert_eq!(self.net.server().player(HONEST).unwrap().input(), &forward());
    }
}
