//! Bodies that the server moves, such as crates and vehicles, on their way to a client.
//!
//! A body is in snapshots until the client has acknowledged its latest change, so one at rest costs
//! nothing. The client collides with it where it would be if it went on as it was, and draws it between
//! two records, at the time of the other players.

use super::track::MEMORY;
use crate::protocol::bits::BitWriter;
use crate::protocol::body::BodyRecord;
use freerun::{BodyKey, DVec3, Game, Pose, Rules, Vec3, World};
use std::collections::{BTreeMap, VecDeque};

/// How long a body goes on past its newest record, in seconds.
const MAX_EXTRAPOLATION: f32 = 0.6;
/// A body that is faster than this, in metres per second, has been teleported and does not go on.
const MAX_SPEED: f64 = 300.0;
/// The distance at which a body's claim on a snapshot has halved, in metres.
const HALF_WEIGHT_DISTANCE: f64 = 5.0;
/// The longest that a body is taken to have been moving before a record first shows it, in seconds.
const START_UP: f32 = 0.05;
/// A body is drawn with its rider for this many seconds after it was last ridden, to cover a jump.
const RIDE_MEMORY: f32 = 1.5;
/// Seconds over which a body changes between its rider's time and that of the other players.
const RIDE_BLEND: f32 = 0.4;

/// On the server: a body's latest record, and the tick of the last one that was any different.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovedBody {
    pub record: BodyRecord,
    pub changed_at: u64,
}

/// On the server: what one client knows of the bodies.
#[derive(Debug, Default)]
pub(crate) struct BodyInterest {
    /// The ticks at which each was last sent, and last known to have arrived.
    known: BTreeMap<BodyKey, (u64, u64)>,
}

impl BodyInterest {
    /// Writes those that have waited longest for their distance, and returns their keys.
    pub fn write(
        &mut self,
        writer: &mut BitWriter,
        bodies: &BTreeMap<BodyKey, MovedBody>,
        viewpoint: DVec3,
        most_bits: usize,
    ) -> Vec<BodyKey> {
        if self.known.len() > bodies.len() {
            self.known.retain(|key, _| bodies.contains_key(key));
        }
        let rank = |(&key, body): (&BodyKey, &MovedBody)| {
            let (sent, arrived) = self.known.get(&key).copied().unwrap_or_default();
            (arrived < body.changed_at).then(|| {
                let distance = viewpoint.distance(body.record.pose_after(0.0).position);
                ((HALF_WEIGHT_DISTANCE + distance) / (body.record.tick - sent) as f64, key)
            })
        };
        let mut queue: Vec<(f64, BodyKey)> = bodies.iter().filter_map(rank).collect();
        queue.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut keys = Vec::new();
        for (_, key) in queue {
            let record = bodies[&key].record;
            record.write(writer, key);
            self.known.entry(key).or_default().0 = record.tick;
            keys.push(key);
            if writer.bit_count() >= most_bits {
                break;
            }
        }
        keys
    }

    pub fn acknowledge(&mut self, key: BodyKey, tick: u64) {
        self.known.entry(key).and_modify(|(_, arrived)| *arrived = tick);
    }
}

/// On a client: one body's recent records.
#[derive(Debug, Default)]
pub(crate) struct RemoteBody {
    records: VecDeque<BodyRecord>,
    /// Whether the world has the newest record.
    placed: bool,
    /// Seconds for which it still counts as ridden, and how far it is drawn at its rider's time.
    ridden: f32,
    with_rider: f32,
}

impl RemoteBody {
    pub fn push<G: Game>(&mut self, record: BodyRecord, rules: &Rules<G>) {
        let oldest = record.tick.saturating_sub(rules.ticks(MEMORY).into());
        while self.records.get(1).is_some_and(|second| second.tick < oldest) {
            self.records.pop_front();
        }
        self.records.push_back(record);
        self.placed = false;
    }

    /// Gives the world the newest record and what follows from it. False if the body is gone for good.
    pub fn place<G: Game>(
        &mut self,
        key: BodyKey,
        world: &mut World,
        heard: u64,
        rules: &Rules<G>,
    ) -> bool {
        let Some(&newest) = self.records.back() else { return false };
        if !self.placed {
            let ahead = reach(&newest, rules) as u64;
            for tick in newest.tick.saturating_sub(1)..=newest.tick + ahead {
                let pose = newest.pose_after(tick as f64 - newest.tick as f64);
                self.placed |= world.set_pose(tick, key, pose).is_ok();
            }
        }
        // A record may overtake the notice that inserts its body.
        world.body(key, heard).is_some()
            || !self.placed && heard < newest.tick + u64::from(rules.ticks(MEMORY))
    }

    pub fn ride(&mut self, is_ridden: bool, elapsed: f32) {
        self.ridden = if is_ridden { RIDE_MEMORY } else { (self.ridden - elapsed).max(0.0) };
        let change = elapsed / RIDE_BLEND * if self.ridden > 0.0 { 1.0 } else { -1.0 };
        self.with_rider = (self.with_rider + change).clamp(0.0, 1.0);
    }

    /// Where to draw it, given the times of the others and of the player, and how far the player is
    /// drawn from where it is.
    pub fn drawn<G: Game>(&self, times: [f64; 2], shift: Vec3, rules: &Rules<G>) -> Option<Pose> {
        let past = self.pose(times[0], rules).filter(|_| self.placed || self.records.len() > 1)?;
        let mut predicted = self.pose(times[1], rules)?;
        predicted.position = predicted.position.offset(shift);
        Some(past.lerp(&predicted, self.with_rider)).filter(Pose::is_finite)
    }

    fn pose<G: Game>(&self, time: f64, rules: &Rules<G>) -> Option<Pose> {
        let after = self.records.partition_point(|record| record.tick as f64 <= time);
        let earlier = self.records.get(after.saturating_sub(1))?;
        let Some(later) = self.records.get(after.max(1)) else {
            let ahead = (time - earlier.tick as f64).clamp(0.0, reach(earlier, rules));
            return Some(earlier.pose_after(ahead));
        };
        // A body at rest has no records, so it set off just before the later one.
        let set_off = later.tick.saturating_sub(rules.ticks(START_UP).into());
        let start = if earlier.is_moving() { earlier.tick } else { earlier.tick.max(set_off) };
        let share = ((time - start as f64) / (later.tick - start) as f64).clamp(0.0, 1.0);
        Some(earlier.pose_after(0.0).lerp(&later.pose_after(0.0), share as f32))
    }
}

/// For how many ticks a record is carried on.
fn reach<G: Game>(record: &BodyRecord, rules: &Rules<G>) -> f64 {
    let goes_on = record.is_moving() && record.travel() <= MAX_SPEED * f64::from(rules.dt());
    if goes_on { rules.ticks(MAX_EXTRAPOLATION).into() } else { 0.0 }
}
