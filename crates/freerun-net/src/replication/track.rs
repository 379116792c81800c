//! A character's recent records, and where that shows it at any time.
//!
//! The client draws others from these, and the server rewinds shots with the same code.

use crate::PlayerId;
use crate::protocol::record::Record;
use freerun::{Appearance, BodyKey, Capsule, Game, Geometry, Pose, Rules, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How long records are kept, in seconds. It bounds the age of a baseline.
pub(crate) const MEMORY: f32 = 2.0;
/// How long a character goes on past its newest record, in seconds.
const MAX_EXTRAPOLATION: f64 = 0.25;

/// The times at which a client showed the world on one frame.
///
/// Send it with a shot, and give it to [`Server::cast`](crate::Server::cast).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sight {
    /// The tick of the other players, which is in the past.
    pub(crate) others: f64,
    /// The tick of the client's own character and of platforms, which is predicted.
    pub(crate) own: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    records: VecDeque<Record>,
}

impl Track {
    /// Adds a record that is later than all the others, and forgets those `memory` ticks before it.
    pub fn push(&mut self, record: Record, memory: u32) {
        // The one before stays however old it is, to be interpolated from.
        while self.records.len() > 1 && self.records[0].tick + u64::from(memory) < record.tick {
            self.records.pop_front();
        }
        self.records.push_back(record);
    }

    pub fn newest(&self) -> Option<&Record> {
        self.records.back()
    }

    pub fn find(&self, tick: u64) -> Option<&Record> {
        self.records.iter().rev().find(|record| record.tick == tick)
    }

    /// As [`Track::find`], for a track with a record on every tick.
    pub fn index(&self, tick: u64) -> Option<&Record> {
        self.records.get(usize::try_from(tick.checked_sub(self.records.front()?.tick)?).ok()?)
    }

    pub fn appearance<G: Game>(
        &self,
        sight: Sight,
        rules: &Rules<G>,
        geometry: &dyn Geometry,
    ) -> Option<Appearance<G>> {
        let place = |record: &Record| {
            record.appearance(rules, |body| pose_between(body, sight.own, rules, geometry))
        };
        let after = self.records.partition_point(|record| record.tick as f64 <= sight.others);
        let earlier = self.records.get(after.saturating_sub(1))?;
        let elapsed = (sight.others - earlier.tick as f64).max(0.0) * f64::from(rules.dt());
        let Some(later) = self.records.get(after.max(1)) else {
            let mut seen = place(earlier)?;
            seen.position = seen
                .position
                .offset(earlier.own_velocity() * elapsed.min(MAX_EXTRAPOLATION) as f32);
            return Some(seen);
        };
        let span = (later.tick - earlier.tick) as f32 * rules.dt();
        let tangents = [earlier, later].map(|record| record.own_velocity() * span);
        match (place(earlier), place(later)) {
            (Some(earlier), Some(later)) => {
                Some(blend(&earlier, &later, tangents, elapsed as f32 / span))
            }
            (earlier, later) => later.or(earlier),
        }
    }

    pub fn capsule<G: Game>(
        &self,
        player: PlayerId,
        sight: Sight,
        rules: &Rules<G>,
        geometry: &dyn Geometry,
    ) -> Option<Capsule> {
        let mut capsule = self.appearance(sight, rules, geometry)?.capsule(rules);
        (capsule.key, capsule.layers) = (player.key(), self.newest()?.layers());
        Some(capsule)
    }
}

/// Follows a cubic through both positions and velocities. What cannot be blended is the nearer one's.
fn blend<G: Game>(
    earlier: &Appearance<G>,
    later: &Appearance<G>,
    tangents: [Vec3; 2],
    share: f32,
) -> Appearance<G> {
    let mut seen =
        if share < 0.5 { later.lerp(earlier, 1.0 - share) } else { earlier.lerp(later, share) };
    if earlier.teleports == later.teleports {
        let chord = earlier.position.to(later.position);
        // The limit keeps a dash that starts or stops between the two from overshooting.
        let [start, end] =
            tangents.map(|tangent| tangent.clamp_length(2.0 * chord.length()) - chord);
        let rest = 1.0 - share;
        seen.position = seen.position.offset((start * rest - end * share) * (share * rest));
    }
    seen
}

fn pose_between<G: Game>(
    body: BodyKey,
    time: f64,
    rules: &Rules<G>,
    geometry: &dyn Geometry,
) -> Option<Pose> {
    let tick = time as u64;
    let before = geometry.pose(body, rules.moment(tick))?;
    let after = geometry.pose(body, rules.moment(tick + 1)).unwrap_or(before);
    Some(before.lerp(&after, (time - tick as f64) as f32))
}
