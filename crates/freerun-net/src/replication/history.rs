//! What the server remembers of whoever has a slot: a record for each tick, and where those lie.
//!
//! The records are stored tick by tick, not player by player. A tick's work reads a few ticks of everyone,
//! which are then a few runs of memory instead of a thousand.

use super::track::{MAX_EXTRAPOLATION, MEMORY};
use super::tree::Bounds;
use crate::protocol::record::Record;
use freerun::{Capsule, DVec3, Game, Rules};
use std::collections::VecDeque;

/// A box round where a player has been is started anew after this many seconds. The present box and
/// the one before it cover the longest rewind.
const BOX_PERIOD: f32 = 1.0;

/// When a slot's character was spawned, and where it has lately been.
#[derive(Debug, Default)]
pub(crate) struct History {
    /// How often the player has been spawned.
    pub lives: u32,
    /// The first tick of its present life that has a record.
    pub born: u64,
    /// The first tick since which the slot has always had a character. Clients have dropped earlier records.
    pub present_since: u64,
    stepped_to: Option<u64>,
    /// Where it has been, in this period and the one before.
    boxes: [Bounds; 2],
}

impl History {
    pub fn begin_life(&mut self, tick: u64, position: DVec3) {
        self.lives = self.lives.wrapping_add(1);
        self.born = tick + 1;
        self.boxes = [Bounds::around(position, 0.0); 2];
    }

    /// Whether the player was in an earlier life, or between two, at this time.
    pub fn was_another_life(&self, time: f64) -> bool {
        self.lives > 1 && time < self.born as f64
    }

    /// Notes where the character is before the step to `tick`. Returns a box round every recent view of it.
    #[inline]
    pub fn begin_step<G: Game>(
        &mut self,
        tick: u64,
        capsule: &Capsule,
        rules: &Rules<G>,
    ) -> Bounds {
        let reach = capsule.height + capsule.velocity.length() * MAX_EXTRAPOLATION as f32;
        let bounds = Bounds::around(capsule.feet, reach);
        if tick.is_multiple_of(rules.ticks(BOX_PERIOD).into()) {
            self.boxes = [bounds, self.boxes[0]];
        } else {
            self.boxes[0] = self.boxes[0].union(bounds);
        }
        if self.stepped_to.replace(tick).is_none_or(|last| last + 1 < tick) {
            self.present_since = tick;
        }
        self.boxes[0].union(self.boxes[1])
    }

    /// Its record of a tick, unless that is of somebody who had the slot earlier.
    #[inline]
    pub fn record<'a>(&self, slot: usize, tick: u64, archive: &'a Archive) -> Option<&'a Record> {
        self.stepped_to.filter(|_| tick >= self.present_since)?;
        let back = usize::try_from(archive.newest.checked_sub(tick)?).ok()?;
        archive.ticks.get(back)?.get(slot)?.as_ref()
    }
}

/// Every slot's records of the latest ticks.
#[derive(Debug, Default)]
pub(crate) struct Archive {
    newest: u64,
    /// Newest first, and each by slot.
    ticks: VecDeque<Vec<Option<Record>>>,
}

impl Archive {
    /// A list to fill with the next tick's records. It may hold some that are too old to keep.
    pub fn next_list<G: Game>(&mut self, slots: usize, rules: &Rules<G>) -> Vec<Option<Record>> {
        let is_full = self.ticks.len() > rules.ticks(MEMORY) as usize;
        let mut list = self.ticks.pop_back_if(|_| is_full).unwrap_or_default();
        list.resize(slots, None);
        list
    }

    pub fn push(&mut self, tick: u64, records: Vec<Option<Record>>) {
        self.newest = tick;
        self.ticks.push_front(records);
    }
}
