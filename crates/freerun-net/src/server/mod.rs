//! The server: it steps every character once a tick, and tells each client what it needs.

mod admission;
mod commands;
mod config;
mod connection;
mod player;
mod rewind;

pub use config::ServerConfig;
pub use player::Player;
pub use rewind::Hit;

use crate::prediction::schedule::RulesSchedule;
use crate::protocol::channel::{Kind, Packet, frame_size};
use crate::protocol::{Identity, Notice, OVERHEAD};
use crate::replication::event_log::EventLog;
use crate::replication::scene::{Entries, Scene};
use crate::{Disconnect, Error, PlayerId, Sight};
use admission::Unconnected;
use connection::Connection;
use freerun::tuning::Others;
use freerun::{Crowd, DVec3, Game, Geometry, Loadout, Rules};
use std::collections::HashMap;

/// Something that a server's game should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A client joined. It has a character already if the config has spawns.
    #[non_exhaustive]
    Joined {
        /// Who.
        player: PlayerId,
        /// The abilities that it asked for, less those that the config withholds.
        loadout: Loadout,
    },
    /// A player is gone.
    #[non_exhaustive]
    Left {
        /// Who.
        player: PlayerId,
        /// Why.
        reason: Disconnect,
    },
    /// A client was not let in.
    #[non_exhaustive]
    Refused {
        /// Who.
        player: PlayerId,
        /// Why.
        reason: Disconnect,
    },
    /// A client's game sent a message.
    #[non_exhaustive]
    Message {
        /// Who.
        player: PlayerId,
        /// The message. A modified client can send anything.
        bytes: Vec<u8>,
    },
}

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
    /// These three are by slot. A local player has no connection, and a waiting one no character.
    ids: Vec<Option<PlayerId>>,
    connections: Vec<Option<Connection<G>>>,
    players: Vec<Option<Player<G>>>,
    spawns_taken: usize,
    unconnected: Unconnected,
    event_log: EventLog<G>,
    entries: Entries,
    crowd: Crowd,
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
            spawns_taken: 0,
            unconnected: Unconnected::default(),
            event_log: EventLog::default(),
            entries: Entries::default(),
            crowd: Crowd::default(),
            events: Vec::new(),
        })
    }

    /// The tick that every character is at.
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

    /// Whether a player has a connection, with a character or without.
    pub fn is_connected(&self, player: PlayerId) -> bool {
        self.slots.get(&player).is_some_and(|&slot| self.connections[slot].is_some())
    }

    /// Takes a packet from a client. The transport must vouch for `player`; the bytes may be anything.
    pub fn receive(&mut self, player: PlayerId, bytes: &[u8]) {
        let Some(packet) = Packet::parse(bytes) else { return };
        let connection = self.slots.get(&player).and_then(|&slot| self.connections[slot].as_mut());
        let Some(connection) =
            connection.filter(|connection| connection.channel.session() == packet.session)
        else {
            return self.answer_unconnected(player, packet);
        };
        if !connection.affords(bytes.len()) {
            return;
        }
        let mut has_inputs = false;
        for (kind, frame) in connection.channel.receive(packet) {
            match kind {
                Kind::Inputs if !std::mem::replace(&mut has_inputs, true) => {
                    connection.receive_inputs(
                        &frame,
                        self.tick,
                        self.interval,
                        self.rules.at(self.tick),
                    );
                }
                Kind::Message if connection.hold_message(frame.len()) => {
                    self.events.push(ServerEvent::Message { player, bytes: frame.into_owned() });
                }
                Kind::Bye => return self.dismiss(player, Disconnect::Left),
                _ => {}
            }
        }
    }

    /// Steps every character by one tick, whatever has or has not come from its client.
    pub fn step(&mut self, geometry: &dyn Geometry) {
        self.unconnected.next_tick();
        self.drop_dead_connections();
        self.tick += 1;
        self.rules.forget_before(self.tick);
        let mut crowd = std::mem::take(&mut self.crowd);
        let rules = self.rules();
        if rules.tuning().body.others == Others::Ignore {
            self.step_players(geometry);
        } else {
            crowd.fill(self.players().map(|player| player.state.capsule(rules)));
            self.step_players(&crowd.within(geometry));
        }
        self.crowd = crowd;
        self.return_strays();
        self.send_snapshots();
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

    fn drop_dead_connections(&mut self) {
        for slot in 0..self.connections.len() {
            let Some(connection) = &mut self.connections[slot] else { continue };
            if let Some((reason, player)) =
                connection.advance(self.rules.at(self.tick), &self.config).zip(self.ids[slot])
            {
                self.dismiss(player, reason);
            }
        }
    }

    fn step_players(&mut self, geometry: &dyn Geometry) {
        let (tick, rules) = (self.tick, self.rules.at(self.tick));
        let listed = self.event_log.common_events().len();
        for (slot, (player, connection)) in
            self.players.iter_mut().zip(&mut self.connections).enumerate()
        {
            let claim = connection
                .as_mut()
                .and_then(|connection| connection.drive(player.as_mut(), tick, rules));
            let Some(player) = player else { continue };
            player.unedited = None;
            player.step(rules, geometry);
            player.events().iter().for_each(|event| self.event_log.note(slot, tick, event));
            match connection {
                Some(connection) => {
                    connection.agreement.check(&player.state, player.events(), claim)
                }
                None => player.sight = Sight { others: tick as f64, own: tick as f64 },
            }
        }
        for event in &self.event_log.common_events()[listed..] {
            let notice = Notice::CommonEvent(event.clone());
            self.connections.iter_mut().flatten().for_each(|connection| connection.notify(&notice));
        }
    }

    /// Clients take turns, so that every tick has a like share of the work.
    fn send_snapshots(&mut self) {
        let (tick, interval, rules) = (self.tick, self.interval, self.rules.at(self.tick));
        let on_the_wire = self.config.bandwidth * interval as usize / rules.tick_rate() as usize;
        let budget =
            frame_size(on_the_wire.saturating_sub(OVERHEAD).clamp(32, self.config.packet_size));
        let positions: Vec<Option<DVec3>> =
            self.players.iter().map(|player| Some(player.as_ref()?.state.position())).collect();
        let (players, event_log, entries) = (&self.players, &self.event_log, &mut self.entries);
        entries.reset(players.len());
        let mut scene = Scene {
            tick,
            interval,
            budget,
            rules,
            players,
            positions: &positions,
            event_log,
            entries,
        };
        let turns =
            self.connections.iter_mut().zip(players).skip((tick % u64::from(interval)) as usize);
        for (connection, own) in turns.step_by(interval as usize) {
            if let Some(connection) = connection {
                connection.send_snapshot(own.as_ref(), &mut scene);
            }
        }
    }
}
