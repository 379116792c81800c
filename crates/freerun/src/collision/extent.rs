//! Boxes: one at a time, and four side by side.

use super::lanes::{self, F4, Quad, V4};
use crate::Vec3;

/// A box, in the coordinates of the space. Each corner is x, y, z and a spare lane, side by side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    min: F4,
    max: F4,
}

const XYZ: u32 = 0b0111;

#[inline(always)]
fn packed(Vec3 { x, y, z }: Vec3) -> F4 {
    F4::from_array([x, y, z, 0.0])
}

#[inline(always)]
fn unpacked(corner: F4) -> Vec3 {
    let [x, y, z, _] = corner.to_array();
    Vec3::new(x, y, z)
}

impl Default for Extent {
    /// A box that contains nothing.
    fn default() -> Self {
        Self { min: F4::splat(f32::MAX), max: F4::splat(f32::MIN) }
    }
}

impl Extent {
    #[inline(always)]
    pub fn at(point: Vec3) -> Self {
        Self { min: packed(point), max: packed(point) }
    }

    #[inline(always)]
    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        let (a, b) = (packed(a), packed(b));
        Self { min: lanes::min(a, b), max: lanes::max(a, b) }
    }

    #[inline(always)]
    pub fn min(&self) -> Vec3 {
        unpacked(self.min)
    }

    #[inline(always)]
    pub fn max(&self) -> Vec3 {
        unpacked(self.max)
    }

    #[inline(always)]
    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - packed(by), max: self.max + packed(by) }
    }

    /// The box round every capsule whose axis runs between two heights above a point of this one.
    #[inline(always)]
    pub fn capsules(self, up: Vec3, low: f32, high: f32, radius: f32) -> Self {
        let (low, high) = (packed(up) * F4::splat(low), packed(up) * F4::splat(high));
        let radius = F4::splat(radius);
        Self {
            min: self.min + lanes::min(low, high) - radius,
            max: self.max + lanes::max(low, high) + radius,
        }
    }

    /// Grows it by `reach` along each axis but one that `up` lies along.
    #[inline(always)]
    pub fn widened(self, up: Vec3, reach: f32) -> Self {
        let by = F4::splat(reach) & packed(up).abs().simd_lt(F4::ONE);
        Self { min: self.min - by, max: self.max + by }
    }

    /// The box that this one sweeps out along an offset.
    #[inline(always)]
    pub fn swept(self, by: Vec3) -> Self {
        let Self { min, max } = Self::spanning(by, Vec3::ZERO);
        Self { min: self.min + min, max: self.max + max }
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: lanes::min(self.min, other.min), max: lanes::max(self.max, other.max) }
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.simd_le(other.min) & other.max.simd_le(self.max)).to_bitmask() & XYZ == XYZ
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
        lanes::store(&mut self.min, lane, extent.min());
        lanes::store(&mut self.max, lane, extent.max());
    }

    /// The box around all four.
    #[inline(always)]
    pub fn union(&self) -> Extent {
        let (low, high) = (V4::load(&self.min), V4::load(&self.max));
        let lane =
            |lane: usize| Extent { min: packed(low.lane(lane)), max: packed(high.lane(lane)) };
        lane(0).union(&lane(1)).union(&lane(2).union(&lane(3)))
    }

    /// The lanes that meet the box between two corners.
    #[inline(always)]
    pub fn meeting(&self, min: V4, max: V4) -> u32 {
        (V4::load(&self.min).at_most(max) & min.at_most(V4::load(&self.max))).to_bitmask()
    }

    /// The lanes that are within `reach` of the box between two corners. It rounds off the corners that `meeting` leaves.
    #[inline(always)]
    pub fn within(&self, min: V4, max: V4, reach: F4) -> u32 {
        let (low, high) = (V4::load(&self.min), V4::load(&self.max));
        let apart = (low - max).max(min - high).max(V4::default());
        apart.dot(apart).simd_le(reach * reach).to_bitmask()
    }
}
