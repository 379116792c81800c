//! The server: it steps every character once a tick, and tells each client what it needs.

mod admission;
mod commands;
mod config;
mod connection;
mod event;
mod messages;
mod neighbours;
mod player;
mod rewind;
mod rounds;
mod snapshots;
mod stepping;
mod threads;
mod world;

pub use config::ServerConfig;
pub use event::ServerEvent;
pub use player::{Player, Step};
pub use rewind::Hit;

use crate::prediction::schedule::RulesSchedule;
use crate::protocol::bits::from_bytes;
use crate::protocol::channel::{Kind, Packet};
use crate::protocol::{Identity, Request};
use crate::replication::event_log::EventLog;
use crate::replication::history::{Archive, History};
use crate::replication::published::Published;
use crate::replication::tree::Tree;
use crate::{Disconnect, Error, PlayerId};
use admission::Unconnected;
use connection::Connection;
use freerun::{Capsule, Game, Geometry, Rules};
use snapshots::Snapshots;
use std::collections::HashMap;
use world::WorldLog;

/// The authority over every character. It does no I/O and has no clock.
///
/// Once a tick: [`receive`](Self::receive) what has come, [`step`](Self::step), take the
/// [`events`](Self::events), and send the [`packets`](Self::packets).
#[derive(Debug)]
pub struct Server<G: Game = ()> {
    config: ServerConfig,
    identity: Identity,
    rules: RulesSchedule<G>,
    tick: u64,
    /// Ticks between one client's snapshots.
    interval: u32,
    slots: HashMap<PlayerId, usize>,
    /// These five are by slot. A local player has no connection, and a waiting one no character.
    ids: Vec<Option<PlayerId>>,
    connections: Vec<Option<Connection<G>>>,
    players: Vec<Option<Player<G>>>,
    histories: Vec<History>,
    capsules: Vec<Option<Capsule>>,
    archive: Archive,
    /// Where each character may be met.
    whereabouts: Tree,
    spawns_taken: usize,
    /// How often the level has changed, and until which tick the round waits for those who load it.
    round: u32,
    waiting_until: Option<u64>,
    world: WorldLog,
    published: Published,
    unconnected: Unconnected,
    event_log: EventLog<G>,
    snapshots: Snapshots,
    corrections: u64,
    events: Vec<ServerEvent>,
}

impl<G: Game> Server<G> {
    /// A server with no players.
    pub fn new(rules: Rules<G>, config: ServerConfig) -> Result<Self, Error> {
        config.validate()?;
        Ok(Self {
            identity: Identity::new(&rules, config.level),
            interval: ((rules.tick_rate() + config.snapshot_rate / 2) / config.snapshot_rate)
                .max(1),
            rules: RulesSchedule::new(rules),
            tick: config.first_tick,
            config,
            slots: HashMap::new(),
            ids: Vec::new(),
            connections: Vec::new(),
            players: Vec::new(),
            histories: Vec::new(),
            capsules: Vec::new(),
            archive: Archive::default(),
            whereabouts: Tree::default(),
            spawns_taken: 0,
            round: 0,
            waiting_until: None,
            world: WorldLog::default(),
            published: Published::default(),
            unconnected: Unconnected::default(),
            event_log: EventLog::default(),
            snapshots: Snapshots::default(),
            corrections: 0,
            events: Vec::new(),
        })
    }

    /// The tick that every character is at, unless it waits for [late inputs](ServerConfig::with_late_inputs).
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The rules of the latest step.
    pub fn rules(&self) -> &Rules<G> {
        self.rules.at(self.tick)
    }

    /// Every character.
    pub fn players(&self) -> impl Iterator<Item = &Player<G>> {
        self.players.iter().flatten()
    }

    /// One player's character.
    pub fn player(&self, player: PlayerId) -> Option<&Player<G>> {
        self.players[*self.slots.get(&player)?].as_ref()
    }

    /// Every player who has a connection, with a character or without.
    pub fn clients(&self) -> impl Iterator<Item = PlayerId> {
        self.ids.iter().zip(&self.connections).filter_map(|(&id, it)| id.filter(|_| it.is_some()))
    }

