//! A server on a thread of its own. The host joins it like anyone else, and so feels the same link.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use bevy::prelude::*;
use freerun::{Effect, Rules, Tuning};
use freerun_nav::Graph;
use freerun_net::udp::{Access, Metronome, ServerSocket};
use freerun_net::{PlayerId, Server, ServerConfig, ServerEvent};

use super::Request;
use super::bots::Tourist;
use crate::play::{loadout, teleport};
use crate::setup::Outcome;
use crate::venue::Venue;

enum Order {
    Tune(Box<Tuning>),
    Level(Box<Venue>),
    Bots(usize),
    Graph(Option<Arc<Graph>>),
    Stop,
}

/// Dropping it stops the server, which tells its clients so.
#[derive(Resource)]
pub struct Host {
    address: SocketAddr,
    tuning: Tuning,
    bots: usize,
    orders: Sender<Order>,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    pub(super) fn start(
        address: SocketAddr,
        access: Access,
        venue: &Venue,
        rules: &Rules,
    ) -> Outcome<Self> {
        let config = config_for(venue).with_timeout(super::TIMEOUT).with_predicted_contact(true);
        let socket = ServerSocket::bind(address, access)?;
        let address = socket.local_addr();
        let game = Game {
            server: Server::new(rules.clone(), config)?,
            socket,
            world: venue.level.world().clone(),
            venue: venue.clone(),
            bots: Vec::new(),
            graph: None,
        };
        let (orders, inbox) = mpsc::channel();
        let thread =
            thread::Builder::new().name("server".into()).spawn(move || game.run(&inbox))?;
        Ok(Self { address, tuning: rules.tuning().clone(), bots: 0, orders, thread: Some(thread) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where this machine reaches the server, which may listen on every interface.
    pub(super) fn own_address(&self) -> SocketAddr {
        match self.address {
            address if !address.ip().is_unspecified() => address,
            SocketAddr::V4(address) => (Ipv4Addr::LOCALHOST, address.port()).into(),
            SocketAddr::V6(address) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        }
    }

    pub fn bots(&self) -> usize {
        self.bots
    }

    pub fn set_bots(&mut self, count: usize) {
        self.bots = count;
        self.order(Order::Bots(count));
    }

    /// Gives the bots the graph on which they find their routes.
    pub fn set_graph(&self, graph: Option<Arc<Graph>>) {
        self.order(Order::Graph(graph));
    }

    pub(super) fn set_tuning(&mut self, tuning: &Tuning) {
        if self.tuning != *tuning {
            self.tuning = tuning.clone();
            self.order(Order::Tune(Box::new(tuning.clone())));
        }
    }

    pub(super) fn set_level(&self, venue: Venue) {
        self.order(Order::Level(Box::new(venue)));
    }

    /// If the server has gone, the host's own client finds out and says so.
    fn order(&self, order: Order) {
        _ = self.orders.send(order);
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.order(Order::Stop);
        self.thread.take().map(JoinHandle::join);
    }
}

fn config_for(venue: &Venue) -> ServerConfig {
    let (least, most) = venue.limits();
    let config = ServerConfig::new(venue.level.hash())
        .with_level_name(venue.name())
        .with_bounds(least, most);
    let spawns = venue.level.spawns().iter();
    spawns.fold(config, |config, spawn| config.with_spawn(spawn.position, spawn.facing()))
}

struct Game {
    server: Server,
    socket: ServerSocket,
    venue: Venue,
    /// The level, with its doors as they now are.
    world: freerun::World,
    bots: Vec<(PlayerId, Tourist)>,
    graph: Option<Arc<Graph>>,
}

impl Game {
    fn run(mut self, inbox: &Receiver<Order>) {
        let mut metronome = Metronome::new(self.server.rules().tick_rate());
        loop {
            let outcome = match inbox.try_recv() {
                Ok(Order::Stop) | Err(TryRecvError::Disconnected) => break,
                Ok(Order::Tune(tuning)) => self.server.set_tuning(*tuning).map(drop),
                Ok(Order::Level(venue)) => self.set_level(*venue),
                Ok(Order::Bots(count)) => self.set_bots(count),
                Ok(Order::Graph(graph)) => {
                    self.graph = graph;
                    Ok(())
                }
                Err(TryRecvError::Empty) => {
                    metronome.wait_with(|| self.socket.receive(&mut self.server));
                    self.tick()
                }
            };
            if let Err(error) = outcome {
                eprintln!("warning: the server: {error}");
            }
        }
        self.server.shut_down();
        self.socket.send(&mut self.server);
    }

    fn tick(&mut self) -> Result<(), freerun_net::Error> {
        self.socket.receive(&mut self.server);
        for (id, bot) in &mut self.bots {
            if let Some(player) = self.server.player(*id) {
                let level = (&self.venue, &self.world, self.graph.as_deref());
                let input = bot.input(player.state(), self.server.rules(), level);
                self.server.drive(*id, input)?;
            }
        }
        self.server.step_in(&mut self.world);
        self.socket.send(&mut self.server);
        for event in self.server.events() {
            if let ServerEvent::Message { player, bytes, .. } = event
                && let Some(effect) =
                    Request::decode(&bytes).and_then(|request| self.grant(request))
            {
                // It fails only for a player who has left, or who asks too much at once.
                _ = self.server.announce(player, effect);
            }
        }
        Ok(())
    }

    fn grant(&self, request: Request) -> Option<Effect> {
        match request {
            Request::Place(index) => self.venue.places().get(index).map(teleport),
            Request::Clip(name) => Some(Effect::clip(name.as_str())),
            Request::Pick(pick) => Some(Effect::loadout(loadout(pick))),
        }
    }

    fn set_level(&mut self, venue: Venue) -> Result<(), freerun_net::Error> {
        self.server.change_level(config_for(&venue))?;
        (self.world, self.venue, self.graph) = (venue.level.world().clone(), venue, None);
        let bots = self.bots.len();
        self.set_bots(0).and_then(|()| self.set_bots(bots))
    }

    fn set_bots(&mut self, count: usize) -> Result<(), freerun_net::Error> {
        for (id, _) in self.bots.split_off(count.min(self.bots.len())) {
            self.server.remove(id);
        }
        let spawns = self.venue.level.spawns();
        for number in self.bots.len()..count {
            // Clients are numbered upward, so bots are numbered down from the top.
            let id = PlayerId(u64::from(u32::MAX) - number as u64);
            self.server
                .add_local(id, spawns[(number + 1) % spawns.len()].state(self.server.rules()))?;
            self.bots.push((id, Tourist::new(number as u64)));
        }
        Ok(())
    }
}
