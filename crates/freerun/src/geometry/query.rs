//! The questions that the simulation asks of a world, and the small answers.

use super::{PlacedVolume, Receiver};
use crate::{BodyKey, DVec3, Geometry, Layers, Pose, Shape, Sink, Vec3, Volume};
use std::sync::atomic::{AtomicU64, Ordering};

/// A tick, with the tick rate that gives it a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moment {
    /// The tick.
    pub tick: u64,
    /// Ticks per second.
    pub tick_rate: u32,
}

impl Moment {
    /// A tick at a tick rate.
    pub const fn new(tick: u64, tick_rate: u32) -> Self {
        Self { tick, tick_rate }
    }

    /// Seconds since tick 0.
    pub fn seconds(self) -> f64 {
        self.tick as f64 / f64::from(self.tick_rate.max(1))
    }

    /// One tick earlier, but not before tick 0.
    #[must_use]
    pub const fn previous(self) -> Self {
        Self::new(self.tick.saturating_sub(1), self.tick_rate)
    }
}

/// A box in the world whose primitives are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
    /// The tick that is being stepped *to*.
    pub moment: Moment,
    /// Only what is on one of these layers counts.
    pub layers: Layers,
    /// Whether characters are wanted as the targets of a shot, and not as obstacles.
    pub for_shot: bool,
}

impl Region {
    /// A box at a moment, on every layer.
    pub const fn new(min: DVec3, max: DVec3, moment: Moment) -> Self {
        Self { min, max, moment, layers: Layers::ALL, for_shot: false }
    }

    /// Visits the volumes that may reach into it, with the key and the pose of each, in no set order.
    pub fn volumes(
        &self,
        geometry: &dyn Geometry,
        visit: impl FnMut(BodyKey, Pose, &Volume, &Shape),
    ) {
        let mut visitor = VolumeVisitor(visit);
        geometry.gather(self, &mut Sink::new(&mut visitor));
        geometry.gather_moving(self, &mut Sink::new(&mut visitor));
    }

    /// Whether another box overlaps this one.
    #[inline]
    pub fn overlaps(&self, min: DVec3, max: DVec3) -> bool {
        min.at_most(self.max) & self.min.at_most(max)
    }
}

struct VolumeVisitor<F>(F);

impl<F: FnMut(BodyKey, Pose, &Volume, &Shape)> Receiver for VolumeVisitor<F> {
    fn volume(&mut self, PlacedVolume { source, volume, shape }: PlacedVolume) {
        self.0(source.key, source.end, &volume, &shape);
    }
}

/// Names one version of some static geometry. It never affects a result, so it may differ between machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    source: u64,
    epoch: u64,
}

impl Revision {
    /// A revision unlike any other in this process. Take a new one whenever the geometry changes.
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { source: NEXT.fetch_add(1, Ordering::Relaxed), epoch: 0 }
    }

    /// One of a series, for geometry that remembers how it was at earlier ticks.
    #[must_use]
    pub const fn with_epoch(self, epoch: u64) -> Self {
        Self { epoch, ..self }
    }
}

impl Default for Revision {
    fn default() -> Self {
        Self::new()
    }
}

/// How to get from a point inside a solid to its surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WayOut {
    /// The solid.
    pub body: BodyKey,
    /// From the point to the surface.
    pub offset: Vec3,
}

impl WayOut {
    /// The way out of `body`.
    pub const fn new(body: BodyKey, offset: Vec3) -> Self {
        Self { body, offset }
    }
}
