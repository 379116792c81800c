//! Boxes along the lattice's axes, and the room that moving bodies take up over time.

use freerun::{Body, BodyKey, DVec3, Game, Pose, Rules, World};

use crate::lattice::Lattice;

/// How long a moving body is watched to learn its path, in seconds.
const WATCH_TIME: f32 = 64.0;
/// The seconds between looks at it.
const WATCH_INTERVAL: f32 = 0.25;

/// A box in the lattice's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::splat(f64::INFINITY), max: DVec3::splat(f64::NEG_INFINITY) };
        points
            .into_iter()
            .fold(empty, |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub fn of_body(body: &Body, pose: Pose, lattice: &Lattice) -> Self {
        let ends = body.shape().bounds().map(|end| end.as_dvec3());
        let corner = |n: usize| DVec3::new(ends[n & 1].x, ends[n >> 1 & 1].y, ends[n >> 2].z);
        Self::around((0..8).map(|n| lattice.local(pose.to_world(corner(n)))))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (low, high) = (self.min.max(other.min), self.max.min(other.max));
        low.x <= high.x && low.y <= high.y && low.z <= high.z
    }

    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - DVec3::splat(by), max: self.max + DVec3::splat(by) }
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }
}

/// A solid body that moves. One that waits for a trigger is set off at tick 0.
pub(super) struct Mover {
    pub key: BodyKey,
    /// The different poses that it was seen in, and the box round it in each.
    pub poses: Vec<(Pose, Bounds)>,
    territory: Bounds,
}

impl Mover {
    pub fn all<G: Game>(world: &World, rules: &Rules<G>, lattice: &Lattice) -> Vec<Self> {
        let mut running = world.clone();
        let moving = world.bodies(0).filter(|(_, body)| body.is_moving());
        let watched = moving.filter_map(|(key, _)| {
            running.trigger(rules.moment(0), key);
            let body = running.body(key, 0)?;
            let mut poses: Vec<(Pose, Bounds)> = Vec::new();
            for tick in (0..rules.ticks(WATCH_TIME)).step_by(rules.ticks(WATCH_INTERVAL) as usize) {
                let pose = body.pose(rules.moment(tick.into()));
                if poses.iter().all(|(seen, _)| *seen != pose) {
                    poses.push((pose, Bounds::of_body(body, pose, lattice)));
                }
            }
            let territory =
                Bounds::around(poses.iter().flat_map(|(_, bounds)| [bounds.min, bounds.max]));
            Some(Self { key, poses, territory })
        });
        watched.collect()
    }

    /// Boxes that together hold all of its path.
    pub fn path(&self) -> impl Iterator<Item = Bounds> {
        let before = self.poses.iter().take(1).chain(&self.poses);
        before.zip(&self.poses).map(|((_, a), (_, b))| Bounds::around([a.min, a.max, b.min, b.max]))
    }

    pub fn sweeps(&self, room: &Bounds) -> bool {
        self.territory.overlaps(room) && self.path().any(|bounds| bounds.overlaps(room))
    }
}
