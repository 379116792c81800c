//! A character's recent records, and where that shows it at any time.
//!
//! The client draws others from these, and the server rewinds shots with the same code.

use crate::protocol::record::Record;
use freerun::{Appearance, BodyKey, Game, Geometry, Pose, Rules, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How long records are kept, in seconds. It bounds the age of a baseline.
pub(crate) const MEMORY: f32 = 2.0;
/// How long a character goes on past its newest record, in seconds.
pub(crate) const MAX_EXTRAPOLATION: f64 = 0.25;
/// A tangent is at most this many times the distance between two records, so that a dash which
/// starts or stops between them does not overshoot.
const MAX_TANGENT: f32 = 2.0;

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
        self.newest_first().find(|record| record.tick <= tick).filter(|it| it.tick == tick)
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().rev()
    }

    /// The appearance at a time, with a rider wherever `pose_of` puts its platform.
    pub fn appearance<G: Game>(
        &self,
        time: f64,
        rules: &Rules<G>,
        pose_of: &dyn Fn(BodyKey) -> Option<Pose>,
    ) -> Option<Appearance<G>> {
        let after = self.records.partition_point(|record| record.tick as f64 <= time);
        let earlier = self.records.get(after.saturating_sub(1))?;
        show(earlier, self.records.get(after.max(1)), time, rules, pose_of)
    }
}

/// The appearance at a time between two records, or past the only one.
pub(crate) fn show<G: Game>(
    earlier: &Record,
    later: Option<&Record>,
    time: f64,
    rules: &Rules<G>,
    pose_of: &dyn Fn(BodyKey) -> Option<Pose>,
) -> Option<Appearance<G>> {
    let place = |record: &Record| record.appearance(rules, pose_of);
    let elapsed = (time - earlier.tick as f64).max(0.0) * f64::from(rules.dt());
    let Some(later) = later else {
        let mut seen = place(earlier)?;
        let travel = earlier.own_velocity() * elapsed.min(MAX_EXTRAPOLATION) as f32;
        seen.position = seen.position.offset(travel);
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

        let [start, end] =
            tangents.map(|tangent| tangent.clamp_length(MAX_TANGENT * chord.length()) - chord);
        let rest = 1.0 - share;
        seen.position = seen.position.offset((start * rest - end * share) * (share * rest));
    }
    seen
}

pub(crate) fn pose_between<G: Game>(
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
