//! What a recorder keeps of one player, and when it writes their pose.

use freerun::{Appearance, Game};

use super::pose::{PackedPose, breaks_path, discrete_part};
use super::step::Step;
use super::{record, wire};

#[derive(Debug, Default)]
pub(super) struct Player<G: Game> {
    pub step: Step,
    packed: PackedPose,
    /// As of the last tick that has ended.
    pub seen: Appearance<G>,
    pub hash: u64,
    ticks_since_pose: u32,
    /// The record of this tick's step, and what the step led to.
    pub record: Vec<u8>,
    pub outcome: Option<(Appearance<G>, u64)>,
}

impl<G: Game> Player<G> {
    pub fn fits(&self) -> bool {
        self.step.fits() && self.packed.fits()
    }

    /// Writes what must precede the tick's steps. Returns whether the player stays.
    pub fn before_tick(&mut self, id: u64, out: &mut Vec<u8>) -> bool {
        // Before a player leaves or jumps elsewhere, a pose must mark where the old path ended.
        if self.outcome.as_ref().is_none_or(|(seen, _)| breaks_path(&self.seen, seen)) {
            self.flush_pose(id, out);
        }
        if self.outcome.is_none() {
            out.push(record::LEAVE);
            wire::put_number(out, id);
        }
        self.outcome.is_some()
    }

    pub fn after_tick(&mut self, id: u64, period: u32, out: &mut Vec<u8>) {
        let (seen, hash) = self.outcome.take().unwrap_or_default();
        let changed =
            discrete_part(&seen) != discrete_part(&self.seen) || breaks_path(&self.seen, &seen);
        (self.seen, self.hash) = (seen, hash);
        self.ticks_since_pose += 1;
        if self.ticks_since_pose >= period || changed {
            self.pose(id, out);
        }
    }

    /// Writes the latest pose, unless it has been written.
    pub fn flush_pose(&mut self, id: u64, out: &mut Vec<u8>) {
        if self.ticks_since_pose > 0 {
            self.pose(id, out);
        }
    }

    pub fn pose(&mut self, id: u64, out: &mut Vec<u8>) {
        out.push(record::POSE);
        wire::put_number(out, id);
        self.packed.write(&self.seen, out);
        self.ticks_since_pose = 0;
    }
}
