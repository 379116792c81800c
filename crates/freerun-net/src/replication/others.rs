//! The other players, as snapshots have told of them.

use super::playout::Playout;
use crate::prediction::contact::{Placed, Viewer, reaches};
use crate::protocol::bits::{BitReader, from_bytes};
use crate::protocol::record::Record;
use crate::protocol::snapshot::{self, CodedEvent, Entry};
use crate::replication::track::{MEMORY, Track};
use crate::{ClientEvent, PlayerId};
use freerun::{Appearance, BodyKey, Event, Game, Pose, Region, Rules, Sink};
use std::collections::HashMap;

/// The most events that wait for their time to be shown.
const MAX_WAITING: usize = 4096;
/// The most that a player's own lag changes in a tick, in ticks, so that it never seems to stop or
/// race.
const LAG_EASING: f64 = 0.3;
/// The weight of the newest gap in a player's usual one.
const GAP_SMOOTHING: f64 = 0.25;
/// The delay covers this many times the usual gap, since gaps vary.
const GAP_MARGIN: f64 = 1.25;

#[derive(Debug)]
pub(crate) struct Others<G: Game> {
    own: PlayerId,
    /// By the server's slot. The player's own is its ghost.
    remotes: Vec<Option<Remote>>,
    slots: HashMap<PlayerId, usize>,
    pub common_events: Vec<Event<G>>,
    waiting: Vec<(f64, PlayerId, CodedEvent)>,
    pub playout: Playout,
    /// How many entries have been read, and their size.
    pub updates: u64,
    pub update_bits: u64,
}

#[derive(Debug)]
struct Remote {
    id: PlayerId,
    track: Track,
    /// The usual ticks between its records.
    gap: f64,
    /// A player who is sent too seldom for the common delay is shown later still. This eases from
    /// `lag` at the time `lag_at` towards `wanted_lag`.
    lag: f64,
    lag_at: f64,
    wanted_lag: f64,
}

impl Remote {
    fn new(id: PlayerId) -> Self {
        Self { id, track: Track::default(), gap: 0.0, lag: 0.0, lag_at: 0.0, wanted_lag: 0.0 }
    }

    fn lag(&self, time: f64) -> f64 {
        let most = LAG_EASING * (time - self.lag_at).max(0.0);
        self.lag + (self.wanted_lag - self.lag).clamp(-most, most)
    }

    /// Returns the ticks since its last record.
    fn push(&mut self, record: Record, playout: &Playout, memory: u32) -> u64 {
        let gap = self.track.newest().map_or(0, |newest| record.tick - newest.tick);
        self.track.push(record, memory);
        // One long gap is a blackout, and says little about the next.
        self.gap +=
            ((gap as f64).min(2.0 * self.gap + playout.covered_gap()) - self.gap) * GAP_SMOOTHING;
        (self.lag, self.lag_at) = (self.lag(playout.time()), playout.time());
        self.wanted_lag = (GAP_MARGIN * self.gap - 2.0 * playout.covered_gap()).max(0.0);
        gap
    }
}

impl<G: Game> Others<G> {
    pub fn new(own: PlayerId, common_events: Vec<Event<G>>, playout: Playout) -> Self {
        Self {
            own,
            remotes: Vec::new(),
            slots: HashMap::new(),
            common_events,
            waiting: Vec::new(),
            playout,
            updates: 0,
            update_bits: 0,
        }
    }

