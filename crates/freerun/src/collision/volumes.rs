//! The volumes that were reported along with the primitives near a character.

use super::Space;
use super::extent::Extent;
use crate::geometry::{PlacedVolume, Receiver};
use crate::{BodyKey, DVec3, Sink, Vec3};

impl Receiver for Vec<PlacedVolume> {
    fn volume(&mut self, placed: PlacedVolume) {
        self.push(placed);
    }

    fn wants_solids(&self) -> bool {
        false
    }
}

impl Space<'_> {
    /// Gathers, if it must, every volume within `reach` of a segment.
    #[inline]
    pub fn cover_volumes(&mut self, from: DVec3, to: DVec3, reach: f32) {
        let extent = Extent::spanning(self.local(from), self.local(to));
        self.cover_volumes_in(&extent.grown(Vec3::splat(reach)));
    }

    /// Gathers, if it must, every volume that an upright capsule meets while its feet move between two points.
    #[inline(always)]
    pub fn cover_capsule(&mut self, from: DVec3, to: DVec3, up: Vec3, height: f32, radius: f32) {
        let feet = Extent::spanning(self.local(from), self.local(to));
        self.cover_volumes_in(&feet.capsules(up, radius, height - radius, radius));
    }

    #[inline(always)]
    fn cover_volumes_in(&mut self, extent: &Extent) {
        if !self.cache.covered.volumes.contains(extent) {
            self.gather_volumes(extent);
        }
        self.cover_moving(extent, Vec3::default);
    }

    /// Gathers volumes alone. The box round a fast character's path can hold half a level's triangles.
    #[inline(never)]
    fn gather_volumes(&mut self, extent: &Extent) {
        let covers = self.padded(*extent);
        self.cache.covered.volumes = covers;
        let (region, volumes) = (self.region(covers), &mut self.cache.set.volumes);
        volumes.clear();
        self.geometry.gather(&region, &mut Sink::new(volumes));
    }

    #[inline]
    pub fn has_volumes(&self) -> bool {
        !(self.cache.set.volumes.is_empty() && self.cache.movers.volumes.is_empty())
    }

    /// The volumes that were asked for and perhaps others, in no set order.
    pub fn volumes(&self) -> impl Iterator<Item = &PlacedVolume> {
        self.cache.set.volumes.iter().chain(&self.cache.movers.volumes)
    }

    pub fn volume(&self, key: BodyKey) -> Option<&PlacedVolume> {
        self.volumes().find(|placed| placed.source.key == key)
    }
}
