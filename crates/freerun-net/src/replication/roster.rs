//! What one client has of every slot, at a cost that follows how many players are near it.
//!
//! Far players are sent in blocks, and one [`Known`] stands for a whole block. A player who is near, or
//! whom the client knows in some other way than it knows the block, is *single*: it has a `Known` of its
//! own, which starts as a copy of the block's and is dropped once the two agree again.

use super::knowledge::{Known, Presence, Sent};
use crate::protocol::snapshot::{BLOCK, Members, slots_of};
use std::ops::Range;

/// A [`Single::due`] that never comes.
pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    pub known: Known,
    pub hidden: Members,
    pub single: Members,
}

impl Block {
    /// The members that its own entries are for.
    pub fn shared(&self) -> Members {
        !(self.hidden | self.single)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Single {
    pub known: Known,
    pub slot: u16,
    pub is_near: bool,
    /// The snapshot from which it is to be sent as soon as there is room.
    pub due: u32,
    /// The last snapshot that held it and not its block, or its block and not it.
    pub apart_at: u32,
}

/// Who an entry was for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Subject {
    /// A slot, and the place that it had among the singles.
    Single(u16, u16),
    Block(u16, Members),
}

#[derive(Debug, Default)]
pub(super) struct Roster {
    pub blocks: Vec<Block>,
    /// In order of slot.
    pub singles: Vec<Single>,
}

fn bit(slot: usize) -> Members {
    1 << (slot % BLOCK)
}

impl Roster {
    pub fn cover(&mut self, slots: usize) {
        if self.blocks.len() * BLOCK < slots {
            self.blocks.resize(slots.div_ceil(BLOCK), Block::default());
        }
    }

    #[inline]
    pub fn is_hidden(&self, slot: usize) -> bool {
        self.blocks.get(slot / BLOCK).is_some_and(|it| it.hidden & bit(slot) != 0)
    }

    pub fn set_hidden(&mut self, slot: usize, hidden: bool) {
        self.cover(slot + 1);
        if self.is_hidden(slot) != hidden {
            self.blocks[slot / BLOCK].hidden ^= bit(slot);
        }
    }

    pub fn known(&self, slot: usize) -> Known {
        match self.blocks.get(slot / BLOCK) {
            Some(block) if block.single & bit(slot) != 0 => {
                self.singles[place_among(&self.singles, slot)].known
            }
            Some(block) if block.hidden & bit(slot) == 0 => block.known,
            _ => Known::default(),
        }
    }

    /// Makes a slot single if it is not, and returns its place among the singles.
    pub fn single_out(&mut self, slot: usize) -> usize {
        self.cover(slot + 1);
        let place = place_among(&self.singles, slot);
        if self.blocks[slot / BLOCK].single & bit(slot) == 0 {
            let (known, slot) = (self.known(slot), slot as u16);
            self.singles
                .insert(place, Single { known, slot, is_near: false, due: NEVER, apart_at: 0 });
        }
        self.blocks[slot / BLOCK].single |= bit(slot);
        place
    }

    /// The places of a block's singles.
    #[inline]
    pub fn singles_of(&self, block: usize) -> Range<usize> {
        let count = self.blocks[block].single.count_ones() as usize;
        let first = if count == 0 { 0 } else { place_among(&self.singles, block * BLOCK) };
        first..first + count
    }

    /// Drops each single whose `Known` matches its block's again.
    ///
    /// A hidden or empty slot that the client knows nothing of rejoins too. That is safe: a slot is
    /// singled out when it is shown again, and a player who fills one is introduced.
    pub fn rejoin_blocks(&mut self, is_empty: impl Fn(usize) -> bool) {
        self.singles.retain(|single| {
            let slot = usize::from(single.slot);
            let block = &mut self.blocks[slot / BLOCK];
            let rejoins = !single.is_near
                && match single.known.presence {
                    Presence::Unknown => block.hidden & bit(slot) != 0 || is_empty(slot),
                    _ => single.known.agrees_after(&block.known, single.apart_at),
                };
            if rejoins {
                block.single &= !bit(slot);
            }
            !rejoins
        });
    }

    /// Notes whether an entry arrived.
    #[inline]
    pub fn settle(&mut self, snapshot: u32, subject: Subject, sent: Sent, has_arrived: bool) {
        let settle_single = |singles: &mut [Single], slot: usize, place: Option<usize>| {
            let is_it =
                |&place: &usize| singles.get(place).is_some_and(|it| it.slot == slot as u16);
            let place =
                place.filter(is_it).or_else(|| Some(place_among(singles, slot)).filter(is_it));
            if let Some(place) = place {
                singles[place].known.settle(snapshot, sent, has_arrived);
            }
        };
        match subject {
            Subject::Single(slot, place) => {
                settle_single(&mut self.singles, slot.into(), Some(place.into()));
            }
            Subject::Block(index, members) => {
                let block = &mut self.blocks[usize::from(index)];
                block.known.settle(snapshot, sent, has_arrived);
                // Some may have been singled out since.
                for slot in slots_of(index.into(), members & block.single) {
                    settle_single(&mut self.singles, slot, None);
                }
            }
        }
    }
}

/// Where a slot is among the singles, or would go.
#[inline]
fn place_among(singles: &[Single], slot: usize) -> usize {
    singles.partition_point(|single| usize::from(single.slot) < slot)
}