    /// Takes the entries of the newest snapshot so far, and returns the longest gap that they end.
    pub fn read(
        &mut self,
        reader: &mut BitReader,
        (tick, interval): (u64, u32),
        rules: &Rules<G>,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<u64> {
        let baseline = |slot: usize, tick| self.remotes.get(slot)?.as_ref()?.track.find(tick);
        let mut longest_gap = 0;
        let start = reader.position();
        let entries =
            snapshot::read_entries(reader, (tick, interval), rules.tick_rate(), baseline)?;
        if !entries.is_empty() {
            self.updates += entries.len() as u64;
            self.update_bits += (reader.position() - start) as u64;
        }
        for (slot, entry) in entries {
            let Entry::Seen { introduced, record, events } = entry else {
                self.replace(slot, None, out);
                continue;
            };
            if introduced.is_some() {
                self.replace(slot, introduced, out);
            }
            let Some(remote) = &mut self.remotes[slot] else { continue };
            let heard = remote.track.newest().map_or(0, |newest| newest.tick);
            if heard >= tick {
                continue;
            }
            longest_gap = longest_gap.max(remote.push(record, &self.playout, rules.ticks(MEMORY)));
            if remote.id != self.own && self.waiting.len() < MAX_WAITING {
                let news = events.into_iter().filter(|&(at, _)| at > heard);
                self.waiting
                    .extend(news.map(|(at, coded)| (at as f64 + remote.lag, remote.id, coded)));
            }
        }
        Some(longest_gap)
    }

    /// Gives the events whose time has come. One whose number is not yet known waits.
    pub fn release_events(&mut self, out: &mut Vec<ClientEvent<G>>) {
        let (time, common_events) = (self.playout.time(), &self.common_events);
        let ready = |(at, _, coded): &mut (f64, PlayerId, CodedEvent)| {
            *at <= time
                && !matches!(coded, CodedEvent::Common(number) if *number >= common_events.len())
        };
        for (_, player, coded) in self.waiting.extract_if(.., ready) {
            let event = match coded {
                CodedEvent::Common(number) => Some(common_events[number].clone()),
                CodedEvent::Bytes(bytes) => from_bytes(&bytes),
            };
            out.extend(event.map(|event| ClientEvent::Other(player, event)));
        }
    }

    pub fn appearances(
        &self,
        rules: &Rules<G>,
        pose_of: impl Fn(BodyKey) -> Option<Pose>,
    ) -> impl Iterator<Item = (PlayerId, Appearance<G>)> {
        let time = self.playout.time();
        self.others().filter_map(move |remote| {
            Some((remote.id, remote.track.appearance(time - remote.lag(time), rules, &pose_of)?))
        })
    }

    pub fn ghost(
        &self,
        rules: &Rules<G>,
        pose_of: impl Fn(BodyKey) -> Option<Pose>,
    ) -> Option<Appearance<G>> {
        let own = self.remotes.iter().flatten().find(|remote| remote.id == self.own)?;
        own.track.appearance(self.playout.time(), rules, &pose_of)
    }

    /// Reports the capsules that a step meets in a region.
    pub fn gather(&self, viewer: &Viewer<G>, region: &Region, sink: &mut Sink<'_>) {
        for remote in self.others() {
            if let Placed::At(capsule) =
                viewer.place(remote.id, remote.track.newest_first(), region)
                && reaches(&capsule, region)
            {
                sink.character(&capsule);
            }
        }
    }

    fn others(&self) -> impl Iterator<Item = &Remote> {
        self.remotes.iter().flatten().filter(|remote| remote.id != self.own)
    }

    /// Gives a slot to a player, or to nobody.
    fn replace(&mut self, slot: usize, player: Option<PlayerId>, out: &mut Vec<ClientEvent<G>>) {
        if self.remotes.len() <= slot {
            self.remotes.resize_with(slot + 1, || None);
        }
        if self.remotes[slot].as_ref().map(|remote| remote.id) == player {
            return;
        }
        // One who has joined again may be in a new slot before the old one is known to be free.
        let old_slot = player.and_then(|player| self.slots.get(&player).copied());
        for index in old_slot.into_iter().chain([slot]) {
            if let Some(gone) = self.remotes[index].take() {
                self.slots.remove(&gone.id);
                self.waiting.retain(|&(_, player, _)| player != gone.id);
                out.extend((gone.id != self.own).then_some(ClientEvent::Vanished(gone.id)));
            }
        }
        self.slots.extend(player.map(|player| (player, slot)));
        self.remotes[slot] = player.map(Remote::new);
        out.extend(player.filter(|&player| player != self.own).map(ClientEvent::Appeared));
    }
}
