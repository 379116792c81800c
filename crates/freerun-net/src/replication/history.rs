//! What the server remembers of whoever has a slot: a record for each tick, and where those lie.

use super::track::{MAX_EXTRAPOLATION, MEMORY, Track};
use crate::protocol::record::Record;
use freerun::{Capsule, DVec3, Game, Region, Rules};

/// Seconds for which one box grows. Two of them cover the longest rewind.
const BOX_PERIOD: f32 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct History {
    pub track: Track,
    /// How often the player has been spawned.
    pub lives: u32,
    /// The first tick of its present life that has a record.
    pub born: u64,
    /// The lowest and highest corners of where it has been, in this period and the one before.
    boxes: [[DVec3; 2]; 2],
}

impl History {
    pub fn begin_life(&mut self, tick: u64, position: DVec3) {
        self.lives = self.lives.wrapping_add(1);
        self.born = tick + 1;
        self.boxes = [[position; 2]; 2];
    }

    /// Whether the player was in an earlier life, or between two, at this time.
    pub fn was_another_life(&self, time: f64) -> bool {
        self.lives > 1 && time < self.born as f64
    }

    pub fn push<G: Game>(&mut self, record: Record, capsule: &Capsule, rules: &Rules<G>) {
        let reach = capsule.height + capsule.velocity.length() * MAX_EXTRAPOLATION as f32;
        let reach = DVec3::splat(reach.into());
        let (min, max) = (capsule.feet - reach, capsule.feet + reach);
        let [latest, _] = self.boxes;
        if record.tick.is_multiple_of(rules.ticks(BOX_PERIOD).into()) {
            self.boxes = [[min, max], latest];
        } else {
            self.boxes[0] = [latest[0].min(min), latest[1].max(max)];
        }
        self.track.push(record, rules.ticks(MEMORY));
    }

    /// False if no recent view of the player can reach into the region.
    pub fn may_reach(&self, region: &Region) -> bool {
        self.boxes.iter().any(|&[min, max]| region.overlaps(min, max))
    }
}
