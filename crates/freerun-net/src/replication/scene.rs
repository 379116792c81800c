//! What every snapshot of one tick is made from. Many clients need the same entry, so each is coded once.

use super::bodies::MovedBody;
use super::event_log::EventLog;
use super::history::{Archive, History};
use super::track::MEMORY;
use super::tree::Tree;
use crate::PlayerId;
use crate::protocol::bits::BitWriter;
use crate::protocol::delta::{Coding, Detail};
use crate::protocol::record::{BLANK, Record};
use crate::protocol::snapshot::{self, BLOCK, BlockLabel, Form, Members};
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
    pub archive: &'a Archive,
    /// The positions, to find the nearest in.
    pub tree: &'a Tree,
    /// The slots that have gained or lost a character since the clients' last snapshots.
    pub changed: &'a [(u64, u16)],
    pub event_log: &'a EventLog<G>,
}

/// What a client needs to be told of a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Need {
    pub detail: Detail,
    /// The tick up to which the client has the events.
    pub since: u64,
    /// The detail in which it has that tick's record, if it has it.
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

/// The entries of a block's slots, one after another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CodedBlock {
    /// Its members are all that have a character.
    label: BlockLabel,
    /// Where each slot's entry starts in the cache's bytes, and where the last ends.
    edges: [u32; BLOCK + 1],
}

impl CodedBlock {
    /// Only some of the members, or None if that leaves none.
    #[inline]
    pub fn only(mut self, members: Members) -> Option<Self> {
        self.label.members &= members;
        (self.label.members != 0).then_some(self)
    }

    #[inline]
    pub fn bits(&self) -> usize {
        BlockLabel::BITS + 8 * self.runs().map(|run| run.len()).sum::<usize>()
    }

    /// Where the members' entries are, with neighbours together.
    #[inline]
    fn runs(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut left = u32::from(self.label.members);
        std::iter::from_fn(move || {
            let first = (left != 0).then(|| left.trailing_zeros())?;
            let end = first + (left >> first).trailing_ones();
            left = left >> end << end;
            Some(self.edges[first as usize] as usize..self.edges[end as usize] as usize)
        })
    }
}

/// For each slot or block, what has been coded for each need.
#[derive(Debug)]
struct Memo<T> {
    /// The head of a linked list for each. An entry holds the index of the one before it.
    latest: Vec<Option<u32>>,
    entries: Vec<(Need, Option<u32>, T)>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { latest: Vec::new(), entries: Vec::new() }
    }
}

impl<T: Copy> Memo<T> {
    fn reset(&mut self, count: usize) {
        self.latest.clear();
        self.latest.resize(count, None);
        self.entries.clear();
    }

    #[inline]
    fn get(&mut self, index: usize, need: Need, code: impl FnOnce() -> T) -> T {
        let mut next = self.latest[index];
        while let Some((known, before, coded)) = next.map(|at| &self.entries[at as usize]) {
            if *known == need {
                return *coded;
            }
            next = *before;
        }
        let coded = code();
        self.entries.push((need, self.latest[index].replace(self.entries.len() as u32), coded));
        coded
    }
}

/// The entries that have been coded in this tick.
#[derive(Debug, Default)]
pub(crate) struct EntryCache {
    entries: Memo<Coded>,
    blocks: Memo<CodedBlock>,
    writer: BitWriter,
}

impl EntryCache {
    pub fn reset(&mut self, slots: usize) {
        self.entries.reset(slots);
        self.blocks.reset(slots.div_ceil(BLOCK));
        self.writer.align().clear();
    }

    #[inline]
    pub fn entry<G: Game>(&mut self, slot: usize, need: Need, scene: &Scene<G>) -> Coded {
        self.entries.get(slot, need, || scene.code_entry(&mut self.writer, slot, need))
    }

    #[inline]
    pub fn block<G: Game>(&mut self, block: usize, need: Need, scene: &Scene<G>) -> CodedBlock {
        self.blocks.get(block, need, || scene.code_block(&mut self.writer, block, need))
    }

