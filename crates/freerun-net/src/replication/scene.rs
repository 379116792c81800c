//! What every snapshot of one tick is made from.

use super::bodies::MovedBody;
use super::event_log::EventLog;
use super::history::History;
use crate::PlayerId;
use crate::protocol::bits::BitWriter;
use crate::protocol::snapshot::{self, Baseline};
use crate::replication::track::MEMORY;
use freerun::{BodyKey, DVec3, Game, Rules};
use std::collections::BTreeMap;

pub(crate) struct Scene<'a, G: Game> {
    pub tick: u64,
    pub interval: u32,
    /// The most bytes in a snapshot.
    pub budget: usize,
    pub rules: &'a Rules<G>,
    pub bodies: &'a BTreeMap<BodyKey, MovedBody>,
    pub ids: &'a [Option<PlayerId>],
    pub histories: &'a [History],
    /// By slot, and packed together since every snapshot reads them all.
    pub positions: &'a [Option<DVec3>],
    pub event_log: &'a EventLog<G>,
    pub entries: &'a mut Entries,
}

/// What a client needs to be told of one slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Need {
    Gone,
    /// Everything, with the events after this tick.
    Introduction(u64),
    /// What has changed since this tick.
    Changes(u64),
}

/// The entries that have been coded in this tick. Many clients need the same ones.
#[derive(Debug, Default)]
pub(crate) struct Entries {
    /// For each slot: a need, where its entry starts in `bytes`, and its size in bits.
    coded: Vec<Vec<(Need, u32, u32)>>,
    bytes: Vec<u8>,
}

impl Entries {
    pub fn reset(&mut self, slots: usize) {
        self.coded.resize(slots, Vec::new());
        self.coded.iter_mut().for_each(Vec::clear);
        self.bytes.clear();
    }
}

impl<G: Game> Scene<'_, G> {
    /// The bytes from an entry's start on, and its size in bits.
    pub fn entry(&mut self, slot: usize, need: Need) -> (&[u8], usize) {
        let found = self.entries.coded[slot].iter().copied().find(|&(coded, ..)| coded == need);
        let (_, start, bits) = found.unwrap_or_else(|| {
            let start = self.entries.bytes.len();
            let mut writer = BitWriter::after(std::mem::take(&mut self.entries.bytes));
            self.write(&mut writer, slot, need);
            let coded = (need, start as u32, (writer.bit_count() - start * 8) as u32);
            self.entries.bytes = writer.finish();
            self.entries.coded[slot].push(coded);
            coded
        });
        (&self.entries.bytes[start as usize..], bits as usize)
    }

    fn write(&self, writer: &mut BitWriter, slot: usize, need: Need) {
        let track = &self.histories[slot].track;
        let seen = self.ids[slot].zip(track.newest());
        let (Some((player, record)), Need::Introduction(since) | Need::Changes(since)) =
            (seen, need)
        else {
            return snapshot::write_gone(writer, slot);
        };
        let oldest = self.tick.saturating_sub(self.rules.ticks(MEMORY).into());
        let is_shared = need == Need::Changes(since) && since >= oldest;
        let baseline = track.find(since).filter(|_| is_shared);
        let baseline = baseline.map_or(Baseline::None(player), Baseline::Acknowledged);
        let events = self.event_log.since(slot, since.max(oldest));
        snapshot::write_seen(writer, slot, (record, baseline), events, self.rules.tick_rate());
    }
}