    /// Whether a player has a connection, with a character or without.
    pub fn is_connected(&self, player: PlayerId) -> bool {
        self.slots.get(&player).is_some_and(|&slot| self.connections[slot].is_some())
    }

    /// How often any client has gone from predicting rightly to needing the exact state.
    ///
    /// A run of faults counts once, and so does one that turns out to change nothing.
    pub fn corrections(&self) -> u64 {
        self.corrections
    }

    /// Takes a packet from a client. The transport must vouch for `player`; the bytes may be anything.
    pub fn receive(&mut self, player: PlayerId, bytes: &[u8]) {
        let Some(packet) = Packet::parse(bytes) else { return };
        let seat = self
            .slots
            .get(&player)
            .and_then(|&slot| Some((slot, self.connections[slot].as_mut()?)));
        let Some((slot, connection)) =
            seat.filter(|(_, it)| it.channel.session() == packet.session)
        else {
            return self.answer_unconnected(player, packet);
        };
        if !connection.affords(bytes.len()) {
            return;
        }
        let (mut has_inputs, mut loaded) = (false, None);
        for (kind, frame) in connection.channel.receive(packet) {
            match kind {
                Kind::Inputs if !std::mem::replace(&mut has_inputs, true) => {
                    connection.receive_inputs(
                        &frame,
                        self.tick,
                        self.interval,
                        self.players[slot].is_some(),
                        self.rules.at(self.tick),
                    );
                }
                Kind::Message if connection.hold_message(frame.len()) => {
                    self.events.push(ServerEvent::Message { player, bytes: frame.into_owned() });
                }
                Kind::Bye => return self.dismiss(player, Disconnect::Left),
                Kind::Request => match from_bytes(&frame) {
                    Some(Request::Loaded { round, level }) => loaded = Some((round, level)),
                    Some(Request::Viewpoint(viewpoint)) => connection.viewpoint = Some(viewpoint),
                    None => {}
                },
                _ => {}
            }
        }
        if let Some((round, level)) = loaded {
            self.hear_loaded(player, slot, round, level);
        }
    }

    /// Steps every character by one tick, whatever has or has not come from its client.
    ///
    /// For a world with doors, or one that the server changes, use [`step_in`](Self::step_in).
    pub fn step(&mut self, geometry: &dyn Geometry) {
        self.begin_tick();
        self.step_characters(geometry);
        self.end_tick();
    }

    /// Takes what has happened since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = ServerEvent> + use<G> {
        self.connections.iter_mut().flatten().for_each(Connection::release_messages);
        std::mem::take(&mut self.events).into_iter()
    }

    /// Takes the packets that are ready to be sent, each with the player that it is for.
    pub fn packets(&mut self) -> impl Iterator<Item = (PlayerId, Vec<u8>)> + use<G> {
        let mut packets = self.unconnected.take_packets();
        for (player, connection) in self.ids.iter().zip(&mut self.connections) {
            if let (&Some(player), Some(connection)) = (player, connection) {
                connection.channel.flush_reliable();
                connection.channel.seal();
                packets.extend(connection.channel.take_packets().map(|packet| (player, packet)));
            }
        }
        packets.into_iter()
    }

    /// Keeps the packets of those who join from now on within what a transport can carry.
    #[cfg(feature = "udp")]
    pub(crate) fn limit_packet_size(&mut self, most: usize) {
        self.config.packet_size = self.config.packet_size.min(most);
    }

    fn begin_tick(&mut self) {
        self.unconnected.next_tick();
        self.drop_dead_connections();
        self.start_round_if_ready();
        self.forget_world_changes();
        self.tick += 1;
        self.rules.forget_before(self.tick.saturating_sub(self.config.late_ticks(self.rules())));
    }

    fn end_tick(&mut self) {
        self.return_strays();
        self.send_snapshots();
    }

    fn drop_dead_connections(&mut self) {
        for slot in 0..self.connections.len() {
            let Some(connection) = &mut self.connections[slot] else { continue };
            self.corrections += std::mem::take(&mut connection.agreement.faults);
            if let Some((reason, player)) =
                connection.advance(self.rules.at(self.tick), &self.config).zip(self.ids[slot])
            {
                self.dismiss(player, reason);
            }
        }
    }
}