    #[inline]
    pub fn copy(&self, coded: Coded, writer: &mut BitWriter) {
        writer.append(&self.writer.whole_bytes()[coded.start as usize..], coded.bits as usize);
    }

    #[inline]
    pub fn copy_block(&self, coded: &CodedBlock, writer: &mut BitWriter) {
        coded.label.write(writer);
        let bytes = writer.align();
        coded.runs().for_each(|run| bytes.extend_from_slice(&self.writer.whole_bytes()[run]));
    }
}

impl<G: Game> Scene<'_, G> {
    /// How many snapshots come in some seconds. At least one.
    pub fn snapshots(&self, seconds: f32) -> u32 {
        (self.rules.ticks(seconds) / self.interval).max(1)
    }

    #[inline(never)]
    fn code_entry(&self, writer: &mut BitWriter, slot: usize, need: Need) -> Coded {
        let (start, baseline) = (writer.bit_count(), self.baseline(slot, need));
        let form = match (self.write(writer, slot, need, baseline), baseline) {
            (None, _) => Form::Gone,
            (Some(()), None) => Form::Introduction(need.detail),
            (Some(()), Some(_)) => Form::Changes(need.detail, self.age(need).into()),
        };
        let bits = (writer.bit_count() - start) as u32;
        writer.align();
        Coded { form, start: (start / 8) as u32, bits }
    }

    #[inline(never)]
    fn code_block(&self, writer: &mut BitWriter, block: usize, need: Need) -> CodedBlock {
        let mut label = BlockLabel { block, members: 0, detail: need.detail, age: self.age(need) };
        let mut edges = [writer.align().len() as u32; BLOCK + 1];
        for (bit, slot) in (block * BLOCK..).take(BLOCK).enumerate() {
            if self.positions.get(slot).is_some_and(Option::is_some) {
                let baseline = self.baseline(slot, need);
                writer.flag(baseline.is_none());
                label.members |= self.write(writer, slot, need, baseline).map_or(0, |()| 1 << bit);
            }
            edges[bit + 1] = writer.align().len() as u32;
        }
        CodedBlock { label, edges }
    }

    /// The earliest tick that clients keep records of.
    fn oldest(&self) -> u64 {
        self.tick.saturating_sub(self.rules.ticks(MEMORY).into())
    }

    /// How many snapshots old a baseline is.
    fn age(&self, need: Need) -> u16 {
        ((self.tick - need.since.max(self.oldest())) / u64::from(self.interval)) as u16
    }

    /// The record that the client has of whoever has the slot now, if it has one.
    fn baseline(&self, slot: usize, need: Need) -> Option<(Detail, &Record)> {
        let detail = need.baseline.filter(|_| need.since >= self.oldest())?;
        Some((detail, self.histories[slot].record(slot, need.since, self.archive)?))
    }

    /// Writes an entry, unless the slot has nobody to show.
    fn write(
        &self,
        writer: &mut BitWriter,
        slot: usize,
        need: Need,
        baseline: Option<(Detail, &Record)>,
    ) -> Option<()> {
        let history = &self.histories[slot];
        let record = history.record(slot, self.tick, self.archive)?;
        let (age, (detail, baseline)) = match baseline {
            Some(baseline) => (self.tick - need.since, baseline),
            None => {
                writer.bits(self.ids[slot]?.0, 64);
                (0, (Detail::Full, &*BLANK))
            }
        };
        Coding::new(age, self.rules.tick_rate(), need.detail).write(
            writer,
            (&need.detail.reduce(record.motion), &record.rest),
            (&detail.reduce(baseline.motion), &baseline.rest),
        );
        let since = need.since.max(self.oldest()).max(history.present_since.saturating_sub(1));
        snapshot::write_events(writer, self.tick, self.event_log.since(slot, since));
        Some(())
    }
}
