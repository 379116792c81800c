//! The volumes that were reported along with the primitives near a character.

use super::Space;
use super::set::Extent;
use crate::geometry::PlacedVolume;
use crate::{BodyKey, DVec3, Vec3};

impl Space<'_> {
    /// Gathers, if it must, every volume within `reach` of a segment.
    #[inline]
    pub fn cover_volumes(&mut self, from: DVec3, to: DVec3, reach: f32) {
        let extent = Extent::spanning(self.local(from), self.local(to));
        self.cover(&extent.grown(Vec3::splat(reach)), Vec3::ZERO);
    }

    /// Gathers, if it must, every volume that an upright capsule meets while its feet move between two points.
    #[inline(always)]
    pub fn cover_capsule(&mut self, from: DVec3, to: DVec3, up: Vec3, height: f32, radius: f32) {
        let half_path = to.to(from) * 0.5;
        let middle = self.local(to) + half_path + up * (0.5 * height);
        let half_axis = up.map(f32::abs) * (0.5 * height - radius);
        let half = half_axis + half_path.map(f32::abs) + Vec3::splat(radius);
        self.cover(&Extent { min: middle - half, max: middle + half }, Vec3::ZERO);
    }

    #[inline]
    pub fn has_volumes(&self) -> bool {
        !(self.cache.fixed.volumes.is_empty() && self.cache.movers.volumes.is_empty())
    }

    /// The volumes that were asked for and perhaps others, in no set order.
    pub fn volumes(&self) -> impl Iterator<Item = &PlacedVolume> {
        self.cache.fixed.volumes.iter().chain(&self.cache.movers.volumes)
    }

    pub fn volume(&self, key: BodyKey) -> Option<&PlacedVolume> {
        self.volumes().find(|placed| placed.source.key == key)
    }
}
