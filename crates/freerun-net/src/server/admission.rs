//! Joining and leaving.

use super::{Connection, Server, ServerEvent};
use crate::protocol::bits::to_bytes;
use crate::protocol::channel::{Channel, Kind, Packet};
use crate::protocol::{Hello, Notice, Welcome};
use crate::replication::history::History;
use crate::{Disconnect, Error, MAX_PLAYERS, PlayerId};
use freerun::{Game, Loadout, State};
use std::collections::{HashSet, VecDeque};

/// How many ended sessions are remembered.
const MAX_ENDED: usize = 256;
/// The most packets that wait to go to those who have no connection.
const MAX_WAITING: usize = 8 * MAX_PLAYERS;
/// A session cannot be replaced within this many seconds of its start.
const REJOIN_DELAY: f32 = 0.5;
/// The most characters in the reason for a kick.
const MAX_REASON: usize = 200;
/// The most bytes of that reason in a repeated goodbye, which must fit the smallest packet.
const MAX_REPEATED_REASON: usize = 100;
/// The most senders without a connection who are heard in one tick.
const MAX_HEARD: usize = 2 * MAX_PLAYERS;

/// Deals with those who have no connection, at a bounded cost.
#[derive(Debug, Default)]
pub(super) struct Unconnected {
    /// Who has been heard in this tick. Each gets one packet a tick.
    heard: HashSet<PlayerId>,
    /// Sessions that have ended, so that a late packet does not start one again.
    ended: VecDeque<(PlayerId, u16, Disconnect)>,
    packets: Vec<(PlayerId, Vec<u8>)>,
}

impl Unconnected {
    pub fn next_tick(&mut self) {
        self.heard.clear();
    }

    pub fn take_packets(&mut self) -> Vec<(PlayerId, Vec<u8>)> {
        std::mem::take(&mut self.packets)
    }

    fn send(&mut self, player: PlayerId, packet: Vec<u8>) {
        if self.packets.len() < MAX_WAITING {
            self.packets.push((player, packet));
        }
    }

    fn end(&mut self, player: PlayerId, session: u16, reason: &Disconnect) {
        if self.ended.len() == MAX_ENDED {
            self.ended.pop_front();
        }

        let brief = match reason {
            Disconnect::Kicked(text) => {
                Disconnect::Kicked(text[..text.floor_char_boundary(MAX_REPEATED_REASON)].into())
            }
            other => other.clone(),
        };
        self.ended.push_back((player, session, brief));
    }

    /// If the session has ended, says so again.
    fn turn_away(&mut self, player: PlayerId, session: u16) -> bool {
        let ended = self.ended.iter().find(|ended| (ended.0, ended.1) == (player, session));
        let bye = ended.map(|(.., reason)| Packet::lone(session, Kind::Bye, &to_bytes(reason)));
        bye.map(|bye| self.send(player, bye)).is_some()
    }
}

impl<G: Game> Server<G> {
    /// Adds a character that has no client: a host's own, or one that the game controls.
    ///
    /// Give it input with [`Server::drive`].
    pub fn add_local(&mut self, player: PlayerId, state: State<G>) -> Result<(), Error> {
        state.validate()?;
        if self.slots.contains_key(&player) {
            return Err(Error::invalid(&format!("player {player}"), "is already there"));
        }
        self.occupy(player).ok_or_else(|| {
            Error::invalid(&format!("player {player}"), "does not fit: the server is full")
        })?;
        self.spawn(player, state)
    }

    /// Removes a player whose transport has closed, or a local one.
    pub fn remove(&mut self, player: PlayerId) {
        self.dismiss(player, Disconnect::Left);
    }

