//! One tick of every character, each among the others as its own client knew them.

use super::neighbours::{Everyone, Neighbours};
use super::threads::in_parallel;
use super::{Connection, Player, Server};
use crate::prediction::contact::{View, Viewer, WithCharacters};
use crate::prediction::schedule::RulesSchedule;
use crate::protocol::Notice;
use crate::protocol::record::Record;
use crate::replication::interest::Interest;
use crate::{ServerConfig, Sight};
use freerun::tuning::Others;
use freerun::{Game, Geometry, Region, Sink, World};
use std::cell::RefCell;

/// What every character's step reads, and none changes.
struct Stage<'a, G: Game> {
    tick: u64,
    interval: u32,
    config: &'a ServerConfig,
    rules: &'a RulesSchedule<G>,
    everyone: Everyone<'a>,
}

/// The slots from `first` on, which one thread steps.
struct Share<'a, G: Game> {
    first: usize,
    players: &'a mut [Option<Player<G>>],
    connections: &'a mut [Option<Connection<G>>],
    /// For what others will see of them.
    records: &'a mut [Option<Record>],
}

impl<G: Game> Share<'_, G> {
    fn split(self, size: usize) -> impl ExactSizeIterator<Item = Self> {
        let parts = self.players.chunks_mut(size).zip(self.connections.chunks_mut(size));
        let parts = parts.zip(self.records.chunks_mut(size)).enumerate();
        parts.map(move |(index, ((players, connections), records))| Self {
            first: self.first + index * size,
            players,
            connections,
            records,
        })
    }
}

impl<G: Game> Server<G> {
    pub(super) fn step_characters(&mut self, geometry: &dyn Geometry) {
        self.step_with(|stage, all| stage.advance_all(all, geometry));
    }

    /// A `World` can be shared between threads, which a `dyn Geometry` cannot.
    pub(super) fn step_characters_in_parallel(&mut self, world: &World) {
        let size = self.config.share_of(self.players.len());
        self.step_with(|stage, all| {
            in_parallel(all.split(size), |share| stage.advance_all(share, world));
        });
    }

    fn step_with(&mut self, advance: impl FnOnce(&Stage<G>, Share<G>)) {
        let (tick, rules) = (self.tick, self.rules.at(self.tick));
        self.capsules.clear();
        let capsule = |player: &Option<Player<G>>| Some(player.as_ref()?.state.capsule(rules));
        self.capsules.extend(self.players.iter().map(capsule));
        let slots = self.capsules.iter().zip(&mut self.histories);
        self.whereabouts
            .update(slots.map(|(capsule, history)| {
                Some(history.begin_step(tick, capsule.as_ref()?, rules))
            }));
        let mut records = self.archive.next_list(self.players.len(), rules);
        let stage = Stage {
            tick,
            interval: self.interval,
            config: &self.config,
            rules: &self.rules,
            everyone: Everyone {
                capsules: &self.capsules,
                histories: &self.histories,
                archive: &self.archive,
                whereabouts: &self.whereabouts,
            },
        };
        let (players, connections) = (&mut self.players[..], &mut self.connections[..]);
        advance(&stage, Share { first: 0, players, connections, records: &mut records });
        self.archive.push(tick, records);
        self.log_events();
    }

    fn log_events(&mut self) {
        let known = self.event_log.common_events().len();
        for (slot, player) in self.players.iter().enumerate() {
            let events = player.as_ref().map_or(&[][..], Player::events);
            events.iter().for_each(|event| self.event_log.note(slot, self.tick, event));
        }
        for number in known..self.event_log.common_events().len() {
            self.notify_all(&Notice::CommonEvent(self.event_log.common_events()[number].clone()));
        }
    }
}

impl<G: Game> Stage<'_, G> {
    /// Advances some characters, and captures what others will see of them.
    fn advance_all(&self, share: Share<G>, geometry: &dyn Geometry) {
        let rules = self.rules.at(self.tick);
        let slots = share.players.iter_mut().zip(share.connections).zip(share.records);
        for (((player, connection), record), slot) in slots.zip(share.first..) {
            *record = player.as_mut().map(|player| {
                self.advance(player, connection.as_mut(), geometry);
                let history = &self.everyone.histories[slot];
                let past =
                    (history.lives, history.record(slot, self.tick - 1, self.everyone.archive));
                Record::capture(&player.state, self.tick, past, rules, geometry)
            });
        }
    }

    /// Steps a character up to the present, or as far as a client whose inputs may be late has got.
    fn advance(
        &self,
        player: &mut Player<G>,
        connection: Option<&mut Connection<G>>,
        geometry: &dyn Geometry,
    ) {
        let edited = player.begin_tick();
        let Some(connection) = connection else {
            player.sight = Sight { others: self.tick as f64, own: self.tick as f64 };
            return self.step(player, None, geometry);
        };
        if edited {
            connection.agreement.break_at(player.state.tick() + 1);
        }
        let patience = self.config.late_ticks(self.rules.at(self.tick));
        for tick in player.state.tick() + 1..=self.tick {
            if self.tick - tick < patience && connection.inputs.is_late() {
                break;
            }
            player.keep_step();
            let (view, claim) = connection.drive(player, tick, self.rules.at(tick));
            self.step(player, view.map(|view| (view, &mut connection.interest)), geometry);
            connection.agreement.check(&player.state, player.step_events(), claim);
        }
    }

    fn step(
        &self,
        player: &mut Player<G>,
        view: Option<(View, &mut Interest)>,
        geometry: &dyn Geometry,
    ) {
        let tick = player.state.tick() + 1;
        let rules = self.rules.at(tick);
        // A client could lie about its view, so one older than the longest rewind is ignored.
        let oldest = self.tick as f64 - self.config.rewind_ticks(rules);
        let view =
            view.filter(|(view, _)| view.shown(tick).min(view.snapshot(tick) as f64) >= oldest);
        let others = rules.for_profile(player.state.profile()).tuning().body.others;
        let neighbours = RefCell::new(Neighbours {
            everyone: self.everyone,
            own: player.id(),
            blocked: (others == Others::Block).then(|| player.state.capsule(rules)),
            predicts_contact: self.config.predicted_contact,
            view: view.map(|(view, interest)| {
                (Viewer { view, tick, interval: self.interval, rules, geometry }, interest)
            }),
            met: std::mem::take(&mut player.met),
        });
        let gather =
            |region: &Region, sink: &mut Sink<'_>| neighbours.borrow_mut().gather(region, sink);
        player.step(rules, &WithCharacters(geometry, gather));
        player.met = neighbours.into_inner().met;
    }
}
