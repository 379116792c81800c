//! One tick of every character, each among the others as its own client knew them.

use super::threads::in_parallel;
use super::{Connection, Player, Server};
use crate::prediction::contact::{Placed, View, Viewer, WithCharacters, reaches};
use crate::prediction::schedule::RulesSchedule;
use crate::protocol::Notice;
use crate::protocol::record::Record;
use crate::replication::history::{Archive, History};
use crate::replication::interest::Interest;
use crate::replication::tree::{Bounds, Tree};
use crate::{PlayerId, ServerConfig, Sight};
use freerun::tuning::Others;
use freerun::{Capsule, Game, Geometry, Region, Sink, World};
use std::cell::RefCell;

/// How far from the truth a client's idea of a player who blocks it may be, in that player's radii.
/// Any further, and two who run at each other could change places.
const BLOCKING_TOLERANCE: f32 = 0.5;

/// What every character's step reads, and none changes.
struct Stage<'a, G: Game> {
    tick: u64,
    interval: u32,
    config: &'a ServerConfig,
    rules: &'a RulesSchedule<G>,
    /// Both by slot. The capsules are from before anyone was stepped.
    capsules: &'a [Option<Capsule>],
    histories: &'a [History],
    archive: &'a Archive,
    whereabouts: &'a Tree,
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
        self.step_with(|stage, everyone| stage.advance_all(everyone, geometry));
    }

    /// A `World` can be shared between threads, which a `dyn Geometry` cannot.
    pub(super) fn step_characters_in_parallel(&mut self, world: &World) {
        let size = self.config.share_of(self.players.len());
        self.step_with(|stage, everyone| {
            in_parallel(everyone.split(size), |share| stage.advance_all(share, world));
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
            capsules: &self.capsules,
            histories: &self.histories,
            archive: &self.archive,
            whereabouts: &self.whereabouts,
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
                let history = &self.histories[slot];
                let past = (history.lives, history.record(slot, self.tick - 1, self.archive));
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
            let (view, claim) = connection.drive(player, tick, self.rules.at(tick));
            self.step(player, view.map(|view| (view, &connection.interest)), geometry);
            connection.agreement.check(&player.state, player.step_events(), claim);
        }
    }

    fn step(
        &self,
        player: &mut Player<G>,
        view: Option<(View, &Interest)>,
        geometry: &dyn Geometry,
    ) {
        let tick = player.state.tick() + 1;
        let rules = self.rules.at(tick);
        // A view is only a client's word, so it may be no older than a shot's.
        let oldest = self.tick as f64 - self.config.rewind_ticks(rules);
        let view =
            view.filter(|(view, _)| view.shown(tick).min(view.snapshot(tick) as f64) >= oldest);
        let neighbours = Neighbours {
            stage: self,
            own: player.id(),
            is_blocked: rules.for_profile(player.state.profile()).tuning().body.others
                == Others::Block,
            view: view.map(|(view, interest)| {
                (Viewer { view, tick, interval: self.interval, rules, geometry }, interest)
            }),
            met: RefCell::new(std::mem::take(&mut player.met)),
        };
        let gather = |region: &Region, sink: &mut Sink<'_>| neighbours.gather(region, sink);
        player.step(rules, &WithCharacters(geometry, gather));
        player.met = neighbours.met.into_inner();
    }
}

/// The other characters, as one step of one character meets them.
struct Neighbours<'a, G: Game> {
    stage: &'a Stage<'a, G>,
    own: PlayerId,
    is_blocked: bool,
    view: Option<(Viewer<'a, G>, &'a Interest)>,
    /// Those reported to its body, and those reported to its shots.
    met: RefCell<[Vec<Capsule>; 2]>,
}

impl<G: Game> Neighbours<'_, G> {
    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        let met = &mut self.met.borrow_mut()[usize::from(region.for_shot)];
        self.stage.whereabouts.visit(Bounds { min: region.min, max: region.max }, |slot| {
            if let Some(capsule) =
                self.capsule(slot, region).filter(|capsule| reaches(capsule, region))
            {
                sink.character(&capsule);
                if met.iter().all(|known| known.key != capsule.key) {
                    met.push(capsule);
                }
            }
        });
    }

    fn capsule(&self, slot: usize, region: &Region) -> Option<Capsule> {
        let truth = self.stage.capsules[slot].filter(|capsule| capsule.key != self.own.key())?;
        let as_known = region.for_shot || self.stage.config.predicted_contact;
        let Some((viewer, interest)) = self.view.as_ref().filter(|_| as_known) else {
            return Some(truth);
        };
        let history = &self.stage.histories[slot];
        if region.for_shot && history.was_another_life(viewer.view.shown(viewer.tick)) {
            return None;
        }
        let records = interest.arrivals(slot, viewer.interval).filter_map(|(tick, detail)| {
            let record = history.record(slot, tick, self.stage.archive)?;
            Some(Record { motion: detail.reduce(record.motion), ..record.clone() })
        });
        let must_be_close = self.is_blocked && !region.for_shot;
        let is_close = |known: &Capsule| {
            known.feet.to(truth.feet).length() <= BLOCKING_TOLERANCE * truth.radius
        };
        match viewer.place(PlayerId::from_key(truth.key), records, region) {
            Placed::At(known) if !must_be_close || is_close(&known) => Some(known),
            Placed::Elsewhere if !must_be_close => None,
            _ => Some(truth),
        }
    }
}