    /// Sends a player away, with a reason of up to 200 characters that its client can show.
    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        self.dismiss(player, Disconnect::Kicked(reason.chars().take(MAX_REASON).collect()));
    }

    /// Sends every player away. Send the [packets](Server::packets) once more, so that they learn why.
    pub fn shut_down(&mut self) {
        for player in self.ids.clone().into_iter().flatten() {
            self.dismiss(player, Disconnect::ShutDown);
        }
    }

    pub(crate) fn dismiss(&mut self, player: PlayerId, reason: Disconnect) {
        let Some(slot) = self.slots.remove(&player) else { return };
        (self.ids[slot], self.players[slot]) = (None, None);
        self.histories[slot] = History::default();
        if let Some(Connection { mut channel, .. }) = self.connections[slot].take() {
            channel.send_bye(&to_bytes(&reason));
            self.unconnected.end(player, channel.session(), &reason);
            channel.take_packets().for_each(|packet| self.unconnected.send(player, packet));
        }
        self.connections.iter_mut().flatten().for_each(|other| other.interest.vacate(slot));
        self.snapshots.vacate(slot);
        self.published.names(Some(player)).iter().for_each(|name| self.unpublish(player, name));
        self.events.push(ServerEvent::Left { player, reason });
    }

    /// Answers a packet that belongs to no connection.
    pub(super) fn answer_unconnected(&mut self, player: PlayerId, packet: Packet) {
        let unconnected = &mut self.unconnected;
        if unconnected.heard.len() >= MAX_HEARD
            || !unconnected.heard.insert(player)
            || unconnected.turn_away(player, packet.session)
        {
            return;
        }
        let Some((Kind::Hello, hello)) = packet.frames().next() else { return };
        if let Some(&slot) = self.slots.get(&player) {
            let earliest =
                |old: &Connection<G>| old.joined_at + u64::from(self.rules().ticks(REJOIN_DELAY));
            if self.connections[slot].as_ref().is_none_or(|old| self.tick < earliest(old)) {
                return;
            }
        }
        if let Err(reason) =
            self.identity.admit(hello).and_then(|hello| self.admit(player, packet.session, hello))
        {
            self.unconnected.end(player, packet.session, &reason);
            self.unconnected.turn_away(player, packet.session);
            self.events.push(ServerEvent::Refused { player, reason });
        }
    }

    fn admit(&mut self, player: PlayerId, session: u16, hello: Hello) -> Result<(), Disconnect> {
        self.dismiss(player, Disconnect::Rejoined);
        let slot = self.occupy(player).ok_or(Disconnect::Full)?;
        let loadout: Loadout =
            hello.loadout.abilities().filter(|&wish| self.config.loadout.allows(wish)).collect();
        let channel = Channel::new(session, self.config.packet_size);
        let mut connection = Connection::new(channel, slot, self.tick, loadout, hello.spectator);
        connection.interest.set_hidden(slot, !hello.ghost);
        connection.notify(&Notice::Welcome(Welcome {
            player,
            tick_rate: self.rules().tick_rate(),
            snapshot_interval: self.interval,
            takes_late_inputs: self.config.late_ticks(self.rules()) > 0,
            tunings: self
                .rules
                .entries()
                .iter()
                .map(|(tick, rules)| (*tick, rules.tuning().clone()))
                .collect(),
            common_events: self.event_log.common_events().to_vec(),
        }));
        for (about, name, value) in self.published.iter() {
            connection.notify(&Notice::Published(about, name.clone(), Some(value.clone())));
        }
        self.connections[slot] = Some(connection);
        if hello.any_level {
            self.ask_to_load(slot);
        } else {
            self.enter_level(player, slot);
        }
        self.events.push(ServerEvent::Joined { player, loadout, spectator: hello.spectator });
        Ok(())
    }

    fn occupy(&mut self, player: PlayerId) -> Option<usize> {
        if self.slots.len() >= self.config.max_players {
            return None;
        }
        let slot = self.ids.iter().position(Option::is_none).unwrap_or_else(|| {
            self.ids.push(None);
            self.connections.push(None);
            self.players.push(None);
            self.histories.push(History::default());
            self.ids.len() - 1
        });
        self.ids[slot] = Some(player);
        self.slots.insert(player, slot);
        Some(slot)
    }
}
