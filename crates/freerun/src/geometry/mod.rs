//! The seam between the simulation and a game's world.
//!
//! A world only lists primitives. All capsule and ray arithmetic is done here, so a character moves
//! the same on the built-in [`World`](crate::World) as on a physics engine or a voxel grid.

mod capsule;
pub(crate) mod distance;
mod query;
pub(crate) mod ray;
mod sink;
mod surface;
pub(crate) mod sweep;
mod volume;

pub use capsule::Capsule;
pub use query::{Moment, Region, Revision, WayOut};
pub use ray::{Ray, RayHit};
pub use sink::Sink;
pub(crate) use sink::{Primitive, Receiver, Source};
pub use surface::{BodyKey, Layers, PrimitiveId, Surface};
pub use sweep::Snag;
pub(crate) use volume::PlacedVolume;
pub use volume::{Gravity, Line, Volume};

use crate::{DVec3, Pose};

/// What a character collides with.
///
/// Only [`revision`](Self::revision) and [`gather`](Self::gather) are required. Reporting more than
/// was asked for, or in any order, changes no result; reporting less does. A primitive must have
/// the same id and coordinates each time it is reported, on every machine.
pub trait Geometry {
    /// Names the static geometry at a tick. What was gathered is kept for as long as this is equal.
    fn revision(&self, tick: u64) -> Revision;

    /// Reports the static primitives and [volumes](Sink::volume) that may reach into a region.
    fn gather(&self, region: &Region, sink: &mut Sink<'_>);

    /// Reports, with [`Sink::moving_body`], the primitives that may reach into a region at any time
    /// between the tick before the region's and the region's own.
    fn gather_moving(&self, _region: &Region, _sink: &mut Sink<'_>) {}

    /// Whether [`gather_moving`](Self::gather_moving) could report anything. If not, it is not asked.
    fn has_moving_bodies(&self) -> bool {
        true
    }

    /// Reports, with [`Sink::character`], the characters that may reach into a region, as they were
    /// before any of them was stepped.
    fn gather_characters(&self, _region: &Region, _sink: &mut Sink<'_>) {}

    /// Reports the static and moving primitives that a ray may hit within [`Sink::reach`].
    ///
    /// By default it gathers short boxes along the ray, nearest first.
    fn along_ray(&self, ray: &Ray, sink: &mut Sink<'_>) {
        ray::gather_in_pieces(self, ray, sink);
    }

    /// Where a body is at a moment, or `None` if it does not exist then. Hooks are kept in this space.
    ///
    /// The default suits geometry in which nothing moves.
    fn pose(&self, _body: BodyKey, _moment: Moment) -> Option<Pose> {
        Some(Pose::IDENTITY)
    }

    /// The shortest way to the surface from a point inside a solid.
    ///
    /// Primitives have two sides and no inside. Without this, a character that is put deep within
    /// a thick wall stays there.
    fn way_out(&self, _point: DVec3, _moment: Moment, _layers: Layers) -> Option<WayOut> {
        None
    }
}
