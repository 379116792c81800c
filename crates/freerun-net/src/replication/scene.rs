//! What every snapshot of one tick is made from. Many clients need the same entry, so each is coded once.

use super::bodies::MovedBody;
use super::event_log::EventLog;
use super::history::History;
use super::track::MEMORY;
use crate::PlayerId;
use crate::protocol::bits::BitWriter;
use crate::protocol::delta::{Coding, Detail};
use crate::protocol::record::Record;
use crate::protocol::snapshot::{self, Form};
use freerun::{BodyKey, DVec3, Game, Rules};
use std::collections::BTreeMap;

pub(crate) struct Scene<'a, G: Game> {
    pub tick: u64,
    pub interval: u32,
    /// The most bytes in a snapshot.
    pub budget: usize,
    pub rules: &'a Rules<G>,
    pub bodies: &'a BTreeMap<BodyKey, MovedBody>,
    /// These three are by slot.
    pub ids: &'a [Option<PlayerId>],
    pub histories: &'a [History],
    pub positions: &'a [Option<DVec3>],
    /// The slots that have gained or lost a character since the clients' last snapshots.
    pub changed: &'a [(u64, u16)],
    pub event_log: &'a EventLog<G>,
}

/// What a client needs to be told of a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Need {
    pub detail: Detail,
    /// The client has the events up to this tick,
    pub since: u64,
    /// and its record in this detail, if at all.
    pub baseline: Option<Detail>,
}

/// An entry that has been coded: where it starts in the cache's bytes, and its size in bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coded {
    pub form: Form,
    start: u32,
    pub bits: u32,
}

impl Coded {
    pub const GONE: Self = Self { form: Form::Gone, start: 0, bits: 0 };
}

/// The entries that have been coded in this tick.
#[derive(Debug, Default)]
pub(crate) struct EntryCache {
    /// For each slot, its latest entry. Each entry names the one before.
    latest: Vec<Option<u32>>,
    entries: Vec<(Need, Coded, Option<u32>)>,
    bytes: Vec<u8>,
}

impl EntryCache {
    pub fn reset(&mut self, slots: usize) {
        self.latest.clear();
        self.latest.resize(slots, None);
        self.entries.clear();
        self.bytes.clear();
    }

    #[inline]
    pub fn entry<G: Game>(&mut self, slot: usize, need: Need, scene: &Scene<G>) -> Coded {
        let mut next = self.latest[slot];
        while let Some(&(known, coded, before)) = next.map(|index| &self.entries[index as usize]) {
            if known == need {
                return coded;
            }
            next = before;
        }
        self.add(slot, need, scene)
    }

    #[inline]
    pub fn copy(&self, coded: Coded, writer: &mut BitWriter) {
        writer.append(&self.bytes[coded.start as usize..], coded.bits as usize);
    }

    fn add<G: Game>(&mut self, slot: usize, need: Need, scene: &Scene<G>) -> Coded {
        let start = self.bytes.len();
        let mut writer = BitWriter::after(std::mem::take(&mut self.bytes));
        let form = scene.write(&mut writer, slot, need);
        let coded =
            Coded { form, start: start as u32, bits: (writer.bit_count() - start * 8) as u32 };
        self.bytes = writer.finish();
        self.entries.push((need, coded, self.latest[slot].replace(self.entries.len() as u32)));
        coded
    }
}

impl<G: Game> Scene<'_, G> {
    fn write(&self, writer: &mut BitWriter, slot: usize, need: Need) -> Form {
        let track = &self.histories[slot].track;
        let Some((player, record)) = self.ids[slot].zip(track.newest()) else { return Form::Gone };
        let oldest = self.tick.saturating_sub(self.rules.ticks(MEMORY).into());
        let shared = need.baseline.filter(|_| need.since >= oldest).zip(track.find(need.since));
        let blank = Record::default();
        let (form, age, (detail, baseline)) = match shared {
            Some(shared) => {
                let age = self.tick - need.since;
                (Form::Changes(need.detail, (age / u64::from(self.interval)) as u32), age, shared)
            }
            None => {
                writer.bits(player.0, 64);
                (Form::Introduction(need.detail), 0, (Detail::Full, &blank))
            }
        };
        Coding::new(age, self.rules.tick_rate(), need.detail).write(
            writer,
            (&need.detail.reduce(record.fields), &record.game),
            (&detail.reduce(baseline.fields), &baseline.game),
        );
        let events = self.event_log.since(slot, need.since.max(oldest));
        snapshot::write_events(writer, self.tick, events);
        form
    }
}
