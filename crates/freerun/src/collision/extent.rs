//! Boxes: one at a time, and four side by side.

use super::lanes::{self, F4, Quad, V4};
use crate::Vec3;

/// A box, in the coordinates of the space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Extent {
    /// A box that contains nothing.
    fn default() -> Self {
        Self { min: Vec3::splat(f32::MAX), max: Vec3::splat(f32::MIN) }
    }
}

impl Extent {
    #[inline]
    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// The box that this one sweeps out along an offset.
    pub fn swept(self, by: Vec3) -> Self {
        Self { min: self.min + by.min(Vec3::ZERO), max: self.max + by.max(Vec3::ZERO) }
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.min.at_most(other.min) & other.max.at_most(self.max)
    }
}

/// Four boxes. An unused lane meets nothing.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct Boxes {
    min: [Quad; 3],
    max: [Quad; 3],
}

impl Boxes {
    pub const NONE: Self = Self { min: [[f32::MAX; 4]; 3], max: [[f32::MIN; 4]; 3] };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, extent: Extent) {
        lanes::store(&mut self.min, lane, extent.min);
        lanes::store(&mut self.max, lane, extent.max);
    }

    /// The box around all four.
    #[inline(always)]
    pub fn union(&self) -> Extent {
        let (low, high) = (V4::load(&self.min), V4::load(&self.max));
        let lane = |lane: usize| Extent { min: low.lane(lane), max: high.lane(lane) };
        lane(0).union(&lane(1)).union(&lane(2).union(&lane(3)))
    }

    /// The lanes that meet the box between two corners.
    #[inline(always)]
    pub fn meeting(&self, min: V4, max: V4) -> u32 {
        (V4::load(&self.min).at_most(max) & min.at_most(V4::load(&self.max))).to_bitmask()
    }

    /// The lanes that are within `reach` of a box. It rounds off the corners that `meeting` leaves.
    #[inline(always)]
    pub fn within(&self, core: &Extent, reach: f32) -> u32 {
        let (low, high) = (V4::load(&self.min), V4::load(&self.max));
        let apart =
            (low - V4::splat(core.max)).max(V4::splat(core.min) - high).max(V4::splat(Vec3::ZERO));
        apart.dot(apart).simd_le(F4::splat(reach * reach)).to_bitmask()
    }
}
