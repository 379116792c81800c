//! The other characters that one step met, where that is not simply where they were.
//!
//! A server steps each character among the others as its client knew them. A re-run cannot work
//! that out from the states, so the capsules are stored.

use freerun::{
    BodyKey, Capsule, DVec3, Geometry, Layers, Moment, Pose, Ray, Region, Revision, Sink, Vec3,
    WayOut,
};

use super::wire;

type StoredCapsule = (BodyKey, Layers, DVec3, Vec3, f32, f32, Vec3, Vec3);

/// Those that its body met, and those that its shots could hit.
#[derive(Debug, Default)]
pub(super) struct Neighbours([Vec<Capsule>; 2]);

impl Neighbours {
    /// No bytes, if there are none.
    pub fn pack(obstacles: &[Capsule], targets: &[Capsule]) -> Vec<u8> {
        if obstacles.is_empty() && targets.is_empty() {
            return Vec::new();
        }
        let stored = |capsule: &Capsule| -> StoredCapsule {
            let Capsule { key, layers, feet, up, height, radius, velocity, carried, .. } = *capsule;
            (key, layers, feet, up, height, radius, velocity, carried)
        };
        wire::pack(&[obstacles, targets].map(|list| Vec::from_iter(list.iter().map(stored))))
    }

    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::default());
        }
        let capsule =
            |(key, layers, feet, up, height, radius, velocity, carried): StoredCapsule| {
                let mut capsule = Capsule::new(feet, up, height, radius);
                (capsule.key, capsule.layers) = (key, layers);
                (capsule.velocity, capsule.carried) = (velocity, carried);
                capsule
            };
        let lists: [Vec<StoredCapsule>; 2] = wire::unpack(bytes)?;
        Some(Self(lists.map(|list| list.into_iter().map(capsule).collect())))
    }

    /// The geometry, with these as its only characters.
    pub fn within<'a>(&'a self, geometry: &'a dyn Geometry) -> impl Geometry {
        Among { neighbours: self, geometry }
    }
}

struct Among<'a> {
    neighbours: &'a Neighbours,
    geometry: &'a dyn Geometry,
}

impl Geometry for Among<'_> {
    fn gather_characters(&self, region: &Region, sink: &mut Sink<'_>) {
        let capsules = self.neighbours.0[usize::from(region.for_shot)].iter();
        let met = capsules.filter(|capsule| capsule.layers.intersects(region.layers));
        met.for_each(|capsule| sink.character(capsule));
    }

    fn revision(&self, tick: u64) -> Revision {
        self.geometry.revision(tick)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        self.geometry.gather(region, sink);
    }

    fn gather_moving(&self, region: &Region, sink: &mut Sink<'_>) {
        self.geometry.gather_moving(region, sink);
    }

    fn has_moving_bodies(&self) -> bool {
        self.geometry.has_moving_bodies()
    }

    fn along_ray(&self, ray: &Ray, sink: &mut Sink<'_>) {
        self.geometry.along_ray(ray, sink);
    }

    fn pose(&self, body: BodyKey, moment: Moment) -> Option<Pose> {
        self.geometry.pose(body, moment)
    }

    fn way_out(&self, point: DVec3, moment: Moment, layers: Layers) -> Option<WayOut> {
        self.geometry.way_out(point, moment, layers)
    }
}
